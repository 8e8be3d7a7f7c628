//! A scene that changes at random, with trackers that are checked against brute force after every step.

use std::array::from_fn;
use std::collections::BTreeSet;
use std::ops::ControlFlow::{Break, Continue};

use fastrand::Rng;
use pairsieve::{Error, Float, Query, Shape, Tracker};

use super::{Edit, Placement, Recipe, Scene, assert_same, trackers};

pub struct History<T, const D: usize> {
    scene: Scene,
    donors: Vec<Shape>,
    narrow: fn(f64) -> T,
    unit: f64,
    /// The boxes that the scene began with, to which shapes are sent.
    places: Vec<[[T; D]; 2]>,
    boxes: Vec<[[T; D]; 2]>,
    moved: Vec<u32>,
    /// The slots that have got a shape since the last step.
    born: BTreeSet<u32>,
    pairs: BTreeSet<[u32; 2]>,
    trackers: Vec<Tracker<T, D>>,
}

impl History<f32, 2> {
    /// Takes a step for each seed, and returns the number of events.
    pub fn replay(recipe: &Recipe, placement: Placement, seeds: &[u64]) -> usize {
        match (placement.is_f32, placement.axes) {
            (true, 2) => History::<f32, 2>::run(recipe, placement, |value| value as f32, seeds),
            (true, _) => History::<f32, 3>::run(recipe, placement, |value| value as f32, seeds),
            (false, 2) => History::<f64, 2>::run(recipe, placement, |value| value, seeds),
            (false, _) => History::<f64, 3>::run(recipe, placement, |value| value, seeds),
        }
    }
}

impl<T: Float + std::fmt::Debug, const D: usize> History<T, D> {
    fn run(recipe: &Recipe, placement: Placement, narrow: fn(f64) -> T, seeds: &[u64]) -> usize {
        let scene = recipe.scene();
        let search = Placement {
            are_boxes: true,
            ..placement
        }
        .search(&scene);
        let corners = search
            .lower
            .as_chunks::<D>()
            .0
            .iter()
            .zip(search.upper.as_ref().unwrap().as_chunks::<D>().0);
        let boxes =
            Vec::from_iter(corners.map(|(lower, upper)| [lower.map(narrow), upper.map(narrow)]));
        let mut history = Self {
            donors: recipe.shapes(&scene.rule, &mut Rng::with_seed(placement.seed)),
            scene,
            narrow,
            unit: placement.unit,
            places: boxes.clone(),
            boxes,
            moved: Vec::new(),
            born: BTreeSet::new(),
            pairs: BTreeSet::new(),
            trackers: trackers(),
        };
        let mut events = history.step(&mut Rng::with_seed(0), true);
        for &seed in seeds {
            let rng = &mut Rng::with_seed(seed);
            let is_new_table = history.change(rng);
            if rng.u8(..8) == 0 {
                history.refuse(rng);
            }
            events += history.step(rng, is_new_table);
            if rng.bool() {
                history.check_queries(rng);
            }
        }
        events
    }

    /// Returns whether the table has been replaced.
    fn change(&mut self, rng: &mut Rng) -> bool {
        let len = self.boxes.len();
        let edits = if rng.u8(..60) == 0 {
            2000
        } else {
            rng.choice([0, 0, 0, 1, 2, 6]).unwrap()
        };
        for _ in 0..edits {
            self.apply(Recipe::edit(&self.scene, &self.donors, rng), rng);
        }
        if rng.u8(..4) == 0 {
            let shape = *rng.choice(&self.donors).unwrap();
            self.apply(Edit::Remove(rng.usize(..len)), rng);
            (0..rng.usize(1..2 + len / 30)).for_each(|_| self.apply(Edit::Insert(shape), rng));
        }
        for _ in 0..rng
            .choice([0, 1, 3, len / 20, len / 8, len / 8, 3 * len])
            .unwrap()
        {
            let (shape, place) = (rng.usize(..len), *rng.choice(&self.places).unwrap());
            let [shift, growth] =
                [(); 2].map(|()| [(); D].map(|()| f64::from(rng.i8(-1..=1)) * self.unit));
            let moved = |corner: [T; D], by: [f64; D]| {
                from_fn(|axis| (self.narrow)(corner[axis].into() + by[axis]))
            };
            let [lower, upper] = self.boxes[shape];
            self.boxes[shape] = match rng.u8(..20) {
                0 => place,
                1 => [lower, moved(upper, growth.map(f64::abs))],
                _ => [moved(lower, shift), moved(upper, shift)],
            };
            self.moved.push(shape as u32);
        }
        let is_replaced = rng.u8(..30) == 0;
        if is_replaced {
            self.scene.table = self.scene.table.clone();
        }
        is_replaced
    }

