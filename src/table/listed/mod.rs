//! Pairs that the caller lists, to exclude or to force them.

mod bodies;
pub(crate) mod shapes;

pub(crate) use bodies::{BodyPairs, LAST_ROW};
pub(crate) use shapes::ShapePairs;

use super::ids::Ids;

/// Pairs of shapes, and pairs of bodies that stand for all pairs of their shapes.
#[derive(Clone, Debug, Default)]
pub(crate) struct Listed {
    pub shapes: ShapePairs,
    pub bodies: BodyPairs,
}

impl Listed {
    #[inline]
    pub fn is_in_use(&self) -> bool {
        self.shapes.are_in_use() | self.bodies.are_in_use()
    }

    /// Whether it has two shapes of the table, or their bodies.
    #[inline]
    pub fn contains(&self, ids: &Ids, a: usize, b: usize) -> bool {
        self.shapes.contains(a as u32, b as u32) || self.bodies.contains(ids.body(a), ids.body(b))
    }

    /// Whether any pair has a shape of the table, or its body.
    #[inline]
    pub fn lists(&self, ids: &Ids, shape: usize) -> bool {
        self.is_in_use() && (self.shapes.lists(shape as u32) || self.bodies.lists(ids.body(shape)))
    }
}
