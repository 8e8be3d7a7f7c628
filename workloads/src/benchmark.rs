//! The measuring loop: check every contender's answer, then time them in turns.

use std::hint::black_box;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};

use crate::{Measurement, Role, Series};

/// Where a contender writes its output, as plain numbers, on the one run that is checked.
pub(crate) struct Answer(Option<Vec<u64>>);

impl Answer {
    /// Gets `output` in a closure, so that a timed run pays one test for it and no more.
    #[inline(always)]
    pub fn record<N: IntoIterator<Item = u64>>(&mut self, output: impl FnOnce() -> N) {
        if let Some(numbers) = black_box(&mut self.0) {
            numbers.extend(output());
        }
    }
}

pub(crate) type Work = Box<dyn FnMut(&mut Answer) -> Result<()> + Send>;

/// One way to do a workload's job.
pub struct Contender {
    series: Series,
    items: u64,
    work: Work,
}

impl Contender {
    pub(crate) fn new(name: &str, role: Role, threads: usize, items: usize, work: Work) -> Self {
        Self {
            series: Series::new(name, role, threads),
            items: items as u64,
            work,
        }
    }

    /// One on a single thread, whose answer the caller has checked. A run of `work` handles `items` pairs.
    pub fn already_checked(
        name: &str,
        role: Role,
        items: usize,
        mut work: impl FnMut() -> Result<()> + Send + 'static,
    ) -> Self {
        Self::new(name, role, 1, items, Box::new(move |_| work()))
    }

    /// Its name, and its threads if it has several.
    pub fn label(&self) -> String {
        self.series.label()
    }

    /// The pairs that one run filters or finds, or the shapes from which it builds a table.
    pub fn items(&self) -> u64 {
        self.items
    }

    /// Does the job once.
    pub fn run(&mut self) -> Result<()> {
        (self.work)(&mut Answer(None))
    }

    /// Does the job once, and fails unless the output is `expected`.
    pub(crate) fn check(&mut self, expected: &[u64]) -> Result<()> {
        let mut answer = Answer(Some(Vec::with_capacity(expected.len())));
        (self.work)(&mut answer).with_context(|| self.label())?;
        let actual = answer.0.unwrap_or_default();
        if actual != expected {
            let place = actual
                .iter()
                .zip(expected)
                .take_while(|(actual, expected)| actual == expected)
                .count();
            bail!(
                "{} disagrees with the oracle at item {place} of its output",
                self.label()
            );
        }
        Ok(())
    }

    fn time(&mut self, runs: u32) -> Result<Duration> {
        let start = Instant::now();
        (0..runs).try_for_each(|_| self.run())?;
        Ok(start.elapsed())
    }

    /// Takes one sample, given about how long a run lasts.
    fn sample(&mut self, run: Duration) -> Result<()> {
        // A rival's turn has emptied the caches, and a last-level cache takes several passes to
        // refill. A long run would not fit it anyway.
        self.time(WARM_UP.div_duration_f64(run).min(4.0) as u32)?;
        let runs = SHORTEST_SAMPLE
            .div_duration_f64(run)
            .ceil()
            .clamp(1.0, 10_000.0) as u32;
        let sample = per_item(self.time(runs)?, f64::from(runs) * self.items as f64);
        self.series.samples.push(sample);
        Ok(())
    }
}

/// Nanoseconds, to a tenth of a picosecond, which keeps stored results short.
pub(crate) fn per_item(time: Duration, items: f64) -> f64 {
    (time.as_nanos() as f64 / items * 1e4).round().max(1.0) / 1e4
}

/// The longest that a contender warms up before a sample.
const WARM_UP: Duration = Duration::from_millis(10);

/// Far above the clock's resolution, and short enough that most samples see no interruption.
const SHORTEST_SAMPLE: Duration = Duration::from_micros(500);

/// How long to measure a workload: at least `min_rounds`, then up to `max_rounds` while `budget` lasts.
#[derive(Clone, Copy)]
pub struct Effort {
    min_rounds: usize,
    pub(crate) max_rounds: usize,
    pub(crate) budget: Duration,
}

impl Effort {
    /// For a first look.
    pub const QUICK: Self = Self {
        min_rounds: 5,
        max_rounds: 9,
        budget: Duration::from_millis(120),
    };
    /// For figures to publish.
    pub const FULL: Self = Self {
        min_rounds: 7,
        max_rounds: 15,
        budget: Duration::from_millis(600),
    };
}

/// Measures contenders whose steps depend on each other, and so have a loop of their own.
type MeasureCourse = Box<dyn FnOnce(Effort) -> Result<Vec<Series>>>;

/// The contenders for one workload, all checked against the oracle.
pub struct Benchmark {
    pub(crate) result: Measurement,
    pub(crate) contenders: Vec<Contender>,
    course: Option<MeasureCourse>,
}

impl Benchmark {
    /// `result` describes the workload, and gets its series from the `contenders`.
    pub fn new(result: Measurement, contenders: Vec<Contender>) -> Self {
        Self {
            result,
            contenders,
            course: None,
        }
    }

    pub(crate) fn of_course(
        result: Measurement,
        measure: impl FnOnce(Effort) -> Result<Vec<Series>> + 'static,
    ) -> Self {
        Self {
            course: Some(Box::new(measure)),
            ..Self::new(result, Vec::new())
        }
    }

    /// The contenders, for a harness that does its own timing. A course has none that can run alone.
    pub fn contenders(&mut self) -> &mut [Contender] {
        &mut self.contenders
    }

    /// Times the contenders in rounds, so that a busy spell on the machine slows them all alike.
    pub fn measure(self, effort: Effort) -> Result<Measurement> {
        Ok(Self::measure_together(vec![self], effort, || {})?.remove(0))
    }

    /// The same for several benchmarks, which share the rounds. Calls `pause` before each round.
    pub fn measure_together(
        mut all: Vec<Self>,
        effort: Effort,
        mut pause: impl FnMut(),
    ) -> Result<Vec<Measurement>> {
        // Several together make up the score, which is worth more rounds.
        let care = all.len().min(3);
        let budget = effort.budget * (all.len() * care) as u32;
        let mut contenders = Vec::from_iter(all.iter_mut().flat_map(|one| &mut one.contenders));
        let runs = contenders
            .iter_mut()
            .map(|contender| contender.time(1))
            .collect::<Result<Vec<_>>>()?;
        let start = Instant::now();
        for round in 0..effort.max_rounds * care {
            if round >= effort.min_rounds && start.elapsed() > budget {
                break;
            }
            pause();
            for (contender, &run) in contenders.iter_mut().zip(&runs) {
                contender.sample(run)?;
            }
        }
        let result = |one: Self| {
            let series = match one.course {
                Some(measure) => measure(effort)?,
                None => one.contenders.into_iter().map(|one| one.series).collect(),
            };
            Ok(Measurement {
                series,
                ..one.result
            })
        };
        all.into_iter().map(result).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wrong_short_or_long_answer_is_refused() {
        let work = |answer: &mut Answer| {
            answer.record(|| [1, 2, 3]);
            Ok(())
        };
        let mut contender = Contender::new("liar", Role::Backend, 1, 3, Box::new(work));
        assert!(contender.check(&[1, 2, 3]).is_ok());
        for (expected, place) in [(&[1, 9, 3][..], 1), (&[1, 2], 2), (&[1, 2, 3, 4], 3)] {
            let error = contender.check(expected).unwrap_err().to_string();
            assert_eq!(
                error,
                format!("liar disagrees with the oracle at item {place} of its output")
            );
        }
    }
}
