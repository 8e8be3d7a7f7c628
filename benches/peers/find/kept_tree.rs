//! An engine that keeps its tree and its pairs, and looks only for the pairs of the shapes that moved.

use std::sync::Arc;

use anyhow::Result;
use pairsieve_workloads::{Boxes, Pair, PlainRule, SearchEntry};
use parry2d::bounding_volume::Aabb;
use parry2d::math::Vector;
use parry2d::partitioning::{Bvh, BvhBuildStrategy, BvhWorkspace};

use crate::{PARRY, keep_if};

/// About a quarter of a box's side.
const STEP: Vector = Vector::new(0.2, 0.2);

#[derive(Clone)]
struct KeptTree {
    tree: Bvh,
    moving: Vec<u32>,
    has_moved: Vec<bool>,
    /// The boxes that `moving` take in turns. The first are those of the scene.
    frames: [Vec<Aabb>; 2],
    rule: Arc<PlainRule>,
}

/// Adds both ways to update a tree in which `percent` of the boxes move at each step.
pub fn add(entry: &mut SearchEntry, boxes: &Boxes<2>, rule: PlainRule, percent: f32) -> Result<()> {
    let corners = boxes.lower.iter().zip(&boxes.upper);
    let mut leaves = Vec::from_iter(corners.map(|(&l, &u)| Aabb::new(l.into(), u.into())));
    // The boxes are in random order, after the ground.
    let count = (leaves.len() as f32 * percent / 100.0).round() as usize;
    let first = (leaves.len() - count).max(1);
    let now = leaves[first..].to_vec();
    for leaf in &mut leaves[first..] {
        *leaf = Aabb::new(leaf.mins + STEP, leaf.maxs + STEP);
    }
    let (mut tree, mut workspace) = (
        Bvh::from_leaves(BvhBuildStrategy::Binned, &leaves),
        BvhWorkspace::default(),
    );
    // A new leaf counts as changed until the second refit.
    (0..2).for_each(|_| tree.refit(&mut workspace));
    let mut queried = KeptTree {
        tree,
        moving: (first as u32..leaves.len() as u32).collect(),
        has_moved: (0..leaves.len()).map(|index| index >= first).collect(),
        frames: [now, leaves[first..].to_vec()],
        rule: Arc::new(rule),
    };
    let mut walked = queried.clone();
    entry.expect_moved(&queried.has_moved);
    entry.add_rival(&format!("{PARRY}, queried"), move |pairs| {
        queried.query(pairs)
    })?;
    entry.add_rival(&format!("{PARRY}, walked"), move |pairs| {
        walked.walk(&mut workspace, pairs)
    })
}

impl KeptTree {
    /// A query for each box that moved, as Box2D does it.
    fn query(&mut self, pairs: &mut Vec<Pair>) {
        let moves = || self.moving.iter().copied().zip(&self.frames[0]);
        moves().for_each(|(index, &leaf)| self.tree.insert(leaf, index));
        for (a, leaf) in moves() {
            for b in self.tree.intersect_aabb(leaf) {
                let is_first = !self.has_moved[b as usize] | (a < b);
                keep_if(is_first & self.rule.keeps(a, b), [a, b], pairs);
            }
        }
        self.frames.reverse();
    }

    /// One walk through the branches that changed, as Rapier does it.
    fn walk(&mut self, workspace: &mut BvhWorkspace, pairs: &mut Vec<Pair>) {
        for (&index, &leaf) in self.moving.iter().zip(&self.frames[0]) {
            // Any margin turns on the tracking of changes. This one is too small to grow a box.
            self.tree
                .insert_or_update_partially(leaf, index, f32::MIN_POSITIVE);
        }
        if 16 * self.moving.len() < self.has_moved.len() {
            self.tree.refit_partial(&[], &self.moving);
        } else {
            self.tree.refit(workspace);
        }
        self.tree
            .traverse_bvtt_single_tree::<true>(workspace, &mut |a, b| {
                keep_if(self.rule.keeps(a, b), [a, b], pairs);
            });
        self.frames.reverse();
    }
}
