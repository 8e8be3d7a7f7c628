//! Times periodic neighbour lists in turns with linkcell, and periodic spheres in turns with their boxes.
//!
//! `list-peers OUT.json [PATTERN]...` runs the workloads whose name contains a pattern, or else all of them.
//! It is a program of its own since linkcell changes the allocator's settings for the whole process.

use std::iter::repeat_n;
use std::sync::Arc;
use std::{env, fs};

use anyhow::{Context, Result, bail, ensure};
use linkcell::PairColumns;
use oorandom::Rand64;
use pairsieve::{Backend, Finder, Listing, Outputs, Query};
use pairsieve_workloads::{
    Benchmark, Contender, Effort, Measurement, Role, checksum, cpu_name, table,
};

// Cargo.toml pins this version.
const LINKCELL: &str = "linkcell 0.8.8";

/// About 45 neighbours, at one point to a unit of volume.
const CUTOFF: f64 = 2.2;
/// The volume of all spheres over that of their cell.
const PACKING: f64 = 0.6;
/// So many spheres or boxes of each frame are compared with all others by brute force.
const CHECKED: usize = 100;

type Prepare = fn(&str) -> Result<Benchmark>;

/// The spheres come first, while the allocator is still as it was.
const WORKLOADS: [(&str, Prepare); 5] = [
    ("find/spheres/50000", |name| spheres(name, 50_000)),
    ("find/rows/1000", |name| full(name, 1_000, Form::Rows)),
    ("find/flat/1000", |name| full(name, 1_000, Form::Flat)),
    ("find/rows/200000", |name| full(name, 200_000, Form::Rows)),
    ("find/flat/200000", |name| full(name, 200_000, Form::Flat)),
];

fn main() -> Result<()> {
    let [_, path, patterns @ ..] = &env::args().collect::<Vec<_>>()[..] else {
        bail!("usage: list-peers OUT.json [PATTERN]...")
    };
    let mut chosen = WORKLOADS.to_vec();
    chosen.retain(|(name, _)| patterns.is_empty() || patterns.iter().any(|one| name.contains(one)));
    ensure!(!chosen.is_empty(), "no workload matches {patterns:?}");

    print!("{}", table::HEADING);
    let mut results = Vec::new();
    for (name, prepare) in chosen {
        let result = prepare(name).context(name)?.measure(Effort::FULL)?;
        print!("{result}");
        results.push(result);
    }
    let report = serde_json::json!({
        "format": "pairsieve-list-peers",
        "version": 1,
        "cpu": cpu_name(),
        "selected": Backend::selected().name(),
        "results": results,
    });
    fs::write(path, format!("{report}\n")).with_context(|| format!("cannot write {path}"))
}

/// Random points in a periodic cube.
struct Frames {
    points: Vec<Vec<[f64; 3]>>,
    side: f64,
}

impl Frames {
    /// Each call gets other points than the last, so that the CPU cannot learn its branches.
    fn new(count: usize, volume: f64) -> Arc<Self> {
        let (mut random, side) = (Rand64::new(11), volume.cbrt());
        let mut point = |_| [(); 3].map(|()| random.rand_float() * side);
        let frames = (0..(32_000 / count).max(2)).map(|_| (0..count).map(&mut point).collect());
        Arc::new(Self {
            points: frames.collect(),
            side,
        })
    }

