//! Numbered lines of a text of any size, in constant memory.

use std::borrow::Cow;
use std::io::{self, Read};
use std::path::Path;

use anyhow::{Result, bail, ensure};
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::foreign;
use super::source::with_file;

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

/// Reads a whole text file of at most `max_bytes`, with every line end as `\n`.
pub fn read_text(path: &Path, max_bytes: u64) -> Result<String> {
    with_file(path, |bytes| Lines::new(bytes)?.into_text(max_bytes))
}

/// Lossy UTF-8 in `text`. A bad byte's code follows its `�`, so `Tür` and `Tär` in a code page stay two names.
fn lossy<'t>(bytes: &[u8], text: &'t mut String) -> &'t str {
    text.clear();
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        text.extend(chunk.invalid().iter().map(|byte| format!("�{byte:X}")));
    }
    text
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
    line: String,
}

impl<'a> Lines<'a> {
    pub fn new(bytes: impl Read + 'a) -> Result<Self> {
        // This drops a byte-order mark, and converts the UTF-16 that one announces.
        let mut decoder = DecodeReaderBytesBuilder::new();
        let mut lines = Self {
            reader: Box::new(decoder.utf8_passthru(true).strip_bom(true).build(bytes)),
            buffer: Vec::new(),
            start: 0,
            exhausted: false,
            number: 0,
            line: String::new(),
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
            let line = lossy(&rest[..length], &mut String::new()).to_owned();
            if !line.trim().is_empty() {
                head.push((number, Cow::from(line)));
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
                let bytes = &self.buffer[start..start + length];
                Ok(Some(lossy(bytes, &mut self.line).into()))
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

    /// All that is unread, as one text of at most `max_bytes`, with every line end as `\n`.
    pub fn into_text(mut self, max_bytes: u64) -> Result<String> {
        let mut bytes = self.buffer.split_off(self.start);
        self.reader.take(max_bytes).read_to_end(&mut bytes)?;
        let fits = bytes.len() as u64 <= max_bytes;
        ensure!(fits, "larger than the limit of {max_bytes} bytes");
        lossy(&bytes, &mut self.line);
        drop(bytes);
        Ok(match self.line.contains('\r') {
            true => self.line.replace("\r\n", "\n").replace('\r', "\n"),
            false => self.line,
        })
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
