//! Pairs as an `.npy` array of shape (N, 2) or (2, N).

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};

use anyhow::{Context, Result, bail, ensure};

use super::{BLOCK, Bound};
use crate::input::source::Source;
use crate::npy::Integer;

pub struct Reader<'a> {
    /// At the next pair or, when the columns lie apart, at the next second index.
    source: Source<'a>,
    first_column: Option<Column>,
    index_type: Integer,
    total: u64,
    position: u64,
    bytes: Vec<u8>,
    columns: Vec<u32>,
}

/// A part of a file that is read while another reader moves through the same file.
struct Column {
    file: File,
    offset: u64,
}

impl<'a> Reader<'a> {
    /// Starts on a `source` whose magic bytes have been read.
    pub fn new(mut source: Source<'a>) -> Result<Self> {
        let header = crate::npy::read_header(&mut crate::npy::MAGIC.chain(&mut source))?;
        let (integer, shape) = (Integer::of(&header)?, header.shape());
        let fortran_order = header.order() == npyz::Order::Fortran;
        let (total, columns_apart) = match shape[..] {
            [total, 2] => (total, fortran_order),
            [2, total] => (total, !fortran_order),
            [0] => (0, false),
            _ => bail!(
                "the array has shape {}, but pairs need (N, 2) or (2, N)",
                crate::npy::tuple(shape)
            ),
        };
        let mut reader = Self {
            source,
            first_column: None,
            index_type: integer,
            total,
            position: 0,
            bytes: Vec::new(),
            columns: Vec::new(),
        };
        if let Source::File(file) = &mut reader.source {
            let held = file
                .metadata()?
                .len()
                .saturating_sub(file.stream_position()?);
            reader.expect_held(held.into())?;
        }
        if columns_apart {
            reader.first_column = Some(reader.pass_first_column()?);
        }
        Ok(reader)
    }

    pub fn total(&self) -> u64 {
        self.total
    }

    pub fn index_type(&self) -> Integer {
        self.index_type
    }

    /// Fills the empty `block`, as far as the array goes.
    pub fn read(&mut self, block: &mut Vec<[u32; 2]>, bound: Bound) -> Result<()> {
        let count = (self.total - self.position).min(BLOCK as u64) as usize;
        if count == 0 {
            let extra = io::copy(&mut self.source.by_ref().take(1), &mut io::sink())?;
            return self.expect_held(2 * self.column_bytes(self.total) + u128::from(extra));
        }
        self.read_bytes(count)?;
        block.resize(count, [0; 2]);
        let largest = if self.first_column.is_some() {
            self.columns.resize(2 * count, 0);
            let largest = self
                .index_type
                .decode_indices(&self.bytes, &mut self.columns);
            let (first, second) = self.columns.split_at(count);
            block
                .iter_mut()
                .zip(first.iter().zip(second))
                .for_each(|(pair, (&a, &b))| *pair = [a, b]);
            largest
        } else {
            self.index_type
                .decode_indices(&self.bytes, block.as_flattened_mut())
        };
        if largest >= bound.shapes {
            self.check_each(count, bound)?;
        }
        self.position += count as u64;
        Ok(())
    }

    /// Reads the stored form of `count` pairs: interleaved, or one column after the other.
    fn read_bytes(&mut self, count: usize) -> Result<()> {
        let half = count * self.index_type.size();
        let mut before = 2 * self.column_bytes(self.position);
        self.bytes.clear();
        if let Some(column) = &mut self.first_column {
            column.read(half as u64, &mut self.bytes)?;
            before = self.column_bytes(self.total) + self.column_bytes(self.position);
        }
        let wanted = 2 * half - self.bytes.len();
        let read = self
            .source
            .by_ref()
            .take(wanted as u64)
            .read_to_end(&mut self.bytes)?;
        ensure!(read == wanted, self.cut_short(before + read as u128));
        Ok(())
    }

    /// Finds the first bad index of a block, as the file has it.
    fn check_each(&self, count: usize, bound: Bound) -> Result<()> {
        for pair in 0..count {
            let elements = if self.first_column.is_some() {
                [pair, count + pair]
            } else {
                [2 * pair, 2 * pair + 1]
            };
            for element in elements {
                let index = self
                    .index_type
                    .value(&self.bytes[element * self.index_type.size()..]);
                bound
                    .check(index)
                    .with_context(|| format!("pair {}", self.position + pair as u64))?;
            }
        }
        Ok(())
    }

    /// Moves to the second column. A stream cannot go back, so its first is kept in a nameless file.
    fn pass_first_column(&mut self) -> Result<Column> {
        let length = u64::try_from(self.column_bytes(self.total)).unwrap_or(u64::MAX);
        if let Source::File(file) = &mut self.source {
            let offset = file.stream_position()?;
            file.seek(SeekFrom::Start(offset + length))?;
            return Ok(Column {
                file: file.try_clone()?,
                offset,
            });
        }
        let keeping = || {
            format!(
                "cannot keep the first column in {}",
                std::env::temp_dir().display()
            )
        };
        let mut file = tempfile::tempfile().with_context(keeping)?;
        let copied =
            io::copy(&mut self.source.by_ref().take(length), &mut file).with_context(keeping)?;
        ensure!(copied == length, self.cut_short(copied.into()));
        Ok(Column { file, offset: 0 })
    }

    fn column_bytes(&self, pairs: u64) -> u128 {
        u128::from(pairs) * self.index_type.size() as u128
    }

    fn expect_held(&self, held: u128) -> Result<()> {
        let promised = 2 * self.column_bytes(self.total);
        ensure!(held >= promised, self.cut_short(held));
        ensure!(
            held == promised,
            "more data follows the {} pairs of the header; were several arrays saved to one file?",
            self.total
        );
        Ok(())
    }

    fn cut_short(&self, held: u128) -> String {
        let (total, promised) = (self.total, 2 * self.column_bytes(self.total));
        format!(
            "cut short: the header promises {total} pairs in {promised} bytes, but {held} bytes follow"
        )
    }
}

impl Column {
    fn read(&mut self, length: u64, bytes: &mut Vec<u8>) -> io::Result<()> {
        let resume = self.file.stream_position()?;
        self.file.seek(SeekFrom::Start(self.offset))?;
        if (&self.file).take(length).read_to_end(bytes)? as u64 != length {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        self.offset += length;
        self.file.seek(SeekFrom::Start(resume)).map(drop)
    }
}
