//! The overlaps that begin and end as shapes move a little.
//!
//! No pair is stored. A leaf with a mover keeps its boxes as they were beside those as they are, and a change is
//! where two masks of overlaps differ. Movers are taken leaf by leaf, so one descent serves several.

use std::hint::select_unpredictable;
use std::ops::ControlFlow::{Break, Continue};

use super::index::{Index, MAX_PENDING, NO_SLOT};
use super::node::{Aabb, Block, WIDTH};
use super::{Pair, ordered, push};
use crate::arch::Floats;
use crate::arch::hint::{prefetch, prefetch_item};
use crate::bitmask::set_bits;
use crate::find::real::Real;
use crate::{FilterTable, Result};

/// A leaf that has grown by this factor gives up a shape.
const STRETCH: f32 = 1.3;
/// The leaves that are asked for before they are needed.
const AHEAD: usize = 12;

/// The memory of one step.
pub(super) struct Motion<T, const N: usize> {
    /// Each mover's slot, above the place of its new box. In the order of the tree, one leaf's search leaves the next
    /// one's nodes in the cache.
    order: Vec<u64>,
    boxes: Vec<Aabb<T, N>>,
    /// The leaves that have movers, each with the box around their moves.
    leaves: Vec<(u32, Aabb<T, N>)>,
    /// Their boxes before the step.
    before: Vec<Block<T, N>>,
    /// Pairs of a leaf with movers and one that they may meet.
    meetings: Vec<[u32; 2]>,
    /// The nodes whose box waits to be computed again.
    stale: Vec<u32>,
    /// Shapes that have left the others of their leaf behind.
    pub strays: Vec<u32>,
}

impl<T: Real, const N: usize> Motion<T, N> {
    pub fn clear(&mut self) {
        self.order.clear();
        self.boxes.clear();
        self.leaves.clear();
        self.before.clear();
        self.stale.clear();
        self.strays.clear();
    }

    /// Takes a shape among the movers, unless its move would stretch its leaf over much of the scene.
    #[inline]
    pub fn admit(
        &mut self,
        index: &Index<T, N>,
        shape: u32,
        from: Aabb<T, N>,
        to: Aabb<T, N>,
    ) -> Result<bool> {
        let slot = index.slots[shape as usize];
        let is_leap = (from.union(to).size() - from.size()).into()
            > index.links[slot as usize / WIDTH].usual_size.into();
        if !is_leap {
            push(
                &mut self.order,
                u64::from(slot) << u32::BITS | self.boxes.len() as u64,
            )?;
            push(&mut self.boxes, to)?;
        }
        Ok(!is_leap)
    }

    pub fn movers(&self) -> usize {
        self.order.len()
    }

