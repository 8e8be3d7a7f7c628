//! Pairs files, read a block at a time so that memory does not grow with their length.

mod header;
mod npy;
mod text;

use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, anyhow};

use super::source::Source;
use crate::message::{self, label};
use crate::npy::{Integer, MAGIC};

/// The pairs in a block: 4 MiB, enough to share between threads.
const BLOCK: usize = 1 << 19;

/// Reads pairs from `.npy` or text, whichever the first bytes show, and checks each index.
pub struct PairReader<'a> {
    name: String,
    form: Form<'a>,
    bound: Bound,
    block: Vec<[u32; 2]>,
}

enum Form<'a> {
    Npy(npy::Reader<'a>),
    Text(text::Reader<'a>),
}

impl<'a> PairReader<'a> {
    /// Opens a file of indices into `shapes` shapes, and prints what the user should know about it.
    pub fn open(path: &Path, shapes: usize) -> Result<Self> {
        let source = Source::open(path).with_context(|| label(path))?;
        let reader = Self::new(label(path), source, shapes)?;
        if let Form::Text(text) = &reader.form
            && let Some(doubt) = text.doubt()
        {
            message::note(format_args!("note: {}: {doubt}", reader.name));
        }
        Ok(reader)
    }

    /// Reads indices into `shapes` shapes from a stream that messages call `name`.
    pub fn from_stream(name: &str, stream: impl Read + 'a, shapes: usize) -> Result<Self> {
        Self::new(name.into(), Source::Stream(Box::new(stream)), shapes)
    }

    fn new(name: String, source: Source<'a>, shapes: usize) -> Result<Self> {
        let form = Form::detect(source).with_context(|| name.clone())?;
        let bound = Bound {
            shapes: u32::try_from(shapes).unwrap_or(u32::MAX),
        };
        Ok(Self {
            name,
            form,
            bound,
            block: Vec::new(),
        })
    }

    /// The next pairs, in order, or `None` at the end.
    pub fn next_block(&mut self) -> Result<Option<&[[u32; 2]]>> {
        self.block.clear();
        let read = match &mut self.form {
            Form::Npy(reader) => reader.read(&mut self.block, self.bound),
            Form::Text(reader) => reader.read(&mut self.block, self.bound),
        };
        read.with_context(|| self.name.clone())?;
        Ok((!self.block.is_empty()).then_some(&self.block))
    }

    /// All the remaining pairs.
    pub fn into_vec(mut self) -> Result<Vec<[u32; 2]>> {
        let mut pairs = Vec::new();
        while let Some(block) = self.next_block()? {
            pairs.extend_from_slice(block);
        }
        Ok(pairs)
    }

    /// The number of pairs, where the file states it.
    pub fn total(&self) -> Option<u64> {
        match &self.form {
            Form::Npy(reader) => Some(reader.total()),
            Form::Text(_) => None,
        }
    }

    /// The type that the file stores its indices in.
    pub fn index_type(&self) -> Integer {
        match &self.form {
            Form::Npy(reader) => reader.index_type(),
            Form::Text(_) => Integer::U32,
        }
    }
}

impl<'a> Form<'a> {
    fn detect(mut source: Source<'a>) -> Result<Self> {
        let mut start = Vec::new();
        source
            .by_ref()
            .take(MAGIC.len() as u64)
            .read_to_end(&mut start)?;
        if start == MAGIC {
            return Ok(Self::Npy(npy::Reader::new(source)?));
        }
        Ok(Self::Text(text::Reader::new(
            std::io::Cursor::new(start).chain(source),
        )?))
    }
}

/// What an index must stay below.
#[derive(Clone, Copy)]
struct Bound {
    shapes: u32,
}

impl Bound {
    fn check(self, index: i128) -> Result<u32> {
        let shapes = self.shapes;
        match u32::try_from(index) {
            Ok(index) if index < shapes => Ok(index),
            Ok(index) if index == shapes && shapes > 0 => Err(anyhow!(
                "index {index} is past the table of {shapes} shapes, which count from 0; does the file count from 1?"
            )),
            Ok(_) => Err(anyhow!(
                "index {index} is past the table of {shapes} shapes, which count from 0"
            )),
            Err(_) if index < 0 => Err(anyhow!("index {index} is negative")),
            Err(_) => Err(anyhow!("index {index} does not fit 32 bits")),
        }
    }
}
