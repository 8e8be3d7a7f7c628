"""Finds and filters collision pairs in bulk, on NumPy arrays.

>>> import pairsieve
>>> table = pairsieve.FilterTable(category=[1, 2, 4], mask=[6, 1, 1])
>>> table.filter([[0, 1], [0, 2], [1, 2]]).tolist()
[[0, 1], [0, 2]]
>>> table.neighbors([[0, 0], [1, 0], [2, 0]], 1.5).tolist()
[[0, 1]]
"""

from . import _native, ase, mujoco
from ._bitmask import changes, compact
from ._fields import Shape
from ._find import neighbors, overlaps, release_memory
from ._layers import Layers
from ._layouts.flat import Interleaved, OneToMany, Split
from ._layouts.neighbors import NeighborRows, Neighbors, PaddedNeighbors
from ._native import engines
from ._reports import Breakdown, Direction, DroppedKinds, Explanation, Finding, Kind
from ._sieve import available_backends, selected_backend
from ._table import FilterTable
from ._tracker import Tracker

__version__: str = _native.VERSION

__all__ = [
    "Breakdown",
    "Direction",
    "DroppedKinds",
    "Explanation",
    "FilterTable",
    "Finding",
    "Interleaved",
    "Kind",
    "Layers",
    "NeighborRows",
    "Neighbors",
    "OneToMany",
    "PaddedNeighbors",
    "Shape",
    "Split",
    "Tracker",
    "ase",
    "available_backends",
    "changes",
    "compact",
    "engines",
    "mujoco",
    "neighbors",
    "overlaps",
    "release_memory",
    "selected_backend",
]

# A pickle names its class's module, and the private modules must stay free to move.
for _name in __all__:
    if isinstance(globals()[_name], type):
        globals()[_name].__module__ = __name__