    fn apply(&mut self, edit: Edit, rng: &mut Rng) {
        let slot = self
            .scene
            .table
            .vacancies()
            .last()
            .unwrap_or(self.scene.len());
        let is_live = |scene: &Scene| scene.shapes.get(slot).is_some_and(Option::is_some);
        self.scene.apply(edit);
        if is_live(&self.scene) {
            self.born.insert(slot as u32);
            // Half of the time, a reused slot gets the box that it had.
            if slot == self.boxes.len() {
                self.boxes.push(*rng.choice(&self.places).unwrap());
            } else if rng.bool() {
                self.boxes[slot] = *rng.choice(&self.places).unwrap();
            }
        }
    }

    /// The bounds, with NaNs for removed slots and for those that `is_read` leaves out.
    fn corners(&self, is_read: impl Fn(u32) -> bool) -> [Vec<[T; D]>; 2] {
        let is_given = |shape: usize| self.scene.shapes[shape].is_some() && is_read(shape as u32);
        let corner = |side: usize, shape| {
            if is_given(shape) {
                self.boxes[shape][side]
            } else {
                [(self.narrow)(f64::NAN); D]
            }
        };
        [0, 1].map(|side| {
            (0..self.boxes.len())
                .map(|shape| corner(side, shape))
                .collect()
        })
    }

    /// The next step shows that the error has changed nothing.
    fn refuse(&mut self, rng: &mut Rng) {
        let Some(bad) = (rng.usize(..self.boxes.len())..self.boxes.len())
            .find(|&shape| self.scene.shapes[shape].is_some())
        else {
            return;
        };
        let [lower, upper] = self.corners(|shape| shape as usize != bad);
        let moved = rng
            .bool()
            .then(|| [&self.moved[..], &[bad as u32]].concat());
        for tracker in &mut self.trackers {
            let result = match &moved {
                Some(moved) => tracker.update_moved(&self.scene.table, &lower, &upper, moved),
                None => tracker.update(&self.scene.table, &lower, &upper),
            };
            assert!(
                matches!(result, Err(Error::BadCoordinate { shape, .. }) if shape == bad),
                "{result:?}"
            );
        }
    }

    fn step(&mut self, rng: &mut Rng, is_new_table: bool) -> usize {
        let ([lower, upper], table) = (self.corners(|_| true), &self.scene.table);
        let now = BTreeSet::from_iter(
            Query::boxes(&lower, &upper)
                .brute_force(table)
                .unwrap()
                .iter()
                .map(|found| found.0),
        );
        let is_born =
            |pair: &[u32; 2]| !is_new_table && pair.iter().any(|shape| self.born.contains(shape));
        let only = |a: &BTreeSet<_>, b: &BTreeSet<_>| {
            Vec::from_iter(
                a.iter()
                    .copied()
                    .filter(|pair| !b.contains(pair) || is_born(pair)),
            )
        };
        let wanted = [only(&now, &self.pairs), only(&self.pairs, &now)];

        let listed = BTreeSet::from_iter(self.moved.iter().chain(&self.born));
        let few = rng
            .bool()
            .then(|| self.corners(|shape| is_new_table || listed.contains(&shape)));
        let mut first = None;
        for tracker in &mut self.trackers {
            let changes = match &few {
                Some([lower, upper]) => tracker.update_moved(table, lower, upper, &self.moved),
                None => tracker.update(table, &lower, &upper),
            };
            let changes = changes
                .map(|changes| [changes.began().to_vec(), changes.ended().to_vec()])
                .unwrap();
            assert!(
                changes == *first.get_or_insert_with(|| changes.clone()),
                "{tracker:?} has another order"
            );
            assert_eq!(tracker.pair_count(), now.len());
        }
        for (mut found, wanted) in first.unwrap().into_iter().zip(&wanted) {
            found.sort_unstable();
            assert_same(&found, wanted);
        }
        let mut pairs = Vec::new();
        self.trackers[0].pairs_into(&mut pairs).unwrap();
        assert!(pairs.len() == now.len() && pairs.iter().all(|pair| now.contains(pair)));
        (self.pairs, self.moved, self.born) = (now, Vec::new(), BTreeSet::new());
        wanted[0].len() + wanted[1].len()
    }

