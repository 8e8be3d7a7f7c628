//! Two broad phases, and the orders in which engines emit their pairs.

use super::geometry::{Aabb, Point};

/// Sweep and prune along x. The first index repeats, as in Matter.js.
pub(super) fn sweep(boxes: &[Aabb]) -> Vec<[u32; 2]> {
    let mut sorted: Vec<(u32, Aabb)> = (0..).zip(boxes.iter().copied()).collect();
    sorted.sort_by_key(|(_, aabb)| aabb.min[0]);
    let mut pairs = Vec::new();
    for (rank, (a, left)) in sorted.iter().enumerate() {
        let reached = sorted[rank + 1..]
            .iter()
            .take_while(|(_, right)| right.min[0] <= left.max[0]);
        pairs.extend(
            reached
                .filter(|(_, right)| left.overlaps(right))
                .map(|(b, _)| [*a, *b]),
        );
    }
    pairs
}

/// A uniform grid that lists each box in every cell it touches.
pub(super) struct Grid<'a> {
    boxes: &'a [Aabb],
    origin: Point,
    pitch: i32,
    size: Point,
    cells: Vec<Vec<u32>>,
}

impl<'a> Grid<'a> {
    pub fn new(boxes: &'a [Aabb], pitch: i32) -> Self {
        let origin =
            [0, 1, 2].map(|axis| boxes.iter().map(|aabb| aabb.min[axis]).min().unwrap_or(0));
        let corner =
            [0, 1, 2].map(|axis| boxes.iter().map(|aabb| aabb.max[axis]).max().unwrap_or(0));
        let size = [0, 1, 2].map(|axis| (corner[axis] - origin[axis]) / pitch + 1);
        let mut grid = Self {
            boxes,
            origin,
            pitch,
            size,
            cells: Vec::new(),
        };
        let mut cells = vec![Vec::new(); size.iter().product::<i32>() as usize];
        for (index, aabb) in (0..).zip(boxes) {
            grid.cells_under(aabb)
                .for_each(|cell| cells[cell].push(index));
        }
        grid.cells = cells;
        grid
    }

    /// Each box in turn meets those made before it. The second index repeats, as in Box2D 2.4 and Bullet.
    pub fn pairs_with_earlier(&self) -> Vec<[u32; 2]> {
        self.overlaps()
            .filter(|[a, b]| b < a)
            .map(|[a, b]| [b, a])
            .collect()
    }

    /// Each box in turn meets those made after it. The first index repeats, as in Box2D 3 and in neighbour lists.
    pub fn pairs_with_later(&self) -> Vec<[u32; 2]> {
        self.overlaps().filter(|[a, b]| a < b).collect()
    }

    /// Each cell in turn gives its pairs. Runs are short on both sides, as from a tree walked against itself.
    pub fn pairs_by_cell(&self) -> Vec<[u32; 2]> {
        let mut pairs = Vec::new();
        for (cell, members) in self.cells.iter().enumerate() {
            for (rank, &a) in members.iter().enumerate() {
                let met = members[rank + 1..]
                    .iter()
                    .filter(|&&b| self.meet_in(cell, a, b));
                pairs.extend(met.map(|&b| [a, b]));
            }
        }
        pairs
    }

    /// Every overlap from both of its sides, ordered by the first index.
    fn overlaps(&self) -> impl Iterator<Item = [u32; 2]> {
        (0..).zip(self.boxes).flat_map(move |(a, aabb)| {
            self.cells_under(aabb).flat_map(move |cell| {
                self.cells[cell]
                    .iter()
                    .filter(move |&&b| self.meet_in(cell, a, b))
                    .map(move |&b| [a, b])
            })
        })
    }

    /// Two boxes can share many cells. Only the one with their overlap's lowest corner reports them.
    fn meet_in(&self, cell: usize, a: u32, b: u32) -> bool {
        let (a, b) = (&self.boxes[a as usize], &self.boxes[b as usize]);
        a.overlaps(b)
            && self.number(self.locate([0, 1, 2].map(|axis| a.min[axis].max(b.min[axis])))) == cell
    }

    fn cells_under(&self, aabb: &Aabb) -> impl Iterator<Item = usize> {
        let (low, high) = (self.locate(aabb.min), self.locate(aabb.max));
        (low[2]..=high[2]).flat_map(move |z| {
            (low[1]..=high[1])
                .flat_map(move |y| (low[0]..=high[0]).map(move |x| self.number([x, y, z])))
        })
    }

    fn locate(&self, point: Point) -> Point {
        [0, 1, 2].map(|axis| (point[axis] - self.origin[axis]) / self.pitch)
    }

    fn number(&self, [x, y, z]: Point) -> usize {
        ((z * self.size[1] + y) * self.size[0] + x) as usize
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scene::Rng;

    #[test]
    fn every_order_finds_each_overlap_once() {
        let mut rng = Rng::new(0);
        let boxes: Vec<_> = (0..200)
            .map(|_| Aabb::around(rng.near([0; 3], [60; 3]), rng.near([12; 3], [12; 3])))
            .collect();
        let all_pairs = (0..200).flat_map(|a| (a + 1..200).map(move |b| [a, b]));
        let expected: Vec<[u32; 2]> = all_pairs
            .filter(|&[a, b]| boxes[a as usize].overlaps(&boxes[b as usize]))
            .collect();
        assert!(expected.len() > 200);

        let grid = Grid::new(&boxes, 16);
        for mut pairs in [
            sweep(&boxes),
            grid.pairs_with_earlier(),
            grid.pairs_with_later(),
            grid.pairs_by_cell(),
        ] {
            pairs.iter_mut().for_each(|pair| pair.sort());
            pairs.sort();
            assert_eq!(pairs, expected);
        }
    }
}
