//! The plain search among points.

use std::ops::{Add, Mul, Sub};

use super::{Buckets, Method};
use crate::Points;

#[derive(Clone, Copy)]
struct Item<T> {
    position: [T; 3],
    index: u32,
    cell: u32,
}

/// Sorts the points into cells that are a cutoff wide, and tests each against its own and 13 of the 26 around it.
pub(super) fn cell_list<T>(points: &Points<T>, is_periodic: bool) -> Method
where
    T: Copy + Send + PartialOrd + From<i8> + Into<f64> + 'static,
    T: Add<Output = T> + Sub<Output = T> + Mul<Output = T>,
{
    let Points {
        positions,
        side,
        cutoff,
    } = points.clone();
    // A little wider, so that rounding cannot put neighbours two cells apart.
    let across = (side.into() / (1.001 * cutoff.into())) as i32;
    assert!(across >= 3, "the cells around one must be distinct");
    let (scale, limit) = (f64::from(across) / side.into(), cutoff * cutoff);
    let number = move |[x, y, z]: [i32; 3]| ((z * across + y) * across + x) as usize;
    let place =
        |number: i32, base: i32| [number % base, number / base % base, number / base / base];

    let (mut items, mut cells) = (Vec::new(), Buckets::new());
    Box::new(move |hits| {
        items.clear();
        items.extend(positions.iter().zip(0..).map(|(&position, index)| Item {
            position,
            index,
            cell: number(position.map(|x| ((x.into() * scale) as i32).min(across - 1))) as u32,
        }));
        cells.fill(across.pow(3) as usize, &items, |item| item.cell as usize);
        for (home, step) in
            (0..across.pow(3)).flat_map(|home| (13..27).map(move |step| (home, step)))
        {
            let (from, by) = (place(home, across), place(step, 3));
            let to = [0, 1, 2].map(|axis| from[axis] + by[axis] - 1);
            let wraps = to.map(|cell| cell.div_euclid(across) as i8);
            if wraps != [0; 3] && !is_periodic {
                continue;
            }
            let shift = wraps.map(|wraps| T::from(wraps) * side);
            let others = cells.get(number(to.map(|cell| cell.rem_euclid(across))));
            for (rank, a) in cells.get(home as usize).iter().enumerate() {
                let others = &others[if by == [1; 3] { rank + 1 } else { 0 }..];
                let is_near = |[x, y, z]: [T; 3]| x * x + y * y + z * z <= limit;
                let gap = |b: &Item<T>, axis: usize| b.position[axis] - a.position[axis];
                if wraps == [0; 3] {
                    hits.scan(a.index, others, |b| {
                        (b.index, is_near([gap(b, 0), gap(b, 1), gap(b, 2)]))
                    });
                } else {
                    let gap = |b: &Item<T>, axis: usize| gap(b, axis) + shift[axis];
                    hits.scan(a.index, others, |b| {
                        (b.index, is_near([gap(b, 0), gap(b, 1), gap(b, 2)]))
                    });
                }
            }
        }
    })
}
