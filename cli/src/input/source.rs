//! Opens files and standard input, and turns their bytes into text.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::message::{is_stdin, label};

/// An input: a regular file, which can be read in any order, or a stream, which cannot.
pub enum Source<'a> {
    File(File),
    Stream(Box<dyn Read + 'a>),
}

impl Source<'_> {
    pub fn open(path: &Path) -> io::Result<Self> {
        if is_stdin(path) {
            return Ok(Self::Stream(Box::new(io::stdin())));
        }
        let file = File::open(path)?;
        Ok(if file.metadata()?.is_file() {
            Self::File(file)
        } else {
            Self::Stream(Box::new(file))
        })
    }
}

impl Read for Source<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self {
            Self::File(file) => file.read(buffer),
            Self::Stream(stream) => stream.read(buffer),
        }
    }
}

/// The first bytes, which show the format, and a reader that still starts with them.
pub fn peek(mut bytes: impl Read) -> io::Result<(Vec<u8>, impl Read)> {
    let mut start = Vec::new();
    bytes.by_ref().take(8).read_to_end(&mut start)?;
    Ok((start.clone(), io::Cursor::new(start).chain(bytes)))
}

/// Drops a byte-order mark, and converts the UTF-16 that one announces. Other bytes pass as they are.
pub fn without_utf16(bytes: impl Read) -> impl Read {
    encoding_rs_io::DecodeReaderBytesBuilder::new()
        .utf8_passthru(true)
        .strip_bom(true)
        .build(bytes)
}

/// Decodes UTF-8, or else Windows-1252, in which every byte has a meaning.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    match str::from_utf8(bytes) {
        Ok(text) => text.into(),
        Err(_) => {
            encoding_rs::WINDOWS_1252
                .decode_without_bom_handling(bytes)
                .0
        }
    }
}

/// Reads a whole text file of at most `max_bytes`, with every line end as `\n`.
pub fn read_text(path: &Path, max_bytes: u64) -> Result<String> {
    let read = || read_to_end(without_utf16(Source::open(path)?), max_bytes);
    read().with_context(|| label(path))
}

/// The rest of `reader` as text, with every line end as `\n`.
pub fn read_to_end(reader: impl Read, max_bytes: u64) -> Result<String> {
    let mut bytes = Vec::new();
    reader
        .take(max_bytes.saturating_add(1))
        .read_to_end(&mut bytes)?;
    ensure!(
        bytes.len() as u64 <= max_bytes,
        "larger than the limit of {max_bytes} bytes"
    );
    let text = String::from_utf8(bytes).unwrap_or_else(|error| decode(error.as_bytes()).into());
    Ok(if text.contains('\r') {
        text.replace("\r\n", "\n").replace('\r', "\n")
    } else {
        text
    })
}
