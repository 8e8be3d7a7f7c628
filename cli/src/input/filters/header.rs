//! Finds the header of a table of filters among titles and comments.

use std::borrow::Cow;

use anyhow::{Context, Result, bail};

use super::spelling::{Field, Meaning};
use crate::input::row::{self, Row, Separator};
use crate::input::{number, shown};

/// The most lines, not counting comments, that are searched.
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
    /// Only fields' names, behind a comment mark, as `numpy.savetxt` writes them.
    Commented,
    Clear,
}

/// Picks the likeliest header from the numbered first lines, down to the first row of numbers.
pub fn find(head: &[(u64, Cow<str>)]) -> Result<Header> {
    let is_row = |line: &str| row::comment(line).is_none();
    let mut rows = head
        .iter()
        .enumerate()
        .filter(|(_, (_, line))| is_row(line))
        .enumerate();
    let end = rows.find(|(count, (_, (_, line)))| *count == MAX_TITLE_LINES || is_numbers(line));
    let end = end.map_or(head.len(), |(_, (position, _))| position);

    let candidates = head[..end].iter().flat_map(|(number, line)| {
        Separator::ALL
            .into_iter()
            .filter_map(move |separator| candidate(*number, line, separator))
    });
    let best = candidates.reduce(|best, next| if next.0 > best.0 { next } else { best });
    let json = head[..end]
        .iter()
        .find(|(_, line)| line.trim() == "[" || line.starts_with("[{"));
    if let Some((number, _)) = json.filter(|(number, _)| {
        best.as_ref()
            .is_none_or(|(_, header)| *number <= header.line)
    }) {
        bail!("line {number}: JSON starts here, but may have no comment or other text above it");
    }
    let Some((_, mut header)) = best else {
        let (number, line) = head
            .iter()
            .find(|(_, line)| is_row(line))
            .context("the file is empty")?;
        bail!(
            "line {number}: expected a header such as `category,mask,group`, but found {}",
            shown(line)
        );
    };
    let first_row = head
        .iter()
        .find(|(number, line)| *number > header.line && is_row(line));
    if let Some(cells) = first_row.and_then(|(_, line)| Row::cells_of(line, header.separator)) {
        row::name_row_numbers(&mut header.names, &cells, header.separator);
    }
    Ok(header)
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
    if names.len() > MAX_COLUMNS
        || is_split_elsewhere
        || names.iter().any(|name| number::whole(name).is_ok())
    {
        return None;
    }
    // Comments can be many, and prose is ruled out by its first word.
    if comment.is_some() && Field::named(names.first()?).is_none() {
        return None;
    }
    let meanings: Vec<_> = names
        .iter()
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
        Some(_) if known == meanings.len() => Likeness::Commented,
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
