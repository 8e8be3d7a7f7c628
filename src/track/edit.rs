//! Inserting shapes into the index and removing them, as in an R-tree.

use std::array::from_fn;

use super::index::{Index, LEAF, Link, MAX_DEPTH, NO_SLOT};
use super::node::{Aabb, Block, WIDTH};
use super::profile::Profile;
use crate::bitmask::set_bits;
use crate::error::reserve;
use crate::find::real::Real;
use crate::find::spread::sort_few;
use crate::{FilterTable, Result};

/// Growing a child by a length is as bad as its being this much larger. So a shape joins the ground only if
/// no smaller node is near.
const GROWTH: f64 = 8.0;

impl<T: Real, const N: usize> Index<T, N> {
    /// Whether another shape is sure to fit.
    pub fn has_room(&self) -> bool {
        self.depth < MAX_DEPTH
    }

    /// Returns the leaf that it has chosen.
    pub fn insert(&mut self, table: &FilterTable, shape: u32, aabb: Aabb<T, N>) -> Result<u32> {
        let profile = (!self.profiles.is_empty()).then(|| Profile::of(table, shape));
        let mut node = self.root;
        loop {
            if let Some(profile) = profile {
                self.profiles[node as usize] = self.profiles[node as usize].merge(profile);
            }
            let link = self.links[node as usize];
            if link.is_leaf {
                let size = self.aabb(link.parent).size().into() as f32;
                self.links[node as usize].usual_size = size;
                return self.add(node, aabb, shape).map(|()| node);
            }
            let lane = self.best_child(
                node,
                aabb,
                profile.as_ref().filter(|_| link.is_selective),
                table,
            );
            let parent = &mut self.nodes[node as usize];
            parent.boxes.set(lane, parent.boxes.get(lane).union(aabb));
            node = parent.children[lane] & !LEAF;
        }
    }

    pub fn remove(&mut self, shape: u32) {
        let slot = self.slots[shape as usize];
        self.set_aabb(slot, Aabb([T::of(f64::NAN); N]));
        let mut node = slot as usize / WIDTH;
        self.links[node].used &= !(1 << (slot as usize % WIDTH));
        while self.links[node].parent != NO_SLOT {
            let (parent, bounds) = (self.links[node].parent, self.bounds(node as u32));
            if self.aabb(parent) == bounds {
                break;
            }
            self.set_aabb(parent, bounds);
            node = parent as usize / WIDTH;
        }
    }

    fn bounds(&self, node: u32) -> Aabb<T, N> {
        let boxes = &self.nodes[node as usize].boxes;
        (0..WIDTH).fold(Aabb::empty(), |bounds, lane| bounds.union(boxes.get(lane)))
    }

    fn best_child(
        &self,
        node: u32,
        aabb: Aabb<T, N>,
        profile: Option<&Profile>,
        table: &FilterTable,
    ) -> usize {
        let (used, node) = (self.links[node as usize].used, &self.nodes[node as usize]);
        let costs: [T; WIDTH] = from_fn(|lane| {
            let child = node.boxes.get(lane);
            child.size() + T::of(GROWTH) * (child.union(aabb).size() - child.size())
        });
        let mut best = (u8::MAX, f64::INFINITY, 0);
        for lane in set_bits(used.into()) {
            let child = (node.children[lane] & !LEAF) as usize;
            let misfit = profile.map_or(0, |profile| self.profiles[child].misfit(profile, table));
            // That of an empty or an endless child is NaN.
            let cost = costs[lane].into().min(f64::INFINITY);
            if (misfit, cost) < (best.0, best.1) {
                best = (misfit, cost, lane);
            }
        }
        best.2
    }

    /// Gives a node another child, whose box its ancestors already cover. A full node is split.
    fn add(&mut self, node: u32, aabb: Aabb<T, N>, child: u32) -> Result<()> {
        let link = self.links[node as usize];
        if link.used != u16::MAX {
            self.attach(node, link.used.trailing_ones() as usize, aabb, child);
            return Ok(());
        }
        let full = self.nodes[node as usize];
        let mut children = [(aabb, child); WIDTH + 1];
        for (lane, child) in children[..WIDTH].iter_mut().enumerate() {
            *child = (full.boxes.get(lane), full.children[lane]);
        }
        let middle = |(aabb, _): &(Aabb<T, N>, u32), axis| aabb.middle(axis).max(f64::MIN);
        let range = |axis| {
            let middles = children.iter().map(|child| middle(child, axis));
            (middles.clone().fold(f64::MIN, f64::max) - middles.fold(f64::MAX, f64::min)).max(0.0)
        };
        let axis = (1..N / 2).fold(0, |widest, axis| {
            if range(axis) > range(widest) {
                axis
            } else {
                widest
            }
        });
        // Adding 0 makes both zeros equal, as backends may differ in which one a bound gets.
        sort_few(&mut children, |a, b| {
            (middle(a, axis) + 0.0).total_cmp(&(middle(b, axis) + 0.0))
        });

        let sibling = self.push_like(node, Link { used: 0, ..link })?;
        (
            self.nodes[node as usize].boxes,
            self.links[node as usize].used,
        ) = (Block::unused(), 0);
        let (first, second) = children.split_at(WIDTH / 2);
        let [own, other] = [(node, first), (sibling, second)].map(|(node, children)| {
            for (lane, &(aabb, child)) in children.iter().enumerate() {
                self.attach(node, lane, aabb, child);
            }
            let bounds = self.bounds(node);
            self.links[node as usize].usual_size = bounds.size().into() as f32;
            bounds
        });
        if link.parent == NO_SLOT {
            self.root = self.push_like(node, Link { used: 0, ..link })?;
            self.depth += 1;
            self.attach(self.root, 0, own, node);
        }
        let parent = self.links[node as usize].parent;
        self.set_aabb(parent, own);
        self.add(parent / WIDTH as u32, other, self.as_child(sibling))
    }

    /// A new node with the profile of `node`.
    fn push_like(&mut self, node: u32, link: Link) -> Result<u32> {
        if let Some(&profile) = self.profiles.get(node as usize) {
            reserve(&mut self.profiles, self.nodes.len() + 1, "the tracker")?;
            self.profiles.push(profile);
        }
        self.push_node(link)
    }
}
