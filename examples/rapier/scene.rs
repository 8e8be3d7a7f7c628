//! A Rapier world: a pile of two-ball bodies on tiled ground.

use rapier2d::prelude::*;

const COLUMNS: u32 = 400;
const ROWS: u32 = 40;

const GROUND: Group = Group::GROUP_1;
const SOLID: Group = Group::GROUP_2;
const SPARK: Group = Group::GROUP_3;
const GHOST: Group = Group::GROUP_4;

/// The collision groups of the bodies. Two of them use the OR mode, in which one mask is enough.
const KINDS: [InteractionGroups; 4] = [
    InteractionGroups::new(SOLID, Group::ALL, InteractionTestMode::And),
    InteractionGroups::new(SPARK, GROUND.union(SOLID), InteractionTestMode::And),
    InteractionGroups::new(GHOST, GROUND, InteractionTestMode::Or),
    InteractionGroups::new(SOLID, GROUND.union(GHOST), InteractionTestMode::Or),
];

pub fn pile() -> PhysicsWorld {
    let mut world = PhysicsWorld::new();
    let ground = InteractionGroups::all().with_memberships(GROUND);
    for column in 0..COLUMNS {
        let x = column as f32;
        let tile = ColliderBuilder::cuboid(0.6, 0.5).translation(Vector::new(x, -1.0));
        world.insert_collider(tile.collision_groups(ground), None);
        for row in 0..ROWS {
            // A multiplicative hash scatters the kinds.
            let kind = KINDS[((column * ROWS + row).wrapping_mul(0x9e37_79b9) >> 30) as usize];
            let body = world.insert_body(
                RigidBodyBuilder::dynamic().translation(Vector::new(x, row as f32 * 0.7)),
            );
            for offset in [-0.2, 0.2] {
                let ball = ColliderBuilder::ball(0.4).translation(Vector::new(offset, 0.0));
                world.insert_collider(ball.collision_groups(kind), Some(body));
            }
        }
    }
    world
}

/// Gives one collider in a hundred other groups, as a game would, and returns them.
pub fn change_some_groups(world: &mut PhysicsWorld, step: usize) -> Vec<ColliderHandle> {
    let chosen = world
        .colliders
        .iter()
        .filter(|(_, collider)| collider.parent().is_some())
        .skip(step)
        .step_by(100);
    let handles: Vec<_> = chosen.map(|(handle, _)| handle).collect();
    for &handle in &handles {
        world.colliders[handle].set_collision_groups(KINDS[step % KINDS.len()]);
    }
    handles
}
