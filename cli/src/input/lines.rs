//! Numbered lines of a text of any size, in constant memory.

use std::borrow::Cow;
use std::io::{self, Read};

use anyhow::{Result, bail, ensure};

use super::{row, source};

/// The longest line, in bytes. A table must also begin within this many bytes.
pub const MAX_LINE: usize = 1 << 20;

/// The most lines that are searched for a header, not counting blank ones.
const MAX_HEAD_LINES: usize = 10_000;

/// Files that people pass by mistake, by their first bytes.
const NOT_A_TABLE: [(&[u8], &str); 5] = [
    (b"<?xml", XML),
    (b"<mujoco", XML),
    (
        b"\x93NUMPY",
        "an .npy array, where text is expected; is it in the right place among the arguments?",
    ),
    (
        b"PK\x03\x04",
        "a zip archive, such as .xlsx or .npz; save it as CSV or .npy",
    ),
    (
        b"\x1f\x8b",
        "compressed; pipe it through `gunzip` and read standard input as `-`",
    ),
];

const XML: &str = "XML; save the values as CSV";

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
        if let Some((_, what)) = NOT_A_TABLE
            .iter()
            .find(|(magic, _)| lines.buffer.starts_with(magic))
        {
            bail!("this is {what}");
        }
        ensure!(
            !lines.buffer.iter().take(4).any(|&byte| byte == 0),
            "this is binary data, or UTF-16 without a byte-order mark; save it as UTF-8 text"
        );
        Ok(lines)
    }

    /// The number of the line last read, counting from 1.
    pub fn number(&self) -> u64 {
        self.number
    }

    /// The first lines that are not blank, with their numbers. They stay unread.
    pub fn head(&self) -> Result<Vec<(u64, Cow<'_, str>)>> {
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
        if !is_whole_text && head.iter().all(|(_, line)| row::comment(line).is_some()) {
            ensure!(number > self.number, too_long(number + 1));
            bail!(
                "line {number}: no row yet, at the limit of {MAX_HEAD_LINES} comments or {MAX_LINE} bytes above a table"
            );
        }
        Ok(head)
    }

    /// The next line, without its end.
    pub fn read(&mut self) -> Result<Option<Cow<'_, str>>> {
        let mut found = self.first_line(self.buffered());
        if found.is_none() && !self.exhausted {
            self.refill()?;
            found = self.first_line(self.buffered());
        }
        let start = self.start;
        match found {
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
        let read = self
            .reader
            .by_ref()
            .take(room as u64)
            .read_to_end(&mut self.buffer)?;
        self.exhausted = read < room;
        Ok(())
    }
}

fn too_long(line: u64) -> String {
    format!("line {line}: longer than the limit of {MAX_LINE} bytes")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lengths(text: &str) -> Result<Vec<usize>> {
        let (mut lines, mut lengths) = (Lines::new(text.as_bytes())?, Vec::new());
        while let Some(line) = lines.read()? {
            lengths.push(line.len());
        }
        Ok(lengths)
    }

    #[test]
    fn a_line_end_counts_once_wherever_the_buffer_ends() {
        for end in ["\n", "\r", "\r\n"] {
            for length in MAX_LINE - 5..=MAX_LINE {
                let text = format!("a{end}{}{end}bc", "x".repeat(length));
                assert_eq!(lengths(&text).unwrap(), [1, length, 2]);
            }
        }
    }

    #[test]
    fn a_line_past_the_limit_is_refused() {
        for (length, end) in [(1, ""), (1, "\n"), (2, ""), (9, "\n")] {
            let error = lengths(&format!("a\n{}{end}", "x".repeat(MAX_LINE + length))).unwrap_err();
            assert_eq!(error.to_string(), too_long(2));
        }
    }
}
