//! The calls that follow boxes from step to step.
//!
//! A step [compares](scene) the caller's scene with the last one. If little differs, it [follows](follow) that
//! in a kept [`index`]. If much does, it searches [`afresh`]. The [`policy`] chooses.

mod afresh;
mod build;
mod edit;
mod follow;
mod index;
mod loops;
mod motion;
mod node;
mod policy;
mod profile;
mod query;
mod scene;
mod state;

use std::array::from_fn;
use std::fmt;
use std::marker::PhantomData;
use std::ops::ControlFlow::{self, Break, Continue};

use query::Sweep;
use state::Track;

use crate::arch::Arch;
use crate::array::Appender;
use crate::error::reserve;
use crate::find::query::Set;
use crate::{ArrayMut, Backend, Error, FilterTable, Float, Outputs, Result, Threads};

type Pair = [u32; 2];

/// Follows boxes from step to step. It reports the kept pairs that began and ended, at a cost that follows what has
/// changed, and answers box and ray queries. `T` is `f32` or `f64`, and `D` is 2 or 3.
///
/// Removing the pairs that ended from those of the last step, and then adding those that began, gives what a
/// [`Finder`](crate::Finder) finds. The order of events and hits is the same on every backend and any number of threads.
///
/// ```
/// use pairsieve::{Filter, FilterTable, Tracker};
///
/// let mut table = FilterTable::from_filters(&[Filter::DEFAULT; 2])?;
/// let (mut lower, upper) = ([[0.0, 0.0], [2.0, 0.0]], [[1.0, 1.0], [3.0, 1.0]]);
/// let mut tracker = Tracker::<f32, 2>::serial();
/// assert!(tracker.update(&table, &lower, &upper)?.began().is_empty());
///
/// lower[1][0] = 0.5;
/// assert_eq!(tracker.update_moved(&table, &lower, &upper, &[1])?.began(), [[0, 1]]);
/// table.exclude(0, 1)?;
/// assert_eq!(tracker.update(&table, &lower, &upper)?.ended(), [[0, 1]]);
/// # Ok::<(), pairsieve::Error>(())
/// ```
///
/// Queries see the boxes and categories of the last step. They take `&self`, so many threads may ask at once. With a
/// `mask`, they find only shapes whose category shares a bit with it.
pub struct Tracker<T, const D: usize> {
    state: Box<dyn Track>,
    backend: Backend,
    coordinate: PhantomData<T>,
}

/// The pairs that began and ended in one step. Each has its lower index first.
#[derive(Clone, Copy, Debug)]
pub struct Changes<'a> {
    began: &'a [Pair],
    ended: &'a [Pair],
}

impl<'a> Changes<'a> {
    /// The pairs that hold now, and did not before.
    #[must_use]
    pub fn began(&self) -> &'a [[u32; 2]] {
        self.began
    }

    /// The pairs that held before, and do not now. A pair of a slot that was removed and reused ends, and also
    /// begins if it holds for the new shape.
    #[must_use]
    pub fn ended(&self) -> &'a [[u32; 2]] {
        self.ended
    }
}

impl<T: Float, const D: usize> Tracker<T, D> {
    /// A tracker that works on the calling thread and never starts another.
    #[must_use]
    pub fn serial() -> Self {
        const { assert!(D == 2 || D == 3, "shapes have 2 or 3 dimensions") };
        Self {
            state: state::new(size_of::<T>() == size_of::<f32>(), D),
            backend: Backend::selected(),
            coordinate: PhantomData,
        }
    }

    /// A tracker that uses the current rayon pool for steps in which most shapes move.
    #[cfg(feature = "rayon")]
    #[must_use]
    pub fn parallel() -> Self {
        Self::serial().with_threads(Threads::rayon())
    }

    /// The same tracker on `threads`. Small calls still stay on the calling one.
    #[must_use]
    pub fn with_threads(mut self, threads: Threads) -> Self {
        self.state.set_threads(threads);
        self
    }

