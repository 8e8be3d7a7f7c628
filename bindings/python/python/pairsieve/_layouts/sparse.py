"""SciPy's CSR matrices, known by their attributes so that SciPy need not be installed."""

from typing import Any, Protocol

from .. import _native
from .._bitmask import compact_columns
from .neighbors import Neighbors


class SparseMatrix(Protocol):
    @property
    def indptr(self) -> Any: ...

    @property
    def indices(self) -> Any: ...


class Csr(Neighbors):
    """Each stored value, even a zero, pairs its row with its column."""

    def __init__(self, matrix: Any) -> None:
        if matrix.format != "csr":
            raise TypeError(f"a sparse matrix must be in CSR format, not {matrix.format.upper()}; call .tocsr()")
        if matrix.ndim != 2:
            raise ValueError(f"a sparse matrix must have two dimensions, not shape {matrix.shape}")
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
