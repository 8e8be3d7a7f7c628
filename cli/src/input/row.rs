//! Splits the lines of a table into cells.
//!
//! The `csv` crate would lose rows here without a word: it lets an unclosed quote swallow the rest
//! of the file, and takes `#N/A` for a comment. A lost row renumbers every later shape. Nor does it
//! split at runs of blanks, or end a row at a comment.

use std::ops::Range;

use anyhow::{Result, bail, ensure};

use super::lines::{Lines, comment};
use super::number;
use crate::message::shown;

/// The most lines that a row may span through quoted cells.
const MAX_ROW_LINES: u64 = 32;

const UNCLOSED: &str = "a quote is not closed";
const TEXT_AFTER: &str = "text follows a closing quote; is a quote missing?";

/// What stands between cells.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
#[repr(u8)]
pub enum Separator {
    Comma = b',',
    Semicolon = b';',
    Tab = b'\t',
    /// Any run of spaces and tabs.
    #[default]
    Blanks = b' ',
}

impl Separator {
    /// In the order to try them.
    pub const ALL: [Self; 4] = [Self::Comma, Self::Semicolon, Self::Tab, Self::Blanks];

    pub fn matches(self, byte: u8) -> bool {
        byte == self as u8 || (self == Self::Blanks && byte == b'\t')
    }

    /// The cells of `line` alone, without empty ones at its end, unless its quotes do not pair up.
    pub fn split(self, line: &str) -> Option<Vec<String>> {
        // A first column of row numbers may be headed `#`.
        let mut row = Row::new(self, [Content::Text]);
        row.split(line).ok()?;
        let cells = (0..row.filled_len()).map(|column| row.cell(column).into());
        Some(cells.collect())
    }

    /// Each way to split `line` into two or more cells.
    pub fn splits(line: &str) -> impl Iterator<Item = (Self, Vec<String>)> {
        let split = |by: Self| Some((by, by.split(line).filter(|cells| cells.len() >= 2)?));
        Self::ALL.into_iter().filter_map(split)
    }

    fn starts(self, text: &str) -> bool {
        text.bytes().next().is_some_and(|byte| self.matches(byte))
    }

    fn skip_padding(self, text: &str) -> &str {
        text.trim_start_matches(|c: char| c.is_whitespace() && (c != '\t' || self != Self::Tab))
    }
}

/// What a column holds, which decides whether `#` or `//` starts a comment in it.
#[derive(Clone, Copy)]
pub enum Content {
    Number,
    Text,
    /// A number or a name, such as `arm#1`. After a name, a comment's mark stands between spaces.
    Either,
}

/// The cells of one row. Its storage is reused from row to row.
#[derive(Default)]
pub struct Row {
    separator: Separator,
    contents: Vec<Content>,
    text: String,
    pub cells: Vec<Range<usize>>,
    pub is_comment: bool,
}

impl Row {
    pub fn new(separator: Separator, contents: impl IntoIterator<Item = Content>) -> Self {
        let mut row = Self::default();
        row.contents.extend(contents);
        Self { separator, ..row }
    }

    /// Reads the next row, and returns the number of its first line.
    ///
    /// A blank line has no cells. A comment line is split like any other, for callers to inspect.
    pub fn read(&mut self, lines: &mut Lines) -> Result<Option<u64>> {
        let first = lines.number() + 1;
        let Some(mut line) = lines.read()? else {
            return Ok(None);
        };
        self.is_comment = comment(&line).is_some();
        while let (Err(fault), false) = (self.split(&line), self.is_comment) {
            ensure!(fault == UNCLOSED, "line {first}: {fault}");
            let (start, spanned) = (line.into_owned(), lines.number() + 1 - first);
            let Some(next) = lines.read()?.filter(|_| spanned < MAX_ROW_LINES) else {
                bail!("line {first}: {fault} within {MAX_ROW_LINES} lines");
            };
            line = format!("{start}\n{next}").into();
        }
        Ok(Some(first))
    }

    /// The number of cells up to the last that is not empty.
    pub fn filled_len(&self) -> usize {
        let last = (0..self.cells.len()).rfind(|&column| !self.cell(column).is_empty());
        last.map_or(0, |last| last + 1)
    }

