//! Finds the header of a table of filters among titles and comments.

use anyhow::{Result, bail, ensure};

use super::spelling::{Field, Meaning};
use crate::input::lines::{Line, comment};
use crate::input::number;
use crate::input::row::{self, Separator};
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

/// Picks the likeliest header from the first lines, down to the first row of numbers.
pub fn find(head: &[Line]) -> Result<Header> {
    let rows = || head.iter().filter(|(_, line)| comment(line).is_none());
    let titles = rows()
        .take(MAX_TITLE_LINES + 1)
        .take_while(|(_, line)| !is_numbers(line))
        .count();
    let end = rows().nth(titles).map_or(u64::MAX, |(number, _)| *number);
    let top = || head.iter().take_while(|(number, _)| *number < end);

    let candidates =
        top().flat_map(|(number, line)| Separator::ALL.map(|by| candidate(*number, line, by)));
    let best = candidates.flatten().reduce(|best, next| {
        // Of two comments, the header is the one nearer to the rows.
        let is_nearer = next.0.0 == Likeness::Commented && next.1.line > best.1.line;
        if next.0 > best.0 || is_nearer && next.0 == best.0 {
            next
        } else {
            best
        }
    });
    let last = best.as_ref().map_or(end, |(_, header)| header.line);
    let starts_json = |line: &str| line.trim() == "[" || line.starts_with("[{");
    if let Some((number, _)) = top().find(|(number, line)| *number <= last && starts_json(line)) {
        bail!("line {number}: JSON starts here, but may have no comment or other text above it");
    }
    let Some(((likeness, _), mut header)) = best else {
        let Some((number, line)) = rows().next() else {
            bail!("the file is empty");
        };
        let limit = format!(" within the limit of {MAX_TITLE_LINES} lines");
        let limit = if titles > MAX_TITLE_LINES { &limit } else { "" };
        bail!(
            "line {number}: expected a header such as `category,mask,group`{limit}, but found {}",
            shown(line)
        );
    };
    let Header {
        line,
        separator,
        names,
    } = &mut header;
    if let Some((_, first_row)) = rows().find(|(number, _)| number > line) {
        // `numpy.savetxt` writes its header as typed, whatever it puts between the numbers.
        let fits = |by: &Separator| {
            by.split(first_row)
                .is_some_and(|cells| cells.len() == names.len())
        };
        if likeness == Likeness::Commented && is_numbers(first_row) && !fits(separator) {
            *separator = Separator::ALL.into_iter().find(fits).unwrap_or(*separator);
        }
        row::name_row_numbers(
            names,
            &separator.split(first_row).unwrap_or_default(),
            *separator,
        );
    }
    let columns = names.len();
    ensure!(
        columns <= MAX_COLUMNS,
        "line {line}: {columns} columns are past the limit of {MAX_COLUMNS}"
    );
    let has_bars = names
        .iter()
        .any(|name| name == "|" || columns == 1 && name.contains('|'));
    ensure!(
        !has_bars,
        "line {line}: `|` joins bits and cannot separate columns; use commas, semicolons, tabs or spaces"
    );
    Ok(header)
}

fn is_numbers(line: &str) -> bool {
    let words = line.split([',', ';', ' ', '\t', '"']);
    let mut words = words.filter(|word| !word.is_empty());
    words.clone().count() >= 2 && words.all(|word| number::whole(word).is_ok())
}

/// `text` as a header, ranked by its likeness and then by the fields that it names.
fn candidate(line: u64, text: &str, separator: Separator) -> Option<((Likeness, usize), Header)> {
    // A lone `#` heads a column of row numbers.
    let comment = comment(text).filter(|text| !text.starts_with([',', ';', '\t']));
    let names = separator.split(comment.unwrap_or(text))?;
    let is_split_elsewhere = matches!(&names[..], [name] if name.contains([',', ';', '\t']));
    // Comments can be many, and prose is ruled out by its first word.
    let is_prose = comment.is_some() && Field::named(names.first()?).is_none();
    if is_split_elsewhere || is_prose || names.iter().any(|name| number::whole(name).is_ok()) {
        return None;
    }
    let filled = names
        .iter()
        .take(MAX_COLUMNS)
        .filter(|name| !name.is_empty());
    let meanings = Vec::from_iter(filled.map(|name| Meaning::of(name)));
    let count = |test: fn(&&Meaning) -> bool| meanings.iter().filter(test).count();
    let known = count(|meaning| meaning.field().is_some());
    let near = count(|meaning| !matches!(meaning, Meaning::Unknown));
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
            line,
            separator,
            names,
        },
    ))
}