    /// Moves the shapes, and makes each node cover its own as they were and as they are.
    #[inline(always)]
    pub fn refit<S: Floats<T>>(&mut self, simd: S, index: &mut Index<T, N>) -> Result<()> {
        self.order.sort_unstable();
        let leaf_of = |key: u64| (key >> u32::BITS) as usize / WIDTH;
        let mut done = 0;
        for movers in self.order.chunk_by(|&a, &b| leaf_of(a) == leaf_of(b)) {
            done += movers.len();
            if let Some(&later) = self.order.get(done + AHEAD) {
                index.prefetch(leaf_of(later) as u32);
                prefetch_item(index.links.as_ptr().wrapping_add(leaf_of(later)));
                prefetch_item(self.boxes.as_ptr().wrapping_add(later as u32 as usize));
            }
            if let Some(&soon) = self.order.get(done + AHEAD / 2) {
                index.prefetch(index.links[leaf_of(soon)].parent / WIDTH as u32);
            }
            let leaf = leaf_of(movers[0]);
            let (boxes, link) = (&mut index.nodes[leaf].boxes, &mut index.links[leaf]);
            let (mut bounds, mut reach) = (boxes.bounds(simd), Aabb::empty());
            link.before = self.before.len() as u32;
            push(&mut self.before, *boxes)?;
            let size = bounds.size().into() as f32;
            for &key in movers {
                let (lane, aabb) = (
                    (key >> u32::BITS) as usize % WIDTH,
                    self.boxes[key as u32 as usize],
                );
                reach = reach.union(boxes.get(lane)).union(aabb);
                boxes.set(lane, aabb);
                link.moved |= 1 << lane;
            }
            bounds = bounds.union(reach);
            link.usual_size = link.usual_size.min(size);
            let (parent, is_stretched) = (link.parent, size > STRETCH * link.usual_size);
            push(&mut self.leaves, (leaf as u32, reach))?;
            if is_stretched {
                push(&mut self.strays, farthest_mover(index, leaf))?;
            }
            Self::set_bounds(index, parent, bounds, &mut self.stale)?;
        }
        let mut next = 0;
        while let Some(&node) = self.stale.get(next) {
            next += 1;
            index.links[node as usize].is_stale = false;
            let (parent, bounds) = (
                index.links[node as usize].parent,
                index.nodes[node as usize].boxes.bounds(simd),
            );
            if parent != NO_SLOT && index.aabb(parent) != bounds {
                Self::set_bounds(index, parent, bounds, &mut self.stale)?;
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn set_bounds(
        index: &mut Index<T, N>,
        slot: u32,
        bounds: Aabb<T, N>,
        stale: &mut Vec<u32>,
    ) -> Result<()> {
        index.set_aabb(slot, bounds);
        match std::mem::replace(&mut index.links[slot as usize / WIDTH].is_stale, true) {
            true => Ok(()),
            false => push(stale, slot / WIDTH as u32),
        }
    }

    /// Adds the pairs of boxes that have ceased to overlap, and those that have begun to. Returns the number of its
    /// tests, or gives up with `None` past `budget`.
    #[inline(always)]
    pub fn changes<S: Floats<T>>(
        &mut self,
        simd: S,
        index: &mut Index<T, N>,
        table: &FilterTable,
        budget: usize,
        changes: &mut [Vec<Pair>; 2],
    ) -> Result<Option<usize>> {
        let (pending, mut tests) = (&mut [0; MAX_PENDING], 0);
        // A batch of descents comes first, so that the leaves that they find are all on their way at once.
        for (batch, leaves) in self.leaves.chunks(AHEAD).enumerate() {
            self.meetings.clear();
            for (at, &(leaf, reach)) in (batch * AHEAD..).zip(leaves) {
                prefetch(&raw const self.before[at], 1);
                let (seeker, mut result) = (
                    index
                        .profiles
                        .get(leaf as usize)
                        .map(|profile| (profile, table)),
                    Ok(()),
                );
                let nodes = index.descend(
                    simd,
                    reach,
                    seeker,
                    pending,
                    #[inline(always)]
                    |other| {
                        prefetch_item(index.links.as_ptr().wrapping_add(other));
                        if let Err(error) = push(&mut self.meetings, [leaf, other as u32]) {
                            result = Err(error);
                            return Break(());
                        }
                        Continue(())
                    },
                );
                tests += result.map(|()| nodes)?;
            }
            for &leaves in &self.meetings {
                tests += self.compare(simd, index, leaves.map(|leaf| leaf as usize), changes)?;
                if tests > budget {
                    return Ok(None);
                }
            }
            if tests > budget {
                return Ok(None);
            }
        }
        (self.leaves.iter()).for_each(|&(leaf, _)| index.links[leaf as usize].moved = 0);
        Ok(Some(tests))
    }

    /// Adds the changes between the movers of one leaf and the shapes of another, and returns the number of its tests.
    #[inline(always)]
    fn compare<S: Floats<T>>(
        &self,
        simd: S,
        index: &Index<T, N>,
        [leaf, other_leaf]: [usize; 2],
        changes: &mut [Vec<Pair>; 2],
    ) -> Result<usize> {
        let (own, own_link) = (&index.nodes[leaf], &index.links[leaf]);
        let (other, link) = (&index.nodes[other_leaf], &index.links[other_leaf]);
        let own_before = &self.before[own_link.before as usize];
        let before = select_unpredictable(
            link.moved == 0,
            Some(&other.boxes),
            self.before.get(link.before as usize),
        );
        let (before, mut near, mut tests) =
            (before.unwrap_or(&other.boxes), u64::from(own_link.moved), 0);
        if near.count_ones() > 2 {
            let bounds = index.aabb(link.parent).splat(simd);
            near &= own.boxes.overlapping(simd, bounds) | own_before.overlapping(simd, bounds);
        }
        for lane in set_bits(near) {
            let was = before.overlapping(simd, own_before.get(lane).splat(simd));
            let is = other
                .boxes
                .overlapping(simd, own.boxes.get(lane).splat(simd));
            // Of two movers, the one in the lower slot reports.
            let earlier = (leaf * WIDTH + lane + 1)
                .saturating_sub(other_leaf * WIDTH)
                .min(WIDTH);
            let changed = (was ^ is) & !(u64::from(link.moved) & ((1 << earlier) - 1));
            tests += 1 + changed.count_ones() as usize;
            for other_lane in set_bits(changed) {
                let pair = ordered(
                    own.children[lane % WIDTH],
                    other.children[other_lane % WIDTH],
                );
                push(&mut changes[(is >> other_lane & 1) as usize], pair)?;
            }
        }
        Ok(tests)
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
            order: Vec::new(),
            boxes: Vec::new(),
            leaves: Vec::new(),
            before: Vec::new(),
            meetings: Vec::new(),
            stale: Vec::new(),
            strays: Vec::new(),
        }
    }
}
