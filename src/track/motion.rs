//! The overlaps that begin and end as shapes move a little.
//!
//! No pair is stored. A leaf with a mover keeps its boxes as they were beside those as they are, and a change is
//! where two masks of overlaps differ. Movers are taken leaf by leaf, so one descent serves several.

use std::ops::ControlFlow::Continue;

use super::index::{Index, MAX_PENDING, NO_SLOT};
use super::node::{Aabb, Block, WIDTH};
use super::{Pair, ordered, push};
use crate::arch::Floats;
use crate::bitmask::set_bits;
use crate::find::real::Real;
use crate::{FilterTable, Result};

/// A leaf that has grown by this factor gives up a shape.
const STRETCH: f32 = 1.3;

/// The memory of one step.
pub(super) struct Motion<T, const N: usize> {
    /// The leaves that have movers.
    leaves: Vec<u32>,
    /// Their boxes before the step.
    before: Vec<Block<T, N>>,
    /// The nodes whose box waits to be computed again.
    stale: Vec<u32>,
    /// Shapes that have left the others of their leaf behind.
    pub strays: Vec<u32>,
}

impl<T: Real, const N: usize> Motion<T, N> {
    pub fn clear(&mut self) {
        self.leaves.clear();
        self.before.clear();
        self.stale.clear();
        self.strays.clear();
    }

    /// Whether a move would stretch a shape's leaf over much of the scene.
    #[inline]
    pub fn is_leap(index: &Index<T, N>, shape: u32, from: Aabb<T, N>, to: Aabb<T, N>) -> bool {
        let leaf = index.slots[shape as usize] / WIDTH as u32;
        index.prefetch(leaf);
        (from.union(to).size() - from.size()).into() > index.links[leaf as usize].usual_size.into()
    }

    #[inline]
    pub fn move_shape(
        &mut self,
        index: &mut Index<T, N>,
        shape: u32,
        aabb: Aabb<T, N>,
    ) -> Result<()> {
        let slot = index.slots[shape as usize];
        let (leaf, lane) = (slot as usize / WIDTH, slot as usize % WIDTH);
        let link = &mut index.links[leaf];
        if link.moved == 0 {
            link.before = self.before.len() as u32;
            push(&mut self.before, index.nodes[leaf].boxes)?;
            push(&mut self.leaves, leaf as u32)?;
        }
        link.moved |= 1 << lane;
        index.set_aabb(slot, aabb);
        Ok(())
    }

    /// Makes each node cover its shapes, as they were and as they are.
    #[inline(always)]
    pub fn refit<S: Floats<T>>(&mut self, simd: S, index: &mut Index<T, N>) -> Result<()> {
        // In the order of the tree, so that one leaf's search leaves the next one's nodes in the cache.
        self.leaves.sort_unstable();
        self.stale
            .try_reserve(self.leaves.len())
            .map_err(super::out_of_memory)?;
        self.stale.extend(&self.leaves);
        let mut next = 0;
        while let Some(&node) = self.stale.get(next) {
            next += 1;
            let link = &mut index.links[node as usize];
            let (parent, mut bounds) = (link.parent, index.nodes[node as usize].boxes.bounds(simd));
            link.is_stale = false;
            if link.is_leaf {
                let (size, before) = (
                    bounds.size().into() as f32,
                    &self.before[link.before as usize],
                );
                link.usual_size = link.usual_size.min(size);
                for lane in set_bits(link.moved.into()) {
                    bounds = bounds.union(before.get(lane));
                }
                if size > STRETCH * link.usual_size {
                    push(&mut self.strays, farthest_mover(index, node as usize))?;
                }
            }
            if parent != NO_SLOT && index.aabb(parent) != bounds {
                index.set_aabb(parent, bounds);
                if !std::mem::replace(&mut index.links[parent as usize / WIDTH].is_stale, true) {
                    push(&mut self.stale, parent / WIDTH as u32)?;
                }
            }
        }
        Ok(())
    }

