//! The arrays that a search is to write, as C describes them.

use std::ffi::c_void;

use pairsieve::layout::Index;
use pairsieve::{Float, Listing};

use crate::caller::Caller;
use crate::column::{F32, I32, I64, U32, U64};
use crate::query::Query;
use crate::status::{Result, Status, fail};

pub const HALF: u32 = 1;
pub const FULL: u32 = 2;

pub type Allocate = Option<unsafe extern "C" fn(*mut Outputs, u64) -> Status>;

#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct Outputs {
    pub(crate) size: u32,
    pub(crate) listing: u32,
    pub(crate) index_type: u32,
    pub(crate) offset_type: u32,
    pub(crate) capacity: u64,
    pub(crate) offsets_capacity: u64,
    pub(crate) offsets: *mut c_void,
    pub(crate) pairs: *mut c_void,
    pub(crate) i: *mut c_void,
    pub(crate) j: *mut c_void,
    pub(crate) shifts: *mut i32,
    pub(crate) vectors: *mut c_void,
    pub(crate) distances: *mut c_void,
    pub(crate) allocate: Allocate,
    pub(crate) context: *mut c_void,
}

type Request<'a> = pairsieve::Outputs<'a>;

pub(crate) fn listing_from(listing: u32) -> Result<Listing> {
    match listing {
        HALF => Ok(Listing::Half),
        FULL => Ok(Listing::Full),
        other => fail!(
            BAD_ARGUMENT,
            "`listing` is {other}, not PAIRSIEVE_HALF or PAIRSIEVE_FULL"
        ),
    }
}

/// An error unless there is room for the offsets of `query`.
pub(crate) fn check_offsets_capacity(capacity: u64, query: &Query) -> Result<u64> {
    let needed = query.owned() + 1;
    // As `OUTPUT_TOO_SMALL`, its length would be taken for that of the entries.
    if capacity < needed {
        fail!(
            BAD_ARGUMENT,
            "`offsets` has room for {capacity} items, but {needed} are needed"
        );
    }
    Ok(needed)
}

/// The type of the offsets, if both types are good. `owner` is the struct that gives them.
fn checked_types(owner: &str, index_type: u32, offset_type: u32) -> Result<u32> {
    if !matches!(index_type, U32 | I32 | U64 | I64) {
        fail!(
            BAD_ARGUMENT,
            "`{owner}.index_type` is {index_type}, not a type of 32 or 64 bits"
        );
    }
    match offset_type {
        same if same == 0 || same == index_type => Ok(index_type),
        wide @ (U64 | I64) => Ok(wide),
        other => fail!(
            BAD_ARGUMENT,
            "`{owner}.offset_type` is {other}; offsets have the index type or 64 bits"
        ),
    }
}

impl Outputs {
    /// No array yet, and the types that the query of a short form gives.
    pub(crate) fn of_short_form(query: &Query, capacity: u64) -> Result<Self> {
        Ok(Self {
            index_type: query.index_type,
            offset_type: checked_types("query", query.index_type, query.offset_type)?,
            capacity,
            ..Self::default()
        })
    }

    pub(crate) fn listing(&self) -> Result<Listing> {
        listing_from(self.listing.max(HALF))
    }

    /// Borrows every array that is given.
    pub(crate) fn to_rust<'a>(self, caller: &mut Caller<'a>, query: &Query) -> Result<Request<'a>> {
        let mut request = Request::new().listing(self.listing()?);
        if query.base == 1 {
            request = request.one_based();
        }
        let has_indices = [self.pairs, self.i, self.j].iter().any(|a| !a.is_null());
        let has_rows = !self.offsets.is_null() || self.offsets_capacity != 0;
        let has_measures = !self.vectors.is_null() || !self.distances.is_null();
        if !has_indices && !has_measures && self.shifts.is_null() {
            if self.capacity == 0 {
                // An array that has yet to be allocated still bounds the search.
                request = request.j::<u32>(<&mut [u32]>::default());
            } else if !has_rows {
                fail!(BAD_POINTER, "every array of `outputs` is null");
            }
        }

        if has_rows {
            let len = check_offsets_capacity(self.offsets_capacity, query)?;
            let (name, data) = ("offsets", self.offsets);
            request = match checked_types("outputs", self.index_type, self.offset_type)? {
                U32 => request.offsets::<u32>(caller.slice_mut(name, data.cast(), len)?),
                I32 => request.offsets::<i32>(caller.slice_mut(name, data.cast(), len)?),
                _ => request.offsets::<i64>(caller.slice_mut(name, data.cast(), len)?),
            };
        }
        if has_indices {
            checked_types("outputs", self.index_type, self.offset_type)?;
            // A shape's index has the same bits whether or not its type is signed.
            request = match self.index_type {
                U64 | I64 => self.with_indices::<u64>(caller, request)?,
                _ => self.with_indices::<u32>(caller, request)?,
            };
        }
        if let Some(shifts) = self.array(caller, "shifts", self.shifts.cast())? {
            request = request.shifts::<3>(shifts);
        }
        match (query.real_type, query.dimensions) {
            (F32, 2) => self.with_measures::<f32, 2>(caller, request),
            (F32, _) => self.with_measures::<f32, 3>(caller, request),
            (_, 2) => self.with_measures::<f64, 2>(caller, request),
            _ => self.with_measures::<f64, 3>(caller, request),
        }
    }

    fn with_indices<'a, I: Index>(
        &self,
        caller: &mut Caller<'a>,
        mut request: Request<'a>,
    ) -> Result<Request<'a>> {
        if let Some(pairs) = self.array(caller, "pairs", self.pairs)? {
            request = request.pairs::<I>(pairs);
        }
        if let Some(i) = self.array(caller, "i", self.i)? {
            request = request.i::<I>(i);
        }
        if let Some(j) = self.array(caller, "j", self.j)? {
            request = request.j::<I>(j);
        }
        Ok(request)
    }

    fn with_measures<'a, T: Float, const D: usize>(
        &self,
        caller: &mut Caller<'a>,
        mut request: Request<'a>,
    ) -> Result<Request<'a>> {
        if let Some(vectors) = self.array(caller, "vectors", self.vectors)? {
            request = request.vectors::<T, D>(vectors);
        }
        if let Some(distances) = self.array(caller, "distances", self.distances)? {
            request = request.distances::<T>(distances);
        }
        Ok(request)
    }

    fn array<'a, T>(
        &self,
        caller: &mut Caller<'a>,
        name: &'static str,
        data: *mut c_void,
    ) -> Result<Option<&'a mut [T]>> {
        (!data.is_null())
            .then(|| caller.slice_mut(name, data.cast(), self.capacity))
            .transpose()
    }
}
