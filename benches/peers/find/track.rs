//! Times the tracker in turns with parry's kept tree, after comparing both with the finder.
//!
//! `track-peers OUT.json [--every-way] [PATTERN]...` runs the workloads whose name contains a pattern, or else all.
//! Large scenes run only the ways of updating parry's tree that can win there, unless `--every-way` is given.

mod kept_tree;

use std::{env, fs};

use anyhow::{Context, Result, bail, ensure};
use pairsieve::Backend;
use pairsieve_workloads::{
    AnyCourse, Benchmark, Course, Effort, Runner, StepJob, TrackEntry, cpu_name, table,
};

use kept_tree::{Cast, Way, flat, solid};

// Cargo.toml pins this version.
const PARRY: &str = "parry 0.31.1";

const SCENES: [&str; 4] = ["pile/5000", "pile/200000", "pile-3d/5000", "pile-3d/200000"];
const WORK: [&str; 5] = ["1", "10", "100", "overlaps", "rays"];
const WAYS: [(Way, &str); 4] = [
    (Way::Queried, "queried"),
    (Way::Reinserted, "reinserted"),
    (Way::Walked, "walked"),
    (Way::Optimised, "optimised"),
];

fn main() -> Result<()> {
    let (flags, arguments): (Vec<_>, Vec<_>) = env::args().partition(|one| one == "--every-way");
    let [_, path, patterns @ ..] = &arguments[..] else {
        bail!("usage: track-peers OUT.json [--every-way] [PATTERN]...")
    };
    let names = SCENES.map(|scene| WORK.map(|work| format!("track/{scene}/{work}")));
    let mut names = names.concat();
    names.retain(|name| patterns.is_empty() || patterns.iter().any(|one| name.contains(one)));
    ensure!(!names.is_empty(), "no workload matches {patterns:?}");

    print!("{}", table::HEADING);
    let (mut results, every_way) = (Vec::new(), !flags.is_empty());
    for name in names {
        let benchmark = match AnyCourse::named(&name)? {
            AnyCourse::Flat(course) => prepare(&name, course, every_way, flat::KeptTree::new),
            AnyCourse::Solid(course) => prepare(&name, course, every_way, solid::KeptTree::new),
        };
        let result = benchmark.and_then(|one| one.measure(Effort::FULL));
        let result = result.context(name)?;
        print!("{result}");
        results.push(result);
    }
    let report = serde_json::json!({
        "format": "pairsieve-track-peers",
        "version": 1,
        "cpu": cpu_name(),
        "selected": Backend::selected().name(),
        "results": results,
    });
    fs::write(path, format!("{report}\n")).with_context(|| format!("cannot write {path}"))
}

fn prepare<const D: usize, R: Runner<D> + 'static>(
    name: &str,
    course: Course<D>,
    every_way: bool,
    tree: fn(&Course<D>, Way, Cast) -> Result<R>,
) -> Result<Benchmark> {
    let (shapes, movers) = (course.start.boxes.lower.len(), course.start.movers.len());
    let mut rivals = Vec::from_iter(WAYS.map(|(way, label)| (way, Cast::Own, label)));
    match course.job {
        // The update is not timed here, so it may leave the best tree.
        StepJob::Overlaps => rivals.retain(|(way, ..)| [Way::Walked, Way::Optimised].contains(way)),
        StepJob::Rays => {
            rivals = vec![
                (Way::Optimised, Cast::Own, "cast_ray"),
                (Way::Optimised, Cast::Slabs, "slab test"),
            ]
        }
        _ if every_way || shapes <= 5_000 => {}
        _ => rivals.retain(|&(way, ..)| can_win(way, movers as f64 / shapes as f64)),
    }
    let mut entry = TrackEntry::new(name, course, Backend::selected())?;
    for (way, cast, label) in rivals {
        entry.add_rival(&format!("{PARRY}, {label}"), move |course| {
            tree(course, way, cast)
        })?;
    }
    Ok(entry.close())
}

/// In a large scene in which this share moves. The others lose in the small scenes, and would take minutes here.
fn can_win(way: Way, share: f64) -> bool {
    match way {
        Way::Queried => share < 0.5,
        Way::Reinserted | Way::Walked => share < 0.05,
        Way::Optimised => share >= 0.05,
    }
}