    fn in_cell<'a>(&self, query: Query<'a>) -> Query<'a> {
        let side = self.side;
        let vectors = [[side, 0.0, 0.0], [0.0, side, 0.0], [0.0, 0.0, side]];
        query.in_cell(vectors, [true; 3])
    }

    /// Each contender searches the frame whose number it is given. We find `entries` in all frames together.
    fn benchmark(
        &self,
        name: &str,
        entries: usize,
        mut ours: impl FnMut(usize) -> Result<()> + Send + 'static,
        rival: &str,
        mut theirs: impl FnMut(usize) -> Result<()> + Send + 'static,
    ) -> Benchmark {
        let frames = self.points.len();
        let values = self.points.iter().flat_map(|points| points.as_flattened());
        let result = Measurement {
            name: name.to_owned(),
            fingerprint: checksum(values.map(|value| value.to_bits())),
            shapes: self.points[0].len() as u64,
            // Those of one call, so that times are per call too.
            pairs: (entries / frames) as u64,
            kept: (entries / frames) as u64,
            key_bytes: None,
            series: Vec::new(),
        };
        let backend = Backend::selected().name();
        let ours = move || (0..frames).try_for_each(&mut ours);
        let theirs = move || (0..frames).try_for_each(&mut theirs);
        let contenders = vec![
            Contender::already_checked(backend, Role::Backend, entries, ours),
            Contender::already_checked(rival, Role::Baseline, entries, theirs),
        ];
        Benchmark::new(result, contenders)
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Form {
    /// Offsets, `j` and shifts.
    Rows,
    /// `i`, `j`, shifts and distances.
    Flat,
}

/// Our full list, in linkcell's types.
#[derive(Default)]
struct List {
    finder: Finder,
    offsets: Vec<usize>,
    i: Vec<i32>,
    j: Vec<i32>,
    shifts: Vec<[i32; 3]>,
    distances: Vec<f64>,
}

impl List {
    fn find(&mut self, frames: &Frames, frame: usize, form: Form) -> Result<()> {
        let query = frames.in_cell(Query::points(&frames.points[frame], CUTOFF));
        let outputs = Outputs::new().listing(Listing::Full);
        let outputs = outputs.j(&mut self.j).shifts(&mut self.shifts);
        let outputs = match form {
            Form::Rows => outputs.offsets(&mut self.offsets),
            Form::Flat => outputs.i(&mut self.i).distances(&mut self.distances),
        };
        self.finder.find(None, &query, outputs)?;
        Ok(())
    }

    fn expect_same(&self, peer: &PairColumns, form: Form) -> Result<()> {
        let rows = self.offsets.windows(2).zip(0..);
        let rows = rows.flat_map(|(ends, row)| repeat_n(row, ends[1] - ends[0]));
        let i = Vec::from_iter(rows.chain(self.i.iter().copied()));
        let sorted = |i: &[i32], j: &[i32], shifts: &[[i32; 3]]| {
            let mut entries = Vec::from_iter((0..j.len()).map(|k| ((i[k], j[k], shifts[k]), k)));
            entries.sort_unstable();
            entries
        };
        let ours = sorted(&i, &self.j, &self.shifts);
        let theirs = sorted(&peer.i, &peer.j, &peer.shift);
        let lengths = [ours.len(), theirs.len()];
        ensure!(
            lengths[0] == lengths[1],
            "the lists have {lengths:?} entries"
        );
        for ((entry, k), (other, at)) in ours.into_iter().zip(theirs) {
            ensure!(
                entry == other,
                "we list {entry:?}, and {LINKCELL} {other:?}"
            );
            let agrees =
                form == Form::Rows || (self.distances[k].powi(2) - peer.dist2[at]).abs() < 1e-9;
            ensure!(agrees, "the distances of {entry:?} differ");
        }
        Ok(())
    }
}

fn by_linkcell(frames: &Frames, frame: usize, list: &mut PairColumns) -> Result<()> {
    let cell = linkcell::Cell::ortho(frames.side, frames.side, frames.side)?;
    let points = &frames.points[frame];
    Ok(linkcell::pairs_within_columns(
        points, &cell, CUTOFF, None, None, false, list,
    )?)
}

fn full(name: &str, count: usize, form: Form) -> Result<Benchmark> {
    let frames = Frames::new(count, count as f64);
    let (mut list, mut peer, mut entries) = (List::default(), PairColumns::default(), 0);
    for frame in 0..frames.points.len() {
        list.find(&frames, frame, form)?;
        by_linkcell(&frames, frame, &mut peer)?;
        list.expect_same(&peer, form)?;
        entries += peer.len();
    }
    let (ours, theirs) = (frames.clone(), frames.clone());
    let ours = move |frame| list.find(&ours, frame, form);
    let theirs = move |frame| by_linkcell(&theirs, frame, &mut peer);
    Ok(frames.benchmark(name, entries, ours, LINKCELL, theirs))
}

/// Our half list, with shifts if `shifts` is set.
#[derive(Default)]
struct Pairs {
    finder: Finder,
    pairs: Vec<[u32; 2]>,
    shifts: Option<Vec<[i32; 3]>>,
}

impl Pairs {
    fn find(&mut self, query: &Query) -> Result<()> {
        let mut outputs = Outputs::new().pairs(&mut self.pairs);
        if let Some(shifts) = &mut self.shifts {
            outputs = outputs.shifts(shifts);
        }
        self.finder.find(None, query, outputs)?;
        Ok(())
    }

    fn check(&mut self, query: &Query) -> Result<()> {
        self.find(query)?;
        let shift = |k: usize| self.shifts.as_ref().map_or([0; 3], |shifts| shifts[k]);
        let checked = (self.pairs.iter().enumerate()).filter(|(_, [a, _])| (*a as usize) < CHECKED);
        let mut found = Vec::from_iter(checked.map(|(k, &pair)| (pair, shift(k))));
        let expected = query.owned(CHECKED).brute_force_neighbors(None)?;
        let mut expected = Vec::from_iter(expected.iter().map(|one| (one.pair, one.shift)));
        found.sort_unstable();
        expected.sort_unstable();
        ensure!(found == expected, "the pairs are not those of brute force");
        Ok(())
    }
}

fn spheres(name: &str, count: usize) -> Result<Benchmark> {
    let mut random = Rand64::new(12);
    // From 0.1 to 1, and most of them small, as in a graded soil.
    let radii = Vec::from_iter((0..count).map(|_| (1.0 + 9.0 * random.rand_float()).recip()));
    let cubes: f64 = radii.iter().map(|radius| radius * radius * radius).sum();
    let frames = Frames::new(count, 4.0 / 3.0 * std::f64::consts::PI * cubes / PACKING);
    let boxes = Vec::from_iter(frames.points.iter().map(|centres| {
        [-1.0, 1.0].map(|sign| {
            let spheres = centres.iter().zip(&radii);
            Vec::from_iter(spheres.map(|(centre, radius)| centre.map(|x| x + sign * radius)))
        })
    }));

    let (mut periodic, mut open, mut entries) = (Pairs::default(), Pairs::default(), 0);
    periodic.shifts = Some(Vec::new());
    for (centres, [lower, upper]) in frames.points.iter().zip(&boxes) {
        periodic.check(&frames.in_cell(Query::spheres(centres, &radii)))?;
        open.check(&Query::boxes(lower, upper))?;
        entries += periodic.pairs.len();
    }
    let scene = frames.clone();
    let ours =
        move |k: usize| periodic.find(&scene.in_cell(Query::spheres(&scene.points[k], &radii)));
    let theirs = move |k: usize| open.find(&Query::boxes(&boxes[k][0], &boxes[k][1]));
    Ok(frames.benchmark(name, entries, ours, "pairsieve, open boxes", theirs))
}
