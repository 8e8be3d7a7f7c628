"""The searches, as methods of a table and as functions that need none."""

from typing import TYPE_CHECKING, Any, Literal, TypeAlias, TypedDict, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._integers import Array
from ._layouts.neighbors import Neighbors
from ._query import boxes, points
from ._request import OF_BOXES, OF_POINTS, find, request
from ._sieve import sieve

if TYPE_CHECKING:
    from typing_extensions import Unpack

FoundPairs: TypeAlias = NDArray[np.uint32]
Shifts: TypeAlias = NDArray[np.int32]
Rows: TypeAlias = Literal["half", "full"]
Count: TypeAlias = int | np.integer[Any]
Systems: TypeAlias = ArrayLike | tuple[ArrayLike, ArrayLike]


class Options(TypedDict, total=False):
    """The arguments of both searches on which the type of the result does not depend."""

    systems: Systems | None
    strict: bool
    full: bool
    owned: Count | None
    max_pairs: Count | None
    out: Array | tuple[Array, ...] | None
    threads: int
    backend: str | None


class BoxOptions(Options, total=False):
    others: tuple[ArrayLike, ArrayLike] | None


class PointOptions(Options, total=False):
    radii: ArrayLike | None
    types: ArrayLike | None
    others: ArrayLike | None
    cell: ArrayLike | None
    periodic: ArrayLike | None
    exclude_nearest_only: bool


