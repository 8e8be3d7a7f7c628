//! Deciding a range of a list, a batch at a time.

use bytemuck::Pod;

use super::threads::LIGHT;
use crate::arch::Arch;
use crate::array::Appender;
use crate::bitmask::WORD;
use crate::kernel::{Batch, Columns, Kernel, Move, Selection};
use crate::layout::{Cursor, MAX_STAGED, Source, Staging};
use crate::{Error, FilterTable, Result, View};

/// The pairs of one call of the kernel.
const BATCH: usize = 4096;

/// No list of this many pairs [`is_short`].
pub(super) const MAX_SHORT: usize = 512;

/// Whether a list goes through a [`View`], which needs no set-up.
#[inline(always)]
pub(super) fn is_short<P: Source + ?Sized>(view: View, len: usize) -> bool {
    // Rows need a buffer for the kernel, and half as many look-ups without it.
    len < MAX_SHORT.min(view.break_even() * if P::HAS_ROWS { 2 } else { 1 })
}

/// What a call works on. All of its threads share it.
pub(super) struct Scan<'a, P: ?Sized> {
    pub kernel: &'a dyn Kernel,
    pub view: View<'a>,
    pub arch: Arch,
    pub pairs: &'a P,
    pub len: usize,
}

impl<'a, P: Source + ?Sized> Scan<'a, P> {
    /// The words of a batch's bitmask.
    const WORDS: usize = if P::HAS_ROWS { MAX_STAGED } else { BATCH } / WORD;

    #[inline(always)]
    pub fn new(arch: &'a Arch, table: &'a FilterTable, pairs: &'a P) -> Result<Self> {
        // These come first, so that the view is made in place and not copied.
        let (kernel, len) = (arch.kernel(), pairs.checked_len()?);
        Ok(Self {
            kernel,
            view: table.view(),
            arch: *arch,
            pairs,
            len,
        })
    }

    /// [`mask`](Self::mask) for a whole list that is short, unless it is better left to the kernel.
    #[inline]
    pub fn short(&self, words: &mut [u64]) -> Option<usize> {
        if !is_short::<P>(self.view, self.len) {
            return None;
        }
        let mut kept = 0;
        for (start, word) in (0..self.len).step_by(WORD).zip(words) {
            *word = (self.pairs).decide_short(self.view, start..self.len.min(start + WORD))?;
            kept += word.count_ones() as usize;
        }
        Some(kept)
    }

