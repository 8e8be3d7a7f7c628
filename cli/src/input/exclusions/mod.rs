//! Pairs that never collide: of shapes or of bodies, by number or by name.

mod near_miss;
mod srdf;

use std::cell::Cell;

use anyhow::{Context, Result, bail, ensure};

use super::lines::{self, Line, Lines};
use super::pairs::{self, Options, Sink, header};
use super::{Source, number};
use crate::message::shown;
use crate::scene::Directory;

#[derive(Default)]
pub struct Exclusions {
    pub shapes: Vec<[u32; 2]>,
    pub bodies: Vec<[i64; 2]>,
    /// The number of the first shape, if the file gave `shapes` by number.
    pub base: Option<u32>,
    /// Whether shapes were given by numbers that could as well count from 1.
    pub has_unsure_base: bool,
    pub notes: Vec<String>,
}

/// Reads an SRDF or any pairs file. In text, shapes may have names, and a header may ask for bodies.
pub fn parse(source: Source, name: &str, base: u32, directory: &Directory) -> Result<Exclusions> {
    let (mut exclusions, mut pairs) = (Exclusions::default(), Vec::new());
    let (mut first, has_numbers) = (base, Cell::new(true));
    let mut take = |block: &[[u32; 2]], form: &pairs::Form| {
        pairs.extend_from_slice(block);
        first = form.base;
        true
    };
    let options = Options {
        shapes: directory.shape_count(),
        base,
        columns: &[],
        name,
    };
    pairs::read_with(source, options, &mut take, |lines, sink| {
        let text = lines.buffered().trim_ascii_start();
        if text.starts_with(b"<") && memchr::memmem::find(text, b"<robot").is_some() {
            return srdf::read(lines, directory, &mut exclusions);
        }
        read_text(lines, directory, sink, &mut exclusions, &has_numbers)
    })?;
    let could_start_at_1 = !pairs.is_empty() && !pairs.as_flattened().contains(&0);
    exclusions.base = (has_numbers.get() && !pairs.is_empty()).then_some(first);
    exclusions.has_unsure_base = exclusions.base == Some(0) && could_start_at_1;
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
    expect_no_lost_pair(&head, &layout, directory)?;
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

/// A first pair of misspelt names looks like a header or a title, and would be skipped.
fn expect_no_lost_pair(
    head: &[Line],
    layout: &header::Layout,
    directory: &Directory,
) -> Result<()> {
    let is_of_bodies = layout.is_of_bodies();
    let end = layout.lines_above + u64::from(!is_of_bodies);
    let above = head
        .iter()
        .filter(|(number, line)| *number < end && lines::is_content(line));
    let rows = above.filter_map(|(number, line)| {
        let cells = layout
            .separator
            .split(line)
            .filter(|cells| cells.len() == layout.names.len())?;
        // Single letters head columns, whatever the shapes are called.
        let pair = layout.columns.map(|column| cells[column].clone());
        pair.iter()
            .all(|name| name.len() > 1)
            .then_some((number, pair))
    });
    let rows = Vec::from_iter(rows);
    let cells = rows.iter().flat_map(|(_, pair)| pair).map(String::as_str);
    let misses = near_miss::find(cells, directory.names(is_of_bodies));
    for (number, pair) in &rows {
        if let [Some(a), Some(b)] = pair.each_ref().map(|name| misses.get(&**name)) {
            bail!(
                "line {number}: {} could be a header, or the pair of {} and {}; spell the names as the filters do, under a header such as `a,b`",
                shown(&pair.join(",")),
                shown(a),
                shown(b)
            );
        }
    }
    Ok(())
}
