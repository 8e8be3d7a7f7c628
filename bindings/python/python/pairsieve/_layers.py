"""Named layers, and the masks that follow from them."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native, _stored
from ._integers import bools


class Layers:
    """Named layers, and which of them collide.

    Each layer lists others. Two layers collide where either lists the other, and a layer collides
    with itself only if it lists itself. Layers are numbered from 0, in the order given.

    >>> layers = Layers({"terrain": ["tank", "brick"], "tank": ["tank"], "brick": []})
    >>> category, mask = layers.filters("box2d2")
    >>> category.tolist(), mask.tolist()
    ([1, 2, 4], [6, 3, 1])

    Raises ValueError, with a suggestion, for a name that is listed but not declared.
    """

    def __init__(self, layers: Mapping[str, Iterable[str]]) -> None:
        if not isinstance(layers, Mapping):
            raise TypeError(f"layers must map each name to a list of names, not be a {type(layers).__name__}")
        names = strings(layers, "the layers")
        self._native = _native.Layers([(name, strings(layers[name], f"layer {name!r}")) for name in names])

    @classmethod
    def from_matrix(cls, matrix: ArrayLike, names: Iterable[str] | None = None) -> "Layers":
        """Layers from a square and symmetric matrix of bools. Without `names`, each is named by its number.

        >>> Layers.from_matrix([[False, True], [True, True]]).names
        ('0', '1')
        """
        cells = bools(matrix, "matrix")
        if cells.ndim != 2 or cells.shape[0] != cells.shape[1]:
            raise ValueError(f"matrix must be square, not of shape {cells.shape}")
        for a, b in np.argwhere(cells != cells.T)[:1]:
            raise ValueError(f"matrix must be symmetric, but [{a}, {b}] differs from [{b}, {a}]")
        names = strings(map(str, range(len(cells))) if names is None else names, "names")
        if len(names) != len(cells):
            raise ValueError(f"names has length {len(names)}, but the matrix has {len(cells)} layers")
        layers = cls.__new__(cls)
        layers._native = _native.Layers.from_matrix(names, np.ascontiguousarray(cells))
        return layers

    @property
    def names(self) -> tuple[str, ...]:
        """The layers' names, in order."""
        return tuple(self._native.names())

    def index_of(self, name: str) -> int:
        """The number of the layer called `name`. Raises ValueError, with a suggestion, if there is none."""
        return self._native.index_of(name)

    def matrix(self) -> NDArray[np.bool_]:
        """Which layers collide, as a new square array."""
        return self._native.matrix().reshape(len(self), len(self))

    def filters(self, engine: str | None = None) -> tuple[NDArray[np.uint64], NDArray[np.uint64]]:
        """A category and a mask for each layer, which under `engine` make exactly the listed collisions.

        Layer n has bit n while the layers fit the engine's fields; beyond that they share bits.
        Raises ValueError, saying how many bits it would take, if they still do not fit.
        """
        categories, masks = self._native.filters(engine)
        return np.array(categories, np.uint64), np.array(masks, np.uint64)

    def __len__(self) -> int:
        return len(self.names)

    def __repr__(self) -> str:
        return f"<pairsieve.Layers {list(self.names)}>"

    def __getstate__(self) -> dict[str, Any]:
        return {**_stored.store_layers(self._native), **_stored.store_attributes(self, "_native")}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self._native = _stored.load_layers(state)
        _stored.load_attributes(self, state)


def strings(values: Iterable[str], name: str) -> list[str]:
    if isinstance(values, str) or not isinstance(values, Iterable):
        raise TypeError(f"{name} must be a list of names, not {values!r}")
    values = list(values)
    for value in values:
        if not isinstance(value, str):
            raise TypeError(f"{name}: a name must be a string, not {value!r}")
    return values
