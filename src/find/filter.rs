//! From candidates to hits: the rule, through the filter's kernel, and then the close calls.

use super::block::{BLOCK, Block};
use super::candidates::{Candidates, spread};
use super::lattice::{square, sub};
use super::search::{Scratch, Search};
use super::stack::PAD;
use crate::array::Appender;
use crate::bitmask::{WORD, count_ones, low_bits, set_bits};
use crate::error::resize;
use crate::kernel::{Batch, Column, Move, Selection};
use crate::{Result, View};

/// The columns of a batch of candidates.
#[derive(Default)]
pub(super) struct Columns {
    firsts: Vec<u32>,
    /// The second shapes, where ids are not their indices in the table.
    shapes: Vec<u32>,
    verdicts: Vec<u64>,
    /// The kept pairs up to the end of each word of verdicts.
    totals: Vec<u32>,
}

impl Search<'_> {
    #[inline(always)]
    pub fn flush_if_full(&self, scratch: &mut Scratch) -> Result<()> {
        match scratch.candidates.len() >= Candidates::BATCH {
            true => self.flush(scratch),
            false => Ok(()),
        }
    }

    /// Decides the candidates, and adds the kept ones to the hits.
    pub fn flush(&self, scratch: &mut Scratch) -> Result<()> {
        let Scratch {
            candidates,
            columns,
            hits,
            ..
        } = scratch;
        let (ids, start, arch) = (candidates.seconds(), hits.seconds.len(), self.call.arch);
        if ids.is_empty() {
            return Ok(());
        }
        hits.reserve(candidates)?;
        columns.reserve(ids.len())?;
        let has_close_calls = candidates.doubted().next().is_some();
        match self.view {
            None if !has_close_calls => {
                columns.keep_all(ids.len());
                hits.add_all(ids);
            }
            // The kernel's stores then overlap its look-ups.
            Some(view) if !has_close_calls && !self.has_exceptions(view) => {
                let out = &mut [Appender::after(&mut hits.seconds)];
                Appender::extend_by(out, [ids], 1, ids.len(), |moves| {
                    Some(self.apply_rule(view, candidates, columns, moves))
                });
            }
            view => {
                columns.keep_all(ids.len());
                if let Some(view) = view {
                    self.apply_rule(view, candidates, columns, &mut []);
                    self.apply_exceptions(view, candidates, columns)?;
                }
                self.decide_close_calls(candidates, columns)?;
                let (kernel, words) = (arch.kernel(), &columns.verdicts[..]);
                let selection = Selection {
                    kernel,
                    words,
                    len: ids.len(),
                    kept: count_ones(words),
                };
                Appender::after(&mut hits.seconds).extend(selection, ids, 1);
            }
        }
        let mirrored = arch.vectorize(
            #[inline(always)]
            || {
                hits.add_tallies(candidates.runs(), &columns.verdicts, &mut columns.totals);
                let (new, own) = (&hits.seconds[start..], self.system.own.len() as u32);
                match self.system.others.is_empty() {
                    true => new.len(),
                    false => new
                        .iter()
                        .map(|&id| u32::from(self.images.packing.local(id) < own))
                        .sum::<u32>() as usize,
                }
            },
        );
        candidates.clear();
        let kept = hits.seconds.len() - start;
        if !self.call.budget.charge(kept)? {
            hits.forget();
        }
        hits.count.pairs += kept;
        hits.count.mirrored += mirrored;
        Ok(())
    }

    /// Returns how many it keeps.
    fn apply_rule(
        &self,
        view: View,
        candidates: &Candidates,
        columns: &mut Columns,
        moves: &mut [Move],
    ) -> usize {
        let (system, packing, arch) = (self.system, self.images.packing, self.call.arch);
        let (ids, are_keys) = (candidates.seconds(), view.keys_suffice());
        let are_shapes =
            system.cell.is_none() && system.shape(0) == 0 && system.others.start == system.own.end;
        let Columns {
            firsts,
            shapes,
            verdicts,
            ..
        } = columns;
        arch.vectorize(
            #[inline(always)]
            || {
                match are_keys {
                    true => expand(candidates, firsts, |local| {
                        view.keys.get(system.shape(local) as usize).unwrap_or(0)
                    }),
                    false => expand(candidates, firsts, |local| system.shape(local)),
                }
                if !are_shapes {
                    for (shape, &id) in shapes.iter_mut().zip(ids) {
                        *shape = system.shape(packing.local(id));
                    }
                }
            },
        );
        let seconds = if are_shapes {
            ids
        } else {
            &shapes[..ids.len()]
        };
        let batch = Batch::of_rows(are_keys, &firsts[..ids.len()], Column::new(seconds, 0));
        (arch.kernel().filter(&view, &batch, verdicts, moves))
            .expect("the search finds only shapes of the table")
    }

    /// Whether some verdicts of the rule are not the job's: forced pairs have jobs of their own, and bonds may
    /// spare all but the nearest image.
    fn has_exceptions(&self, view: View) -> bool {
        !view.keys_suffice()
            && !self.is_forced
            && (view.table.forced.is_in_use() || self.exclude_nearest_only)
    }

    fn apply_exceptions(
        &self,
        view: View,
        candidates: &Candidates,
        columns: &mut Columns,
    ) -> Result<()> {
        if !self.has_exceptions(view) {
            return Ok(());
        }
        expand(candidates, &mut columns.firsts, |local| local);
        let (table, ids, mut block) = (view.table, candidates.seconds(), Block::new());
        for (start, word) in (0..ids.len()).step_by(WORD).zip(&mut columns.verdicts) {
            let pair = |bit: usize| [columns.firsts[start + bit], ids[start + bit]];
            let (kept, dropped) = (*word, !*word & low_bits(WORD.min(ids.len() - start)));
            for bit in set_bits(if table.forced.is_in_use() { kept } else { 0 }) {
                let [a, b] = pair(bit).map(|id| self.shape(id));
                *word ^= u64::from(table.forced.contains(&table.ids, a, b)) << bit;
            }
            for bit in set_bits(if self.exclude_nearest_only {
                dropped
            } else {
                0
            }) {
                let [a, b] = pair(bit).map(|id| self.shape(id));
                if view.test_unbonded(a, b) == Some(true) {
                    *word |= u64::from(!self.is_nearest_image(&mut block, pair(bit))?) << bit;
                }
            }
        }
        Ok(())
    }

    fn is_nearest_image(&self, block: &mut Block, pair: [u32; 2]) -> Result<bool> {
        self.measure(block, [pair].into_iter())?;
        let mut points = [[0.0; 3]; 2];
        let mut slots = points.iter_mut();
        (self.system).for_each_point(
            [block.firsts[0], block.seconds[0]].into_iter(),
            |_, point| slots.next().into_iter().for_each(|slot| *slot = point),
        );
        Ok((self.images.lattice).is_nearest(sub(points[1], points[0]), square(block.vectors[0])))
    }

    /// Drops the pairs that are not within their cutoff after all.
    fn decide_close_calls(&self, candidates: &Candidates, columns: &mut Columns) -> Result<()> {
        expand(candidates, &mut columns.firsts, |local| local);
        let mut block = Block::new();
        for stretch in candidates.doubted() {
            for start in stretch.clone().step_by(BLOCK) {
                let places = start..stretch.end.min(start + BLOCK);
                let pairs = columns.firsts[places.clone()]
                    .iter()
                    .zip(&candidates.seconds()[places.clone()]);
                self.measure(&mut block, pairs.map(|(&first, &id)| [first, id]))?;
                for (at, is_near) in places.zip(block.verdicts(self.system)) {
                    columns.verdicts[at / WORD] &= !(u64::from(!is_near) << (at % WORD));
                }
            }
        }
        Ok(())
    }

    fn measure(
        &self,
        block: &mut Block,
        pairs: impl ExactSizeIterator<Item = [u32; 2]>,
    ) -> Result<()> {
        block.fill(self.images, pairs);
        block.unwrap(self.system, self.images, false)?;
        block.measure(self.system, self.images);
        Ok(())
    }
}

impl Columns {
    fn reserve(&mut self, len: usize) -> Result<()> {
        if len + PAD > self.firsts.len() {
            resize(&mut self.shapes, len, "the search")?;
            resize(&mut self.totals, len.div_ceil(WORD), "the search")?;
            resize(&mut self.firsts, len + PAD, "the search")?;
        }
        resize(&mut self.verdicts, len.div_ceil(WORD), "the search")
    }

    fn keep_all(&mut self, len: usize) {
        for (word, start) in self.verdicts.iter_mut().zip((0..len).step_by(WORD)) {
            *word = low_bits(WORD.min(len - start));
        }
    }
}

/// Writes something of each candidate's first shape.
#[inline(always)]
fn expand(candidates: &Candidates, column: &mut [u32], value: impl Fn(u32) -> u32) {
    let mut start = 0;
    for run in candidates.runs() {
        spread(column, start, run.end as usize, value(run.first));
        start = run.end as usize;
    }
}
