//! A search as C describes it, and the library's query for each description.

use std::mem::offset_of;

use pairsieve::FilterTable;

use crate::caller::Caller;
use crate::cells::Cells;
use crate::column::{Column, F32, F64, Real};
use crate::coordinates::{Coordinates, Scratch};
use crate::status::{Result, fail};
use crate::table::checked_base;

pub const BOXES: u32 = 1;
pub const POINTS: u32 = 2;
pub const SPHERES: u32 = 3;
pub const TYPED_POINTS: u32 = 4;

#[repr(C)]
#[derive(Clone, Copy)]
pub struct Query {
    size: u32,
    pub(crate) base: u32,
    kind: u32,
    pub(crate) dimensions: u32,
    pub(crate) real_type: u32,
    pub(crate) index_type: u32,
    pub(crate) offset_type: u32,
    pub(crate) periodic: [u8; 3],
    excludes_nearest_image_only: u8,
    len: u64,
    ghosts: u64,
    max_pairs: u64,
    cutoff: f64,
    pub(crate) cell: *const f64,
    points: Coordinates,
    lower: Coordinates,
    upper: Coordinates,
    is_strict: u32,
    has_others: u32,
    others_len: u64,
    other_points: Coordinates,
    other_lower: Coordinates,
    other_upper: Coordinates,
    radii: Column,
    types: Column,
    cutoffs: *const f64,
    cutoffs_len: u64,
    pub(crate) systems: Column,
    other_systems: Column,
    pub(crate) systems_len: u64,
    pub(crate) cells: *const f64,
    pub(crate) cells_periodic: *const u8,
    pub(crate) cell_lengths: *const f64,
}

/// Packed copies of strided points, or of lower and upper bounds, for both sets.
pub(crate) type Copies = [Scratch; 4];

/// What a call does with the library's query. It is not generic, so that it is compiled once.
pub(crate) type Search<'a, 'f> =
    &'f mut dyn FnMut(&mut Caller<'a>, &pairsieve::Query) -> Result<usize>;

impl Query {
    /// Checks its counts, and that its fields go together.
    pub(crate) fn read(
        caller: &Caller,
        query: *const Self,
        table: Option<&FilterTable>,
    ) -> Result<Self> {
        let query = caller.grown_struct("query", query, offset_of!(Self, is_strict))?;
        checked_base("query", query.base)?;
        let (shapes, limit) = (query.shapes(), FilterTable::MAX_SHAPES);
        query.check_fields()?;
        match table.map(FilterTable::len) {
            Some(slots) if shapes != slots as u64 => fail!(
                BAD_ARGUMENT,
                "the query has {shapes} shapes, but the table has {slots}"
            ),
            _ if shapes > limit as u64 => fail!(
                OUT_OF_RANGE,
                "the query's {shapes} shapes are more than the limit of {limit}"
            ),
            _ if query.ghosts > query.len => fail!(
                BAD_ARGUMENT,
                "`query.ghosts` is {}, but there are only {} shapes",
                query.ghosts,
                query.len
            ),
            _ => Ok(query),
        }
    }

    /// A field that would not be read is a mistake.
    fn check_fields(&self) -> Result<()> {
        let kind = self.kind;
        let has_points = self.points.is_given() || self.other_points.is_given();
        let bounds = [self.lower, self.upper, self.other_lower, self.other_upper];
        let others = [self.other_points, self.other_lower, self.other_upper];
        let problem = match kind {
            0 | 5.. => fail!(
                BAD_ARGUMENT,
                "`query.kind` is {kind}, not PAIRSIEVE_BOXES, _POINTS, _SPHERES or _TYPED_POINTS"
            ),
            BOXES if has_points || self.cutoff != 0.0 => {
                "a query of boxes has no `points` or `cutoff`"
            }
            POINTS.. if bounds.iter().any(Coordinates::is_given) => {
                "a query of points has no `lower` or `upper`"
            }
            SPHERES.. if self.cutoff != 0.0 => "a query with `radii` or `types` has no `cutoff`",
            _ if kind != SPHERES && self.radii.is_given() => {
                "only a query of PAIRSIEVE_SPHERES has `radii`"
            }
            _ if kind != TYPED_POINTS && (self.types.is_given() || !self.cutoffs.is_null()) => {
                "only a query of PAIRSIEVE_TYPED_POINTS has `types` and `cutoffs`"
            }
            _ if self.has_others == 0
                && (self.others_len != 0 || others.iter().any(Coordinates::is_given)) =>
            {
                "there is a second set, but `query.has_others` is 0"
            }
            _ if self.ghosts != 0 && (self.has_others != 0 || self.systems.is_given()) => {
                "ghosts cannot go with a second set or with `systems`"
            }
            _ => return Ok(()),
        };
        fail!(BAD_ARGUMENT, "{problem}")
    }

    /// The shapes of both sets.
    pub(crate) fn shapes(&self) -> u64 {
        self.len.saturating_add(self.others_len)
    }

    pub(crate) fn owned(&self) -> u64 {
        self.len - self.ghosts
    }

