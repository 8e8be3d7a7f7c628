//! What a search writes, and where.

use std::fmt;

use bytemuck::{Pod, cast_slice_mut};

use super::check::require;
use super::hits::Count;
use super::query::Query;
use super::real::Float;
use crate::array::Target;
use crate::index::Index;
use crate::{ArrayMut, Error, Result};

/// How often a list holds a pair.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Listing {
    /// Once, under its lower shape.
    Half,
    /// Under both of its shapes, with opposite shifts and vectors. A ghost, or a shape of a second set, has no
    /// entries of its own.
    Full,
}

/// The quantities that a search is to write, each with its array.
///
/// The result is a list of *entries* `[i, j]`, and every array but the offsets has one item for each. An array
/// is a `Vec`, whose contents are replaced, or a slice; see [`ArrayMut`]. Indices may be `u32`, `i32`, `u64`,
/// `i64` or `usize`.
///
/// ```
/// use pairsieve::{Finder, Listing, Outputs, Query};
///
/// let query = Query::points(&[[0.0, 0.0], [9.0, 9.0], [3.0, 4.0]], 5.0);
/// let (mut offsets, mut j, mut distances) = (Vec::<usize>::new(), Vec::<i64>::new(), Vec::<f64>::new());
/// let outputs = Outputs::new().listing(Listing::Full).offsets(&mut offsets).j(&mut j).distances(&mut distances);
/// Finder::serial().find(None, &query, outputs)?;
/// assert_eq!((offsets, j, distances), (vec![0, 1, 1, 2], vec![2, 0], vec![5.0, 5.0]));
/// # Ok::<(), pairsieve::Error>(())
/// ```
#[must_use]
pub struct Outputs<'a> {
    pub(super) listing: Listing,
    base: u32,
    offsets: Option<Array<'a>>,
    /// By [`Quantity`].
    arrays: [Option<Array<'a>>; QUANTITIES],
}

#[derive(Clone, Copy)]
pub(super) enum Quantity {
    Pairs,
    I,
    J,
    Shifts,
    Vectors,
    Distances,
}

/// Twice the bytes of a large last-level cache.
const HUGE: usize = 64 << 20;
const QUANTITIES: usize = NAMES.len();
const NAMES: [&str; 6] = [
    "the output",
    "the output of i",
    "the output of j",
    "the output of shifts",
    "the output of vectors",
    "the output of distances",
];

/// A caller's array of any type.
struct Array<'a> {
    memory: Memory<'a>,
    item: Item,
    /// The largest index that it can hold.
    max: u64,
}

/// What the writer needs to know of a type.
#[derive(Clone, Copy, Default)]
pub(super) struct Item {
    /// The bytes of one number, or 0 if the quantity is not wanted.
    pub size: usize,
    pub numbers: usize,
}

enum Memory<'a> {
    Vec(&'a mut (dyn Resize + Send)),
    Slice(&'a mut [u8]),
}

trait Resize {
    fn sized(&mut self, len: usize) -> Result<&mut [u8]>;
}

/// The part of an array that is yet to be written.
#[derive(Default)]
pub(super) struct Column<'a> {
    pub bytes: &'a mut [u8],
    pub item: Item,
}

/// The parts of all arrays that are yet to be written.
pub(super) struct Columns<'a> {
    pub listing: Listing,
    /// What indices and offsets count from.
    pub base: u32,
    /// Whether the whole result is too large to stay in the cache.
    pub are_huge: bool,
    /// As for [`Outputs::is_compact`].
    pub are_compact: bool,
    /// How many entries come before these.
    pub start: usize,
    /// Where each row ends.
    pub ends: Column<'a>,
    columns: [Column<'a>; QUANTITIES],
}

impl<'a> Outputs<'a> {
    /// A half list, with no quantity yet.
    pub fn new() -> Self {
        Self {
            listing: Listing::Half,
            base: 0,
            offsets: None,
            arrays: Default::default(),
        }
    }

    /// Whether each pair comes once, which is the default, or in both directions.
    pub fn listing(self, listing: Listing) -> Self {
        Self { listing, ..self }
    }

    /// Makes indices and offsets count from 1, as in Fortran.
    pub fn one_based(self) -> Self {
        Self { base: 1, ..self }
    }

    /// Groups the entries in rows: shape `i` has those from `offsets[i]` up to `offsets[i + 1]`. So there is
    /// one more offset than there are shapes, not counting ghosts or a second set.
    pub fn offsets<I: Index>(mut self, array: &'a mut (impl ArrayMut<Item = I> + ?Sized)) -> Self {
        let is_signed = I::from_smaller(usize::MAX).exact() < 0;
        let max = u64::MAX >> (u64::BITS as usize - 8 * size_of::<I>() + usize::from(is_signed));
        self.offsets = Some(Array {
            max,
            ..Array::new(array.target(), 1)
        });
        self
    }

