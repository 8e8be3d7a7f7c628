"""The tracker. The native half takes contiguous arrays as they are, and answers None to all that this half converts."""

from collections.abc import Set
from typing import Any, NoReturn, SupportsIndex

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._find import Count, FoundPairs
from ._integers import Array, cast, common_type, index_vector, integer
from ._query import boxes, pair_limit
from ._reals import reals
from ._sieve import sieve
from ._table import FilterTable


class Tracker:
    """Follows the boxes of a table's shapes from step to step, at a cost that follows what has changed.

    It reports the kept pairs that began and ended, and answers box and ray queries. It sees later
    edits of the table. The first step that has a box sets the number of axes and the precision.

    max_pairs
        A step with more pairs, or a query with more hits, raises MemoryError. The default is a billion.
    threads
        How many threads may share a step in which most boxes move. With 1, none is started.
    backend
        One of `available_backends()`.

    Every call releases the GIL. Queries run side by side; `update` and `pairs` wait for other calls.

    >>> table = FilterTable(category=[1, 1])
    >>> tracker = Tracker(table)
    >>> began, ended = tracker.update([[0, 0], [1, 0]], [[2, 1], [3, 1]])
    >>> began.tolist(), ended.tolist()
    ([[0, 1]], [])
    """

    def __init__(
        self, table: FilterTable, *, max_pairs: Count | None = None, threads: int = 1, backend: str | None = None
    ) -> None:
        if not isinstance(table, FilterTable):
            raise TypeError(f"table must be a pairsieve.FilterTable, not {type(table).__name__}")
        self._table = table._native
        self._native = _native.Tracker(self._table, sieve(backend, threads), pair_limit(max_pairs))

    def update(
        self, lower: ArrayLike, upper: ArrayLike, moved: ArrayLike | Set[int] | None = None
    ) -> tuple[FoundPairs, FoundPairs]:
        """Takes a step, and returns the pairs that began and those that ended, as (N, 2) arrays of uint32.

        Removing `ended` from the last step's pairs and then adding `began` gives `table.overlaps(lower, upper)`.

        lower, upper
            The corners, with a row of 2 or 3 numbers for each slot of the table. They may be infinite.
        moved
            The indices of the boxes that may have changed. Only those and the boxes of new shapes
            are read. Without it, the tracker compares every box with its own copy.

        Raises ValueError for a NaN, a lower bound above the upper or a wrong shape, IndexError for
        an index outside the table, and TypeError for float64 after float32, or with `moved` the
        reverse. The tracker is then as it was.
        """
        if moved is not None and type(moved) is not np.ndarray:
            moved = _shapes(moved)
        if (changes := self._native.update(lower, upper, moved)) is None:
            corners = boxes(lower, upper, None, len(self._table)).shapes
            changes = self._native.update(*corners, None if moved is None else _shapes(moved))
            assert changes is not None
        return changes

    def pairs(self) -> FoundPairs:
        """The pairs of the last step. None is stored, so this takes as long as a search."""
        return self._native.pairs()

    def overlaps(
        self, query_lower: ArrayLike, query_upper: ArrayLike, mask: SupportsIndex | None = None
    ) -> NDArray[np.uint32]:
        """A row `[query, shape]` for each box of the last step that each query box overlaps or touches.

        query_lower, query_upper
            A row for each query, or one corner each for query 0. The result is exact in any dtype.
        mask
            Finds only the shapes whose category shares a bit with it.

        >>> tracker = Tracker(FilterTable(category=[1, 2]))
        >>> _ = tracker.update([[0, 0], [1, 0]], [[2, 1], [3, 1]])
        >>> tracker.overlaps([1, 0], [1.5, 1], mask=2).tolist()
        [[0, 1]]
        """
        bits = _bits(mask)
        if (hits := self._native.overlaps(query_lower, query_upper, bits)) is None:
            hits = self._native.overlaps(*_queries(query_lower=query_lower, query_upper=query_upper), bits)
            assert hits is not None
        return hits

    def raycast(
        self, origins: ArrayLike, ends: ArrayLike, mask: SupportsIndex | None = None
    ) -> tuple[NDArray[np.uint32], NDArray[np.floating[Any]]]:
        """A row `[ray, shape]` for each box of the last step that each segment meets, and where it enters.

        The entry runs from 0 at the origin, or inside the box, to 1 at the end, in the tracker's
        precision. The hits of one ray are not sorted. The arguments are as in `overlaps`, but finite.

        >>> tracker = Tracker(FilterTable(category=[1]))
        >>> _ = tracker.update([[2, 0]], [[3, 1]])
        >>> tracker.raycast([0, 0.5], [8, 0.5])
        (array([[0, 0]], dtype=uint32), array([0.25]))

        A tracker of float32 boxes raises ValueError for a coordinate that float32 cannot hold.
        """
        bits = _bits(mask)
        if (found := self._native.raycast(origins, ends, bits)) is None:
            found = self._native.raycast(*_queries(origins=origins, ends=ends), bits)
            assert found is not None
        return found

    def __reduce__(self) -> NoReturn:
        raise TypeError("a Tracker cannot be copied or pickled; make a new one of its table")


def _shapes(moved: Any) -> Array:
    shapes = index_vector(list(moved) if isinstance(moved, Set) else moved, "moved")
    return cast(shapes, common_type([shapes]), "moved", IndexError)


def _bits(mask: SupportsIndex | None) -> int | None:
    """Negative values are two's complement."""
    if mask is None:
        return None
    if not -(2**63) <= (bits := integer(mask, "mask")) < 2**64:
        raise ValueError(f"mask is {bits}, which does not fit 64 bits")
    return bits % 2**64


def _queries(**given: Any) -> tuple[Array, Array]:
    (name, first), (other, second) = ((name, reals(values, name)) for name, values in given.items())
    if first.shape != second.shape:
        raise ValueError(f"{name} has shape {first.shape}, but {other} has shape {second.shape}")
    if first.shape == (0,):
        first, second = first.reshape(0, 2), second.reshape(0, 2)
    if first.ndim > 2 or first.shape[-1:] not in ((2,), (3,)):
        raise ValueError(f"{name} must have 2 or 3 numbers, or a row of them for each query, not shape {first.shape}")
    dtype = np.result_type(first, second)
    return cast(first, dtype, name), cast(second, dtype, other)
