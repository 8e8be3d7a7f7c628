//! The parts of the rule, in forms that a scalar loop can keep in registers.

use std::hint::select_unpredictable;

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

/// [`Format::decide`] for one key against any, where keys hold only groups and no shape is static. Then the members of a
/// group have equal keys.
#[inline(always)]
pub(super) fn by_equal_keys(key: u32) -> impl Fn(u32, bool) -> bool + Copy {
    // A key of 0 becomes wider than any. A compiler would move a choice into the loop.
    let (member, joins) = (u64::from(key.wrapping_sub(1)) + 1, key >> 31);
    #[inline(always)]
    move |other, classes_meet| {
        select_unpredictable(member == other.into(), joins, classes_meet.into()) != 0
    }
}

/// Two columns, cut to one length so that one check of an index serves both.
#[inline(always)]
pub(super) fn zipped<'a, A, B>(a: &'a [A], b: &'a [B]) -> (&'a [A], &'a [B]) {
    let len = a.len().min(b.len());
    (&a[..len], &b[..len])
}
