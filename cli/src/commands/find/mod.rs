//! `pairsieve find`.

mod cell;
mod found;

use std::array::from_fn;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Instant;

use anyhow::{Result, anyhow, ensure};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use pairsieve::{Error, FilterTable, Finder, Float, Listing, Query};

use super::args::{ExcludeArg, OutputArg, SceneArgs, WorkArgs, expect_one_stdin, side_file_parser};
use crate::input::coordinates::{self, Coordinates, Kind, Values};
use crate::input::with_file;
use crate::message::{self, label, shown};
use crate::npy::Integer;
use crate::output::{OutputFile, Rows, TableWriter};
use found::Found;

/// Find the boxes that overlap, or the points that are near, and keep the pairs that may collide
#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("shapes").required(true))]
#[command(after_help = "Examples:
  pairsieve find filters.csv --boxes boxes.npy -o kept.npy
  pairsieve find atoms.csv --points xyz.txt --cutoff 2.5 --cell 10,10,30 --periodic xy --shifts")]
pub struct Args {
    #[command(flatten)]
    scene: SceneArgs,
    /// One box a shape, lower bounds first: .npy or 4 or 6 columns of text; - is standard input
    #[arg(long, value_name = "FILE", group = "shapes")]
    boxes: Option<PathBuf>,
    /// One point a shape: .npy or 2 or 3 columns of text; - is standard input
    #[arg(long, value_name = "FILE", group = "shapes", requires = "cutoff")]
    points: Option<PathBuf>,
    /// The columns of the coordinates, by name or by number from 1; for boxes, the lower corner first
    #[arg(long, value_name = "X,Y,Z", value_delimiter = ',')]
    columns: Vec<String>,
    /// Pair the points that are at most this far apart
    #[arg(
        long,
        value_name = "R",
        conflicts_with = "boxes",
        allow_negative_numbers = true
    )]
    cutoff: Option<f64>,
    /// A periodic cell: one length, a length for each axis, or its vectors one after the other
    #[arg(long, value_name = "NUMBERS", conflicts_with = "boxes")]
    #[arg(value_delimiter = ',', num_args = 1.., allow_negative_numbers = true)]
    cell: Vec<f64>,
    /// The cell's periodic vectors, such as xy for the first two [default: all]
    #[arg(long, value_name = "AXES", value_parser = axes, requires = "cell", conflicts_with = "boxes")]
    periodic: Option<[bool; 3]>,
    /// After each pair, write the cells by which its second point is shifted
    #[arg(long, requires = "cell", conflicts_with = "boxes")]
    shifts: bool,
    /// Let bodies and exclusions drop only the nearest image of a pair
    #[arg(long, requires = "cell", conflicts_with = "boxes")]
    exclude_nearest_only: bool,
    /// Treat all but the first N shapes as ghosts, which never pair with each other
    #[arg(long, value_name = "N")]
    owned: Option<usize>,
    /// Fail once more than N pairs are kept [default: 1000000000]
    #[arg(long, value_name = "N")]
    max_pairs: Option<usize>,
    /// Group the pairs by their first shape, as a neighbour list; a full one has each pair both ways
    #[arg(long, value_name = "LIST", value_parser = listing_parser())]
    rows: Option<Listing>,
    #[command(flatten)]
    output: OutputArg,
    /// What to write
    #[arg(long, value_enum, value_name = "FORM", default_value_t = Emit::Pairs)]
    emit: Emit,
    /// Write the summary to this file as JSON
    #[arg(long, value_name = "FILE", value_parser = side_file_parser())]
    json: Option<PathBuf>,
    #[command(flatten)]
    exclude: ExcludeArg,
    #[command(flatten)]
    work: WorkArgs,
    /// Check the result against a brute-force search; of a large scene, only the pairs of its first shapes
    #[arg(long)]
    verify: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Emit {
    /// The kept pairs
    Pairs,
    /// How many pairs are kept
    Count,
}

