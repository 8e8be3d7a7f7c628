"""A search, and where its results go."""

from typing import Any, Literal, NamedTuple, TypeAlias, TypedDict

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _native
from ._integers import Array
from ._layouts.neighbors import Neighbors
from ._output import check_out, check_room, front, is_direct, tuple_of_outs
from ._query import Query

FoundPairs: TypeAlias = NDArray[np.uint32]
Shifts: TypeAlias = NDArray[np.int32]
Rows: TypeAlias = Literal["half", "full"]


class Options(TypedDict, total=False):
    """The arguments of `overlaps` on which the type of its result does not depend."""

    owned: int | np.integer[Any] | None
    max_pairs: int | np.integer[Any] | None
    out: Array | tuple[Array, ...] | None
    threads: int
    backend: str | None


class PointOptions(Options, total=False):
    """Those of `neighbors`."""

    cell: ArrayLike | None
    periodic: ArrayLike | None
    exclude_nearest_only: bool


class _Part(NamedTuple):
    """One array of a result."""

    dtype: DTypeLike
    item_shape: tuple[int, ...] = ()


def find(sieve: _native.Sieve, table: _native.Table, query: Query, has_shifts: bool, out: Any) -> Any:
    """Pairs or a `Neighbors`, and with `has_shifts` a tuple of that and the shifts."""
    has_rows = query.full_rows is not None
    parts = {"offsets": _Part(np.intp), "entries": _Part(np.uint32)} if has_rows else {"pairs": _Part(np.uint32, (2,))}
    if has_shifts:
        parts["shifts"] = _Part(np.int32, query.shapes.coordinates.shape[1:])
    if out is None:
        arrays = _find_new(sieve, table, query, parts)
    else:
        given = (out,) if len(parts) == 1 else tuple_of_outs(out, len(parts), " and the ".join(parts))
        outs = {name: check_out(array, *parts[name]) for name, array in zip(parts, given, strict=True)}
        arrays = _find_into(sieve, table, query, parts, outs)
    found = Neighbors(arrays["offsets"], arrays["entries"]) if has_rows else arrays["pairs"]
    return (found, arrays["shifts"]) if has_shifts else found


def _find_new(sieve: _native.Sieve, table: _native.Table, query: Query, parts: dict[str, _Part]) -> dict[str, Array]:
    offsets, indices, shifts = sieve.find(table, query, "shifts" in parts)
    flat: dict[str, Array] = dict(offsets=offsets.view(np.intp), entries=indices, pairs=indices, shifts=shifts)
    return {name: flat[name].reshape(-1, *part.item_shape) for name, part in parts.items()}


def _find_into(
    sieve: _native.Sieve, table: _native.Table, query: Query, parts: dict[str, _Part], outs: dict[str, Array]
) -> dict[str, Array]:
    indices, shifts = outs["pairs" if "pairs" in outs else "entries"], outs.get("shifts")
    direct = {name: out for name, out in outs.items() if name != "offsets"}
    # The library's shifts have three axes.
    if (shifts is None or shifts.shape[1] == 3) and all(
        is_direct(out, out.dtype, query.shapes.arrays) for out in direct.values()
    ):
        offsets, length = sieve.find_into(table, query, indices, shifts)
        written = {name: front(out, length) for name, out in direct.items()}
        to_copy: dict[str, Array] = {"offsets": offsets} if "offsets" in outs else {}
    else:
        written, to_copy = {}, _find_new(sieve, table, query, parts)
    for name, array in to_copy.items():
        check_room(outs[name], len(array), f"the output of {name}")
    for name, array in to_copy.items():
        written[name] = front(outs[name], len(array))
        written[name][...] = array
    return written
