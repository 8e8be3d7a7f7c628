//! A step in which little has changed: the index follows the movers and the edits.
//!
//! Shapes that were edited or that leap are *singled out*. Each is searched for where it was, under the old rule,
//! and taken out of the index. Then the others [move](super::motion). Then each is searched for where it is, under
//! the new rule, and put back.

use std::cmp::Ordering;
use std::ops::ControlFlow::{Break, Continue};

use super::index::Index;
use super::loops::Loops;
use super::motion::Motion;
use super::node::{Aabb, WIDTH};
use super::profile::Profile;
use super::scene::{Delta, Scene};
use super::{Pair, ordered, push};
use crate::error::resize;
use crate::find::real::Real;
use crate::{FilterTable, Result};

/// The memory of such steps.
pub(super) struct Follower<T, const N: usize> {
    motion: Motion<T, N>,
    singles: Vec<u32>,
    /// The singles' pairs before and after.
    pairs: [Vec<Pair>; 2],
}

pub(super) struct Step<'a, T, const N: usize> {
    pub loops: &'a dyn Loops<T, N>,
    pub index: &'a mut Index<T, N>,
    pub scene: &'a Scene<T, N>,
    pub table: &'a FilterTable,
    pub boxes: [&'a [T]; 2],
    pub delta: &'a Delta,
    /// Past so many tests, a search from nothing would be faster.
    pub budget: usize,
    pub effort: Effort,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Effort {
    pub tests: usize,
    /// The shapes that were searched for.
    pub searches: usize,
    /// Those that were put into another leaf.
    pub insertions: usize,
}

impl<T: Real, const N: usize> Follower<T, N> {
    /// Adds the pairs that ended and those that began, and returns whether it has got to the end. If not, or after
    /// an error, the index is of no more use.
    pub fn step(&mut self, step: &mut Step<T, N>, changes: &mut [Vec<Pair>; 2]) -> Result<bool> {
        let (scene, table) = (step.scene, step.table);
        self.single_out(step)?;
        resize(&mut step.index.slots, table.len(), "the tracker")?;
        let [before, after] = &mut self.pairs;
        for &shape in self.singles.iter().filter(|&&shape| scene.has(shape)) {
            step.index.remove(shape);
            if !step.search(&scene.table, shape, scene.aabb(shape), before)? {
                return Ok(false);
            }
        }

        let budget = step.budget - step.effort.tests;
        let Some(tests) = step
            .loops
            .step(step.index, &mut self.motion, table, budget, changes)?
        else {
            return Ok(false);
        };
        step.effort.tests += tests;
        step.effort.searches += self.motion.movers();
        let view = table.view();
        for pairs in &mut *changes {
            pairs.retain(|&[a, b]| view.test(a as usize, b as usize) == Some(true));
        }
        for &shape in &self.motion.strays {
            let aabb = Aabb::read(step.boxes, shape);
            step.index.remove(shape);
            if !step.insert(shape, aabb)? {
                return Ok(false);
            }
        }

        for &shape in self
            .singles
            .iter()
            .filter(|&&shape| !table.is_removed(shape as usize))
        {
            let aabb = match step.delta.movers.binary_search(&shape) {
                Ok(_) => Aabb::read(step.boxes, shape),
                Err(_) => scene.aabb(shape),
            };
            if !step.search(table, shape, aabb, after)? || !step.insert(shape, aabb)? {
                return Ok(false);
            }
        }
        let is_new = |pair: Pair| pair.into_iter().any(|shape| scene.is_new(table, shape));
        add_differences(&mut self.pairs, is_new, changes).map(|()| true)
    }

    fn single_out(&mut self, step: &Step<T, N>) -> Result<()> {
        self.motion.clear();
        self.singles.clear();
        self.pairs.iter_mut().for_each(Vec::clear);
        let Delta { movers, edited, .. } = step.delta;
        edited
            .iter()
            .try_for_each(|&shape| push(&mut self.singles, shape))?;
        for &shape in movers
            .iter()
            .filter(|shape| edited.binary_search(shape).is_err())
        {
            if !self.motion.admit(
                step.index,
                shape,
                step.scene.aabb(shape),
                Aabb::read(step.boxes, shape),
            )? {
                push(&mut self.singles, shape)?;
            }
        }
        Ok(())
    }
}

impl<T: Real, const N: usize> Step<'_, T, N> {
    /// Adds the kept pairs of a shape that is not in the index. Returns whether the budget has lasted.
    fn search(
        &mut self,
        table: &FilterTable,
        shape: u32,
        aabb: Aabb<T, N>,
        pairs: &mut Vec<Pair>,
    ) -> Result<bool> {
        let (view, mut result, mut overlaps) = (table.view(), Ok(()), 0);
        let profile = (!self.index.profiles.is_empty()).then(|| Profile::of(table, shape));
        let seeker = profile.as_ref().map(|profile| (profile, table));
        let tests = self.loops.overlap(self.index, aabb, seeker, &mut |other| {
            overlaps += 1;
            if view.test(shape as usize, other as usize) == Some(true) {
                result = push(pairs, ordered(shape, other));
            }
            if result.is_ok() {
                Continue(())
            } else {
                Break(())
            }
        });
        self.effort.tests += tests + overlaps;
        self.effort.searches += 1;
        result.map(|()| self.effort.tests <= self.budget)
    }

    /// Returns whether there was room.
    fn insert(&mut self, shape: u32, aabb: Aabb<T, N>) -> Result<bool> {
        if !self.index.has_room() {
            return Ok(false);
        }
        let home = self.index.slots[shape as usize] / WIDTH as u32;
        self.effort.insertions += usize::from(self.index.insert(self.table, shape, aabb)? != home);
        Ok(true)
    }
}

/// Adds the pairs that only one list has, and those that both have but of which a shape `is_new`.
fn add_differences(
    lists: &mut [Vec<Pair>; 2],
    is_new: impl Fn(Pair) -> bool,
    [ended, began]: &mut [Vec<Pair>; 2],
) -> Result<()> {
    for pairs in &mut *lists {
        pairs.sort_unstable_by_key(|&[a, b]| u64::from(a) << u32::BITS | u64::from(b));
    }
    let [mut before, mut after] = lists
        .each_ref()
        .map(|pairs| pairs.iter().copied().peekable());
    loop {
        let order = match (before.peek(), after.peek()) {
            (Some(old), Some(new)) => old.cmp(new),
            (Some(_), None) => Ordering::Less,
            (None, Some(_)) => Ordering::Greater,
            (None, None) => return Ok(()),
        };
        let (old, new) = (
            before.next_if(|_| order.is_le()),
            after.next_if(|_| order.is_ge()),
        );
        if order.is_ne() || old.is_some_and(&is_new) {
            old.into_iter().try_for_each(|pair| push(ended, pair))?;
            new.into_iter().try_for_each(|pair| push(began, pair))?;
        }
    }
}

impl<T, const N: usize> Default for Follower<T, N> {
    fn default() -> Self {
        Self {
            motion: Motion::default(),
            singles: Vec::new(),
            pairs: Default::default(),
        }
    }
}
