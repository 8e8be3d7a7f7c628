"""Using a bitmask. Pair `k` is bit `k % 64` of word `k // 64`."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._integers import Array, as_array, cast
from ._output import Output, check_out, front
from ._sieve import sieve

WORD = 64


def words_for(pairs: int) -> int:
    return -(-pairs // WORD)


def compact(
    bitmask: ArrayLike, values: ArrayLike, *, out: Array | None = None, threads: int = 1, backend: str | None = None
) -> Array:
    """The rows of `values` that `bitmask` keeps, for arrays that travel beside the pairs.

    `bitmask` comes from `FilterTable.bitmask` or `FilterTable.mask`. `values` has a row for each pair,
    of any shape and of any dtype but `object`. The options are those of `FilterTable.filter`. Raises
    ValueError if a kept pair has no row.

    >>> table = FilterTable(body=[7, 7, 9])
    >>> compact(table.bitmask([[0, 1], [0, 2]]), [0.5, 1.5]).tolist()
    [1.5]
    """
    bitmask, values = as_array(bitmask, "bitmask"), as_array(values, "values")
    if values.dtype.hasobject:
        raise TypeError(f"values of dtype {values.dtype} cannot be moved as bytes; index them with FilterTable.mask")
    if values.ndim == 0:
        raise ValueError("values must have a row for each pair, not shape ()")
    words = _packed(bitmask, len(values)) if bitmask.dtype == np.bool_ else _words(bitmask, "bitmask")
    most = min(_native.count_bits(words), len(values))
    return compact_columns(sieve(backend, threads), words, most, [values], [out])[0]


def changes(before: ArrayLike, after: ArrayLike) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """The positions of the pairs that began to be kept, and of those that ended, between two bitmasks of one list.

    >>> table, pairs = FilterTable(body=[7, 7, 9]), [[0, 1], [0, 2]]
    >>> before = table.bitmask(pairs)
    >>> table.set(0, body=9)
    >>> began, ended = changes(before, table.bitmask(pairs))
    >>> began.tolist(), ended.tolist()
    ([0], [1])
    """
    return _native.changes(_words(before, "before"), _words(after, "after"))


def compact_columns(
    sieve: _native.Sieve, words: Array, most: int, columns: Sequence[Array], outs: Sequence[object]
) -> list[Array]:
    """The kept rows of each column, of which there are no more than `most`."""
    for column in columns:
        _check_rows(words, len(column))
    if all(map(_is_in_place, columns, outs)):
        for column, out in zip(columns, outs, strict=True):
            check_out(out, column.dtype, column.shape[1:])
        return [front(column, sieve.compact(words, column, _row_bytes(column), None)) for column in columns]
    outputs = [
        Output(out, most, column.dtype, [words, *columns], item_shape=column.shape[1:])
        for column, out in zip(columns, outs, strict=True)
    ]
    # One column's `out` may be another column, so all are read before any is finished.
    counts = [
        sieve.compact(words, np.ascontiguousarray(column), _row_bytes(column), output.buffer)
        for column, output in zip(columns, outputs, strict=True)
    ]
    return list(map(Output.finish, outputs, counts))


def _check_rows(words: Array, rows: int) -> None:
    """The library checks the number of words, but ignores the last one's spare bits."""
    if len(words) == words_for(rows) and rows % WORD and (last := int(words[-1])) >> rows % WORD:
        pair = (len(words) - 1) * WORD + last.bit_length() - 1
        raise ValueError(f"values has {rows} rows, but the bitmask keeps pair {pair}")


def _is_in_place(column: Array, out: object) -> bool:
    return out is column and column.flags.c_contiguous


def _row_bytes(column: Array) -> int:
    return column.itemsize * math.prod(column.shape[1:])


def _packed(mask: Array, length: int) -> Array:
    if mask.shape != (length,):
        raise ValueError(f"the mask has shape {mask.shape}, but values has {length} rows")
    packed = np.packbits(mask, bitorder="little")
    return np.pad(packed, (0, -len(packed) % 8)).view("<u8").astype(np.uint64, copy=False)


def _words(bitmask: ArrayLike, name: str) -> Array:
    words = as_array(bitmask, name)
    if (words.dtype.kind, words.itemsize) != ("u", 8):
        raise TypeError(f"{name} must hold the uint64 words of FilterTable.bitmask, not {words.dtype}")
    if words.ndim != 1:
        raise ValueError(f"{name} must have one dimension, not shape {words.shape}")
    return cast(words, np.uint64, name)
