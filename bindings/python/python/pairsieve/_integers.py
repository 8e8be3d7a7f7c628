"""The caller's integers, read exactly. NumPy's own conversions would round or wrap some in silence."""

import operator
from collections.abc import Iterator, Sequence, Set
from typing import Any, SupportsIndex, TypeAlias

import numpy as np
from numpy.typing import DTypeLike, NDArray

Array: TypeAlias = NDArray[Any]

# The types that the native half reads.
INDEX_TYPES = tuple(map(np.dtype, (np.uint32, np.int64, np.int32, np.uint64)))
OFFSET_TYPES = tuple(map(np.dtype, (np.int64, np.int32)))


def as_array(values: Any, name: str) -> Array:
    """`numpy.asarray`, but for the inputs that it would misread."""
    if type(values) is np.ndarray:
        return values
    if isinstance(values, np.ndarray) and np.ma.is_masked(values):
        raise ValueError(f"{name} has masked values; drop or fill them first")
    if isinstance(values, Set | Iterator):
        raise TypeError(f"{name} must be an array or a list, not a {type(values).__name__}")
    try:
        return np.asarray(values)
    except ValueError as error:
        raise ValueError(f"{name}: {error}") from None


def integers(values: Any, name: str) -> Array:
    """An array of an integer dtype, or else of Python's own integers."""
    array = as_array(values, name)
    if array.dtype.kind in "iu":
        return array
    # An empty list is float64 to NumPy.
    if array.size == 0 and array.dtype == np.float64:
        return array.astype(np.intp)
    if hasattr(values, "dtype") and array.dtype != object:
        raise TypeError(f"{name} must hold integers, not {array.dtype}")
    # So is a list such as [-1, 2**63 + 1], which is why it is read again.
    objects = np.array(values, dtype=object)
    if set(map(type, objects.flat)) != {int}:
        for place, value in np.ndenumerate(objects):
            objects[place] = integer(value, element(name, place))
    return objects


def integer(value: SupportsIndex, name: str) -> int:
    if isinstance(value, bool | np.bool_) or not hasattr(value, "__index__"):
        raise TypeError(f"{name} must be an integer, not {value!r}")
    return operator.index(value)


def flag(value: object, name: str) -> bool:
    """A bool, 0 or 1. Whether another value is truthy says nothing of what it means: "no" is."""
    if isinstance(value, np.ndarray) and value.ndim == 0:
        value = value.item()
    if not isinstance(value, int | np.integer | np.bool_) or value not in (0, 1):
        raise TypeError(f"{name} must be True or False, not {value!r}")
    return bool(value)


def bools(values: Any, name: str) -> Array:
    """Bools, from bools or from 0 and 1."""
    array = as_array(values, name)
    if array.dtype != np.bool_:
        check_range(integers(values, name), 0, 1, name)
    return array.astype(np.bool_, copy=False)


def indices(values: Any, name: str) -> Array:
    """An array of an integer dtype, which is the caller's own where there is one."""
    array = integers(values, name)
    return cast(array, np.int64, name, IndexError) if array.dtype == object else array


def index_vector(values: Any, name: str) -> Array:
    array = indices(values, name)
    if array.ndim != 1:
        raise ValueError(f"{name} must have one dimension, not shape {array.shape}")
    return array


def index_pairs(values: Any, name: str) -> Array:
    array = indices(list(values) if isinstance(values, Set) else values, name)
    if array.ndim == 2 and array.shape[1] == 2:
        return array
    if array.shape == (0,):
        return array.reshape(0, 2)
    hint = "; transpose it if each column is a pair" if array.ndim == 2 and len(array) == 2 else ""
    raise ValueError(f"{name} must have shape (N, 2), not {array.shape}{hint}")


def check_range(array: Array, lowest: int, highest: int, name: str, error: type[Exception] = ValueError) -> None:
    for extreme in (array.argmin(), array.argmax()) if array.size else ():
        if not lowest <= (value := int(array.flat[extreme])) <= highest:
            place = tuple(map(int, np.unravel_index(extreme, array.shape)))
            raise error(f"{element(name, place)} is {value}, outside the range {lowest} to {highest}")


def cast(array: Array, dtype: DTypeLike, name: str, error: type[Exception] = ValueError) -> Array:
    """The same values in `dtype`, contiguous and aligned. It copies only if it must."""
    if array.dtype == dtype and array.flags.c_contiguous and array.flags.aligned:
        return array
    if not np.can_cast(array.dtype, dtype):
        limits = np.iinfo(np.dtype(dtype).name)
        check_range(array, limits.min, limits.max, name, error)
    return array.astype(dtype, order="C")


def common_type(arrays: Sequence[Array], choices: Sequence[np.dtype[Any]] = INDEX_TYPES) -> np.dtype[Any]:
    """One of `choices` for all of `arrays`, if possible one that needs no copy."""
    dtype = arrays[0].dtype if len(arrays) == 1 else np.result_type(*{array.dtype for array in arrays})
    if dtype in choices:
        return dtype
    return np.dtype(np.int32 if np.can_cast(dtype, np.int32) else np.int64)


def element(name: str, place: tuple[int, ...]) -> str:
    return f"{name}{list(place)}" if place else name
