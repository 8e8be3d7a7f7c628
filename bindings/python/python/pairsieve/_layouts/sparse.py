"""SciPy's forms of a list of pairs, known by their attributes so that SciPy need not be installed."""

from collections.abc import Set
from itertools import compress
from typing import Any, Protocol, TypeAlias

import numpy as np

from .. import _native
from .._bitmask import compact_columns
from .base import Layout
from .flat import Interleaved, Split
from .neighbors import Neighbors

PairSet: TypeAlias = set[tuple[int, int]]


class SparseMatrix(Protocol):
    @property
    def format(self) -> Any: ...

    def tocsr(self) -> Any: ...


def sparse_layout(matrix: Any) -> Layout:
    """Each stored value, even a zero, pairs its row with its column."""
    if matrix.format not in ("csr", "coo", "dok"):
        raise TypeError(
            f"a sparse matrix must be in CSR, COO or DOK format, not {matrix.format.upper()}; call .tocsr()"
        )
    if matrix.ndim != 2:
        raise ValueError(f"a sparse matrix must have two dimensions, not shape {matrix.shape}")
    return Csr(matrix) if matrix.format == "csr" else Coordinates(matrix)


class BareSet(Interleaved):
    """A set of tuples, as `query_pairs` returns by default. Its pairs are in the order of iteration."""

    def __init__(self, pairs: Set[tuple[int, int]]) -> None:
        self._items, self._is_frozen = list(pairs), isinstance(pairs, frozenset)
        super().__init__(self._items)

    def _filter(self, sieve: _native.Sieve, table: _native.Table, out: Any) -> Any:
        if out is not None:
            raise TypeError("a set takes no out; query_pairs(..., output_type='ndarray') gives an array that does")
        keep = np.empty(len(self._items), np.bool_)
        _native.unpack(self._decide(sieve, table, self._native_list())[0], keep)
        return (frozenset if self._is_frozen else set)(compress(self._items, keep.tolist()))


class Coordinates(Split):
    """A COO or DOK matrix. Its pairs are in the order of `tocoo`."""

    def __init__(self, matrix: Any) -> None:
        self._format, self._matrix = matrix.format, matrix.tocoo()
        super().__init__(self._matrix.row, self._matrix.col)

    def _filter(self, sieve: _native.Sieve, table: _native.Table, out: Any) -> Any:
        if out is not None:
            raise TypeError("a sparse matrix takes no out; the tuple (matrix.row, matrix.col) does")
        columns = [self._matrix.data, self.first, self.second]
        values, *places = compact_columns(sieve, *self._decide(sieve, table, self._native_list()), columns, [None] * 3)
        return type(self._matrix)((values, tuple(places)), shape=self._matrix.shape).asformat(self._format)


class Csr(Neighbors):
    def __init__(self, matrix: Any) -> None:
        super().__init__(matrix.indptr, matrix.indices)
        self._matrix = matrix

    def _filter(self, sieve: _native.Sieve, table: _native.Table, out: Any) -> Any:
        if out is not None:
            raise TypeError("a sparse matrix takes no out; Neighbors(matrix.indptr, matrix.indices) does")
        # The entries and their values must get the same verdicts, whoever edits the table meanwhile.
        table = table.copy()
        kept = super()._filter(sieve, table, None)
        values = self._matrix.data[: self._pair_count()]
        (values,) = compact_columns(sieve, *self._decide(sieve, table, self._native_list()), [values], [None])
        return type(self._matrix)((values, kept.entries, kept.offsets), shape=self._matrix.shape)
