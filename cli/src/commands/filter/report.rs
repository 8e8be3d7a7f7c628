//! What `filter` says about a run on standard error.

use std::time::Duration;

use pairsieve::oracle::Line;
use pairsieve::{Backend, Breakdown, Kind};

use crate::message::shown;
use crate::scene::Scene;

/// The most pairs of kinds that a breakdown lists.
const MAX_KINDS: usize = 10;

/// Sums over the blocks of a run.
#[derive(Default)]
pub struct Totals {
    pub pairs: u64,
    pub kept: u64,
    /// The time in the filter itself, without reading and writing.
    pub filtering: Duration,
    pub breakdown: Breakdown,
}

pub fn summary(
    totals: &Totals,
    scene: &Scene,
    backend: Backend,
    threads: usize,
    elapsed: Duration,
) -> String {
    let Totals {
        pairs,
        kept,
        filtering,
        ..
    } = *totals;
    let rate = pairs as f64 / filtering.as_secs_f64().max(1e-9) / 1e6;
    format!(
        "pairs:    {pairs} in, {kept} kept ({})\n\
         rule:     {}\n\
         backend:  {backend}, {threads} thread{}\n\
         speed:    {rate:.1} million pairs per second in the filter; {:.2} s in all, with the files",
        percent(kept, pairs),
        scene.table.rule(),
        if threads == 1 { "" } else { "s" },
        elapsed.as_secs_f64(),
    )
}

pub fn breakdown(breakdown: &Breakdown, scene: &Scene) -> String {
    let width = breakdown.pairs().to_string().len();
    let row = |count, what| {
        format!(
            "  {count:>width$}  {:>6}  {what}",
            percent(count, breakdown.pairs())
        )
    };
    let dropped = Line::ALL
        .iter()
        .map(|&line| (breakdown.dropped_by(line), line));
    let dropped: Vec<_> = dropped.filter(|&(count, _)| count > 0).collect();
    if dropped.is_empty() {
        return "no pair was dropped".into();
    }
    let mut rows = vec!["dropped by each line of the rule:".to_owned()];
    rows.extend(
        dropped
            .into_iter()
            .map(|(count, line)| row(count, line.to_string())),
    );

    let caveat = if breakdown.is_exact() {
        ""
    } else {
        " (too many kinds to count exactly)"
    };
    rows.push(format!("kinds with the most dropped pairs{caveat}:"));
    rows.extend(breakdown.kinds().iter().take(MAX_KINDS).map(|kinds| {
        row(
            kinds.dropped,
            format!(
                "{} against {}",
                describe(kinds.first, scene),
                describe(kinds.second, scene)
            ),
        )
    }));
    rows.join("\n")
}

/// A kind by its layer, or else by its masks and the name of its first shape.
fn describe(kind: Kind, scene: &Scene) -> String {
    let is_of_kind = |&index: &usize| {
        scene.table.shape(index).is_some_and(|shape| {
            let has_masks =
                (shape.filter.category, shape.filter.mask) == (kind.category, kind.mask);
            if scene.table.rule().layer_matrix().is_some() {
                shape.layer == kind.layer
            } else {
                has_masks
            }
        })
    };
    let mut shapes = (0..scene.table.len()).filter(is_of_kind);
    let first = shapes.next();
    if let Some(layer) = first.and_then(|shape| scene.layer_name(shape)) {
        // Layers that behave alike may share their masks.
        let is_shared = shapes.any(|shape| scene.layer_name(shape) != Some(layer));
        return format!(
            "layer {}{}",
            shown(layer),
            if is_shared { " and its like" } else { "" }
        );
    }
    let example = first
        .and_then(|shape| scene.name(shape))
        .map(|name| format!(", like {}", shown(name)));
    format!(
        "(category {:#x}, mask {:#x}{})",
        kind.category,
        kind.mask,
        example.unwrap_or_default()
    )
}

fn percent(part: u64, whole: u64) -> String {
    format!("{:.1}%", 100.0 * part as f64 / whole.max(1) as f64)
}
