//! Cloned worlds that lie in one place.
//!
//! Their shapes usually come world by world, and splits keep that order. Such a node needs no search for
//! its parts: each world is a run of its list, and no two of them meet.

use super::output::Output;
use super::real::Real;
use super::search::{Node, Search};
use super::stack::{List, Stack};
use crate::Result;

/// A node with more shapes is halved first, so that threads can share its worlds.
const ONE_BY_ONE: usize = 4096;

impl<T: Real> Search<'_, T> {
    /// Marks the shapes that are in every world, and returns whether a node has both those and others.
    pub fn mark_shared(&self, stack: &mut Stack, node: &Node<T>) -> bool {
        let ids = stack.ids::<T>(node.shapes);
        ids.iter().any(|id| self.world(id.id()) == 0)
            && self.mark_where(stack, node.shapes, |_, id| self.world(id) == 0) < node.shapes.len
    }

    /// Whether a node's shapes are in order of world, and so few are near that each world can take them all.
    pub fn is_by_world(&self, stack: &Stack, node: &Node<T>) -> bool {
        let ids = stack.ids::<T>(node.shapes);
        let (mut last, mut worlds) = (0, 0);
        for world in ids.iter().map(|id| self.world(id.id())) {
            if world < last.max(1) {
                return false;
            }
            (last, worlds) = (world, worlds + usize::from(world > last));
        }
        worlds > 1 && node.near.len <= 4 * ids.len() / worlds
    }

    /// Whether such a node still has more than one world.
    pub fn has_worlds(&self, stack: &Stack, node: &Node<T>) -> bool {
        let ids = stack.ids::<T>(node.shapes);
        self.world(ids[0].id()) != self.world(ids[ids.len() - 1].id())
    }

    /// Marks the first half of its worlds, unless it is small. Returns whether it has.
    pub fn mark_worlds(&self, stack: &mut Stack, node: &Node<T>) -> bool {
        let ids = stack.ids::<T>(node.shapes);
        if ids.len() <= ONE_BY_ONE {
            return false;
        }
        let middle = self.world(ids[ids.len() / 2].id());
        let count = match ids.partition_point(|id| self.world(id.id()) < middle) {
            0 => ids.partition_point(|id| self.world(id.id()) == middle),
            count => count,
        };
        let (len, lanes) = (ids.len(), self.loops.lanes());
        let mark = |start| ((1_u32 << count.saturating_sub(start).min(lanes)) - 1) as u16;
        stack.marks.clear();
        stack.marks.extend((0..len).step_by(lanes).map(mark));
        true
    }

    /// Searches each of its worlds alone.
    pub fn run_worlds(&self, stack: &mut Stack, node: &Node<T>, out: &mut Output) -> Result<()> {
        let (mut rest, top) = (node.shapes, stack.top);
        while let ids @ [first, ..] = stack.ids::<T>(rest) {
            let world = self.world(first.id());
            let is_in_world = |id: &&T| self.world(id.id()) == world;
            let len = ids.iter().take_while(is_in_world).count();
            let shapes = stack.duplicate::<T>(List { len, ..rest })?;
            let near = stack.duplicate::<T>(node.near)?;
            let mut one = self.root(stack, shapes, near);
            one.is_inert = node.is_inert;
            self.run(stack, one, out)?;
            (rest.start, rest.len, stack.top) = (rest.start + len, rest.len - len, top);
        }
        Ok(())
    }

    /// The code of a shape's world, which is 0 for every world.
    fn world(&self, shape: u32) -> u32 {
        let codes = self.judge.view.table.ids.codes();
        codes.map_or(0, |codes| codes[shape as usize][0])
    }
}
