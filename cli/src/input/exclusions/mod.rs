//! Pairs that never collide: of shapes or of bodies, by number or by name.

mod srdf;

use std::cell::Cell;

use anyhow::{Context, Result, ensure};

use super::lines::Lines;
use super::pairs::{self, Options, Sink, header};
use super::{Source, number};
use crate::scene::Directory;

#[derive(Default)]
pub struct Exclusions {
    pub shapes: Vec<[u32; 2]>,
    pub bodies: Vec<[i64; 2]>,
    /// Whether shapes were given by numbers that could as well count from 1.
    pub has_unsure_base: bool,
    pub notes: Vec<String>,
}

/// Reads an SRDF or any pairs file. In text, shapes may have names, and a header may ask for bodies.
pub fn parse(source: Source, base: u32, directory: &Directory) -> Result<Exclusions> {
    let (mut exclusions, mut pairs) = (Exclusions::default(), Vec::new());
    let (mut counts_from_0, has_numbers) = (false, Cell::new(true));
    let mut take = |block: &[[u32; 2]], form: &pairs::Form| {
        pairs.extend_from_slice(block);
        counts_from_0 = form.base == 0;
        true
    };
    let options = Options {
        shapes: directory.shape_count(),
        base,
        columns: &[],
    };
    pairs::read_with(source, options, &mut take, |lines, sink| {
        let text = lines.buffered().trim_ascii_start();
        if text.starts_with(b"<") && memchr::memmem::find(text, b"<robot").is_some() {
            return srdf::read(lines, directory, &mut exclusions);
        }
        read_text(lines, directory, sink, &mut exclusions, &has_numbers)
    })?;
    let could_start_at_1 = !pairs.is_empty() && !pairs.as_flattened().contains(&0);
    exclusions.has_unsure_base = counts_from_0 && has_numbers.get() && could_start_at_1;
    exclusions.shapes = pairs;
    Ok(exclusions)
}

fn read_text(
    mut lines: Lines,
    directory: &Directory,
    sink: &mut Sink,
    exclusions: &mut Exclusions,
    has_numbers: &Cell<bool>,
) -> Result<()> {
    let head = lines.head()?;
    let layout = header::find(&head, &[], &|cell| directory.has_shape(cell));
    let layout =
        layout.or_else(|_| header::find(&head, &[], &|cell| directory.has_body_named(cell)))?;
    lines.skip_through(layout.lines_above)?;
    exclusions.notes.extend(layout.doubt.clone());
    if !layout.is_of_bodies() {
        let base = i128::from(sink.form.base);
        return pairs::text::read_rows(
            &mut lines,
            &layout,
            None,
            sink,
            |cell| match number::whole(cell.trim()) {
                Err(_) if directory.has_shape(cell) || !number::is_meant(cell.trim()) => {
                    has_numbers.set(false);
                    Ok(directory.shape(cell)? as i128 + base)
                }
                number => number,
            },
        );
    }
    let advice =
        "add a `body` column to them, or head these columns `a` and `b` if they hold shapes";
    ensure!(
        !directory.bodies().is_empty(),
        "the header speaks of bodies, but the filters give none; {advice}"
    );
    let mut row = layout.row();
    while let Some(line) = row.read(&mut lines)? {
        let add = |[a, b]: [&str; 2]| {
            exclusions
                .bodies
                .push([directory.body(a)?, directory.body(b)?]);
            Ok(())
        };
        layout
            .with_pair(&row, add)
            .with_context(|| format!("line {line}"))?;
    }
    let unused = exclusions
        .bodies
        .as_flattened()
        .iter()
        .find(|body| !directory.bodies().contains(body));
    exclusions
        .notes
        .extend(unused.map(|body| format!("no shape belongs to body {body}")));
    Ok(())
}