    /// Both indices of each entry, side by side.
    pub fn pairs<I: Index>(self, array: &'a mut (impl ArrayMut<Item = [I; 2]> + ?Sized)) -> Self {
        self.with(Quantity::Pairs, Array::new(array.target(), 2))
    }

    /// The first index of each entry.
    pub fn i<I: Index>(self, array: &'a mut (impl ArrayMut<Item = I> + ?Sized)) -> Self {
        self.with(Quantity::I, Array::new(array.target(), 1))
    }

    /// The second index of each entry.
    pub fn j<I: Index>(self, array: &'a mut (impl ArrayMut<Item = I> + ?Sized)) -> Self {
        self.with(Quantity::J, Array::new(array.target(), 1))
    }

    /// The cells by which each entry's second point is shifted, as in ASE and vesin. A shift is 0 along an open
    /// axis. In two dimensions `D` may be 2 or 3. In a half list, the first number other than 0 of a point's own
    /// image is positive.
    pub fn shifts<const D: usize>(
        self,
        array: &'a mut (impl ArrayMut<Item = [i32; D]> + ?Sized),
    ) -> Self {
        const { assert!(D == 2 || D == 3, "shifts have 2 or 3 dimensions") };
        self.with(Quantity::Shifts, Array::new(array.target(), D))
    }

    /// The vector from each entry's first point to its second, with the shift. It is of the points' own type.
    pub fn vectors<T: Float, const D: usize>(
        self,
        array: &'a mut (impl ArrayMut<Item = [T; D]> + ?Sized),
    ) -> Self {
        const { assert!(D == 2 || D == 3, "vectors have 2 or 3 dimensions") };
        self.with(Quantity::Vectors, Array::new(array.target(), D))
    }

    /// The length of that vector: the root of the square that was compared with the cutoff's.
    pub fn distances<T: Float>(self, array: &'a mut (impl ArrayMut<Item = T> + ?Sized)) -> Self {
        self.with(Quantity::Distances, Array::new(array.target(), 1))
    }

    fn with(mut self, quantity: Quantity, array: Array<'a>) -> Self {
        self.arrays[quantity as usize] = Some(array);
        self
    }

    /// An error unless the query has these quantities, in these types.
    pub(super) fn check(&self, query: &Query) -> Result<()> {
        let item = |quantity| {
            self.arrays[quantity as usize]
                .as_ref()
                .map(|array: &Array| array.item)
        };
        let shapes = query.shapes;
        for (name, item) in [
            ("vectors", item(Quantity::Vectors)),
            ("distances", item(Quantity::Distances)),
        ] {
            let Some(item) = item else { continue };
            require(shapes.upper.is_none(), name, "are only for points")?;
            let is_f32 = item.size == size_of::<f32>();
            require(
                is_f32 == shapes.lower.is_f32(),
                name,
                "must be of the same type as the points",
            )?;
        }
        for (name, item) in [
            ("shifts", item(Quantity::Shifts)),
            ("vectors", item(Quantity::Vectors)),
        ] {
            let fits = item.is_none_or(|item| item.numbers >= shapes.axes);
            require(fits, name, "must have as many dimensions as the points")?;
        }
        Ok(())
    }

    /// Whether it asks for half rows of nothing but 32-bit `j`. They are no larger than the hits, so there the
    /// scratch space would be most of a call's peak.
    pub(super) fn is_compact(&self) -> bool {
        let is_narrow = |j: &Array| j.item.size == size_of::<u32>();
        (self.listing == Listing::Half
            && self.offsets.is_some()
            && self.arrays.iter().flatten().count() == 1)
            && self.arrays[Quantity::J as usize]
                .as_ref()
                .is_some_and(is_narrow)
    }

    /// The most entries that its slices can take.
    pub(super) fn capacity(&self) -> usize {
        self.arrays
            .iter()
            .flatten()
            .map(Array::capacity)
            .min()
            .unwrap_or(usize::MAX)
    }

    /// An error unless its slices can take so many entries and rows.
    pub(super) fn check_room(&self, entries: usize, rows: usize) -> Result<()> {
        let check = |array: &Option<Array>, field, needed| match array.as_ref().map(Array::capacity)
        {
            Some(capacity) if capacity < needed => Err(Error::OutputTooSmall {
                field,
                needed,
                capacity,
            }),
            _ => Ok(()),
        };
        (self.arrays.iter().zip(&NAMES))
            .try_for_each(|(array, name)| check(array, name, entries))?;
        check(&self.offsets, "the output of offsets", rows + 1)?;
        let limit =
            (self.offsets.as_ref()).map_or(u64::MAX, |offsets| offsets.max - u64::from(self.base));
        Error::check_count(
            "entries for this type of offset",
            entries,
            limit.try_into().unwrap_or(usize::MAX),
        )
    }