#[derive(serde::Serialize)]
struct Summary {
    shapes: usize,
    dimensions: usize,
    kept: usize,
    rule: String,
    backend: &'static str,
    threads: usize,
    search_seconds: f64,
    /// How many of the first shapes had their pairs checked.
    verified_shapes: usize,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let (path, kind) = args.shapes();
    let exclude = args.exclude.path();
    let inputs = [args.scene.paths(exclude), vec![path]].concat();
    expect_one_stdin(&inputs)?;
    let (pool, threads) = args.work.start_threads()?;
    let finder = Finder::serial().with_threads(pool);
    let mut finder = finder.with_backend(args.work.backend())?;
    let (table, coordinates) = args.read()?;
    if !coordinates.ignored.is_empty() {
        let names = shown(&coordinates.ignored.join(","));
        message::note(format_args!(
            "note: {}: ignored columns: {names}",
            label(path)
        ));
    }
    let query = args.query(&coordinates)?;

    let shift_axes = if args.shifts { coordinates.axes } else { 0 };
    let rows = match args.emit {
        Emit::Count => Rows::Single,
        Emit::Pairs if args.shifts => Rows::Signed(2 + shift_axes),
        Emit::Pairs => Rows::Pairs(Integer::U32),
    };
    let mut writer = TableWriter::create(args.output.path(), rows, &inputs)?;
    let json = args
        .json
        .as_ref()
        .map(|path| OutputFile::create(path, &inputs));
    let json = json.transpose()?;
    let is_shared = json.as_ref().is_some_and(|json| writer.has_target_of(json));
    ensure!(!is_shared, "--output and --json name the same file");

    let started = Instant::now();
    let mut found = Found::default();
    // A count needs its pairs only if they are to be verified.
    let kept = if args.emit == Emit::Count && !args.verify {
        finder.count(Some(&table), &query, args.rows.unwrap_or(Listing::Half))
    } else {
        found.search(&mut finder, &table, &query, args.rows, args.shifts)
    };
    let kept = kept.map_err(|error| explain(error, path, &coordinates))?;
    let search_seconds = started.elapsed().as_secs_f64();
    finder.release_memory();
    let owned = args.owned.unwrap_or(table.len());
    let verified = args.verify.then(|| found.verify(&table, &query, owned));
    let summary = Summary {
        shapes: table.len(),
        dimensions: coordinates.axes,
        kept,
        rule: table.rule().to_string(),
        backend: finder.backend().name(),
        threads,
        search_seconds,
        verified_shapes: verified.transpose()?.unwrap_or(0),
    };

    match args.emit {
        Emit::Pairs => found.write(shift_axes, &mut writer)?,
        Emit::Count => writer.write([kept as u64].into_iter())?,
    }
    // The summary goes first, so that its failure leaves the larger result as it was.
    if let Some(json) = json {
        json.write_whole(serde_json::to_string_pretty(&summary)? + "\n")?;
    }
    if writer.is_closed() {
        return Ok(ExitCode::SUCCESS);
    }
    writer.finish()?;
    summary.print(kind, args.verify.then_some(owned));
    Ok(ExitCode::SUCCESS)
}

impl Args {
    fn shapes(&self) -> (&Path, Kind) {
        match (&self.boxes, &self.points) {
            (Some(path), _) => (path, Kind::Boxes),
            (_, Some(path)) => (path, Kind::Points),
            _ => unreachable!("clap requires one"),
        }
    }

    fn read(&self) -> Result<(FilterTable, Coordinates)> {
        let ((path, kind), scene) = (
            self.shapes(),
            self.scene.load(self.exclude.counting_from(0))?,
        );
        let coordinates = with_file(path, |source| {
            coordinates::parse(source, kind, scene.table.len(), &self.columns)
        })?;
        let place = |shape| format!("{}: {}", label(path), coordinates.place(shape));
        scene.expect_same_order((&coordinates.keys, &place))?;
        Ok((scene.table, coordinates))
    }

