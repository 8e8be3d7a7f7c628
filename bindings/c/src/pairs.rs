//! A pair list as C describes it, and the library's layout for each description.
//!
//! Signed arrays are read as unsigned, which halves the code. A negative value is then too large, and
//! [`Pairs::as_written`] gives the error its sign back.

use std::ffi::c_void;

use pairsieve::layout::{
    Index, Interleaved, Neighbors, Offsets, OneToMany, Padded, Pointers, Split,
};
use pairsieve::{Array, Error};

use crate::caller::{Access, Caller};
use crate::column::{I32, I64, U64};
use crate::status::{Failure, Result, fail};
use crate::table::checked_base;

pub const INTERLEAVED: u32 = 1;
pub const SPLIT: u32 = 2;
pub const ONE_TO_MANY: u32 = 3;
pub const OFFSETS: u32 = 4;
pub const PADDED: u32 = 5;
pub const POINTERS: u32 = 6;

#[repr(C)]
#[derive(Clone, Copy)]
pub struct Pairs {
    size: u32,
    pub(crate) base: u32,
    pub(crate) layout: u32,
    pub(crate) index_type: u32,
    offset_type: u32,
    reserved: u32,
    index_mask: u64,
    len: u64,
    rows: u64,
    shape: i64,
    entries: *const c_void,
    first: *const c_void,
    offsets: *const c_void,
    counts: *const c_void,
    ids: *const c_void,
    pointers: *const c_void,
}

/// The array of `T` that `A` borrows.
type Slice<'a, A, T> = <A as Access>::Slice<'a, T>;
type OffsetRows<'a, A, O, I> = Neighbors<Offsets<Slice<'a, A, O>, Slice<'a, A, I>>>;
type PaddedRows<'a, A, O, I> = Neighbors<Padded<&'a [O], Slice<'a, A, I>, Slice<'a, A, I>>>;

/// The layouts share `one_based` by name only.
macro_rules! based {
    ($pairs:expr, $list:expr) => {
        Ok(if $pairs.base == 1 {
            $list.one_based()
        } else {
            $list
        })
    };
}

/// What the bits of an unsigned value mean in the caller's type.
fn written(value: i128, of_type: u32) -> i128 {
    match of_type {
        I32 => (value as i32).into(),
        I64 => (value as i64).into(),
        _ => value,
    }
}

impl Pairs {
    #[inline]
    pub(crate) fn read(caller: &Caller, pairs: *const Self) -> Result<Self> {
        let mut pairs = caller.sized_struct("pairs", pairs)?;
        checked_base("pairs", pairs.base)?;
        if pairs.reserved != 0 {
            fail!(
                BAD_ARGUMENT,
                "`pairs.reserved` is {}, not 0",
                pairs.reserved
            );
        }
        if pairs.offset_type == 0 {
            pairs.offset_type = pairs.index_type;
        }
        match (pairs.index_mask, pairs.layout) {
            (0, _) => pairs.index_mask = u64::MAX,
            (_, INTERLEAVED | SPLIT | ONE_TO_MANY) => fail!(
                BAD_ARGUMENT,
                "only a neighbour list can have an `index_mask`"
            ),
            _ => {}
        }
        Ok(pairs)
    }

    /// The failure with the caller's signs and base.
    #[cold]
    pub(crate) fn as_written(&self, mut failure: Failure) -> Failure {
        match &mut failure {
            Failure::Library(Error::IndexOutOfRange { index, .. }) => {
                *index = written(*index, self.index_type)
            }
            Failure::Library(Error::BadOffset {
                field,
                value,
                problem,
                ..
            }) => {
                *value = match *field {
                    "offset" | "start" => written(*value, self.offset_type),
                    _ => written(*value, self.index_type),
                };
                if *value < 0 {
                    *problem = "is negative";
                }
            }
            _ => {}
        }
        failure.rebased(self.base)
    }

    #[cold]
    fn negative(&self, field: &str, place: usize, value: i32) -> Result<()> {
        let position = place + self.base as usize;
        fail!(
            BAD_OFFSET,
            "{field} {position} is {value}, which is negative"
        )
    }

