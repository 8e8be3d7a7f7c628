"""Where a result goes: the caller's `out`, or a new array."""

from collections.abc import Iterable
from itertools import combinations
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from ._integers import Array


def check_out(out: object, dtype: DTypeLike, item_shape: tuple[int, ...] = ()) -> Array:
    if not isinstance(out, np.ndarray):
        raise TypeError(f"out must be a NumPy array, not {type(out).__name__}")
    if out.dtype != dtype:
        raise TypeError(f"out must have dtype {np.dtype(dtype)}, not {out.dtype}")
    if out.ndim == 0 or out.shape[1:] != item_shape:
        wanted = str(("N", *item_shape)).replace("'", "")
        raise ValueError(f"out must have shape {wanted}, not {out.shape}")
    if not out.flags.writeable:
        raise ValueError("out is read-only")
    return out


def check_room(out: Array, needed: int, name: str = "the output") -> None:
    if len(out) < needed:
        raise ValueError(f"{name} has room for {len(out)} items, but {needed} are needed")


def two_outs(out: Any, what: str) -> tuple[Any, Any]:
    first, second = (None, None) if out is None else tuple_of_outs(out, 2, what)
    return first, second


def tuple_of_outs(out: Any, count: int, what: str) -> tuple[Any, ...]:
    arrays = f"{('two', 'three', 'four', 'five', 'six')[count - 2]} arrays"
    if not isinstance(out, tuple) or len(out) != count or any(array is None for array in out):
        raise TypeError(f"out must be a tuple of {arrays}, for the {what}")
    for a, b in combinations(out, 2):
        if isinstance(a, np.ndarray) and isinstance(b, np.ndarray) and np.shares_memory(a, b):
            raise ValueError(f"the {arrays} of out overlap")
    return out


def is_direct(out: Array, dtype: DTypeLike, inputs: Iterable[Array]) -> bool:
    """Whether the native half may write `dtype` straight to `out` while it reads `inputs`."""
    flags = out.flags
    if out.dtype != dtype or not (flags.c_contiguous and flags.aligned):
        return False
    return not any(np.may_share_memory(out, array) for array in inputs)


def front(array: Array, length: int) -> Array:
    return array if len(array) == length else array[:length]


class Output:
    """A result of up to `length` items, which the native half writes to `buffer`.

    The buffer is `out` itself where that is sound. Otherwise it is new, and `finish` copies it.
    """

    def __init__(
        self,
        out: object,
        length: int,
        dtype: DTypeLike,
        inputs: Iterable[Array],
        *,
        item_shape: tuple[int, ...] = (),
        written_as: DTypeLike | None = None,
    ) -> None:
        self._dtype = dtype
        self._out = None if out is None else check_out(out, dtype, item_shape)
        written_as = dtype if written_as is None else written_as
        if self._out is not None and is_direct(self._out, written_as, inputs):
            self.buffer = self._out
        else:
            # No longer than `out`, so that a lack of room shows before anything is copied there.
            length = length if self._out is None else min(length, len(self._out))
            self.buffer = np.empty((length, *item_shape), written_as)

    def finish(self, length: int) -> Array:
        written = front(self.buffer, length)
        if self._out is None:
            # A view would keep the spare room alive.
            return written.astype(self._dtype, copy=written is not self.buffer)
        if self.buffer is self._out:
            return written
        self._out[:length] = written
        return front(self._out, length)
