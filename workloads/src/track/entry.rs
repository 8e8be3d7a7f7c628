//! Checks and times the contenders on a course. They take turns at each step.

use std::rc::Rc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use pairsieve::{Backend, Changes, FilterTable};
use rustc_hash::FxHashSet;

use super::runners::{Reader, Searcher, Tracking};
use super::{Course, Frame, STEPS, StepJob};
use crate::benchmark::per_item;
use crate::find::sorted;
use crate::{Benchmark, Effort, Measurement, Pair, Role, Series};

/// Step 0 shows the scene to a contender, and step 1 lets it set up what it makes on first need. Neither is timed.
const FIRST_TIMED: usize = 2;
const LAST: usize = FIRST_TIMED + STEPS - 1;
/// The tracker's answer is compared with the finder's once in so many steps. A wrong event would last until then.
const CHECK_EVERY: usize = 20;

/// What a contender gave at one step, in any order.
#[derive(Clone, Copy)]
pub enum Output<'a> {
    /// The pairs that began and ended.
    Events(Changes<'a>),
    /// Every kept pair, or every `[query, shape]`.
    All(&'a [Pair]),
    /// The kept pairs that have a mover.
    OfMovers(&'a [Pair]),
    /// No answer, from a loop that only reads.
    Nothing,
}

/// A contender on its way through a course.
pub trait Runner<const D: usize> {
    /// Work that is not timed, such as the update before the queries.
    fn prepare(&mut self, _frame: &Frame<D>) -> Result<()> {
        Ok(())
    }

    /// The timed work.
    fn step(&mut self, frame: &Frame<D>) -> Result<Output<'_>>;
}

/// Makes a new runner, so that each round does the same work.
type Start<const D: usize> = Box<dyn Fn(&Course<D>) -> Result<Box<dyn Runner<D>>>>;

/// A benchmark of a course that is being filled. A contender gets in only with the finder's answer.
pub struct TrackEntry<const D: usize> {
    course: Course<D>,
    table: Rc<FilterTable>,
    backend: Backend,
    result: Measurement,
    starts: Vec<Start<D>>,
}

impl<const D: usize> TrackEntry<D> {
    /// Enters the tracker, after replaying its events over the whole course.
    pub fn new(name: &str, course: Course<D>, backend: Backend) -> Result<Self> {
        let table = Rc::new(course.search.scene.table()?);
        let mut frame = course.start.clone();
        course.advance(&mut frame, 1);
        let mut finder = Searcher::new(&course, &table, backend)?;
        let pairs = finder.search(&frame)?.len() as u64;
        ensure!(pairs > 0, "the scene has no pair to find");
        let result = Measurement {
            name: name.to_owned(),
            fingerprint: course.fingerprint(),
            shapes: table.len() as u64,
            pairs,
            kept: pairs,
            key_bytes: None,
            series: Vec::new(),
        };
        let mut entry = Self {
            course,
            table: table.clone(),
            backend,
            result,
            starts: Vec::new(),
        };
        entry.admit(backend.name(), Role::Backend, LAST, move |course| {
            Tracking::new(course.job, &table, backend)
        })?;
        Ok(entry)
    }

    /// Adds the finder or, where nothing moves, a loop that reads the boxes.
    pub(super) fn add_baseline(&mut self) -> Result<()> {
        let (table, backend) = (self.table.clone(), self.backend);
        match self.course.job {
            StepJob::Still => self.add_rival("reading the boxes", |_| Ok(Reader)),
            _ => self.add_rival("finder", move |course| {
                Searcher::new(course, &table, backend)
            }),
        }
    }

    /// Adds a baseline. A whole course of it can take long, so it is checked on one step now, and on the last
    /// step of each round.
    pub fn add_rival<R: Runner<D> + 'static>(
        &mut self,
        name: &str,
        start: impl Fn(&Course<D>) -> Result<R> + 'static,
    ) -> Result<()> {
        self.admit(name, Role::Baseline, 1, start)
    }

    /// The benchmark, ready to be measured.
    pub fn close(self) -> Benchmark {
        Benchmark::of_course(self.result.clone(), |effort| self.measure(effort))
    }

    fn admit<R: Runner<D> + 'static>(
        &mut self,
        name: &str,
        role: Role,
        last: usize,
        start: impl Fn(&Course<D>) -> Result<R> + 'static,
    ) -> Result<()> {
        self.rehearse(&mut start(&self.course)?, last)
            .with_context(|| name.to_owned())?;
        self.result.series.push(Series::new(name, role, 1));
        self.starts
            .push(Box::new(move |course| Ok(Box::new(start(course)?))));
        Ok(())
    }

    fn rehearse(&self, runner: &mut dyn Runner<D>, last: usize) -> Result<()> {
        let (mut frame, mut replayed) = (self.course.start.clone(), FxHashSet::default());
        for step in 0..=last {
            if step > 0 {
                self.course.advance(&mut frame, step);
            }
            runner.prepare(&frame)?;
            let output = runner.step(&frame)?;
            if let Output::Events(changes) = output {
                ensure!(
                    changes.ended().iter().all(|pair| replayed.remove(pair))
                        && changes.began().iter().all(|&pair| replayed.insert(pair)),
                    "an event of step {step} changes nothing"
                );
            }
            if step % CHECK_EVERY == 1 {
                match output {
                    Output::Events(_) => {
                        let pairs = Vec::from_iter(replayed.iter().copied());
                        self.check(Output::All(&pairs), &frame, step)
                    }
                    _ => self.check(output, &frame, step),
                }?;
            }
        }
        Ok(())
    }

    /// Compares a list with the finder's.
    fn check(&self, output: Output, frame: &Frame<D>, step: usize) -> Result<()> {
        let (Output::All(actual) | Output::OfMovers(actual)) = output else {
            return Ok(());
        };
        let mut finder = Searcher::new(&self.course, &self.table, self.backend)?;
        let mut expected = finder.search(frame)?.to_vec();
        if let Output::OfMovers(_) = output {
            let mut moves = vec![false; self.table.len()];
            (frame.movers.iter()).for_each(|&mover| moves[mover as usize] = true);
            expected.retain(|pair| pair.iter().any(|&shape| moves[shape as usize]));
        }
        ensure!(
            sorted(actual) == sorted(&expected),
            "it disagrees with the finder at step {step}"
        );
        Ok(())
    }

    /// A round is a whole course, and already a mean of many steps. So one may be all.
    fn measure(mut self, effort: Effort) -> Result<Vec<Series>> {
        let start = Instant::now();
        for round in 0..effort.max_rounds {
            if round > 0 && start.elapsed() > effort.budget {
                break;
            }
            let (times, pairs) = (self.round()?, self.result.pairs as f64);
            for (series, times) in self.result.series.iter_mut().zip(times) {
                let mean = per_item(times.iter().sum(), pairs * times.len() as f64);
                series.samples.push(mean);
                let slowest = times.into_iter().max();
                series
                    .slowest
                    .extend(slowest.map(|time| per_item(time, pairs)));
            }
        }
        Ok(self.result.series)
    }

    /// The time of each step, for each contender.
    fn round(&self) -> Result<Vec<Vec<Duration>>> {
        let runners = self.starts.iter().map(|start| start(&self.course));
        let mut runners = runners.collect::<Result<Vec<_>>>()?;
        let mut times = vec![Vec::new(); runners.len()];
        let mut frame = self.course.start.clone();
        for step in 0..=LAST {
            if step > 0 {
                self.course.advance(&mut frame, step);
            }
            for (place, runner) in runners.iter_mut().enumerate() {
                runner.prepare(&frame)?;
                let start = Instant::now();
                let output = runner.step(&frame)?;
                times[place].extend((step >= FIRST_TIMED).then_some(start.elapsed()));
                if step == LAST {
                    self.check(output, &frame, step)
                        .with_context(|| self.result.series[place].label())?;
                }
            }
        }
        Ok(times)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::AnyCourse;

    fn entry(name: &str) -> TrackEntry<2> {
        let AnyCourse::Flat(course) = AnyCourse::named(name).unwrap() else {
            panic!("{name} is not flat")
        };
        TrackEntry::new(name, course, Backend::selected()).unwrap()
    }

    /// Stops looking at the scene after so many steps.
    struct Stale<R>(R, usize, Option<Frame<2>>);

    impl<R: Runner<2>> Runner<2> for Stale<R> {
        fn step(&mut self, frame: &Frame<2>) -> Result<Output<'_>> {
            if self.1 > 0 {
                (self.1, self.2) = (self.1 - 1, Some(frame.clone()));
            }
            self.0.step(self.2.as_ref().unwrap())
        }
    }

    #[test]
    fn events_that_fall_behind_the_scene_are_refused() {
        let entry = entry("track/pile/300/100");
        let tracker = Tracking::new(StepJob::Update, &entry.table, entry.backend).unwrap();
        let error = entry.rehearse(&mut Stale(tracker, 90, None), LAST);
        assert_eq!(
            error.unwrap_err().to_string(),
            "it disagrees with the finder at step 101"
        );
    }

    #[test]
    fn a_rival_that_goes_wrong_early_or_late_gives_no_result() {
        for (steps, wrong) in [(1, 1), (50, 101)] {
            let mut entry = entry("track/pile/300/100");
            let (table, backend) = (entry.table.clone(), entry.backend);
            let start = move |course: &Course<2>| {
                Ok(Stale(Searcher::new(course, &table, backend)?, steps, None))
            };
            let entered = entry.add_rival("stale", start);
            let error = entered.and_then(|()| entry.close().measure(Effort::QUICK));
            assert_eq!(
                format!("{:#}", error.unwrap_err()),
                format!("stale: it disagrees with the finder at step {wrong}")
            );
        }
    }

    #[test]
    fn every_job_agrees_with_the_finder_and_has_a_slowest_step() {
        for work in ["10", "100", "still", "overlaps", "rays"] {
            let mut entry = entry(&format!("track/pile/100/{work}"));
            entry.add_baseline().unwrap();
            let result = entry.close().measure(Effort::QUICK).unwrap();
            let roles = Vec::from_iter(result.series.iter().map(|series| series.role));
            assert_eq!(roles, [Role::Backend, Role::Baseline]);
            for series in &result.series {
                assert_eq!(series.samples.len(), series.slowest.len());
                assert!(series.slowest[0] >= series.samples[0]);
            }
        }
    }
}
