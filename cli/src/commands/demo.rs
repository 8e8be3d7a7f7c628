//! `pairsieve demo`.

use std::process::ExitCode;

use anyhow::Result;

use crate::bench::warn_if_unoptimised;
use crate::output;

/// Find, track and filter the pairs of generated scenes, verify them, and show the speed
#[derive(clap::Args)]
#[command(after_help = "Example:\n  pairsieve demo")]
pub struct Args {}

pub fn run(_: Args) -> Result<ExitCode> {
    warn_if_unoptimised();
    pairsieve_workloads::demo(|text| output::print(text))?;
    Ok(ExitCode::SUCCESS)
}
