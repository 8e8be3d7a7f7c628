//! A step in which much has changed: the finder searches from nothing.
//!
//! No two lists are compared. A pair of the new list began if it did not hold before, and a pair of the old
//! list ended if it does not hold now.

use super::node::Aabb;
use super::scene::{Delta, Scene, set};
use super::{Pair, push};
use crate::bitmask::{WORD, set_bits};
use crate::find::real::Real;
use crate::{FilterTable, Finder, Outputs, Query, Result};

pub(super) struct Afresh<T> {
    pub finder: Finder,
    pub max_pairs: Option<usize>,
    /// The pairs of the last step, if that was of this kind.
    pairs: Vec<Pair>,
    pub has_pairs: bool,
    next: Vec<Pair>,
    /// The new boxes, if only some may be read from the caller.
    boxes: [Vec<T>; 2],
}

impl<T: Real> Afresh<T> {
    pub fn new(finder: Finder) -> Self {
        Self {
            finder,
            max_pairs: None,
            pairs: Vec::new(),
            has_pairs: false,
            next: Vec::new(),
            boxes: Default::default(),
        }
    }

    /// Adds the pairs that ended, and those that began.
    pub fn step<const N: usize>(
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
        }
        let is_edited = delta.has_new_rule || !delta.edited.is_empty();
        for (pairs, rule, boxes, changes) in [
            (&self.pairs, table, boxes, ended),
            (&self.next, &scene.table, scene.boxes(), began),
        ] {
            let overlap =
                |[a, b]: Pair| Aabb::<T, N>::read(boxes, a).overlaps(Aabb::read(boxes, b));
            let (view, is_old) = (rule.view(), |shape| !scene.is_new(table, shape));
            let holds = |pair @ [a, b]: Pair| {
                view.test(a as usize, b as usize) == Some(true)
                    && is_old(a)
                    && is_old(b)
                    && overlap(pair)
            };
            match is_edited {
                true => add_unless(pairs, holds, changes)?,
                false => add_unless(pairs, overlap, changes)?,
            }
        }
        std::mem::swap(&mut self.pairs, &mut self.next);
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

/// A word of verdicts comes first, so that no branch waits for a box to be fetched.
#[inline(always)]
fn add_unless(pairs: &[Pair], holds: impl Fn(Pair) -> bool, changes: &mut Vec<Pair>) -> Result<()> {
    for pairs in pairs.chunks(WORD) {
        let word = (pairs.iter().rev()).fold(0, |word, &pair| 2 * word + u64::from(!holds(pair)));
        set_bits(word).try_for_each(|bit| push(changes, pairs[bit]))?;
    }
    Ok(())
}