    /// Hands the library's form of it to `search`.
    pub(crate) fn run<'a>(
        &self,
        caller: &mut Caller<'a>,
        copies: &mut Copies,
        search: Search<'a, '_>,
    ) -> Result<usize> {
        match (self.real_type, self.dimensions) {
            (F32, 2) => self.run_as::<f32, 2>(caller, copies, search),
            (F32, 3) => self.run_as::<f32, 3>(caller, copies, search),
            (F64, 2) => self.run_as::<f64, 2>(caller, copies, search),
            (F64, 3) => self.run_as::<f64, 3>(caller, copies, search),
            (F32 | F64, other) => fail!(BAD_ARGUMENT, "`query.dimensions` is {other}, not 2 or 3"),
            (other, _) => fail!(
                BAD_ARGUMENT,
                "`query.real_type` is {other}, not PAIRSIEVE_F32 or PAIRSIEVE_F64"
            ),
        }
    }

    fn run_as<'a, T: Real, const D: usize>(
        &self,
        caller: &mut Caller<'a>,
        [first, second, third, fourth]: &mut Copies,
        search: Search<'a, '_>,
    ) -> Result<usize> {
        let (len, others) = (self.len, self.others_len);
        let (radii, types, cutoffs): (Vec<T>, Vec<u32>, Vec<T>);
        let mut query = if self.kind == BOXES {
            pairsieve::Query::boxes::<T, D>(
                self.lower.packed(caller, "query.lower", len, first)?,
                self.upper.packed(caller, "query.upper", len, second)?,
            )
        } else {
            let points = (self.points).packed::<T, D>(caller, "query.points", len, first)?;
            match self.kind {
                POINTS => pairsieve::Query::points(points, T::rounded(self.cutoff)),
                SPHERES => {
                    radii = (self.radii).read_reals(caller, "query.radii", self.shapes())?;
                    pairsieve::Query::spheres(points, &radii)
                }
                _ => {
                    let cells = self.cutoffs_len.saturating_mul(self.cutoffs_len);
                    let matrix = Column::of_doubles(self.cutoffs);
                    cutoffs = matrix.read_reals(caller, "query.cutoffs", cells)?;
                    types = self.read_types(caller)?;
                    pairsieve::Query::typed_points(points, &types, &cutoffs)
                }
            }
        };
        query = match self.kind {
            _ if self.has_others == 0 => query,
            BOXES => query.against_boxes::<T, D>(
                (self.other_lower).packed(caller, "query.other_lower", others, third)?,
                (self.other_upper).packed(caller, "query.other_upper", others, fourth)?,
            ),
            _ => query.against_points::<T, D>((self.other_points).packed(
                caller,
                "query.other_points",
                others,
                third,
            )?),
        };

        let (systems, other_systems);
        if self.systems.is_given() || self.systems_len != 0 {
            systems = self.read_offsets(caller, "query.systems", self.systems, len)?;
            query = query.in_systems(&systems);
        }
        if self.other_systems.is_given() {
            if self.has_others == 0 || !self.systems.is_given() {
                fail!(
                    BAD_ARGUMENT,
                    "`query.other_systems` needs `systems` and a second set"
                );
            }
            let name = "query.other_systems";
            other_systems = self.read_offsets(caller, name, self.other_systems, others)?;
            query = query.others_in_systems(&other_systems);
        }
        let cells = Cells::<D>::read(caller, self)?;
        search(caller, &self.with_settings(cells.apply(query)))
    }

    fn with_settings<'q>(&self, mut query: pairsieve::Query<'q>) -> pairsieve::Query<'q> {
        if self.ghosts != 0 {
            query = query.owned(self.owned() as usize);
        }
        if self.max_pairs != 0 {
            query = query.max_pairs(usize::try_from(self.max_pairs).unwrap_or(usize::MAX));
        }
        if self.excludes_nearest_image_only != 0 {
            query = query.excluding_nearest_image_only();
        }
        if self.is_strict != 0 {
            query = query.strict();
        }
        query
    }

    /// A bad type becomes one past any matrix. The library reports it, unless its slot is removed.
    fn read_types(&self, caller: &Caller) -> Result<Vec<u32>> {
        let from_zero =
            |_, value: i128| Ok(u32::try_from(value - i128::from(self.base)).unwrap_or(u32::MAX));
        (self.types).read(caller, "query.types", self.shapes(), from_zero)
    }

    /// The ends are checked here, as the library's messages would count them from 0.
    fn read_offsets(
        &self,
        caller: &Caller,
        name: &'static str,
        offsets: Column,
        shapes: u64,
    ) -> Result<Vec<usize>> {
        let (first, len) = (i128::from(self.base), self.systems_len.saturating_add(1));
        let last = first + i128::from(shapes);
        offsets.read(caller, name, len, |position: usize, value: i128| {
            let problem = match position as u64 {
                0 if value != first => format!("be {first}"),
                end if end == self.systems_len && value != last => format!("be {last}"),
                _ if value < first || value > last => format!("lie from {first} to {last}"),
                _ => return Ok((value - first) as usize),
            };
            let place = position + self.base as usize;
            fail!(
                BAD_ARGUMENT,
                "`{name}[{place}]` is {value}, but must {problem}"
            )
        })
    }
}
