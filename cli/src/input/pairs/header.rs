//! Finds where the pairs of a text begin, and which columns hold them.

use std::borrow::Cow;

use anyhow::{Result, bail, ensure};

use crate::input::row::{self, Row, Separator};
use crate::input::{bare, number};
use crate::message::shown;

/// How the names of two columns of indices differ, as in `shape_a` and `shape_b`.
const ENDINGS: [[&str; 2]; 7] = [
    ["a", "b"],
    ["i", "j"],
    ["1", "2"],
    ["0", "1"],
    ["first", "second"],
    ["source", "target"],
    ["from", "to"],
];

/// The most cells of a line that are searched for those names.
const MAX_NAMED_COLUMNS: usize = 256;

/// The form of a text of pairs.
pub struct Layout {
    /// The lines above the first pair.
    pub lines_above: u64,
    pub separator: Separator,
    pub width: usize,
    /// The columns of the first and the second index.
    pub columns: [usize; 2],
    /// The line that was taken as the header though its names say nothing.
    pub guessed_header: Option<u64>,
}

/// Finds the layout from the numbered first lines of a text.
pub fn find(head: &[(u64, Cow<str>)]) -> Result<Layout> {
    let lines: Vec<_> = head
        .iter()
        .filter(|(_, line)| row::is_content(line))
        .collect();
    for (position, &&(number, ref line)) in lines.iter().enumerate() {
        let (above, next) = (
            &lines[..position],
            lines.get(position + 1).map(|(_, line)| &**line),
        );
        if let Some(layout) = named_header(number, line, next) {
            return Ok(layout);
        }
        if let Some((separator, cells)) = numbers(line, |cell| number::whole(cell).is_ok()) {
            return from_first_pair(number, separator, &cells, above);
        }
    }
    if let Some((number, line)) = lines.first() {
        // No row is sound, and the reader can say best what is wrong with these numbers.
        if let Some((separator, cells)) = numbers(line, number::is_meant) {
            return from_first_pair(*number, separator, &cells, &[]);
        }
        bail!(
            "line {number}: expected two shape indices such as `0,1`, but found {}",
            shown(line)
        );
    }
    Ok(Layout {
        lines_above: 0,
        separator: Separator::Comma,
        width: 2,
        columns: [0, 1],
        guessed_header: None,
    })
}

/// Whether the first line is what pandas writes over two unnamed columns. It is also a sound pair.
pub fn may_be_from_pandas(head: &[(u64, Cow<str>)]) -> bool {
    matches!(head, [(1, first), _, ..] if ["0,1", "0;1", "0\t1"].contains(&&**first))
}

/// The cells of `line`, if some separator splits it into two or more numbers and nothing else.
fn numbers(line: &str, is_number: fn(&str) -> bool) -> Option<(Separator, Vec<String>)> {
    Separator::ALL.into_iter().find_map(|separator| {
        let cells = Row::cells_of(line, separator)?;
        let mut filled = cells.iter().filter(|cell| !cell.is_empty());
        (filled.clone().count() >= 2 && filled.all(|cell| is_number(cell)))
            .then_some((separator, cells))
    })
}

/// The layout under `line`, if its cells name the two columns and match the row below.
fn named_header(number: u64, line: &str, next: Option<&str>) -> Option<Layout> {
    Separator::ALL.into_iter().find_map(|separator| {
        let mut names = Row::cells_of(line, separator)?;
        if let Some(next) = next {
            let below = Row::cells_of(next, separator)?;
            row::name_row_numbers(&mut names, &below, separator);
            // A title may happen to hold such names, as in "Pairs of a and b".
            let is_title = match separator {
                Separator::Blanks => below.len() != names.len(),
                _ => !next.bytes().any(|byte| separator.matches(byte)),
            };
            if is_title || !below.iter().any(|cell| number::is_meant(cell)) {
                return None;
            }
            // What pandas writes for unnamed columns.
            if names == ["", "0", "1"] && !below[0].is_empty() {
                return Some(Layout {
                    lines_above: number,
                    separator,
                    width: 3,
                    columns: [1, 2],
                    guessed_header: None,
                });
            }
        }
        let columns = named_columns(&names)?;
        Some(Layout {
            lines_above: number,
            separator,
            width: names.len(),
            columns,
            guessed_header: None,
        })
    })
}

/// The only two columns whose names belong together.
fn named_columns(names: &[String]) -> Option<[usize; 2]> {
    if names.len() > MAX_NAMED_COLUMNS || names.iter().any(|name| number::is_meant(name)) {
        return None;
    }
    let names: Vec<_> = names.iter().map(|name| bare(name)).collect();
    let mut matches = ENDINGS.iter().flat_map(|[first, second]| {
        let names = &names;
        names.iter().enumerate().filter_map(move |(column, name)| {
            let partner = format!("{}{second}", name.strip_suffix(first)?);
            Some([column, names.iter().position(|name| *name == partner)?])
        })
    });
    matches.next().filter(|_| matches.next().is_none())
}

/// The layout of a text whose first row of numbers is `cells`, under a header of other names or none.
fn from_first_pair(
    number: u64,
    separator: Separator,
    cells: &[String],
    above: &[&(u64, Cow<str>)],
) -> Result<Layout> {
    let split =
        |line: &str| Row::cells_of(line, separator).unwrap_or_else(|| vec![line.replace('"', "")]);
    let is_damaged_pair = |row: &[String]| {
        let mut meant = row.iter().map(|cell| number::is_meant(cell));
        meant.next() == Some(true) || (row.len() == cells.len() && meant.any(|is_number| is_number))
    };
    let header = above.last().map(|(_, line)| split(line));
    let header = header.filter(|names| names.len() == cells.len() && !is_damaged_pair(names));
    let mut layout = Layout {
        lines_above: number - 1,
        separator,
        width: cells.len(),
        columns: [0, 1],
        guessed_header: header.as_ref().and(above.last()).map(|(number, _)| *number),
    };

    // Anything may stand above a header. Without one, the reader must get to report a damaged pair.
    let mut above = above.iter().filter(|_| header.is_none());
    if let Some((number, _)) = above.find(|(_, line)| is_damaged_pair(&split(line))) {
        layout.lines_above = number - 1;
    }

    let has_row_numbers = header.is_some_and(|names| row::heads_row_numbers(&names[0]));
    let filled = (0..cells.len()).filter(|&column| !cells[column].is_empty());
    let columns: Vec<_> = filled
        .skip(usize::from(
            has_row_numbers && cells.len() > 2 && !cells[0].is_empty(),
        ))
        .collect();
    ensure!(
        columns.len() == 2,
        "line {number}: {} columns, and nothing shows which two hold the pair; write one pair a row, and head its columns `a` and `b`",
        cells.len()
    );
    layout.columns = [columns[0], columns[1]];
    Ok(layout)
}
