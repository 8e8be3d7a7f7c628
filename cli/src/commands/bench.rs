//! `pairsieve bench`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Result, ensure};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use pairsieve::Backend;
use pairsieve_workloads::{Benchmark, Effort, Lineup, Trace, Workload, catalog, select, table};

use super::args::{backend_parser, side_file_parser};
use crate::bench::chart::Chart;
use crate::bench::noise::Watch;
use crate::bench::report::Report;
use crate::bench::score::Score;
use crate::bench::warn_if_unoptimised;
use crate::input::with_file;
use crate::output::{self, OutputFile};
use crate::{message, npy};

/// Score this machine, and measure each backend beside a scalar baseline
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  pairsieve bench --quick\n  \
    pairsieve bench --trace traces/tanks --json laptop.json --svg laptop.svg\n  \
    pairsieve bench --only '^score/' --threads 1,2,4\n  \
    pairsieve bench --only 'scene/.*/mask' --backend portable")]
pub struct Args {
    /// Run only the score and the main workloads, in about 20 seconds
    #[arg(long)]
    quick: bool,
    /// Also measure a folder with filters.csv, pairs.npy and optionally keep.npy (repeatable)
    #[arg(long, value_name = "DIR")]
    trace: Vec<PathBuf>,
    /// Run only the workloads whose name matches this regular expression (repeatable)
    #[arg(long, value_name = "PATTERN")]
    only: Vec<String>,
    /// Measure this backend and not every usable one (repeatable)
    #[arg(long, value_name = "NAME", value_parser = backend_parser(), ignore_case = true)]
    backend: Vec<Backend>,
    /// The numbers of threads to measure beside one [default: powers of two, and all of this machine's]
    #[arg(long, value_name = "N,N,...", value_delimiter = ',', value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Vec<u16>,
    /// Print the workloads' names and run nothing
    #[arg(long, conflicts_with_all = ["json", "svg"])]
    list: bool,
    /// Save the raw samples, the machine and the build, for `pairsieve compare`
    #[arg(long, value_name = "OUT", value_parser = side_file_parser())]
    json: Option<PathBuf>,
    /// Save a chart
    #[arg(long, value_name = "OUT", value_parser = side_file_parser())]
    svg: Option<PathBuf>,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let inputs: Vec<_> = args
        .trace
        .iter()
        .flat_map(|folder| Trace::files(folder))
        .collect();
    let inputs: Vec<&Path> = inputs.iter().map(PathBuf::as_path).collect();
    output::refuse_stdout(&inputs)?;
    let lineup =
        Lineup::new(&args.backend)?.with_threads(args.threads.iter().map(|&count| count.into()));
    // The reader of traces would trust these headers.
    let is_array = |path: &&&Path| path.extension() == Some("npy".as_ref()) && path.is_file();
    for path in inputs.iter().filter(is_array) {
        with_file(path, |mut source| npy::read_header(&mut source))?;
    }
    let traces = args
        .trace
        .iter()
        .map(|folder| Trace::load(folder))
        .collect::<Result<Vec<_>>>()?;
    let mut workloads = select(catalog(&traces)?, &args.only)?;
    // A workload that was asked for by name runs even if a quick run would leave it out.
    workloads.retain(|workload| workload.is_quick || !args.quick || !args.only.is_empty());
    if args.list {
        workloads
            .iter()
            .try_for_each(|workload| output::print(format_args!("{}\n", workload.name)))?;
        return Ok(ExitCode::SUCCESS);
    }

    // Opened first, so that a bad path fails before the run and not after it.
    let create = |path: &Option<PathBuf>| {
        path.as_deref()
            .map(|path| OutputFile::create(path, &inputs))
            .transpose()
    };
    let (json, svg) = (create(&args.json)?, create(&args.svg)?);
    if let (Some(json), Some(svg)) = (&json, &svg) {
        ensure!(
            !json.has_target_of(svg),
            "--json and --svg name the same file"
        );
    }

    let mut report = Report::new(&traces, args.quick);
    measure(&workloads, &lineup, &mut report)?;
    // The samples go first, as the chart can be drawn from them again.
    if let Some(file) = json {
        file.write_whole(report.to_json()?)?;
    }
    if let Some(file) = svg {
        file.write_whole(Chart::of_report(&report).to_svg()?)?;
    }
    Ok(ExitCode::SUCCESS)
}

/// Prints each result as it comes, and adds it to `report`.
fn measure(workloads: &[Workload], lineup: &Lineup, report: &mut Report) -> Result<()> {
    warn_if_unoptimised();
    let Report {
        machine,
        build,
        selected,
        ..
    } = &*report;
    output::print(format_args!(
        "{machine}\n{build}; selects {selected}\n\n{}",
        table::HEADING
    ))?;

    let effort = if report.quick {
        Effort::QUICK
    } else {
        Effort::FULL
    };
    // Redrawn between workloads only: a ticking thread would disturb the timings.
    let progress = ProgressBar::new(workloads.len() as u64)
        .with_style(ProgressStyle::with_template(
            "{bar:30} {pos}/{len} {wide_msg}",
        )?)
        .with_finish(ProgressFinish::AndClear);
    let (scored, others): (Vec<_>, Vec<_>) =
        workloads.iter().partition(|workload| workload.is_scored());
    let mut watch = Watch::start();
    // The score's workloads take turns, so that each is sampled over several seconds.
    for turn in others.chunks(1).chain([&scored[..]]) {
        progress.set_message(
            turn.first()
                .map(|first| first.name.clone())
                .unwrap_or_default(),
        );
        let prepared = turn
            .iter()
            .filter_map(|workload| workload.prepare(lineup).transpose());
        for result in
            Benchmark::measure_together(prepared.collect::<Result<_>>()?, effort, || watch.probe())?
        {
            progress.suspend(|| output::print(&result))?;
            report.results.push(result);
        }
        progress.inc(turn.len() as u64);
    }
    drop(progress);
    let noise = *report.noise.insert(watch.finish());
    report.score = Score::of(&report.results, report.machine.threads);
    if let Some(score) = &report.score {
        output::print(format_args!("\n{score}"))?;
    }
    if noise.busy {
        message::note(format_args!(
            "warning: the machine was busy, so these figures are low or unsteady: {noise}"
        ));
    }
    ensure!(
        !report.results.is_empty(),
        "nothing was measured: the engines cannot express the filters of these traces"
    );
    Ok(())
}
