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
    let mut warnings = findings.iter().filter(is_warning).count();
    let mut notes = findings.len() - warnings;
    // A part that kept the default filter is ordinary. One that was given its own was meant to use it.
    let default = scene.table.rule().default_filter();
    for (kind, count, is_default) in [
        ("warning", &mut warnings, false),
        ("note", &mut notes, true),
    ] {
        let mut parts = scene
            .file
            .overruled
            .iter()
            .filter(|(_, own)| (*own == default) == is_default);
        if let Some(&(first, _)) = parts.next() {
            let (remark, place) = (
                scene.ignored_filter(first).unwrap_or_default(),
                scene.place(first),
            );
            let parts = counted(parts.count() + 1, "such part");
            output::print(format_args!(
                "{kind}: {remark}\n  first of {parts}: {}\n\n",
                escape::terminal(&place)
            ))?;
            *count += 1;
        }
    }
    message::note(format_args!(
        "{} and {} in {} ({})",
        counted(warnings, "warning"),
        counted(notes, "note"),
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
