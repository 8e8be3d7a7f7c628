//! Leaving out shapes that overlap but never collide.
//!
//! Where shapes crowd and a sample shows that the rule drops nearly all of their pairs, a node forgets the
//! near shapes that none of its own may collide with, and is split by the field that drops the most.
//! Worlds and forced pairs play no part here, as they have [jobs](super::jobs) of their own.

use super::partition::Parts;
use super::search::{Scratch, Search};
use super::spread::{Spread, sample};
use super::summary::{Bodies, Classes, Groups, Summary};
use super::tree::{MANY_NEAR, Node};
use crate::{FilterTable, Result};

/// With fewer overlaps for each shape, filtering them is faster than avoiding them.
pub(crate) const CROWDED: f64 = 32.0;
pub(crate) const SAMPLES: usize = 32;
/// If the rule keeps this many of the samples, the dropped pairs cost about as much as the kept ones.
pub(crate) const ENOUGH_KEPT: usize = 4;
/// The levels without pruning after it has gained nothing.
const BACKOFF: u8 = 3;

/// What pruning does with one field of the rule.
struct Field {
    drops: fn(&FilterTable, [usize; 2]) -> bool,
    narrow: fn(&Search, &FilterTable, &mut Scratch, &mut Node) -> Result<()>,
    split: fn(&Search, &FilterTable, &mut Scratch, &Node) -> Result<Option<Parts>>,
}

impl Field {
    /// Bodies come last, as they do not count if only the nearest image is excluded.
    const ALL: [Self; 3] = [
        Self::of::<Classes>(),
        Self::of::<Groups>(),
        Self::of::<Bodies>(),
    ];

    const fn of<S: Summary>() -> Self {
        Self {
            drops: |table, [a, b]| S::of(table, a).are_apart(&S::of(table, b), table),
            narrow: narrow::<S>,
            split: split::<S>,
        }
    }
}

impl Search<'_> {
    /// Takes from a node what cannot collide, and parts its shapes if that lets more be taken.
    pub(super) fn prune(
        &self,
        scratch: &mut Scratch,
        node: &mut Node,
        spread: &Spread,
    ) -> Result<Option<Parts>> {
        let Some(view) = self.view.filter(|_| !self.is_forced) else {
            return Ok(None);
        };
        let (len, near) = (node.shapes.len, node.near.len);
        // The spread knows nothing of near shapes that are much larger than the node's own.
        let is_crowded =
            spread.overlap * (len + near) as f64 >= CROWDED || near > MANY_NEAR.max(len);
        if node.backoff > 0 || !is_crowded {
            node.backoff = node.backoff.saturating_sub(1);
            return Ok(None);
        }
        let mut pairs = [[0; 2]; SAMPLES];
        let mut kept = 0;
        for (draw, pair) in pairs.iter_mut().enumerate() {
            *pair = self.sample_pair(scratch, node, draw);
            kept += usize::from(view.test(pair[0], pair[1]) == Some(true));
            if kept == ENOUGH_KEPT {
                node.backoff = BACKOFF;
                return Ok(None);
            }
        }

        let (table, mut best) = (view.table, None);
        for field in &Field::ALL[..Field::ALL.len() - usize::from(self.exclude_nearest_only)] {
            let votes = pairs
                .iter()
                .filter(|&&pair| (field.drops)(table, pair))
                .count();
            if votes > 0 && node.tests_per_shape() > 0 {
                (field.narrow)(self, table, scratch, node)?;
                best = best
                    .filter(|&(most, _)| most > votes)
                    .or(Some((votes, field)));
            }
        }
        // Parts that lie in the same place are each searched against all near shapes, so only a node whose
        // own shapes crowd is split by a field.
        let may_split = spread.overlap * len as f64 >= CROWDED && node.tests_per_shape() > 0;
        let parts = match best.filter(|_| may_split) {
            Some((_, field)) => (field.split)(self, table, scratch, node)?,
            None => None,
        };
        if parts.is_none() && node.near.len >= near / 2 {
            node.backoff = BACKOFF;
        }
        Ok(parts)
    }

    /// One of the pairs of shapes that a node would test.
    fn sample_pair(&self, Scratch { stack, .. }: &Scratch, node: &Node, draw: usize) -> [usize; 2] {
        let own = if node.has_own_pairs {
            node.shapes.len
        } else {
            0
        };
        let other = match sample(draw, 1, own + node.near.len) {
            at if at < own => stack.id(node.shapes, at),
            at => stack.id(node.near, at - own),
        };
        [
            stack.id(node.shapes, sample(draw, 0, node.shapes.len)),
            other,
        ]
        .map(|id| self.shape(id))
    }
}

fn narrow<S: Summary>(
    search: &Search,
    table: &FilterTable,
    scratch: &mut Scratch,
    node: &mut Node,
) -> Result<()> {
    let (Scratch { stack, marks, .. }, summary) = (scratch, |id| S::of(table, search.shape(id)));
    if let Some(all) = stack.ids(node.shapes).map(summary).reduce(S::merge) {
        node.has_own_pairs &= !all.are_apart(&all, table);
        node.near = marks.retain(&*search.loops, stack, node.near, |id| {
            !all.are_apart(&summary(id), table)
        })?;
    }
    Ok(())
}

fn split<S: Summary>(
    search: &Search,
    table: &FilterTable,
    scratch: &mut Scratch,
    node: &Node,
) -> Result<Option<Parts>> {
    let key = |id| S::of(table, search.shape(id)).key();
    (scratch.marks).split_by_key(&*search.loops, &mut scratch.stack, node.shapes, key)
}
