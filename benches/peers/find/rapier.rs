//! The world of `examples/rapier`, as boxes and a rule.

#[expect(dead_code, reason = "the example also edits its table")]
#[path = "../../../examples/rapier/mirror.rs"]
mod mirror;
#[expect(dead_code, reason = "the example also edits its world")]
#[path = "../../../examples/rapier/scene.rs"]
mod scene;

use anyhow::Result;
use pairsieve_workloads::{Boxes, Geometry, Search};
use rapier2d::prelude::Collider;

use mirror::{Mirror, Omit};

/// The world after ten steps, and Rapier's own test over a dense array.
pub fn scene() -> Result<(Search, Boxes<2>, impl Fn(u32, u32) -> bool)> {
    let mut world = scene::pile();
    (0..10).for_each(|_| world.step());
    let colliders = || world.colliders.iter().map(|(_, collider)| collider);
    let (lower, upper) = colliders()
        .map(Collider::compute_aabb)
        .map(|aabb| (aabb.mins.to_array(), aabb.maxs.to_array()))
        .unzip();
    let boxes = Boxes { lower, upper };

    let mirror = Mirror::new(&world, Omit::Nothing)?;
    let table = mirror.table();
    let shapes = (0..table.len()).filter_map(|index| table.shape(index));
    let geometry = Geometry::Flat(boxes.clone());
    let search = Search::new(table.rule().clone(), shapes.collect(), geometry);

    // Only the ground is static, and only it has no body. So one comparison drops both kinds of pair.
    let body = |one: &Collider| {
        one.parent()
            .map_or(u32::MAX, |body| body.into_raw_parts().0)
    };
    let records = Vec::from_iter(colliders().map(|one| (one.collision_groups(), body(one))));
    let keeps = move |a: u32, b: u32| {
        let (a, b) = (&records[a as usize], &records[b as usize]);
        (a.1 != b.1) & a.0.test(b.0)
    };
    Ok((search, boxes, keeps))
}
