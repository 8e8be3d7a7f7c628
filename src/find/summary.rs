//! What the rule reads of a set of shapes, as bounds.

use crate::rule::class::{Class, ClassTest, joins};
use crate::table::columns::flag;
use crate::{FilterTable, Shape};

/// A summary of some fields of a set of shapes. It may leave open whether two sets collide, and knows
/// nothing of forced pairs.
pub(crate) trait Summary: Copy {
    type Key: Ord + Copy;

    /// The summary of one shape.
    fn of(table: &FilterTable, shape: usize) -> Self;
    fn merge(self, other: Self) -> Self;
    /// Whether these fields make the rule drop every pair of a shape from each set.
    fn are_apart(&self, other: &Self, table: &FilterTable) -> bool;
    /// Orders single shapes so that those which are alike lie together.
    fn key(&self) -> Self::Key;
}

/// The lowest and the highest value in a set. A body or a group of 0 is none.
#[derive(Clone, Copy, PartialEq)]
struct Span(i64, i64);

impl Span {
    #[inline(always)]
    fn of(value: impl Into<i64> + Copy) -> Self {
        Self(value.into(), value.into())
    }

    #[inline(always)]
    fn merge(self, other: Self) -> Self {
        Self(self.0.min(other.0), self.1.max(other.1))
    }

    #[inline(always)]
    fn is_disjoint(self, other: Self) -> bool {
        (self.1 < other.0) | (other.1 < self.0)
    }

    /// Whether both hold just one value, the same, and not 0.
    #[inline(always)]
    fn is_one_with(self, other: Self) -> bool {
        (self.0 == other.1) & (self.1 == other.0) & (self.0 != 0)
    }
}

/// The ids of bodies, plus one.
#[derive(Clone, Copy)]
pub(crate) struct Bodies(Span);

impl Summary for Bodies {
    type Key = i64;

    #[inline(always)]
    fn of(table: &FilterTable, shape: usize) -> Self {
        Self(Span::of(table.ids.body(shape).wrapping_add(1)))
    }

    #[inline(always)]
    fn merge(self, other: Self) -> Self {
        Self(self.0.merge(other.0))
    }

    #[inline(always)]
    fn are_apart(&self, other: &Self, table: &FilterTable) -> bool {
        let (a, b) = (self.0, other.0);
        let are_excluded = || {
            let [a, b] = [a, b].map(|span| span.0.wrapping_sub(1));
            table.excluded.bodies.contains(a, b)
        };
        a.is_one_with(b) || a.0 == a.1 && b.0 == b.1 && are_excluded()
    }

    #[inline(always)]
    fn key(&self) -> i64 {
        self.0.0
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Worlds {
    ids: Span,
    /// Whether any shape is in every world.
    has_shared: bool,
}

impl Summary for Worlds {
    type Key = (bool, i64);

    #[inline(always)]
    fn of(table: &FilterTable, shape: usize) -> Self {
        let [world, _] = table.ids.get(shape);
        Self {
            ids: Span::of(world),
            has_shared: world == Shape::EVERY_WORLD,
        }
    }

    #[inline(always)]
    fn merge(self, other: Self) -> Self {
        Self {
            ids: self.ids.merge(other.ids),
            has_shared: self.has_shared | other.has_shared,
        }
    }

    #[inline(always)]
    fn are_apart(&self, other: &Self, _: &FilterTable) -> bool {
        self.ids.is_disjoint(other.ids) & !(self.has_shared | other.has_shared)
    }

    #[inline(always)]
    fn key(&self) -> Self::Key {
        (!self.has_shared, self.ids.0)
    }
}

/// Groups that keep their own shapes apart.
#[derive(Clone, Copy)]
pub(crate) struct Groups {
    groups: Span,
    /// Whether any shape joins its group.
    joins: bool,
}

impl Summary for Groups {
    type Key = i64;

    #[inline(always)]
    fn of(table: &FilterTable, shape: usize) -> Self {
        let group = table.columns.groups[shape];
        Self {
            groups: Span::of(group),
            joins: joins(table.rule(), group, table.columns.flags.get(shape)),
        }
    }

    #[inline(always)]
    fn merge(self, other: Self) -> Self {
        Self {
            groups: self.groups.merge(other.groups),
            joins: self.joins | other.joins,
        }
    }

    #[inline(always)]
    fn are_apart(&self, other: &Self, _: &FilterTable) -> bool {
        self.groups.is_one_with(other.groups) & !(self.joins | other.joins)
    }

    #[inline(always)]
    fn key(&self) -> i64 {
        self.groups.0
    }
}

/// Masks, layers and static flags, with the groups that may overrule them.
#[derive(Clone, Copy)]
pub(crate) struct Classes {
    /// Under AND and OR, a class that meets whatever any shape's class does.
    pub union: Class,
    /// The bits that are in every mask.
    common: u64,
    /// Whether all shapes have one category, or layer.
    is_uniform: bool,
    pub groups: Groups,
}

impl Summary for Classes {
    type Key = (u8, u64, u64, i64);

    #[inline(always)]
    fn of(table: &FilterTable, shape: usize) -> Self {
        let class = Class::of(table.rule(), &table.columns.row(shape));
        Self {
            union: class,
            common: class.mask,
            is_uniform: true,
            groups: Groups::of(table, shape),
        }
    }

    #[inline(always)]
    fn merge(self, other: Self) -> Self {
        let (a, b) = (self.union, other.union);
        Self {
            union: Class {
                category: a.category | b.category,
                mask: a.mask | b.mask,
                flags: a.flags & b.flags & flag::STATIC | (a.flags | b.flags) & flag::MODE_OR,
            },
            common: self.common & other.common,
            is_uniform: self.is_uniform & other.is_uniform & (a.category == b.category),
            groups: self.groups.merge(other.groups),
        }
    }

    #[inline(always)]
    fn are_apart(&self, other: &Self, table: &FilterTable) -> bool {
        let (test, a, b) = (ClassTest::of(table.rule()), self.groups, other.groups);
        let is_bounded = test.layers.is_none() && !test.inverted;
        let may_meet = match is_bounded || self.is_uniform && other.is_uniform {
            true => self.union.meets(other.union, test),
            false => {
                let share_a_bit = test.inverted & (self.common & other.common != 0);
                !share_a_bit & (self.union.flags & other.union.flags & flag::STATIC == 0)
            }
        };
        !may_meet & (!(a.joins | b.joins) | a.groups.is_disjoint(b.groups))
    }

    #[inline(always)]
    fn key(&self) -> Self::Key {
        (
            self.union.flags,
            self.union.category,
            self.union.mask,
            self.groups.key().max(0),
        )
    }
}
