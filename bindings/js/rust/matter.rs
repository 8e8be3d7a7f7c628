//! The broad phase of Matter.js: the pairs that its sweep would reach, in the same order.

use pairsieve::{Engine, Filter, Finder, Shape};

use crate::store::{Lists, Table};
use crate::{Result, call, memory};

/// The minimum and maximum corner, then category, mask, group, and 1 if static or asleep.
type Body = [[f64; 4]; 2];

/// The most bytes that a step allocates for a body, to fill a new table or else to sort.
const BODY_BYTES: u64 = 160;
/// Moving each body so many places costs about as much as a general sort.
const INSERTION_MOVES: usize = 16;

/// Matter.js reorders its bodies in every step. Slots of the table follow them, so that it rarely changes.
#[derive(Default)]
pub struct Detector {
    table: Option<Table>,
    /// The slot of the body at each position of the detector's list.
    slots: Vec<u32>,
    /// By slot.
    filters: Vec<[f64; 4]>,
    lower: Vec<[f64; 2]>,
    upper: Vec<[f64; 2]>,
    positions: Vec<u32>,
    /// Each body's minimum x and old position, in the new order.
    order: Vec<(f64, u32)>,
    result: Vec<u32>,
}

/// Takes the bodies as input 0. The outputs are their old positions in the new order, and the pairs in that order.
#[unsafe(no_mangle)]
extern "C" fn matter_pairs() -> f64 {
    call(|state| {
        let (detector, bodies) = (&mut state.detector, state.inputs[0].items());
        detector.update_table(bodies)?;
        detector.find(bodies, &mut state.finder, &mut state.pairs)?;
        state.outputs[0].fill(&detector.result)?;
        state.outputs[1].fill(&state.pairs)?;
        Ok(state.pairs.len())
    })
}

impl Detector {
    fn update_table(&mut self, bodies: &[Body]) -> Result<()> {
        if let Some(table) = self
            .table
            .as_mut()
            .filter(|table| table.len() == bodies.len())
        {
            // An edit costs several times as much as a shape of a new table.
            let mut edits_left = bodies.len() / 8;
            let is_current = bodies.iter().zip(&self.slots).all(|(&[_, filter], &slot)| {
                let old = std::mem::replace(&mut self.filters[slot as usize], filter);
                old == filter || {
                    edits_left = edits_left.saturating_sub(1);
                    edits_left > 0
                        && (table.edit(|table| table.set_shape(slot as usize, shape(filter))))
                            .is_ok()
                }
            });
            if is_current {
                return Ok(());
            }
        }
        self.table = None;
        memory::expect(BODY_BYTES * bodies.len() as u64, "the bodies")?;
        self.filters = bodies.iter().map(|&[_, filter]| filter).collect();
        self.slots = (0..bodies.len() as u32).collect();
        let shapes = Vec::from_iter(self.filters.iter().copied().map(shape));
        self.table = Some(Table::build(
            Engine::Matter.into(),
            &shapes,
            &Lists::default(),
        )?);
        Ok(())
    }

    fn find(
        &mut self,
        bodies: &[Body],
        finder: &mut Finder,
        pairs: &mut Vec<[u32; 2]>,
    ) -> Result<()> {
        memory::expect(BODY_BYTES * bodies.len() as u64, "the bodies")?;
        self.lower.resize(bodies.len(), [0.0; 2]);
        self.upper.resize(bodies.len(), [0.0; 2]);
        self.positions.resize(bodies.len(), 0);
        for (&[[left, top, right, bottom], _], &slot) in bodies.iter().zip(&self.slots) {
            (self.lower[slot as usize], self.upper[slot as usize]) = ([left, top], [right, bottom]);
        }

        // Stable, like Matter's sort. Adding zero makes -0 tie with 0.
        self.order.clear();
        self.order
            .extend(bodies.iter().map(|body| body[0][0] + 0.0).zip(0..));
        sort(&mut self.order);
        self.result.clear();
        self.result.extend(self.order.iter().map(|&(_, old)| old));
        for (position, &old) in (0..).zip(&self.result) {
            self.positions[self.slots[old as usize] as usize] = position;
        }
        for (slot, &position) in (0..).zip(&self.positions) {
            self.slots[position as usize] = slot;
        }

        // Last, as it may take the memory that was expected above.
        let table = self.table.as_deref().ok_or("there is no table")?;
        finder.overlaps_into(table, &self.lower, &self.upper, pairs)?;
        for pair in pairs.iter_mut() {
            let [a, b] = pair.map(|slot| self.positions[slot as usize]);
            *pair = [a.min(b), a.max(b)];
        }
        pairs.sort_unstable_by_key(|&[a, b]| u64::from(a) << 32 | u64::from(b));
        Ok(())
    }
}

/// A stable sort. The last step's order is nearly right, so it inserts for as long as that is cheap.
fn sort(order: &mut [(f64, u32)]) {
    let mut moves = 0;
    for next in 1..order.len() {
        let (item, mut at) = (order[next], next);
        while at > 0 && order[at - 1].0 > item.0 {
            (order[at], at) = (order[at - 1], at - 1);
        }
        order[at] = item;
        moves += next - at;
        if moves > INSERTION_MOVES * order.len() {
            return order.sort_by(|a, b| a.0.total_cmp(&b.0));
        }
    }
}

fn shape([category, mask, group, is_static]: [f64; 4]) -> Shape {
    // A group may be any number, of which only equality and the sign count.
    let group = group.abs().to_bits().cast_signed() * group.signum() as i64;
    Shape::new(Filter::new(category as u64, mask as u64, group)).with_static(is_static != 0.0)
}