    /// Among 2^31 entries, a negative bound of 32 bits would pass for a large one.
    fn check_signs(
        &self,
        caller: &Caller,
        field: &str,
        (name, bounds, len): (&'static str, *const c_void, u64),
        of_type: u32,
    ) -> Result<()> {
        if of_type != I32 || self.len < i32::MAX as u64 {
            return Ok(());
        }
        let first = |bounds: &[i32]| {
            bounds
                .iter()
                .copied()
                .enumerate()
                .find(|&(_, bound)| bound < 0)
        };
        let found = caller.inspect(name, bounds.cast(), len, first)?;
        found.map_or(Ok(()), |(place, bound)| self.negative(field, place, bound))
    }

    /// How many offsets or counts a neighbour list has.
    pub(crate) fn bounds_len(&self) -> u64 {
        let has_end = self.layout == OFFSETS && (self.rows > 0 || !self.offsets.is_null());
        self.rows.saturating_add(has_end.into())
    }

    /// Whether the offsets are 64 bits wide and not of the index type.
    pub(crate) fn has_wide_offsets(&self) -> Result<bool> {
        match self.offset_type {
            same if same == self.index_type => Ok(false),
            U64 | I64 => Ok(true),
            other => fail!(
                BAD_ARGUMENT,
                "`pairs.offset_type` is {other}; offsets have the index type or 64 bits"
            ),
        }
    }

    fn entries<'a, A: Access, T: Sync>(&self, caller: &mut Caller<'a>) -> Result<Slice<'a, A, T>> {
        A::slice(caller, "pairs.entries", self.entries, self.len)
    }

    pub(crate) fn interleaved<'a, A: Access, I: Index>(
        &self,
        caller: &mut Caller<'a>,
    ) -> Result<Interleaved<Slice<'a, A, [I; 2]>>> {
        let list = Interleaved::new(self.entries::<A, _>(caller)?);
        based!(self, list)
    }

    pub(crate) fn split<'a, A: Access, I: Index>(
        &self,
        caller: &mut Caller<'a>,
    ) -> Result<Split<Slice<'a, A, I>>> {
        let first = A::slice(caller, "pairs.first", self.first, self.len)?;
        let list = Split::new(first, self.entries::<A, _>(caller)?);
        based!(self, list)
    }

    pub(crate) fn one_to_many<'a, A: Access, I: Index + TryFrom<u64>>(
        &self,
        caller: &mut Caller<'a>,
    ) -> Result<OneToMany<Slice<'a, A, I>>> {
        let bits = self.shape as u64 & u64::MAX >> (64 - 8 * size_of::<I>());
        let fits = written(bits.into(), self.index_type) == self.shape.into();
        let (Ok(shape), true) = (I::try_from(bits), fits) else {
            fail!(
                INDEX_OUT_OF_RANGE,
                "`pairs.shape` is {}, which the index type cannot hold",
                self.shape
            );
        };
        let list = OneToMany::new(shape, self.entries::<A, _>(caller)?);
        based!(self, list)
    }

    pub(crate) fn offsets<'a, A: Access, O: Index, I: Index>(
        &self,
        caller: &mut Caller<'a>,
    ) -> Result<OffsetRows<'a, A, O, I>> {
        self.check_signs(
            caller,
            "offset",
            ("pairs.offsets", self.offsets, self.bounds_len()),
            self.offset_type,
        )?;
        let offsets = A::slice(caller, "pairs.offsets", self.offsets, self.bounds_len())?;
        let list = Neighbors::from_offsets(offsets, self.entries::<A, _>(caller)?)
            .with_index_mask(self.index_mask);
        based!(self, list)
    }

    pub(crate) fn padded<'a, A: Access, O: Index, I: Index>(
        &self,
        caller: &mut Caller<'a>,
    ) -> Result<PaddedRows<'a, A, O, I>> {
        self.check_signs(
            caller,
            "start",
            ("pairs.offsets", self.offsets, self.rows),
            self.offset_type,
        )?;
        self.check_signs(
            caller,
            "count",
            ("pairs.counts", self.counts, self.rows),
            self.index_type,
        )?;
        let starts = caller.slice("pairs.offsets", self.offsets.cast(), self.rows)?;
        let counts = A::slice(caller, "pairs.counts", self.counts, self.rows)?;
        let list = Neighbors::from_padded(starts, counts, self.entries::<A, _>(caller)?)
            .with_index_mask(self.index_mask);
        based!(self, list)
    }

    pub(crate) fn pointers<'a, A: Access, I: Index + Into<i128>>(
        &self,
        caller: &mut Caller<'a>,
    ) -> Result<Neighbors<Pointers<'a, I, Slice<'a, A, I>>>> {
        let ids = caller.slice("pairs.ids", self.ids.cast(), self.len)?;
        let counts = A::slice(caller, "pairs.counts", self.counts, self.rows)?;
        let rows = caller.slice("pairs.pointers", self.pointers.cast(), self.rows)?;
        self.check_rows(ids, counts.items(), rows)?;
        // SAFETY: the header asks the same of each listed row, and a `Caller` holds that promise.
        let list =
            unsafe { Neighbors::from_pointers(ids, counts, rows) }.with_index_mask(self.index_mask);
        based!(self, list)
    }

    /// The library reports the other faults of a listed row.
    fn check_rows<I: Index + Into<i128>>(
        &self,
        ids: &[I],
        counts: &[I],
        rows: &[*mut I],
    ) -> Result<()> {
        let ids = ids.iter().map(|&id| id.into());
        // Rising ids, as most hosts have, cannot repeat, and need no memory.
        let may_repeat = !ids.clone().is_sorted_by(|a, b| a < b);
        let mut is_listed = vec![false; if may_repeat { rows.len() } else { 0 }];
        for (position, id) in ids.enumerate() {
            let place = usize::try_from(id - i128::from(self.base)).unwrap_or(usize::MAX);
            // Nothing else bounds a row, so a negative count would be read as 2^31 entries or more.
            if self.index_type == I32 {
                let count = counts.get(place).map_or(0, |&count| count.into() as i32);
                if (id as i32) < 0 {
                    return self.negative("row id", position, id as i32);
                } else if count < 0 {
                    return self.negative("count", place, count);
                }
            }
            if is_listed
                .get_mut(place)
                .is_some_and(|listed| std::mem::replace(listed, true))
            {
                fail!(BAD_OFFSET, "`pairs.ids` names shape {id} twice");
            }
            if rows.get(place).is_some_and(|row| !row.is_aligned()) {
                fail!(
                    BAD_POINTER,
                    "the row of shape {id} is not aligned to {} bytes",
                    align_of::<I>()
                );
            }
        }
        Ok(())
    }
}

