//! Filters as further columns of a file of coordinates.

use anyhow::{Context, Result};
use pairsieve::{Engine, Layers};

use super::collector::Collector;
use super::shapes::Shapes;
use super::spelling::{Field, Meaning};

/// Whether `name` is that of a field that decides verdicts, or a near miss of one.
pub fn is_field(name: &str) -> bool {
    matches!(Meaning::of(name), Meaning::Exact(spelling) | Meaning::Typo(spelling)
        if !matches!(spelling.1, Field::Name | Field::Label))
}

/// A shape for each of `lines`, whose value under `names[k]` is `cell(shape, k)`.
pub fn from_columns<'a>(
    names: &[&'a str],
    lines: impl Iterator<Item = u64>,
    cell: impl Fn(usize, usize) -> &'a str,
    engine: Option<Engine>,
    layers: Option<&Layers>,
) -> Result<Shapes> {
    let mut collector = Collector::new(engine, layers);
    let assigned = collector.file.fields.assign(names)?;
    let outcome = lines.enumerate().try_for_each(|(shape, line)| {
        let cells =
            (0..names.len()).filter_map(|at| Some((assigned[at]?, names[at], cell(shape, at))));
        let pushed = collector.push(line, cells);
        pushed.with_context(|| collector.place(line))
    });
    collector.finish(outcome)
}
