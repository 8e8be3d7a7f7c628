//! The tracker's index: a tree of sixteen boxes to a node, and the descent that all of its searches share.
//!
//! A *slot* is a node's number times [`WIDTH`], plus a lane.

use std::ops::ControlFlow;

use super::node::{Aabb, Block, WIDTH};
use super::profile::Profile;
use crate::arch::Floats;
use crate::arch::hint::prefetch;
use crate::bitmask::set_bits;
use crate::error::reserve;
use crate::find::real::Real;
use crate::{FilterTable, Result};

/// Set in a child that is a leaf.
pub(super) const LEAF: u32 = 1 << 31;
/// The parent of the root.
pub(super) const NO_SLOT: u32 = u32::MAX;
/// No leaf lies deeper, so a descent needs no memory of its own.
pub(super) const MAX_DEPTH: usize = 24;
pub(super) const MAX_PENDING: usize = MAX_DEPTH * WIDTH;

#[derive(Clone, Copy)]
pub(super) struct Node<T, const N: usize> {
    pub boxes: Block<T, N>,
    /// The shapes of a leaf, or else the nodes below.
    pub children: [u32; WIDTH],
}

/// What a descent seldom reads of a node.
#[derive(Clone, Copy, Default)]
pub(super) struct Link {
    /// The slot that holds the node.
    pub parent: u32,
    /// A bit for each lane in use.
    pub used: u16,
    /// A bit for each of a leaf's shapes that moves in this step.
    pub moved: u16,
    /// Where the leaf's boxes from before this step are, if any moves.
    pub before: u32,
    /// The size that a leaf had when its shapes last lay well together.
    pub usual_size: f32,
    pub is_leaf: bool,
    /// Whether the rule may tell its children apart.
    pub is_selective: bool,
    /// Whether its box waits to be computed again.
    pub is_stale: bool,
}

pub(super) struct Index<T, const N: usize> {
    pub nodes: Vec<Node<T, N>>,
    pub links: Vec<Link>,
    /// One for each node, or none if the rule parts no shapes.
    pub profiles: Vec<Profile>,
    /// The slot of each shape.
    pub slots: Vec<u32>,
    /// It is never a leaf.
    pub root: u32,
    pub depth: usize,
}

/// The shapes that a search is for, if it may leave out what they cannot collide with.
pub(super) type Seeker<'a> = Option<(&'a Profile, &'a FilterTable)>;

impl<T: Real, const N: usize> Index<T, N> {
    pub fn push_node(&mut self, link: Link) -> Result<u32> {
        let len = self.nodes.len() + 1;
        reserve(&mut self.nodes, len, "the tracker")?;
        reserve(&mut self.links, len, "the tracker")?;
        self.nodes.push(Node {
            boxes: Block::unused(),
            children: [0; WIDTH],
        });
        self.links.push(link);
        Ok(len as u32 - 1)
    }

    /// Puts a shape in a lane of a leaf, or a node in that of another.
    #[inline]
    pub fn attach(&mut self, node: u32, lane: usize, aabb: Aabb<T, N>, child: u32) {
        let (slot, link) = (
            node * WIDTH as u32 + lane as u32,
            &mut self.links[node as usize],
        );
        link.used |= 1 << lane;
        match link.is_leaf {
            true => self.slots[child as usize] = slot,
            false => self.links[(child & !LEAF) as usize].parent = slot,
        }
        let node = &mut self.nodes[node as usize];
        node.boxes.set(lane, aabb);
        node.children[lane] = child;
    }

    /// A node as its parent holds it.
    pub fn as_child(&self, node: u32) -> u32 {
        node | if self.links[node as usize].is_leaf {
            LEAF
        } else {
            0
        }
    }

    #[inline(always)]
    pub fn aabb(&self, slot: u32) -> Aabb<T, N> {
        self.nodes[slot as usize / WIDTH]
            .boxes
            .get(slot as usize % WIDTH)
    }

    #[inline(always)]
    pub fn set_aabb(&mut self, slot: u32, aabb: Aabb<T, N>) {
        self.nodes[slot as usize / WIDTH]
            .boxes
            .set(slot as usize % WIDTH, aabb);
    }

    #[inline(always)]
    pub fn prefetch(&self, child: u32) {
        prefetch(
            self.nodes.as_ptr().wrapping_add((child & !LEAF) as usize),
            1,
        );
    }

    /// Visits the leaves that a box overlaps, and returns how many nodes and profiles it has tested.
    #[inline(always)]
    pub fn descend<S: Floats<T>>(
        &self,
        simd: S,
        aabb: Aabb<T, N>,
        seeker: Seeker,
        pending: &mut [u32; MAX_PENDING],
        mut visit: impl FnMut(usize) -> ControlFlow<()>,
    ) -> usize {
        let (aabb, mut len, mut tests) = (aabb.splat(simd), 1, 0);
        pending[0] = self.root;
        while len > 0 {
            (len, tests) = (len - 1, tests + 1);
            let number = pending[len];
            if number & LEAF != 0 {
                if visit((number & !LEAF) as usize).is_break() {
                    break;
                }
                continue;
            }
            let node = &self.nodes[number as usize];
            let seeker = seeker.filter(|_| self.links[number as usize].is_selective);
            for lane in set_bits(node.boxes.overlapping(simd, aabb)) {
                let child = node.children[lane % WIDTH];
                if let Some((profile, table)) = seeker {
                    tests += 1;
                    if profile.are_apart(&self.profiles[(child & !LEAF) as usize], table) {
                        continue;
                    }
                }
                self.prefetch(child);
                (pending[len], len) = (child, len + 1);
            }
        }
        tests
    }
}

impl<T, const N: usize> Default for Index<T, N> {
    fn default() -> Self {
        Self {
            nodes: Vec::new(),
            links: Vec::new(),
            profiles: Vec::new(),
            slots: Vec::new(),
            root: 0,
            depth: 0,
        }
    }
}
