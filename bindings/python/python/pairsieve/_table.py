"""The table of shapes, and the calls that filter, explain and edit."""

from collections.abc import Iterable
from typing import Any, SupportsIndex, TypeVar, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native, _stored
from ._bitmask import words_for
from ._fields import Shape, from_columns, shape_from, to_columns, unread_fields
from ._find import Searches
from ._integers import Array, cast, check_range, indices
from ._layers import Layers, strings
from ._layouts import Pairs, layout_of
from ._layouts.base import AnyLayout
from ._layouts.sparse import PairSet, SparseMatrix
from ._listed import ListedPairs, list_given
from ._output import Output, check_room, front
from ._reports import Breakdown, Explanation, Finding, breakdown_from, explanation_from, finding_from
from ._sieve import sieve

Integer = TypeVar("Integer", bound=np.integer[Any])
Sparse = TypeVar("Sparse", bound=SparseMatrix)


class FilterTable(ListedPairs, Searches):
    """The shapes that pairs point into, and the rule that decides between them.

    Each field has one value a shape, as a list or an array of any integer dtype, or is a single
    value for all. The table copies them. A field that is left out has the engine's default.

    category, mask
        Two shapes collide when each one's mask shares a bit with the other's category. Negative
        values are two's complement, so -1 is every bit. A category is bits, not a number: 0 has
        none, so give types that count from 0 as `1 << types`.
    group
        Overrides the masks within one non-zero group: positive always collides, negative never.
    world
        Shapes in different worlds never collide, unless one is in -1, the default.
    body
        Shapes of one body never collide, unless it is -1, the default.
    static
        Two static shapes never collide.
    mode
        "and" or "or", read by the engine "rapier".
    layer, layers
        Each shape's layer, by name or number, and the `Layers` that decide in place of masks.
    exclusions, body_exclusions
        (N, 2) arrays of shapes, and of bodies, that never collide. Each pair is in either order.
    forced_pairs, forced_bodies
        The same for pairs that always collide, unless they are in different worlds.
    engine
        One of `engines()`, whose rule, field widths and defaults then apply. The default is the
        rule of Matter.js and Box2D at 64 bits.

    Calls borrow their arrays and release the GIL. Until one returns, no other thread or process may
    write to its arrays, or read its `out`.

    >>> table = FilterTable(category=[1, 2, 2], mask=-1, group=[0, -5, -5])
    >>> table.mask([[0, 1], [1, 2]]).tolist()
    [True, False]

    Raises TypeError for a value that is not an integer, and ValueError for fields of unequal length
    or a value that the engine cannot hold.
    """

    def __init__(
        self,
        category: ArrayLike | None = None,
        mask: ArrayLike | None = None,
        group: ArrayLike | None = None,
        *,
        world: ArrayLike | None = None,
        body: ArrayLike | None = None,
        static: ArrayLike | None = None,
        mode: ArrayLike | None = None,
        layer: ArrayLike | None = None,
        layers: Layers | None = None,
        exclusions: ArrayLike | None = None,
        body_exclusions: ArrayLike | None = None,
        forced_pairs: ArrayLike | None = None,
        forced_bodies: ArrayLike | None = None,
        engine: str | None = None,
    ) -> None:
        fields = dict(
            category=category, mask=mask, group=group, world=world, body=body, static=static, mode=mode, layer=layer
        )
        self._layers = layers
        columns = to_columns(fields, _native_layers(layers))
        self._native: _native.Table = _native.Table(engine, _native_layers(layers), columns)
        shapes = dict(exclusions=exclusions, forced_pairs=forced_pairs)
        list_given(self._native, dict(shapes, body_exclusions=body_exclusions, forced_bodies=forced_bodies))

    # Filtering

    @overload
    def filter(
        self, pairs: NDArray[Integer], *, out: Array | None = None, threads: int = 1, backend: str | None = None
    ) -> NDArray[Integer]: ...
    @overload
    def filter(
        self,
        pairs: tuple[Array, Array],
        *,
        out: tuple[Array, Array] | None = None,
        threads: int = 1,
        backend: str | None = None,
    ) -> tuple[Array, Array]: ...
    @overload
    def filter(
        self,
        pairs: AnyLayout,
        *,
        out: Array | tuple[Array, Array] | None = None,
        threads: int = 1,
        backend: str | None = None,
    ) -> AnyLayout: ...
    @overload
    def filter(self, pairs: PairSet, *, threads: int = 1, backend: str | None = None) -> PairSet: ...
    @overload
    def filter(self, pairs: Sparse, *, threads: int = 1, backend: str | None = None) -> Sparse: ...
    @overload
    def filter(
        self, pairs: ArrayLike, *, out: Array | None = None, threads: int = 1, backend: str | None = None
    ) -> Array: ...
    def filter(self, pairs: Pairs, *, out: Any = None, threads: int = 1, backend: str | None = None) -> Any:
        """The pairs that may collide, in input order and in the form and dtype of `pairs`.

        pairs
            An (N, 2) array of any integer dtype, a tuple of two arrays, a set of tuples, a SciPy
            matrix in CSR, COO or DOK format, or one of the layouts such as `Neighbors`.
        out
            An array of the result's dtype, with room for the kept pairs. The result is a view of
            its front, and the rest may be overwritten. `out=pairs` filters in place.
        threads
            How many threads may share a large list. With 1, none is started.
        backend
            One of `available_backends()`.

        >>> FilterTable(body=[7, 7, 9]).filter(np.array([[0, 1], [0, 2]], np.uint16))
        array([[0, 2]], dtype=uint16)

        Raises IndexError for the first index outside the table, negative ones included, TypeError
        for a wrong dtype, and ValueError for a wrong shape or too short an `out`. The list is then
        as it was.
        """
        chosen = sieve(backend, threads)
        if out is not None and (kept := chosen.try_filter(self._native, pairs, out)) is not None:
            return front(out, kept)
        return layout_of(pairs)._filter(chosen, self._native, out)

    def mask(
        self, pairs: Pairs, *, out: Array | None = None, threads: int = 1, backend: str | None = None
    ) -> NDArray[np.bool_]:
        """One bool a pair, true if it is kept. The arguments are those of `filter`."""
        layout = layout_of(pairs)
        words, _ = layout._decide(sieve(backend, threads), self._native, layout._native_list())
        length = layout._pair_count()
        output = Output(out, length, np.bool_, [])
        check_room(output.buffer, length)
        _native.unpack(words, output.buffer[:length])
        return output.finish(length)

    def bitmask(
        self, pairs: Pairs, *, out: Array | None = None, threads: int = 1, backend: str | None = None
    ) -> NDArray[np.uint64]:
        """One bit per pair, set if it is kept, for `compact` and `changes`. The arguments are those of `filter`.

        Pair `k` is bit `k % 64` of word `k // 64`, as in Arrow. The last word's spare bits are 0.

        >>> FilterTable(body=[7, 7, 9]).bitmask([[0, 1], [0, 2], [1, 2]]).tolist()
        [6]
        """
        layout = layout_of(pairs)
        native, length = layout._native_list(), words_for(layout._pair_count())
        output = Output(out, length, np.uint64, native.arrays)
        sieve(backend, threads).bitmask(self._native, native, output.buffer)
        return output.finish(length)

    def positions(
        self, pairs: Pairs, *, out: Array | None = None, threads: int = 1, backend: str | None = None
    ) -> NDArray[np.intp]:
        """The positions of the kept pairs in the list, from 0. The arguments are those of `filter`."""
        layout = layout_of(pairs)
        native = layout._native_list()
        output = Output(out, layout._pair_count(), np.intp, native.arrays)
        return output.finish(sieve(backend, threads).positions(self._native, native, output.buffer))

    def count(self, pairs: Pairs, *, threads: int = 1, backend: str | None = None) -> int:
        """How many pairs are kept. The arguments are those of `filter`."""
        return sieve(backend, threads).count(self._native, layout_of(pairs)._native_list())

    # Reports

    def breakdown(self, pairs: Pairs) -> Breakdown:
        """Why pairs are dropped. It looks at one pair at a time, so it is far slower than filtering.

        >>> FilterTable(body=[7, 7, 9]).breakdown([[0, 1], [0, 2]]).dropped_by["body"]
        1
        """
        return breakdown_from(sieve(None, 1).breakdown(self._native, layout_of(pairs)._native_list()))

    def explain(
        self,
        a: SupportsIndex | str,
        b: SupportsIndex | str,
        *,
        names: Iterable[str] | None = None,
        layers: Layers | None = None,
    ) -> Explanation:
        """Why the pair of shapes `a` and `b` is kept or dropped.

        With `names`, one per shape, the report uses them, and `a` and `b` may be names. With
        `layers`, it names the bits of a table whose masks came from `Layers.filters`.

        >>> table = FilterTable(category=[4, 1], mask=[2, -1])
        >>> table.explain("ship", "wall", names=["ship", "wall"]).reason
        'only wall (shape 1) accepts, and under AND both must'
        """
        shape_names = self._shape_names(names)
        a, b = (_index_of(shape, shape_names) if isinstance(shape, str) else shape for shape in (a, b))
        report = self._native.explain(self._index(a), self._index(b), shape_names, self._layer_names(layers))
        return explanation_from(report)

    def check(self, *, names: Iterable[str] | None = None, layers: Layers | None = None) -> list[Finding]:
        """Likely mistakes in the table, warnings first. The arguments are those of `explain`.

        >>> FilterTable(category=[1, 1, 0]).check()[0].problem
        'zero-category'
        """
        return list(map(finding_from, self._native.check(self._shape_names(names), self._layer_names(layers))))

    # Edits

    def set(self, index: ArrayLike, **fields: ArrayLike) -> None:
        """Changes the given fields of one shape, or of an array of shapes. After an error nothing has changed.

        >>> table = FilterTable(category=[1, 1, 1])
        >>> table.set([0, 2], group=-1)
        >>> table.count([[0, 1], [0, 2]])
        1
        """
        if self._native.try_set(index, fields):
            return
        shapes = indices(index, "index")
        if shapes.ndim > 1:
            raise ValueError(f"index must have at most one dimension, not shape {shapes.shape}")
        check_range(shapes, 0, len(self) - 1, "index", IndexError)
        columns = to_columns(fields, _native_layers(self._layers), shapes.size)
        self._native.set(cast(shapes, np.uintp, "index"), columns)

    def insert(self, **fields: int | np.integer[Any] | np.bool_ | str) -> int:
        """Adds a shape and returns its index: the slot last removed, or else a new one at the end."""
        return self._native.insert(to_columns(fields, _native_layers(self._layers), 1))

    def remove(self, index: SupportsIndex) -> Shape:
        """Takes out a shape with its excluded and forced pairs, and returns the shape.

        Other indices stay valid, and pairs may still name the slot: it collides with nothing until
        `insert` reuses it.
        """
        return shape_from(self._native.remove(self._index(index)))

    # Contents

    @property
    def engine(self) -> str | None:
        """The engine whose rule applies, or None for the default rule."""
        return self._native.engine()

    @property
    def layers(self) -> Layers | None:
        """The layers that decide in place of masks, if any."""
        return self._layers

    def shape(self, index: SupportsIndex) -> Shape | None:
        """The fields of a shape, narrowed to the engine's widths, or None if it was removed."""
        columns = self._native.shape(self._index(index))
        return None if columns is None else shape_from(columns)

    def columns(self) -> dict[str, Array]:
        """A new array for each field, under the name that the constructor takes. Removed shapes have the defaults."""
        unread = unread_fields(_native_layers(self._layers))
        return {name: column for name, column in from_columns(self._native.columns()).items() if name not in unread}

    def vacancies(self) -> NDArray[np.intp]:
        """The slots of removed shapes, in the order of their removal. The last is reused first."""
        return self._native.vacancies()

    def copy(self) -> "FilterTable":
        """A table that is independent of this one. They share their memory until one is edited."""
        table = object.__new__(type(self))
        vars(table).update(vars(self), _native=self._native.copy())
        return table

    def __copy__(self) -> "FilterTable":
        return self.copy()

    def __len__(self) -> int:
        """The number of slots, those of removed shapes included."""
        return len(self._native)

    def __repr__(self) -> str:
        return f"<pairsieve.FilterTable of {len(self)} shapes, {self._native.rule()}>"

    def __getstate__(self) -> dict[str, Any]:
        added = _stored.store_attributes(self, "_native", "_layers")
        return {**_stored.store_table(self._native), "layers": self._layers, **added}

    def __setstate__(self, state: dict[str, Any]) -> None:
        _stored.check_version(state, _stored.TABLE_VERSION)
        self._layers = state["layers"]
        self._native = _stored.load_table(state, _native_layers(self._layers))
        _stored.load_attributes(self, state)

    def _shape_names(self, names: Iterable[str] | None) -> list[str]:
        if names is None:
            return []
        names = strings(names, "names")
        if len(names) != len(self):
            raise ValueError(f"names has length {len(names)}, but the table has {len(self)} shapes")
        return names

    def _layer_names(self, layers: Layers | None) -> "_native.Layers | None":
        return _native_layers(self._layers if layers is None else layers)


def _native_layers(layers: Layers | None) -> _native.Layers | None:
    if layers is not None and not isinstance(layers, Layers):
        raise TypeError(f"layers must be a pairsieve.Layers, not {type(layers).__name__}")
    return None if layers is None else layers._native


def _index_of(name: str, names: list[str]) -> int:
    if names.count(name) != 1:
        raise ValueError(f"names has {names.count(name)} shapes called {name!r}, where one is needed")
    return names.index(name)
