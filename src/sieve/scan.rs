//! Deciding a stretch of a list, a batch at a time.

use crate::arch::Arch;
use crate::bitmask::WORD;
use crate::kernel::{BATCH, Batch, Kernel, Selection};
use crate::layout::{Cursor, Source, Staging};
use crate::{Error, FilterTable, Result, View};

const CHANGED: Error = Error::Conflict {
    reason: "another thread changed the list during the call",
};

/// What a call works on. All of its threads share it.
pub(super) struct Scan<'a, P: ?Sized> {
    pub kernel: &'a dyn Kernel,
    pub view: View<'a>,
    arch: Arch,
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
            arch: *arch,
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
    #[inline(always)]
    pub fn batch<'w>(
        &'w self,
        staging: &mut Staging,
        cursor: &mut Cursor,
        words: &'w mut [u64],
    ) -> Option<Selection<'w>> {
        let len = (words.len() * WORD).min(self.len - cursor.position);
        let words = &mut words[..len.div_ceil(WORD)];
        let batch = self.load(P::HAS_ROWS && self.view.keys_suffice(), cursor, len, staging)?;
        Some(Selection {
            kernel: self.kernel,
            kept: self.kernel.decide(&self.view, &batch, words)?,
            words,
            len,
        })
    }

    /// Stages the next `len` pairs, and moves `cursor` past them.
    #[inline(always)]
    fn load<'s>(
        &self,
        firsts_are_keys: bool,
        cursor: &mut Cursor,
        len: usize,
        staging: &'s mut Staging,
    ) -> Option<Batch<'s>> {
        let ahead = self.arch.vectorize(
            #[inline(always)]
            || (self.pairs).load(firsts_are_keys.then_some(self.view.keys), cursor, len, staging),
        )?;
        let [firsts, seconds] = staging.columns(len);
        cursor.position += len;
        Some(Batch {
            firsts,
            seconds,
            len,
            firsts_are_keys,
            ahead,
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
        while cursor.position < self.len {
            let (start, len) = (cursor.position, BATCH.min(self.len - cursor.position));
            let batch = self.load(false, &mut cursor, len, &mut staging);
            let Batch {
                firsts, seconds, ..
            } = batch.ok_or(CHANGED)?;
            let pairs = firsts.as_flattened().iter().zip(seconds.as_flattened());
            for (position, (&a, &b)) in (start..start + len).zip(pairs) {
                let (a, b) = (a as usize, b as usize);
                match self.view.test(a, b) {
                    Some(is_kept) => visit([a, b], is_kept),
                    None => return Err(self.bad_index(position, a < self.view.keys.len())),
                }
            }
        }
        Ok(())
    }

    /// The error for a list in which the kernel has met a bad index.
    #[cold]
    pub fn first_error(&self) -> Error {
        self.each_pair(|_, _| {}).err().unwrap_or(CHANGED)
    }

    fn bad_index(&self, position: usize, is_second: bool) -> Error {
        Error::IndexOutOfRange {
            position,
            index: self.pairs.written(position)[usize::from(is_second)],
            shapes: self.view.keys.len(),
        }
    }
}
