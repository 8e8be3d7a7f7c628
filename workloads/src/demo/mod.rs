//! The first result that a newcomer sees. It is here so that it can run without the program.

mod battlefield;

use std::fmt::Arguments;
use std::sync::Arc;

use anyhow::{Context, Result};
use battlefield::{Battlefield, TANKS};
use pairsieve::{Backend, Finder};

use crate::table::thousands;
use crate::{
    AnyCourse, Effort, Lineup, Measurement, Role, STEPS, Scene, SearchEntry, Series, Workload,
};

type Print = fn(Arguments) -> Result<()>;

const LONGEST_BAR: f64 = 24.0;
const MOVING_PERCENT: u32 = 1;
const ABSENT: &str = "a contender did not run";

/// Finds, tracks and filters the pairs of generated scenes, verifies them, and gives `print` their speed.
pub fn demo(print: Print) -> Result<()> {
    let field = Battlefield::new();
    let (tanks, shapes) = (
        thousands(TANKS.into()),
        thousands(field.filters.len() as u64),
    );
    print(format_args!(
        "Scene:   {tanks} tanks among bricks and terrain, {shapes} shapes\n\n"
    ))?;
    find(&field, print)?;
    track(print)?;
    filter(field, print)
}

fn find(field: &Battlefield, print: Print) -> Result<()> {
    let mut entry = SearchEntry::new("demo", Arc::new(field.search()))?;
    entry.add_baselines()?;
    entry.add_finder(Finder::serial(), 1)?;
    let result = entry.close().measure(Effort::QUICK)?;
    print(format_args!(
        "Find:    from boxes to {} kept pairs, verified against a plain search\n{}\n",
        thousands(result.kept),
        bars(&result).context(ABSENT)?
    ))
}

/// On a smaller scene, as its baseline searches at every step.
fn track(print: Print) -> Result<()> {
    let name = format!("track/pile/20000/{MOVING_PERCENT}");
    let result = AnyCourse::named(&name)?
        .against_baseline(&name, Backend::selected())?
        .measure(Effort::QUICK)?;
    let ours = result.in_role(Role::Backend).next().context(ABSENT)?;
    print(format_args!(
        "Track:   the pairs that began and ended as {MOVING_PERCENT}% of a pile of {} boxes move, verified against the finder\n{}  \
         These are means of {STEPS} steps. The tracker's slowest took {:.2} ms.\n\n",
        thousands(result.shapes),
        bars(&result).context(ABSENT)?,
        result.slowest_milliseconds(ours).context(ABSENT)?
    ))
}

fn filter(field: Battlefield, print: Print) -> Result<()> {
    let pairs = field.candidates()?;
    let lineup = Lineup::new(&[Backend::selected()])?;
    let result = Workload::kept_pairs("demo", Scene::new(field.filters, pairs))
        .prepare(&lineup)?
        .context("the scene does not fit the rule")?
        .measure(Effort::FULL)?;
    let building = result.in_role(Role::Build).next().context(ABSENT)?;
    print(format_args!(
        "Filter:  {} candidate pairs from an unfiltered search to {} kept, verified against the oracle\n{}\n\
         All ran on one thread. Building pairsieve's table, once, took {:.2} ms.\n",
        thousands(result.pairs),
        thousands(result.kept),
        bars(&result).context(ABSENT)?,
        building.median() * result.shapes as f64 / 1e6
    ))
}

/// A line for the fastest baseline and one for the library. The longer bar is the faster.
fn bars(result: &Measurement) -> Option<String> {
    let (baseline, ours) = (result.baseline()?, result.in_role(Role::Backend).next()?);
    let line = |name: &str, series: &Series| {
        let length = LONGEST_BAR * baseline.median().min(ours.median()) / series.median();
        let (bar, time) = (
            "#".repeat(length.ceil() as usize),
            result.milliseconds(series),
        );
        let speedup = baseline.median() / series.median();
        format!("  {name:<22}{time:>7.2} ms {speedup:>5.1}x  {bar}\n")
    };
    let library = if result.is_tracked() {
        "tracker"
    } else {
        "pairsieve"
    };
    Some(line(&baseline.name, baseline) + &line(&format!("{library} ({})", ours.name), ours))
}
