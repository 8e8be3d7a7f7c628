//! The calls that find pairs among boxes or points. [`search`] has the method.

mod call;
mod candidates;
mod lattice;
mod load;
#[expect(
    unsafe_code,
    reason = "lists are partitioned in place, a vector at a time"
)]
mod loops;
mod oracle;
mod output;
mod prune;
mod query;
mod real;
mod rows;
mod search;
mod space;
mod stack;
mod summary;
#[cfg(feature = "rayon")]
mod threads;
mod worlds;

use std::fmt;

use call::Call;
use output::{Buffers, Targets};
pub use query::Query;
pub use real::Float;
use rows::Found;
pub use rows::Listing;
use space::Space;
use stack::Stack;

use crate::arch::Arch;
use crate::array::Target;
use crate::{ArrayMut, Backend, FilterTable, Result};

/// Finds the boxes that overlap, or the points that are near each other, and that a table lets collide.
/// It holds one caller's backend and scratch space, so keep it between calls: with its buffers reused, a
/// serial call allocates nothing.
///
/// Element `k` of the coordinates is shape `k` of the table; a removed slot's may hold anything. Each pair
/// has its lower index first. The order of the pairs is not sorted, but is the same on every backend and
/// any number of threads. An output is a `Vec`, whose contents are replaced, or a slice; see [`ArrayMut`].
///
/// # Errors
///
/// - [`BadCoordinate`](crate::Error::BadCoordinate) for the first shape with a NaN, a lower bound above
///   its upper one, or an infinite point.
/// - [`LengthMismatch`](crate::Error::LengthMismatch) if the coordinates are not as many as the table's slots.
/// - [`BadArgument`](crate::Error::BadArgument) for a cutoff that is not positive and finite, a singular
///   cell, or one so small that the cutoff reaches more than a million of its images.
/// - [`OutputTooSmall`](crate::Error::OutputTooSmall), with the length needed, for a slice that is too short.
/// - [`TooManyPairs`](crate::Error::TooManyPairs) and [`OutOfMemory`](crate::Error::OutOfMemory).
///
/// After an error the contents of the outputs are unspecified.
#[derive(Clone)]
pub struct Finder {
    arch: Arch,
    /// It has one if it may use threads.
    #[cfg(feature = "rayon")]
    pool: Option<threads::Pool>,
    space: Space,
    stack: Stack,
    buffers: Buffers,
    found: Found,
}

impl Finder {
    /// A finder that works on the calling thread and never starts another.
    #[must_use]
    pub fn serial() -> Self {
        Self {
            arch: Arch::selected(),
            #[cfg(feature = "rayon")]
            pool: None,
            space: Space::default(),
            stack: Stack::default(),
            buffers: Buffers::default(),
            found: Found::default(),
        }
    }

    /// A finder that shares large scenes among the threads of the current rayon pool. Small ones stay on
    /// the calling thread.
    #[cfg(feature = "rayon")]
    #[must_use]
    pub fn parallel() -> Self {
        Self {
            pool: Some(threads::Pool::default()),
            ..Self::serial()
        }
    }

    /// The same finder on `backend`.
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

    /// Writes the kept pairs of boxes that overlap or touch, and returns their number.
    ///
    /// ```
    /// # use pairsieve::{FilterTable, Finder};
    /// let table = FilterTable::builder().bodies(&[7, 7, 9]).build()?;
    /// let lower = [[0.0, 0.0], [1.0, 0.0], [2.5, 0.0]];
    /// let upper = [[2.0, 1.0], [3.0, 1.0], [4.0, 1.0]];
    /// let mut pairs = Vec::new();
    /// Finder::serial().overlaps_into(&table, &lower, &upper, &mut pairs)?;
    /// assert_eq!(pairs, [[1, 2]]);
    /// # Ok::<(), pairsieve::Error>(())
    /// ```
    pub fn overlaps_into<T: Float, const D: usize, O: ArrayMut<Item = [u32; 2]> + ?Sized>(
        &mut self,
        table: &FilterTable,
        lower: &[[T; D]],
        upper: &[[T; D]],
        pairs: &mut O,
    ) -> Result<usize> {
        self.pairs_into(table, &Query::boxes(lower, upper), pairs)
    }

    /// Writes the kept pairs of points that are at most `cutoff` apart in open space, and returns their
    /// number. [`Query::points`] says how a distance is rounded.
    ///
    /// ```
    /// # use pairsieve::{FilterTable, Finder};
    /// let table = FilterTable::builder().bodies(&[7, 7, 9]).build()?;
    /// let points = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [2.0, 0.0, 0.0]];
    /// let mut pairs = Vec::new();
    /// Finder::serial().neighbors_into(&table, &points, 1.0, &mut pairs)?;
    /// assert_eq!(pairs, [[1, 2]]);
    /// # Ok::<(), pairsieve::Error>(())
    /// ```
    pub fn neighbors_into<T: Float, const D: usize, O: ArrayMut<Item = [u32; 2]> + ?Sized>(
        &mut self,
        table: &FilterTable,
        points: &[[T; D]],
        cutoff: T,
        pairs: &mut O,
    ) -> Result<usize> {
        self.pairs_into(table, &Query::points(points, cutoff), pairs)
    }

