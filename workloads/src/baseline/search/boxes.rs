//! Plain searches among boxes. Each is tuned to its scene before it is timed.

use std::array::from_fn;
use std::cmp::Ordering;

use super::{Buckets, Method};
use crate::Boxes;

#[derive(Clone, Copy)]
struct Item<const D: usize> {
    lower: [f32; D],
    upper: [f32; D],
    index: u32,
}

impl<const D: usize> Item<D> {
    fn all(boxes: &Boxes<D>) -> Vec<Self> {
        let item = |index: usize| Self {
            lower: boxes.lower[index],
            upper: boxes.upper[index],
            index: index as u32,
        };
        (0..boxes.lower.len()).map(item).collect()
    }

    fn order(&self, other: &Self) -> Ordering {
        self.lower[0].total_cmp(&other.lower[0])
    }

    /// Those of the sorted boxes after it that it overlaps along the first axis.
    #[inline(always)]
    fn run<'a>(&self, later: &'a [Self]) -> &'a [Self] {
        let overlaps = |other: &Self| other.lower[0] <= self.upper[0];
        // Most runs are short, so their end is sought nearby first.
        let near = match later.get(32) {
            Some(far) if !overlaps(far) => &later[..32],
            _ => later,
        };
        &near[..near.partition_point(overlaps)]
    }

    /// Whether the two overlap along every axis from `first` on.
    #[inline(always)]
    fn meets(&self, other: &Self, first: usize) -> bool {
        (first..D).fold(true, |meets, axis| {
            meets
                & (self.lower[axis] <= other.upper[axis])
                & (other.lower[axis] <= self.upper[axis])
        })
    }
}

fn quartiles(values: impl Iterator<Item = f32>) -> [f32; 3] {
    let mut values = Vec::from_iter(values);
    values.sort_by(f32::total_cmp);
    [1, 2, 3].map(|quarter| values[values.len() * quarter / 4])
}

/// Sorts each world along the axis on which the boxes are most spread out, and tests those that overlap there.
/// Also gives how many others a box overlaps there, on average.
pub(super) fn sweep<const D: usize>(boxes: &Boxes<D>, worlds: Vec<Vec<u32>>) -> (Method, usize) {
    let spread = |axis: usize| {
        let [low, _, high] = quartiles(boxes.lower.iter().map(|corner| corner[axis]));
        high - low
    };
    let widest = (0..D).max_by(|&a, &b| spread(a).total_cmp(&spread(b)));
    let mut items = Item::all(boxes);
    for item in &mut items {
        item.lower.swap(0, widest.unwrap_or(0));
        item.upper.swap(0, widest.unwrap_or(0));
    }
    let mut sorted = items.clone();
    sorted.sort_unstable_by(Item::order);
    let run = |(place, item): (usize, &Item<D>)| item.run(&sorted[place + 1..]).len() as u64;
    let tests = sorted.iter().enumerate().map(run).sum::<u64>() / sorted.len() as u64;

    let method: Method = Box::new(move |hits| {
        for world in &worlds {
            sorted.clear();
            sorted.extend(world.iter().map(|&index| items[index as usize]));
            sorted.sort_unstable_by(Item::order);
            for (place, item) in sorted.iter().enumerate() {
                hits.scan(item.index, item.run(&sorted[place + 1..]), |other| {
                    (other.index, item.meets(other, 1))
                });
            }
        }
    });
    (method, tests as usize)
}

/// A box in one of the cells that it touches.
#[derive(Clone, Copy)]
struct Visit<const D: usize> {
    item: Item<D>,
    cell: u32,
    /// A bit for each axis along which the box began in an earlier cell.
    continues: u32,
}

/// Copies each box into the cells that it touches, and reports a pair in the first cell that both do.
/// Gives `None` if the boxes differ so much in size that the copies would be too many.
pub(super) fn grid<const D: usize>(boxes: &Boxes<D>) -> Option<Method> {
    const STRIDES: [i64; 3] = [1, 0x9e37_79b1, 0x85eb_ca6b];
    let items = Item::all(boxes);
    let [_, median, _] = quartiles(items.iter().map(|item| item.upper[0] - item.lower[0]));
    let scale = (1.5 * median).recip();
    // The first cell of a box, and how many it touches along each axis.
    let span = move |item: &Item<D>| -> ([i64; D], [i64; D]) {
        let first = item.lower.map(|bound| (bound * scale) as i64);
        let count = |axis: usize| (item.upper[axis] * scale) as i64 - first[axis] + 1;
        (first, from_fn(count))
    };
    let cells = |item| span(item).1.iter().product::<i64>() as usize;
    let copies: usize = items.iter().map(cells).sum();
    if copies > 16 * items.len() {
        return None;
    }

    let mask = items.len().next_power_of_two() - 1;
    let (mut visits, mut buckets) = (Vec::new(), Buckets::new());
    Some(Box::new(move |hits| {
        visits.clear();
        for &item in &items {
            let (first, counts) = span(&item);
            let hash = |steps: [i64; 3]| {
                let term = |axis: usize| (first[axis] + steps[axis]).wrapping_mul(STRIDES[axis]);
                (0..D).map(term).fold(0, i64::wrapping_add) as u32
            };
            for z in 0..counts.get(2).copied().unwrap_or(1) {
                for y in 0..counts[1] {
                    visits.extend((0..counts[0]).map(|x| Visit {
                        item,
                        cell: hash([x, y, z]),
                        continues: u32::from(x > 0) | u32::from(y > 0) << 1 | u32::from(z > 0) << 2,
                    }));
                }
            }
        }
        buckets.fill(mask + 1, &visits, |visit| visit.cell as usize & mask);
        for bucket in 0..=mask {
            let mut rest = buckets.get(bucket);
            while let [a, later @ ..] = rest {
                hits.scan(a.item.index, later, |b| {
                    let is_first = (a.cell == b.cell) & (a.continues & b.continues == 0);
                    (b.item.index, is_first & a.item.meets(&b.item, 0))
                });
                rest = later;
            }
        }
    }))
}
