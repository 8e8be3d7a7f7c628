//! What XYZ and LAMMPS share: frames that count their atoms, and then give a line to each.

use anyhow::{Context, Result, ensure};

use super::frame::{Frame, Request, Take};
use super::names;
use super::rows::Rows;
use crate::input::lines::{self, Lines};
use crate::input::row;
use crate::message::shown;

/// Reads the rest of the frame that starts with the given line. An error is of the line last read.
type ReadFrame = fn(String, &mut Lines, &Request) -> Result<Frame>;

pub fn read_frames(mut lines: Lines, request: &Request, read: ReadFrame, take: Take) -> Result<()> {
    let (mut next, mut number) = (next_line(&mut lines)?, 0);
    while let Some(first) = next.take() {
        let frame = read(first, &mut lines, request);
        let mut frame =
            frame.with_context(|| format!("frame {number}: line {}", lines.number()))?;
        (next, number) = (next_line(&mut lines)?, number + 1);
        frame.has_next = next.is_some();
        if !take(frame) {
            break;
        }
    }
    Ok(())
}

/// The next line that is neither empty nor a comment.
pub fn next_line(lines: &mut Lines) -> Result<Option<String>> {
    while let Some(line) = lines.read()? {
        if lines::is_content(&line) {
            return Ok(Some(line.into()));
        }
    }
    Ok(None)
}

/// The values of a line. A spreadsheet pads it, and may have put commas or semicolons between them.
pub fn words(line: &str) -> Vec<&str> {
    let is_gap = |c| matches!(c, ' ' | '\t' | ';');
    let line = line.trim_matches(|c| is_gap(c) || c == ',' || c == '"');
    match line.contains(is_gap) {
        true => line.split(is_gap).filter(|word| !word.is_empty()).collect(),
        false => line.split(',').collect(),
    }
}

/// Starts a frame with the user's columns, or else with the first of the comma-separated `sets`.
pub fn start(names: &[String], sets: &str, request: &Request) -> Result<Rows> {
    let at = |name| names.iter().position(|own| own.eq_ignore_ascii_case(name));
    let mut usual = sets.split(", ").map(|set| set.split(' ').map(at).collect());
    let unclear = || {
        format!(
            "no positions among {}; use --columns",
            shown(&names.join(" "))
        )
    };
    let columns = match request.columns {
        [] => usual.find_map(|set| set).with_context(unclear)?,
        wanted => row::chosen(names, wanted)?,
    };
    for (axis, &at) in columns.iter().enumerate() {
        let fits = names::axis_of(&names[at]).is_none_or(|own| own == axis);
        ensure!(fits, "--columns must keep the cell's order, x, y, z");
    }
    let mut rows = Rows::new(names, &columns, request)?;
    // Every such file has one of these, so a note would say nothing.
    (rows.frame.ignored).retain(|name| !names::is_among("species element type", name));
    Ok(rows)
}

/// Reads `count` atoms of `width` values, or else of at least four.
///
/// If the format `ends_lines`, a short last number without a line end is an error whatever those above it.
pub fn read(
    lines: &mut Lines,
    rows: &mut Rows,
    count: u64,
    width: Option<usize>,
    ends_lines: bool,
) -> Result<()> {
    // The fewest and the most decimals at the end of the earlier lines.
    let (mut fewest, mut most, least) = (usize::MAX, 0, width.unwrap_or(4));
    for atom in 0..count {
        let has_end = atom + 1 < count || memchr::memchr2(b'\n', b'\r', lines.peek()?).is_some();
        let cut = || format!("cut short after {atom} of {count} atoms");
        let text = next_line(lines)?.with_context(cut)?;
        let words = words(&text);
        let found = || format!("expected {least} values, but found {}", shown(text.trim()));
        ensure!(
            words.len() >= least && words[0] != "ITEM:",
            "{}: {}",
            cut(),
            found()
        );
        ensure!(words.len() == least || width.is_none(), found());
        let last = words[words.len() - 1];
        let decimals = last.find(['.', ',']).map_or(0, |point| last.len() - point);
        let is_fixed = fewest == most && most > 0;
        let may_be_whole = has_end || decimals >= most || !(is_fixed || ends_lines);
        let doubt = "is shorter than those above, and has no line end; add one if it is whole";
        ensure!(
            may_be_whole,
            "{}: the number {} {doubt}",
            cut(),
            shown(last)
        );
        rows.frame.may_be_cut = !has_end && !is_fixed;
        (fewest, most) = (fewest.min(decimals), most.max(decimals));
        rows.push(lines.number(), |at| words.get(at).unwrap_or(&""))?;
    }
    Ok(())
}
