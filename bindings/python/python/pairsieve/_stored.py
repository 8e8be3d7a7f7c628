"""The pickled forms of tables and layers. Every version that was ever written must stay readable.

They hold only Python's own types, with arrays as little-endian bytes, so that a pickle depends on
neither the machine nor the version of NumPy.
"""

from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from . import _native
from ._fields import COLUMN_TYPES
from ._integers import Array
from ._listed import list_all

# Version 2 of a table adds these lists.
NEWER_LISTS = ("forced_pairs", "body_exclusions", "forced_bodies")
TABLE_VERSION = 2
LAYERS_VERSION = 1


def store_table(table: _native.Table) -> dict[str, Any]:
    # Another thread may edit the original meanwhile.
    table = table.copy()
    return {
        "version": TABLE_VERSION,
        "engine": table.engine(),
        "shapes": len(table),
        "columns": {name: _store_column(column, COLUMN_TYPES[name]) for name, column in table.columns().items()},
        "exclusions": _store(table.listed("exclusions"), np.uint32),
        "vacancies": _store(table.vacancies(), np.uint32),
        **{name: _store(table.listed(name), np.int64) for name in NEWER_LISTS},
    }


def load_table(state: dict[str, Any], layers: _native.Layers | None) -> _native.Table:
    columns = {
        name: _load_column(state["columns"][name], dtype, state["shapes"], name) for name, dtype in COLUMN_TYPES.items()
    }
    table = _native.Table(state["engine"], layers, columns)
    list_all(table, "exclusions", _load(state["exclusions"], np.uint32).reshape(-1, 2))
    for name in NEWER_LISTS:
        list_all(table, name, _load(state.get(name, b""), np.int64).reshape(-1, 2))
    for index in _load(state["vacancies"], np.uint32).tolist():
        table.remove(index)
    return table


def store_layers(layers: _native.Layers) -> dict[str, Any]:
    return {"version": LAYERS_VERSION, "names": layers.names(), "matrix": np.packbits(layers.matrix()).tobytes()}


def load_layers(state: dict[str, Any]) -> _native.Layers:
    check_version(state, LAYERS_VERSION)
    cells, packed = len(state["names"]) ** 2, _load(state["matrix"], np.uint8)
    if len(packed) != -(-cells // 8):
        raise ValueError(f"the pickle is damaged: its matrix does not fit its {len(state['names'])} layers")
    return _native.Layers.from_matrix(state["names"], np.unpackbits(packed, count=cells))


def store_attributes(instance: object, *own: str) -> dict[str, Any]:
    """What a subclass or a caller has added beside the class's `own` attributes, if anything."""
    added = {name: value for name, value in vars(instance).items() if name not in own}
    return {"attributes": added} if added else {}


def load_attributes(instance: object, state: dict[str, Any]) -> None:
    vars(instance).update(state.get("attributes", {}))


def check_version(state: dict[str, Any], newest: int) -> None:
    if state.get("version") not in range(1, newest + 1):
        raise ValueError(
            f"the pickle has format version {state.get('version')}, but pairsieve {_native.VERSION} "
            f"reads up to version {newest}; upgrade pairsieve"
        )


def _store_column(column: Array, dtype: DTypeLike) -> bytes:
    """One value stands for a column that has no other, as unused fields do."""
    return _store(column[:1] if (column == column[:1]).all() else column, dtype)


def _load_column(stored: bytes, dtype: DTypeLike, shapes: int, name: str) -> Array:
    column = _load(stored, dtype)
    if len(column) not in (1, shapes):
        raise ValueError(f"the pickle is damaged: {name} has {len(column)} values for {shapes} shapes")
    return column if len(column) == shapes else column.repeat(shapes)


def _store(array: Array, dtype: DTypeLike) -> bytes:
    return array.astype(np.dtype(dtype).newbyteorder("<"), copy=False).tobytes()


def _load(stored: bytes, dtype: DTypeLike) -> Array:
    return np.frombuffer(stored, np.dtype(dtype).newbyteorder("<")).astype(dtype)
