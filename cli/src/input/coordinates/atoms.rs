//! What XYZ and LAMMPS share: frames that count their atoms, and then give a line to each.

use anyhow::{Context, Result, bail, ensure};

use super::frame::{Frame, Take};
use super::names;
use super::request::Request;
use crate::input::lines::{self, Lines};
use crate::input::row;
use crate::message::shown;

/// Reads the rest of the frame that starts with the given line.
type ReadFrame = fn(String, &mut Lines, &Request) -> Result<Frame>;

pub fn read_frames(mut lines: Lines, request: &Request, read: ReadFrame, take: Take) -> Result<()> {
    let (mut next, mut number) = (next_line(&mut lines)?, 0);
    while let Some(first) = next {
        let frame = read(first, &mut lines, request);
        let mut frame = frame.with_context(|| format!("frame {number}"))?;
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
    let line = line.trim_matches([' ', '\t', ',', ';', '"']);
    match line.contains([' ', '\t', ';']) {
        true => line
            .split([' ', '\t', ';'])
            .filter(|word| !word.is_empty())
            .collect(),
        false => line.split(',').collect(),
    }
}

/// The user's columns, or else those of the first of `sets` that `names` have.
pub fn columns(names: &[String], sets: &[&str], request: &Request) -> Result<Vec<usize>> {
    let at = |name| names.iter().position(|own| own.eq_ignore_ascii_case(name));
    let unclear = || {
        format!(
            "no positions among {}; choose them with --columns",
            shown(&names.join(" "))
        )
    };
    let columns = match request.columns {
        [] => {
            (sets.iter().find_map(|set| set.split(' ').map(at).collect())).with_context(unclear)?
        }
        wanted => row::chosen(names, wanted)?,
    };
    let fits =
        |(axis, &at): (usize, &usize)| names::axis_of(&names[at]).is_none_or(|own| own == axis);
    let is_in_order = columns.iter().enumerate().all(fits);
    ensure!(
        is_in_order,
        "--columns must keep the order x, y, z, which is that of the cell"
    );
    Ok(columns)
}

/// Gives `add` the line and the values of each of `count` atoms, which must have `width` values.
///
/// Returns whether the last number may be cut, which is an error if the format `ends_lines`.
pub fn read_rows(
    lines: &mut Lines,
    (count, width): (u64, std::ops::RangeInclusive<usize>),
    ends_lines: bool,
    mut add: impl FnMut(u64, &[&str]) -> Result<()>,
) -> Result<bool> {
    // The fewest and the most decimals at the end of the earlier lines.
    let (mut fewest, mut most, mut may_be_cut) = (usize::MAX, 0, false);
    for atom in 0..count {
        let has_end = atom + 1 < count || memchr::memchr2(b'\n', b'\r', lines.peek()?).is_some();
        let (text, line) = (next_line(lines)?, lines.number());
        let cut = || format!("line {line}: cut short after {atom} of {count} atoms");
        let text = text.with_context(cut)?;
        let (words, least) = (words(&text), *width.start());
        let found = words.len();
        if found < least || text.contains("ITEM:") {
            bail!(
                "{}: expected {least} values, but found {}",
                cut(),
                shown(text.trim())
            );
        }
        ensure!(
            width.contains(&found),
            "line {line}: expected {least} values, but found {found}"
        );
        let last = words[found - 1];
        let decimals = last.find(['.', ',']).map_or(0, |point| last.len() - point);
        let is_fixed = fewest == most && most > 0;
        ensure!(
            has_end || decimals >= most || !(is_fixed || ends_lines),
            "{}: {} is shorter than the numbers above it, and has no line end; add one if it is whole",
            cut(),
            shown(last)
        );
        may_be_cut = !has_end && !is_fixed;
        (fewest, most) = (fewest.min(decimals), most.max(decimals));
        add(line, &words).with_context(|| format!("line {line}"))?;
    }
    Ok(may_be_cut)
}
