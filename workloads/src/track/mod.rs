//! Scenes in which boxes move from step to step.

mod entry;
mod runners;

use std::array::from_fn;

use anyhow::{Context, Result, bail};
use pairsieve::Backend;

use crate::find::scenes;
use crate::scene::{Rng, checksum};
use crate::{Benchmark, Boxes, Geometry, Search};

pub use entry::{Output, Runner, TrackEntry};

/// The timed steps of a course.
pub const STEPS: usize = 100;

const QUERIES: usize = 1_000;
/// The side of a query's box, and the most that a ray covers along an axis. A shape's side is about 1.
const QUERY_SIDE: f32 = 2.0;
const RAY_REACH: f32 = 5.0;
/// Along each axis, per step. At the least, a mover's coordinates still change in `f32`.
const SPEEDS: [f32; 2] = [0.001, 0.05];

/// The workloads of `bench`.
pub(crate) const NAMES: [&str; 19] = [
    "track/pile/5000/0.1",
    "track/pile/5000/1",
    "track/pile/5000/10",
    "track/pile/5000/30",
    "track/pile/5000/100",
    "track/pile/200000/0.1",
    "track/pile/200000/1",
    "track/pile/200000/10",
    "track/pile/200000/30",
    "track/pile/200000/100",
    "track/pile-3d/50000/1",
    "track/pile-3d/50000/10",
    "track/pile-3d/50000/100",
    "track/bullets/50000/100",
    "track/pile/200000/still",
    "track/pile/200000/overlaps",
    "track/pile/200000/rays",
    "track/pile-3d/50000/overlaps",
    "track/pile-3d/50000/rays",
];

/// What is timed at each step.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum StepJob {
    /// The update, with a list of the movers.
    Update,
    /// The update when nothing moved, with no list.
    Still,
    /// Box queries, after the update.
    Overlaps,
    /// Every hit of short rays, after the update.
    Rays,
}

/// The boxes at one step.
#[derive(Clone)]
pub struct Frame<const D: usize> {
    /// One for each shape.
    pub boxes: Boxes<D>,
    /// The shapes that move, in rising order. They are the same at each step.
    pub movers: Vec<u32>,
    /// The least corner of each query, or the origin of each ray.
    pub from: Vec<[f32; D]>,
    /// The greatest corner, or the end.
    pub to: Vec<[f32; D]>,
}

/// A scene whose movers each keep one velocity.
pub struct Course<const D: usize> {
    /// The shapes, and where they start.
    pub search: Search,
    /// What is timed.
    pub job: StepJob,
    /// The first step.
    pub start: Frame<D>,
    velocities: Vec<[f32; D]>,
}

/// A course in two or three dimensions.
pub enum AnyCourse {
    /// Two.
    Flat(Course<2>),
    /// Three.
    Solid(Course<3>),
}

impl AnyCourse {
    /// The course `track/SCENE/BOXES/WORK`. The work is the percentage that moves, `still`, `overlaps` or `rays`.
    pub fn named(name: &str) -> Result<Self> {
        let ["track", scene, count, work] = name.split('/').collect::<Vec<_>>()[..] else {
            bail!("no course is named {name}")
        };
        let search = match (scene, count.parse()?) {
            ("pile", count) => scenes::pile(count),
            ("bullets", count) => scenes::bullets(count),
            // The sides give about one box to a unit of volume.
            ("pile-3d", 5_000) => scenes::solid_pile(5_000, 17.2),
            ("pile-3d", 50_000) => scenes::solid_pile(50_000, 37.0),
            ("pile-3d", 200_000) => scenes::solid_pile(200_000, 58.7),
            _ => bail!("no scene is named {scene}/{count}"),
        };
        match work {
            "still" => Self::new(search, StepJob::Still, 0.0),
            "overlaps" => Self::new(search, StepJob::Overlaps, 1.0),
            "rays" => Self::new(search, StepJob::Rays, 1.0),
            percent => Self::new(search, StepJob::Update, percent.parse()?),
        }
    }

