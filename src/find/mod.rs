//! The calls that find pairs among boxes, points and spheres.
//!
//! A query is [checked](check) and cut into [systems](system), which the [`schedule`] deals out among threads.
//! A system's [`search`] loads each of its [`jobs`] into a [`tree`], whose leaves give [`candidates`]. The
//! [`filter`] turns those into [`hits`]. Only then are the [`outputs`] sized and [written](mod@write).

mod block;
mod budget;
mod candidates;
pub(crate) mod check;
mod filter;
mod forced;
mod found;
mod frame;
pub(crate) mod geometry;
mod hits;
mod images;
mod jobs;
mod lattice;
mod load;
#[expect(
    unsafe_code,
    reason = "lists are partitioned in place, a vector at a time"
)]
pub(crate) mod loops;
mod oracle;
mod outputs;
pub(crate) mod partition;
pub(crate) mod prune;
pub(crate) mod query;
pub(crate) mod real;
mod rows;
mod schedule;
mod search;
pub(crate) mod spread;
pub(crate) mod stack;
pub(crate) mod summary;
mod system;
mod tree;
mod types;
mod write;

use std::fmt;

use budget::Budget;
pub use found::Found;
pub use oracle::Neighbor;
pub use outputs::{Listing, Outputs};
pub use query::{Cell, Query};
pub use real::Float;
use schedule::Schedule;
use search::Call;
use system::Input;
use types::TypeRadii;

use crate::arch::Arch;
use crate::threads::Threads;
use crate::{ArrayMut, Backend, FilterTable, Result};

/// Without a limit of the caller's, a search holds at most this many pairs before it knows that they are within
/// the default one. Past that it counts on, and then searches again.
const MAX_UNCOUNTED: usize = 1 << 27;

/// Finds the boxes that overlap, or the points that are near each other, and that a table lets collide.
/// It holds one caller's backend and scratch space, so keep it between calls: with its buffers reused, a
/// serial call allocates nothing.
///
/// [`find`](Self::find) does everything, and the methods that end in `_into` are its short forms.
///
/// Element `k` of the coordinates is shape `k` of the table; a removed slot's may hold anything. Without a
/// table, every pair is kept. Pairs are not sorted, but their order is the same on every backend and any number
/// of threads.
///
/// # Errors
///
/// - [`BadCoordinate`](crate::Error::BadCoordinate) for the first shape with a NaN, a lower bound above
///   its upper one, or an infinite point.
/// - [`LengthMismatch`](crate::Error::LengthMismatch) if the coordinates are not as many as the table's slots.
/// - [`BadArgument`](crate::Error::BadArgument) for a cutoff that is not positive and finite, a singular
///   cell, or one so small that the cutoff reaches more than a million of its images.
/// - [`BadItem`](crate::Error::BadItem) for one radius, type, cutoff of a matrix, offset or cell of many.
/// - [`OutputTooSmall`](crate::Error::OutputTooSmall), with the length needed, for a slice that is too short.
/// - [`TooManyPairs`](crate::Error::TooManyPairs) and [`OutOfMemory`](crate::Error::OutOfMemory).
///
/// After an error the contents of the outputs are unspecified.
pub struct Finder {
    arch: Arch,
    threads: Threads,
    memory: Memory,
}

#[derive(Default)]
struct Memory {
    schedule: Schedule,
    type_radii: TypeRadii,
    forced_bodies: Vec<[i64; 2]>,
}

impl Finder {
    /// A finder that works on the calling thread and never starts another.
    #[must_use]
    pub fn serial() -> Self {
        Self {
            arch: Arch::selected(),
            threads: Threads::CALLER,
            memory: Memory::default(),
        }
    }

    /// A finder that shares large scenes among the threads of the current rayon pool. Small ones stay on
    /// the calling thread.
    #[cfg(feature = "rayon")]
    #[must_use]
    pub fn parallel() -> Self {
        Self::serial().with_threads(Threads::rayon())
    }

