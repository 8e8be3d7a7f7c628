//! Opens files and standard input.

use std::fs::File;
use std::io::{self, Cursor, Read, Seek, SeekFrom};
use std::path::Path;
use std::rc::Rc;

use anyhow::{Context, Result};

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
