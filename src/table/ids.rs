//! World and body ids, as 32-bit lanes.

use super::optional::OptionalColumn;
use crate::numbering::Numbering;

/// The first code that stands for a numbered id.
const NUMBERED: u32 = 1 << 31;

/// One `i64` id a shape, held as a 32-bit code. Two codes are equal exactly when their ids are, and
/// the code of -1 is 0.
///
/// Small ids are their own code, plus one. Only the others need a hash map.
#[derive(Clone, Debug, Default)]
pub(crate) struct IdColumn {
    codes: OptionalColumn<u32>,
    large: Numbering<i64>,
}

impl IdColumn {
    pub fn new(ids: impl Iterator<Item = i64>) -> Self {
        let mut column = Self::default();
        column.codes = OptionalColumn::new(ids.map(|id| column.encode(id)).collect());
        column
    }

    #[inline]
    pub fn get(&self, index: usize) -> i64 {
        let code = self.codes.get(index);
        match code.checked_sub(NUMBERED) {
            Some(number) => self.large.values()[number as usize],
            None => i64::from(code) - 1,
        }
    }

    /// Sets the id of one shape in a table of `shapes`, which may just have grown.
    pub fn set(&mut self, index: usize, id: i64, shapes: usize) {
        if let Some(number) = self.codes.get(index).checked_sub(NUMBERED) {
            self.large.release(number);
        }
        let code = self.encode(id);
        self.codes.set(index, code, shapes);
    }

    /// Every shape's code, unless all ids are -1.
    #[inline]
    pub fn codes(&self) -> Option<&[u32]> {
        self.codes.in_use()
    }

    fn encode(&mut self, id: i64) -> u32 {
        match u32::try_from(id.wrapping_add(1)) {
            Ok(code) if code < NUMBERED => code,
            _ => NUMBERED + self.large.acquire(id),
        }
    }
}
