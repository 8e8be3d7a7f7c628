//! A pair list as C describes it, and the library's layout for each description.

use std::ffi::c_void;

use pairsieve::layout::{
    Index, Interleaved, Neighbors, Offsets, OneToMany, Padded, Pointers, Split,
};

use crate::caller::{Access, Caller};
use crate::column::{I64, U64};
use crate::status::{Result, fail};
use crate::table::checked_base;

pub const INTERLEAVED: u32 = 1;
pub const SPLIT: u32 = 2;
pub const ONE_TO_MANY: u32 = 3;
pub const OFFSETS: u32 = 4;
pub const PADDED: u32 = 5;
pub const POINTERS: u32 = 6;

/// The length of a row in a molecular simulation, to guess how many pairs lie behind pointers.
const TYPICAL_ROW: u64 = 64;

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

    /// About how many pairs it has.
    pub(crate) fn work(&self) -> u64 {
        self.len.saturating_mul(if self.layout == POINTERS {
            TYPICAL_ROW
        } else {
            1
        })
    }

    /// How many offsets or counts a neighbour list has.
    pub(crate) fn bounds_len(&self) -> u64 {
        let has_end = self.layout == OFFSETS && (self.rows > 0 || !self.offsets.is_null());
        self.rows.saturating_add(has_end.into())
    }

    /// Whether the offsets are 64 bits wide and not of the index type. They are then read as
    /// signed, which loses nothing, as no array has 2^63 entries.
    pub(crate) fn has_wide_offsets(&self) -> Result<bool> {
        match self.offset_type {
            same if same == 0 || same == self.index_type => Ok(false),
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

    pub(crate) fn one_to_many<'a, A: Access, I: Index + TryFrom<i64>>(
        &self,
        caller: &mut Caller<'a>,
    ) -> Result<OneToMany<Slice<'a, A, I>>> {
        let Ok(shape) = I::try_from(self.shape) else {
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
        let offsets = A::slice(caller, "pairs.offsets", self.offsets, self.bounds_len())?;
        let list = Neighbors::from_offsets(offsets, self.entries::<A, _>(caller)?)
            .with_index_mask(self.index_mask);
        based!(self, list)
    }

    pub(crate) fn padded<'a, A: Access, O: Index, I: Index>(
        &self,
        caller: &mut Caller<'a>,
    ) -> Result<PaddedRows<'a, A, O, I>> {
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
        self.check_rows(ids, rows)?;
        // SAFETY: the header asks the same of each listed row, and a `Caller` holds that promise.
        let list =
            unsafe { Neighbors::from_pointers(ids, counts, rows) }.with_index_mask(self.index_mask);
        based!(self, list)
    }

    /// The library reports the other faults of a listed row.
    fn check_rows<I: Index + Into<i128>>(&self, ids: &[I], rows: &[*mut I]) -> Result<()> {
        let ids = ids.iter().map(|&id| id.into());
        // Rising ids, as most hosts have, cannot repeat, and need no memory.
        let may_repeat = !ids.clone().is_sorted_by(|a, b| a < b);
        let mut is_listed = vec![false; if may_repeat { rows.len() } else { 0 }];
        for id in ids {
            let place = usize::try_from(id - i128::from(self.base)).unwrap_or(usize::MAX);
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
/// `$layout`. Each layout and index type compiles a `$body` of its own.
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
            $crate::column::U32 => { type $index = u32; $body }
            $crate::column::I32 => { type $index = i32; $body }
            $crate::column::U64 => { type $index = u64; $body }
            $crate::column::I64 => { type $index = i64; $body }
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
            let $list = &mut $pairs.$make::<$access, i64, $index>($caller)?;
            $body
        } else {
            let $list = &mut $pairs.$make::<$access, $index, $index>($caller)?;
            $body
        }
    };
}
pub(crate) use with_list;
