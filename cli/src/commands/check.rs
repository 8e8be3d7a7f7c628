//! `pairsieve check`.

use std::process::ExitCode;

use pairsieve::Severity;

use super::args::SceneArgs;
use crate::{escape, message, output};

/// Find likely mistakes in a filters file
#[derive(clap::Args)]
#[command(
    after_help = "A warning makes the exit status 1. A note, which sound scenes have too, leaves it 0.

Example:
  pairsieve check filters.csv --engine planck"
)]
pub struct Args {
    #[command(flatten)]
    scene: SceneArgs,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    output::refuse_stdout(&args.scene.paths(None))?;
    let scene = args.scene.load(None)?;
    let findings = pairsieve::check(&scene.table, scene.report_names());
    for finding in &findings {
        let first = scene.place(finding.shapes()[0]);
        output::print(format_args!(
            "{finding}\n  first: {}\n\n",
            escape::terminal(&first)
        ))?;
    }
    let is_warning = |finding: &&pairsieve::Finding| finding.severity() != Severity::Note;
    let warnings = findings.iter().filter(is_warning).count();
    message::note(format_args!(
        "{} and {} in {} ({})",
        counted(warnings, "warning"),
        counted(findings.len() - warnings, "note"),
        counted(scene.table.len(), "shape"),
        scene.table.rule(),
    ));
    Ok(if warnings == 0 {
        ExitCode::SUCCESS
    } else {
        ExitCode::FAILURE
    })
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
