//! Finds the header of a table of filters among titles and comments.

use std::cmp::Reverse;

use anyhow::{Context, Result, bail};

use super::spelling::{Field, Meaning};
use crate::input::lines::{Line, comment};
use crate::input::number;
use crate::input::row::{self, Separator};
use crate::message::shown;

/// The most lines above the header, not counting comments.
const MAX_TITLE_LINES: usize = 50;

const MAX_COLUMNS: usize = 1024;

/// How much a line looks like the header, from least to most, with the number of fields that it names.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Likeness {
    /// One field's name, or a near miss, among other words. A title can be like that.
    Faint(usize),
    /// As `numpy.savetxt` writes it. Of two such lines, the later one counts.
    Commented(usize, u64),
    Clear(usize),
}

/// The line, separator and names of the likeliest header above the first row of numbers.
pub fn find(head: &[Line]) -> Result<(u64, Separator, Vec<String>)> {
    let rows = || head.iter().filter(|(_, line)| comment(line).is_none());
    let mut places = rows().enumerate();
    let end = places.find(|(place, (_, line))| *place > MAX_TITLE_LINES || is_numbers(line));
    let top = &head[..head.partition_point(|line| end.is_none_or(|(_, end)| line.0 < end.0))];
    let ways = |line| Separator::ALL.map(|by| candidate(line, by));
    let candidates = top.iter().flat_map(ways).flatten();
    let best = candidates.min_by_key(|found| Reverse(found.0));

    let is_json = |text: &str| text.trim() == "[" || text.trim_start_matches('[').starts_with('{');
    let last = best.as_ref().map_or(u64::MAX, |best| best.1);
    if let Some((line, _)) = top.iter().find(|line| line.0 <= last && is_json(&line.1)) {
        bail!("line {line}: JSON starts here, but may have no comment or other text above it");
    }
    let Some((likeness, line, mut separator, mut names)) = best else {
        let (line, text) = rows().next().context("the file is empty")?;
        bail!(
            "line {line}: expected a header such as `category,mask,group` within the limit of {MAX_TITLE_LINES} lines, but found {}",
            shown(text)
        );
    };
    if let Some((_, first_row)) = rows().find(|row| row.0 > line) {
        let cells = |by: Separator| by.split(first_row).unwrap_or_default();
        // `numpy.savetxt` writes its header as typed, whatever it puts between the numbers.
        if matches!(likeness, Likeness::Commented(..)) && is_numbers(first_row) {
            let mut all = [separator].into_iter().chain(Separator::ALL);
            let fitting = all.find(|&by| cells(by).len() == names.len());
            separator = fitting.unwrap_or(separator);
        }
        row::name_row_numbers(&mut names, &cells(separator), separator);
    }
    let columns = names.len();
    let has_bar = |name: &String| name == "|" || columns == 1 && name.contains('|');
    if columns > MAX_COLUMNS {
        bail!("line {line}: {columns} columns are past the limit of {MAX_COLUMNS}");
    } else if names.iter().any(has_bar) {
        bail!("line {line}: `|` joins bits and cannot separate columns; use commas or spaces");
    }
    Ok((line, separator, names))
}

fn is_numbers(line: &str) -> bool {
    let words = line.split([',', ';', ' ', '\t', '"']);
    let mut words = words.filter(|word| !word.is_empty());
    words.clone().count() >= 2 && words.all(|word| number::whole(word).is_ok())
}

fn candidate(line: &Line, by: Separator) -> Option<(Likeness, u64, Separator, Vec<String>)> {
    // A lone `#` heads a column of row numbers.
    let comment = comment(&line.1).filter(|text| !text.starts_with([',', ';', '\t']));
    let names = by.split(comment.unwrap_or(&line.1))?;
    let is_split_elsewhere = matches!(&names[..], [name] if name.contains([',', ';', '\t']));
    // Comments can be many, and prose is ruled out by its first word.
    let is_prose = comment.is_some() && Field::named(names.first()?).is_none();
    if is_split_elsewhere || is_prose || names.iter().any(|name| number::whole(name).is_ok()) {
        return None;
    }
    let filled = names.iter().filter(|name| !name.is_empty());
    let meanings = Vec::from_iter(filled.take(MAX_COLUMNS).map(|name| Meaning::of(name)));
    let known = meanings.iter().flat_map(|meaning| meaning.field()).count();
    let is_near = |meaning: &&Meaning| !matches!(meaning, Meaning::Unknown);
    let (all, near) = (meanings.len(), meanings.iter().filter(is_near).count());
    let likeness = match comment {
        _ if near == 0 => return None,
        // Two names among other words are prose, as in "category and mask".
        Some(_) if known < all && (near < 3 || near + 2 < all) => return None,
        Some(_) => Likeness::Commented(known + near, line.0),
        // The rows under a lone `layer` are words too, and a layer may be called "static body".
        None if all == 1 && meanings[0].field() == Some(Field::Layer) => {
            Likeness::Clear(usize::MAX)
        }
        None if known == all || near >= 2 && (near == all || by != Separator::Blanks) => {
            Likeness::Clear(known + near)
        }
        None => Likeness::Faint(known + near),
    };
    Some((likeness, line.0, by, names))
}
