//! A k-d tree that is walked as it is built, and never stored.
//!
//! A node holds some shapes, and the *near* ones outside it that they may meet. Splitting it parts its
//! shapes in two. The smaller part takes the larger among its near shapes, so each pair is tested once.

use super::geometry::Kind;
use super::loops::Leaf;
use super::partition::Parts;
use super::search::{Scratch, Search};
use super::spread::Spread;
use super::stack::{Bounds, List, Stack};
use crate::Result;

/// A node is a leaf if each of its shapes has only this many others to be tested against, on average.
const FEW_TESTS: usize = 72;
/// A node that has more is a leaf only with this many shapes.
const LEAF: usize = 48;
/// With more near shapes than this, a leaf is split further until its shapes are alike.
pub(super) const MANY_NEAR: usize = 512;

#[derive(Clone, Copy)]
pub(super) struct Node {
    pub shapes: List,
    /// Those of its shapes. A node that is sure to be a leaf may lack them.
    pub bounds: Bounds,
    pub near: List,
    /// Whether two of its shapes may be a kept pair.
    pub has_own_pairs: bool,
    /// Whether the split that made it took off only a few shapes.
    pub is_lopsided: bool,
    /// The levels until pruning is tried again, after it has gained nothing.
    pub backoff: u8,
}

impl Node {
    /// How many others each shape would be tested against, on average.
    pub fn tests_per_shape(&self) -> usize {
        self.near.len
            + if self.has_own_pairs {
                self.shapes.len / 2
            } else {
                0
            }
    }

    fn is_small(&self) -> bool {
        let len = self.shapes.len;
        len <= 1 || self.tests_per_shape() <= FEW_TESTS || len <= LEAF && self.near.len <= MANY_NEAR
    }
}

impl Search<'_> {
    /// The node of two lists, of which only the first has shapes that may meet each other.
    #[inline(always)]
    pub fn root(&self, stack: &mut Stack, [shapes, near]: [List; 2], has_own_pairs: bool) -> Node {
        let mut node = Node {
            shapes,
            bounds: Bounds::default(),
            near,
            has_own_pairs,
            is_lopsided: false,
            backoff: 0,
        };
        if !node.is_small() || near.len > FEW_TESTS && shapes.len > 1 {
            node.bounds = self.loops.bounds(stack, shapes);
            node.near = self.select(stack, &[near], near, &node.bounds);
        }
        node
    }

    /// Finds the pairs of a node. It recurs only on the smaller part, so at most 31 calls deep.
    pub fn walk(&self, scratch: &mut Scratch, node: &mut Node) -> Result<()> {
        while !node.is_small()
            && let Some(small) = &mut self.split_off(scratch, node)?
        {
            self.walk(scratch, small)?;
            scratch.stack.top = small.shapes.start;
        }
        self.scan(scratch, node)
    }

    /// Tests each shape of a node against all that it may meet.
    pub fn scan(&self, scratch: &mut Scratch, node: &Node) -> Result<()> {
        let Node {
            shapes,
            near,
            has_own_pairs,
            ..
        } = *node;
        if node.tests_per_shape() == 0 {
            return Ok(());
        }
        self.spend(scratch, shapes.len.saturating_mul(node.tests_per_shape()))?;
        scratch
            .candidates
            .reserve(shapes.len + near.len, self.frame.is_f32)?;
        let (leaf, mut next) = (
            Leaf {
                shapes,
                near,
                has_own_pairs,
            },
            0,
        );
        while next < shapes.len {
            next = (self.loops).scan(
                &mut scratch.stack,
                &leaf,
                next,
                &self.frame.limits,
                &mut scratch.candidates,
            );
            self.flush_if_full(scratch)?;
        }
        Ok(())
    }

    /// Splits off the smaller part of a node, unless it is a leaf. That part's lists are the top of the stack.
    pub fn split_off(&self, scratch: &mut Scratch, node: &mut Node) -> Result<Option<Node>> {
        let Some(parts @ Parts { small, large }) = self.divide(scratch, node)? else {
            return Ok(None);
        };
        self.spend(scratch, node.shapes.len + 2 * node.near.len)?;
        let stack = &mut scratch.stack;
        let others = &[node.near, large][..1 + usize::from(node.has_own_pairs)];
        let room = stack.push(others.iter().map(|list| list.len).sum())?;
        let bounds = self.loops.bounds(stack, small);
        let small = Node {
            shapes: small,
            near: self.select(stack, others, room, &bounds),
            bounds,
            is_lopsided: false,
            ..*node
        };
        let bounds = self.loops.bounds(stack, large);
        *node = Node {
            shapes: large,
            near: self.select(stack, &[node.near], node.near, &bounds),
            bounds,
            is_lopsided: !node.is_lopsided && parts.are_lopsided(),
            ..*node
        };
        Ok(Some(small))
    }

    /// Prunes a node and parts its shapes, by a field of the rule or else by place, unless it is a leaf.
    fn divide(&self, scratch: &mut Scratch, node: &mut Node) -> Result<Option<Parts>> {
        if node.is_small() {
            return Ok(None);
        }
        let spread = self.spread(&scratch.stack, node);
        if let Some(parts) = self.prune(scratch, node, &spread)? {
            return Ok(Some(parts));
        }
        if node.tests_per_shape() == 0 || node.shapes.len <= LEAF && spread.ratio <= 1.0 {
            return Ok(None);
        }
        let cut = spread.cut(&scratch.stack, node.shapes, &node.bounds, node.is_lopsided);
        (scratch
            .marks
            .split_at(&*self.loops, &mut scratch.stack, node.shapes, cut))
        .map(Some)
    }

    fn select(&self, stack: &mut Stack, from: &[List], to: List, bounds: &Bounds) -> List {
        self.loops
            .select(stack, from, to, bounds, &self.frame.limits)
    }

    pub fn spread(&self, stack: &Stack, node: &Node) -> Spread {
        let system = self.system;
        let diameter = if system.kind() == Kind::Point {
            2.0 * system.radius(0)
        } else {
            0.0
        };
        Spread::of(
            stack,
            node.shapes,
            &node.bounds,
            (system.kind(), system.axes()),
            diameter,
        )
    }
}
