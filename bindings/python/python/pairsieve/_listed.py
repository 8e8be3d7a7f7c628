"""A table's excluded and forced pairs, of shapes and of bodies."""

from typing import Any, SupportsIndex, TypeAlias, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._integers import Array, cast, check_range, index_pairs, integer, integers

SHAPE_LISTS = ("exclusions", "forced_pairs")
BODY_LISTS = ("body_exclusions", "forced_bodies")
# The pairs that are added in one native call. Python answers Ctrl-C between two of them.
CHUNK = 1 << 17

Number: TypeAlias = int | np.integer[Any]


def list_all(table: _native.Table, name: str, pairs: Array, listed: bool = True) -> NDArray[np.bool_]:
    """Adds an (N, 2) array of pairs to a list, or takes them out. It checks all before it changes any."""
    if name in SHAPE_LISTS:
        check_range(pairs, 0, len(table) - 1, name, IndexError)
        for shape in pairs[np.isin(pairs, table.vacancies())][:1] if listed and len(table.vacancies()) else ():
            raise IndexError(f"shape {shape} was removed")
    elif listed and (pairs == -1).any():
        raise ValueError(f"{name} holds -1, which stands for no body")
    pairs, changed = cast(pairs, np.int64, name), np.empty(len(pairs), np.bool_)
    for start in range(0, len(pairs), CHUNK):
        table.list_all(name, listed, pairs[start : start + CHUNK], changed[start : start + CHUNK])
    return changed


def list_given(table: _native.Table, lists: dict[str, ArrayLike | None]) -> None:
    for name, pairs in lists.items():
        if pairs is not None:
            list_all(table, name, index_pairs(pairs, name))