    /// The same tracker on `backend`.
    ///
    /// # Errors
    /// [`BackendUnavailable`](Error::BackendUnavailable) if this CPU lacks it.
    pub fn with_backend(mut self, backend: Backend) -> Result<Self> {
        self.state.set_arch(Arch::new(backend)?)?;
        Ok(Self { backend, ..self })
    }

    /// The same tracker, refusing a step of more than `limit` pairs in place of
    /// [`Query::MAX_PAIRS`](crate::Query::MAX_PAIRS).
    #[must_use]
    pub fn with_max_pairs(mut self, limit: usize) -> Self {
        self.state.set_max_pairs(limit);
        self
    }

    /// The backend that it runs on.
    #[must_use]
    pub fn backend(&self) -> Backend {
        self.backend
    }

    /// Takes a step. Box `k` is that of shape `k` of the table; a removed slot's may hold anything. It finds the movers
    /// by comparing the boxes with its own copies, and learns of edits from the table.
    ///
    /// # Errors
    /// Those of a [`Finder`](crate::Finder) for boxes. An error leaves the tracker as it was.
    pub fn update(
        &mut self,
        table: &FilterTable,
        lower: &[[T; D]],
        upper: &[[T; D]],
    ) -> Result<Changes<'_>> {
        self.step(table, Set::new(lower, Some(upper)), None)
    }

    /// [`update`](Self::update), reading only the boxes of `moved` and of shapes that were inserted since the last step.
    /// The list may be in any order, and may repeat shapes or name removed ones. At the first step, and with another
    /// table than last time, every shape is new.
    ///
    /// # Errors
    /// Also [`NoSuchShape`](Error::NoSuchShape) for an index past the table.
    pub fn update_moved(
        &mut self,
        table: &FilterTable,
        lower: &[[T; D]],
        upper: &[[T; D]],
        moved: &[u32],
    ) -> Result<Changes<'_>> {
        self.step(table, Set::new(lower, Some(upper)), Some(moved))
    }

    fn step(
        &mut self,
        table: &FilterTable,
        boxes: Set,
        moved: Option<&[u32]>,
    ) -> Result<Changes<'_>> {
        self.state.update(table, boxes, moved)?;
        let [ended, began] = &self.state.report().changes;
        Ok(Changes { began, ended })
    }

    /// The number of pairs at the last step.
    #[must_use]
    pub fn pair_count(&self) -> usize {
        self.state.report().pairs
    }

    /// Writes the pairs of the last step, and returns their number. None is stored, so this takes as long as a search.
    ///
    /// # Errors
    /// [`OutputTooSmall`](Error::OutputTooSmall) and [`OutOfMemory`](Error::OutOfMemory).
    pub fn pairs_into<O: ArrayMut<Item = [u32; 2]> + ?Sized>(
        &mut self,
        pairs: &mut O,
    ) -> Result<usize> {
        self.state.pairs(Outputs::new().pairs(pairs))
    }

    /// Shows `visit` each shape that a box overlaps or touches, until it breaks.
    ///
    /// # Errors
    /// [`BadItem`](Error::BadItem) for a NaN or a lower bound above its upper one, and [`OutOfMemory`](Error::OutOfMemory).
    pub fn overlap(
        &self,
        lower: [T; D],
        upper: [T; D],
        mask: Option<u64>,
        mut visit: impl FnMut(u32) -> ControlFlow<()>,
    ) -> Result<()> {
        self.state
            .overlap(corners(0, lower, upper)?, mask, &mut visit)
    }

    /// Shows `visit` each shape that the segment from `origin` to `end` meets, with where it enters: from 0 at the origin,
    /// or inside the box, to 1 at the end. Nearer shapes tend to come first.
    ///
    /// `visit` breaks, or says up to where the segment still counts: 1 for all hits, or the entry for the nearest.
    ///
    /// ```
    /// # use std::ops::ControlFlow::Continue;
    /// # use pairsieve::{Filter, FilterTable, Tracker};
    /// let table = FilterTable::from_filters(&[Filter::DEFAULT; 2])?;
    /// let mut tracker = Tracker::<f32, 2>::serial();
    /// tracker.update(&table, &[[6.0, 0.0], [2.0, 0.0]], &[[7.0, 1.0], [3.0, 1.0]])?;
    /// let mut nearest = None;
    /// tracker.raycast([0.0, 0.5], [8.0, 0.5], None, |shape, entry| {
    ///     nearest = Some((shape, entry));
    ///     Continue(entry)
    /// })?;
    /// assert_eq!(nearest, Some((1, 0.25)));
    /// # Ok::<(), pairsieve::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`BadItem`](Error::BadItem) for a coordinate that is not finite, and [`OutOfMemory`](Error::OutOfMemory).
    pub fn raycast(
        &self,
        origin: [T; D],
        end: [T; D],
        mask: Option<u64>,
        visit: impl FnMut(u32, T) -> ControlFlow<(), T>,
    ) -> Result<()> {
        self.cast(&segment(0, origin, end)?, mask, visit)
    }

    /// [`raycast`](Self::raycast) for a box that moves by `path`.
    pub fn sweep(
        &self,
        lower: [T; D],
        upper: [T; D],
        path: [T; D],
        mask: Option<u64>,
        visit: impl FnMut(u32, T) -> ControlFlow<(), T>,
    ) -> Result<()> {
        let [lower, upper] = corners(0, lower, upper)?;
        let [lower, upper, path] = [
            finite("lower", 0, lower)?,
            finite("upper", 0, upper)?,
            finite("path", 0, widen(path))?,
        ];
        self.cast(&Sweep { lower, upper, path }, mask, visit)
    }

    fn cast(
        &self,
        sweep: &Sweep,
        mask: Option<u64>,
        mut visit: impl FnMut(u32, T) -> ControlFlow<(), T>,
    ) -> Result<()> {
        (self.state).cast(sweep, mask, &mut |shape, entry| {
            visit(shape, T::of(entry)).map_continue(Into::into)
        })
    }

    /// Writes `[query, shape]` for each shape that each box overlaps, query by query, and returns their number.
    ///
    /// # Errors
    /// Those of [`overlap`](Self::overlap), [`LengthMismatch`](Error::LengthMismatch),
    /// [`OutputTooSmall`](Error::OutputTooSmall), and [`TooManyPairs`](Error::TooManyPairs) past the tracker's limit.
    pub fn overlaps_into<O: ArrayMut<Item = [u32; 2]> + ?Sized>(
        &self,
        lower: &[[T; D]],
        upper: &[[T; D]],
        mask: Option<u64>,
        hits: &mut O,
    ) -> Result<usize> {
        Error::check_len("upper", upper.len(), lower.len())?;
        Error::check_count("queries", lower.len(), u32::MAX as usize)?;
        let (mut hits, mut result) = (hits.target().appender(), Ok(()));
        for (query, (&lower, &upper)) in lower.iter().zip(upper).enumerate() {
            self.state
                .overlap(corners(query, lower, upper)?, mask, &mut |shape| {
                    result = hits.push([query as u32, shape]);
                    if result.is_ok() {
                        Continue(())
                    } else {
                        Break(())
                    }
                })?;
            result.clone().and_then(|()| self.check_hits(&hits))?;
        }
        hits.finish()
    }

    /// Writes `[ray, shape]` and the entry for each shape that each segment meets, ray by ray, and returns their number.
    ///
    /// # Errors
    /// Those of [`raycast`](Self::raycast) and [`overlaps_into`](Self::overlaps_into).
    pub fn raycast_into<O, E>(
        &self,
        origins: &[[T; D]],
        ends: &[[T; D]],
        mask: Option<u64>,
        hits: &mut O,
        entries: &mut E,
    ) -> Result<usize>
    where
        O: ArrayMut<Item = [u32; 2]> + ?Sized,
        E: ArrayMut<Item = T> + ?Sized,
    {
        Error::check_len("ends", ends.len(), origins.len())?;
        Error::check_count("rays", origins.len(), u32::MAX as usize)?;
        let (mut hits, mut entries, mut result) = (
            hits.target().appender(),
            entries.target().appender(),
            Ok(()),
        );
        for (ray, (&origin, &end)) in origins.iter().zip(ends).enumerate() {
            self.state
                .cast(&segment(ray, origin, end)?, mask, &mut |shape, entry| {
                    result =
                        (hits.push([ray as u32, shape])).and_then(|()| entries.push(T::of(entry)));
                    if result.is_ok() {
                        Continue(1.0)
                    } else {
                        Break(())
                    }
                })?;
            result.clone().and_then(|()| self.check_hits(&hits))?;
        }
        hits.finish()?;
        entries
            .finish()
            .map_err(|error| error.in_output("the output of entries"))
    }

    fn check_hits(&self, hits: &Appender<Pair>) -> Result<()> {
        match self.state.max_pairs() {
            limit if hits.len() > limit => Err(Error::TooManyPairs { limit }),
            _ => Ok(()),
        }
    }

    /// For this crate's tests, and no part of its API: about how often the last step compared two boxes.
    #[doc(hidden)]
    #[must_use]
    pub fn comparisons(&self) -> u64 {
        self.state.report().comparisons
    }
}

