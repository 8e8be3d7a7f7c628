//! A table's storage: one array a field.

use super::optional::OptionalColumn;
use crate::{Filter, Mode, Shape};

/// The bits of [`Columns::flags`].
pub(crate) mod flag {
    pub const STATIC: u8 = 1 << 0;
    pub const MODE_OR: u8 = 1 << 1;
    pub const REMOVED: u8 = 1 << 2;
}

/// The fields from which keys are derived. All that are in use have the same length.
#[derive(Clone, Debug, Default)]
pub(crate) struct Columns {
    pub categories: Vec<u64>,
    pub masks: Vec<u64>,
    pub groups: Vec<i64>,
    pub flags: OptionalColumn<u8>,
    pub layers: OptionalColumn<u32>,
}

/// One shape's share of the [`Columns`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Row {
    pub filter: Filter,
    pub flags: u8,
    pub layer: u32,
}

impl Row {
    pub const REMOVED: Self = Self {
        filter: Filter::new(0, 0, 0),
        flags: flag::REMOVED,
        layer: 0,
    };

    pub fn of(shape: &Shape) -> Self {
        Self {
            filter: shape.filter,
            flags: Self::flags(shape.is_static, shape.mode),
            layer: shape.layer,
        }
    }

    pub fn flags(is_static: bool, mode: Mode) -> u8 {
        (u8::from(is_static) * flag::STATIC) | (u8::from(mode == Mode::Or) * flag::MODE_OR)
    }

    #[inline]
    pub fn has(&self, flag: u8) -> bool {
        self.flags & flag != 0
    }
}

impl Columns {
    #[inline]
    pub fn len(&self) -> usize {
        self.categories.len()
    }

    #[inline]
    pub fn row(&self, index: usize) -> Row {
        Row {
            filter: Filter::new(
                self.categories[index],
                self.masks[index],
                self.groups[index],
            ),
            flags: self.flags.get(index),
            layer: self.layers.get(index),
        }
    }

    /// Replaces the row at `index`, or appends one if that is the length.
    pub fn put(&mut self, index: usize, row: Row) {
        put(&mut self.categories, index, row.filter.category);
        put(&mut self.masks, index, row.filter.mask);
        put(&mut self.groups, index, row.filter.group);
        self.flags.set(index, row.flags, self.len());
        self.layers.set(index, row.layer, self.len());
    }
}

/// Replaces the value at `index`, or appends one if that is the length.
pub(crate) fn put<T>(column: &mut Vec<T>, index: usize, value: T) {
    if index == column.len() {
        column.push(value)
    } else {
        column[index] = value
    }
}
