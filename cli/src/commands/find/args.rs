//! The arguments of `pairsieve find`.

use std::path::{Path, PathBuf};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use pairsieve::{Engine, Listing};

use crate::commands::args::{ExcludeArg, OutputArg, WorkArgs, engine_parser, side_file_parser};
use crate::input::coordinates::Kind;

/// Find the boxes that overlap, or the points that are near, and keep the pairs that may collide
#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("shapes").required(true))]
#[command(group = clap::ArgGroup::new("reach").conflicts_with("boxes"))]
#[command(after_help = "Examples:
  pairsieve find --points run.lammpstrj --cutoff 3.5 --between 1 2,3 --ids --distances
  pairsieve find --points grains.csv --radii radius --cell 10,10,30 --periodic xy --shifts
  pairsieve find filters.csv --boxes boxes.npy -o kept.npy")]
pub struct Args {
    /// A table or JSON with a filter for each shape, or a saved scene [default: any filter columns beside the coordinates]
    pub filters: Option<PathBuf>,
    /// Ignore the filter columns beside the coordinates
    #[arg(long, conflicts_with_all = ["filters", "engine", "layers"])]
    pub no_filters: bool,
    /// Use this engine's rule, field widths and defaults [default: the rule of Matter.js and Box2D, at 64 bits]
    #[arg(long, value_name = "NAME", value_parser = engine_parser(), ignore_case = true)]
    pub engine: Option<Engine>,
    /// A file of named layers, or Unity's layer matrix, so that a shape can give a `layer` in place of its masks
    #[arg(long, value_name = "FILE")]
    pub layers: Option<PathBuf>,
    /// One box a shape, lower bounds first: .npy or 4 or 6 columns of text; - is standard input
    #[arg(long, value_name = "FILE", group = "shapes")]
    boxes: Option<PathBuf>,
    /// One point a shape: XYZ, a LAMMPS dump, a table or .npy; - is standard input
    #[arg(long, value_name = "FILE", group = "shapes", requires = "reach")]
    points: Option<PathBuf>,
    /// The columns of the coordinates, by name or by number from 1; for boxes, the lower corner first
    #[arg(long, value_name = "X,Y,Z", value_delimiter = ',')]
    pub columns: Vec<String>,
    /// Pair the points that are at most this far apart
    #[arg(long, value_name = "R", group = "reach", allow_negative_numbers = true)]
    pub cutoff: Option<f64>,
    /// Pair the spheres that touch, with radii from this column, by name or by number from 1
    #[arg(long, value_name = "COLUMN", group = "reach")]
    pub radii: Option<String>,
    /// The same with a column of diameters
    #[arg(long, value_name = "COLUMN", group = "reach")]
    pub diameters: Option<String>,
    /// Leave out the boxes or spheres that only touch, and the points exactly the cutoff apart
    #[arg(long)]
    pub strict: bool,
    /// Pair only a shape of A with one of B. Each lists types or elements, as in O,H, or is COLUMN=VALUES
    #[arg(long, num_args = 2, value_names = ["A", "B"], conflicts_with = "owned", action = clap::ArgAction::Set)]
    pub between: Vec<String>,
    /// A periodic cell: one length, a length for each axis, or its vectors one after the other [default: the file's]
    #[arg(long, value_name = "NUMBERS", conflicts_with = "boxes")]
    #[arg(value_delimiter = ',', num_args = 1.., allow_negative_numbers = true)]
    pub cell: Vec<f64>,
    /// The cell's periodic vectors, such as xy for the first two, or none [default: all of --cell, or the file's]
    #[arg(long, value_name = "AXES", value_parser = axes, conflicts_with = "boxes")]
    pub periodic: Option<[bool; 3]>,
    /// After each pair, write the cells by which its second point is shifted
    #[arg(long, conflicts_with = "boxes")]
    pub shifts: bool,
    /// At the end of each line, write the distance
    #[arg(long, conflicts_with = "boxes")]
    pub distances: bool,
    /// Write the file's ids, or the values of this column, in place of indices from 0
    #[arg(long, value_name = "COLUMN", require_equals = true)]
    pub ids: Option<Option<String>>,
    /// Start each line with this [default: the frame, if the file has several]
    #[arg(long, value_enum, value_name = "WHAT")]
    pub label: Option<Label>,
    /// Let bodies and exclusions drop only the nearest image of a pair
    #[arg(long, conflicts_with = "boxes")]
    pub exclude_nearest_only: bool,
    /// Treat all but the first N shapes as ghosts, which never pair with each other
    #[arg(long, value_name = "N")]
    pub owned: Option<usize>,
    /// Fail once more than N pairs are kept [default: 1000000000]
    #[arg(long, value_name = "N")]
    pub max_pairs: Option<usize>,
    /// Group the pairs by their first shape, as a neighbour list; a full one has each pair both ways
    #[arg(long, value_name = "LIST", value_parser = listing_parser())]
    pub rows: Option<Listing>,
    #[command(flatten)]
    pub output: OutputArg,
    /// What to write
    #[arg(long, value_enum, value_name = "FORM", default_value_t = Emit::Pairs)]
    pub emit: Emit,
    /// Write the summary to this file as JSON
    #[arg(long, value_name = "FILE", value_parser = side_file_parser())]
    pub json: Option<PathBuf>,
    #[command(flatten)]
    pub exclude: ExcludeArg,
    #[command(flatten)]
    pub work: WorkArgs,
    /// Check the result against a brute-force search; of a large scene, only the pairs of its first shapes
    #[arg(long)]
    pub verify: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Emit {
    /// The kept pairs
    Pairs,
    /// How many pairs are kept
    Count,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Label {
    /// The frame's place in the file, from 0
    Frame,
    /// The timestep that the file gives it
    Timestep,
}

impl Args {
    pub fn shapes(&self) -> (&Path, Kind) {
        match (&self.boxes, &self.points) {
            (Some(path), _) => (path, Kind::Boxes),
            (_, Some(path)) => (path, Kind::Points),
            _ => unreachable!("clap requires one"),
        }
    }

    pub fn inputs(&self) -> Vec<&Path> {
        let (filters, layers) = (self.filters.as_deref(), self.layers.as_deref());
        let paths = [filters, layers, self.exclude.path(), Some(self.shapes().0)];
        paths.into_iter().flatten().collect()
    }

    /// The column of radii or of diameters.
    pub fn sizes(&self) -> Option<&String> {
        self.radii.as_ref().or(self.diameters.as_ref())
    }
}

pub const AXES: [char; 3] = ['x', 'y', 'z'];

fn axes(text: &str) -> Result<[bool; 3], &'static str> {
    let letters = text.to_lowercase().replace(',', "");
    let are_axes = !letters.is_empty() && letters.chars().all(|letter| AXES.contains(&letter));
    let are_axes = are_axes || letters == "none";
    let axes = AXES.map(|axis| letters.contains(axis));
    are_axes
        .then_some(axes)
        .ok_or("expected letters such as xyz, xy or z, or `none`")
}

fn listing_parser() -> impl TypedValueParser<Value = Listing> {
    PossibleValuesParser::new(["half", "full"]).map(|name| match &*name {
        "half" => Listing::Half,
        _ => Listing::Full,
    })
}
