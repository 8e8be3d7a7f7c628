//! Tells a real difference between two runs from noise.

use std::fmt;

use pairsieve_workloads::Series;

use super::report::Report;
use super::score::geometric_mean;

/// Two runs on one machine differ by up to this much in a workload, however steady each was: its arrays
/// land elsewhere in the caches, and the machine's speed drifts. The tests hold it to recorded runs.
const LEAST_FACTOR: f64 = 1.15;

/// Part of that cancels in a mean of several workloads.
const LEAST_FACTOR_OF_MEAN: f64 = 1.10;

/// The speed of one run against another.
#[derive(Clone, Copy)]
pub struct Ratio {
    pub speed: f64,
    pub is_real: bool,
}

impl Ratio {
    /// Of one or several workloads, each with a series from either report. `None` if there are none.
    pub fn of(reports: [&Report; 2], workloads: &[[&Series; 2]]) -> Option<Self> {
        let mean = |side: usize, rank| {
            geometric_mean(workloads.iter().map(|series| series[side].quantile(rank)))
        };
        let least = match workloads.len() {
            ..4 => LEAST_FACTOR + disturbance(reports),
            _ => LEAST_FACTOR_OF_MEAN + disturbance(reports) / 2.0,
        };
        // Noise only slows a sample, so the slow run's fast quartile is held against the fast run's median.
        let is_faster = |a, b| mean(a, 0.5) * least < mean(b, 0.25) && mean(a, 0.75) < mean(b, 0.0);
        (!workloads.is_empty()).then(|| Self {
            speed: mean(0, 0.5) / mean(1, 0.5),
            is_real: is_faster(0, 1) || is_faster(1, 0),
        })
    }

    /// Of two scores. They rest on the fastest samples of a long run, which noise affects least.
    pub fn of_scores(reports: [&Report; 2], [first, second]: [f64; 2]) -> Self {
        let (speed, least) = (
            second / first,
            LEAST_FACTOR_OF_MEAN + disturbance(reports) / 4.0,
        );
        Self {
            speed,
            is_real: speed.max(speed.recip()) > least,
        }
    }
}

/// What the noisier of two runs adds to the least factor.
fn disturbance(reports: [&Report; 2]) -> f64 {
    let noises = reports.into_iter().filter_map(|report| report.noise);
    noises
        .map(|noise| noise.drift + if noise.busy { 0.25 } else { 0.0 })
        .fold(0.0, f64::max)
}

impl fmt::Display for Ratio {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.pad(&format!(
            "{}{:.2}x",
            if self.is_real { "" } else { "~" },
            self.speed
        ))
    }
}