    fn query<'a>(&self, coordinates: &'a Coordinates) -> Result<Query<'a>> {
        let narrow = self.cutoff.map(|cutoff| cutoff as f32);
        let mut query = match (&coordinates.values, coordinates.axes) {
            (Values::F32(values), 2) => self.query_of::<_, 2>(values, narrow),
            (Values::F32(values), _) => self.query_of::<_, 3>(values, narrow),
            (Values::F64(values), 2) => self.query_of::<_, 2>(values, self.cutoff),
            (Values::F64(values), _) => self.query_of::<_, 3>(values, self.cutoff),
        }?;
        query = self.owned.into_iter().fold(query, Query::owned);
        query = self.max_pairs.into_iter().fold(query, Query::max_pairs);
        if self.exclude_nearest_only {
            query = query.excluding_nearest_image_only();
        }
        Ok(query)
    }

    fn query_of<'a, T: Float, const D: usize>(
        &self,
        values: &'a [T],
        cutoff: Option<T>,
    ) -> Result<Query<'a>> {
        let rows = values.as_chunks::<D>().0;
        let Some(cutoff) = cutoff else {
            let (lower, upper) = rows.split_at(rows.len() / 2);
            return Ok(Query::boxes(lower, upper));
        };
        let query = Query::points(rows, cutoff);
        if self.cell.is_empty() {
            return Ok(query);
        }
        let has_z = matches!(self.periodic, Some([.., true]));
        ensure!(
            D == 3 || !has_z,
            "--periodic names z, but the points are in 2D"
        );
        let periodic = from_fn(|axis| self.periodic.is_none_or(|axes| axes[axis]));
        Ok(query.in_cell(cell::vectors::<D>(&self.cell, periodic)?, periodic))
    }
}

impl Summary {
    /// `to_verify` is the number of shapes that a whole verification covers.
    fn print(&self, kind: Kind, to_verify: Option<usize>) {
        message::note(format_args!(
            "pairs:    {} kept, among {} {} in {}D\n\
             rule:     {}\n\
             backend:  {}, {} thread{}\n\
             speed:    {:.3} s in the search",
            self.kept,
            self.shapes,
            if kind == Kind::Boxes {
                "boxes"
            } else {
                "points"
            },
            self.dimensions,
            self.rule,
            self.backend,
            self.threads,
            if self.threads == 1 { "" } else { "s" },
            self.search_seconds,
        ));
        match to_verify {
            Some(all) if self.verified_shapes < all => message::note(format_args!(
                "verified in part: the pairs of the first {} of {all} shapes match a brute-force search; all would take too long",
                self.verified_shapes
            )),
            Some(_) => message::note("verified: every pair matches a brute-force search"),
            None => {}
        }
    }
}

/// Puts the library's error in terms of the files and the options.
fn explain(error: Error, path: &Path, coordinates: &Coordinates) -> anyhow::Error {
    match error {
        Error::BadCoordinate {
            shape,
            axis,
            problem,
            ..
        } => {
            let place = coordinates.place(shape);
            anyhow!("{}: {place}: in {}, {problem}", label(path), AXES[axis])
        }
        Error::BadArgument { name, problem, .. } => anyhow!("--{name} {problem}"),
        Error::TooManyPairs { limit, .. } => {
            anyhow!("more than the limit of {limit} pairs were found; --max-pairs sets that limit")
        }
        error => error.into(),
    }
}

const AXES: [char; 3] = ['x', 'y', 'z'];

fn axes(text: &str) -> Result<[bool; 3], &'static str> {
    let letters = text.to_lowercase().replace(',', "");
    let are_axes = !letters.is_empty() && letters.chars().all(|letter| AXES.contains(&letter));
    let axes = AXES.map(|axis| letters.contains(axis));
    are_axes
        .then_some(axes)
        .ok_or("expected letters such as xyz, xy or z")
}

fn listing_parser() -> impl TypedValueParser<Value = Listing> {
    PossibleValuesParser::new(["half", "full"]).map(|name| match &*name {
        "half" => Listing::Half,
        _ => Listing::Full,
    })
}