    /// Sizes every array.
    #[inline(always)]
    pub(super) fn into_columns(self, entries: usize, rows: usize) -> Result<Columns<'a>> {
        self.check_room(entries, rows)?;
        let are_compact = self.is_compact();
        let mut columns: [Column; QUANTITIES] = Default::default();
        for (column, array) in columns.iter_mut().zip(self.arrays) {
            *column = Array::sized(array, entries)?;
        }
        let mut ends = Array::sized(self.offsets, rows + 1)?;
        ends.take(1)
            .fill_with_offsets([self.base as usize].into_iter());
        let are_huge = columns
            .iter()
            .map(|column| column.bytes.len())
            .sum::<usize>()
            > HUGE;
        Ok(Columns {
            are_huge,
            are_compact,
            listing: self.listing,
            base: self.base,
            start: 0,
            ends,
            columns,
        })
    }
}

impl Listing {
    pub(super) fn entries(self, count: Count) -> usize {
        count.pairs
            + if self == Self::Full {
                count.mirrored
            } else {
                0
            }
    }
}

impl<'a> Array<'a> {
    fn new<T: Pod + Send>(target: Target<'a, T>, numbers: usize) -> Self {
        Self {
            memory: match target {
                Target::Vec(vec) => Memory::Vec(vec),
                Target::Slice(slice) => Memory::Slice(cast_slice_mut(slice)),
            },
            item: Item {
                size: size_of::<T>() / numbers,
                numbers,
            },
            max: u64::MAX,
        }
    }

    fn capacity(&self) -> usize {
        match &self.memory {
            Memory::Vec(_) => usize::MAX,
            Memory::Slice(bytes) => bytes.len() / (self.item.size * self.item.numbers),
        }
    }

    fn sized(array: Option<Self>, len: usize) -> Result<Column<'a>> {
        let Some(Self { memory, item, .. }) = array else {
            return Ok(Column::default());
        };
        let bytes = match memory {
            Memory::Vec(vec) => vec.sized(len)?,
            Memory::Slice(bytes) => &mut bytes[..len * item.size * item.numbers],
        };
        Ok(Column { bytes, item })
    }
}

impl<T: Pod> Resize for Vec<T> {
    /// Old items stay, and fresh pages come zeroed, so neither is written twice.
    fn sized(&mut self, len: usize) -> Result<&mut [u8]> {
        if len > self.capacity() {
            // The next step of a simulation may find a few more.
            let room = if self.capacity() == 0 {
                len
            } else {
                len + len / 8
            };
            *self = Self::new();
            *self = bytemuck::try_zeroed_vec(room)
                .map_err(|()| Error::OutOfMemory { what: "the output" })?;
        }
        self.resize(len, T::zeroed());
        Ok(cast_slice_mut(self))
    }
}

impl<'a> Column<'a> {
    #[inline(always)]
    pub fn is_wanted(&self) -> bool {
        self.item.size != 0
    }

    /// Splits off its first `len` items.
    #[inline(always)]
    pub fn take(&mut self, len: usize) -> Self {
        let (bytes, rest) =
            std::mem::take(&mut self.bytes).split_at_mut(len * self.item.size * self.item.numbers);
        self.bytes = rest;
        Self {
            bytes,
            item: self.item,
        }
    }

    pub fn fill_with_offsets(self, offsets: impl Iterator<Item = usize>) {
        match self.item.size {
            0 => {}
            4 => (cast_slice_mut::<_, u32>(self.bytes).iter_mut().zip(offsets))
                .for_each(|(slot, offset)| *slot = offset as u32),
            _ => (cast_slice_mut::<_, u64>(self.bytes).iter_mut().zip(offsets))
                .for_each(|(slot, offset)| *slot = offset as u64),
        }
    }
}

impl<'a> Columns<'a> {
    /// Splits off the first entries and rows.
    #[inline(always)]
    pub fn take(&mut self, entries: usize, rows: usize) -> Self {
        let mut front = Self {
            ends: self.ends.take(rows),
            columns: Default::default(),
            ..*self
        };
        for (front, column) in front.columns.iter_mut().zip(&mut self.columns) {
            *front = column.take(entries);
        }
        self.start += entries;
        front
    }

    #[inline(always)]
    pub fn get(&mut self, quantity: Quantity) -> &mut Column<'a> {
        &mut self.columns[quantity as usize]
    }

    #[inline(always)]
    pub fn wants(&self, quantity: Quantity) -> bool {
        self.columns[quantity as usize].is_wanted()
    }
}

impl Default for Outputs<'_> {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Outputs<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Outputs")
            .field("listing", &self.listing)
            .finish_non_exhaustive()
    }
}