    /// Decides as one batch the pairs from `cursor` on, as many as `words` has bits for, and applies
    /// the verdicts to `moves`. `None` means a bad index.
    #[inline(always)]
    pub fn batch<'w>(
        &'w self,
        staging: &mut Staging,
        cursor: &mut Cursor,
        words: &'w mut [u64],
        moves: &mut [Move],
    ) -> Option<Selection<'w>> {
        let len = (words.len() * WORD).min(self.len - cursor.position);
        let words = &mut words[..len.div_ceil(WORD)];
        let batch = self.next(self.view.keys_suffice(), cursor, len, staging)?;
        Some(Selection {
            kernel: self.kernel,
            kept: self.kernel.filter(&self.view, &batch, words, moves)?,
            words,
            len,
        })
    }

    /// The next `len` pairs. It moves `cursor` past them.
    #[inline(always)]
    fn next<'s>(
        &'s self,
        rows_as_keys: bool,
        cursor: &mut Cursor,
        len: usize,
        staging: &'s mut Staging,
    ) -> Option<Batch<'s>> {
        let (pairs, keys) = (self.pairs, rows_as_keys.then_some(self.view.keys));
        let batch = match P::HAS_ROWS {
            true => self.arch.vectorize(
                #[inline(always)]
                || pairs.batch(keys, cursor, len, staging),
            ),
            false => pairs.batch(keys, cursor, len, staging),
        };
        cursor.position += len;
        batch
    }

    /// Fills `words` with the verdicts from `cursor` on, and returns how many pairs are kept.
    pub fn mask(&self, staging: &mut Staging, mut at: Cursor, words: &mut [u64]) -> Option<usize> {
        words.chunks_mut(Self::WORDS).try_fold(0, |kept, words| {
            Some(kept + self.batch(staging, &mut at, words, &mut [])?.kept)
        })
    }

    /// Appends the kept items of `columns`, each of which has one for each pair.
    #[inline]
    pub fn copy<T: Pod, const N: usize>(
        &self,
        staging: &mut Staging,
        columns: [&[T]; N],
        outs: &mut [Appender<T>; N],
    ) -> Option<usize> {
        let (mut cursor, mut words, mut kept) = (Cursor::default(), [0; BATCH / WORD], 0);
        while cursor.position < self.len {
            let len = (Self::WORDS * WORD).min(self.len - cursor.position);
            let columns = columns.map(|column| &column[cursor.position..][..len]);
            kept += Appender::extend_by(outs, columns, 1, len, |moves| {
                moves
                    .iter_mut()
                    .for_each(|items| items.expect(kept, cursor.position));
                Some(
                    self.batch(staging, &mut cursor, &mut words[..Self::WORDS], moves)?
                        .kept,
                )
            })?;
        }
        Some(kept)
    }

    /// How many pairs of most tables would take as long.
    #[inline]
    pub fn work(&self) -> usize {
        let is_light = !P::HAS_ROWS
            && self.view.table.keys.uniform_verdict().is_some()
            && self.view.keys_suffice();
        if is_light { self.len / LIGHT } else { self.len }
    }

    /// The same list, but ending at `len`.
    pub fn up_to(&self, len: usize) -> Self {
        Self { len, ..*self }
    }

    /// Shows `visit` each batch from `cursor` on, and returns how many pairs are kept.
    #[inline]
    pub fn each_batch(
        &self,
        staging: &mut Staging,
        mut cursor: Cursor,
        mut visit: impl FnMut(Selection, &mut Staging),
    ) -> Option<usize> {
        let (mut words, mut kept) = ([0; BATCH / WORD], 0);
        while cursor.position < self.len {
            let selection = self.batch(staging, &mut cursor, &mut words[..Self::WORDS], &mut [])?;
            kept += selection.kept;
            visit(selection, staging);
        }
        Some(kept)
    }

    /// Shows `visit` each pair with its verdict, one at a time, until it returns `false` or an index is bad.
    pub fn each_pair(&self, mut visit: impl FnMut([usize; 2], bool) -> bool) -> Result<()> {
        let (mut cursor, mut staging, mut columns) =
            (Cursor::default(), Staging::default(), Columns::ZERO);
        while cursor.position < self.len {
            let (start, len) = (cursor.position, WORD.min(self.len - cursor.position));
            let batch = self.next(false, &mut cursor, len, &mut staging);
            batch.ok_or(Error::CHANGED)?.load(0, &mut columns);
            let Columns([firsts, seconds]) = &columns;
            for (position, (&a, &b)) in (start..start + len).zip(firsts.iter().zip(seconds)) {
                let (a, b) = (a as usize, b as usize);
                match self.view.test(a, b) {
                    Some(is_kept) if visit([a, b], is_kept) => {}
                    Some(_) => return Ok(()),
                    None => return Err(self.bad_index(position, a < self.view.keys.len())),
                }
            }
        }
        Ok(())
    }

    /// The error for a list in which the kernel has met a bad index.
    #[cold]
    pub fn first_error(&self) -> Error {
        self.each_pair(|_, _| true).err().unwrap_or(Error::CHANGED)
    }

    fn bad_index(&self, position: usize, is_second: bool) -> Error {
        Error::IndexOutOfRange {
            position,
            index: self.pairs.written(position)[usize::from(is_second)],
            shapes: self.view.keys.len(),
        }
    }
}
