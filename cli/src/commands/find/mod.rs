//! `pairsieve find`.

mod args;
mod cell;
mod filters;
mod found;
mod ids;
mod place;
mod search;
mod selection;
mod summary;
mod write;

use std::cell::RefCell;
use std::collections::HashMap;
use std::process::ExitCode;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use pairsieve::{Finder, Listing};

use super::args::expect_one_stdin;
use crate::input::coordinates::{self, Frame, Request};
use crate::input::with_file;
use crate::message::{self, is_stdin, label, shown};
use crate::output::{OutputFile, Rows, TableWriter, frame_progress};
pub use args::Args;
use args::{Emit, Label};
use filters::Filters;
use found::Found;
use search::Search;
use selection::Between;
use summary::Summary;
use write::Lines;

/// What lasts from frame to frame.
struct Run<'a> {
    args: &'a Args,
    finder: Finder,
    filters: Filters<'a>,
    between: Option<Between>,
    writer: TableWriter,
    summary: Summary,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let inputs = args.inputs();
    expect_one_stdin(&inputs)?;
    let is_diameter = |name: &String| name.to_lowercase().starts_with("diam");
    ensure!(
        !args.radii.iter().any(is_diameter),
        "--radii names a column of diameters; give it to --diameters"
    );
    let (pool, threads) = args.work.start_threads()?;
    let finder = Finder::serial().with_threads(pool);
    let finder = finder.with_backend(args.work.backend())?;
    let filters = Filters::read(&args)?;
    let writer = TableWriter::create(args.output.path(), Rows::Single, &inputs)?;
    let json = (args.json.as_ref()).map(|path| OutputFile::create(path, &inputs));
    let json = json.transpose()?;
    let is_shared = json.as_ref().is_some_and(|json| writer.has_target_of(json));
    ensure!(!is_shared, "--output and --json name the same file");

    let summary = Summary::new(finder.backend().name(), threads);
    let between = Between::new(&args.between);
    let mut run = Run {
        args: &args,
        finder,
        filters,
        between,
        writer,
        summary,
    };
    run.all_frames()?;
    if let Some(between) = run.between.filter(|_| !run.writer.is_closed()) {
        between
            .expect_all_met()
            .with_context(|| label(args.shapes().0))?;
    }
    // The summary goes first, so that its failure leaves the larger result as it was.
    if let Some(json) = json {
        json.write_whole(serde_json::to_string_pretty(&run.summary)? + "\n")?;
    }
    if !run.writer.is_closed() {
        run.writer.finish()?;
        run.summary.print(&args);
    }
    Ok(ExitCode::SUCCESS)
}

impl Run<'_> {
    fn all_frames(&mut self) -> Result<()> {
        let (args, (path, kind)) = (self.args, self.args.shapes());
        // Every frame names its columns again, and a search for near misses is slow.
        let known = RefCell::new(HashMap::new());
        let wants = |name: &str| {
            *known
                .borrow_mut()
                .entry(name.to_owned())
                .or_insert_with(|| {
                    filters::wants(args, name)
                        || ids::wants(args, name)
                        || selection::wants(&args.between, name)
                })
        };
        let is_plain = |name: &&str| {
            !is_stdin(path)
                && name
                    .chars()
                    .all(|c| c.is_alphanumeric() || "._-/".contains(c))
        };
        let request = Request {
            kind,
            file_name: path.to_str().filter(is_plain).unwrap_or("FILE"),
            shapes: self.filters.shapes(),
            columns: &args.columns,
            radii: args.sizes(),
            wants: &wants,
        };
        // A failure of the search or of the output is not one of the reader, which names its file.
        let (mut outcome, mut bar) = (Ok(()), None);
        let mut take = |frame: Frame| {
            outcome = self.frame(&frame);
            // Results on the terminal are progress enough, and would be mixed up with the count.
            if frame.has_next && !self.writer.is_terminal() {
                bar.get_or_insert_with(frame_progress).inc(1);
            }
            outcome.is_ok() && !self.writer.is_closed()
        };
        with_file(path, |source| {
            coordinates::read(source, &request, &mut take)
        })?;
        outcome
    }

    fn frame(&mut self, frame: &Frame) -> Result<()> {
        let (args, number) = (self.args, self.summary.frames);
        let is_one_of_many = number > 0 || frame.has_next;
        let place = place::Place::new(args.shapes().0, is_one_of_many.then_some(number), frame);
        if number == 0 && !frame.ignored.is_empty() {
            let (file, names) = (label(args.shapes().0), shown(&frame.ignored.join(",")));
            message::note(format_args!("note: {file}: ignored columns: {names}"));
        }
        if frame.may_be_cut {
            message::note(format_args!(
                "warning: {place}: the last line has no line end, so its last number may be cut short"
            ));
        }
        let is_alike = number == 0 || frame.axes == self.summary.dimensions;
        ensure!(is_alike, "{place}: the number of axes changes");
        let label = match args.label.or(is_one_of_many.then_some(Label::Frame)) {
            Some(Label::Frame) => Some(number as i64),
            Some(Label::Timestep) => Some(
                frame
                    .timestep
                    .with_context(|| format!("{place}: there is no timestep for --label"))?,
            ),
            None => None,
        };
        let table = self.filters.table(frame, &place)?;
        let chosen = self
            .between
            .as_mut()
            .map(|between| between.choose(frame, &place));
        let chosen = chosen.transpose()?;
        let cell = cell::of(args, frame, &place)?;
        let search = Search::new(args, frame, table, cell.map(|cell| cell.0), chosen)?;
        let ids = ids::read(args, frame, &place)?;

        let (started, query) = (Instant::now(), search.query());
        let mut found = Found::new(
            args.rows,
            args.shifts,
            args.distances.then_some(&frame.values),
        );
        // A count needs its pairs only if they are to be verified.
        let kept = match args.emit == Emit::Count && !args.verify {
            true => self
                .finder
                .count(search.table(), &query, args.rows.unwrap_or(Listing::Half)),
            false => found.search(&mut self.finder, search.table(), &query),
        };
        let kept = kept.map_err(|error| search.explain(error, &place))?;
        self.summary.search_seconds += started.elapsed().as_secs_f64();
        if !frame.has_next {
            self.finder.release_memory();
        }
        if args.verify {
            self.summary.verified_shapes +=
                search.verify(&found).with_context(|| place.to_string())?;
            self.summary.to_verify += search.firsts();
        }
        let lines = Lines::new(args, frame, label, ids);
        self.summary
            .add(frame, kept, table, cell.map(|cell| cell.1), lines.names());
        match args.emit {
            Emit::Pairs => lines.write(
                found.iter().map(|entry| search.in_frame(entry)),
                &place,
                &mut self.writer,
            ),
            Emit::Count => lines.write_count(kept, &mut self.writer),
        }
    }
}