/// Evaluates `$body` with `$list` as the layout that `$pairs` describes, which must be among
/// `$layout`. Each layout and index width compiles a `$body` of its own.
macro_rules! with_list {
    ($pairs:expr, $caller:expr, $access:ty, |$list:ident| $body:expr) => {
        with_list!($pairs, $caller, $access, INTERLEAVED | SPLIT | ONE_TO_MANY | OFFSETS | PADDED | POINTERS, |$list| $body)
    };
    ($pairs:expr, $caller:expr, $access:ty, $($layout:ident)|+, |$list:ident| $body:expr) => {
        match $pairs.layout {
            $($crate::pairs::$layout => with_list!(@index $pairs, I, {
                with_list!(@$layout $pairs, $caller, $access, I, $list, $body)
            }),)+
            other => fail!(
                BAD_ARGUMENT,
                "`pairs.layout` is {other}, but this call takes {}",
                [$(concat!("PAIRSIEVE_", stringify!($layout))),+].join(", ")
            ),
        }
    };

    (@index $pairs:expr, $index:ident, $body:block) => {
        match $pairs.index_type {
            $crate::column::U32 | $crate::column::I32 => { type $index = u32; $body }
            $crate::column::U64 | $crate::column::I64 => { type $index = u64; $body }
            other => fail!(BAD_ARGUMENT, "`pairs.index_type` is {other}, not a type of 32 or 64 bits"),
        }
    };

    (@INTERLEAVED $($rest:tt)*) => { with_list!(@plain interleaved, $($rest)*) };
    (@SPLIT $($rest:tt)*) => { with_list!(@plain split, $($rest)*) };
    (@ONE_TO_MANY $($rest:tt)*) => { with_list!(@plain one_to_many, $($rest)*) };
    (@OFFSETS $($rest:tt)*) => { with_list!(@with_offsets offsets, $($rest)*) };
    (@PADDED $($rest:tt)*) => { with_list!(@with_offsets padded, $($rest)*) };
    (@POINTERS $($rest:tt)*) => { with_list!(@plain pointers, $($rest)*) };

    (@plain $make:ident, $pairs:expr, $caller:expr, $access:ty, $index:ty, $list:ident, $body:expr) => {{
        let $list = &mut $pairs.$make::<$access, $index>($caller)?;
        $body
    }};
    (@with_offsets $make:ident, $pairs:expr, $caller:expr, $access:ty, $index:ty, $list:ident, $body:expr) => {
        if $pairs.has_wide_offsets()? {
            let $list = &mut $pairs.$make::<$access, u64, $index>($caller)?;
            $body
        } else {
            let $list = &mut $pairs.$make::<$access, $index, $index>($caller)?;
            $body
        }
    };
}
pub(crate) use with_list;
