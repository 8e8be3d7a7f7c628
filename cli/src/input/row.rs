//! Splits the lines of a table into cells.
//!
//! A general CSV reader would lose rows here without a word: it lets an unclosed quote swallow the
//! rest of the file, and takes `#N/A` for a comment. A lost row renumbers every later shape.

use std::ops::Range;

use anyhow::{Context, Result, anyhow};

use super::lines::Lines;

/// The most lines that a row may span through quoted cells.
const MAX_ROW_LINES: u64 = 32;

/// What spreadsheets write for a failed formula. These look like comments, but are cells.
const FORMULA_ERRORS: [&str; 8] = [
    "#N/A", "#REF!", "#VALUE!", "#NAME?", "#NUM!", "#DIV/0!", "#NULL!", "#SPILL!",
];

/// What stands between cells.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(u8)]
pub enum Separator {
    Comma = b',',
    Semicolon = b';',
    Tab = b'\t',
    /// Any run of spaces and tabs.
    Blanks = b' ',
}

impl Separator {
    /// In the order to try them.
    pub const ALL: [Self; 4] = [Self::Comma, Self::Semicolon, Self::Tab, Self::Blanks];

    pub fn matches(self, byte: u8) -> bool {
        byte == self as u8 || (self == Self::Blanks && byte == b'\t')
    }

    fn skip_padding(self, text: &str) -> &str {
        if text.as_bytes().first().is_none_or(u8::is_ascii_graphic) {
            return text;
        }
        text.trim_start_matches(|c: char| c.is_whitespace() && (c != '\t' || self != Self::Tab))
    }
}

/// The text after the comment mark, if the whole of `line` is a comment.
pub fn comment(line: &str) -> Option<&str> {
    let line = line.trim_start();
    let text = line.strip_prefix('#').or_else(|| line.strip_prefix("//"))?;
    (!FORMULA_ERRORS.iter().any(|error| line.starts_with(error))).then_some(text)
}

/// Whether `line` holds more than a comment or empty cells.
pub fn is_content(line: &str) -> bool {
    comment(line).is_none() && !line.trim_matches([',', ';', ' ', '\t', '"']).is_empty()
}

enum BadQuote {
    Unclosed,
    TextAfter,
}

/// The cells of one row, unquoted and trimmed. Its storage is reused from row to row.
pub struct Row {
    separator: Separator,
    /// For each column, whether it holds free text, in which `#` starts no comment.
    free_text: Vec<bool>,
    text: String,
    cells: Vec<Range<usize>>,
    is_comment: bool,
}

impl Row {
    pub fn new(separator: Separator, free_text: Vec<bool>) -> Self {
        Self {
            separator,
            free_text,
            text: String::new(),
            cells: Vec::new(),
            is_comment: false,
        }
    }

    /// The cells of `line` alone, without empty ones at its end, unless its quotes do not pair up.
    pub fn cells_of(line: &str, separator: Separator) -> Option<Vec<String>> {
        // A first column of row numbers may be headed `#`.
        let mut row = Self::new(separator, vec![true]);
        row.split(line).ok()?;
        Some(
            row.cells()
                .take(row.filled_len())
                .map(String::from)
                .collect(),
        )
    }

    /// Reads the next row, and returns the number of its first line.
    ///
    /// A blank line has no cells. A comment line is split like any other, for callers to inspect.
    pub fn read(&mut self, lines: &mut Lines) -> Result<Option<u64>> {
        let first = lines.number() + 1;
        let Some(line) = lines.read()? else {
            return Ok(None);
        };
        self.is_comment = comment(&line).is_some();
        let mut outcome = self.split(&line);
        if outcome.is_ok() || self.is_comment {
            return Ok(Some(first));
        }
        let mut joined = line.into_owned();
        while matches!(outcome, Err(BadQuote::Unclosed))
            && lines.number() + 1 - first < MAX_ROW_LINES
        {
            let Some(line) = lines.read()? else { break };
            joined.extend(["\n", &line]);
            outcome = self.split(&joined);
        }
        let outcome = outcome.map_err(|bad| match bad {
            BadQuote::Unclosed => anyhow!("a quote is not closed within {MAX_ROW_LINES} lines"),
            BadQuote::TextAfter => anyhow!("text follows a closing quote; is a quote missing?"),
        });
        outcome
            .map(|()| Some(first))
            .with_context(|| format!("line {first}"))
    }

