//! Where to split a list of shapes.
//!
//! A shape is split as a point with all of its coordinates, which parts boxes and spheres by size as well as
//! by place.

use std::cmp::Ordering;

use super::geometry::Kind;
use super::stack::{Bounds, List, Stack};

/// A radius widens a node on both sides of every axis, so its range counts this many times.
const RADIUS_WEIGHT: f64 = 3.0;

/// How some shapes lie, for their size.
pub(crate) struct Spread {
    /// The column in which they differ most.
    column: usize,
    /// By how many times their size they differ there.
    pub ratio: f64,
    /// About what share of them one of them overlaps.
    pub overlap: f64,
}

/// It parts off the shapes whose value in `column` is at most `pivot`, and below `high`.
#[derive(Clone, Copy)]
pub(crate) struct Cut {
    pub column: usize,
    pub pivot: f64,
    pub high: f64,
}

impl Cut {
    /// It parts off no shape, so a list is halved.
    pub const HALVES: Self = Self {
        column: 0,
        pivot: f64::NAN,
        high: f64::NAN,
    };
}

impl Spread {
    /// `cutoff` is the size of a point.
    #[inline]
    pub fn of(
        stack: &Stack,
        shapes: List,
        Bounds { low, high }: &Bounds,
        (kind, axes): (Kind, usize),
        cutoff: f64,
    ) -> Self {
        // Two equal infinities differ by NaN, which `max` ignores.
        let range = |column: usize| (high[column] - low[column]).max(0.0);
        let middle = |column| stack.value(shapes, column, shapes.len / 2);
        let widest = (0..kind.columns(axes))
            .map(range)
            .fold(0.0, f64::max)
            .min(f64::MAX);
        // Among shapes of no size, the widest range wins.
        let ratio = |range: f64, size: f64| {
            range / size.max(widest * 1e-30).clamp(f64::MIN_POSITIVE, f64::MAX)
        };
        let (mut best, mut overlap) = ((0, 0.0), 1.0);
        for axis in 0..axes {
            let (column, size) = match kind {
                Kind::Box => {
                    let column = if range(axes + axis) > range(axis) {
                        axes + axis
                    } else {
                        axis
                    };
                    (column, middle(axes + axis) - middle(axis))
                }
                Kind::Point => (axis, cutoff),
                Kind::Sphere => (axis, 2.0 * middle(axes)),
            };
            let ratio = ratio(range(column), size);
            overlap /= (ratio / 2.0).max(1.0);
            if ratio > best.1 {
                best = (column, ratio);
            }
        }
        if kind == Kind::Sphere {
            let ratio = ratio(RADIUS_WEIGHT * range(axes), 2.0 * middle(axes));
            if ratio > best.1 {
                best = (axes, ratio);
            }
        }
        Self {
            column: best.0,
            ratio: best.1,
            overlap,
        }
    }

    /// The middle of the range keeps nodes compact, and takes off a far or a huge shape at once. Where that
    /// `was_lopsided`, the next cut is at a median, so that no scene makes the tree deep.
    #[inline]
    pub fn cut(&self, stack: &Stack, shapes: List, bounds: &Bounds, was_lopsided: bool) -> Cut {
        let (column, low, high) = (
            self.column,
            bounds.low[self.column],
            bounds.high[self.column],
        );
        let pivot = match was_lopsided {
            true => median(shapes.len, |at| stack.value(shapes, column, at)),
            false => (low / 2.0 + high / 2.0).max(low),
        };
        Cut {
            column,
            pivot,
            high,
        }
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
    sort_few(&mut values, f64::total_cmp);
    values[7]
}

/// A stable sort by insertion. The standard sorts do the same for up to twenty items, but each use of
/// them compiles several kilobytes for longer lists.
pub(crate) fn sort_few<T: Copy>(items: &mut [T], order: impl Fn(&T, &T) -> Ordering) {
    for next in 1..items.len() {
        let (item, mut at) = (items[next], next);
        while at > 0 && order(&item, &items[at - 1]).is_lt() {
            (items[at], at) = (items[at - 1], at - 1);
        }
        items[at] = item;
    }
}
