//! Classes of shapes, and the verdict between two classes.

use crate::columns::{Columns, Row, flag};
use crate::numbering::Value;
use crate::{Filter, GroupTest, MaskTest, Rule};

/// Set beside the [`flag`]s for the sign of the group.
const POSITIVE: u8 = 1 << 6;
const NEGATIVE: u8 = 1 << 7;

/// All that a rule reads of a shape, except which group it is in. Any engine's verdict follows from
/// two classes and whether the groups are equal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Class {
    /// The category, or under a layer matrix the layer.
    category: u64,
    mask: u64,
    flags: u8,
}

impl Class {
    /// Fields that the rule does not read are left out, so that they make no further classes.
    #[inline(always)]
    pub fn of(rule: &Rule, row: &Row) -> Self {
        let (category, mask) = match rule.mask_test() {
            _ if rule.layer_matrix().is_some() => (row.layer.into(), 0),
            MaskTest::Ignored => (0, 0),
            _ => (row.filter.category, row.filter.mask),
        };
        let unread = if rule.mask_test() == MaskTest::ByMode {
            0
        } else {
            flag::MODE_OR
        };
        Self {
            category,
            mask,
            flags: row.flags & !unread | sign(row.filter.group),
        }
    }

    /// Whether [`of_filter`](Self::of_filter) is enough for every shape in `columns`.
    pub fn filters_suffice(rule: &Rule, columns: &Columns) -> bool {
        rule.layer_matrix().is_none()
            && rule.mask_test() != MaskTest::Ignored
            && columns.flags.in_use().is_none()
    }

    #[inline(always)]
    pub fn of_filter(filter: Filter) -> Self {
        Self {
            category: filter.category,
            mask: filter.mask,
            flags: sign(filter.group),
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
        if let Some(matrix) = rule.layer_matrix() {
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

#[inline(always)]
fn sign(group: i64) -> u8 {
    (u8::from(group > 0) * POSITIVE) | (u8::from(group < 0) * NEGATIVE)
}

impl Value for Class {
    #[inline(always)]
    fn digest(self) -> u64 {
        // The rotation keeps a bit of the mask from cancelling the same bit of the category.
        self.category ^ self.mask.rotate_left(23) ^ u64::from(self.flags)
    }
}
