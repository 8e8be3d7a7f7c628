//! Opens files and standard input, and turns their bytes into text.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Cursor, Read, Seek, SeekFrom};
use std::path::Path;
use std::rc::Rc;

use anyhow::{Context, Result, ensure};
use encoding_rs::WINDOWS_1252;

use crate::memory;
use crate::message::{is_stdin, label};

/// The bytes of a regular file, which can be read in any order, or of a stream, which cannot.
pub enum Source<'a> {
    /// The file and a position of this reader's own.
    File(Rc<File>, u64),
    Stream(Box<dyn Read + 'a>),
}

/// Gives `read` the file at `path`, and names the file in any error.
pub fn with_file<T>(path: &Path, read: impl FnOnce(Source) -> Result<T>) -> Result<T> {
    let _blame = memory::blame(label(path));
    let open = || match is_stdin(path) {
        true => io::Result::Ok(Source::stream(io::stdin())),
        false if path.is_file() => Ok(Source::File(File::open(path)?.into(), 0)),
        false => Ok(Source::stream(File::open(path)?)),
    };
    let outcome = open().map_err(Into::into).and_then(read);
    outcome.with_context(|| label(path))
}

impl<'a> Source<'a> {
    pub fn stream(bytes: impl Read + 'a) -> Self {
        Self::Stream(Box::new(bytes))
    }

    /// Whether the next bytes are `magic`. They stay unread.
    pub fn starts_with(&mut self, magic: &[u8]) -> io::Result<bool> {
        let mut start = Vec::new();
        self.take(magic.len() as u64).read_to_end(&mut start)?;
        let is_match = start == magic;
        match self {
            Self::File(_, position) => *position -= start.len() as u64,
            Self::Stream(rest) => {
                let unread = std::mem::replace(rest, Box::new(io::empty()));
                *rest = Box::new(Cursor::new(start).chain(unread));
            }
        }
        Ok(is_match)
    }

    /// A second reader of the rest. A stream cannot go back, so it is first copied to a nameless file.
    pub fn fork(&mut self) -> Result<Source<'static>> {
        if let Self::File(file, position) = self {
            return Ok(Source::File(file.clone(), *position));
        }
        let copy =
            tempfile::tempfile().and_then(|mut file| io::copy(self, &mut file).and(Ok(file)));
        let failure = || format!("cannot keep a copy in {}", std::env::temp_dir().display());
        *self = Self::File(copy.with_context(failure)?.into(), 0);
        self.fork()
    }
}

impl Read for Source<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self {
            Self::Stream(stream) => stream.read(buffer),
            Self::File(file, position) => {
                (&**file).seek(SeekFrom::Start(*position))?;
                let read = (&**file).read(buffer)?;
                *position += read as u64;
                Ok(read)
            }
        }
    }
}

impl Seek for Source<'_> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let Self::File(file, position) = self else {
            return Err(io::ErrorKind::NotSeekable.into());
        };
        (&**file).seek(SeekFrom::Start(*position))?;
        (&**file).seek(to).inspect(|&reached| *position = reached)
    }
}

/// Drops a byte-order mark, and converts the UTF-16 that one announces. Other bytes pass as they are.
pub fn without_utf16(bytes: impl Read) -> impl Read {
    let mut decoder = encoding_rs_io::DecodeReaderBytesBuilder::new();
    decoder.utf8_passthru(true).strip_bom(true).build(bytes)
}

/// UTF-8, or else the Windows-1252 of Excel's CSV. A lossy decoder would make one name of `Tür` and `Tär`.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    let legacy = |_| WINDOWS_1252.decode_without_bom_handling(bytes).0;
    str::from_utf8(bytes).map_or_else(legacy, Cow::from)
}

/// Reads a whole text file of at most `max_bytes`, with every line end as `\n`.
pub fn read_text(path: &Path, max_bytes: u64) -> Result<String> {
    with_file(path, |bytes| read_to_end(without_utf16(bytes), max_bytes))
}

/// The rest of `reader` as text, with every line end as `\n`.
pub fn read_to_end(reader: impl Read, max_bytes: u64) -> Result<String> {
    let mut bytes = Vec::new();
    let length = reader.take(max_bytes + 1).read_to_end(&mut bytes)? as u64;
    ensure!(
        length <= max_bytes,
        "larger than the limit of {max_bytes} bytes"
    );
    let text = String::from_utf8(bytes).unwrap_or_else(|error| decode(error.as_bytes()).into());
    Ok(match text.contains('\r') {
        true => text.replace("\r\n", "\n").replace('\r', "\n"),
        false => text,
    })
}
