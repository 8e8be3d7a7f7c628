//! Matrix Market's coordinate format. Each stored entry is a pair, whatever its value.

use anyhow::{Context, Result, bail};

use super::header::Layout;
use super::sink::Sink;
use super::text;
use crate::input::lines::Lines;
use crate::input::number;
use crate::message::shown;

pub fn recognises(lines: &Lines) -> bool {
    let start = lines.buffered().trim_ascii_start().windows(13);
    start
        .take(2)
        .any(|word| word.eq_ignore_ascii_case(b"%matrixmarket"))
}

pub fn read(mut lines: Lines, sink: &mut Sink) -> Result<()> {
    let mut next = |skips_comments: bool| loop {
        let line = lines
            .read()?
            .context("cut short: there is no line of sizes")?;
        if !(line.trim().is_empty() || skips_comments && line.trim().starts_with('%')) {
            return anyhow::Ok(line.to_lowercase());
        }
    };
    let banner = next(false)?;
    let width = match Vec::from_iter(banner.split_whitespace())[1..] {
        ["matrix", "coordinate", "pattern", ..] => 2,
        ["matrix", "coordinate", "complex", ..] => 4,
        ["matrix", "coordinate", _, ..] => 3,
        _ => bail!("this matrix lists no pairs; only a `matrix coordinate` does"),
    };
    let (sizes, at) = (next(true)?, format!("line {}", lines.number()));
    let numbers = Vec::from_iter(sizes.split_whitespace().map(number::whole));
    let [Ok(rows), Ok(columns), Ok(entries)] = numbers[..] else {
        bail!("{at}: {} is not rows, columns and entries", shown(&sizes));
    };
    sink.form.base = 0;
    sink.expect_square([rows, columns]).context(at.clone())?;
    (sink.form.base, sink.form.total) = (1, entries.try_into().ok());

    let layout = Layout::unnamed(width, sink.options.columns)?;
    // Comments may stand between entries too.
    loop {
        text::read_rows(&mut lines, &layout, Some(b"%"), sink, text::push)?;
        match (lines.read()?, sink.len()) {
            (Some(_), _) => {}
            (None, found) if entries == found.into() => return Ok(()),
            (None, found) => bail!("{at} promises {entries} entries, but {found} follow"),
        }
    }
}
