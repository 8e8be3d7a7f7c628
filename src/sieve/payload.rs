//! Applying a bitmask to the arrays that travel beside the pairs.

use bytemuck::Pod;

use super::threads;
use crate::bitmask::{WORD, count_ones};
use crate::kernel::Selection;
use crate::{Array, ArrayMut, Error, Result, Sieve};

/// These calls take the bitmask of [`mask_into`](Sieve::mask_into) and an array with one item a
/// pair, such as distances or shifts. They return the number of items kept. A bitmask with the wrong
/// number of words is an [`Error::LengthMismatch`]; the spare bits of its last word are ignored.
impl Sieve {
    /// Writes the items whose bit is set.
    ///
    /// ```
    /// let mut kept = Vec::new();
    /// pairsieve::Sieve::serial().compact_into(&[0b101], &[0.5, 1.5, 2.5], &mut kept)?;
    /// assert_eq!(kept, [0.5, 2.5]);
    /// # Ok::<(), pairsieve::Error>(())
    /// ```
    pub fn compact_into<A, O>(&mut self, mask: &[u64], items: &A, out: &mut O) -> Result<usize>
    where
        A: Array<Item: Pod + Send + Sync> + ?Sized,
        O: ArrayMut<Item = A::Item> + ?Sized,
    {
        self.compact_wide_into(mask, items, 1, out)
    }

    /// Keeps the items whose bit is set, in place.
    ///
    /// ```
    /// let mut shifts = vec![[0, 0, 1], [0, 1, 0], [1, 0, 0]];
    /// pairsieve::Sieve::serial().compact(&[0b110], &mut shifts)?;
    /// assert_eq!(shifts, [[0, 1, 0], [1, 0, 0]]);
    /// # Ok::<(), pairsieve::Error>(())
    /// ```
    pub fn compact<A: ArrayMut<Item: Pod> + ?Sized>(
        &mut self,
        mask: &[u64],
        items: &mut A,
    ) -> Result<usize> {
        self.compact_wide(mask, items, 1)
    }

    /// [`compact_into`](Self::compact_into) for items of `width` values each, where the width is
    /// known only at run time.
    ///
    /// ```
    /// let (points, mut kept) = ([0.0, 0.5, 1.0, 1.5, 2.0, 2.5], Vec::new());
    /// let count = pairsieve::Sieve::serial().compact_wide_into(&[0b101], &points, 2, &mut kept)?;
    /// assert_eq!((count, kept), (2, vec![0.0, 0.5, 2.0, 2.5]));
    /// # Ok::<(), pairsieve::Error>(())
    /// ```
    pub fn compact_wide_into<A, O>(
        &mut self,
        mask: &[u64],
        values: &A,
        width: usize,
        out: &mut O,
    ) -> Result<usize>
    where
        A: Array<Item: Pod + Send + Sync> + ?Sized,
        O: ArrayMut<Item = A::Item> + ?Sized,
    {
        let values = values.items();
        let selection = self.selection(mask, values.len(), width)?;
        let mut out = [out.target().appender()];
        match threads::pay_for(&self.threads, selection.len / threads::LIGHT) {
            true => {
                _ = threads::copy(
                    &self.threads,
                    selection.kernel,
                    ([values], width),
                    &mut out,
                    |_, start, words| {
                        words.copy_from_slice(&mask[start / WORD..][..words.len()]);
                        Some(self.count_kept(words, selection.len - start))
                    },
                );
            }
            false => out[0].extend(selection, values, width),
        }
        let [out] = out;
        out.finish().map(|_| selection.kept)
    }

    /// [`compact`](Self::compact) for items of `width` values each.
    pub fn compact_wide<A: ArrayMut<Item: Pod> + ?Sized>(
        &mut self,
        mask: &[u64],
        values: &mut A,
        width: usize,
    ) -> Result<usize> {
        let selection = self.selection(mask, values.items().len(), width)?;
        let kept = selection.retain(values.target().into_items(), width);
        values.shorten(kept * width);
        Ok(kept)
    }

    /// Checks the bitmask against the items, and counts those that it keeps.
    fn selection<'a>(
        &'a self,
        mask: &'a [u64],
        values: usize,
        width: usize,
    ) -> Result<Selection<'a>> {
        let Some(len) = values.checked_div(width) else {
            return Err(Error::Conflict {
                reason: "an item must be at least one value wide",
            });
        };
        Error::check_len("the array to compact", values, len * width)?;
        Error::check_len("the bitmask", mask.len(), len.div_ceil(WORD))?;
        Ok(Selection {
            kernel: self.arch.kernel(),
            words: mask,
            len,
            kept: self.count_kept(mask, len),
        })
    }

    /// How many of the first `len` bits of `words` are set.
    fn count_kept(&self, words: &[u64], len: usize) -> usize {
        let (whole, rest) = words.split_at(words.len().min(len / WORD));
        let last = rest.first().map_or(0, |word| word & !(!0 << (len % WORD)));
        self.arch.vectorize(
            #[inline(always)]
            || count_ones(whole) + last.count_ones() as usize,
        )
    }
}
