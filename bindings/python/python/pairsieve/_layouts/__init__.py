"""Lists of pairs, as their owners hold them."""

from collections.abc import Set
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from .base import Layout
from .flat import BareArray, BareSplit
from .sparse import BareSet, PairSet, SparseMatrix, sparse_layout

Pairs: TypeAlias = Layout | PairSet | SparseMatrix | ArrayLike


def layout_of(pairs: Any) -> Layout:
    if isinstance(pairs, np.ndarray):
        return BareArray(pairs)
    if isinstance(pairs, Layout):
        return pairs
    if isinstance(pairs, tuple) and len(pairs) == 2 and any(hasattr(part, "__array__") for part in pairs):
        return BareSplit(*pairs)
    if hasattr(pairs, "tocsr"):
        return sparse_layout(pairs)
    if isinstance(pairs, Set):
        return BareSet(pairs)
    return BareArray(pairs)
