"""The caller's cells and periodic axes, in the form that `src/query.rs` takes."""

from typing import Any

import numpy as np

from ._integers import Array, bools
from ._reals import reals


def cells(cell: Any, periodic: Any, axes: int, systems: int | None) -> tuple[Array, Array] | None:
    """The vectors and the periodic axes: of one cell, or else with a first dimension for the `systems`."""
    flags = bools(cell is not None if periodic is None else periodic, "periodic")
    if flags.shape not in ((), (axes,), (systems, axes)):
        each = "" if systems is None else f", or have shape {(systems, axes)}"
        raise ValueError(f"periodic must be one bool, or one for each of {axes} axes{each}, not of shape {flags.shape}")
    if cell is None:
        if flags.any():
            raise ValueError("a periodic axis needs a cell")
        return None
    vectors = reals(cell, "cell")
    if vectors.shape in ((), (axes,)):
        lengths = np.broadcast_to(vectors, axes)
        vectors = np.diag(lengths)
    elif vectors.shape in ((axes, axes), (systems, axes, axes)):
        lengths = np.abs(vectors).max(axis=-1)
    else:
        each = "" if systems is None else f", or have shape {(systems, axes, axes)}"
        raise ValueError(
            f"cell must be {axes} vectors of {axes} numbers, {axes} lengths or one length{each}, "
            f"not of shape {vectors.shape}"
        )
    flags, lengths = np.broadcast_arrays(flags, lengths)
    # Some programs mark an open axis by a length of 0 or -1.
    for place in np.argwhere(flags & (lengths <= 0)):
        name = f"cell[{place[0]}]" if vectors.ndim == 3 else "cell"
        raise ValueError(
            f"{name}: axis {place[-1]} is periodic, but has length {lengths[tuple(place)]:g}; "
            "mark open axes in periodic="
        )
    return np.broadcast_to(vectors, (*flags.shape, axes)).astype(np.float64, order="C"), flags.copy()
