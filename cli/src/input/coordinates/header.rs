//! Finds the first row of a table of coordinates, and the names above it.

use anyhow::{Context, Result, bail, ensure};

use super::frame::{Kind, Request};
use super::names::{self, is_among};
use crate::input::lines::{self, Line};
use crate::input::row::{self, Separator};
use crate::input::{bare, number};
use crate::message::shown;

/// Words that make a comment a sentence, even if it has one for each column.
const PROSE: &str = "and are by of only plane the";

/// Words that show the axes after them to be about something other than the columns.
const ASIDES: &str = "along ordered periodic sort sorted";

pub struct Layout {
    pub lines_above: u64,
    pub separator: Separator,
    /// One for each column. They are empty if there is no header.
    pub names: Vec<String>,
    /// The columns of each corner's axes.
    pub columns: Vec<usize>,
}

/// Finds the layout from the first lines of a text.
pub fn find(head: &[Line], request: &Request) -> Result<Layout> {
    let (wanted, kind) = (request.columns, request.kind);
    let is_header = |names: &[String]| {
        let is_chosen = |name: &str| wanted.iter().any(|own| own.eq_ignore_ascii_case(name));
        let is_wanted = |name: &&String| !is_number(name) && is_chosen(name);
        names.iter().filter(is_wanted).count() >= 2 || names::are_spatial(names)
    };
    let layout = |lines_above, separator, (line, names): (u64, Vec<String>), first: &[String]| {
        let columns = columns(&names, first, request).context(format!("line {line}"))?;
        Ok(Layout {
            lines_above,
            separator,
            names,
            columns,
        })
    };
    let rows = Vec::from_iter(head.iter().filter(|(_, line)| lines::is_content(line)));
    for (place, &&(number, ref line)) in rows.iter().enumerate() {
        let below = |by: Separator| Some(by.split(&rows.get(place + 1)?.1).unwrap_or_default());
        for (by, mut names) in Separator::splits(line).filter(|(_, names)| is_header(names)) {
            let Some(first) = below(by) else {
                return layout(number, by, (number, names), &[]);
            };
            row::name_row_numbers(&mut names, &first, by);
            if (names.len() == first.len() || by != Separator::Blanks) && numbers(&first) > 0 {
                return layout(number, by, (number, names), &first);
            }
        }
        // A title may hold numbers too, but then the next line is unlike it.
        let is_row = |(by, cells): &(Separator, Vec<String>)| {
            let is_alike = |next: Vec<String>| next.len() == cells.len() && numbers(&next) >= 2;
            let count = numbers(cells);
            let has_enough = count * 2 > cells.len() || (1..=count).contains(&wanted.len());
            has_enough && below(*by).is_none_or(is_alike)
        };
        let is_blank_or_number = |cell: &String| cell.is_empty() || is_number(cell);
        let is_plain = |(_, cells): &(_, Vec<_>)| cells.iter().all(is_blank_or_number);
        let first = Separator::splits(line).find(is_plain);
        let Some((by, first)) = first.or_else(|| Separator::splits(line).find(is_row)) else {
            continue;
        };
        let above = || head.iter().rev().filter(|(above, _)| *above < number);
        let listed = |(at, line): &Line| Some((*at, listed_names(line, &first, kind)?));
        let unknown = |(at, line): &&Line| Some((*at, by.split(line)?));
        let mut headers = above().filter_map(listed);
        let header = headers.find(|(_, names)| is_header(names));
        let header = header.or(rows[..place].last().and_then(unknown));
        let header = header.filter(|(_, names)| names.len() == first.len());
        if header.is_none() && wanted.is_empty() {
            above().try_for_each(|line| expect_no_other_order(line, &first, kind))?;
        }
        let unnamed = (number, vec![String::new(); first.len()]);
        return layout(number - 1, by, header.unwrap_or(unnamed), &first);
    }
    if let Some((number, line)) = rows.first() {
        let (line, advice) = (shown(line), names::advice(kind));
        bail!("line {number}: expected coordinates, but found {line}; {advice}");
    }
    ensure!(request.shapes.is_some(), "the file is empty");
    let width = 3 * kind as usize + request.radii.iter().len();
    let (names, first) = (vec![String::new(); width], vec!["0".into(); width]);
    layout(0, Separator::Comma, (1, names), &first)
}

fn is_number(cell: &str) -> bool {
    number::real(cell, true).is_ok()
}

fn numbers(cells: &[String]) -> usize {
    cells.iter().filter(|cell| is_number(cell)).count()
}

/// The user's columns, or those that `names` give, or all but the radii where there are no names.
fn columns(names: &[String], first: &[String], request: &Request) -> Result<Vec<usize>> {
    let (kind, radii) = (request.kind, request.radii_among(names)?);
    if !request.columns.is_empty() {
        names::expect_lengths(request.columns)?;
        return row::chosen(names, request.columns);
    } else if names.iter().any(|name| !name.is_empty()) {
        let is_wanted = |name: &str| !name.is_empty() && (request.wants)(name);
        let has_other_use = |at| radii == Some(at) || is_wanted(&names[at]);
        return names::columns(names, first, kind, &has_other_use);
    }
    let columns = Vec::from_iter(filled(first).filter(|&at| radii != Some(at)));
    let (width, advice) = (columns.len(), names::advice(kind));
    ensure!(kind.fits(width), "{width} columns without names; {advice}");
    Ok(columns)
}

/// The columns of `first` after its empty margin.
fn filled(first: &[String]) -> impl Iterator<Item = usize> {
    (0..first.len()).skip_while(|&column| first[column].is_empty())
}

/// The names in a comment or title, if it has one for each cell of `first` and nothing else.
///
/// `numpy.savetxt` writes its header as typed, whatever it puts between the numbers.
fn listed_names(line: &str, first: &[String], kind: Kind) -> Option<Vec<String>> {
    let text = lines::comment(line).unwrap_or(line);
    let text = text.split_once(": ").map_or(text, |(_label, text)| text);
    let has = |text: &str, words| {
        text.split([' ', ','])
            .any(|word| is_among(words, &bare(word)))
    };
    if has(line, ASIDES) || has(text, PROSE) {
        return None;
    }
    let mut names = names::words(text);
    // The mark itself may head a column of row numbers.
    if text.starts_with([',', ';', '\t']) && names.len() + 1 == first.len() {
        names.insert(0, String::new());
    }
    // Names with spaces, as in `min x, max x`, count only where they are understood.
    let spaced = Separator::splits(text).map(|(_, names)| names);
    let spaced = spaced.filter(|names| names::columns(names, first, kind, &|_| false).is_ok());
    let mut lists = [names].into_iter().chain(spaced);
    lists.find(|names| names.len() == first.len())
}

/// Refuses a comment that is no header, but lists names that contradict the usual columns.
fn expect_no_other_order((number, line): &Line, first: &[String], kind: Kind) -> Result<()> {
    let words = names::words(line).into_iter();
    let mut words = Vec::from_iter(words.take_while(|word| !is_among(ASIDES, &bare(word))));
    words.retain(|word| names::is_spatial(word) || names::is_fraction(word));
    let names = words.get(..first.len()).unwrap_or_default();
    if names::are_spatial(names) {
        names::expect_lengths(&words).context(format!("line {number}"))?;
    }
    let columns = names::columns(names, first, kind, &|_| false);
    let differs = columns.is_ok_and(|columns| filled(first).ne(columns));
    let doubt = "may or may not name the columns; leave only their names in it, or use --columns";
    ensure!(!differs, "line {number}: {} {doubt}", shown(line));
    Ok(())
}
