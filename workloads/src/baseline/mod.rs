//! The scalar baselines: the loops that an engine's author would write over an array of records.
//!
//! Each loop comes in two forms, chosen by its `BRANCH` parameter, and a workload's baseline is
//! the faster one. Both check every index and write the same output as the library.

pub(crate) mod loops;
pub(crate) mod rules;
pub(crate) mod search;

use pairsieve::Shape;

use crate::Scene;

/// One rule over a record of its fields, at 32 bits each or wider where they need it.
pub(crate) trait Test: Clone + Send + Sync + 'static {
    type Record: Copy + Send + Sync + 'static;

    fn record(&self, shape: &Shape) -> Self::Record;

    /// With `BRANCH`, returns as soon as the verdict is known; without, evaluates every term.
    fn keeps<const BRANCH: bool>(
        &self,
        a: &Self::Record,
        b: &Self::Record,
        indices: [usize; 2],
    ) -> bool;
}

/// A baseline's counterpart of a filter table.
#[derive(Clone)]
pub(crate) struct Records<T: Test> {
    pub test: T,
    pub rows: Vec<T::Record>,
}

impl<T: Test> Records<T> {
    pub fn new(test: T, scene: &Scene) -> Self {
        Self {
            rows: scene.shapes().map(|shape| test.record(&shape)).collect(),
            test,
        }
    }
}

/// Whether some category needs more than 32 bits. Mask bits that no category has do not matter.
pub(crate) fn needs_wide_bits(scene: &Scene) -> bool {
    scene
        .filters()
        .any(|filter| filter.category > u32::MAX.into())
}

pub(crate) fn has_groups(scene: &Scene) -> bool {
    scene.filters().any(|filter| filter.group != 0)
}

pub(crate) fn needs_wide_groups(scene: &Scene) -> bool {
    scene
        .filters()
        .any(|filter| i32::try_from(filter.group).is_err())
}

pub(crate) fn has_worlds(scene: &Scene) -> bool {
    scene.shapes().any(|shape| shape.world != -1)
}
