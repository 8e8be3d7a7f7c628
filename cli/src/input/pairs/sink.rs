//! Checks each pair that a reader finds, and hands on full blocks.

use anyhow::{Result, bail, ensure};

use crate::npy::Integer;

/// The pairs in a block: 4 MiB, enough to share between threads.
pub const BLOCK: usize = 1 << 19;

/// What is known of a pairs file before it is opened.
#[derive(Clone, Copy, Default)]
pub struct Options<'a> {
    /// The length of the table that the indices refer to.
    pub shapes: u32,
    /// The index of the first shape, unless the format fixes it.
    pub base: u32,
    /// The names or numbers of the columns that hold the pair, if the user chose them.
    pub columns: &'a [String],
    /// The file's name, which may say how an array of shape (2, 2) is laid out.
    pub name: &'a str,
}

/// What a file has shown of itself.
#[derive(Default)]
pub struct Form {
    /// The file's index of the first shape. Blocks always count from 0.
    pub base: u32,
    /// The type of the indices and the number of pairs, where the file states them.
    pub index_type: Option<Integer>,
    pub total: Option<u64>,
    /// Whether its header speaks of bodies.
    pub is_of_bodies: bool,
    /// What the user should know about how it was read.
    pub doubt: Option<String>,
}

/// Takes a block of pairs. An error ends the reading.
pub type Take<'a> = &'a mut dyn FnMut(&[[u32; 2]], &Form) -> Result<()>;

pub struct Sink<'a> {
    pub options: Options<'a>,
    pub form: Form,
    pub(super) block: Vec<[u32; 2]>,
    /// The pairs in earlier blocks.
    position: u64,
    take: Take<'a>,
}

impl<'a> Sink<'a> {
    pub fn new(options: Options<'a>, take: Take<'a>) -> Self {
        let base = options.base;
        Self {
            options,
            form: Form {
                base,
                ..Form::default()
            },
            block: Vec::new(),
            position: 0,
            take,
        }
    }

    /// The number of pairs so far.
    pub(super) fn len(&self) -> u64 {
        self.position + self.block.len() as u64
    }

    /// Adds a pair as the file numbers it.
    pub fn push(&mut self, [a, b]: [i128; 2]) -> Result<()> {
        self.block.push([self.check(a)?, self.check(b)?]);
        self.flush_if_full()
    }

    /// Adds all of `pairs` if each index is in the table, and otherwise none.
    pub fn extend(&mut self, pairs: impl Iterator<Item = [u32; 2]>) -> bool {
        let (start, base, shapes) = (self.block.len(), self.form.base, self.options.shapes);
        let pairs = pairs.map(|pair| pair.map(|index| index.wrapping_sub(base)));
        self.block.extend(pairs);
        let added = self.block[start..].as_flattened().iter();
        let is_sound = added.fold(true, |is_sound, &index| is_sound & (index < shapes));
        if !is_sound {
            self.block.truncate(start);
        }
        is_sound
    }

    pub fn flush_if_full(&mut self) -> Result<()> {
        let is_full = self.block.len() >= BLOCK;
        if is_full { self.flush() } else { Ok(()) }
    }

    pub fn flush(&mut self) -> Result<()> {
        (self.take)(&self.block, &self.form)?;
        self.position = self.len();
        self.block.clear();
        Ok(())
    }

    fn check(&self, index: i128) -> Result<u32> {
        let (shapes, base) = (self.options.shapes, self.form.base);
        let hint = match u32::try_from(index.saturating_sub(base.into())) {
            Ok(index) if index < shapes => return Ok(index),
            Ok(index) if index == shapes && shapes > 0 && base == 0 => {
                "; does the file count from 1? If so, add --one-based"
            }
            Ok(_) => "",
            Err(_) if index == 0 => bail!("index 0 is no shape, as the file counts from 1"),
            Err(_) if index < 0 => bail!("index {index} is negative"),
            Err(_) => bail!("index {index} does not fit 32 bits"),
        };
        bail!("index {index} is past the table of {shapes} shapes, which count from {base}{hint}")
    }

    /// Checks the size of a sparse matrix whose rows and columns are the shapes.
    pub fn expect_square(&self, [rows, columns]: [i128; 2]) -> Result<()> {
        let shapes = self.options.shapes;
        ensure!(
            rows == columns && rows <= i128::from(shapes + self.form.base),
            "the matrix is {rows} by {columns}, but there are {shapes} shapes"
        );
        Ok(())
    }
}