    /// The cell in `column` without padding. It is empty past the end of the row.
    pub fn cell(&self, column: usize) -> &str {
        self.as_written(column).trim()
    }

    /// The same with any spaces inside its quotes.
    pub fn as_written(&self, column: usize) -> &str {
        &self.text[self.cells.get(column).cloned().unwrap_or_default()]
    }

    /// Checks that the row fills a table of `width` columns, and has nothing beyond it.
    pub fn expect_width(&self, width: usize) -> Result<()> {
        let found = self.filled_len().max(self.cells.len().min(width));
        if found != width {
            let start = Vec::from_iter((0..found.min(30)).map(|column| self.cell(column)));
            let start = start.join(&char::from(self.separator as u8).to_string());
            bail!("expected {width} cells, but {} has {found}", shown(&start));
        }
        Ok(())
    }

    fn split(&mut self, line: &str) -> Result<(), &'static str> {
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
            self.cells.push(start..self.text.len());
            expects_cell = self.separator.starts(rest);
            rest = self.separator.skip_padding(&rest[expects_cell.into()..]);
            expects_cell &= self.separator != Separator::Blanks || !rest.is_empty();
        }
        Ok(())
    }

    /// Copies a cell up to a separator or a comment, and returns what follows.
    fn take_plain<'l>(&mut self, line: &'l str) -> &'l str {
        let content = self.contents.get(self.cells.len());
        let starts_comment = |(cell, rest): (&str, &str)| match (comment(rest), content) {
            (None, _) | (_, Some(Content::Text)) => false,
            (Some(text), Some(Content::Either)) if !cell.is_empty() && !number::is_meant(cell) => {
                cell.ends_with(' ') && text.starts_with(' ')
            }
            _ => true,
        };
        let is_end = |(offset, byte)| match byte {
            b'#' | b'/' => starts_comment(line.split_at(offset)),
            _ => self.separator.matches(byte),
        };
        let end = line.bytes().enumerate().position(is_end);
        let (cell, rest) = line.split_at(end.unwrap_or(line.len()));
        self.text.push_str(cell.trim_end());
        rest
    }

    /// Copies a cell up to its closing quote, and returns what follows.
    fn take_quoted<'l>(&mut self, line: &'l str) -> Result<&'l str, &'static str> {
        let (part, mut rest) = line.split_once('"').ok_or(UNCLOSED)?;
        self.text.push_str(part);
        while let Some(after) = rest.strip_prefix('"') {
            let (part, after) = after.split_once('"').ok_or(UNCLOSED)?;
            self.text.extend(["\"", part]);
            rest = after;
        }
        let by = self.separator;
        let is_end = |rest: &&str| rest.is_empty() || by.starts(rest) || comment(rest).is_some();
        let ends = [rest, by.skip_padding(rest)];
        ends.into_iter().find(is_end).ok_or(TEXT_AFTER)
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

/// The columns that the user `wanted`, each by its name or by its number from 1.
pub fn chosen(names: &[String], wanted: &[String]) -> Result<Vec<usize>> {
    let mut columns = Vec::new();
    for wanted in wanted.iter().map(|wanted| wanted.trim()) {
        let (count, quoted) = (names.len(), shown(wanted));
        let by_name = |is_alike: fn(&str, &str) -> bool| {
            Vec::from_iter((0..count).filter(|&column| is_alike(&names[column], wanted)))
        };
        let by_number = Vec::from_iter((0..count).find(|column| wanted.parse() == Ok(column + 1)));
        let (exact, loose) = (by_name(str::eq), by_name(str::eq_ignore_ascii_case));
        let mut found = [&*by_number, &exact, &loose].into_iter();
        match found.find(|found| !found.is_empty()) {
            Some([column]) if !columns.contains(column) => columns.push(*column),
            Some([_]) => bail!("--columns needs different columns, but repeats {quoted}"),
            Some(_) => bail!("--columns: {quoted} heads several columns; give a number"),
            None => {
                let names = shown(names.join(" ").trim());
                bail!("--columns: {quoted} is none of the names {names}, nor 1 to {count}")
            }
        }
    }
    Ok(columns)
}
