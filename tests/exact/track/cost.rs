//! What a step costs, in comparisons and memory.

use fastrand::Rng;
use pairsieve::{Filter, FilterTable, Finder, Listing, Query, Shape, Tracker};

use crate::allocator::{Usage, measure};
use crate::effort::{rng, scaled};

const PLAIN: Shape = Shape::new(Filter::DEFAULT);

/// Unit squares that keep their course in a square room.
struct Room {
    table: FilterTable,
    side: f32,
    lower: Vec<[f32; 2]>,
    upper: Vec<[f32; 2]>,
    courses: Vec<[f32; 2]>,
    tracker: Tracker<f32, 2>,
    rng: Rng,
}

impl Room {
    fn new(len: usize, side: f32, shape: impl Fn(usize) -> Shape) -> Self {
        let mut rng = rng();
        let lower = Vec::from_iter((0..len).map(|_| [side * rng.f32(), side * rng.f32()]));
        let mut room = Self {
            table: FilterTable::builder()
                .shapes(&Vec::from_iter((0..len).map(shape)))
                .build()
                .unwrap(),
            side,
            upper: lower.iter().map(|corner| corner.map(|x| x + 1.0)).collect(),
            courses: (0..len)
                .map(|_| [(); 2].map(|()| 0.2 * rng.f32() - 0.1))
                .collect(),
            lower,
            tracker: Tracker::serial(),
            rng,
        };
        room.step(0);
        room
    }

    /// Moves the first shapes, and returns the comparisons.
    fn step(&mut self, movers: usize) -> u64 {
        for (shape, axis) in (0..movers).flat_map(|shape| [(shape, 0), (shape, 1)]) {
            self.lower[shape][axis] += self.courses[shape][axis];
            if !(0.0..self.side).contains(&self.lower[shape][axis]) {
                self.courses[shape][axis] *= -1.0;
            }
            self.upper[shape][axis] = self.lower[shape][axis] + 1.0;
        }
        self.tracker
            .update(&self.table, &self.lower, &self.upper)
            .unwrap();
        self.tracker.comparisons()
    }

    fn respawn(&mut self) {
        let shape = self.rng.usize(..self.lower.len());
        self.table.remove(shape).unwrap();
        self.table.insert(PLAIN).unwrap();
        self.lower[shape] = [(); 2].map(|()| self.side * self.rng.f32());
        self.upper[shape] = self.lower[shape].map(|x| x + 1.0);
    }

    fn check(&self) {
        let count = Finder::serial().count(
            Some(&self.table),
            &Query::boxes(&self.lower, &self.upper),
            Listing::Half,
        );
        assert_eq!(count, Ok(self.tracker.pair_count()));
    }
}

#[test]
fn a_step_costs_what_its_movers_and_edits_do() {
    let mut room = Room::new(50_000, 160.0, |shape| PLAIN.with_body(shape as i64 / 3));
    assert_eq!(room.step(0), 0);
    assert!((1..10 * 500).contains(&room.step(10)));
    room.table.exclude(1, 9).unwrap();
    room.table.force_bodies(4, 5).unwrap();
    room.table.set(20, Filter::new(2, 0, 0)).unwrap();
    room.respawn();
    assert!((1..10 * 1000).contains(&room.step(0)));
    room.check();
}

#[test]
fn shapes_that_ignore_each_other_do_not_swamp_it() {
    let scenes: [&dyn Fn(usize) -> Shape; 5] = [
        &|shape| PLAIN.with_world(shape as i64 / 5),
        &|shape| PLAIN.with_world(shape as i64 % 4096),
        &|_| Filter::new(2, 1, 0).into(),
        &|_| Filter::new(1, 1, -1).into(),
        &|_| PLAIN.with_body(1),
    ];
    for (number, shape) in scenes.into_iter().enumerate() {
        let mut room = Room::new(20_480, 1.0, |index| {
            if index == 20_000 { PLAIN } else { shape(index) }
        });
        for _ in 0..20 {
            let each = room.step(200) / 200;
            assert!(
                each < 3000,
                "scene {number}: {each} comparisons for each mover"
            );
        }
        room.check();
    }
}

#[test]
fn a_cloud_that_comes_to_ignore_itself_is_pruned_from_then_on() {
    let mut room = Room::new(10_000, 1.0, |_| Filter::new(2, 1, 0).into());
    (0..100).for_each(|shape| _ = room.table.set(9000 + shape, Filter::DEFAULT));
    let costs = Vec::from_iter((0..30).map(|_| room.step(200)));
    assert!(
        costs.iter().all(|&cost| cost < 2000 * 10_000) && costs[29] < 200 * 3000,
        "{costs:?}"
    );
    room.check();
}

#[test]
fn drift_and_churn_leave_it_as_fast_and_as_small_as_a_new_one() {
    let (mut room, mut costs) = (None, Vec::with_capacity(10_000));
    let mut run = |room: &mut Room, steps| {
        for _ in 0..steps {
            (0..4).for_each(|_| room.respawn());
            costs.push(room.step(400));
        }
    };
    let new = measure(|| run(room.insert(Room::new(4000, 45.0, |_| PLAIN)), 300));
    let mut room = room.unwrap();
    let later = measure(|| run(&mut room, scaled(9700).max(1000)));
    let [first, last] =
        [&costs[..200], &costs[costs.len() - 200..]].map(|costs| costs.iter().sum::<u64>());
    assert!(last < first * 5 / 4, "{first} comparisons, and then {last}");
    assert!(later.held < new.held / 4, "{new:?} {later:?}");
    room.check();
}

#[test]
fn a_steady_step_allocates_nothing() {
    for movers in [0, 100, 3000] {
        let mut room = Room::new(3000, 40.0, |_| PLAIN);
        let mut swing = || {
            (0..20).for_each(|_| _ = room.step(movers));
            room.courses
                .as_flattened_mut()
                .iter_mut()
                .for_each(|speed| *speed *= -1.0);
        };
        (0..8).for_each(|_| swing());
        assert_eq!(measure(swing), Usage::default(), "{movers} movers");
    }
}

#[test]
fn shapes_that_are_inserted_one_by_one_along_a_line() {
    let mut room = Room::new(1, 1.0, |_| PLAIN);
    let costs = (1..scaled(50_000).max(3000)).map(|shape| {
        room.table.insert(PLAIN).unwrap();
        room.lower.push([shape as f32, 0.0]);
        room.upper.push([shape as f32 + 1.0, 1.0]);
        room.tracker
            .update_moved(&room.table, &room.lower, &room.upper, &[])
            .unwrap();
        room.tracker.comparisons()
    });
    assert!(costs.max().unwrap() < 1000);
    room.check();
}
