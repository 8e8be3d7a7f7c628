//! The finder, on boxes, points and spheres of either float and dimension.

use bytemuck::Pod;
use pairsieve::{Cell, Error, Float, Listing, Outputs, Query};

use crate::{Buffer, Result, State, call};

// The bits of `flags`, as in `src/search.ts`.
const BOXES: u32 = 1;
const RADII: u32 = 1 << 1;
const OTHERS: u32 = 1 << 2;
const CELL: u32 = 1 << 3;
const DISTANCES: u32 = 1 << 4;
const STRICT: u32 = 1 << 5;
const NEAREST_ONLY: u32 = 1 << 6;

/// The module's memory never shrinks. So more pairs than this are held only once they are known to be
/// within the default limit.
const MAX_UNCOUNTED: usize = 1 << 24;

struct Request {
    handle: Option<usize>,
    flags: u32,
    max_pairs: Option<usize>,
}

/// Returns the number of pairs. A negative `handle` or `max_pairs` stands for none.
///
/// [`Request::query`] names the inputs. The outputs are the pairs, their shifts and their distances.
#[unsafe(no_mangle)]
extern "C" fn search(
    handle: f64,
    flags: u32,
    float_bytes: usize,
    axes: usize,
    max_pairs: f64,
) -> f64 {
    let given = |number: f64| (number >= 0.0).then_some(number as usize);
    let request = Request {
        handle: given(handle),
        flags,
        max_pairs: given(max_pairs),
    };
    call(|state| match (float_bytes, axes) {
        (4, 2) => request.run::<f32, 2>(state),
        (4, _) => request.run::<f32, 3>(state),
        (_, 2) => request.run::<f64, 2>(state),
        _ => request.run::<f64, 3>(state),
    })
}

impl Request {
    fn has(&self, flag: u32) -> bool {
        self.flags & flag != 0
    }

    fn run<T: Float + Pod, const D: usize>(&self, state: &mut State) -> Result<usize> {
        let table = match self.handle {
            Some(handle) => Some(&**state.tables.get(handle)?),
            None => None,
        };
        let query = self.query::<T, D>(&state.inputs)?;
        let finder = &mut state.finder;
        let capped = query.max_pairs(self.max_pairs.unwrap_or(MAX_UNCOUNTED));
        let counted;
        let mut found = match finder.search(table, &capped) {
            Err(Error::TooManyPairs { .. }) if self.max_pairs.is_none() => {
                let count = finder.count(table, &query, Listing::Half).map_err(reword)?;
                counted = query.max_pairs(count);
                finder.search(table, &counted)?
            }
            found => found.map_err(reword)?,
        };
        let len = found.len(Listing::Half);
        let [pairs, shifts, distances] = &mut state.outputs;
        let mut outputs = Outputs::new().pairs(pairs.room::<[u32; 2]>(len)?);
        if self.has(CELL) {
            outputs = outputs.shifts(shifts.room::<[i32; D]>(len)?);
        }
        if self.has(DISTANCES) {
            outputs = outputs.distances(distances.room::<T>(len)?);
        }
        Ok(found.write(outputs)?)
    }

    fn query<'a, T: Float + Pod, const D: usize>(
        &self,
        inputs: &'a [Buffer; 12],
    ) -> Result<Query<'a>> {
        let [
            lower,
            upper,
            other_lower,
            other_upper,
            reach,
            cell,
            periodic,
            ..,
        ] = inputs;
        let mut query = if self.has(BOXES) {
            Query::boxes::<T, D>(lower.items(), upper.items())
        } else if self.has(RADII) {
            Query::spheres::<T, D>(lower.items(), reach.items())
        } else {
            Query::points::<T, D>(lower.items(), reach.items()[0])
        };
        if self.has(OTHERS) && self.has(BOXES) {
            query = query.against_boxes::<T, D>(other_lower.items(), other_upper.items());
        } else if self.has(OTHERS) {
            query = query.against_points::<T, D>(other_lower.items());
        }
        if self.has(CELL) {
            let periodic = periodic.items::<[u8; D]>()[0].map(|flag| flag != 0);
            let cell = Cell::from_numbers(cell.items(), &periodic);
            query = query.with_cell(cell.map_err(|error| format!("cell: {error}"))?);
        }
        if self.has(STRICT) {
            query = query.strict();
        }
        if self.has(NEAREST_ONLY) {
            query = query.excluding_nearest_image_only();
        }
        Ok(query)
    }
}

/// Names the option as JavaScript does.
pub fn reword(error: Error) -> String {
    match error {
        Error::TooManyPairs { limit, .. } => {
            format!("more than the limit of {limit} pairs were found; maxPairs sets that limit")
        }
        error => error.to_string(),
    }
}
