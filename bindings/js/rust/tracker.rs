//! Trackers. Their boxes are `f64`, which holds any number of JavaScript exactly.

use pairsieve::{Changes, Error, FilterTable, Query};

use crate::search::reword;
use crate::store::Table;
use crate::{Buffer, Result, State, call, memory};

/// The most bytes that a step allocates for each axis of a shape, and for a pair, with every array doubling.
const AXIS: u64 = 384;
const PAIR: u64 = 96;
/// So many pairs fit the allocator's headroom.
const FEW_PAIRS: usize = 4096;

enum Boxes {
    Flat(pairsieve::Tracker<f64, 2>),
    Solid(pairsieve::Tracker<f64, 3>),
}

/// Evaluates `$body` with the library's tracker of either dimension.
macro_rules! either {
    ($boxes:expr, $tracker:ident => $body:expr) => {
        match $boxes {
            Boxes::Flat($tracker) => $body,
            Boxes::Solid($tracker) => $body,
        }
    };
}

pub struct Tracker {
    boxes: Box<Boxes>,
    axes: u64,
    max_pairs: usize,
    /// The limit that the library has now.
    limit: usize,
    /// Those of the table at the last step.
    edits: Option<u64>,
}

impl Tracker {
    fn set_limit(&mut self, limit: usize) {
        if std::mem::replace(&mut self.limit, limit) != limit {
            either!(&mut *self.boxes, tracker => *tracker = std::mem::take(tracker).with_max_pairs(limit));
        }
    }

    /// Returns the address and the number of the pairs that began, and of those that ended.
    ///
    /// After an edit, a step ends by copying or editing its clone of the table, which traps if the search has taken
    /// the memory. So the whole step's memory is asked for first, under a limit on its pairs that rises as needed.
    fn update(
        &mut self,
        table: &Table,
        [lower, upper]: [&Buffer; 2],
        moved: Option<&[u32]>,
    ) -> Result<[[usize; 2]; 2]> {
        let pairs = either!(&*self.boxes, tracker => tracker.pair_count());
        let usual = (pairs.saturating_mul(2)).saturating_add(table.len().max(FEW_PAIRS));
        let mut needs_room = self.edits != Some(table.edits());
        // Setting a limit allocates, so one that is near enough stays.
        if !(usual / 4 * 3..=usual).contains(&self.limit) {
            self.set_limit(usual.min(self.max_pairs));
        }
        loop {
            if needs_room {
                let search = AXIS * self.axes * table.len() as u64 + PAIR * self.limit as u64;
                memory::expect(search + table.clone_bytes(), "the tracker")?;
            }
            match either!(&mut *self.boxes, tracker => step(tracker, table, lower, upper, moved)) {
                Ok(changes) => {
                    self.edits = Some(table.edits());
                    return Ok([changes.began(), changes.ended()]
                        .map(|pairs| [pairs.as_ptr().expose_provenance(), pairs.len()]));
                }
                Err(Error::TooManyPairs { .. }) if self.limit < self.max_pairs => {
                    self.set_limit(self.limit.saturating_mul(3).min(self.max_pairs));
                    needs_room = true;
                }
                Err(error) => return Err(reword(error).into()),
            }
        }
    }

    /// Runs a batch of queries, whose hits only `max_pairs` may limit.
    fn query(&mut self, mut ask: impl FnMut(&Boxes) -> pairsieve::Result<usize>) -> Result<usize> {
        let mut result = ask(&self.boxes);
        if matches!(result, Err(Error::TooManyPairs { .. })) && self.limit < self.max_pairs {
            self.set_limit(self.max_pairs);
            result = ask(&self.boxes);
        }
        Ok(result.map_err(reword)?)
    }
}

fn step<'a, const D: usize>(
    tracker: &'a mut pairsieve::Tracker<f64, D>,
    table: &FilterTable,
    lower: &Buffer,
    upper: &Buffer,
    moved: Option<&[u32]>,
) -> pairsieve::Result<Changes<'a>> {
    match moved {
        Some(moved) => tracker.update_moved(table, lower.items(), upper.items(), moved),
        None => tracker.update(table, lower.items(), upper.items()),
    }
}

/// A negative `max_pairs` stands for the default.
#[unsafe(no_mangle)]
extern "C" fn tracker_new(axes: u32, max_pairs: f64) -> f64 {
    call(|state| {
        let boxes = match axes {
            2 => Boxes::Flat(pairsieve::Tracker::serial()),
            _ => Boxes::Solid(pairsieve::Tracker::serial()),
        };
        let mut tracker = Tracker {
            boxes: Box::new(boxes),
            axes: axes.into(),
            max_pairs: if max_pairs < 0.0 {
                Query::MAX_PAIRS
            } else {
                max_pairs as usize
            },
            limit: Query::MAX_PAIRS,
            edits: None,
        };
        tracker.set_limit(0);
        state.trackers.add(tracker)
    })
}

#[unsafe(no_mangle)]
extern "C" fn tracker_free(handle: usize) -> f64 {
    call(|state| {
        state.trackers.free(handle);
        Ok(0)
    })
}

/// The inputs are the lower and upper corners and the movers. With movers, only their rows and those of new
/// shapes need be filled in. The output says where the events are, since a copy could fail after the step.
#[unsafe(no_mangle)]
extern "C" fn tracker_update(handle: usize, table: usize, has_moved: u32) -> f64 {
    call(|state| {
        let (tracker, table) = (state.trackers.get(handle)?, state.tables.get(table)?);
        let [lower, upper, moved, ..] = &state.inputs;
        let places = state.outputs[0].room::<[usize; 2]>(2)?;
        let moved = (has_moved != 0).then(|| moved.items());
        places.copy_from_slice(&tracker.update(table, [lower, upper], moved)?);
        table.is_tracked = true;
        Ok(0)
    })
}

#[unsafe(no_mangle)]
extern "C" fn tracker_pairs(handle: usize) -> f64 {
    call(|state| {
        either!(&mut *state.trackers.get(handle)?.boxes, tracker => {
            let pairs = state.outputs[0].room::<[u32; 2]>(tracker.pair_count())?;
            Ok(tracker.pairs_into(pairs)?)
        })
    })
}

/// The inputs are the lower and upper corners, and the output is the hits.
#[unsafe(no_mangle)]
extern "C" fn tracker_overlaps(handle: usize, has_mask: u32, mask: u64) -> f64 {
    call(|state| {
        let ([lower, upper, ..], mask) = (&state.inputs, (has_mask != 0).then_some(mask));
        let count = state.trackers.get(handle)?.query(|boxes| {
            either!(boxes, tracker => tracker.overlaps_into(lower.items(), upper.items(), mask, &mut state.pairs))
        })?;
        state.outputs[0].fill(&state.pairs).map(|()| count)
    })
}

/// The inputs are the origins and the ends, and the outputs are the hits and their entries.
#[unsafe(no_mangle)]
extern "C" fn tracker_raycast(handle: usize, has_mask: u32, mask: u64) -> f64 {
    call(|state| {
        let State { pairs, entries, .. } = state;
        let ([origins, ends, ..], mask) = (&state.inputs, (has_mask != 0).then_some(mask));
        let count = state.trackers.get(handle)?.query(|boxes| {
            either!(boxes, tracker => tracker.raycast_into(origins.items(), ends.items(), mask, pairs, entries))
        })?;
        state.outputs[0].fill(pairs)?;
        state.outputs[1].fill(entries).map(|()| count)
    })
}
