//! Pairs as two columns of text.

use anyhow::{Context, Result, ensure};

use super::header::{self, Layout};
use super::sink::{BLOCK, Sink};
use crate::input::lines::Lines;
use crate::input::number::whole;
use crate::input::row::{Content, Row, Separator};

pub fn read(mut lines: Lines, sink: &mut Sink) -> Result<()> {
    let layout = header::find(&lines.head()?, sink.options.columns, &|_| false)?;
    (sink.form.doubt, sink.form.is_of_bodies) = (layout.doubt.clone(), layout.is_of_bodies());
    read_rows(&mut lines, &layout, None, sink, push)
}

/// Adds a row of two numbers.
pub fn push(sink: &mut Sink, _line: u64, [a, b]: [&str; 2]) -> Result<()> {
    sink.push([whole(a.trim())?, whole(b.trim())?])
}

/// Reads to the end, or to a line that starts with `stop`. `add` gets each row that is not plain digits.
pub fn read_rows(
    lines: &mut Lines,
    layout: &Layout,
    stop: Option<&[u8]>,
    sink: &mut Sink,
    mut add: impl FnMut(&mut Sink, u64, [&str; 2]) -> Result<()>,
) -> Result<()> {
    lines.skip_through(layout.lines_above)?;
    let (width, columns) = (layout.names.len(), layout.columns);
    let content = |column| [Content::Text, Content::Either][usize::from(columns.contains(&column))];
    let mut row = Row::new(layout.separator, (0..width).map(content));
    loop {
        if width == 2 && columns == [0, 1] {
            read_plain_lines(lines, layout.separator, sink);
            sink.flush_if_full()?;
        }
        if let Some(stop) = stop {
            // Only this line's indent: a run of blank lines would be scanned again for each.
            let start = lines.peek()?.iter().skip_while(|c| b" \t".contains(c));
            if start.take(stop.len()).eq(stop) {
                return Ok(());
            }
        }
        let (position, Some(line)) = (sink.len(), row.read(lines)?) else {
            return Ok(());
        };
        if !row.is_comment && row.filled_len() > 0 {
            let added = pair(&row, layout).and_then(|pair| add(sink, line, pair));
            added.with_context(|| format!("line {line} (pair {position})"))?;
        }
    }
}

fn pair<'r>(row: &'r Row, layout: &Layout) -> Result<[&'r str; 2]> {
    row.expect_width(layout.names.len())?;
    for column in layout.columns {
        let is_given = !row.cell(column).is_empty();
        ensure!(is_given, "the index in column {} is missing", column + 1);
    }
    Ok(layout.columns.map(|column| row.as_written(column)))
}

/// Takes lines like `12,345` straight from the buffer, and stops at any other, valid or not.
fn read_plain_lines(lines: &mut Lines, separator: Separator, sink: &mut Sink) {
    let (buffered, before) = (lines.buffered(), sink.block.len());
    let (mut rest, base) = (buffered, sink.form.base);
    while sink.block.len() < BLOCK
        && let Some((pair, after)) = plain_line(rest, separator)
        && let pair = pair.map(|index| index.wrapping_sub(base))
        && pair[0].max(pair[1]) < sink.options.shapes
    {
        sink.block.push(pair);
        rest = after;
    }
    let (bytes, pairs) = (buffered.len() - rest.len(), sink.block.len() - before);
    lines.consume(bytes, pairs as u64);
}

fn plain_line(bytes: &[u8], separator: Separator) -> Option<([u32; 2], &[u8])> {
    let (first, rest) = plain_index(bytes)?;
    let (_, rest) = rest.split_first().filter(|cut| separator.matches(*cut.0))?;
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
