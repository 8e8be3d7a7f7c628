//! A filter table that follows the colliders of a Rapier world.

use pairsieve::{Engine, Filter, FilterTable, Mode, Result, Shape};
use rapier2d::prelude::{Collider, ColliderHandle, InteractionTestMode, PhysicsWorld};

/// What to keep from the table, so that the check can be seen to fail.
#[derive(Clone, Copy, PartialEq)]
pub enum Omit {
    Nothing,
    Masks,
    Modes,
    Bodies,
    Statics,
    Edits,
}

pub struct Mirror {
    table: FilterTable,
    omit: Omit,
}

impl Mirror {
    /// No collider may have been removed, so that its place in the set is its index.
    pub fn new(world: &PhysicsWorld, omit: Omit) -> Result<Self> {
        let shapes: Vec<_> = world
            .colliders
            .iter()
            .map(|(_, collider)| omit.apply(shape_of(world, collider)))
            .collect();
        let table = FilterTable::builder()
            .rule(Engine::Rapier)
            .shapes(&shapes)
            .build()?;
        Ok(Self { table, omit })
    }

    pub fn update(&mut self, world: &PhysicsWorld, changed: &[ColliderHandle]) -> Result<()> {
        if self.omit == Omit::Edits {
            return Ok(());
        }
        for &handle in changed {
            let shape = self.omit.apply(shape_of(world, &world.colliders[handle]));
            self.table.set_shape(index_of(handle) as usize, shape)?;
        }
        Ok(())
    }

    pub fn table(&self) -> &FilterTable {
        &self.table
    }
}

/// The number by which Rapier's tree knows a collider.
pub fn index_of(handle: ColliderHandle) -> u32 {
    handle.into_raw_parts().0
}

fn shape_of(world: &PhysicsWorld, collider: &Collider) -> Shape {
    let groups = collider.collision_groups();
    let (category, mask) = (groups.memberships.bits(), groups.filter.bits());
    let mode = match groups.test_mode {
        InteractionTestMode::And => Mode::And,
        InteractionTestMode::Or => Mode::Or,
    };
    let parent = collider.parent();
    Shape::new(Filter::new(category.into(), mask.into(), 0))
        .with_mode(mode)
        .with_body(parent.map_or(Shape::NO_BODY, |body| body.into_raw_parts().0.into()))
        // With the default `ActiveCollisionTypes`, one of the two must be dynamic.
        .with_static(!parent.is_some_and(|body| world.bodies[body].is_dynamic()))
}

impl Omit {
    fn apply(self, mut shape: Shape) -> Shape {
        match self {
            Self::Masks => shape.filter.mask = u64::MAX,
            Self::Modes => shape.mode = Mode::And,
            Self::Bodies => shape.body = Shape::NO_BODY,
            Self::Statics => shape.is_static = false,
            Self::Nothing | Self::Edits => {}
        }
        shape
    }
}
