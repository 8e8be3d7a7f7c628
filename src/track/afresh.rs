//! A step in which much has changed: the finder searches from nothing.
//!
//! No two lists are compared. A pair of the new list began if it did not hold before, and a pair of the old
//! list ended if it does not hold now.

use super::node::Aabb;
use super::scene::{Delta, Scene, set};
use super::{Pair, push};
use crate::arch::hint::{prefetch_ahead, prefetch_item};
use crate::bitmask::{WORD, set_bits};
use crate::error::reserve;
use crate::find::real::Real;
use crate::{FilterTable, Finder, Outputs, Query, Result};

pub(super) struct Afresh<T, const N: usize> {
    pub finder: Finder,
    pub max_pairs: Option<usize>,
    /// The pairs of the last step, if that was of this kind.
    pairs: Vec<Pair>,
    pub has_pairs: bool,
    next: Vec<Pair>,
    /// The boxes of the last step and of this one again, each in one piece. Pairs fetch them in no order.
    whole: [Vec<Aabb<T, N>>; 2],
    /// The new boxes, if only some may be read from the caller.
    boxes: [Vec<T>; 2],
}

impl<T: Real, const N: usize> Afresh<T, N> {
    pub fn new() -> Self {
        Self {
            finder: Finder::serial(),
            max_pairs: None,
            pairs: Vec::new(),
            has_pairs: false,
            next: Vec::new(),
            whole: Default::default(),
            boxes: Default::default(),
        }
    }

    /// Adds the pairs that ended, and those that began.
    pub fn step(
        &mut self,
        scene: &Scene<T, N>,
        table: &FilterTable,
        boxes: [&[T]; 2],
        delta: &Delta,
        [ended, began]: &mut [Vec<Pair>; 2],
    ) -> Result<()> {
        let mut boxes = [boxes[0], boxes[1]];
        if !delta.reads_all {
            scene.merge_into(boxes, &delta.movers, &mut self.boxes)?;
            boxes = [&self.boxes[0], &self.boxes[1]];
        }
        let query = Query::of_boxes(set::<T, N>(boxes));
        let query = self.max_pairs.map_or(query, |limit| query.max_pairs(limit));
        self.finder
            .find(Some(table), &query, Outputs::new().pairs(&mut self.next))?;
        if !self.has_pairs {
            find_pairs(
                &mut self.finder,
                scene,
                Outputs::new().pairs(&mut self.pairs),
            )?;
            join(scene.boxes(), &mut self.whole[0])?;
        }
        join(boxes, &mut self.whole[1])?;
        let [old, new] = &self.whole;
        let is_edited = delta.has_new_rule || !delta.edited.is_empty();
        for (pairs, rule, boxes, changes) in [
            (&self.pairs, table, new, ended),
            (&self.next, &scene.table, old, began),
        ] {
            let overlap = |[a, b]: Pair| boxes[a as usize].overlaps(boxes[b as usize]);
            let (view, is_old) = (rule.view(), |shape| !scene.is_new(table, shape));
            let holds = |pair @ [a, b]: Pair| {
                view.test(a as usize, b as usize) == Some(true)
                    && is_old(a)
                    && is_old(b)
                    && overlap(pair)
            };
            match is_edited {
                true => add_unless(pairs, boxes, holds, changes)?,
                false => add_unless(pairs, boxes, overlap, changes)?,
            }
        }
        std::mem::swap(&mut self.pairs, &mut self.next);
        self.whole.reverse();
        self.has_pairs = true;
        Ok(())
    }
}

/// The pairs of the last step. They were within the limit then, or have been reported since.
pub(super) fn find_pairs<T: Real, const N: usize>(
    finder: &mut Finder,
    scene: &Scene<T, N>,
    outputs: Outputs,
) -> Result<usize> {
    let query = Query::of_boxes(set::<T, N>(scene.boxes())).max_pairs(usize::MAX);
    finder.find(Some(&scene.table), &query, outputs)
}

fn join<T: Real, const N: usize>(
    [lower, upper]: [&[T]; 2],
    whole: &mut Vec<Aabb<T, N>>,
) -> Result<()> {
    whole.clear();
    reserve(whole, lower.len() / (N / 2), "the tracker")?;
    let corners = lower.chunks_exact(N / 2).zip(upper.chunks_exact(N / 2));
    whole.extend(corners.map(|(lower, upper)| Aabb::read([lower, upper], 0)));
    Ok(())
}

/// A word of verdicts comes first, so that no branch waits for a box to be fetched.
#[inline(always)]
fn add_unless<B>(
    pairs: &[Pair],
    boxes: &[B],
    holds: impl Fn(Pair) -> bool,
    changes: &mut Vec<Pair>,
) -> Result<()> {
    for (number, word) in pairs.chunks(WORD).enumerate() {
        prefetch_ahead(word.as_ptr(), WORD);
        let (later, mut bits) = (pairs.get((number + 2) * WORD..).unwrap_or_default(), 0);
        for (bit, &pair) in word.iter().enumerate() {
            for &shape in later.get(bit).into_iter().flatten() {
                prefetch_item(boxes.as_ptr().wrapping_add(shape as usize));
            }
            bits |= u64::from(!holds(pair)) << bit;
        }
        set_bits(bits).try_for_each(|bit| push(changes, word[bit]))?;
    }
    Ok(())
}
