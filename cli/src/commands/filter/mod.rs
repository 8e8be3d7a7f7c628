//! `pairsieve filter`.

mod outcome;
mod report;

use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Instant;

use anyhow::{Context, Result};
use pairsieve::{Backend, Sieve};

use super::args::{ExcludeArg, SceneArgs, backend_parser, expect_one_stdin};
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
    /// Write to this file, not to standard output: an array if it ends in .npy, otherwise text
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    /// What to write
    #[arg(long, value_enum, value_name = "FORM", default_value_t = Emit::Pairs)]
    emit: Emit,
    #[command(flatten)]
    exclude: ExcludeArg,
    /// Force a backend [default: the one that `pairsieve info` shows as selected]
    #[arg(long, value_name = "NAME", value_parser = backend_parser(), ignore_case = true)]
    backend: Option<Backend>,
    /// Filter on this many threads [default: one a core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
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
    let (mut sieve, threads) = args.sieve()?;
    let scene = args.scene.load(exclude)?;
    let mut reader = PairReader::open(&args.pairs, scene.table.len())?;
    let mut writer =
        TableWriter::create(args.output(), args.emit.rows(reader.index_type()), &inputs)?;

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
    fn output(&self) -> Option<&std::path::Path> {
        self.output
            .as_deref()
            .filter(|path| path.as_os_str() != "-")
    }

    /// The sieve, and the number of its threads.
    fn sieve(&self) -> Result<(Sieve, usize)> {
        let (sieve, threads) = if self.threads == Some(1) {
            (Sieve::serial(), 1)
        } else {
            let pool =
                rayon::ThreadPoolBuilder::new().num_threads(self.threads.map_or(0, usize::from));
            pool.build_global()
                .context("cannot start threads; try --threads 1")?;
            (Sieve::parallel(), rayon::current_num_threads())
        };
        Ok((
            sieve.with_backend(self.backend.unwrap_or_else(Backend::selected))?,
            threads,
        ))
    }

    /// Filters block after block, until the pairs end or nobody reads the result any more.
    fn stream(
        &self,
        scene: &Scene,
        sieve: &mut Sieve,
        reader: &mut PairReader,
        writer: &mut TableWriter,
    ) -> Result<Totals> {
        let fills_terminal =
            self.output().is_none() && self.emit != Emit::Count && io::stdout().is_terminal();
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
