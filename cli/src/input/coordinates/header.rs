//! Finds the first row of a table of coordinates, and the names above it.

use anyhow::{Context, Result, bail, ensure};

use super::{Kind, names};
use crate::input::lines::{self, Line};
use crate::input::row::{self, Separator};
use crate::input::{bare, number};
use crate::message::shown;

/// Words that make a comment a sentence, even if it has one for each column.
const PROSE: [&str; 7] = ["and", "are", "by", "of", "only", "plane", "the"];

/// Words that show the axes after them to be about something other than the columns.
const ASIDES: [&str; 5] = ["along", "ordered", "periodic", "sort", "sorted"];

/// What a label before the names speaks of, as in `columns: x y z`.
const LABELS: [&str; 5] = ["bounds", "cols", "column", "columns", "fields"];

pub struct Layout {
    /// The lines above the first row.
    pub lines_above: u64,
    pub separator: Separator,
    pub width: usize,
    /// Empty if there is no header.
    pub names: Vec<String>,
    /// The columns of each corner's axes.
    pub columns: Vec<usize>,
}

/// Finds the layout from the first lines of a text. `wanted` are the user's columns, if any.
pub fn find(head: &[Line], kind: Kind, wanted: &[String]) -> Result<Layout> {
    let is_header = |names: &[String]| {
        let is_wanted = |name: &&String| wanted.iter().any(|own| own.eq_ignore_ascii_case(name));
        let named = names
            .iter()
            .filter(is_wanted)
            .filter(|name| !is_number(name));
        named.count() >= 2 || names::are_spatial(names)
    };
    let layout = |lines_above, separator, (line, names): (u64, Vec<String>), first: &[String]| {
        let width = if names.is_empty() {
            first.len()
        } else {
            names.len()
        };
        let columns = columns(&names, first, kind, wanted).context(format!("line {line}"))?;
        Ok(Layout {
            lines_above,
            separator,
            width,
            names,
            columns,
        })
    };
    let rows = Vec::from_iter(head.iter().filter(|(_, line)| lines::is_content(line)));
    for (place, &&(number, ref line)) in rows.iter().enumerate() {
        let below = |separator: Separator| {
            Some(separator.split(&rows.get(place + 1)?.1).unwrap_or_default())
        };
        for (separator, mut names) in Separator::splits(line).filter(|(_, names)| is_header(names))
        {
            let Some(first) = below(separator) else {
                return layout(number, separator, (number, names), &[]);
            };
            row::name_row_numbers(&mut names, &first, separator);
            let fits = names.len() == first.len() || separator != Separator::Blanks;
            if fits && first.iter().any(|cell| is_number(cell)) {
                return layout(number, separator, (number, names), &first);
            }
        }
        // A title may hold numbers too, but then the next line is unlike it.
        let is_row = |(separator, cells): &(Separator, Vec<String>)| {
            let is_alike = |next: Vec<String>| next.len() == cells.len() && numbers(&next) >= 2;
            let has_enough =
                numbers(cells) * 2 > cells.len() || (1..=numbers(cells)).contains(&wanted.len());
            has_enough && below(*separator).is_none_or(is_alike)
        };
        let is_plain = |(_, cells): &(_, Vec<String>)| {
            cells.iter().all(|cell| cell.is_empty() || is_number(cell))
        };
        let first = Separator::splits(line).find(is_plain);
        let Some((separator, first)) = first.or_else(|| Separator::splits(line).find(is_row))
        else {
            continue;
        };
        let above = &head[..head.partition_point(|(above, _)| *above < number)];
        let commented = above.iter().rev().find_map(|(above, line)| {
            Some((
                *above,
                listed_names(line, &first, kind).filter(|names| is_header(names))?,
            ))
        });
        let unknown = rows[..place].last().and_then(|(above, line)| {
            Some((
                *above,
                separator
                    .split(line)
                    .filter(|names| names.len() == first.len())?,
            ))
        });
        let header = commented.or(unknown);
        if header.is_none() && wanted.is_empty() {
            above
                .iter()
                .try_for_each(|line| expect_no_other_order(line, &first, kind))?;
        }
        return layout(
            number - 1,
            separator,
            header.unwrap_or((number, Vec::new())),
            &first,
        );
    }
    if let Some((number, line)) = rows.first() {
        bail!(
            "line {number}: expected coordinates, but found {}; {}",
            shown(line),
            kind.advice()
        );
    }
    let width = if wanted.is_empty() {
        3 * kind as usize
    } else {
        wanted.len()
    };
    Ok(Layout {
        lines_above: 0,
        separator: Separator::Comma,
        width,
        names: Vec::new(),
        columns: Vec::from_iter(0..width),
    })
}

