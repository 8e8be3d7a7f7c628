//! The calls that filter a list.

mod payload;
mod scan;
#[cfg(feature = "rayon")]
mod threads;
mod worker;

use std::fmt;

use bytemuck::Pod;
use scan::{Decided, Scan};
use worker::Worker;

use crate::array::Appender;
use crate::bitmask::{WORD, set_bits};
use crate::kernel::{Kernel, Selection};
use crate::layout::{FlatPairs, Index, Neighbors, Pairs, PairsMut, RowForm, Split};
use crate::{Array, ArrayMut, Backend, Breakdown, FilterTable, Result};

/// Filters lists of pairs. It holds one caller's backend and scratch space, so keep it between
/// calls: with its buffers reused, a serial call allocates nothing.
///
/// Every call returns the number of pairs kept, and gives them in input order whatever the backend
/// or the number of threads. An output is a `Vec`, whose contents are replaced, or a slice, which
/// is filled from the front; see [`ArrayMut`].
///
/// # Errors
///
/// Every call checks its list, and reports
/// - [`IndexOutOfRange`](crate::Error::IndexOutOfRange) for the first pair with a bad index,
/// - [`BadOffset`](crate::Error::BadOffset) or [`LengthMismatch`](crate::Error::LengthMismatch) for a
///   list whose arrays do not fit together, and
/// - [`OutputTooSmall`](crate::Error::OutputTooSmall) for a slice that cannot hold the result.
///
/// After an error the list is as it was, and the contents of the output are unspecified.
#[derive(Clone)]
pub struct Sieve {
    worker: Worker,
    /// The bitmask of a call that decides every pair before it moves one.
    words: Vec<u64>,
}

impl Sieve {
    /// A sieve that works on the calling thread and never starts another.
    #[must_use]
    pub fn serial() -> Self {
        Self {
            worker: Worker::new(),
            words: Vec::new(),
        }
    }

    /// A sieve that shares large batches among the threads of the current rayon pool. Small batches
    /// stay on the calling thread.
    ///
    /// ```
    /// # use pairsieve::{FilterTable, Sieve};
    /// let table = FilterTable::builder().bodies(&[7, 7, 9]).build()?;
    /// let pairs = [[0u32, 1], [0, 2]].repeat(100_000);
    /// assert_eq!(Sieve::parallel().count(&table, &pairs)?, 100_000);
    /// # Ok::<(), pairsieve::Error>(())
    /// ```
    #[cfg(feature = "rayon")]
    #[must_use]
    pub fn parallel() -> Self {
        let mut sieve = Self::serial();
        sieve.worker.may_use_threads = true;
        sieve
    }

    /// The same sieve on `backend`.
    ///
    /// # Errors
    /// [`BackendUnavailable`](crate::Error::BackendUnavailable) if this CPU lacks it.
    pub fn with_backend(mut self, backend: Backend) -> Result<Self> {
        self.worker.kernel = Kernel::new(backend)?;
        Ok(self)
    }

    /// The backend that it runs on.
    #[must_use]
    pub fn backend(&self) -> Backend {
        self.worker.kernel.backend()
    }

    /// Writes the kept pairs, or the kept candidates of a [`OneToMany`](crate::layout::OneToMany).
    ///
    /// ```
    /// # use pairsieve::{FilterTable, Sieve};
    /// let table = FilterTable::builder().bodies(&[7, 7, 9]).build()?;
    /// let mut kept = [[0; 2]; 2];
    /// let count = Sieve::serial().filter_into(&table, &[[0u32, 1], [0, 2]], &mut kept)?;
    /// assert_eq!(kept[..count], [[0, 2]]);
    /// # Ok::<(), pairsieve::Error>(())
    /// ```
    pub fn filter_into<P, O>(
        &mut self,
        table: &FilterTable,
        pairs: &P,
        out: &mut O,
    ) -> Result<usize>
    where
        P: FlatPairs + ?Sized,
        O: ArrayMut<Item = P::Item> + ?Sized,
    {
        let (scan, items) = (self.scan(table, pairs)?, pairs.flat_items());
        if self.worker.uses_threads(scan.len) {
            let (selection, kept) = self.worker.select(&scan, &mut self.words)?;
            return self.worker.copy(selection, kept, items, 1, out.target());
        }
        let mut out = out.target().appender();
        self.worker.each_block(&scan, |block| {
            append_kept(scan.kernel, &block, items, &mut out)
        })?;
        out.finish()
    }

