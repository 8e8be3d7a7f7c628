"""Neighbour lists: a row of candidates for each shape. Pairs count row after row, without padding."""

from collections.abc import Iterable
from itertools import accumulate, pairwise
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .. import _native
from .._integers import OFFSET_TYPES, Array, cast, common_type, flag, index_vector, integer
from .._output import Output, two_outs
from .base import NO_FLAGS, Layout, NativeList


class Neighbors(Layout):
    """Compressed sparse rows: shape `i` has `entries[offsets[i]:offsets[i + 1]]`.

    With `one_based`, entries and offsets count from 1. With `index_mask`, only those bits of an
    entry name the shape, and kept entries keep their other bits. `out` is `(offsets, entries)`.

    >>> kept = FilterTable(body=[7, 7, 9]).filter(Neighbors([0, 2, 3], [1, 2, 2]))
    >>> kept.offsets.tolist(), kept.entries.tolist()
    ([0, 1, 2], [2, 2])
    """

    offsets: Array
    entries: Array
    one_based: bool
    index_mask: int | None

    def __init__(
        self, offsets: ArrayLike, entries: ArrayLike, *, one_based: bool = False, index_mask: int | None = None
    ) -> None:
        self.offsets = index_vector(offsets, "offsets")
        self.entries = index_vector(entries, "entries")
        self.one_based = flag(one_based, "one_based")
        self.index_mask = index_mask

    def _native_list(self) -> NativeList:
        offsets = cast(self.offsets, common_type([self.offsets], OFFSET_TYPES), "offsets")
        return NativeList("offsets", _entries(self.entries), [offsets], self.one_based, _mask(self.index_mask))

    def _pair_count(self) -> int:
        span = int(self.offsets[-1]) - int(self.offsets[0]) if len(self.offsets) else 0
        return min(max(span, 0), len(self.entries))

    def _filter(self, sieve: _native.Sieve, table: _native.Table, out: Any) -> Any:
        native = self._native_list()
        offsets, entries = _outputs(native, self.offsets, self.entries, two_outs(out, "offsets and the entries"))
        kept = sieve.filter(table, native, entries.buffer, offsets.buffer)
        return self._replace(offsets=offsets.finish(len(self.offsets)), entries=entries.finish(kept))


class PaddedNeighbors(Layout):
    """Rows with room to spare: shape `i` has `counts[i]` entries from `starts[i]` on.

    Each row must start at or after the end of the one before. Filtered rows start where they did,
    and the padding may hold anything. The options are those of `Neighbors`, and `out` is
    `(counts, entries)`.

    >>> kept = FilterTable(body=[7, 7, 9]).filter(PaddedNeighbors([0, 4], [2, 1], [1, 2, -1, -1, 0]))
    >>> kept.counts.tolist(), int(kept.entries[0])
    ([1, 0], 2)
    """

    starts: Array
    counts: Array
    entries: Array
    one_based: bool
    index_mask: int | None

    def __init__(
        self,
        starts: ArrayLike,
        counts: ArrayLike,
        entries: ArrayLike,
        *,
        one_based: bool = False,
        index_mask: int | None = None,
    ) -> None:
        self.starts = index_vector(starts, "starts")
        self.counts = index_vector(counts, "counts")
        self.entries = index_vector(entries, "entries")
        self.one_based = flag(one_based, "one_based")
        self.index_mask = index_mask

    def _native_list(self) -> NativeList:
        dtype = common_type([self.starts, self.counts], OFFSET_TYPES)
        bounds = [cast(self.starts, dtype, "starts"), cast(self.counts, dtype, "counts")]
        return NativeList("padded", _entries(self.entries), bounds, self.one_based, _mask(self.index_mask))

    def _pair_count(self) -> int:
        return min(max(int(self.counts.sum(dtype=np.int64)), 0), len(self.entries))

    def _filter(self, sieve: _native.Sieve, table: _native.Table, out: Any) -> Any:
        native = self._native_list()
        counts, entries = _outputs(native, self.counts, self.entries, two_outs(out, "counts and the entries"))
        if out is None or entries.buffer is not out[1]:
            # Nothing else writes the padding of a new array.
            entries.buffer.fill(0)
        sieve.filter(table, native, entries.buffer, counts.buffer)
        return self._replace(counts=counts.finish(len(self.counts)), entries=entries.finish(len(self.entries)))


class NeighborRows(Layout):
    """Separate rows, as from SciPy's `query_ball_point`: shape `ids[k]` has the entries `rows[k]`.

    Each call copies the rows into one array, so `Neighbors` is faster. The options are those of
    `Neighbors`, and there is no `out`.

    >>> kept = FilterTable(body=[7, 7, 9]).filter(NeighborRows([2, 0], [[0, 1], [1, 2]]))
    >>> [row.tolist() for row in kept.rows]
    [[0, 1], [2]]
    """

    ids: Array
    rows: list[Array]
    one_based: bool
    index_mask: int | None

    def __init__(
        self, ids: ArrayLike, rows: Iterable[ArrayLike], *, one_based: bool = False, index_mask: int | None = None
    ) -> None:
        self.ids = index_vector(ids, "ids")
        self.rows = [index_vector(row, f"rows[{number}]") for number, row in enumerate(rows)]
        self.one_based = flag(one_based, "one_based")
        self.index_mask = index_mask

    def _native_list(self) -> NativeList:
        dtype = common_type(self._filled_rows())
        rows = [cast(row, dtype, f"rows[{number}]", IndexError) for number, row in enumerate(self.rows)]
        entries = np.concatenate([np.empty(0, dtype), *rows])
        others = [cast(self.ids, dtype, "ids", IndexError), np.array([len(row) for row in rows], np.uintp)]
        return NativeList("rows", entries, others, self.one_based, _mask(self.index_mask))

    def _pair_count(self) -> int:
        return sum(map(len, self.rows))

    def _filter(self, sieve: _native.Sieve, table: _native.Table, out: Any) -> Any:
        if out is not None:
            raise TypeError("NeighborRows takes no out; Neighbors does")
        native = self._native_list()
        counts, entries = np.empty(len(self.ids), np.uintp), np.empty_like(native.indices)
        sieve.filter(table, native, entries, counts)
        spans = pairwise(accumulate(counts.tolist(), initial=0))
        rows = [entries[start:end].astype(row.dtype) for row, (start, end) in zip(self.rows, spans, strict=True)]
        return self._replace(rows=rows)

    def _filled_rows(self) -> list[Array]:
        """The arrays whose dtype matters. That of an empty list is arbitrary."""
        return [self.ids, *filter(len, self.rows)]


def _entries(entries: Array) -> Array:
    return cast(entries, common_type([entries]), "entries", IndexError)


def _mask(index_mask: int | None) -> int:
    if index_mask is None:
        return NO_FLAGS
    if not 1 <= integer(index_mask, "index_mask") <= NO_FLAGS:
        raise ValueError(f"index_mask must be from 1 to 2**64 - 1, not {index_mask}")
    return index_mask


def _outputs(native: NativeList, bounds: Array, entries: Array, outs: tuple[Any, Any]) -> tuple[Output, Output]:
    inputs = [*native.arrays, bounds, entries]
    return (
        Output(outs[0], len(bounds), bounds.dtype, inputs, written_as=native.others[-1].dtype),
        Output(outs[1], len(entries), entries.dtype, inputs, written_as=native.indices.dtype),
    )
