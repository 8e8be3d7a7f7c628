//! Matrix Market's coordinate format. Each stored entry is a pair, whatever its value.

use anyhow::{Context, Result, bail, ensure};

use super::header::{self, Layout};
use super::{Sink, text};
use crate::input::lines::Lines;
use crate::input::number;
use crate::input::row::Separator;
use crate::message::shown;

pub fn recognises(lines: &Lines) -> bool {
    let start = lines.buffered().trim_ascii_start().iter().take(14);
    String::from_iter(start.map(|byte| char::from(byte.to_ascii_lowercase())))
        .contains("%matrixmarket")
}

pub fn read(mut lines: Lines, sink: &mut Sink) -> Result<()> {
    let mut words = |is_wanted: fn(&str) -> bool| loop {
        let line = lines
            .read()?
            .context("cut short: there is no line of rows, columns and entries")?;
        if is_wanted(line.trim()) {
            return anyhow::Ok((line.to_lowercase(), lines.number()));
        }
    };
    let (banner, _) = words(|line| !line.is_empty())?;
    let width = match Vec::from_iter(banner.split_whitespace())[1..] {
        ["matrix", "coordinate", "pattern", ..] => 2,
        ["matrix", "coordinate", "complex", ..] => 4,
        ["matrix", "coordinate", _, ..] => 3,
        _ => bail!(
            "{} lists no pairs; only `matrix coordinate` does",
            shown(&banner)
        ),
    };
    let (sizes, line) = words(|line| !line.is_empty() && !line.starts_with('%'))?;
    let numbers = Vec::from_iter(
        sizes
            .split_whitespace()
            .map(|size| number::whole(size).ok()),
    );
    let [Some(rows), Some(columns), Some(entries)] = numbers[..] else {
        bail!(
            "line {line}: expected rows, columns and entries, but found {}",
            shown(&sizes)
        );
    };
    sink.form.base = 0;
    sink.expect_square([rows, columns])
        .context(format!("line {line}"))?;
    (sink.form.base, sink.form.total) = (1, entries.try_into().ok());

    let names = vec![String::new(); width];
    let columns = header::chosen(&names, sink.columns)?.unwrap_or([0, 1]);
    let layout = Layout::new(line, Separator::Blanks, names, columns);
    // Comments may stand between entries too.
    loop {
        text::read_rows(&mut lines, &layout, Some(b"%"), sink, number::whole)?;
        if lines.read()?.is_none() {
            break;
        }
    }
    let found = sink.len();
    ensure!(
        entries == found.into(),
        "line {line} promises {entries} entries, but {found} follow"
    );
    Ok(())
}