    /// Moves `percent` of the boxes, picked at random. The first box is a ground, and stays.
    pub fn new(search: Search, job: StepJob, percent: f64) -> Result<Self> {
        Ok(match search.geometry.clone() {
            Geometry::Flat(boxes) => Self::Flat(Course::new(search, boxes, job, percent)),
            Geometry::Solid(boxes) => Self::Solid(Course::new(search, boxes, job, percent)),
            _ => bail!("the tracker takes only boxes"),
        })
    }

    /// The tracker and its baseline, both on `backend`.
    pub fn against_baseline(self, name: &str, backend: Backend) -> Result<Benchmark> {
        fn of<const D: usize>(name: &str, course: Course<D>, on: Backend) -> Result<Benchmark> {
            let mut entry = TrackEntry::new(name, course, on)?;
            entry.add_baseline().context("the baseline")?;
            Ok(entry.close())
        }
        match self {
            Self::Flat(course) => of(name, course, backend),
            Self::Solid(course) => of(name, course, backend),
        }
    }
}

impl<const D: usize> Course<D> {
    fn new(search: Search, boxes: Boxes<D>, job: StepJob, percent: f64) -> Self {
        let mut rng = Rng::new(26);
        let mut movers = Vec::from_iter(1..boxes.lower.len() as u32);
        rng.shuffle(&mut movers);
        movers.truncate((boxes.lower.len() as f64 * percent / 100.0).round() as usize);
        movers.sort_unstable();
        let [least, most] = SPEEDS;
        let mut speed = || (least + rng.real(most - least)) * rng.pick(&[-1.0, 1.0]);
        let velocities = movers.iter().map(|_| from_fn(|_| speed())).collect();
        let (from, to) = Default::default();
        Self {
            search,
            job,
            start: Frame {
                boxes,
                movers,
                from,
                to,
            },
            velocities,
        }
    }

    /// Turns `frame` into that of `step`, the next one.
    fn advance(&self, frame: &mut Frame<D>, step: usize) {
        let Boxes { lower, upper } = &mut frame.boxes;
        for (&mover, velocity) in frame.movers.iter().zip(&self.velocities) {
            for corner in [&mut lower[mover as usize], &mut upper[mover as usize]] {
                *corner = from_fn(|axis| corner[axis] + velocity[axis]);
            }
        }
        if matches!(self.job, StepJob::Overlaps | StepJob::Rays) {
            // New ones each time, or their part of the index would stay in the cache.
            let mut rng = Rng::new(100 + step as u64);
            let query = |_| {
                let from = rng.pick(lower).map(|bound| bound + rng.real(1.0));
                let to = from.map(|bound| match self.job {
                    StepJob::Rays => bound + rng.real(2.0 * RAY_REACH) - RAY_REACH,
                    _ => bound + QUERY_SIDE,
                });
                (from, to)
            };
            (frame.from, frame.to) = (0..QUERIES).map(query).unzip();
        }
    }

    /// A checksum of the scene, and of a step that shows its motion and its queries.
    fn fingerprint(&self) -> String {
        let mut frame = self.start.clone();
        self.advance(&mut frame, 1);
        let arrays = [
            &frame.boxes.lower,
            &frame.boxes.upper,
            &frame.from,
            &frame.to,
        ];
        let values = arrays.into_iter().flat_map(|array| array.as_flattened());
        let coordinates = values.map(|value| value.to_bits().into());
        checksum(self.search.scene.words().chain(coordinates))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn courses_are_the_same_everywhere_until_the_version_rises() {
        let digits = NAMES.map(|name| match AnyCourse::named(name).unwrap() {
            AnyCourse::Flat(course) => course.fingerprint(),
            AnyCourse::Solid(course) => course.fingerprint(),
        });
        let words = digits.map(|digits| u64::from_str_radix(&digits, 16).unwrap());
        let all = checksum(words.into_iter());
        assert_eq!((crate::VERSION, all.as_str()), (1, "96db649fd024b7bf"));
    }
}
