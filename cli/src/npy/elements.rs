//! Reads the elements of an integer array, a piece at a time.

use std::io::{self, Read};

use anyhow::{Context, Result, ensure};

use super::integer::Integer;

pub const MORE_DATA: &str = "more data follows the array; were several arrays saved to one file?";

pub struct Elements<R> {
    pub reader: R,
    pub integer: Integer,
    /// The last piece. If one of its values is negative or too wide, they all are `u32::MAX`.
    pub indices: Vec<u32>,
    bytes: Vec<u8>,
}

impl<R: Read> Elements<R> {
    pub fn new(reader: R, integer: Integer) -> Self {
        Self {
            reader,
            integer,
            indices: Vec::new(),
            bytes: Vec::new(),
        }
    }

    /// Reads the next piece, of `count` elements.
    pub fn read(&mut self, count: usize) -> io::Result<()> {
        self.bytes.resize(count * self.integer.size(), 0);
        self.indices.resize(count, 0);
        self.reader.read_exact(&mut self.bytes)?;
        if !self.integer.decode_indices(&self.bytes, &mut self.indices) {
            self.indices.fill(u32::MAX);
        }
        Ok(())
    }

    /// An element of the last piece, as it is stored.
    pub fn value(&self, place: usize) -> i128 {
        self.integer
            .value(&self.bytes[place * self.integer.size()..])
    }

    pub fn next(&mut self) -> Result<i128> {
        self.read(1).context("an array is cut short")?;
        Ok(self.value(0))
    }

    /// Checks that nothing follows. Only then does an archive compare its checksum.
    pub fn finish(mut self) -> Result<()> {
        ensure!(self.reader.read(&mut [0])? == 0, MORE_DATA);
        Ok(())
    }
}