    /// The same finder on `threads`. Small calls still stay on the calling one.
    #[must_use]
    pub fn with_threads(mut self, threads: Threads) -> Self {
        self.threads = threads;
        self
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

    /// Gives back its scratch space, which is as large as its largest search has needed.
    pub fn release_memory(&mut self) {
        self.memory = Memory::default();
    }

    /// Writes the quantities that `outputs` asks for, and returns the number of entries.
    pub fn find(
        &mut self,
        table: Option<&FilterTable>,
        query: &Query,
        outputs: Outputs,
    ) -> Result<usize> {
        outputs.check(query)?;
        let max_held = max_uncounted(query).min(outputs.capacity());
        let is_frugal = outputs.is_compact();
        let mut found = self.run(table, query, max_held, is_frugal)?;
        outputs.check_room(found.len(outputs.listing), query.rows())?;
        if found.count.pairs > max_held {
            found = self.run(table, query, usize::MAX, is_frugal)?;
        }
        found.write(outputs)
    }

    /// The first half of [`find`](Self::find), for a caller that makes its arrays once it knows their length.
    ///
    /// ```
    /// # use pairsieve::{Finder, Listing, Outputs, Query};
    /// let query = Query::spheres(&[[0.0, 0.0], [3.0, 0.0], [0.0, 4.0]], &[2.0, 1.0, 1.0]);
    /// let mut finder = Finder::serial();
    /// let mut found = finder.search(None, &query)?;
    /// let mut distances = vec![0.0; found.len(Listing::Half)].into_boxed_slice();
    /// found.write(Outputs::new().distances(&mut distances[..]))?;
    /// assert_eq!(*distances, [3.0]);
    /// # Ok::<(), pairsieve::Error>(())
    /// ```
    pub fn search<'a>(
        &'a mut self,
        table: Option<&'a FilterTable>,
        query: &'a Query,
    ) -> Result<Found<'a>> {
        let max_held = max_uncounted(query);
        if self.run(table, query, max_held, false)?.count.pairs > max_held {
            return self.run(table, query, usize::MAX, false);
        }
        Ok(self.found(table, query))
    }

    /// The number of entries that such a list would have. No pair is stored, but
    /// [`max_pairs`](Query::max_pairs) and its default still hold.
    pub fn count(
        &mut self,
        table: Option<&FilterTable>,
        query: &Query,
        listing: Listing,
    ) -> Result<usize> {
        Ok(self.run(table, query, 0, false)?.len(listing))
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
        self.find(Some(table), query, Outputs::new().pairs(pairs))
    }

    /// [`pairs_into`](Self::pairs_into), with each pair's [shift](Outputs::shifts).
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
            Some(table),
            query,
            Outputs::new().pairs(pairs).shifts(shifts),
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
        self.find(
            Some(table),
            query,
            Outputs::new().listing(listing).offsets(offsets).j(entries),
        )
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
        let outputs = Outputs::new().listing(listing).offsets(offsets).j(entries);
        self.find(Some(table), query, outputs.shifts(shifts))
    }

    /// For this crate's tests, and no part of its API: how often the last search compared a shape with another
    /// or with a node.
    #[doc(hidden)]
    #[must_use]
    pub fn comparisons(&self) -> u64 {
        (self.memory.schedule.tasks.iter())
            .map(|task| task.scratch.comparisons)
            .sum()
    }

    /// Searches. The result can be written only if it has at most `max_held` pairs.
    fn run<'a>(
        &'a mut self,
        table: Option<&'a FilterTable>,
        query: &'a Query,
        max_held: usize,
        is_frugal: bool,
    ) -> Result<Found<'a>> {
        query.check(table)?;
        let Memory {
            schedule,
            type_radii,
            forced_bodies,
        } = &mut self.memory;
        type_radii.cover(query)?;
        forced::list_bodies(table, forced_bodies)?;
        let call = Call {
            input: Input {
                query,
                table,
                type_radii: type_radii.get(),
            },
            arch: self.arch,
            forced_bodies,
            budget: Budget::new(query, max_held),
            is_frugal,
        };
        if let Err(error) = schedule.search(&self.threads, &call) {
            // A search that ran away may have taken much.
            self.release_memory();
            return Err(error);
        }
        Ok(self.found(table, query))
    }

    fn found<'a>(&'a mut self, table: Option<&'a FilterTable>, query: &'a Query) -> Found<'a> {
        let Memory {
            schedule,
            type_radii,
            ..
        } = &mut self.memory;
        Found {
            input: Input {
                query,
                table,
                type_radii: type_radii.get(),
            },
            arch: self.arch,
            threads: &self.threads,
            count: schedule.count(),
            schedule,
        }
    }
}

fn max_uncounted(query: &Query) -> usize {
    if query.max_pairs.is_some() {
        usize::MAX
    } else {
        MAX_UNCOUNTED
    }
}

/// A clone starts with no scratch space.
impl Clone for Finder {
    fn clone(&self) -> Self {
        Self {
            arch: self.arch,
            threads: self.threads.clone(),
            memory: Memory::default(),
        }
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
