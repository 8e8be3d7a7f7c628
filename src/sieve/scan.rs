//! One thread's walk over a stretch of a list, a block at a time.

use crate::bitmask::WORD;
use crate::kernel::{BLOCK, Block, Kernel};
use crate::layout::{Cursor, Source};
use crate::{Error, FilterTable, Result};

/// What a call works on. All of its threads share it.
pub(super) struct Scan<'a, P: ?Sized> {
    pub kernel: Kernel,
    pub table: &'a FilterTable,
    pub pairs: &'a P,
    pub len: usize,
}

/// One block with its verdicts.
pub(super) struct Decided<'a> {
    /// The position of its first pair.
    pub start: usize,
    pub pairs: &'a [[u32; 2]],
    pub words: &'a [u64],
    pub kept: usize,
}

impl<'a, P: Source + ?Sized> Scan<'a, P> {
    pub fn new(kernel: Kernel, table: &'a FilterTable, pairs: &'a P) -> Result<Self> {
        Ok(Self {
            kernel,
            table,
            pairs,
            len: pairs.checked_len()?,
        })
    }

    /// Shows `visit` each block from `cursor` up to `end`. Returns how many pairs are kept.
    #[inline]
    pub fn each_block(
        &self,
        block: &mut Block,
        mut cursor: Cursor,
        end: usize,
        mut visit: impl FnMut(Decided),
    ) -> Result<usize> {
        block.prepare(self.kernel, self.table.len());
        let mut total = 0;
        let mut words = [0; BLOCK / WORD];
        while cursor.position < end {
            let (start, len) = (cursor.position, BLOCK.min(end - cursor.position));
            self.load(&mut cursor, len, block)?;
            let words = &mut words[..len.div_ceil(WORD)];
            let kept = self.kernel.decide(self.table, block, words);
            visit(Decided {
                start,
                pairs: block.pairs(),
                words,
                kept,
            });
            total += kept;
        }
        Ok(total)
    }

    /// Fills `words` with the verdicts from `cursor` on. Returns how many pairs are kept.
    pub fn mask(&self, block: &mut Block, mut cursor: Cursor, words: &mut [u64]) -> Result<usize> {
        block.prepare(self.kernel, self.table.len());
        let mut kept = 0;
        for words in words.chunks_mut(BLOCK / WORD) {
            let len = BLOCK.min(self.len - cursor.position);
            self.load(&mut cursor, len, block)?;
            kept += self.kernel.decide(self.table, block, words);
        }
        Ok(kept)
    }

    /// Copies the next `len` pairs into `block` and checks their indices.
    #[inline]
    fn load(&self, cursor: &mut Cursor, len: usize, block: &mut Block) -> Result<()> {
        let (start, shapes) = (cursor.position, self.table.len());
        self.pairs.load(cursor, len, block);
        let Some((pair, side)) = block.first_stray() else {
            return Ok(());
        };
        let position = start + pair;
        Err(Error::IndexOutOfRange {
            position,
            index: self.pairs.written(position)[side],
            shapes,
        })
    }
}
