//! Each shape's whole class, for tables with too many classes to number.

use super::packed::KeySlice;
use crate::Rule;
use crate::rule::class::Class;
use crate::table::columns::{Columns, put};
use crate::table::optional::OptionalColumn;

#[derive(Clone)]
pub(crate) struct Records {
    /// Category and mask side by side, so that one cache line has both.
    pub bits: Vec<[u64; 2]>,
    /// Under a layer matrix, just the layers: a quarter of the memory to miss the cache on.
    pub layers: Option<Vec<u32>>,
    /// Otherwise, while every category fits in 32 bits, category, mask and key: all that one pair needs of a shape.
    pub narrow: Option<Vec<[u32; 3]>>,
    pub flags: OptionalColumn<u8>,
}

impl Records {
    pub(super) fn new(rule: &Rule, columns: &Columns, keys: KeySlice) -> Self {
        let classes = || (0..columns.len()).map(|index| Class::of(rule, &columns.row(index)));
        let flags = classes().map(|class| class.flags);
        let bits: Vec<_> = classes().map(|c| [c.category, c.mask]).collect();
        let is_narrow =
            rule.layer_matrix().is_none() && bits.iter().all(|&[category, _]| fits(category));
        let keyed = bits.iter().zip(keys.of_width());
        Self {
            narrow: is_narrow.then(|| {
                keyed
                    .map(|(&bits, &key)| narrow(bits, u32::from_le_bytes(key)))
                    .collect()
            }),
            bits,
            layers: (rule.layer_matrix()).map(|_| classes().map(|c| c.category as u32).collect()),
            flags: match columns.flags.in_use() {
                Some(_) => OptionalColumn::new(flags.collect()),
                None => OptionalColumn::default(),
            },
        }
    }

    #[inline(always)]
    pub fn get(&self, index: usize) -> Option<Class> {
        Some(Class {
            flags: self.flags.get(index),
            ..Class::of_bits(*self.bits.get(index)?)
        })
    }

    /// Replaces the class at `index`, or appends one if that is the length.
    pub(super) fn put(&mut self, index: usize, class: Class, key: u32) {
        let bits = [class.category, class.mask];
        put(&mut self.bits, index, bits);
        match &mut self.narrow {
            Some(records) if fits(class.category) => put(records, index, narrow(bits, key)),
            _ => self.narrow = None,
        }
        if let Some(layers) = &mut self.layers {
            put(layers, index, class.category as u32);
        }
        self.flags.set(index, class.flags, self.bits.len());
    }
}

fn fits(category: u64) -> bool {
    u32::try_from(category).is_ok()
}

/// The upper half of a mask meets no category that [`fits`].
fn narrow([category, mask]: [u64; 2], key: u32) -> [u32; 3] {
    [category as u32, mask as u32, key]
}
