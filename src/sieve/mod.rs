//! The calls that filter a list.

mod payload;
mod rows;
mod scan;
mod threads;

use std::fmt;

use bytemuck::Pod;
use scan::{MAX_SHORT, Scan, is_short};

use crate::arch::Arch;
use crate::array::Target;
use crate::bitmask::{WORD, set_bits};
use crate::kernel::Selection;
use crate::layout::{
    Cursor, FlatPairs, Index, Neighbors, Pairs, PairsMut, RowForm, RowWriter, Source, Split,
    Staging,
};
use crate::{Array, ArrayMut, Backend, Breakdown, FilterTable, Result, Threads};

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
    arch: Arch,
    threads: Threads,
    staging: Staging,
    /// The bitmask of a call that decides every pair before it moves one.
    words: Vec<u64>,
}

impl Sieve {
    /// A sieve that works on the calling thread and never starts another.
    #[must_use]
    pub fn serial() -> Self {
        Self {
            arch: Arch::selected(),
            threads: Threads::CALLER,
            staging: Staging::default(),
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
        Self::serial().with_threads(Threads::rayon())
    }

    /// The same sieve on `threads`. Small calls still stay on the calling one.
    #[must_use]
    pub fn with_threads(mut self, threads: Threads) -> Self {
        self.threads = threads;
        self
    }

    /// The same sieve on `backend`.
    ///
    /// # Errors
    /// [`BackendUnavailable`](crate::Error::BackendUnavailable) if this CPU lacks it.
    pub fn with_backend(mut self, backend: Backend) -> Result<Self> {
        self.arch = Arch::new(backend)?;
        Ok(self)
    }

    /// The backend that it runs on.
    #[must_use]
    pub fn backend(&self) -> Backend {
        self.arch.backend()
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
    #[inline]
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
        let (items, target) = (pairs.flat_items(), out.target());
        if let Some(kept) = table.with_view(
            #[inline(always)]
            move |view| match is_short::<P>(view, items.len()) {
                true => pairs.filter_short(view, target),
                false => None,
            },
        ) {
            return Ok(kept);
        }
        self.copy(table, pairs, [items], [out.target()])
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
        let (len, outs) = (pairs.checked_len()?, [first.target(), second.target()]);
        if let Some(kept) = table.with_view(
            #[inline(always)]
            move |view| match is_short::<Split<A>>(view, len) {
                true => pairs.filter_short(view, outs),
                false => None,
            },
        ) {
            return Ok(kept);
        }
        let outs = [first.target(), second.target()];
        self.copy(table, pairs, pairs.columns(), outs)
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
        let arch = self.arch;
        let scan = Scan::new(&arch, table, list)?;
        let mut out = RowWriter::new(list, bounds.target(), entries.target())?;
        let kept = match rows::threads_pay(&self.threads, &scan) {
            true => rows::write_in_parts(&self.threads, &scan, &mut out),
            false => rows::write(&scan, &mut self.staging, Cursor::default(), &mut out),
        };
        let kept = kept.ok_or_else(|| scan.first_error())?;
        out.finish().map(|()| kept)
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
        let selection = self.select(table, pairs)?;
        pairs.retain_selected(selection);
        Ok(selection.kept)
    }

    /// Writes one bit per pair, set if it is kept: pair `k` is bit `k % 64` of word `k / 64`, as in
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
        self.mask(table, pairs, out.target()).map(|(_, kept)| kept)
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
        let Selection { words, kept, .. } = self.select(table, pairs)?;
        let mut slots = out.target().sized(kept)?.iter_mut();
        for (index, &word) in words.iter().enumerate() {
            for (bit, slot) in set_bits(word).zip(&mut slots) {
                *slot = index * WORD + bit;
            }
        }
        Ok(kept)
    }