class ListedPairs:
    """The part of `FilterTable` that lists pairs."""

    _native: _native.Table

    @overload
    def exclude(self, a: Number, b: Number) -> bool: ...
    @overload
    def exclude(self, a: ArrayLike, b: ArrayLike) -> Any: ...
    def exclude(self, a: Any, b: Any) -> Any:
        """Makes shapes `a` and `b` an excluded pair, in either order. Returns whether that is new.

        With arrays, which broadcast, it does so for each pair and returns an array.

        >>> FilterTable(category=[1, 1, 1]).exclude(0, [1, 2, 1]).tolist()
        [True, True, False]
        """
        return self._edit("exclusions", True, a, b)

    @overload
    def unexclude(self, a: Number, b: Number) -> bool: ...
    @overload
    def unexclude(self, a: ArrayLike, b: ArrayLike) -> Any: ...
    def unexclude(self, a: Any, b: Any) -> Any:
        """Undoes `exclude`. Returns whether the pair was excluded."""
        return self._edit("exclusions", False, a, b)

    @overload
    def force(self, a: Number, b: Number) -> bool: ...
    @overload
    def force(self, a: ArrayLike, b: ArrayLike) -> Any: ...
    def force(self, a: Any, b: Any) -> Any:
        """Like `exclude`, but the pair is always kept, unless its shapes are in different worlds.

        >>> table = FilterTable(body=[7, 7])
        >>> table.force(0, 1), table.count([[1, 0]])
        (True, 1)
        """
        return self._edit("forced_pairs", True, a, b)

    @overload
    def unforce(self, a: Number, b: Number) -> bool: ...
    @overload
    def unforce(self, a: ArrayLike, b: ArrayLike) -> Any: ...
    def unforce(self, a: Any, b: Any) -> Any:
        """Undoes `force`. Returns whether the pair was forced."""
        return self._edit("forced_pairs", False, a, b)

    @overload
    def exclude_bodies(self, a: Number, b: Number) -> bool: ...
    @overload
    def exclude_bodies(self, a: ArrayLike, b: ArrayLike) -> Any: ...
    def exclude_bodies(self, a: Any, b: Any) -> Any:
        """Like `exclude`, for every shape of body `a` against every shape of body `b`, now and later."""
        return self._edit("body_exclusions", True, a, b)

    @overload
    def unexclude_bodies(self, a: Number, b: Number) -> bool: ...
    @overload
    def unexclude_bodies(self, a: ArrayLike, b: ArrayLike) -> Any: ...
    def unexclude_bodies(self, a: Any, b: Any) -> Any:
        """Undoes `exclude_bodies`. Returns whether the bodies were excluded."""
        return self._edit("body_exclusions", False, a, b)

    @overload
    def force_bodies(self, a: Number, b: Number) -> bool: ...
    @overload
    def force_bodies(self, a: ArrayLike, b: ArrayLike) -> Any: ...
    def force_bodies(self, a: Any, b: Any) -> Any:
        """Like `force`, for every shape of body `a` against every shape of body `b`, now and later."""
        return self._edit("forced_bodies", True, a, b)

    @overload
    def unforce_bodies(self, a: Number, b: Number) -> bool: ...
    @overload
    def unforce_bodies(self, a: ArrayLike, b: ArrayLike) -> Any: ...
    def unforce_bodies(self, a: Any, b: Any) -> Any:
        """Undoes `force_bodies`. Returns whether the bodies were forced."""
        return self._edit("forced_bodies", False, a, b)

    def is_excluded(self, a: SupportsIndex, b: SupportsIndex) -> bool:
        """Whether shapes `a` and `b` are an excluded pair, in either order. Their bodies do not count."""
        return self._native.is_listed("exclusions", self._index(a), self._index(b))

    def is_forced(self, a: SupportsIndex, b: SupportsIndex) -> bool:
        """Whether shapes `a` and `b` are a forced pair, in either order. Their bodies do not count."""
        return self._native.is_listed("forced_pairs", self._index(a), self._index(b))

    def are_bodies_excluded(self, a: SupportsIndex, b: SupportsIndex) -> bool:
        """Whether bodies `a` and `b` are an excluded pair, in either order."""
        return self._native.is_listed("body_exclusions", _body(a), _body(b))

    def are_bodies_forced(self, a: SupportsIndex, b: SupportsIndex) -> bool:
        """Whether bodies `a` and `b` are a forced pair, in either order."""
        return self._native.is_listed("forced_bodies", _body(a), _body(b))

    def exclusions(self) -> NDArray[np.intp]:
        """Each excluded pair of shapes once, lower index first, in ascending order."""
        return self._native.listed("exclusions").reshape(-1, 2).astype(np.intp, copy=False)

    def forced_pairs(self) -> NDArray[np.intp]:
        """The same for the forced pairs of shapes."""
        return self._native.listed("forced_pairs").reshape(-1, 2).astype(np.intp, copy=False)

    def body_exclusions(self) -> NDArray[np.int64]:
        """The same for the excluded pairs of bodies."""
        return self._native.listed("body_exclusions").reshape(-1, 2)

    def forced_bodies(self) -> NDArray[np.int64]:
        """The same for the forced pairs of bodies."""
        return self._native.listed("forced_bodies").reshape(-1, 2)

    def _edit(self, name: str, listed: bool, a: Any, b: Any) -> Any:
        if _is_single(a) and _is_single(b):
            number = self._index if name in SHAPE_LISTS else _body
            return self._native.list_one(name, listed, number(a), number(b))
        first, second = (cast(integers(side, label), np.int64, label) for side, label in ((a, "a"), (b, "b")))
        if first.ndim > 1 or second.ndim > 1 or (first.ndim == second.ndim == 1 and len(first) != len(second)):
            raise ValueError(f"a and b must be numbers or equally long vectors, not {first.shape} and {second.shape}")
        return list_all(self._native, name, np.stack(np.broadcast_arrays(first, second), axis=-1), listed)

    def _index(self, value: SupportsIndex) -> int:
        index = integer(value, "a shape's index")
        if not 0 <= index < len(self._native):
            raise IndexError(f"index {index} is outside the table of {len(self._native)} shapes")
        return index


def _is_single(value: Any) -> bool:
    return type(value) is int or np.ndim(value) == 0


def _body(value: SupportsIndex) -> int:
    body = integer(value, "a body")
    if not -(2**63) <= body < 2**63:
        raise ValueError(f"body {body} does not fit a signed 64-bit integer")
    return body
