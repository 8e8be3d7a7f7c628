//! Leaving out shapes that overlap but never collide.
//!
//! Where shapes crowd and a sample shows that the rule drops nearly all of their pairs, a node forgets the
//! near shapes that none of its own may collide with, and is split by the field that drops the most.

use std::cmp::Ordering;

use super::real::Real;
use super::search::{Node, Search, Spread, sample};
use super::stack::Stack;
use super::summary::{Bodies, Classes, Groups, Summary, Unforced, Worlds};
use crate::Result;

/// With fewer overlaps for each shape, filtering them is faster than avoiding them.
const CROWDED: f64 = 32.0;
const SAMPLES: usize = 32;
/// If the rule keeps this many of the samples, the dropped pairs cost about as much as the kept ones.
const ENOUGH_KEPT: usize = 4;
/// The levels without pruning after it has gained nothing.
const REST: u8 = 3;

impl<T: Real> Search<'_, T> {
    /// Prunes a node, and returns whether it is to be split by a field: as marked, or by world.
    pub fn prune(&self, stack: &mut Stack, node: &mut Node<T>, spread: &Spread) -> Result<bool> {
        let (len, near) = (node.shapes.len, node.near.len);
        if node.rest > 0 || spread.overlap * ((len + near) as f64) < CROWDED {
            node.rest = node.rest.saturating_sub(1);
            return Ok(false);
        }
        let pairs = || self.sample_pairs(stack, node);
        let is_kept = |&[a, b]: &[usize; 2]| self.judge.view.test(a, b) == Some(true);
        if pairs().filter(is_kept).nth(ENOUGH_KEPT - 1).is_some() {
            node.rest = REST;
            return Ok(false);
        }
        let bodies = if self.judge.bonds_are_nearest {
            0
        } else {
            self.votes::<Unforced<Bodies>>(pairs())
        };
        let ways: [(usize, Way<Self, T>); 4] = [
            (
                self.votes::<Unforced<Classes>>(pairs()),
                Self::prune_by::<Unforced<Classes>>,
            ),
            (
                self.votes::<Unforced<Groups>>(pairs()),
                Self::prune_by::<Unforced<Groups>>,
            ),
            (bodies, Self::prune_by::<Unforced<Bodies>>),
            (self.votes::<Worlds>(pairs()), Self::prune_by_world),
        ];
        // Parts that lie in the same place are each searched against all near shapes, so only a node whose
        // own shapes crowd is split by a field.
        let may_split = spread.overlap * len as f64 >= CROWDED;
        let splits = match ways.into_iter().max_by_key(|&(votes, _)| votes) {
            Some((1.., way)) => way(self, stack, node, may_split)?,
            _ => false,
        };
        if !splits && node.near.len >= near / 2 {
            node.rest = REST;
        }
        Ok(splits)
    }

    /// Some of the pairs of shapes that a node would test.
    fn sample_pairs<'s>(
        &'s self,
        stack: &'s Stack,
        node: &Node<T>,
    ) -> impl Iterator<Item = [usize; 2]> + use<'s, T> {
        let (shapes, near) = (stack.ids::<T>(node.shapes), stack.ids::<T>(node.near));
        let (own, space) = (
            if node.is_inert { 0 } else { shapes.len() },
            self.judge.space,
        );
        (0..SAMPLES).filter_map(move |draw| {
            let other = sample(draw, 1, own + near.len());
            let other = if other < own {
                shapes.get(other)
            } else {
                near.get(other - own)
            };
            Some(
                [shapes[sample(draw, 0, shapes.len())], *other?]
                    .map(|id| space.shape(id.id()) as usize),
            )
        })
    }

    /// How many of `pairs` the fields of `S` drop.
    fn votes<S: Summary>(&self, pairs: impl Iterator<Item = [usize; 2]>) -> usize {
        let table = self.judge.view.table;
        pairs
            .filter(|&[a, b]| S::of(table, a).are_apart(&S::of(table, b), table))
            .count()
    }

    fn prune_by_world(
        &self,
        stack: &mut Stack,
        node: &mut Node<T>,
        may_split: bool,
    ) -> Result<bool> {
        node.is_by_world = may_split && self.is_by_world(stack, node);
        Ok(node.is_by_world
            || may_split && self.mark_shared(stack, node)
            || self.prune_by::<Worlds>(stack, node, may_split)?)
    }

    fn prune_by<S: Summary>(
        &self,
        stack: &mut Stack,
        node: &mut Node<T>,
        may_split: bool,
    ) -> Result<bool> {
        let (table, space) = (self.judge.view.table, self.judge.space);
        let own = |id: u32| S::of(table, id as usize);
        let Some(all) = stack
            .ids::<T>(node.shapes)
            .iter()
            .map(|id| own(id.id()))
            .reduce(S::merge)
        else {
            return Ok(false);
        };
        node.is_inert |= all.are_apart(&all, table);
        self.mark_where(stack, node.near, |_, id| {
            !all.are_apart(&own(space.shape(id)), table)
        });
        let ([small, large], is_small) = self.loops.partition(stack, node.near)?;
        node.near = if is_small { small } else { large };
        if !is_small {
            stack.top = small.start;
        }
        if !may_split || node.is_inert && node.near.len == 0 {
            return Ok(false);
        }

        // Mark the shapes below the median, or else those at it.
        let ids = stack.ids::<T>(node.shapes);
        let mut keys: [_; 15] =
            std::array::from_fn(|draw| own(ids[sample(draw, 0, ids.len())].id()).key());
        keys.sort_unstable();
        let median = keys[keys.len() / 2];
        let side = if keys[0] < median {
            Ordering::Less
        } else {
            Ordering::Equal
        };
        Ok(self.mark_where(stack, node.shapes, |_, id| {
            own(id).key().cmp(&median) == side
        }) < node.shapes.len)
    }
}

/// [`Search::prune_by`] for some field.
type Way<S, T> = fn(&S, &mut Stack, &mut Node<T>, bool) -> Result<bool>;
