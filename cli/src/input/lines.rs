//! Numbered lines of a text of any size, in constant memory.

use std::borrow::Cow;
use std::io::{self, Read};

use anyhow::{Result, bail, ensure};

use super::{foreign, source};

/// The longest line, in bytes. A table must also begin within this many bytes.
pub const MAX_LINE: usize = 1 << 20;

/// The most lines that are searched for a header, not counting blank ones.
const MAX_HEAD_LINES: usize = 10_000;

/// What spreadsheets write for a failed formula. These look like comments, but are cells.
const FORMULA_ERRORS: [&str; 8] = [
    "#N/A", "#REF!", "#VALUE!", "#NAME?", "#NUM!", "#DIV/0!", "#NULL!", "#SPILL!",
];

/// A line with its number.
pub type Line<'a> = (u64, Cow<'a, str>);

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

/// Lines that end in LF, CRLF or CR.
pub struct Lines<'a> {
    reader: Box<dyn Read + 'a>,
    buffer: Vec<u8>,
    /// Where the unread part of `buffer` starts.
    start: usize,
    /// Whether `buffer` holds the end of the text.
    exhausted: bool,
    number: u64,
}

impl<'a> Lines<'a> {
    pub fn new(bytes: impl Read + 'a) -> Result<Self> {
        let reader = Box::new(source::without_utf16(bytes));
        let mut lines = Self {
            reader,
            buffer: Vec::new(),
            start: 0,
            exhausted: false,
            number: 0,
        };
        lines.refill()?;
        Ok(lines)
    }

    /// The number of the line last read, counting from 1.
    pub fn number(&self) -> u64 {
        self.number
    }

    /// The first lines that are not blank, with their numbers. They stay unread.
    pub fn head(&self) -> Result<Vec<Line<'_>>> {
        foreign::refuse(self.buffered())?;
        let (mut head, mut rest, mut number) = (Vec::new(), self.buffered(), self.number);
        while head.len() < MAX_HEAD_LINES
            && let Some((length, next)) = self.first_line(rest)
        {
            number += 1;
            let line = source::decode(&rest[..length]);
            if !line.trim().is_empty() {
                head.push((number, line));
            }
            rest = &rest[next..];
        }
        let is_whole_text = self.exhausted && rest.is_empty();
        if !is_whole_text && head.iter().all(|(_, line)| comment(line).is_some()) {
            ensure!(number > self.number, too_long(number + 1));
            bail!(
                "line {number}: no row yet, at the limit of {MAX_HEAD_LINES} comments or {MAX_LINE} bytes above a table"
            );
        }
        Ok(head)
    }

    /// The unread bytes at hand, which start with a whole line unless that is too long.
    pub fn peek(&mut self) -> io::Result<&[u8]> {
        if !self.exhausted && self.first_line(self.buffered()).is_none() {
            self.refill()?;
        }
        Ok(self.buffered())
    }

    /// The next line, without its end.
    pub fn read(&mut self) -> Result<Option<Cow<'_, str>>> {
        self.peek()?;
        let start = self.start;
        match self.first_line(self.buffered()) {
            Some((length, next)) if length <= MAX_LINE => {
                self.consume(next, 1);
                Ok(Some(source::decode(&self.buffer[start..start + length])))
            }
            None if self.exhausted => Ok(None),
            _ => bail!(too_long(self.number + 1)),
        }
    }

    /// Passes over every line up to and including line `number`.
    pub fn skip_through(&mut self, number: u64) -> Result<()> {
        while self.number < number && self.read()?.is_some() {}
        Ok(())
    }

    /// The unread bytes at hand, for a caller that scans many lines at once. They may end mid-line.
    pub fn buffered(&self) -> &[u8] {
        &self.buffer[self.start..]
    }

    /// Marks the first `bytes` of [`buffered`](Self::buffered), which hold `lines` lines, as read.
    pub fn consume(&mut self, bytes: usize, lines: u64) {
        self.start += bytes;
        self.number += lines;
    }

    /// All that is unread, as one text of at most `max_bytes`.
    pub fn into_text(self, max_bytes: u64) -> Result<String> {
        source::read_to_end(self.buffer[self.start..].chain(self.reader), max_bytes)
    }

    /// The length of the first line of `bytes` and the start of the next, if the line is whole.
    fn first_line(&self, bytes: &[u8]) -> Option<(usize, usize)> {
        let Some(end) = memchr::memchr2(b'\n', b'\r', bytes) else {
            return (self.exhausted && !bytes.is_empty()).then_some((bytes.len(), bytes.len()));
        };
        match bytes[end..] {
            [b'\r', b'\n', ..] => Some((end, end + 2)),
            // Its line feed may be the next byte to arrive.
            [b'\r'] if !self.exhausted => None,
            _ => Some((end, end + 1)),
        }
    }

    fn refill(&mut self) -> io::Result<()> {
        self.buffer.drain(..self.start);
        self.start = 0;
        let room = MAX_LINE + "\r\n".len() - self.buffer.len();
        let mut next = self.reader.by_ref().take(room as u64);
        self.exhausted = next.read_to_end(&mut self.buffer)? < room;
        Ok(())
    }
}

fn too_long(line: u64) -> String {
    format!("line {line}: longer than the limit of {MAX_LINE} bytes")
}
