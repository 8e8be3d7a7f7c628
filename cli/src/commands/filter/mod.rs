//! `pairsieve filter`.

mod outcome;
mod report;

use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use pairsieve::Sieve;

use super::args::{ExcludeArg, OutputArg, SceneArgs, WorkArgs, expect_one_stdin};
use crate::input::pairs::{self, Form};
use crate::input::with_file;
use crate::message::{self, label};
use crate::npy::Integer;
use crate::output::{TableWriter, progress};
use crate::scene::Scene;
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
    /// Candidate pairs of shape indices: text, .npy, .npz, Matrix Market or a LAMMPS dump; - is standard input
    pairs: PathBuf,
    /// The pairs count shapes from 1, and so does the output. Matrix Market and LAMMPS dumps imply this
    #[arg(long)]
    one_based: bool,
    /// The two columns or arrays that hold the pair, by name or by number from 1
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    columns: Vec<String>,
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
    let inputs = [args.scene.paths(args.exclude.path()), vec![&args.pairs]].concat();
    expect_one_stdin(&inputs)?;
    let (pool, threads) = args.work.start_threads()?;
    let sieve = Sieve::serial().with_threads(pool);
    let mut sieve = sieve.with_backend(args.work.backend())?;
    let scene = args
        .scene
        .load(args.exclude.counting_from(args.one_based.into()))?;
    let mut writer =
        TableWriter::create(args.output.path(), args.emit.rows(Integer::U32), &inputs)?;

    let totals = args.stream(&scene, &mut sieve, &mut writer)?;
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
    fn stream(&self, scene: &Scene, sieve: &mut Sieve, writer: &mut TableWriter) -> Result<Totals> {
        let fills_terminal =
            self.output.path().is_none() && self.emit != Emit::Count && io::stdout().is_terminal();
        let (mut outcome, mut totals, mut bar) = (Outcome::new(self.emit), Totals::default(), None);
        let mut filter = |block: &[[u32; 2]], form: &Form| {
            if totals.pairs == 0 {
                self.accept(block, form, scene)?;
                writer.set_rows(self.emit.rows(form.index_type.unwrap_or(Integer::U32)));
            } else if !fills_terminal {
                bar.get_or_insert_with(|| progress(form.total))
                    .set_position(totals.pairs);
            }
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
            outcome.write(block.len(), totals.pairs, form.base, writer)?;
            totals.pairs += block.len() as u64;
            totals.kept += kept as u64;
            Ok(!writer.is_closed())
        };
        // An error of ours is no fault of the pairs file, so it does not pass through the reader.
        let mut last: Result<bool> = Ok(true);
        let mut take = |block: &[[u32; 2]], form: &Form| {
            last = filter(block, form);
            ensure!(matches!(last, Ok(true)), "stopped");
            Ok(())
        };
        let options = pairs::Options {
            shapes: scene.table.len().try_into()?,
            base: self.one_based.into(),
            columns: &self.columns,
            name: message::file_name(&self.pairs),
        };
        let read = with_file(&self.pairs, |source| {
            pairs::read(source, options, &mut take)
        });
        if last? {
            read?;
        }
        Ok(totals)
    }

    /// Refuses pairs that do not number the same things as the other files.
    fn accept(&self, first_block: &[[u32; 2]], form: &Form, scene: &Scene) -> Result<()> {
        let file = label(&self.pairs);
        let is_unsure = scene.has_unsure_exclusions && self.exclude.exclude_base.is_none();
        ensure!(
            form.base == 0 || !is_unsure,
            "{file} counts shapes from 1, and the exclusions may too; add --exclude-base 0 or --exclude-base 1"
        );
        let mut bodies = scene.file.shapes.iter().map(|shape| shape.body).zip(0..);
        ensure!(
            !form.is_of_bodies
                || bodies.all(|(body, index)| [-1, index + i64::from(form.base)].contains(&body)),
            "{file}: the header speaks of bodies, but pairs are of shapes; if these are, head the columns `a` and `b`"
        );
        for key in &scene.file.keys {
            let checked =
                key.expect_rows(first_block.as_flattened(), form.base, Some("--one-based"));
            checked.with_context(|| format!("{file}, with {}", label(&self.scene.filters)))?;
        }
        if let Some(doubt) = &form.doubt {
            message::note(format_args!("note: {file}: {doubt}"));
        }
        Ok(())
    }
}