    /// Writes the kept pairs of any query, and returns their number. In a periodic cell, a pair comes once
    /// for each of its images.
    pub fn pairs_into<O: ArrayMut<Item = [u32; 2]> + ?Sized>(
        &mut self,
        table: &FilterTable,
        query: &Query,
        pairs: &mut O,
    ) -> Result<usize> {
        self.find(
            table,
            query,
            Targets {
                pairs: pairs.target(),
                shifts: None,
            },
        )
    }

    /// [`pairs_into`](Self::pairs_into), with the cells by which each pair's second point is shifted, as in
    /// ASE and vesin. A shift is 0 along an open axis, and along the third in two dimensions. For a point's
    /// own image, its first number other than 0 is positive.
    pub fn pairs_with_shifts_into<O, S>(
        &mut self,
        table: &FilterTable,
        query: &Query,
        pairs: &mut O,
        shifts: &mut S,
    ) -> Result<usize>
    where
        O: ArrayMut<Item = [u32; 2]> + ?Sized,
        S: ArrayMut<Item = [i32; 3]> + ?Sized,
    {
        self.find(
            table,
            query,
            Targets {
                pairs: pairs.target(),
                shifts: Some(shifts.target()),
            },
        )
    }

    /// Writes the kept pairs as a neighbour list, and returns the number of its entries. Each owned shape `i`
    /// has the entries from `offsets[i]` up to `offsets[i + 1]`.
    ///
    /// ```
    /// # use pairsieve::{Filter, FilterTable, Finder, Listing, Query};
    /// let table = FilterTable::from_filters(&[Filter::DEFAULT; 3])?;
    /// let query = Query::points(&[[0.0, 0.0], [5.0, 0.0], [5.5, 0.0]], 1.0);
    /// let (mut offsets, mut entries) = (Vec::new(), Vec::new());
    /// Finder::serial().rows_into(&table, &query, Listing::Full, &mut offsets, &mut entries)?;
    /// assert_eq!((offsets, entries), (vec![0, 0, 1, 2], vec![2, 1]));
    /// # Ok::<(), pairsieve::Error>(())
    /// ```
    pub fn rows_into<O, E>(
        &mut self,
        table: &FilterTable,
        query: &Query,
        listing: Listing,
        offsets: &mut O,
        entries: &mut E,
    ) -> Result<usize>
    where
        O: ArrayMut<Item = usize> + ?Sized,
        E: ArrayMut<Item = u32> + ?Sized,
    {
        let rows = self.find_unsorted(table, query, false)?;
        self.found
            .write_rows((rows, listing), offsets.target(), entries.target(), None)
    }

    /// [`rows_into`](Self::rows_into), with the shift of each entry from its row's point.
    pub fn rows_with_shifts_into<O, E, S>(
        &mut self,
        table: &FilterTable,
        query: &Query,
        listing: Listing,
        offsets: &mut O,
        entries: &mut E,
        shifts: &mut S,
    ) -> Result<usize>
    where
        O: ArrayMut<Item = usize> + ?Sized,
        E: ArrayMut<Item = u32> + ?Sized,
        S: ArrayMut<Item = [i32; 3]> + ?Sized,
    {
        let rows = self.find_unsorted(table, query, true)?;
        self.found.write_rows(
            (rows, listing),
            offsets.target(),
            entries.target(),
            Some(shifts.target()),
        )
    }

    fn find<'a>(
        &'a mut self,
        table: &'a FilterTable,
        query: &'a Query,
        targets: Targets<'a>,
    ) -> Result<usize> {
        let owned = query.check(table)?;
        Call {
            finder: self,
            table,
            query,
            owned,
            targets,
        }
        .run()
    }

    /// Finds the pairs into the finder's own buffers, and returns how many shapes are owned.
    fn find_unsorted(
        &mut self,
        table: &FilterTable,
        query: &Query,
        has_shifts: bool,
    ) -> Result<usize> {
        let mut found = std::mem::take(&mut self.found);
        let shifts = has_shifts.then_some(Target::Vec(&mut found.shifts));
        let result = self.find(
            table,
            query,
            Targets {
                pairs: Target::Vec(&mut found.pairs),
                shifts,
            },
        );
        self.found = found;
        result.map(|_| query.owned.unwrap_or(table.len()))
    }
}

impl Default for Finder {
    fn default() -> Self {
        Self::serial()
    }
}

impl fmt::Debug for Finder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Finder")
            .field("backend", &self.backend())
            .finish_non_exhaustive()
    }
}
