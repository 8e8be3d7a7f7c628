//! Filters the candidate pairs of a running Rapier world, and checks each verdict against Rapier's.
//!
//! ```sh
//! cargo run --release --manifest-path examples/rapier/Cargo.toml
//! ```

mod mirror;
mod reference;
mod scene;
mod timings;

use anyhow::{Result, bail};
use pairsieve::Sieve;
use rapier2d::parry::partitioning::BvhWorkspace;
use rapier2d::prelude::PhysicsWorld;

use mirror::{Mirror, Omit};
use timings::{Timings, timed};

const STEPS: usize = 20;

fn main() -> Result<()> {
    let omit = parse_arguments()?;
    let mut world = scene::pile();
    let mut times = Timings::default();
    let mut mirror = timed(&mut times.building, || Mirror::new(&world, omit))?;

    let mut sieve = Sieve::serial();
    let (mut pairs, mut expected) = (Vec::new(), Vec::new());
    let (mut total, mut kept) = (0, 0);
    for step in 0..STEPS {
        let changed = scene::change_some_groups(&mut world, step);
        world.step();
        let candidates = candidates(&world);
        total += candidates.len();

        timed(&mut times.rapier, || {
            reference::filter(&world, &candidates, &mut expected);
        });

        timed(&mut times.upkeep, || mirror.update(&world, &changed))?;
        // Rust does not fix the layout of a tuple, so the pairs are copied into arrays.
        timed(&mut times.converting, || {
            pairs.clear();
            pairs.extend(candidates.iter().map(|&(a, b)| [a, b]));
        });
        kept += timed(&mut times.filtering, || {
            sieve.retain(mirror.table(), &mut pairs)
        })?;

        reference::compare(&pairs, &expected, &format!("tests in step {step}"))?;
        if step == 0 {
            reference::compare_with_contact_graph(&world, &pairs)?;
        }
    }

    let colliders = world.colliders.len();
    println!("{colliders} colliders, {STEPS} steps, {kept} of {total} pairs kept, as in Rapier");
    print!("{times}");
    Ok(())
}

/// The overlaps in the world's own tree, as Rapier lists them.
fn candidates(world: &PhysicsWorld) -> Vec<(u32, u32)> {
    let mut pairs = Vec::new();
    let tree = world.query_pipeline().bvh;
    tree.traverse_bvtt_single_tree::<false>(&mut BvhWorkspace::default(), &mut |a, b| {
        pairs.push((a, b));
    });
    pairs
}

fn parse_arguments() -> Result<Omit> {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let arguments: Vec<_> = arguments.iter().map(|text| text.to_str()).collect();
    Ok(match arguments[..] {
        [] => Omit::Nothing,
        [Some("--omit"), Some("masks")] => Omit::Masks,
        [Some("--omit"), Some("modes")] => Omit::Modes,
        [Some("--omit"), Some("bodies")] => Omit::Bodies,
        [Some("--omit"), Some("statics")] => Omit::Statics,
        [Some("--omit"), Some("edits")] => Omit::Edits,
        _ => bail!("the only option is --omit masks|modes|bodies|statics|edits"),
    })
}
