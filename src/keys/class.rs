//! Classes of shapes, and the verdict between two classes.

use std::hash::{Hash, Hasher};

use crate::table::columns::{Row, flag};
use crate::{GroupTest, MaskTest, Rule};

/// Set beside the [`flag`]s for the sign of the group.
const POSITIVE: u8 = 1 << 6;
const NEGATIVE: u8 = 1 << 7;

/// All that a rule reads of a shape, except which group it is in. Any engine's verdict follows from
/// two classes and whether the groups are equal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Class {
    /// The category, or under a layer matrix the layer.
    category: u64,
    mask: u64,
    flags: u8,
}

impl Class {
    /// Fields that the rule does not read are left out, so that they make no further classes.
    #[inline]
    pub fn of(rule: &Rule, row: &Row) -> Self {
        let (category, mask) = match rule.mask_test() {
            _ if rule.layers().is_some() => (row.layer.into(), 0),
            MaskTest::Ignored => (0, 0),
            _ => (row.filter.category, row.filter.mask),
        };
        let group = row.filter.group;
        let sign = (u8::from(group > 0) * POSITIVE) | (u8::from(group < 0) * NEGATIVE);
        let unread = if rule.mask_test() == MaskTest::ByMode {
            0
        } else {
            flag::MODE_OR
        };
        Self {
            category,
            mask,
            flags: row.flags & !unread | sign,
        }
    }

    /// The verdict on a shape of each class, if their groups are equal or not as `same_group` says.
    pub fn collides(self, other: Self, same_group: bool, rule: &Rule) -> bool {
        let both = |flag: u8| self.flags & other.flags & flag != 0;
        if both(flag::STATIC) || (self.flags | other.flags) & flag::REMOVED != 0 {
            return false;
        }
        let both_grouped = self.is_grouped() && other.is_grouped();
        if both_grouped && same_group {
            return both(POSITIVE) && rule.group_test() != GroupTest::Chipmunk;
        }
        if rule.group_test() == GroupTest::Newton {
            return both_grouped && !both(POSITIVE);
        }
        if let Some(matrix) = rule.layers() {
            return matrix.collides(self.category as u32, other.category as u32);
        }
        let consents =
            [self.mask & other.category, other.mask & self.category].map(|bits| bits != 0);
        if rule.mask_test() == MaskTest::Or || both(flag::MODE_OR) {
            consents.contains(&true)
        } else {
            !consents.contains(&false)
        }
    }

    fn is_grouped(self) -> bool {
        self.flags & (POSITIVE | NEGATIVE) != 0
    }
}

impl Hash for Class {
    /// One 128-bit write is one multiplication for the hasher, and building a table hashes a class
    /// for every shape.
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u128(
            u128::from(self.category) << 64 | u128::from(self.mask ^ u64::from(self.flags) << 24),
        );
    }
}