    /// Writes the kept pairs of two arrays to two others.
    ///
    /// ```
    /// # use pairsieve::{FilterTable, Sieve, layout::Split};
    /// let table = FilterTable::builder().bodies(&[7, 7, 9]).build()?;
    /// let (mut first, mut second) = (Vec::new(), Vec::new());
    /// let pairs = Split::new([0u32, 0], [1, 2]);
    /// Sieve::serial().filter_split_into(&table, &pairs, &mut first, &mut second)?;
    /// assert_eq!((first, second), (vec![0], vec![2]));
    /// # Ok::<(), pairsieve::Error>(())
    /// ```
    pub fn filter_split_into<A, O>(
        &mut self,
        table: &FilterTable,
        pairs: &Split<A>,
        first: &mut O,
        second: &mut O,
    ) -> Result<usize>
    where
        A: Array<Item: Index> + Sync,
        O: ArrayMut<Item = A::Item> + ?Sized,
    {
        let (scan, [firsts, seconds]) = (self.scan(table, pairs)?, pairs.columns());
        if self.worker.uses_threads(scan.len) {
            let (selection, kept) = self.worker.select(&scan, &mut self.words)?;
            self.worker
                .copy(selection, kept, firsts, 1, first.target())?;
            return self
                .worker
                .copy(selection, kept, seconds, 1, second.target());
        }
        let (mut first, mut second) = (first.target().appender(), second.target().appender());
        self.worker.each_block(&scan, |block| {
            append_kept(scan.kernel, &block, firsts, &mut first);
            append_kept(scan.kernel, &block, seconds, &mut second);
        })?;
        first.finish().and(second.finish())
    }

    /// Writes the neighbour list of the kept pairs, in the form of `list`: its offsets or counts to
    /// `bounds`, and its entries to `entries`. Each constructor of [`Neighbors`] gives the details.
    ///
    /// ```
    /// # use pairsieve::{FilterTable, Sieve, layout::Neighbors};
    /// let table = FilterTable::builder().bodies(&[7, 7, 9]).build()?;
    /// let list = Neighbors::from_padded(&[0u64, 4], &[2u32, 1], &[1u32, 2, 0, 0, 0, 0, 0, 0]);
    /// let (mut counts, mut entries) = (Vec::new(), Vec::new());
    /// Sieve::serial().filter_neighbors_into(&table, &list, &mut counts, &mut entries)?;
    /// assert_eq!((counts, entries[0]), (vec![1, 0], 2));
    /// # Ok::<(), pairsieve::Error>(())
    /// ```
    pub fn filter_neighbors_into<F, B, E>(
        &mut self,
        table: &FilterTable,
        list: &Neighbors<F>,
        bounds: &mut B,
        entries: &mut E,
    ) -> Result<usize>
    where
        F: RowForm,
        B: ArrayMut<Item = F::Bound> + ?Sized,
        E: ArrayMut<Item = F::Entry> + ?Sized,
    {
        let (selection, kept) = self
            .worker
            .select(&self.scan(table, list)?, &mut self.words)?;
        list.copy(selection, kept, bounds.target(), entries.target())?;
        Ok(kept)
    }

    /// Drops pairs in place. A `Vec` is shortened; a slice has the kept pairs at its front.
    ///
    /// Every pair is decided before one is moved, so after an error the list is as it was.
    ///
    /// ```
    /// # use pairsieve::{FilterTable, Sieve};
    /// let table = FilterTable::builder().bodies(&[7, 7, 9]).build()?;
    /// let mut pairs = [[0u32, 1], [0, 2], [1, 2]];
    /// let kept = Sieve::serial().retain(&table, &mut pairs)?;
    /// assert_eq!(pairs[..kept], [[0, 2], [1, 2]]);
    /// # Ok::<(), pairsieve::Error>(())
    /// ```
    pub fn retain<P: PairsMut + ?Sized>(
        &mut self,
        table: &FilterTable,
        pairs: &mut P,
    ) -> Result<usize> {
        let (selection, kept) = self
            .worker
            .select(&self.scan(table, pairs)?, &mut self.words)?;
        pairs.retain_selected(selection);
        Ok(kept)
    }

