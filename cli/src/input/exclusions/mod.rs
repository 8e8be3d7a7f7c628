//! Pairs that never collide, as a file gives them: of shapes or of bodies, by number or by name.

mod srdf;

use anyhow::Result;

use super::lines::{self, Lines};
use super::pairs::header::{self, IsName};
use super::pairs::{self, Options, Sink, text};
use super::{Source, number};
pub use srdf::{Entry, Tag};

/// A line's number, and its two cells.
pub type Pair = (u64, [String; 2]);

#[derive(Default)]
pub struct Exclusions {
    /// The pairs of shapes by number, counting from 0, and the file's number of the first shape.
    pub numbered: Vec<[u32; 2]>,
    pub base: u32,
    /// The rows that name a shape, or all of them if they `are_bodies`.
    pub named: Vec<Pair>,
    pub are_bodies: bool,
    /// The rows that were taken for titles or a header, but could be misspelt pairs.
    pub skipped: Vec<Pair>,
    pub note: Option<String>,
    pub srdf: Vec<Entry>,
}

/// Reads an SRDF or any pairs file. The names of shapes and of bodies tell a first pair from a header.
pub fn parse(source: Source, options: Options, names: [IsName; 2]) -> Result<Exclusions> {
    let (mut file, mut numbered) = (Exclusions::default(), Vec::new());
    let mut take = |block: &[[u32; 2]], _: &_| {
        numbered.extend_from_slice(block);
        Ok(())
    };
    let mut sink = Sink::new(options, &mut take);
    match pairs::read_unless_table(source, &mut sink)? {
        Some(lines) if srdf::recognises(&lines) => file.srdf = srdf::read(lines)?,
        Some(lines) => read_table(lines, names, &mut sink, &mut file)?,
        None => {}
    }
    sink.flush()?;
    (file.base, file.numbered) = (sink.form.base, numbered);
    Ok(file)
}

fn read_table(
    mut lines: Lines,
    [is_shape, is_body]: [IsName; 2],
    sink: &mut Sink,
    file: &mut Exclusions,
) -> Result<()> {
    let head = lines.head()?;
    let layout =
        header::find(&head, &[], is_shape).or_else(|_| header::find(&head, &[], is_body))?;
    (file.are_bodies, file.note) = (layout.is_of_bodies(), layout.doubt.clone());
    let end = layout.lines_above + u64::from(!file.are_bodies);
    for (line, text) in head.iter().take_while(|(line, _)| *line < end) {
        let cells = layout.separator.split(text).unwrap_or_default();
        if lines::is_content(text) && cells.len() == layout.names.len() {
            let pair = layout.columns.map(|column| cells[column].clone());
            file.skipped.push((*line, pair));
        }
    }
    if file.are_bodies {
        // So that the fast path takes no row for a pair of shapes.
        sink.options.shapes = 0;
    }
    text::read_rows(&mut lines, &layout, None, sink, |sink, line, cells| {
        match cells.map(|cell| number::whole(cell.trim())) {
            [Ok(a), Ok(b)] if !file.are_bodies => return sink.push([a, b]),
            _ => file.named.push((line, cells.map(String::from))),
        }
        Ok(())
    })
}
