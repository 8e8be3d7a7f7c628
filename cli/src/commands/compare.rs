//! `pairsieve compare`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Result;

use super::args::side_file_parser;
use crate::bench::chart::Chart;
use crate::bench::comparison::{Comparison, Run};
use crate::bench::listing::Listing;
use crate::bench::report::Report;
use crate::message::{self, label};
use crate::output::{self, OutputFile};

/// Put the results of several machines or builds side by side
#[derive(clap::Args)]
#[command(after_help = "Example:\n  pairsieve compare laptop.json server.json --svg both.svg")]
pub struct Args {
    /// Files from `pairsieve bench --json`; the others are compared with the first
    #[arg(value_name = "RESULT.json", required = true)]
    results: Vec<PathBuf>,
    /// List every contender of every workload, not only a summary
    #[arg(long)]
    all: bool,
    /// Save a chart: of each file's selected backend, or of every backend if there is one file
    #[arg(long, value_name = "OUT", value_parser = side_file_parser())]
    svg: Option<PathBuf>,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let inputs: Vec<&Path> = args.results.iter().map(PathBuf::as_path).collect();
    output::refuse_stdout(&inputs)?;
    let read = |path: &PathBuf| {
        Ok(Run {
            file: label(path),
            report: Report::read(path)?,
        })
    };
    let runs = args.results.iter().map(read).collect::<Result<Vec<_>>>()?;
    let comparison = Comparison::new(&runs)?;
    if let Some(path) = &args.svg {
        let chart = match &runs[..] {
            [only] => Chart::of_report(&only.report),
            _ => Chart::of_comparison(&comparison),
        };
        OutputFile::create(path, &inputs)?.write_whole(chart.to_svg()?)?;
    }
    output::print(Listing {
        comparison: &comparison,
        is_whole: args.all,
    })?;
    for name in &comparison.different {
        message::note(format_args!(
            "warning: left out {name}, whose shapes or pairs differ between the files"
        ));
    }
    if comparison.missing > 0 {
        message::note(format_args!(
            "note: workloads left out because some file lacks them: {}",
            comparison.missing
        ));
    }
    Ok(ExitCode::SUCCESS)
}
