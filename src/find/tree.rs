//! A k-d tree that is walked as it is built, and never stored.
//!
//! A node holds some shapes, and the *near* ones outside it that they may meet. Splitting it parts its
//! shapes in two. The smaller part takes the larger among its near shapes, so each pair is tested once.
//! A shape is split as a point with all of its coordinates, which parts boxes and spheres by size as well as
//! by place.

use super::geometry::Kind;
use super::loops::Leaf;
use super::partition::Parts;
use super::search::{Scratch, Search};
use super::stack::{Bounds, List, Stack};
use crate::Result;

/// A node is a leaf if each of its shapes has only this many others to be tested against, on average.
const FEW_TESTS: usize = 64;
/// A node that has more is a leaf only with this many shapes.
const LEAF: usize = 36;
/// With more near shapes than this, a leaf is split further until its shapes are alike.
pub(super) const MANY_NEAR: usize = 512;
/// A radius widens a node on both sides of every axis, so its range counts this many times.
const RADIUS_WEIGHT: f64 = 3.0;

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

/// How a node's shapes lie, for their size.
pub(super) struct Spread {
    /// The column in which they differ most.
    column: usize,
    /// By how many times their size they differ there.
    ratio: f64,
    /// About what share of them one of them overlaps.
    pub overlap: f64,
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
    pub fn root(&self, stack: &mut Stack, [shapes, near]: [List; 2], has_own_pairs: bool) -> Node {
        let mut node = Node {
            shapes,
            bounds: Bounds::default(),
            near,
            has_own_pairs,
            is_lopsided: false,
            backoff: 0,
        };
        if node.tests_per_shape() > FEW_TESTS {
            node.bounds = self.loops.bounds(stack, shapes);
            node.near = self.select(stack, &[near], near, &node.bounds);
        }
        node
    }

    /// Finds the pairs of a node. It recurs only on the smaller part, so at most 31 calls deep.
    pub fn walk(&self, scratch: &mut Scratch, mut node: Node) -> Result<()> {
        while let Some(small) = self.split_off(scratch, &mut node)? {
            self.walk(scratch, small)?;
            scratch.stack.top = small.shapes.start;
        }
        self.scan(scratch, &node)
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
        let Some(Parts { small, large }) = self.divide(scratch, node)? else {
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
            is_lopsided: !node.is_lopsided && small.shapes.len < node.shapes.len / 8,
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
        let (stack, column) = (&mut scratch.stack, spread.column);
        let (low, high) = (node.bounds.low[column], node.bounds.high[column]);
        // The middle of the range keeps nodes compact, and takes off a far or a huge shape at once. Where that
        // was lopsided, the next split is at a median, so that no scene makes the tree deep.
        let pivot = match node.is_lopsided {
            true => median(node.shapes.len, |at| stack.value(node.shapes, column, at)),
            false => (low / 2.0 + high / 2.0).max(low),
        };
        (scratch
            .marks
            .split_at(&*self.loops, stack, node.shapes, column, [pivot, high]))
        .map(Some)
    }

    fn select(&self, stack: &mut Stack, from: &[List], to: List, bounds: &Bounds) -> List {
        self.loops
            .select(stack, from, to, bounds, &self.frame.limits)
    }

    pub fn spread(&self, stack: &Stack, node: &Node) -> Spread {
        let (Bounds { low, high }, kind, axes) =
            (&node.bounds, self.system.kind(), self.system.axes());
        // Two equal infinities differ by NaN, which `max` ignores.
        let range = |column: usize| (high[column] - low[column]).max(0.0);
        let middle = |column| stack.value(node.shapes, column, node.shapes.len / 2);
        let widest = (0..kind.columns(axes))
            .map(range)
            .fold(0.0, f64::max)
            .min(f64::MAX);
        // Among shapes of no size, the widest range wins.
        let ratio = |range: f64, size: f64| {
            range / size.max(widest * 1e-30).clamp(f64::MIN_POSITIVE, f64::MAX)
        };
        let mut spread = Spread {
            column: 0,
            ratio: 0.0,
            overlap: 1.0,
        };
        let mut consider = |column, ratio| {
            if ratio > spread.ratio {
                (spread.column, spread.ratio) = (column, ratio);
            }
        };
        let mut overlap = 1.0;
        for axis in 0..axes {
            let (column, size) = match kind {
                Kind::Box if range(axes + axis) > range(axis) => {
                    (axes + axis, middle(axes + axis) - middle(axis))
                }
                Kind::Box => (axis, middle(axes + axis) - middle(axis)),
                Kind::Point => (axis, 2.0 * self.system.radius(0)),
                Kind::Sphere => (axis, 2.0 * middle(axes)),
            };
            let ratio = ratio(range(column), size);
            overlap /= (ratio / 2.0).max(1.0);
            consider(column, ratio);
        }
        if kind == Kind::Sphere {
            consider(axes, ratio(RADIUS_WEIGHT * range(axes), 2.0 * middle(axes)));
        }
        Spread { overlap, ..spread }
    }
}

/// One of an even but irregular sequence of places below `len`. The two `series` are unrelated.
pub(crate) fn sample(draw: usize, series: usize, len: usize) -> usize {
    // The fractional parts of the multiples of the golden ratio, and of the square root of 2.
    let step: u32 = [0x9e37_79b9, 0x6a09_e667][series];
    ((u64::from(step.wrapping_mul(draw as u32 + 1)) * len as u64) >> u32::BITS) as usize
}

/// The median of a sample of `len` values, of which there must be one.
pub(crate) fn median(len: usize, value: impl Fn(usize) -> f64) -> f64 {
    let mut values: [f64; 15] = std::array::from_fn(|draw| value(sample(draw, 0, len)));
    *values.select_nth_unstable_by(7, f64::total_cmp).1
}
