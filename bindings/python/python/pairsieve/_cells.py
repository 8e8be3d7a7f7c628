"""The caller's cells and periodic axes, in the form that `src/query.rs` takes."""

from typing import Any

import numpy as np

from ._integers import Array, bools
from ._reals import reals


def cells(cell: Any, periodic: Any, axes: int, systems: int | None) -> tuple[Array, Array] | None:
    """The numbers and the periodic axes. Each is one row for all `systems`, or has a row for each."""
    flags = bools(cell is not None if periodic is None else periodic, "periodic")
    if flags.shape not in ((), (axes,), (systems, axes)):
        each = "" if systems is None else f", or have shape {(systems, axes)}"
        raise ValueError(f"periodic must be one bool, or one for each of {axes} axes{each}, not of shape {flags.shape}")
    if cell is None:
        if flags.any():
            raise ValueError("a periodic axis needs a cell")
        return None
    numbers = reals(cell, "cell").astype(np.float64, order="C")
    if numbers.shape in ((), (axes,), (axes, axes)):
        return numbers.reshape(-1), np.broadcast_to(flags, (*flags.shape[:-1], axes)).copy()
    if numbers.shape == (systems, axes, axes):
        return numbers.reshape(-1, axes * axes), np.broadcast_to(flags, (len(numbers), axes)).copy()
    each = "" if systems is None else f", or have shape {(systems, axes, axes)}"
    raise ValueError(
        f"cell must be {axes} vectors of {axes} numbers, {axes} lengths or one length{each}, "
        f"not of shape {numbers.shape}"
    )
