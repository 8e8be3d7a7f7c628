"""What a search returns, and where it goes. A letter stands for each array, as in `src/quantity.rs`."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import DTypeLike

from . import _native
from ._integers import Array, flag
from ._layouts.neighbors import Neighbors
from ._output import check_out, front, is_direct, tuple_of_outs
from ._query import Query

OF_BOXES, OF_POINTS = "ij", "ijSDd"


class Quantity(NamedTuple):
    name: str
    dtype: DTypeLike
    item_shape: tuple[int, ...] = ()


class Request(NamedTuple):
    letters: str
    is_full: bool


def request(quantities: object, known: str, full: object, rows: object, shifts: object = False) -> Request:
    if rows is not None and not (isinstance(rows, str) and rows in ("half", "full")):
        raise ValueError(f'rows must be "half", "full" or None, not {rows!r}')
    is_full, has_shifts = flag(full, "full"), flag(shifts, "shifts")
    if is_full and rows == "half":
        raise ValueError('full=True cannot go with rows="half"')
    if quantities is None:
        letters = ("P" if rows is None else "E") + "S" * has_shifts
    elif has_shifts:
        raise ValueError('shifts=True cannot go with quantities; add "S" to them')
    else:
        letters = _letters(quantities, known)
    return Request(letters if rows is None else "O" + letters, is_full or rows == "full")


def find(sieve: _native.Sieve, table: _native.Table | None, query: Query, wanted: Request, out: Any) -> Any:
    """One array or `Neighbors`, or a tuple of them."""
    found: list[Any] = (
        sieve.find(table, query, *wanted) if out is None else _find_into(sieve, table, query, wanted, out)
    )
    if wanted.letters.startswith("OE"):
        found[:2] = [Neighbors(*found[:2])]
    return found[0] if len(found) == 1 else tuple(found)


def _letters(quantities: object, known: str) -> str:
    if not isinstance(quantities, str):
        raise TypeError(f"quantities must be a string of the letters {known!r}, not {quantities!r}")
    if not quantities:
        raise ValueError(f"quantities is empty; choose from the letters {known!r}")
    for letter in quantities:
        if letter not in known:
            raise ValueError(f"quantities has {letter!r}; choose from the letters {known!r}")
        if quantities.count(letter) > 1:
            raise ValueError(f"quantities has {letter!r} more than once")
    return quantities


def _quantities(coordinates: Array) -> dict[str, Quantity]:
    return {
        "P": Quantity("pairs", np.uint32, (2,)),
        "O": Quantity("offsets", np.intp),
        "E": Quantity("entries", np.uint32),
        "i": Quantity("first indices", np.int64),
        "j": Quantity("second indices", np.int64),
        "S": Quantity("shifts", np.int32, coordinates.shape[1:]),
        "D": Quantity("vectors", coordinates.dtype, coordinates.shape[1:]),
        "d": Quantity("distances", coordinates.dtype),
    }


def _find_into(
    sieve: _native.Sieve, table: _native.Table | None, query: Query, wanted: Request, out: Any
) -> list[Array]:
    known = _quantities(query.shapes[0])
    parts = [known[letter] for letter in wanted.letters]
    if len(parts) > 1:
        out = tuple_of_outs(out, len(parts), " and the ".join(part.name for part in parts))
    elif not (isinstance(out, tuple) and len(out) == 1):
        out = (out,)
    outs = [check_out(array, part.dtype, part.item_shape) for array, part in zip(out, parts, strict=True)]
    # No longer than `out`, so that a search stores no more than that can take.
    buffers = [
        array if is_direct(array, array.dtype, query.borrowed) else np.empty(array.shape, array.dtype) for array in outs
    ]
    entries = sieve.find_into(table, query, *wanted, buffers)
    found = []
    for letter, array, buffer in zip(wanted.letters, outs, buffers, strict=True):
        length = query.rows + 1 if letter == "O" else entries
        if buffer is not array:
            array[:length] = buffer[:length]
        found.append(front(array, length))
    return found
