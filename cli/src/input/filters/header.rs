//! Finds the header of a table of filters among titles and comments.

use std::borrow::Cow;

use anyhow::{Result, bail, ensure};

use super::spelling::{Field, Meaning};
use crate::input::number;
use crate::input::row::{self, Row, Separator};
use crate::message::shown;

/// The most lines above the header, not counting comments.
const MAX_TITLE_LINES: usize = 50;

/// The most columns of a header.
const MAX_COLUMNS: usize = 1024;

pub struct Header {
    pub line: u64,
    pub separator: Separator,
    pub names: Vec<String>,
}

/// How much a line looks like the header, from least to most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Likeness {
    /// One field's name, or a near miss, among other words. A title can be like that.
    Faint,
    /// Fields' names behind a comment mark, as `numpy.savetxt` writes them.
    Commented,
    Clear,
}

/// Picks the likeliest header from the numbered first lines, down to the first row of numbers.
pub fn find(head: &[(u64, Cow<str>)]) -> Result<Header> {
    let mut rows = head
        .iter()
        .enumerate()
        .filter(|(_, (_, line))| is_row(line))
        .enumerate();
    let end = rows.find(|(count, (_, (_, line)))| *count > MAX_TITLE_LINES || is_numbers(line));
    let end = end.map_or(head.len(), |(_, (position, _))| position);
    let top = &head[..end];

    let candidates = top.iter().flat_map(|(number, line)| {
        Separator::ALL
            .into_iter()
            .filter_map(move |separator| candidate(*number, line, separator))
    });
    let best = candidates.reduce(|best, next| if next.0 > best.0 { next } else { best });
    let json = top
        .iter()
        .find(|(_, line)| line.trim() == "[" || line.starts_with("[{"));
    if let Some((number, _)) = json.filter(|(number, _)| {
        best.as_ref()
            .is_none_or(|(_, header)| *number <= header.line)
    }) {
        bail!("line {number}: JSON starts here, but may have no comment or other text above it");
    }
    let Some(((likeness, _), mut header)) = best else {
        bail!(why_no_header(head));
    };
    let first_row = head
        .iter()
        .find(|(number, line)| *number > header.line && is_row(line));
    if let Some((_, first_row)) = first_row {
        header.fit_to(first_row, likeness);
    }
    header.check()?;
    Ok(header)
}

impl Header {
    fn fit_to(&mut self, first_row: &str, likeness: Likeness) {
        // `numpy.savetxt` writes its header as typed, whatever it puts between the numbers.
        let fits = |&separator: &Separator| {
            Row::cells_of(first_row, separator).is_some_and(|cells| cells.len() == self.names.len())
        };
        if likeness == Likeness::Commented && is_numbers(first_row) {
            let mut separators = [self.separator].into_iter().chain(Separator::ALL);
            self.separator = separators.find(fits).unwrap_or(self.separator);
        }
        if let Some(cells) = Row::cells_of(first_row, self.separator) {
            row::name_row_numbers(&mut self.names, &cells, self.separator);
        }
    }

    fn check(&self) -> Result<()> {
        let (line, columns) = (self.line, self.names.len());
        ensure!(
            columns <= MAX_COLUMNS,
            "line {line}: {columns} columns are past the limit of {MAX_COLUMNS}"
        );
        let has_bars = matches!(&self.names[..], [name] if name.contains('|'))
            || self.names.iter().any(|name| name == "|");
        ensure!(
            !has_bars,
            "line {line}: `|` joins bits and cannot separate columns; use commas, semicolons, tabs or spaces"
        );
        Ok(())
    }
}

fn is_row(line: &str) -> bool {
    row::comment(line).is_none()
}

fn why_no_header(head: &[(u64, Cow<str>)]) -> String {
    let rows = head.iter().filter(|(_, line)| is_row(line));
    let Some((number, line)) = rows.clone().next() else {
        return "the file is empty".into();
    };
    let titles = rows.take_while(|(_, line)| !is_numbers(line)).count();
    let searched = if titles > MAX_TITLE_LINES {
        format!(" within the limit of {MAX_TITLE_LINES} lines")
    } else {
        String::new()
    };
    format!(
        "line {number}: expected a header such as `category,mask,group`{searched}, but found {}",
        shown(line)
    )
}

fn is_numbers(line: &str) -> bool {
    let mut words = line
        .split([',', ';', ' ', '\t', '"'])
        .filter(|word| !word.is_empty());
    words.clone().count() >= 2 && words.all(|word| number::whole(word).is_ok())
}

/// `line` as a header, ranked by its likeness and then by the fields that it names.
fn candidate(number: u64, line: &str, separator: Separator) -> Option<((Likeness, usize), Header)> {
    // A lone `#` heads a column of row numbers.
    let comment = row::comment(line).filter(|text| !text.starts_with([',', ';', '\t']));
    let names = Row::cells_of(comment.unwrap_or(line), separator)?;
    let is_split_elsewhere = matches!(&names[..], [name] if name.contains([',', ';', '\t']));
    if is_split_elsewhere || names.iter().any(|name| number::whole(name).is_ok()) {
        return None;
    }
    // Comments can be many, and prose is ruled out by its first word.
    if comment.is_some() && Field::named(names.first()?).is_none() {
        return None;
    }
    let meanings: Vec<_> = names
        .iter()
        .take(MAX_COLUMNS)
        .filter(|name| !name.is_empty())
        .map(|name| Meaning::of(name))
        .collect();
    let known = meanings
        .iter()
        .filter(|meaning| meaning.field().is_some())
        .count();
    let near = meanings
        .iter()
        .filter(|meaning| !matches!(meaning, Meaning::Unknown))
        .count();
    // The rows under a lone `layer` are words too, and a layer may be called "static body".
    let is_lone_layer = matches!(meanings[..], [only] if only.field() == Some(Field::Layer));
    let score = if is_lone_layer {
        usize::MAX
    } else {
        known + near
    };
    let likeness = match comment {
        _ if near == 0 => return None,
        // Two names among other words are prose, as in "category and mask".
        Some(_) if known == meanings.len() || (near >= 3 && near + 2 >= meanings.len()) => {
            Likeness::Commented
        }
        Some(_) => return None,
        None if near == meanings.len() && (known > 0 || near > 1) => Likeness::Clear,
        None if near >= 2 && separator != Separator::Blanks => Likeness::Clear,
        None => Likeness::Faint,
    };
    Some((
        (likeness, score),
        Header {
            line: number,
            separator,
            names,
        },
    ))
}
