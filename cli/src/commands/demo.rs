//! `pairsieve demo`.

use std::process::ExitCode;

use anyhow::{Context, Result};
use pairsieve_workloads::table::thousands;
use pairsieve_workloads::{Effort, Lineup, Measurement, Role, Scene, Series, Workload};

use crate::bench::battlefield::{Battlefield, TANKS};
use crate::bench::warn_if_unoptimised;
use crate::output;

const LONGEST_BAR: f64 = 24.0;

/// Filter a million pairs from a generated scene, verify them, and show the speed
#[derive(clap::Args)]
#[command(after_help = "Example:\n  pairsieve demo")]
pub struct Args {}

pub fn run(_: Args) -> Result<ExitCode> {
    warn_if_unoptimised();
    let field = Battlefield::new();
    let (tanks, shapes) = (
        thousands(TANKS.into()),
        thousands(field.filters.len() as u64),
    );
    output::print(format_args!(
        "Scene:        {tanks} tanks among bricks and terrain, {shapes} shapes\n"
    ))?;
    let pairs = field.candidates();
    output::print(format_args!(
        "Broad phase:  {} candidate pairs from parry's BVH\n",
        thousands(pairs.len() as u64)
    ))?;

    let lineup = Lineup::new(&[pairsieve::Backend::selected()])?;
    let benchmark =
        Workload::kept_pairs("demo", Scene::new(field.filters, pairs)).prepare(&lineup)?;
    let result = benchmark
        .context("the scene does not fit the rule")?
        .measure(Effort::FULL)?;
    output::print(summary(&result).context("a contender did not run")?)?;
    Ok(ExitCode::SUCCESS)
}

fn summary(result: &Measurement) -> Option<String> {
    let (baseline, sieve) = (result.baseline()?, result.in_role(Role::Backend).next()?);
    let line = |name: &str, series: &Series| {
        let length = LONGEST_BAR * baseline.median().min(sieve.median()) / series.median();
        let (bar, rate) = ("#".repeat(length.ceil() as usize), 1e3 / series.median());
        let milliseconds = series.median() * result.pairs as f64 / 1e6;
        format!("  {name:<22}{milliseconds:>7.2} ms {rate:>6.0} M pairs/s  {bar}\n")
    };
    let (kept, share) = (
        thousands(result.kept),
        100.0 * result.kept as f64 / result.pairs as f64,
    );
    let building = result.in_role(Role::Build).next()?.median() * result.shapes as f64 / 1e6;
    Some(format!(
        "Filter:       {kept} pairs kept ({share:.1}%), verified against the oracle\n\n{}{}\n\
         pairsieve ran at {:.1} times the loop's speed, on one thread.\n\
         Building its table, once, took {building:.2} ms.\n",
        line("scalar baseline", baseline),
        line(&format!("pairsieve ({})", sieve.name), sieve),
        result.speedup(sieve)?,
    ))
}