impl<T: Float, const D: usize> Default for Tracker<T, D> {
    fn default() -> Self {
        Self::serial()
    }
}

impl<T, const D: usize> fmt::Debug for Tracker<T, D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Tracker")
            .field("backend", &self.backend)
            .finish_non_exhaustive()
    }
}

fn widen<T: Float, const D: usize>(point: [T; D]) -> [f64; 3] {
    from_fn(|axis| point.get(axis).map_or(0.0, |&value| value.into()))
}

fn corners<T: Float, const D: usize>(
    query: usize,
    lower: [T; D],
    upper: [T; D],
) -> Result<[[f64; 3]; 2]> {
    let (lower, upper) = (widen(lower), widen(upper));
    for axis in 0..D {
        let (name, problem) = match (lower[axis], upper[axis]) {
            (lower, upper) if lower <= upper => continue,
            (lower, _) if lower.is_nan() => ("lower", "is NaN"),
            (_, upper) if upper.is_nan() => ("upper", "is NaN"),
            _ => ("lower", "is above the upper bound"),
        };
        return Err(Error::bad_item(name, query, Some(axis), problem));
    }
    Ok([lower, upper])
}

fn segment<T: Float, const D: usize>(ray: usize, origin: [T; D], end: [T; D]) -> Result<Sweep> {
    let (origin, end) = (
        finite("origins", ray, widen(origin))?,
        finite("ends", ray, widen(end))?,
    );
    let path = from_fn(|axis| end[axis] - origin[axis]);
    match path.iter().position(|length| length.is_infinite()) {
        Some(axis) => Err(Error::bad_item(
            "ends",
            ray,
            Some(axis),
            "is too far from the origin",
        )),
        None => Ok(Sweep {
            lower: origin,
            upper: origin,
            path,
        }),
    }
}

#[inline]
fn finite(name: &'static str, query: usize, point: [f64; 3]) -> Result<[f64; 3]> {
    match point.iter().position(|value| !value.is_finite()) {
        Some(axis) => Err(Error::bad_item(name, query, Some(axis), "is not finite")),
        None => Ok(point),
    }
}

#[inline(always)]
fn ordered(a: u32, b: u32) -> Pair {
    [a.min(b), a.max(b)]
}

/// Appends an item, where the system may refuse.
#[inline(always)]
fn push<I>(items: &mut Vec<I>, item: I) -> Result<()> {
    if items.len() == items.capacity() {
        reserve(items, items.len() + 1, "the tracker")?;
    }
    items.push(item);
    Ok(())
}