    /// Counts the kept pairs and writes nothing.
    pub fn count<P: Pairs + ?Sized>(&mut self, table: &FilterTable, pairs: &P) -> Result<usize> {
        let arch = self.arch;
        let scan = Scan::new(&arch, table, pairs)?;
        if let Some(kept) = scan.short(&mut [0; MAX_SHORT / WORD]) {
            return Ok(kept);
        }
        let kept = match threads::pay_for(&self.threads, scan.work()) {
            true => threads::count(&self.threads, &scan),
            false => scan.each_batch(&mut self.staging, Cursor::default(), |_, _| {}),
        };
        kept.ok_or_else(|| scan.first_error())
    }

    /// Says why pairs are dropped. It asks the oracle about each one, on the calling thread, so it is
    /// far slower than filtering.
    pub fn breakdown<P: Pairs + ?Sized>(
        &mut self,
        table: &FilterTable,
        pairs: &P,
    ) -> Result<Breakdown> {
        self.breakdown_while(table, pairs, &mut || true)
    }

    /// For bindings, and no part of this crate's API: a breakdown that ends early once `goes_on` says no.
    #[doc(hidden)]
    pub fn breakdown_while<P: Pairs + ?Sized>(
        &mut self,
        table: &FilterTable,
        pairs: &P,
        goes_on: &mut dyn FnMut() -> bool,
    ) -> Result<Breakdown> {
        const ASK_EVERY: u64 = 1 << 16;
        let mut breakdown = Breakdown::default();
        let scan = Scan::new(&self.arch, table, pairs)?;
        scan.each_pair(|pair, is_kept| {
            breakdown.add(table, pair, is_kept);
            !breakdown.pairs().is_multiple_of(ASK_EVERY) || goes_on()
        })?;
        Ok(breakdown)
    }
}

/// The steps that the calls are made of, each on one thread or many.
impl Sieve {
    /// Writes the kept items of `columns`, each of which has one for each pair.
    #[inline(never)]
    fn copy<P: Pairs + ?Sized, T: Pod + Send + Sync, const N: usize>(
        &mut self,
        table: &FilterTable,
        pairs: &P,
        columns: [&[T]; N],
        outs: [Target<T>; N],
    ) -> Result<usize> {
        let arch = self.arch;
        let scan = Scan::new(&arch, table, pairs)?;
        let mut outs = outs.map(Target::appender);
        let kept = match threads::pay_for(&self.threads, scan.work()) {
            true => threads::copy(
                &self.threads,
                scan.kernel,
                (columns, 1),
                &mut outs,
                |staging, position, words| {
                    let cursor = Cursor {
                        position,
                        ..Cursor::default()
                    };
                    scan.mask(staging, cursor, words)
                },
            ),
            false => scan.copy(&mut self.staging, columns, &mut outs),
        };
        let kept = kept.ok_or_else(|| scan.first_error())?;
        outs.into_iter().try_fold(kept, |_, out| out.finish())
    }

    /// Writes the bitmask, and returns how many pairs there are and how many are kept.
    fn mask<P: Pairs + ?Sized>(
        &mut self,
        table: &FilterTable,
        pairs: &P,
        out: Target<u64>,
    ) -> Result<(usize, usize)> {
        let arch = self.arch;
        let scan = Scan::new(&arch, table, pairs)?;
        let words = out.sized(scan.len.div_ceil(WORD))?;
        if let Some(kept) = scan.short(words) {
            return Ok((scan.len, kept));
        }
        let kept = match threads::pay_for(&self.threads, scan.work()) {
            true => threads::mask(&self.threads, &scan, words),
            false => scan.mask(&mut self.staging, Cursor::default(), words),
        };
        Ok((scan.len, kept.ok_or_else(|| scan.first_error())?))
    }

    /// Decides every pair into the sieve's own bitmask.
    fn select<P: Pairs + ?Sized>(
        &mut self,
        table: &FilterTable,
        pairs: &P,
    ) -> Result<Selection<'_>> {
        let mut words = std::mem::take(&mut self.words);
        let counts = self.mask(table, pairs, Target::Vec(&mut words));
        self.words = words;
        counts.map(|(len, kept)| Selection {
            kernel: self.arch.kernel(),
            words: &self.words,
            len,
            kept,
        })
    }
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
            .field("threads", &self.threads)
            .finish_non_exhaustive()
    }
}
