"""ASE's two neighbour list functions, with its signatures and results. Only element symbols need ASE itself."""

from collections.abc import Mapping
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from ._find import neighbors
from ._integers import Array, flag, integer, integers
from ._reals import reals

__all__ = ["neighbor_list", "primitive_neighbor_list"]

Cutoff: TypeAlias = ArrayLike | Mapping[Any, float]


def neighbor_list(
    quantities: str, a: Any, cutoff: Cutoff, self_interaction: bool = False, max_nbins: float = 1e6
) -> Any:
    """The neighbours in `a`, an `ase.Atoms`: each pair in both directions, sorted by `i`.

    quantities
        Any of the letters "i" and "j" for the indices, "S" for the shifts, "D" for the vectors and
        "d" for the distances. One letter gives one array, and more give a tuple.
    cutoff
        A number; a radius for each atom; or a dictionary from pairs of symbols or atomic numbers to
        their cutoffs, where a pair that is left out has none. A pair exactly at its cutoff is left out.
    self_interaction
        Also lists each atom beside itself, with no shift. Its images are always listed.
    max_nbins
        Not used: the search has no bins.
    """
    cell = a.cell.array
    # Completing a cell takes longer than a small search, and only periodic vectors are read.
    if not cell.any(axis=1)[a.pbc].all():
        cell = a.get_cell(complete=True)
    return primitive_neighbor_list(quantities, a.pbc, cell, a.positions, cutoff, a.numbers, self_interaction)


def primitive_neighbor_list(
    quantities: str,
    pbc: ArrayLike,
    cell: ArrayLike,
    positions: ArrayLike,
    cutoff: Cutoff,
    numbers: ArrayLike | None = None,
    self_interaction: bool = False,
    use_scaled_positions: bool = False,
    max_nbins: float = 1e6,
) -> Any:
    """`neighbor_list` for plain arrays. A dictionary of cutoffs needs the atomic `numbers`.

    With `use_scaled_positions`, the positions are in units of the cell's vectors.

    >>> ase.primitive_neighbor_list("d", [True, False, False], np.eye(3), [[0, 0, 0]], 1.5).tolist()
    [1.0, 1.0]
    """
    points = reals(positions, "positions").astype(np.float64, copy=False)
    if points.shape != (0,) and points.shape[1:] != (3,):
        raise ValueError(f"positions must have shape (N, 3), not {points.shape}")
    if flag(use_scaled_positions, "use_scaled_positions"):
        if (vectors := reals(cell, "cell")).shape != (3, 3):
            raise ValueError(f"cell must have shape (3, 3), not {vectors.shape}")
        points = points.reshape(-1, 3) @ vectors
    reach = _reach(cutoff, numbers, len(points))
    # ASE lets a letter repeat, and returns nothing for none.
    letters = "".join(dict.fromkeys(quantities)) or "i"
    offsets, *arrays = neighbors(
        points, **reach, cell=cell, periodic=pbc if len(points) else False, strict=True, quantities=letters, rows="full"
    )
    found = dict(zip(letters, arrays, strict=True))
    if flag(self_interaction, "self_interaction"):
        atoms = np.flatnonzero(_own_cutoffs(reach, len(points)) > 0)
        for letter, array in found.items():
            found[letter] = np.insert(array, offsets[atoms], atoms if letter in "ij" else 0, axis=0)
    if "S" in found:
        found["S"] = found["S"].astype(int)
    return found[letters] if len(quantities) == 1 else tuple(found[letter] for letter in quantities)


def _reach(cutoff: Cutoff, numbers: ArrayLike | None, atoms: int) -> dict[str, Any]:
    """The arguments of `neighbors` for each kind of cutoff."""
    if isinstance(cutoff, Mapping):
        if numbers is None:
            raise ValueError("a dictionary of cutoffs needs numbers")
        if (numbers := integers(numbers, "numbers")).shape != (atoms,):
            raise ValueError(f"numbers must have shape ({atoms},), a value for each atom, not {numbers.shape}")
        elements, types = np.unique(numbers, return_inverse=True)
        return dict(cutoff=_matrix(cutoff, elements.tolist()), types=types)
    lengths = reals(cutoff, "cutoff")
    if lengths.ndim:
        return dict(radii=lengths)
    # To ASE, a cutoff of 0 is no error.
    return dict(cutoff=float(lengths)) if lengths else dict(radii=np.zeros(atoms))


def _matrix(cutoffs: Mapping[Any, float], elements: list[int]) -> Array:
    matrix = np.zeros((len(elements), len(elements)))
    for key, value in cutoffs.items():
        if not isinstance(key, tuple) or len(key) != 2:
            raise TypeError(f"a key of cutoff must be a pair of elements, not {key!r}")
        length = reals(value, f"cutoff[{key!r}]")
        if length.ndim or not 0 <= length < np.inf:
            raise ValueError(f"cutoff[{key!r}] must be a finite number of 0 or more, not {value!r}")
        first, second = map(_atomic_number, key)
        if first in elements and second in elements:
            a, b = elements.index(first), elements.index(second)
            matrix[a, b] = matrix[b, a] = length
    return matrix


def _atomic_number(element: Any) -> int:
    if not isinstance(element, str):
        return integer(element, "an element of cutoff")
    from ase.data import atomic_numbers

    if element not in atomic_numbers:
        raise ValueError(f"cutoff names {element!r}, which is no element")
    return int(atomic_numbers[element])


def _own_cutoffs(reach: dict[str, Any], atoms: int) -> Any:
    """The cutoff between each atom and itself."""
    if "types" in reach:
        return reach["cutoff"].diagonal()[reach["types"]]
    return 2 * reach["radii"] if "radii" in reach else np.full(atoms, reach["cutoff"])
