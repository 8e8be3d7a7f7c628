//! Times the finder in turns with broccoli and parry, after comparing their pairs.
//!
//! `find OUT.json [PATTERN]...` runs the workloads whose name contains a pattern, or else all of them.

mod rapier;

use std::sync::Arc;
use std::{env, fs};

use anyhow::{Context, Result, bail, ensure};
use broccoli::aabb::ManySwappable;
use pairsieve::{Backend, Finder};
use pairsieve_workloads::{
    Boxes, Effort, Geometry, Pair, PlainRule, Search, SearchEntry, cpu_name, table,
};

// Cargo.toml pins these versions.
const BROCCOLI: &str = "broccoli 6.3.0";
const PARRY: &str = "parry 0.31.1";

const RAPIER: &str = "find/rapier";

fn main() -> Result<()> {
    let [_, path, patterns @ ..] = &env::args().collect::<Vec<_>>()[..] else {
        bail!("usage: find OUT.json [PATTERN]...")
    };
    // Points have their peers in Python.
    let boxes = Search::names().filter(|name| !name.contains("liquid"));
    let mut names: Vec<_> = boxes.chain([RAPIER]).map(String::from).collect();
    names.retain(|name| patterns.is_empty() || patterns.iter().any(|one| name.contains(one)));
    ensure!(!names.is_empty(), "no workload matches {patterns:?}");

    print!("{}", table::HEADING);
    let mut results = Vec::new();
    for name in names {
        let entry = prepare(&name).with_context(|| name.clone())?;
        let result = entry.close().measure(Effort::FULL)?;
        print!("{result}");
        results.push(result);
    }
    let report = serde_json::json!({
        "format": "pairsieve-find-peers",
        "version": 1,
        "cpu": cpu_name(),
        "selected": Backend::selected().name(),
        "results": results,
    });
    fs::write(path, format!("{report}\n")).with_context(|| format!("cannot write {path}"))
}

/// A search that sets every leaf of a tree, refits it, walks it, and applies `$keeps` in the callback.
macro_rules! refitted_tree {
    ($parry:ident, $boxes:expr, $keeps:expr) => {{
        use $parry::bounding_volume::Aabb;
        use $parry::partitioning::{Bvh, BvhBuildStrategy, BvhWorkspace};
        let corners = $boxes.lower.iter().zip(&$boxes.upper);
        let leaves = Vec::from_iter(corners.map(|(&l, &u)| Aabb::new(l.into(), u.into())));
        let mut tree = Bvh::from_leaves(BvhBuildStrategy::Binned, &leaves);
        let (mut workspace, keeps) = (BvhWorkspace::default(), $keeps);
        move |pairs: &mut Vec<Pair>| {
            for (&leaf, index) in leaves.iter().zip(0..) {
                tree.insert_or_update_partially(leaf, index, 0.0);
            }
            tree.refit(&mut workspace);
            tree.traverse_bvtt_single_tree::<false>(&mut workspace, &mut |a, b| {
                keep_if(keeps(a, b), [a, b], pairs);
            });
        }
    }};
}

fn prepare(name: &str) -> Result<SearchEntry> {
    let refitted = format!("{PARRY}, refitted");
    if name == RAPIER {
        let (search, boxes, keeps) = rapier::scene()?;
        let mut entry = with_finder(name, &Arc::new(search))?;
        entry.add_rival(&refitted, refitted_tree!(parry2d, boxes, keeps))?;
        return Ok(entry);
    }
    let search = Arc::new(Search::named(name).context("no scene has this name")?);
    let (mut entry, rule) = (with_finder(name, &search)?, PlainRule::new(&search)?);
    match &search.geometry {
        Geometry::Flat(boxes) => {
            entry.add_rival(BROCCOLI, by_broccoli(boxes.clone(), search.worlds(), rule))?;
            if boxes.lower.len() <= 100 {
                entry.add_baselines()?;
            }
        }
        Geometry::Solid(boxes) => {
            let keeps = move |a, b| rule.keeps(a, b);
            entry.add_rival(&refitted, refitted_tree!(parry3d, boxes, keeps))?;
        }
        _ => bail!("the peers here take only boxes"),
    }
    Ok(entry)
}

fn with_finder(name: &str, search: &Arc<Search>) -> Result<SearchEntry> {
    let mut entry = SearchEntry::new(name, search.clone())?;
    entry.add_finder(Finder::serial(), 1)?;
    Ok(entry)
}

/// Builds a tree for each world, and applies the rule in its callback.
fn by_broccoli(
    boxes: Boxes<2>,
    worlds: Vec<Vec<u32>>,
    rule: PlainRule,
) -> impl FnMut(&mut Vec<Pair>) {
    let mut items = Vec::new();
    move |pairs| {
        for world in &worlds {
            items.clear();
            items.extend(world.iter().map(|&index| {
                let (lower, upper) = (boxes.lower[index as usize], boxes.upper[index as usize]);
                ManySwappable((
                    broccoli::rect(lower[0], upper[0], lower[1], upper[1]),
                    index,
                ))
            }));
            broccoli::Tree::new(&mut items).find_colliding_pairs(|a, b| {
                let (a, b) = (a.0.1, b.0.1);
                keep_if(rule.keeps(a, b), [a, b], pairs);
            });
        }
    }
}

/// Without a branch on the verdict.
#[inline(always)]
fn keep_if(keep: bool, [a, b]: Pair, pairs: &mut Vec<Pair>) {
    pairs.push([a.min(b), a.max(b)]);
    pairs.truncate(pairs.len() - usize::from(!keep));
}
