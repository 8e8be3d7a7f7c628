"""What to search for: the caller's boxes or points, checked and in the form that `src/query.rs` takes."""

import sys
from dataclasses import dataclass
from typing import Any

import numpy as np

from ._cells import cells
from ._integers import Array, cast, check_range, flag, integer, integers
from ._reals import reals

# The square of a cutoff beyond these would leave the range of float32.
FLOAT32_CUTOFFS = 1e-18, 1e18
NO_TYPE = 2**32 - 1


@dataclass(slots=True)
class Query:
    """A set is points and None, or the lower and upper corners of boxes. All its reals have one dtype."""

    shapes: tuple[Array, Array | None]
    others: tuple[Array, Array | None] | None = None
    cutoff: float = 0.0
    radii: Array | None = None
    types: tuple[Array, Array] | None = None
    cells: tuple[Array, Array] | None = None
    systems: Array | None = None
    other_systems: Array | None = None
    owned: int | None = None
    max_pairs: int | None = None
    strict: bool = False
    exclude_nearest_only: bool = False

    @property
    def borrowed(self) -> list[Array]:
        arrays = (*self.shapes, *(self.others or ()), self.radii, *(self.types or ()))
        return [array for array in arrays if array is not None]

    @property
    def rows(self) -> int:
        return len(self.shapes[0]) if self.owned is None else self.owned

    def set_options(self, systems: Any, owned: Any, max_pairs: Any, strict: object) -> None:
        if systems is not None and self.others is not None:
            first, second = _two(systems, "with others, systems must be a pair: the offsets of each set")
            self.systems, self.other_systems = _offsets(first, "systems[0]"), _offsets(second, "systems[1]")
        elif systems is not None:
            self.systems = _offsets(systems, "systems")
        if owned is not None:
            self.owned, count = integer(owned, "owned"), len(self.shapes[0])
            if not 0 <= self.owned <= count:
                raise ValueError(f"owned must be from 0 to the {count} shapes, not {owned}")
        self.max_pairs = pair_limit(max_pairs)
        self.strict = flag(strict, "strict")

    def set_cells(self, cell: Any, periodic: Any, exclude_nearest_only: object) -> None:
        systems = None if self.systems is None else len(self.systems) - 1
        self.cells = cells(cell, periodic, self.shapes[0].shape[1], systems)
        self.exclude_nearest_only = flag(exclude_nearest_only, "exclude_nearest_only")


def pair_limit(max_pairs: Any) -> int | None:
    if max_pairs is None:
        return None
    if (limit := integer(max_pairs, "max_pairs")) < 0:
        raise ValueError(f"max_pairs must be 0 or more, not {max_pairs}")
    return min(limit, sys.maxsize)


def boxes(lower: Any, upper: Any, others: Any, count: int | None) -> Query:
    """`count` is the length of the table, if there is one."""
    given = dict(lower=lower, upper=upper)
    if others is not None:
        given["others[0]"], given["others[1]"] = _two(others, "others must be a pair: the lower and the upper corners")
    arrays, names = _coordinates(given, count if others is None else None), list(given)
    for at in range(0, len(arrays), 2):
        if (a := arrays[at].shape) != (b := arrays[at + 1].shape):
            raise ValueError(f"{names[at]} has shape {a}, but {names[at + 1]} has shape {b}")
    if others is None:
        return Query((arrays[0], arrays[1]))
    _check_sets(arrays[0], arrays[2], count)
    return Query((arrays[0], arrays[1]), (arrays[2], arrays[3]))


def points(positions: Any, others: Any, cutoff: Any, radii: Any, types: Any, count: int | None) -> Query:
    if others is None:
        sets = _coordinates(dict(positions=positions), count)
    else:
        sets = _coordinates(dict(positions=positions, others=others), None)
        _check_sets(sets[0], sets[1], count)
    lengths, total = _lengths(cutoff, radii, types), sum(map(len, sets))
    if sets[0].dtype == np.float32 and not _suits_float32(lengths):
        sets = [array.astype(np.float64) for array in sets]
    query = Query((sets[0], None), None if others is None else (sets[1], None))
    if radii is not None:
        query.radii = _rounded(_one_each(lengths, "radii", total, others), sets[0].dtype)
    elif types is not None:
        numbers = _one_each(integers(types, "types"), "types", total, others)
        # The library names a type that is outside the matrix, unless its shape was removed.
        is_inside = (numbers >= 0) & (numbers < len(lengths))
        narrow = np.where(is_inside, numbers, 0).astype(np.uint32)
        narrow[~is_inside] = NO_TYPE
        query.types = narrow, _rounded(lengths, sets[0].dtype)
    else:
        query.cutoff = float(lengths)
    return query


