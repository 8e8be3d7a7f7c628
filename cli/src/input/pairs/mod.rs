//! Pairs files, read a block at a time so that memory does not grow with their length.
//!
//! Each format is one function that puts its pairs into a [`Sink`].

pub(super) mod header;
mod lammps;
mod matrix_market;
mod npy;
mod npz;
pub(super) mod text;

use anyhow::{Result, anyhow, bail};

use super::Source;
use super::lines::Lines;
use crate::npy::{Integer, MAGIC};

/// The pairs in a block: 4 MiB, enough to share between threads.
const BLOCK: usize = 1 << 19;

/// What is known of a pairs file before it is opened.
#[derive(Clone, Copy, Default)]
pub struct Options<'a> {
    /// The length of the table that the indices refer to.
    pub shapes: usize,
    /// The index of the first shape, unless the format fixes it.
    pub base: u32,
    /// The names or numbers of the columns that hold the pair, if the user chose them.
    pub columns: &'a [String],
    /// The file's name, which may say how an array of shape (2, 2) is laid out.
    pub name: &'a str,
}

/// What a file has shown of itself.
#[derive(Clone)]
pub struct Form {
    /// The file's index of the first shape. Blocks always count from 0.
    pub base: u32,
    pub index_type: Integer,
    /// The number of pairs, where the file states it.
    pub total: Option<u64>,
    /// Whether its header speaks of bodies.
    pub is_of_bodies: bool,
    /// What the user should know about how it was read.
    pub doubt: Option<String>,
}

/// Takes a block of pairs, and says whether it wants more.
type Take<'a> = &'a mut dyn FnMut(&[[u32; 2]], &Form) -> bool;

/// Checks each pair, and hands on full blocks.
pub struct Sink<'a> {
    pub(super) form: Form,
    pub(super) columns: &'a [String],
    shapes: u32,
    block: Vec<[u32; 2]>,
    /// The pairs in earlier blocks.
    position: u64,
    take: Option<Take<'a>>,
}

/// Gives `take` every block of `source`, whose first bytes show its format. The last may be empty.
pub fn read(source: Source, options: Options, take: Take) -> Result<()> {
    read_with(source, options, take, text::read)
}

/// The same, with another reader for any text that is in no known format.
pub(super) fn read_with(
    mut source: Source,
    options: Options,
    take: Take,
    other_text: impl FnOnce(Lines, &mut Sink) -> Result<()>,
) -> Result<()> {
    let form = Form {
        base: options.base,
        index_type: Integer::U32,
        total: None,
        is_of_bodies: false,
        doubt: None,
    };
    let sink = &mut Sink {
        form,
        columns: options.columns,
        shapes: u32::try_from(options.shapes)?,
        block: Vec::new(),
        position: 0,
        take: Some(&mut *take),
    };
    let outcome = if source.starts_with(MAGIC)? {
        npy::read(source, npy::is_edge_index(options.name), sink.columns, sink)
    } else if source.starts_with(b"PK")? && source.starts_with(b"PK\x03\x04")? {
        npz::read(source, sink)
    } else {
        match Lines::new(source)? {
            lines if matrix_market::recognises(&lines) => matrix_market::read(lines, sink),
            lines if lammps::recognises(&lines) => lammps::read(lines, sink),
            lines => other_text(lines, sink),
        }
    };
    let outcome = outcome.and_then(|()| sink.flush());
    if sink.take.is_some() { outcome } else { Ok(()) }
}

impl Sink<'_> {
    /// The number of pairs so far.
    fn len(&self) -> u64 {
        self.position + self.block.len() as u64
    }

    /// Adds a pair as the file numbers it.
    pub(super) fn push(&mut self, [a, b]: [i128; 2]) -> Result<()> {
        self.block.push([self.check(a)?, self.check(b)?]);
        self.flush_if_full()
    }

    /// Adds all of `pairs` if each index is in the table, and otherwise none.
    fn extend(&mut self, pairs: impl Iterator<Item = [u32; 2]>) -> bool {
        let (start, base, shapes) = (self.block.len(), self.form.base, self.shapes);
        self.block
            .extend(pairs.map(|pair| pair.map(|index| index.wrapping_sub(base))));
        let added = self.block[start..].as_flattened();
        let is_sound = added
            .iter()
            .fold(true, |is_sound, &index| is_sound & (index < shapes));
        if !is_sound {
            self.block.truncate(start);
        }
        is_sound
    }

    fn flush_if_full(&mut self) -> Result<()> {
        if self.block.len() < BLOCK {
            Ok(())
        } else {
            self.flush()
        }
    }

    /// Ends the reader with an error, which nobody sees, once no more pairs are wanted.
    fn flush(&mut self) -> Result<()> {
        self.take.take_if(|take| !take(&self.block, &self.form));
        self.position = self.len();
        self.block.clear();
        self.take
            .as_ref()
            .map(drop)
            .ok_or_else(|| anyhow!("stopped"))
    }

    fn check(&self, index: i128) -> Result<u32> {
        let (shapes, base) = (self.shapes, self.form.base);
        let hint = match u32::try_from(index.saturating_sub(base.into())) {
            Ok(index) if index < shapes => return Ok(index),
            Ok(index) if index == shapes && shapes > 0 && base == 0 => {
                "; does the file count from 1? If so, add --one-based"
            }
            Ok(_) => "",
            Err(_) if index == 0 => {
                bail!("index 0 is before the first shape, as the file counts from 1")
            }
            Err(_) if index < 0 => bail!("index {index} is negative"),
            Err(_) => bail!("index {index} does not fit 32 bits"),
        };
        bail!("index {index} is past the table of {shapes} shapes, which count from {base}{hint}")
    }

    /// Checks the size of a sparse matrix whose rows and columns are the shapes.
    fn expect_square(&self, [rows, columns]: [i128; 2]) -> Result<()> {
        let is_of_shapes =
            rows == columns && rows <= i128::from(self.shapes) + i128::from(self.form.base);
        let shapes = self.shapes;
        anyhow::ensure!(
            is_of_shapes,
            "the matrix is {rows} by {columns}, but there are {shapes} shapes"
        );
        Ok(())
    }
}
