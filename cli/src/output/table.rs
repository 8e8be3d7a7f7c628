//! Writes rows of numbers as they arrive, as text or as an `.npy` array.

use std::fs::File;
use std::io::{self, IsTerminal, Seek, Write};
use std::path::Path;

use anyhow::{Context, Result};

use super::file::{self, OutputFile};
use crate::npy::{self, Integer};

/// What a row holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Rows {
    /// Two indices.
    Pairs(Integer),
    /// This many signed numbers, each given as its two's complement.
    Signed(usize),
    /// This many 64-bit floats of an array, each given as its bits.
    Reals(usize),
    /// 0 or 1.
    Flags,
    Numbers,
    /// One number, in the only row.
    Single,
}

/// A result on its way to standard output or to a file.
pub struct TableWriter {
    rows: Rows,
    format: Format,
    /// `None` is standard output.
    file: Option<OutputFile>,
    failure: String,
    values: u64,
    bytes: Vec<u8>,
    is_closed: bool,
}

enum Format {
    Text,
    /// The header, which holds the count, is rewritten at the end.
    Npy,
    /// A FIFO or a device cannot go back to the header, so the rows wait in a nameless file.
    SpooledNpy(File),
}

impl TableWriter {
    /// Writes to `path`, as an array if it ends in `.npy`, or else to standard output.
    pub fn create(path: Option<&Path>, rows: Rows, inputs: &[&Path]) -> Result<Self> {
        let failure = path.map_or(super::STDOUT_FAILURE.into(), file::cannot_write);
        let mut file = path
            .map(|path| OutputFile::create(path, inputs))
            .transpose()?;
        if path.is_none() {
            super::refuse_stdout(inputs)?;
        }
        let is_npy = path
            .and_then(Path::extension)
            .is_some_and(|extension| extension.eq_ignore_ascii_case("npy"));
        let format = match file.as_mut().and_then(OutputFile::draft) {
            _ if !is_npy => Ok(Format::Text),
            Some(draft) => write_header(draft, rows, 0).map(|()| Format::Npy),
            None => tempfile::tempfile().map(Format::SpooledNpy),
        };
        let format = format.with_context(|| failure.clone())?;
        Ok(Self {
            rows,
            format,
            file,
            failure,
            values: 0,
            bytes: Vec::new(),
            is_closed: false,
        })
    }

    /// Changes what a row holds, before any is written.
    pub fn set_rows(&mut self, rows: Rows) {
        self.rows = rows;
    }

    /// Whether the reader at the other end of a pipe has left, so that more rows are of no use.
    pub fn is_closed(&self) -> bool {
        self.is_closed
    }

    pub fn has_target_of(&self, other: &OutputFile) -> bool {
        self.file
            .as_ref()
            .is_some_and(|file| file.has_target_of(other))
    }

    /// Appends whole rows, given as one run of values.
    pub fn write(&mut self, values: impl ExactSizeIterator<Item = u64>) -> Result<()> {
        self.values += values.len() as u64;
        self.bytes.clear();
        match (&self.format, self.rows) {
            (Format::Text, Rows::Pairs(_)) => encode_text(values, *b",\n", &mut self.bytes),
            (Format::Text, Rows::Signed(width)) => encode_signed(values, width, &mut self.bytes),
            (Format::Text, _) => encode_text(values, *b"\n\n", &mut self.bytes),
            (_, Rows::Pairs(integer)) => integer.encode(values, &mut self.bytes),
            (_, Rows::Flags) => self.bytes.extend(values.map(|flag| flag as u8)),
            _ => Integer::I64.encode(values, &mut self.bytes),
        }
        self.send()
    }

    pub fn is_terminal(&self) -> bool {
        self.file.is_none() && io::stdout().is_terminal()
    }

    pub fn is_text(&self) -> bool {
        matches!(self.format, Format::Text)
    }

    /// Appends the whole lines that `encode` adds to a buffer. This is only for text.
    pub fn write_text(&mut self, encode: impl FnOnce(&mut Vec<u8>) -> Result<()>) -> Result<()> {
        self.bytes.clear();
        encode(&mut self.bytes)?;
        self.send()
    }

    fn send(&mut self) -> Result<()> {
        let written = match (&mut self.format, &mut self.file) {
            (Format::SpooledNpy(spool), _) => spool.write_all(&self.bytes),
            (_, Some(file)) => file.write_all(&self.bytes),
            (_, None) => io::stdout().write_all(&self.bytes),
        };
        self.settle(written)
    }

    /// Completes the result. Without this call, a file's target stays as it was.
    pub fn finish(mut self) -> Result<()> {
        let completed = self.complete();
        self.settle(completed)?;
        self.file.map_or(Ok(()), OutputFile::finish)
    }

    fn complete(&mut self) -> io::Result<()> {
        let Some(file) = &mut self.file else {
            return io::stdout().flush();
        };
        match &mut self.format {
            Format::Text => Ok(()),
            Format::Npy => {
                file.draft().map_or(Ok(()), Seek::rewind)?;
                write_header(file, self.rows, self.values)
            }
            Format::SpooledNpy(spool) => {
                spool.rewind()?;
                write_header(file, self.rows, self.values)?;
                io::copy(spool, file).map(drop)
            }
        }
    }

    fn settle(&mut self, outcome: io::Result<()>) -> Result<()> {
        match outcome {
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => self.is_closed = true,
            outcome => outcome.with_context(|| self.failure.clone())?,
        }
        Ok(())
    }
}

fn write_header(file: &mut impl Write, rows: Rows, values: u64) -> io::Result<()> {
    file.write_all(&match rows {
        Rows::Pairs(integer) => npy::header(&integer.to_string(), &[values / 2, 2]),
        Rows::Signed(width) => npy::header("<i8", &[values / width as u64, width as u64]),
        Rows::Reals(width) => npy::header("<f8", &[values / width as u64, width as u64]),
        Rows::Flags => npy::header("|b1", &[values]),
        Rows::Numbers => npy::header("<i8", &[values]),
        Rows::Single => npy::header("<i8", &[]),
    }?)
}

fn encode_signed(values: impl Iterator<Item = u64>, width: usize, bytes: &mut Vec<u8>) {
    let mut digits = itoa::Buffer::new();
    for (value, column) in values.zip((1..=width).cycle()) {
        bytes.extend_from_slice(digits.format(value.cast_signed()).as_bytes());
        bytes.push(if column == width { b'\n' } else { b',' });
    }
}

/// Follows the values with each of `ends` in turn.
fn encode_text(values: impl Iterator<Item = u64>, ends: [u8; 2], bytes: &mut Vec<u8>) {
    let mut digits = itoa::Buffer::new();
    for (position, value) in values.enumerate() {
        bytes.extend_from_slice(digits.format(value).as_bytes());
        bytes.push(ends[position % 2]);
    }
}
