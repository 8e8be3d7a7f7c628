//! `pairsieve filter`.

mod outcome;
mod report;

use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Instant;

use anyhow::Result;
use pairsieve::Sieve;

use super::args::{ExcludeArg, OutputArg, SceneArgs, WorkArgs, expect_one_stdin};
use crate::input::pairs::PairReader;
use crate::input::scene::Scene;
use crate::message::{self, label};
use crate::output::{Progress, TableWriter};
use outcome::{Emit, Outcome};
use report::Totals;

/// Keep the pairs that may collide, in their order
#[derive(clap::Args)]
#[command(after_help = "Examples:
  pairsieve filter filters.csv pairs.npy -o kept.npy
  pairsieve filter geoms.json pairs.txt --engine mujoco --emit count --breakdown")]
pub struct Args {
    #[command(flatten)]
    scene: SceneArgs,
    /// Candidate pairs of shape indices: .npy or two columns of text; - is standard input
    pairs: PathBuf,
    #[command(flatten)]
    output: OutputArg,
    /// What to write
    #[arg(long, value_enum, value_name = "FORM", default_value_t = Emit::Pairs)]
    emit: Emit,
    #[command(flatten)]
    exclude: ExcludeArg,
    #[command(flatten)]
    work: WorkArgs,
    /// Check every verdict against the plain reference implementation
    #[arg(long)]
    verify: bool,
    /// Report what dropped the pairs: each line of the rule, and the kinds of filter
    #[arg(long)]
    breakdown: bool,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let started = Instant::now();
    let exclude = args.exclude.exclude.as_deref();
    let inputs = [args.scene.paths(exclude), vec![&args.pairs]].concat();
    expect_one_stdin(&inputs)?;
    let threads = args.work.start_threads()?;
    let sieve = if threads == 1 {
        Sieve::serial()
    } else {
        Sieve::parallel()
    };
    let mut sieve = sieve.with_backend(args.work.backend())?;
    let scene = args.scene.load(exclude)?;
    let mut reader = PairReader::open(&args.pairs, scene.table.len())?;
    let mut writer = TableWriter::create(
        args.output.path(),
        args.emit.rows(reader.index_type()),
        &inputs,
    )?;

    let totals = args.stream(&scene, &mut sieve, &mut reader, &mut writer)?;
    if writer.is_closed() {
        return Ok(ExitCode::SUCCESS);
    }
    if args.emit == Emit::Count {
        writer.write([totals.kept].into_iter())?;
    }
    writer.finish()?;
    if totals.pairs == 0 {
        message::note(format_args!(
            "warning: {}: there are no pairs",
            label(&args.pairs)
        ));
    }

    message::note(report::summary(
        &totals,
        &scene,
        sieve.backend(),
        threads,
        started.elapsed(),
    ));
    if args.verify {
        message::note("verified: every verdict matches the oracle");
    }
    if args.breakdown {
        message::note(report::breakdown(&totals.breakdown, &scene));
    }
    Ok(ExitCode::SUCCESS)
}

impl Args {
    /// Filters block after block, until the pairs end or nobody reads the result any more.
    fn stream(
        &self,
        scene: &Scene,
        sieve: &mut Sieve,
        reader: &mut PairReader,
        writer: &mut TableWriter,
    ) -> Result<Totals> {
        let fills_terminal =
            self.output.path().is_none() && self.emit != Emit::Count && io::stdout().is_terminal();
        let mut progress = Progress::new(reader.total(), !fills_terminal);
        let mut outcome = Outcome::new(self.emit);
        let mut totals = Totals::default();
        while !writer.is_closed()
            && let Some(block) = reader.next_block()?
        {
            let started = Instant::now();
            let kept = outcome.decide(sieve, &scene.table, block)?;
            totals.filtering += started.elapsed();
            if self.verify {
                outcome.verify(kept, &scene.table, block, totals.pairs)?;
            }
            if self.breakdown {
                totals
                    .breakdown
                    .merge(&sieve.breakdown(&scene.table, block)?);
            }
            outcome.write(block.len(), totals.pairs, writer)?;
            totals.pairs += block.len() as u64;
            totals.kept += kept as u64;
            progress.update(totals.pairs);
        }
        Ok(totals)
    }
}