    pub fn is_comment(&self) -> bool {
        self.is_comment
    }

    pub fn len(&self) -> usize {
        self.cells.len()
    }

    /// The number of cells up to the last that is not empty.
    pub fn filled_len(&self) -> usize {
        self.cells
            .iter()
            .rposition(|cell| !cell.is_empty())
            .map_or(0, |last| last + 1)
    }

    /// The cell in `column`, which is empty past the end of the row.
    pub fn cell(&self, column: usize) -> &str {
        self.cells
            .get(column)
            .map_or("", |cell| &self.text[cell.clone()])
    }

    pub fn cells(&self) -> impl Iterator<Item = &str> {
        self.cells.iter().map(|cell| &self.text[cell.clone()])
    }

    /// Checks that the row fills a table of `width` columns, and has nothing beyond it.
    pub fn expect_width(&self, width: usize) -> Result<()> {
        let found = match self.filled_len() {
            filled if filled > width => filled,
            _ if self.len() < width => self.len(),
            _ => return Ok(()),
        };
        let start: Vec<_> = self.cells().take(found.min(30)).collect();
        let start =
            crate::message::shown(&start.join(&char::from(self.separator as u8).to_string()));
        Err(anyhow!("expected {width} cells, but {start} has {found}"))
    }

    fn split(&mut self, line: &str) -> Result<(), BadQuote> {
        self.text.clear();
        self.cells.clear();
        let mut rest = self.separator.skip_padding(line);
        let mut expects_cell = !rest.is_empty();
        while expects_cell {
            let start = self.text.len();
            rest = match rest.strip_prefix('"') {
                Some(quoted) => self.take_quoted(quoted)?,
                None => self.take_plain(rest),
            };
            let cell = self.text[start..].trim_start();
            let start = self.text.len() - cell.len();
            self.cells.push(start..start + cell.trim_end().len());

            expects_cell = rest
                .bytes()
                .next()
                .is_some_and(|byte| self.separator.matches(byte));
            rest = self
                .separator
                .skip_padding(&rest[usize::from(expects_cell)..]);
            expects_cell &= self.separator != Separator::Blanks || !rest.is_empty();
        }
        Ok(())
    }

    /// Copies a cell up to a separator or a comment, and returns what follows.
    fn take_plain<'l>(&mut self, line: &'l str) -> &'l str {
        let may_hold_comment = self.free_text.get(self.cells.len()) != Some(&true);
        let is_end = |(offset, byte): (usize, u8)| match byte {
            b'#' | b'/' => may_hold_comment && comment(&line[offset..]).is_some(),
            _ => self.separator.matches(byte),
        };
        let end = line
            .bytes()
            .enumerate()
            .position(is_end)
            .unwrap_or(line.len());
        self.text.push_str(&line[..end]);
        &line[end..]
    }

    /// Copies a cell up to its closing quote, and returns what follows.
    fn take_quoted<'l>(&mut self, mut rest: &'l str) -> Result<&'l str, BadQuote> {
        loop {
            let (part, after) = rest.split_once('"').ok_or(BadQuote::Unclosed)?;
            self.text.push_str(part);
            rest = after;
            let Some(after) = rest.strip_prefix('"') else {
                break;
            };
            self.text.push('"');
            rest = after;
        }
        let is_end = |rest: &str| {
            rest.bytes()
                .next()
                .is_none_or(|byte| self.separator.matches(byte))
                || comment(rest).is_some()
        };
        [rest, self.separator.skip_padding(rest)]
            .into_iter()
            .find(|rest| is_end(rest))
            .ok_or(BadQuote::TextAfter)
    }
}

/// Adds the missing name to a header over a column of row numbers, as pandas writes it with spaces.
pub fn name_row_numbers(names: &mut Vec<String>, first_row: &[String], separator: Separator) {
    let is_one_short = separator == Separator::Blanks && first_row.len() == names.len() + 1;
    if is_one_short && first_row[0] == "0" {
        names.insert(0, String::new());
    }
}

/// Whether `name` is what pandas, R or a person calls a first column of row numbers.
pub fn heads_row_numbers(name: &str) -> bool {
    ["", "unnamed0", "index", "idx", "id", "row", "pair"].contains(&&*super::bare(name))
}
