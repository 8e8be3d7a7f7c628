"""Layouts whose arrays have one row per pair."""

from typing import Any, SupportsIndex

from numpy.typing import ArrayLike

from .. import _native
from .._bitmask import compact_columns
from .._integers import Array, cast, common_type, flag, index_pairs, index_vector, indices, integer
from .._output import check_out, front, is_direct, two_outs
from .base import Layout, NativeList


class Interleaved(Layout):
    """An (N, 2) array of pairs that may count from 1. One that counts from 0 needs no wrapper.

    `out` is an array for the kept pairs.

    >>> FilterTable(body=[7, 7, 9]).filter(Interleaved([[1, 2], [1, 3]], one_based=True)).pairs.tolist()
    [[1, 3]]
    """

    pairs: Array
    one_based: bool

    def __init__(self, pairs: ArrayLike, *, one_based: bool = False) -> None:
        self.pairs = index_pairs(pairs, "pairs")
        self.one_based = flag(one_based, "one_based")

    def _native_list(self) -> NativeList:
        pairs = cast(self.pairs, common_type([self.pairs]), "pairs", IndexError)
        return NativeList("interleaved", pairs, [], self.one_based)

    def _pair_count(self) -> int:
        return len(self.pairs)

    def _filter(self, sieve: _native.Sieve, table: _native.Table, out: Any) -> Any:
        return self._replace(pairs=_kept_rows(self, self.pairs, sieve, table, out))


class Split(Layout):
    """Two arrays of equal length that may count from 1. Those that count from 0 can be a plain tuple.

    `out` is a tuple of two arrays.

    >>> kept = FilterTable(body=[7, 7, 9]).filter(Split([0, 0], [1, 2]))
    >>> kept.first.tolist(), kept.second.tolist()
    ([0], [2])
    """

    first: Array
    second: Array
    one_based: bool

    def __init__(self, first: ArrayLike, second: ArrayLike, *, one_based: bool = False) -> None:
        self.first = index_vector(first, "first")
        self.second = index_vector(second, "second")
        self.one_based = flag(one_based, "one_based")

    def _native_list(self) -> NativeList:
        dtype = common_type([self.first, self.second])
        first, second = cast(self.first, dtype, "first", IndexError), cast(self.second, dtype, "second", IndexError)
        return NativeList("split", first, [second], self.one_based)

    def _pair_count(self) -> int:
        return len(self.first)

    def _filter(self, sieve: _native.Sieve, table: _native.Table, out: Any) -> Any:
        native, outs = self._native_list(), two_outs(out, "first and the second shapes")
        columns = list(map(_source, (self.first, self.second), native.arrays))
        first, second = compact_columns(sieve, *self._decide(sieve, table, native), columns, outs)
        return self._replace(first=first, second=second)


class OneToMany(Layout):
    """One shape paired with each of its candidates, as a tree query finds them.

    `out` is an array for the kept candidates.

    >>> FilterTable(body=[7, 7, 9]).filter(OneToMany(0, [1, 2])).candidates.tolist()
    [2]
    """

    shape: int
    candidates: Array
    one_based: bool

    def __init__(self, shape: SupportsIndex, candidates: ArrayLike, *, one_based: bool = False) -> None:
        self.shape = integer(shape, "shape")
        self.candidates = index_vector(candidates, "candidates")
        self.one_based = flag(one_based, "one_based")

    def _native_list(self) -> NativeList:
        dtype = common_type([self.candidates])
        shape = cast(indices(self.shape, "shape"), dtype, "shape", IndexError)
        candidates = cast(self.candidates, dtype, "candidates", IndexError)
        return NativeList("one to many", candidates, [shape], self.one_based)

    def _pair_count(self) -> int:
        return len(self.candidates)

    def _filter(self, sieve: _native.Sieve, table: _native.Table, out: Any) -> Any:
        return self._replace(candidates=_kept_rows(self, self.candidates, sieve, table, out))


class BareArray(Interleaved):
    """Pairs that came without a wrapper, and go back without one."""

    def _filter(self, sieve: _native.Sieve, table: _native.Table, out: Any) -> Array:
        return _kept_rows(self, self.pairs, sieve, table, out)


class BareSplit(Split):
    """A tuple of two arrays, as from `numpy.nonzero`."""

    def _filter(self, sieve: _native.Sieve, table: _native.Table, out: Any) -> tuple[Array, Array]:
        kept = super()._filter(sieve, table, out)
        return kept.first, kept.second


def _kept_rows(layout: Layout, rows: Array, sieve: _native.Sieve, table: _native.Table, out: Any) -> Array:
    native = layout._native_list()
    if out is not None and is_direct(check_out(out, rows.dtype, rows.shape[1:]), native.indices.dtype, [rows]):
        return front(out, sieve.filter(table, native, out, None))
    # Deciding first gives a new array its exact size, and leaves the list whole after an error.
    return compact_columns(sieve, *layout._decide(sieve, table, native), [_source(rows, native.indices)], [out])[0]


def _source(given: Array, converted: Array) -> Array:
    """The array to take the kept rows from. A contiguous copy need not be made twice."""
    return converted if converted.dtype == given.dtype else given
