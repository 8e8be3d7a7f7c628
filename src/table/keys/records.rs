//! Each shape's whole class, for tables with too many classes to number.

use crate::Rule;
use crate::rule::class::Class;
use crate::table::columns::{Columns, put};
use crate::table::optional::OptionalColumn;

#[derive(Clone, Default)]
pub(crate) struct Records {
    /// Category and mask side by side, so that one cache line has both.
    pub bits: Vec<[u64; 2]>,
    /// Under a layer matrix, just the layers: a quarter of the memory to miss the cache on.
    pub layers: Option<Vec<u32>>,
    pub flags: OptionalColumn<u8>,
}

impl Records {
    pub(super) fn new(rule: &Rule, columns: &Columns) -> Self {
        let classes = || (0..columns.len()).map(|index| Class::of(rule, &columns.row(index)));
        let flags = classes().map(|class| class.flags);
        Self {
            bits: classes().map(|c| [c.category, c.mask]).collect(),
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
    pub(super) fn put(&mut self, index: usize, class: Class) {
        put(&mut self.bits, index, [class.category, class.mask]);
        if let Some(layers) = &mut self.layers {
            put(layers, index, class.category as u32);
        }
        self.flags.set(index, class.flags, self.bits.len());
    }
}
