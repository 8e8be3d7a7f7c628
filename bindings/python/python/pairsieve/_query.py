"""What to search for: the caller's boxes or points, checked and in the form that `src/query.rs` takes."""

import sys
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from ._integers import Array, bools, cast, flag, integer
from ._reals import reals

Cell: TypeAlias = tuple[list[list[float]], list[bool]]

# The square of a cutoff beyond these would leave the range of float32.
FLOAT32_CUTOFFS = 1e-18, 1e18


class Shapes(NamedTuple):
    """Points with a cutoff, or the lower corners of boxes with their upper ones."""

    coordinates: Array
    upper: Array | None = None
    cutoff: float = 0.0
    cell: Cell | None = None
    exclude_nearest_only: bool = False

    @property
    def arrays(self) -> list[Array]:
        return [self.coordinates] if self.upper is None else [self.coordinates, self.upper]


class Query(NamedTuple):
    shapes: Shapes
    owned: int | None
    max_pairs: int
    full_rows: bool | None


def boxes(lower: Any, upper: Any, count: int) -> Shapes:
    lower, upper = _coordinates(lower, "lower", count), _coordinates(upper, "upper", count)
    if lower.shape != upper.shape:
        raise ValueError(f"lower has shape {lower.shape}, but upper has shape {upper.shape}")
    dtype = np.result_type(lower, upper)
    return Shapes(cast(lower, dtype, "lower"), cast(upper, dtype, "upper"))


def points(positions: Any, cutoff: Any, cell: Any, periodic: Any, exclude_nearest_only: bool, count: int) -> Shapes:
    positions, cutoffs = _coordinates(positions, "positions", count), reals(cutoff, "cutoff")
    if cutoffs.ndim:
        raise ValueError(f"cutoff must be one number, not an array of shape {cutoffs.shape}")
    cutoff, (lowest, highest) = float(cutoffs), FLOAT32_CUTOFFS
    positions = cast(positions, positions.dtype if lowest <= cutoff <= highest else np.float64, "positions")
    cell = _cell(cell, periodic, positions.shape[1])
    return Shapes(positions, None, cutoff, cell, flag(exclude_nearest_only, "exclude_nearest_only"))


def query(shapes: Shapes, rows: object, owned: Any, max_pairs: Any) -> Query:
    if rows is not None and not (isinstance(rows, str) and rows in ("half", "full")):
        raise ValueError(f'rows must be "half", "full" or None, not {rows!r}')
    if owned is not None and not 0 <= (owned := integer(owned, "owned")) <= len(shapes.coordinates):
        raise ValueError(f"owned must be from 0 to the table's {len(shapes.coordinates)} shapes, not {owned}")
    limit = sys.maxsize if max_pairs is None else min(integer(max_pairs, "max_pairs"), sys.maxsize)
    if limit < 0:
        raise ValueError(f"max_pairs must be 0 or more, not {limit}")
    return Query(shapes, owned, limit, None if rows is None else rows == "full")


def _coordinates(values: Any, name: str, count: int) -> Array:
    array = reals(values, name)
    if array.shape == (0,):
        array = array.reshape(0, 3)
    if array.shape in ((count, 2), (count, 3)):
        return array
    hint = "; transpose it if each column is a shape" if array.shape in ((2, count), (3, count)) else ""
    raise ValueError(
        f"{name} must have shape ({count}, 2) or ({count}, 3), a row for each shape of the table, "
        f"not {array.shape}{hint}"
    )


def _cell(cell: Any, periodic: Any, axes: int) -> Cell | None:
    flags = bools(cell is not None if periodic is None else periodic, "periodic")
    if flags.shape not in ((), (axes,)):
        raise ValueError(f"periodic must be one bool, or one for each of {axes} axes, not of shape {flags.shape}")
    flags = np.broadcast_to(flags, axes)
    if cell is None:
        if flags.any():
            raise ValueError("a periodic axis needs a cell")
        return None
    vectors = reals(cell, "cell")
    if vectors.shape in ((), (axes,)):
        lengths = np.broadcast_to(vectors, axes)
        vectors = np.diag(lengths)
    elif vectors.shape == (axes, axes):
        lengths = np.abs(vectors).max(axis=1)
    else:
        raise ValueError(
            f"cell must be {axes} vectors of {axes} numbers, {axes} lengths or one length, not of shape {vectors.shape}"
        )
    # Some programs mark an open axis by a length of 0 or -1.
    for axis in np.flatnonzero(flags & (lengths <= 0)):
        raise ValueError(
            f"cell: axis {axis} is periodic, but has length {lengths[axis]:g}; mark open axes in periodic="
        )
    return vectors.tolist(), flags.tolist()