    /// Adds the pairs of boxes that have ceased to overlap, and those that have begun to. Returns the number of its
    /// tests, or gives up with `None` past `budget`.
    #[inline(always)]
    pub fn changes<S: Floats<T>>(
        &self,
        simd: S,
        index: &mut Index<T, N>,
        table: &FilterTable,
        budget: usize,
        changes: &mut [Vec<Pair>; 2],
    ) -> Result<Option<usize>> {
        let (pending, mut tests) = (&mut [0; MAX_PENDING], 0);
        for &leaf in &self.leaves {
            let (leaf, index, mut result) = (leaf as usize, &*index, Ok(()));
            let (own, link) = (&index.nodes[leaf], index.links[leaf]);
            let (own_before, moved) = (&self.before[link.before as usize], u64::from(link.moved));
            let mut reach = Aabb::empty();
            for lane in set_bits(moved) {
                reach = reach.union(own_before.get(lane)).union(own.boxes.get(lane));
            }
            let seeker = index.profiles.get(leaf).map(|profile| (profile, table));
            let nodes = index.descend(
                simd,
                reach,
                seeker,
                pending,
                #[inline(always)]
                |number| {
                    let (other, link) = (&index.nodes[number], &index.links[number]);
                    let before = match link.moved {
                        0 => &other.boxes,
                        _ => &self.before[link.before as usize],
                    };
                    let mut near = moved;
                    if moved.count_ones() > 2 {
                        let bounds = index.aabb(link.parent).splat(simd);
                        near &= own.boxes.overlapping(simd, bounds)
                            | own_before.overlapping(simd, bounds);
                    }
                    for lane in set_bits(near) {
                        let was = before.overlapping(simd, own_before.get(lane).splat(simd));
                        let is = other
                            .boxes
                            .overlapping(simd, own.boxes.get(lane).splat(simd));
                        // Of two movers, the one in the lower slot reports.
                        let earlier = (leaf * WIDTH + lane + 1)
                            .saturating_sub(number * WIDTH)
                            .min(WIDTH);
                        tests += 1;
                        for changed in
                            set_bits((was ^ is) & !(u64::from(link.moved) & ((1 << earlier) - 1)))
                        {
                            let pair = ordered(
                                own.children[lane % WIDTH],
                                other.children[changed % WIDTH],
                            );
                            tests += 1;
                            if let Err(error) =
                                push(&mut changes[(is >> changed & 1) as usize], pair)
                            {
                                result = Err(error);
                            }
                        }
                    }
                    Continue(())
                },
            );
            tests += result.map(|()| nodes)?;
            if tests > budget {
                return Ok(None);
            }
        }
        (self.leaves.iter()).for_each(|&leaf| index.links[leaf as usize].moved = 0);
        Ok(Some(tests))
    }
}

fn farthest_mover<T: Real, const N: usize>(index: &Index<T, N>, leaf: usize) -> u32 {
    let (node, link) = (&index.nodes[leaf], &index.links[leaf]);
    let mut centre = [0.0; 3];
    for lane in set_bits(link.used.into()) {
        (0..N / 2).for_each(|axis| centre[axis] += node.boxes.get(lane).middle(axis));
    }
    let centre = centre.map(|sum| sum / f64::from(link.used.count_ones()));
    let mut farthest = (-1.0, link.moved.trailing_zeros() as usize);
    for lane in set_bits(link.moved.into()) {
        let aabb = node.boxes.get(lane);
        let distance = (0..N / 2).fold(0.0, |most, axis| {
            (aabb.middle(axis) - centre[axis]).abs().max(most)
        });
        if distance > farthest.0 {
            farthest = (distance, lane);
        }
    }
    node.children[farthest.1]
}

impl<T, const N: usize> Default for Motion<T, N> {
    fn default() -> Self {
        Self {
            leaves: Vec::new(),
            before: Vec::new(),
            stale: Vec::new(),
            strays: Vec::new(),
        }
    }
}
