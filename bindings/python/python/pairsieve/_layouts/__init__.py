"""Lists of pairs, as their owners hold them."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from .base import Layout
from .flat import BareArray, BareSplit
from .sparse import Csr, SparseMatrix

Pairs: TypeAlias = Layout | SparseMatrix | ArrayLike


def layout_of(pairs: Any) -> Layout:
    if isinstance(pairs, np.ndarray):
        return BareArray(pairs)
    if isinstance(pairs, Layout):
        return pairs
    if isinstance(pairs, tuple) and len(pairs) == 2 and any(hasattr(part, "__array__") for part in pairs):
        return BareSplit(*pairs)
    if hasattr(pairs, "tocsr"):
        return Csr(pairs)
    return BareArray(pairs)
