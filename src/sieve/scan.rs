//! Deciding a stretch of a list, a batch at a time.

use crate::arch::Arch;
use crate::bitmask::WORD;
use crate::kernel::{BATCH, Batch, Kernel, Selection};
use crate::layout::{Cursor, Reader, Source, Staging};
use crate::{Error, FilterTable, Result, View};

/// What a call works on. All of its threads share it.
pub(super) struct Scan<'a, P: ?Sized> {
    pub kernel: &'a dyn Kernel,
    pub view: View<'a>,
    reader: Reader<'a>,
    pub pairs: &'a P,
    pub len: usize,
}

impl<'a, P: Source + ?Sized> Scan<'a, P> {
    #[inline]
    pub fn new(arch: &'a Arch, table: &'a FilterTable, pairs: &'a P) -> Result<Self> {
        let view = table.view();
        Ok(Self {
            kernel: arch.kernel(),
            view,
            reader: Reader {
                arch: *arch,
                row_keys: view.keys_suffice().then_some(view.keys),
            },
            pairs,
            len: pairs.checked_len()?,
        })
    }

    /// The verdicts on a short list, unless it is better left to the kernel.
    #[inline]
    pub fn short(&self) -> Option<u64> {
        (self.len < super::SHORT).then(|| self.pairs.decide_short(self.view))?
    }

    /// Decides as one batch the pairs from `cursor` on, as many as `words` has bits for. `None` means
    /// a bad index.
    #[inline]
    pub fn batch<'w>(
        &'w self,
        staging: &mut Staging,
        cursor: &mut Cursor,
        words: &'w mut [u64],
    ) -> Option<Selection<'w>> {
        let len = (words.len() * WORD).min(self.len - cursor.position);
        let words = &mut words[..len.div_ceil(WORD)];
        let (batch, ahead) = self.pairs.load(&self.reader, cursor, len, staging);
        cursor.position += len;
        Some(Selection {
            kernel: self.kernel,
            kept: self.kernel.decide(&self.view, batch, ahead, words)?,
            words,
            len,
        })
    }

    /// Fills `words` with the verdicts from `cursor` on, and returns how many pairs are kept.
    pub fn mask(&self, staging: &mut Staging, mut at: Cursor, words: &mut [u64]) -> Option<usize> {
        let mut batches = words.chunks_mut(BATCH / WORD);
        batches.try_fold(0, |kept, words| {
            Some(kept + self.batch(staging, &mut at, words)?.kept)
        })
    }

    /// Shows `visit` each batch in turn, and returns how many pairs are kept.
    #[inline]
    pub fn each_batch(
        &self,
        staging: &mut Staging,
        mut visit: impl FnMut(usize, Selection, &mut Staging),
    ) -> Option<usize> {
        let (mut cursor, mut words, mut kept) = (Cursor::default(), [0; BATCH / WORD], 0);
        while cursor.position < self.len {
            let start = cursor.position;
            let selection = self.batch(staging, &mut cursor, &mut words)?;
            kept += selection.kept;
            visit(start, selection, staging);
        }
        Some(kept)
    }

    /// Shows `visit` each pair with its verdict, one at a time, up to the first bad index.
    pub fn each_pair(&self, mut visit: impl FnMut([usize; 2], bool)) -> Result<()> {
        let (mut cursor, mut staging) = (Cursor::default(), Staging::default());
        let reader = Reader {
            row_keys: None,
            ..self.reader
        };
        while cursor.position < self.len {
            let len = BATCH.min(self.len - cursor.position);
            let (batch, _) = self.pairs.load(&reader, &mut cursor, len, &mut staging);
            let Batch::Pairs(pairs) = batch else {
                unreachable!("the reader has no keys")
            };
            for (position, pair) in (cursor.position..).zip(pairs) {
                let [a, b] = pair.map(|index| index as usize);
                match self.view.test(a, b) {
                    Some(is_kept) => visit([a, b], is_kept),
                    None => return Err(self.bad_index(position, a < self.view.keys.len())),
                }
            }
            cursor.position += len;
        }
        Ok(())
    }

    /// The error for a list in which the kernel has met a bad index.
    #[cold]
    pub fn first_error(&self) -> Error {
        let reason = "another thread changed the list during the call";
        let found = self.each_pair(|_, _| {});
        found.err().unwrap_or(Error::Conflict { reason })
    }

    fn bad_index(&self, position: usize, is_second: bool) -> Error {
        Error::IndexOutOfRange {
            position,
            index: self.pairs.written(position)[usize::from(is_second)],
            shapes: self.view.keys.len(),
        }
    }
}
