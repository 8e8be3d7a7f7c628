"""The fields of shapes, between the caller's values and the native half's columns."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from . import _native
from ._integers import Array, as_array, bools, cast, check_range, integers

# Each field's type in `src/fields.rs`, where `mode` is true for "or".
COLUMN_TYPES: dict[str, type[np.generic]] = {
    "category": np.uint64,
    "mask": np.uint64,
    "group": np.int64,
    "world": np.int64,
    "body": np.int64,
    "static": np.bool_,
    "mode": np.bool_,
    "layer": np.uint32,
}


@dataclass(frozen=True, kw_only=True)
class Shape:
    """The fields of one shape, as its table holds them. `FilterTable` says what each means."""

    category: int
    mask: int
    group: int
    world: int
    body: int
    static: bool
    mode: Literal["and", "or"]
    layer: int


def to_columns(
    fields: Mapping[str, Any], layers: _native.Layers | None, rows: int | None = None
) -> dict[str, Array | None]:
    """A column or None for every field. A single value fills `rows` rows, or as many as the others have."""
    for name in fields.keys() - COLUMN_TYPES:
        raise TypeError(f"a shape has no field {name!r}; choose from {', '.join(COLUMN_TYPES)}")
    given = {name: _column(name, values, layers) for name, values in fields.items() if values is not None}
    for name, column in given.items():
        if column.ndim > 1:
            raise ValueError(f"{name} must have one dimension, not shape {column.shape}")
        if column.ndim == 1:
            rows = len(column) if rows is None else rows
            if len(column) != rows:
                raise ValueError(f"{name} has length {len(column)}, but should have {rows}")
    if rows is None and given:
        raise ValueError("at least one field must be a list or an array, to give the number of shapes")
    for name, column in given.items():
        given[name] = np.ascontiguousarray(column) if column.ndim else np.full(rows or 0, column)
    return {name: given.get(name) for name in COLUMN_TYPES}


def from_columns(columns: Mapping[str, Array]) -> dict[str, Array]:
    return {**columns, "mode": np.where(columns["mode"], "or", "and")}


def shape_from(columns: Mapping[str, Array]) -> Shape:
    return Shape(**{name: column.item() for name, column in from_columns(columns).items()})


def unread_fields(layers: _native.Layers | None) -> tuple[str, ...]:
    return ("layer",) if layers is None else ("category", "mask")


def _column(name: str, values: Any, layers: _native.Layers | None) -> Array:
    if name in unread_fields(layers):
        reason = "needs layers=" if layers is None else "would be ignored, as the layers decide in place of masks"
        raise ValueError(f"{name} {reason}")
    if name in ("category", "mask"):
        return _bits(integers(values, name), name)
    if name == "static":
        return bools(values, name)
    if name == "mode":
        return _modes(as_array(values, name))
    if name == "layer" and layers is not None:
        values = _layer_numbers(values, layers)
    return cast(integers(values, name), COLUMN_TYPES[name], name)


def _bits(values: Array, name: str) -> Array:
    """Negative values are two's complement."""
    if values.dtype == object:
        check_range(values, -(2**63), 2**64 - 1, name)
        return np.array(values % 2**64, np.uint64)
    return cast(values, np.int64 if values.dtype.kind == "i" else np.uint64, name).view(np.uint64)


def _modes(values: Array) -> Array:
    names = values.astype(str)
    for name in names[~np.isin(names, ["and", "or"])][:1]:
        raise ValueError(f"mode must be 'and' or 'or', not {str(name)!r}")
    return np.asarray(names == "or")


def _layer_numbers(values: Any, layers: _native.Layers) -> Any:
    if as_array(values, "layer").dtype.kind not in "UOT":
        return values
    # As objects, a number among names stays a number.
    items = np.array(values, dtype=object)
    numbers = [layers.index_of(item) if isinstance(item, str) else item for item in items.flat]
    return integers(numbers, "layer").reshape(items.shape)
