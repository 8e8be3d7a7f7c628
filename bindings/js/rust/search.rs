//! The finder, on boxes and points of either float and dimension.

use bytemuck::Pod;
use pairsieve::{Float, Query};

use crate::{Buffer, Result, State, call};

/// Searches boxes, whose corners are inputs 0 and 1, or points, which are input 0.
///
/// Points have their cutoff as input 1, and perhaps a cell and its periodic axes as inputs 2 and 3.
/// The outputs are the pairs and, with a cell, their shifts.
#[unsafe(no_mangle)]
extern "C" fn search(
    handle: usize,
    are_points: bool,
    float_bytes: usize,
    axes: usize,
    max_pairs: usize,
) -> f64 {
    let query = match (float_bytes, axes) {
        (4, 2) => query::<f32, 2>,
        (4, _) => query::<f32, 3>,
        (_, 2) => query::<f64, 2>,
        _ => query::<f64, 3>,
    };
    call(|state| {
        let State {
            inputs,
            outputs,
            finder,
            pairs,
            tables,
            ..
        } = state;
        let (table, query) = (
            &**tables.get(handle)?,
            query(inputs, are_points).max_pairs(max_pairs),
        );
        let found = if are_points && inputs[2].len > 0 {
            let mut shifts = Vec::<[i32; 3]>::new();
            let found = finder.pairs_with_shifts_into(table, &query, pairs, &mut shifts)?;
            outputs[1].fill(&shifts).map(|()| found)
        } else {
            Result::Ok(finder.pairs_into(table, &query, pairs)?)
        };
        outputs[0].fill(pairs).and(found)
    })
}

fn query<T: Float + Pod, const D: usize>(inputs: &[Buffer], are_points: bool) -> Query<'_> {
    if !are_points {
        return Query::boxes::<T, D>(inputs[0].items(), inputs[1].items());
    }
    let points = Query::points::<T, D>(inputs[0].items(), inputs[1].items()[0]);
    match (inputs[2].items(), inputs[3].items::<[u8; D]>()) {
        (&[cell], &[periodic]) => points.in_cell::<D>(cell, periodic.map(|flag| flag != 0)),
        _ => points,
    }
}
