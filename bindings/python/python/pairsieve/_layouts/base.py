"""What the table asks of every layout."""

import copy
from typing import Any, NamedTuple, TypeVar

import numpy as np

from .. import _native
from .._bitmask import words_for
from .._integers import Array

NO_FLAGS = 2**64 - 1

AnyLayout = TypeVar("AnyLayout", bound="Layout")


class NativeList(NamedTuple):
    """A list as `src/list.rs` takes it: contiguous arrays, in the types that it reads."""

    layout: str
    indices: Array
    others: list[Array]
    one_based: bool
    index_mask: int = NO_FLAGS

    @property
    def arrays(self) -> list[Array]:
        return [self.indices, *self.others]


class Layout:
    """It keeps the caller's arrays, so each call sees what they hold at that time."""

    def _native_list(self) -> NativeList:
        raise NotImplementedError

    def _pair_count(self) -> int:
        """Exact for a sound list. For another it need only be modest, as the call will refuse it."""
        raise NotImplementedError

    def _filter(self, sieve: _native.Sieve, table: _native.Table, out: Any) -> Any:
        """The kept pairs, in the form in which the caller gave the list."""
        raise NotImplementedError

    def _decide(self, sieve: _native.Sieve, table: _native.Table, native: NativeList) -> tuple[Array, int]:
        """A new bitmask, and how many pairs it keeps."""
        words = np.empty(words_for(self._pair_count()), np.uint64)
        return words, sieve.bitmask(table, native, words)

    def _replace(self: AnyLayout, **attributes: object) -> AnyLayout:
        changed = copy.copy(self)
        vars(changed).update(attributes)
        return changed

    def __repr__(self) -> str:
        attributes = ", ".join(f"{name}={value!r}" for name, value in vars(self).items())
        return f"{type(self).__name__}({attributes})"
