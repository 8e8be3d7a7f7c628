//! Whole filters, for tables with too many classes to number.

use crate::columns::{Columns, OptionalColumn, Row, put};
use crate::numbering::Numbering;

/// The bit of a group's code that says it is positive.
pub(crate) const POSITIVE_GROUP: u32 = 1;

/// The lanes that the kernel reads in place of a key, each with one item a shape.
#[derive(Clone, Default)]
pub(crate) struct Records {
    /// Category and mask side by side, so that one load fetches both.
    pub bits: Vec<[u64; 2]>,
    /// 0 for no group; otherwise the group's number from 1, doubled, with [`POSITIVE_GROUP`].
    pub groups: OptionalColumn<u32>,
    numbers: Numbering<i64>,
}

impl Records {
    pub(super) fn new(columns: &Columns) -> Self {
        let mut records = Self::default();
        let bits = columns.categories.iter().zip(&columns.masks);
        records.bits = bits.map(|(&category, &mask)| [category, mask]).collect();
        records.groups = OptionalColumn::new(
            columns
                .groups
                .iter()
                .map(|&group| records.encode(group))
                .collect(),
        );
        records
    }

    /// Brings a changed or appended shape up to date.
    pub(super) fn update(&mut self, index: usize, row: &Row) {
        put(
            &mut self.bits,
            index,
            [row.filter.category, row.filter.mask],
        );
        if let Some(number) = (self.groups.get(index) >> 1).checked_sub(1) {
            self.numbers.release(number);
        }
        let code = self.encode(row.filter.group);
        self.groups.set(index, code, self.bits.len());
    }

    fn encode(&mut self, group: i64) -> u32 {
        match group {
            0 => 0,
            _ => (self.numbers.acquire(group) + 1) << 1 | (u32::from(group > 0) * POSITIVE_GROUP),
        }
    }
}
