//! The search: a k-d tree that is walked as it is built, and never stored.
//!
//! A node holds some shapes, and the *near* ones outside it that they may meet. Splitting it parts its
//! shapes in two. The smaller part takes the larger among its near shapes, so each pair is tested once.
//! A box is split as a point with a coordinate for each bound, which parts boxes by size as well as by place.

use super::loops::{Cutoff, Leaf, Loops};
use super::output::{Judge, Output};
use super::real::Real;
use super::stack::{Bounds, List, Stack};
use crate::Result;

/// A node is a leaf if each of its shapes has only this many others to be tested against, on average.
const FEW_TESTS: usize = 64;
/// A node that has more is a leaf only with this many shapes.
const LEAF: usize = 36;
/// With more near shapes than this, a leaf is split further until its shapes are alike.
const MANY_NEAR: usize = 512;

/// What a call searches for. All of its threads share it.
pub(super) struct Search<'a, T> {
    pub loops: &'a dyn Loops<T>,
    pub axes: usize,
    /// The coordinates of a shape.
    pub columns: usize,
    pub cutoff: Cutoff<T>,
    pub judge: &'a Judge<'a>,
}

#[derive(Clone, Copy)]
pub(super) struct Node<T> {
    pub shapes: List,
    pub bounds: Bounds<T>,
    pub near: List,
    /// Whether the rule drops every pair of two of its shapes.
    pub is_inert: bool,
    /// Whether its shapes come [world by world](super::worlds).
    pub is_by_world: bool,
    /// Whether the split that made it took off only a few shapes.
    pub is_lopsided: bool,
    /// The levels until pruning is tried again, after it has gained nothing.
    pub rest: u8,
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

/// One of an even but irregular sequence of places below `len`. The two `series` are unrelated.
pub(super) fn sample(draw: usize, series: usize, len: usize) -> usize {
    // The fractional parts of the multiples of the golden ratio, and of the square root of 2.
    let step: u32 = [0x9e37_79b9, 0x6a09_e667][series];
    ((u64::from(step.wrapping_mul(draw as u32 + 1)) * len as u64) >> u32::BITS) as usize
}

impl<T: Real> Search<'_, T> {
    pub fn root(&self, stack: &mut Stack, shapes: List, near: List) -> Node<T> {
        let bounds = self.loops.bounds(stack, shapes);
        let near = self
            .loops
            .select(stack, &[near], near, &bounds, self.cutoff.outer);
        Node {
            shapes,
            bounds,
            near,
            is_inert: false,
            is_by_world: false,
            is_lopsided: false,
            rest: 0,
        }
    }

    /// Finds the pairs of a node. It recurs only on the smaller part, so at most 31 calls deep.
    pub fn run(&self, stack: &mut Stack, mut node: Node<T>, out: &mut Output) -> Result<()> {
        while let Some(first) = self.split(stack, &mut node)? {
            self.run(stack, first, out)?;
            stack.top = first.shapes.start;
        }
        if node.is_by_world {
            return self.run_worlds(stack, &node, out);
        }
        let mut leaf = Leaf {
            keys: self.judge.view.keys,
            shapes: node.shapes,
            near: node.near,
            is_inert: node.is_inert,
            next: 0,
        };
        if node.is_inert && node.near.len == 0 {
            return Ok(());
        }
        out.candidates().reserve(node.shapes.len + node.near.len)?;
        while leaf.next < leaf.shapes.len {
            if let Some(start) = self
                .loops
                .scan(stack, &mut leaf, self.cutoff, out.candidates())
            {
                (out.candidates()).retain_from::<T>(start, |a, b| self.judge.space.are_near(a, b));
            }
            out.flush_if_full::<T>(self.judge)?;
        }
        Ok(())
    }

    /// Splits off the smaller part of a node, unless it is a leaf. That part's lists are the top of the stack.
    pub fn split(&self, stack: &mut Stack, node: &mut Node<T>) -> Result<Option<Node<T>>> {
        let len = node.shapes.len;
        node.is_by_world = node.is_by_world && self.has_worlds(stack, node);
        let is_leaf = !node.is_by_world && !self.mark_unless_leaf(stack, node)?;
        // That may just have found the shapes to be in order of world.
        if is_leaf || node.is_by_world && !self.mark_worlds(stack, node) {
            return Ok(None);
        }

        let ([small, large], _) = self.loops.partition(stack, node.shapes)?;
        let bounds = self.loops.bounds(stack, small);
        let parts_meet = !node.is_inert && !node.is_by_world;
        let others = &[node.near, large][..1 + usize::from(parts_meet)];
        let room = stack.push::<T>(others.iter().map(|list| list.len).sum())?;
        let near = self
            .loops
            .select(stack, others, room, &bounds, self.cutoff.outer);
        let first = Node {
            shapes: small,
            bounds,
            near,
            is_lopsided: false,
            ..*node
        };

        node.is_lopsided = !node.is_lopsided && small.len < len / 8;
        (node.shapes, node.bounds) = (large, self.loops.bounds(stack, large));
        node.near = self.loops.select(
            stack,
            &[node.near],
            node.near,
            &node.bounds,
            self.cutoff.outer,
        );
        Ok(Some(first))
    }