class Searches:
    """A part of `FilterTable`. The package's functions are the methods of an instance that has no table."""

    _native: "_native.Table | None"

    @overload
    def overlaps(
        self,
        lower: ArrayLike,
        upper: ArrayLike,
        *,
        quantities: None = None,
        rows: None = None,
        **options: "Unpack[BoxOptions]",
    ) -> FoundPairs: ...
    @overload
    def overlaps(
        self,
        lower: ArrayLike,
        upper: ArrayLike,
        *,
        quantities: None = None,
        rows: Rows,
        **options: "Unpack[BoxOptions]",
    ) -> Neighbors: ...
    @overload
    def overlaps(
        self,
        lower: ArrayLike,
        upper: ArrayLike,
        *,
        quantities: str | None,
        rows: Rows | None = None,
        **options: "Unpack[BoxOptions]",
    ) -> Any: ...
    def overlaps(
        self,
        lower: ArrayLike,
        upper: ArrayLike,
        *,
        others: tuple[ArrayLike, ArrayLike] | None = None,
        systems: Systems | None = None,
        strict: bool = False,
        quantities: str | None = None,
        full: bool = False,
        rows: Rows | None = None,
        owned: Count | None = None,
        max_pairs: Count | None = None,
        out: Array | tuple[Array, ...] | None = None,
        threads: int = 1,
        backend: str | None = None,
    ) -> Any:
        """The pairs of boxes that overlap or touch, as an (N, 2) array of uint32.

        `pairsieve.overlaps` finds them all, and a table's method those that may collide. Each pair
        has its lower index first. The pairs are not sorted, but their order is the same on every
        backend and any number of threads.

        lower, upper
            The corners, with a row of 2 or 3 numbers for each box. They may be infinite. A table
            needs a row for each slot, and does not use that of a removed shape.
        others
            The `(lower, upper)` of a second set. A pair `[i, j]` is then box `i` of the first set
            and box `j` of the second. A table lists the first set, and then the second.
        systems
            Offsets: system `s` has the shapes from `systems[s]` up to `systems[s + 1]`, and meets no
            other. Indices count through all, and results come system by system. With `others`, a
            pair of such arrays.
        strict
            Boxes that only touch are no pair.
        quantities
            Returns an int64 array for each of the letters "i" and "j", in their order, in place of
            pairs. One letter gives one array, and more give a tuple.
        full
            Lists each pair in both directions.
        rows
            Returns a `Neighbors` in place of pairs. With "half" a pair is in the row of its lower
            shape, and with "full" in the rows of both. With `quantities`, it returns a tuple of the
            rows' offsets and then those arrays.
        owned
            The shapes from this index on are ghosts. Two ghosts make no pair, and a ghost has no row.
        max_pairs
            Raises MemoryError once more pairs than this are kept. The default is a billion.
        out
            An array of the result's dtype with room for it, or a tuple with one for each array of
            the result. The result is a view of its front. The rest, or after an error all of it,
            may be overwritten.
        threads, backend
            As in `FilterTable.filter`.

        >>> lower, upper = [[0, 0], [1, 0], [3, 0]], [[2, 1], [3, 1], [4, 1]]
        >>> overlaps(lower, upper, strict=True)
        array([[0, 1]], dtype=uint32)
        >>> FilterTable(body=[7, 7, 9]).overlaps(lower, upper)
        array([[1, 2]], dtype=uint32)

        Raises ValueError for a NaN, a lower bound above the upper, a wrong shape or too short an
        `out`, TypeError for a wrong dtype, and MemoryError for a result that does not fit in memory.
        """
        table = self._native
        query = boxes(lower, upper, others, None if table is None else len(table))
        query.set_options(systems, owned, max_pairs, strict)
        return find(sieve(backend, threads), table, query, request(quantities, OF_BOXES, full, rows), out)

    @overload
    def neighbors(
        self,
        positions: ArrayLike,
        cutoff: ArrayLike | None = None,
        *,
        quantities: None = None,
        shifts: Literal[False] = False,
        rows: None = None,
        **options: "Unpack[PointOptions]",
    ) -> FoundPairs: ...
    @overload
    def neighbors(
        self,
        positions: ArrayLike,
        cutoff: ArrayLike | None = None,
        *,
        quantities: None = None,
        shifts: Literal[True],
        rows: None = None,
        **options: "Unpack[PointOptions]",
    ) -> tuple[FoundPairs, Shifts]: ...
    @overload
    def neighbors(
        self,
        positions: ArrayLike,
        cutoff: ArrayLike | None = None,
        *,
        quantities: None = None,
        shifts: Literal[False] = False,
        rows: Rows,
        **options: "Unpack[PointOptions]",
    ) -> Neighbors: ...
    @overload
    def neighbors(
        self,
        positions: ArrayLike,
        cutoff: ArrayLike | None = None,
        *,
        quantities: None = None,
        shifts: Literal[True],
        rows: Rows,
        **options: "Unpack[PointOptions]",
    ) -> tuple[Neighbors, Shifts]: ...
    @overload
    def neighbors(
        self,
        positions: ArrayLike,
        cutoff: ArrayLike | None = None,
        *,
        quantities: str | None = None,
        shifts: bool = False,
        rows: Rows | None = None,
        **options: "Unpack[PointOptions]",
    ) -> Any: ...
    def neighbors(
        self,
        positions: ArrayLike,
        cutoff: ArrayLike | None = None,
        *,
        radii: ArrayLike | None = None,
        types: ArrayLike | None = None,
        others: ArrayLike | None = None,
        systems: Systems | None = None,
        cell: ArrayLike | None = None,
        periodic: ArrayLike | None = None,
        strict: bool = False,
        exclude_nearest_only: bool = False,
        quantities: str | None = None,
        shifts: bool = False,
        full: bool = False,
        rows: Rows | None = None,
        owned: Count | None = None,
        max_pairs: Count | None = None,
        out: Array | tuple[Array, ...] | None = None,
        threads: int = 1,
        backend: str | None = None,
    ) -> Any:
        """The pairs of points that are at most `cutoff` apart.

        `pairsieve.neighbors` finds them all, and a table's method those that may collide. The
        result, the errors and the other arguments are those of `overlaps`.

        positions
            A row of 2 or 3 finite numbers for each point. They may lie outside the cell.
        cutoff
            A positive number, or with `types` a symmetric matrix. For float32 positions it is
            rounded to float32, as are radii.
        radii
            In place of a cutoff: a pair is at most `radii[i] + radii[j]` apart.
        types
            An integer for each point: a pair is at most `cutoff[types[i], types[j]]` apart.
        others
            A second set of points. A table, `radii` and `types` list `positions`, and then these.
        cell
            The cell's vectors as rows, as in ASE, or a length for each axis, or one for all. It
            may be triclinic or smaller than the cutoff. A pair comes once for each image within
            the cutoff, and a point may pair with its own images. With `systems`, it may also be
            the vectors of each system.
        periodic
            One bool, or one for each axis, or with `systems` a row of them for each system. With a
            cell, the default is True. The vector or length of an open axis is not used. A periodic
            axis needs a length above 0.
        strict
            Points exactly at the cutoff are no pair, as in ASE and vesin.
        exclude_nearest_only
            Bodies and exclusions drop only the nearest image of a pair, as bonds do in molecular
            dynamics.
        quantities
            Any of these letters, in any order: "i" and "j" for the indices, in int64; "S" for the
            shifts, in int32; "D" for the vectors `positions[j] - positions[i] + S @ cell` and "d"
            for their lengths, both in the precision of the positions.
        shifts
            Returns a tuple of the pairs, or the `Neighbors`, and their shifts.

        >>> i, j, S, d = neighbors([[0.5, 1], [9.5, 1]], 1.5, cell=[10, 10], quantities="ijSd")
        >>> i.tolist(), j.tolist(), S.tolist(), d.tolist()
        ([0], [1], [[-1, 0]], [1.0])

        Also raises ValueError for a negative radius, a type outside the matrix, an asymmetric
        matrix, a singular cell, or a cutoff that reaches more than a million images of the cell.
        """
        table, chosen = self._native, sieve(backend, threads)
        is_plain = radii is None and types is None and others is None and systems is None and owned is None
        if is_plain and max_pairs is None and out is None and shifts is False and exclude_nearest_only is False:
            found = chosen.try_neighbors(table, (positions, cutoff, cell, periodic, quantities, full, rows, strict))
            if found is not None:
                return found
        query = points(positions, others, cutoff, radii, types, None if table is None else len(table))
        query.set_options(systems, owned, max_pairs, strict)
        query.set_cells(cell, periodic, exclude_nearest_only)
        return find(chosen, table, query, request(quantities, OF_POINTS, full, rows, shifts), out)


def release_memory() -> None:
    """Gives back what searches keep for the next call: this thread's scratch space, and the buffers of results."""
    _native.release_memory()


_without_table = Searches()
_without_table._native = None
overlaps = _without_table.overlaps
neighbors = _without_table.neighbors
