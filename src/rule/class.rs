//! The rule as the fast paths evaluate it. The [`oracle`](super::oracle) is its only other statement.
//!
//! Two shapes of one non-zero group collide if either [`joins`] it. Any other two collide if their
//! classes [meet](Class::meets).

use super::{GroupTest, LayerMatrix, MaskTest, Rule};
use crate::table::columns::{Row, flag};

/// All that decides a pair of shapes that share no group. Every engine's fields are reduced to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Class {
    /// The category, or under a layer matrix the layer.
    pub category: u64,
    pub mask: u64,
    /// [`flag::STATIC`] and [`flag::MODE_OR`].
    pub flags: u8,
}

/// The part of a [`Rule`] that is left to read once shapes have classes.
#[derive(Clone, Copy)]
pub(crate) struct ClassTest<'a> {
    pub layers: Option<&'a LayerMatrix>,
    /// Whether one mask is enough for any two classes.
    pub either: bool,
    /// Whether classes meet just when their masks do not.
    pub inverted: bool,
}

impl Class {
    /// Fields that the rule does not read are left out, so that they make no further classes.
    #[inline(always)]
    pub fn of(rule: &Rule, row: &Row) -> Self {
        let (category, mask) = match (rule.layer_matrix(), rule.group_test()) {
            // A removed shape has no bits, and a layer past any matrix.
            (Some(_), _) if row.has(flag::REMOVED) => (u32::MAX.into(), 0),
            (Some(_), _) => (row.layer.into(), 0),
            // Newton's signs act as masks: a negative group meets both signs, a positive one only it.
            (_, GroupTest::Newton) => match row.filter.group {
                ..0 => (0b01, 0b11),
                0 => (0, 0),
                1.. => (0b10, 0b01),
            },
            // Bits that must not be shared. The highest is in every category, so that a removed shape shares one.
            _ if rule.mask_test() == MaskTest::Disjoint => match row.has(flag::REMOVED) {
                true => (u64::MAX, u64::MAX),
                false => (row.filter.mask | 1 << 63, row.filter.mask),
            },
            _ => (row.filter.category, row.filter.mask),
        };
        let read = match (rule.layer_matrix(), rule.mask_test()) {
            (None, MaskTest::ByMode) => flag::STATIC | flag::MODE_OR,
            _ => flag::STATIC,
        };
        Self {
            category,
            mask,
            flags: row.flags & read,
        }
    }

    /// The class of a category and a mask, with no flags.
    #[inline(always)]
    pub fn of_bits([category, mask]: [u64; 2]) -> Self {
        Self {
            category,
            mask,
            flags: 0,
        }
    }

    /// Whether the class of a shape without flags is just its category and mask.
    pub fn is_filter(rule: &Rule) -> bool {
        rule.layer_matrix().is_none()
            && rule.group_test() != GroupTest::Newton
            && rule.mask_test() != MaskTest::Disjoint
    }

    /// Whether a shape of each class collide, if they share no group.
    #[inline(always)]
    pub fn meets(self, other: Self, test: ClassTest) -> bool {
        let both = self.flags & other.flags;
        let allowed = match test.layers {
            Some(matrix) => matrix.collides(self.category as u32, other.category as u32),
            None => {
                let accepts = self.mask & other.category != 0;
                let is_accepted = other.mask & self.category != 0;
                match test.either | (both & flag::MODE_OR != 0) {
                    true => (accepts | is_accepted) != test.inverted,
                    false => accepts & is_accepted,
                }
            }
        };
        allowed & (both & flag::STATIC == 0)
    }
}

impl<'a> ClassTest<'a> {
    #[inline(always)]
    pub fn of(rule: &'a Rule) -> Self {
        Self {
            layers: rule.layer_matrix(),
            either: matches!(rule.mask_test(), MaskTest::Or | MaskTest::Disjoint),
            inverted: rule.mask_test() == MaskTest::Disjoint,
        }
    }
}

/// Whether a shape collides with every other of its group. A static one does not, but it is enough
/// that the other joins.
#[inline(always)]
pub(crate) fn joins(rule: &Rule, group: i64, flags: u8) -> bool {
    (group > 0) & (rule.group_test() != GroupTest::Chipmunk) & (flags & flag::STATIC == 0)
}