    /// Marks a node's shapes for a split, by a field or by place. Returns whether it has.
    fn mark_unless_leaf(&self, stack: &mut Stack, node: &mut Node<T>) -> Result<bool> {
        let (len, near) = (node.shapes.len, node.near.len);
        if len <= 1 || len / 2 + near <= FEW_TESTS || len <= LEAF && near <= MANY_NEAR {
            return Ok(false);
        }
        let spread = self.spread(stack, node);
        let is_marked = self.prune(stack, node, &spread)?;
        if node.is_inert && node.near.len == 0 || len <= LEAF && spread.ratio <= 1.0 && !is_marked {
            return Ok(false);
        } else if !is_marked {
            self.mark(stack, node, spread.column);
        }
        Ok(true)
    }

    fn spread(&self, stack: &Stack, node: &Node<T>) -> Spread {
        let Bounds { low, high } = &node.bounds;
        // Two equal infinities differ by NaN, which `max` ignores.
        let range = |column: usize| (high[column].into() - low[column].into()).max(0.0);
        let middle = |column| stack.column::<T>(node.shapes, column)[node.shapes.len / 2].into();
        let widest = (0..self.columns)
            .map(range)
            .fold(0.0, f64::max)
            .min(f64::MAX);
        let mut spread = Spread {
            column: 0,
            ratio: 0.0,
            overlap: 1.0,
        };
        for lower in 0..self.axes {
            let upper = self.columns - self.axes + lower;
            let size = match lower == upper {
                true => self.judge.space.cutoff,
                false => middle(upper) - middle(lower),
            };
            let column = if range(upper) > range(lower) {
                upper
            } else {
                lower
            };
            // Among shapes of no size, the widest range wins.
            let ratio = range(column) / size.max(widest * 1e-30).clamp(f64::MIN_POSITIVE, f64::MAX);
            spread.overlap /= (ratio / 2.0).max(1.0);
            if ratio > spread.ratio {
                (spread.column, spread.ratio) = (column, ratio);
            }
        }
        spread
    }

    /// Marks some of a node's shapes, but not all, by their value in `column`.
    ///
    /// The middle of the range keeps nodes compact, and takes off a far or a huge shape at once. Where that
    /// was lopsided, the next split is at a median, so that no scene makes the tree deep.
    fn mark(&self, stack: &mut Stack, node: &Node<T>, column: usize) {
        let (low, high, len) = (
            node.bounds.low[column],
            node.bounds.high[column],
            node.shapes.len,
        );
        if low == high {
            self.mark_where(stack, node.shapes, |at, _| at < len / 2);
            return;
        }
        let pivot = if node.is_lopsided {
            let mut values: [T; 15] =
                std::array::from_fn(|draw| stack.column(node.shapes, column)[sample(draw, 0, len)]);
            *values
                .select_nth_unstable_by(7, |&a, &b| a.into().total_cmp(&b.into()))
                .1
        } else {
            T::of((low.into() / 2.0 + high.into() / 2.0).max(low.into()))
        };
        self.loops.mark(
            stack,
            node.shapes,
            column,
            if pivot < high { pivot } else { high.before() },
        );
    }

    /// Marks the shapes that pass `test`, which is shown the place and the id of each. Returns their number.
    pub fn mark_where(
        &self,
        stack: &mut Stack,
        list: List,
        test: impl Fn(usize, u32) -> bool,
    ) -> usize {
        let (lanes, mut marks, mut count) =
            (self.loops.lanes(), std::mem::take(&mut stack.marks), 0);
        marks.clear();
        for (vector, ids) in stack.ids::<T>(list).chunks(lanes).enumerate() {
            let mut mark = 0;
            for (lane, id) in ids.iter().enumerate().rev() {
                let passes = test(vector * lanes + lane, id.id());
                (mark, count) = (2 * mark + u16::from(passes), count + usize::from(passes));
            }
            marks.push(mark);
        }
        stack.marks = marks;
        count
    }
}