fn is_number(cell: &str) -> bool {
    number::real(cell, true).is_ok()
}

fn numbers(cells: &[String]) -> usize {
    cells.iter().filter(|cell| is_number(cell)).count()
}

/// The user's columns, or those that `names` give, or all of them where there are no names.
fn columns(
    names: &[String],
    first: &[String],
    kind: Kind,
    wanted: &[String],
) -> Result<Vec<usize>> {
    if !wanted.is_empty() {
        names::expect_lengths(wanted)?;
        return match names {
            [] => row::chosen(&vec![String::new(); first.len()], wanted),
            names => row::chosen(names, wanted),
        };
    } else if !names.is_empty() {
        return names::columns(names, first, kind);
    }
    let columns = filled(first);
    let width = columns.len();
    ensure!(
        kind.fits(width),
        "{width} columns without names; {}",
        kind.advice()
    );
    Ok(columns)
}

/// The columns of `first` after its empty margin.
fn filled(first: &[String]) -> Vec<usize> {
    Vec::from_iter((0..first.len()).skip_while(|&column| first[column].is_empty()))
}

/// The names in a comment or title, if it has one for each cell of `first` and nothing else.
///
/// `numpy.savetxt` writes its header as typed, whatever it puts between the numbers.
fn listed_names(line: &str, first: &[String], kind: Kind) -> Option<Vec<String>> {
    let text = lines::comment(line).unwrap_or(line);
    let (label, text) = text.split_once(": ").unwrap_or((LABELS[0], text));
    if !has_word(label, &LABELS) || has_word(line, &ASIDES) || has_word(text, &PROSE) {
        return None;
    }
    let mut names = words(text);
    // The mark itself may head a column of row numbers.
    if text.starts_with([',', ';', '\t']) && names.len() + 1 == first.len() {
        names.insert(0, String::new());
    }
    // Names with spaces, as in `min x, max x`, count only where they are understood.
    let spaced = || Separator::splits(text).map(|(_, names)| names);
    let is_sound = |names: &Vec<String>| {
        names.len() == first.len() && names::columns(names, first, kind).is_ok()
    };
    (names.len() == first.len())
        .then_some(names)
        .or_else(|| spaced().find(is_sound))
}

/// Refuses a comment that is no header, but lists names that contradict the usual columns.
fn expect_no_other_order((number, line): &Line, first: &[String], kind: Kind) -> Result<()> {
    let (label, text) = line.rsplit_once(": ").unwrap_or(("", line));
    if kind == Kind::Points && has_word(label, &ASIDES) {
        return Ok(());
    }
    let is_no_aside = |word: &String| !has_word(word, &ASIDES);
    let mut words = Vec::from_iter(words(text).into_iter().take_while(is_no_aside));
    // Sentences often mention axes, but seldom every bound of a box.
    if kind == Kind::Boxes || has_word(line, &LABELS) {
        words.retain(|word| names::is_spatial(word) || names::is_fraction(word));
    }
    let Some((names, rest)) = words.split_at_checked(first.len()) else {
        return Ok(());
    };
    if names::are_spatial(names) {
        names::expect_lengths(&words).context(format!("line {number}"))?;
    }
    let is_cut = kind == Kind::Points && rest.iter().any(|word| names::is_spatial(word));
    let differs = names::columns(names, first, kind).is_ok_and(|columns| columns != filled(first));
    ensure!(
        is_cut || !differs,
        "line {number}: {} may or may not name the columns; leave only their names in it, or choose them with --columns",
        shown(line)
    );
    Ok(())
}

fn has_word(text: &str, wanted: &[&str]) -> bool {
    let mut words = text.split([',', ';', ' ', '\t']);
    words.any(|word| wanted.contains(&&*bare(word)))
}

/// The words of `text`. A unit in brackets stays with the word before it.
fn words(text: &str) -> Vec<String> {
    let (mut words, mut is_in_unit) = (Vec::<String>::new(), false);
    for word in text.split([',', ';', ' ', '\t']) {
        is_in_unit |= word.starts_with(['(', '[']) && !names::is_spatial(word);
        match words.last_mut() {
            Some(name) if is_in_unit => name.push_str(word),
            _ if is_in_unit || bare(word).is_empty() => {}
            _ => words.push(word.into()),
        }
        is_in_unit &= !word.contains([')', ']']);
    }
    words
}