    /// Writes one bit a pair, set if it is kept: pair `k` is bit `k % 64` of word `k / 64`, as in
    /// Arrow. The last word's spare bits are 0.
    ///
    /// ```
    /// # use pairsieve::{FilterTable, Sieve};
    /// let table = FilterTable::builder().bodies(&[7, 7, 9]).build()?;
    /// let mut words = Vec::new();
    /// Sieve::serial().mask_into(&table, &[[0u32, 1], [0, 2], [1, 2]], &mut words)?;
    /// assert_eq!(words, [0b110]);
    /// # Ok::<(), pairsieve::Error>(())
    /// ```
    pub fn mask_into<P, O>(&mut self, table: &FilterTable, pairs: &P, out: &mut O) -> Result<usize>
    where
        P: Pairs + ?Sized,
        O: ArrayMut<Item = u64> + ?Sized,
    {
        let scan = self.scan(table, pairs)?;
        self.worker
            .mask(&scan, out.target().sized(scan.len.div_ceil(WORD))?)
    }

    /// Writes the positions of the kept pairs in the list, counting from 0.
    ///
    /// ```
    /// # use pairsieve::{FilterTable, Sieve};
    /// let table = FilterTable::builder().bodies(&[7, 7, 9]).build()?;
    /// let mut positions = Vec::new();
    /// Sieve::serial().positions_into(&table, &[[0u32, 1], [0, 2], [1, 2]], &mut positions)?;
    /// assert_eq!(positions, [1, 2]);
    /// # Ok::<(), pairsieve::Error>(())
    /// ```
    pub fn positions_into<P, O>(
        &mut self,
        table: &FilterTable,
        pairs: &P,
        out: &mut O,
    ) -> Result<usize>
    where
        P: Pairs + ?Sized,
        O: ArrayMut<Item = usize> + ?Sized,
    {
        let (_, kept) = self
            .worker
            .select(&self.scan(table, pairs)?, &mut self.words)?;
        let mut slots = out.target().sized(kept)?.iter_mut();
        for (index, &word) in self.words.iter().enumerate() {
            for (bit, slot) in set_bits(word).zip(&mut slots) {
                *slot = index * WORD + bit;
            }
        }
        Ok(kept)
    }

    /// Counts the kept pairs and writes nothing.
    pub fn count<P: Pairs + ?Sized>(&mut self, table: &FilterTable, pairs: &P) -> Result<usize> {
        self.worker.count(&self.scan(table, pairs)?)
    }

    /// Says why pairs are dropped. It asks the oracle about each one, on the calling thread, so it is
    /// far slower than filtering.
    pub fn breakdown<P: Pairs + ?Sized>(
        &mut self,
        table: &FilterTable,
        pairs: &P,
    ) -> Result<Breakdown> {
        let mut breakdown = Breakdown::default();
        self.worker.each_block(&self.scan(table, pairs)?, |block| {
            breakdown.add(table, block.pairs, block.words)
        })?;
        Ok(breakdown)
    }

    fn scan<'a, P: Pairs + ?Sized>(
        &self,
        table: &'a FilterTable,
        pairs: &'a P,
    ) -> Result<Scan<'a, P>> {
        Scan::new(self.worker.kernel, table, pairs)
    }
}

/// Compacts one block's share of `items`, while it is still in cache.
#[inline(always)]
#[expect(unsafe_code, reason = "the output is not cleared first")]
fn append_kept<T: Pod>(kernel: Kernel, block: &Decided, items: &[T], out: &mut Appender<T>) {
    let items = &items[block.start..][..block.pairs.len()];
    let selection = Selection::new(kernel, block.words, items.len(), block.kept);
    // SAFETY: there is an item for each bit, so `copy` writes all the kept ones.
    unsafe { out.append(block.kept, |room| _ = selection.copy(items, 1, room)) };
}

impl Default for Sieve {
    fn default() -> Self {
        Self::serial()
    }
}

impl fmt::Debug for Sieve {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Sieve")
            .field("backend", &self.backend())
            .field("parallel", &self.worker.may_use_threads)
            .finish_non_exhaustive()
    }
}
