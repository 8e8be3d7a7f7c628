//! The parts of the rule, in forms that a scalar loop can keep in registers.

use std::hint::select_unpredictable;

use crate::LayerMatrix;
use crate::rule::class::{Class, ClassTest};
use crate::table::keys::format::{Format, MAX_CLASSES};

/// [`Format::overrule`] for one key against many: two comparisons for each.
#[derive(Clone, Copy)]
pub(super) struct Group {
    mask: u32,
    /// What `mask` leaves of a key of this group that does not join it, and of one that does. Where there
    /// can be no such key, it is wider than any.
    members: [u64; 2],
    /// All ones if the one key joins its group.
    joins: u64,
}

impl Group {
    #[inline(always)]
    pub(super) fn of(format: Format, key: u32) -> Self {
        let or_none = |bits: u32| select_unpredictable(bits == 0, u64::MAX, bits.into());
        let group = or_none(key & format.group_mask);
        Self {
            mask: format.group_mask | format.join_mask,
            members: [group, group | or_none(format.join_mask)],
            joins: u64::from(key & format.join_mask != 0).wrapping_neg(),
        }
    }

    #[inline(always)]
    pub(super) fn overrule(self, other: u32, verdicts: u64) -> u64 {
        let other = u64::from(other & self.mask);
        let verdicts = select_unpredictable(other == self.members[0], self.joins, verdicts);
        select_unpredictable(other == self.members[1], u64::MAX, verdicts)
    }
}

/// A [`LayerMatrix`] that a loop can keep in registers.
#[derive(Clone, Copy, Default)]
pub(super) struct LayerBits<'a> {
    bits: &'a [u8],
    layers: u32,
}

impl<'a> LayerBits<'a> {
    #[inline(always)]
    pub(super) fn of(matrix: &'a LayerMatrix) -> Self {
        Self {
            bits: matrix.bits(),
            layers: matrix.len() as u32,
        }
    }

    /// A layer is in the matrix, or is `u32::MAX` for a removed shape, whose bits lie past any matrix.
    #[inline(always)]
    pub(super) fn collides(self, a: u32, b: u32) -> bool {
        let bit = u64::from(a) * u64::from(self.layers) + u64::from(b);
        let byte = usize::try_from(bit / 8)
            .ok()
            .and_then(|at| self.bits.get(at));
        byte.is_some_and(|&byte| u32::from(byte) >> (bit % 8) & 1 == 1)
    }
}

/// The verdict on `key` in a word of the class matrix.
#[inline(always)]
pub(super) fn bit(word: u64, key: u32) -> bool {
    word.wrapping_shr(key) & 1 == 1
}

/// The verdict on `key` in a row of the class matrix.
#[inline(always)]
pub(super) fn meets(row: &[bool; MAX_CLASSES], format: Format, key: u32) -> bool {
    row[format.class(key) as usize % MAX_CLASSES]
}

#[inline(always)]
pub(super) fn masks_meet(a: [u64; 2], b: [u64; 2]) -> bool {
    let both_masks = ClassTest {
        layers: None,
        either: false,
        inverted: false,
    };
    Class::of_bits(a).meets(Class::of_bits(b), both_masks)
}
