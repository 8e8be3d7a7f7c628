//! Pairs as two columns of text.

use anyhow::{Context, Result, ensure};

use super::header::{self, Layout};
use super::{BLOCK, Sink};
use crate::input::lines::Lines;
use crate::input::number;
use crate::input::row::{Content, Row, Separator};

pub fn read(mut lines: Lines, sink: &mut Sink) -> Result<()> {
    let layout = header::find(&lines.head()?, sink.columns, &|_| false)?;
    lines.skip_through(layout.lines_above)?;
    (sink.form.doubt, sink.form.is_of_bodies) = (layout.doubt.clone(), layout.is_of_bodies());
    read_rows(&mut lines, &layout, None, sink, |cell| {
        number::whole(cell.trim())
    })
}

/// Reads to the end, or to a line that starts with `stop`. `index` reads a cell that is not plain digits.
pub fn read_rows(
    lines: &mut Lines,
    layout: &Layout,
    stop: Option<&[u8]>,
    sink: &mut Sink,
    index: impl Fn(&str) -> Result<i128>,
) -> Result<()> {
    let mut row = layout.row();
    loop {
        if layout.names.len() == 2 && layout.columns == [0, 1] {
            read_plain_lines(lines, layout.separator, sink);
            sink.flush_if_full()?;
        }
        if let Some(stop) = stop {
            // Only this line's indent: a run of blank lines would be scanned again for each.
            let start = lines
                .peek()?
                .iter()
                .skip_while(|byte| b" \t".contains(byte));
            if start.take(stop.len()).eq(stop) {
                return Ok(());
            }
        }
        let Some(line) = row.read(lines)? else {
            return Ok(());
        };
        let position = sink.len();
        let add = |[a, b]: [&str; 2]| sink.push([index(a)?, index(b)?]);
        let added = layout.with_pair(&row, add);
        added.with_context(|| format!("line {line} (pair {position})"))?;
    }
}

impl Layout {
    pub fn row(&self) -> Row {
        let content = |column| match self.columns.contains(&column) {
            true => Content::Either,
            false => Content::Text,
        };
        Row::new(self.separator, (0..self.names.len()).map(content))
    }

    /// Gives `take` the two cells of `row`, unless that is a comment or empty.
    pub fn with_pair(&self, row: &Row, take: impl FnOnce([&str; 2]) -> Result<()>) -> Result<()> {
        if row.is_comment || row.filled_len() == 0 {
            return Ok(());
        }
        row.expect_width(self.names.len())?;
        for column in self.columns {
            ensure!(
                !row.cell(column).is_empty(),
                "the index in column {} is missing",
                column + 1
            );
        }
        take(self.columns.map(|column| row.as_written(column)))
    }
}

/// Takes lines like `12,345` straight from the buffer, and stops at any other, valid or not.
fn read_plain_lines(lines: &mut Lines, separator: Separator, sink: &mut Sink) {
    let (buffered, before) = (lines.buffered(), sink.block.len());
    let (mut rest, base) = (buffered, sink.form.base);
    while sink.block.len() < BLOCK
        && let Some((pair, after)) = plain_line(rest, separator)
        && let pair = pair.map(|index| index.wrapping_sub(base))
        && pair[0].max(pair[1]) < sink.shapes
    {
        sink.block.push(pair);
        rest = after;
    }
    lines.consume(
        buffered.len() - rest.len(),
        (sink.block.len() - before) as u64,
    );
}

fn plain_line(bytes: &[u8], separator: Separator) -> Option<([u32; 2], &[u8])> {
    let (first, rest) = plain_index(bytes)?;
    let (_, rest) = rest
        .split_first()
        .filter(|&(&byte, _)| separator.matches(byte))?;
    let (second, rest) = plain_index(rest)?;
    match rest {
        [b'\n', rest @ ..] | [b'\r' | b' ', b'\n', rest @ ..] => Some(([first, second], rest)),
        _ => None,
    }
}

/// Reads one to nine digits, which always fit, after any spaces.
fn plain_index(mut bytes: &[u8]) -> Option<(u32, &[u8])> {
    while let [b' ', rest @ ..] = bytes {
        bytes = rest;
    }
    let (mut value, mut length) = (0, 0);
    while length < 9
        && let Some(digit @ b'0'..=b'9') = bytes.get(length)
    {
        value = value * 10 + u32::from(digit - b'0');
        length += 1;
    }
    (length > 0).then(|| (value, &bytes[length..]))
}
