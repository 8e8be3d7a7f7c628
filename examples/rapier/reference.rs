//! Rapier's own verdicts, and the comparison with them.

use anyhow::{Result, bail};
use rapier2d::prelude::{Collider, PhysicsWorld, RigidBodyType};

use crate::mirror::index_of;

/// The tests that Rapier's broad phase applies to a new pair, through its public functions.
pub fn filter(world: &PhysicsWorld, candidates: &[(u32, u32)], kept: &mut Vec<[u32; 2]>) {
    let collider = |index| Some(world.colliders.get_unknown_gen(index)?.0);
    let passes = |&&(a, b): &&(u32, u32)| {
        let colliders = collider(a).zip(collider(b));
        colliders.is_some_and(|(a, b)| may_collide(world, a, b))
    };
    kept.clear();
    kept.extend(candidates.iter().filter(passes).map(|&(a, b)| [a, b]));
}

fn may_collide(world: &PhysicsWorld, a: &Collider, b: &Collider) -> bool {
    if a.parent().is_some() && a.parent() == b.parent() {
        return false;
    }
    let [type_a, type_b] = [a, b].map(|collider| match collider.parent() {
        Some(body) => world.bodies[body].body_type(),
        None => RigidBodyType::Fixed,
    });
    let allows = |collider: &Collider| collider.active_collision_types().test(type_a, type_b);
    (allows(a) || allows(b)) && a.collision_groups().test(b.collision_groups())
}

/// After the first step, the engine's contact graph holds just the pairs that it kept. Later it
/// also holds pairs that passed under earlier groups.
pub fn compare_with_contact_graph(world: &PhysicsWorld, kept: &[[u32; 2]]) -> Result<()> {
    let graph = world
        .contact_pairs()
        .map(|pair| [index_of(pair.collider1), index_of(pair.collider2)]);
    let (ours, theirs) = (sorted(kept.iter().copied()), sorted(graph));
    compare(&ours, &theirs, "contact graph")
}

fn sorted(pairs: impl Iterator<Item = [u32; 2]>) -> Vec<[u32; 2]> {
    let mut pairs: Vec<_> = pairs.map(|[a, b]| [a.min(b), a.max(b)]).collect();
    pairs.sort_unstable();
    pairs
}

pub fn compare(ours: &[[u32; 2]], theirs: &[[u32; 2]], source: &str) -> Result<()> {
    if theirs.is_empty() {
        bail!("Rapier's {source} kept no pair, so there is nothing to check");
    }
    if ours != theirs {
        let agreed = ours.iter().zip(theirs).take_while(|(a, b)| a == b).count();
        bail!(
            "pairsieve and Rapier's {source} disagree: they keep {} and {} pairs, \
             of which the first {agreed} match",
            ours.len(),
            theirs.len()
        );
    }
    Ok(())
}
