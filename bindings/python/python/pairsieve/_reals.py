"""The caller's coordinates, read exactly. NumPy's own conversions would round some in silence."""

from numbers import Real
from typing import Any

import numpy as np

from ._integers import Array, as_array, element

# Every integer below this is a float64.
EXACT_INTEGERS = 2.0**53


def reals(values: Any, name: str) -> Array:
    """The same values in float32 if that is their type, and otherwise in float64. It copies only if it must."""
    array = as_array(values, name)
    if array.dtype.kind not in "fiuO":
        raise TypeError(f"{name} must hold real numbers, not {array.dtype}")
    if array.dtype == object:
        return _from_objects(array, name)
    with np.errstate(over="ignore"):
        floats = array.astype(np.float32 if array.dtype.type is np.float32 else np.float64, copy=False)
    # In a list that mixes integers with floats, NumPy has rounded them already.
    has_integers = array.dtype.kind != "f" or isinstance(values, list | tuple)
    if array.dtype.itemsize > 8:
        _check_exact(array, (floats != array) & ~np.isnan(array), name)
    elif has_integers and ((np.abs(floats) >= EXACT_INTEGERS) & np.isfinite(floats)).any():
        _from_objects(np.array(values, dtype=object), name)
    return floats


def _from_objects(objects: Array, name: str) -> Array:
    floats, is_rounded = np.empty(objects.shape), np.zeros(objects.shape, np.bool_)
    for place, value in np.ndenumerate(objects):
        # Python compares its own numbers exactly.
        number = value.item() if isinstance(value, np.generic) else value
        if isinstance(number, bool) or not isinstance(number, Real):
            raise TypeError(f"{element(name, place)} must be a real number, not {value!r}")
        try:
            floats[place] = nearest = float(number)
        except OverflowError:
            raise ValueError(f"{element(name, place)} is too large for float64") from None
        is_rounded[place] = nearest != number and not np.isnan(nearest)
    _check_exact(objects, is_rounded, name)
    return floats


def _check_exact(array: Array, is_rounded: Array, name: str) -> None:
    if is_rounded.any():
        place = tuple(map(int, np.unravel_index(is_rounded.argmax(), array.shape)))
        raise ValueError(f"{element(name, place)} is {array[place]!s}, which float64 cannot hold; round it first")