def _lengths(cutoff: Any, radii: Any, types: Any) -> Array:
    """The cutoff, the matrix of cutoffs or the radii."""
    if radii is not None:
        if cutoff is not None or types is not None:
            raise TypeError("radii cannot go with a cutoff or with types")
        return reals(radii, "radii")
    if cutoff is None:
        raise TypeError("cutoff must be given, or else radii")
    cutoffs = reals(cutoff, "cutoff")
    if types is None and cutoffs.ndim:
        hint = "; a matrix needs types=" if cutoffs.ndim == 2 else "; a radius for each point goes in radii="
        raise ValueError(f"cutoff must be one number, not an array of shape {cutoffs.shape}{hint}")
    if types is not None and (cutoffs.ndim != 2 or cutoffs.shape[0] != cutoffs.shape[1]):
        raise ValueError(f"with types, cutoff must be a square matrix, not of shape {cutoffs.shape}")
    return cutoffs


def _suits_float32(lengths: Array) -> bool:
    sizes, (lowest, highest) = np.abs(lengths), FLOAT32_CUTOFFS
    return not (((sizes > 0) & (sizes < lowest)) | ((sizes > highest) & (sizes < np.inf))).any()


def _rounded(lengths: Array, dtype: np.dtype[Any]) -> Array:
    return np.require(lengths, dtype, ["C", "A"])


def _one_each(array: Array, name: str, count: int, others: object) -> Array:
    if array.shape != (count,):
        whose = "each point" if others is None else "each of the positions and then each of the others"
        raise ValueError(f"{name} must have shape ({count},), a value for {whose}, not {array.shape}")
    return array


def _coordinates(given: dict[str, Any], count: int | None) -> list[Array]:
    """The arrays in one dtype. An empty list takes that and its axes from the rest."""
    arrays = {name: reals(values, name) for name, values in given.items()}
    shaped = [array for array in arrays.values() if array.shape != (0,)] or [np.empty((0, 3))]
    for name, array in arrays.items():
        if array.shape == (0,):
            arrays[name] = array = np.empty((0, 2 if shaped[0].shape[1:] == (2,) else 3), shaped[0].dtype)
        if array.shape[1:] not in ((2,), (3,)) or count not in (None, len(array)):
            is_transposed = array.ndim == 2 and len(array) in (2, 3) and count in (None, array.shape[1])
            rows, whose = ("N", "") if count is None else (count, " of the table")
            raise ValueError(
                f"{name} must have shape ({rows}, 2) or ({rows}, 3), a row for each shape{whose}, not {array.shape}"
                + "; transpose it if each column is a shape" * is_transposed
            )
    dtype = np.result_type(*shaped)
    return [cast(array, dtype, name) for name, array in arrays.items()]


def _check_sets(first: Array, second: Array, count: int | None) -> None:
    if first.shape[1] != second.shape[1]:
        raise ValueError(f"others has {second.shape[1]} axes, but the first set has {first.shape[1]}")
    if count not in (None, len(first) + len(second)):
        raise ValueError(f"the table has {count} shapes, but must list the {len(first)} and then {len(second)} others")


def _two(pair: Any, message: str) -> tuple[Any, Any]:
    if not isinstance(pair, tuple | list) or len(pair) != 2:
        raise TypeError(message)
    return pair[0], pair[1]


def _offsets(values: Any, name: str) -> Array:
    offsets = integers(values, name)
    if offsets.ndim != 1 or len(offsets) == 0:
        raise ValueError(f"{name} must be a list of offsets, one more than the systems, not of shape {offsets.shape}")
    check_range(offsets, 0, sys.maxsize, name)
    return offsets.astype(np.uintp)