    fn check_queries(&self, rng: &mut Rng) {
        let mask = rng.bool().then(|| rng.u64(..));
        let category = |shape: usize| self.scene.table.get(shape).map(|filter| filter.category);
        let shapes = (0..self.boxes.len()).filter(|&shape| {
            category(shape).is_some_and(|bits| mask.is_none_or(|mask| bits & mask != 0))
        });
        let [[lower, upper], [end, _]] = [(); 2].map(|()| *rng.choice(&self.boxes).unwrap());
        let overlaps = |&shape: &usize| {
            (0..D).all(|axis| {
                self.boxes[shape][0][axis] <= upper[axis]
                    && lower[axis] <= self.boxes[shape][1][axis]
            })
        };
        let wanted = Vec::from_iter(
            shapes
                .clone()
                .filter(overlaps)
                .map(|shape| [0, shape as u32]),
        );
        let mut first = None;
        for tracker in &self.trackers {
            let (mut hits, mut visits) = (Vec::new(), 0);
            tracker
                .overlaps_into(&[lower], &[upper], mask, &mut hits)
                .unwrap();
            assert_same(&hits, first.get_or_insert_with(|| hits.clone()));
            hits.sort_unstable();
            assert_same(&hits, &wanted);
            tracker
                .overlap(lower, upper, mask, |_| {
                    visits += 1;
                    Break(())
                })
                .unwrap();
            assert_eq!(visits, wanted.len().min(1));
        }

        // Some rays run along an axis, and so along the faces of boxes.
        let end = from_fn(|axis| {
            if rng.u8(..3) == 0 {
                lower[axis]
            } else {
                end[axis]
            }
        });
        if ![lower, upper, end]
            .as_flattened()
            .iter()
            .all(|&value| value.into().is_finite())
        {
            return;
        }
        let path: [f64; D] = from_fn(|axis| end[axis].into() - lower[axis].into());
        let met = |upper, path| {
            Vec::from_iter(shapes.clone().filter_map(|shape| {
                Some((
                    shape as u32,
                    (self.narrow)(entry([lower, upper], path, self.boxes[shape])?),
                ))
            }))
        };
        let (by_ray, by_box, mut first) = (
            met(lower, path),
            met(upper, path.map(|x| (self.narrow)(x).into())),
            None,
        );
        for tracker in &self.trackers {
            let (mut hits, mut entries, mut nearest) = (Vec::new(), Vec::new(), None);
            tracker
                .raycast_into(&[lower], &[end], mask, &mut hits, &mut entries)
                .unwrap();
            assert_same(&hits, first.get_or_insert_with(|| hits.clone()));
            let mut hits = Vec::from_iter(hits.iter().map(|hit| hit[1]).zip(entries));
            hits.sort_by_key(|hit| hit.0);
            assert_same(&hits, &by_ray);
            tracker
                .raycast(lower, end, mask, |_, entry| {
                    Continue(*nearest.insert(entry))
                })
                .unwrap();
            assert_eq!(
                nearest,
                by_ray
                    .iter()
                    .map(|hit| hit.1)
                    .reduce(|a, b| if b < a { b } else { a })
            );

            hits.clear();
            let visit = |shape, entry| {
                hits.push((shape, entry));
                Continue((self.narrow)(1.0))
            };
            tracker
                .sweep(lower, upper, path.map(self.narrow), mask, visit)
                .unwrap();
            hits.sort_by_key(|hit| hit.0);
            assert_same(&hits, &by_box);
        }
    }
}

/// The slab test, for a box that moves by `path`.
fn entry<T: Float, const D: usize>(
    [lower, upper]: [[T; D]; 2],
    path: [f64; D],
    target: [[T; D]; 2],
) -> Option<f64> {
    let mut inside = [0.0_f64, 1.0];
    for axis in 0..D {
        let gaps = [
            target[0][axis].into() - upper[axis].into(),
            target[1][axis].into() - lower[axis].into(),
        ];
        if path[axis] != 0.0 {
            let [a, b] = gaps.map(|gap| gap / path[axis]);
            inside = [inside[0].max(a.min(b)), inside[1].min(a.max(b))];
        } else if gaps[0] > 0.0 || gaps[1] < 0.0 {
            return None;
        }
    }
    (inside[0] <= inside[1]).then_some(inside[0])
}
