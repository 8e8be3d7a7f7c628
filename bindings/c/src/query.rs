//! A search as C describes it, and the library's query for each description.

use std::array::from_fn;

use bytemuck::Pod;
use pairsieve::{FilterTable, Float};

use crate::caller::Caller;
use crate::column::{I32, I64, U32, U64};
use crate::coordinates::{Coordinates, Scratch};
use crate::status::{Result, fail};
use crate::table::checked_base;

pub const F32: u32 = 9;
pub const F64: u32 = 10;

pub const BOXES: u32 = 1;
pub const POINTS: u32 = 2;

#[repr(C)]
#[derive(Clone, Copy)]
pub struct Query {
    size: u32,
    pub(crate) base: u32,
    kind: u32,
    dimensions: u32,
    real_type: u32,
    pub(crate) index_type: u32,
    pub(crate) offset_type: u32,
    periodic: [u8; 3],
    excludes_nearest_image_only: u8,
    pub(crate) len: u64,
    ghosts: u64,
    max_pairs: u64,
    cutoff: f64,
    cell: *const f64,
    points: Coordinates,
    lower: Coordinates,
    upper: Coordinates,
}

impl Query {
    /// Checks its counts and the types of its outputs.
    pub(crate) fn read(caller: &Caller, query: *const Self, table: &FilterTable) -> Result<Self> {
        let mut query = caller.sized_struct("query", query)?;
        let Self {
            len,
            ghosts,
            index_type,
            ..
        } = query;
        checked_base("query", query.base)?;
        if len != table.len() as u64 {
            fail!(
                BAD_ARGUMENT,
                "the query has {len} shapes, but the table has {}",
                table.len()
            );
        }
        if ghosts > len {
            fail!(
                BAD_ARGUMENT,
                "`query.ghosts` is {ghosts}, but there are only {len} shapes"
            );
        }
        if !matches!(index_type, U32 | I32 | U64 | I64) {
            fail!(
                BAD_ARGUMENT,
                "`query.index_type` is {index_type}, not a type of 32 or 64 bits"
            );
        }
        match query.offset_type {
            same if same == 0 || same == index_type => query.offset_type = index_type,
            U64 | I64 => {}
            other => fail!(
                BAD_ARGUMENT,
                "`query.offset_type` is {other}; offsets have the index type or 64 bits"
            ),
        }
        Ok(query)
    }

    pub(crate) fn owned(&self) -> u64 {
        self.len - self.ghosts
    }

    pub(crate) fn to_rust<'a: 's, 's>(
        self,
        caller: &mut Caller<'a>,
        scratch: &'s mut [Scratch; 2],
    ) -> Result<pairsieve::Query<'s>> {
        let (narrow, wide) = (self.cutoff as f32, self.cutoff);
        let mut query = match (self.real_type, self.dimensions) {
            (F32, 2) => self.shapes::<_, 2>(caller, scratch, narrow),
            (F32, 3) => self.shapes::<_, 3>(caller, scratch, narrow),
            (F64, 2) => self.shapes::<_, 2>(caller, scratch, wide),
            (F64, 3) => self.shapes::<_, 3>(caller, scratch, wide),
            (F32 | F64, other) => fail!(BAD_ARGUMENT, "`query.dimensions` is {other}, not 2 or 3"),
            (other, _) => fail!(
                BAD_ARGUMENT,
                "`query.real_type` is {other}, not PAIRSIEVE_F32 or PAIRSIEVE_F64"
            ),
        }?
        .owned(self.owned() as usize);
        if self.max_pairs != 0 {
            query = query.max_pairs(usize::try_from(self.max_pairs).unwrap_or(usize::MAX));
        }
        if self.excludes_nearest_image_only != 0 {
            query = query.excluding_nearest_image_only();
        }
        Ok(query)
    }

    fn shapes<'a: 's, 's, T: Float + Pod, const D: usize>(
        &self,
        caller: &mut Caller<'a>,
        [first, second]: &'s mut [Scratch; 2],
        cutoff: T,
    ) -> Result<pairsieve::Query<'s>> {
        let query = match self.kind {
            BOXES if self.points.is_given() || self.cutoff != 0.0 => {
                fail!(BAD_ARGUMENT, "a query of boxes has no `points` or `cutoff`")
            }
            POINTS if self.lower.is_given() || self.upper.is_given() => {
                fail!(BAD_ARGUMENT, "a query of points has no `lower` or `upper`")
            }
            BOXES => pairsieve::Query::boxes::<T, D>(
                self.lower.packed(caller, "query.lower", self.len, first)?,
                self.upper.packed(caller, "query.upper", self.len, second)?,
            ),
            POINTS => pairsieve::Query::points::<T, D>(
                self.points
                    .packed(caller, "query.points", self.len, first)?,
                cutoff,
            ),
            other => fail!(
                BAD_ARGUMENT,
                "`query.kind` is {other}, not PAIRSIEVE_BOXES or PAIRSIEVE_POINTS"
            ),
        };
        let periodic: [bool; D] = from_fn(|axis| self.periodic[axis] != 0);
        if periodic.contains(&true) {
            let cell = caller.inspect("query.cell", self.cell.cast(), 1, |cell| cell[0])?;
            return Ok(query.in_cell(cell, periodic));
        }
        if !self.cell.is_null() {
            fail!(
                BAD_ARGUMENT,
                "there is a `query.cell`, but no axis is `periodic`"
            );
        }
        Ok(query)
    }
}
