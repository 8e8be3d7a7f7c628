//! Two numbers for a machine, from the workloads under `score/`.

use std::fmt;

use pairsieve_workloads::{Measurement, Role, SCORE_VERSION, SCORE_WORKLOADS, Series};
use serde::{Deserialize, Serialize};

/// Each score is the geometric mean of millions of pairs per second. Noise only slows a sample, so the
/// fastest counts: on a shared machine, the medians of two runs can be a third apart.
#[derive(Clone, Serialize, Deserialize)]
pub struct Score {
    pub version: u32,
    pub single: f64,
    pub all: f64,
    /// The threads behind `all`.
    pub threads: usize,
    /// The floor's time as a share of the filter's.
    pub single_floor_share: f64,
    pub all_floor_share: f64,
}

impl Score {
    /// `None` unless every workload of the score is among `results`. The machine has `most` threads.
    pub fn of(results: &[Measurement], most: usize) -> Option<Self> {
        let scored = Vec::from_iter(results.iter().filter(|result| result.is_scored()));
        let counts = scored
            .first()?
            .in_role(Role::Backend)
            .map(|series| series.threads);
        let threads = counts.filter(|&count| count <= most).max()?;
        let on = |threads| {
            scored
                .iter()
                .filter_map(move |result| Some((result, ours(result, threads)?)))
        };
        let rate =
            |threads| geometric_mean(on(threads).map(|(_, series)| 1e3 / series.quantile(0.0)));
        let floor_share = |threads| {
            let share = |(result, series): (&&Measurement, &Series)| {
                Some(result.floor(threads)?.quantile(0.0) / series.quantile(0.0))
            };
            geometric_mean(on(threads).filter_map(share))
        };
        (scored.len() == SCORE_WORKLOADS).then(|| Self {
            version: SCORE_VERSION,
            single: rate(1),
            all: rate(threads),
            threads,
            single_floor_share: floor_share(1),
            all_floor_share: floor_share(threads),
        })
    }
}

fn ours(result: &Measurement, threads: usize) -> Option<&Series> {
    result
        .in_role(Role::Backend)
        .find(|series| series.threads == threads)
}

pub fn geometric_mean(values: impl IntoIterator<Item = f64>) -> f64 {
    let (sum, count) = values.into_iter().fold((0.0, 0.0), |(sum, count), value| {
        (sum + value.ln(), count + 1.0)
    });
    (sum / count).exp()
}

impl fmt::Display for Score {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        writeln!(
            out,
            "Score, version {} (millions of pairs per second; higher is better)",
            self.version
        )?;
        let all = format!(
            "all cores ({} thread{})",
            self.threads,
            if self.threads == 1 { "" } else { "s" }
        );
        for (label, score, share) in [
            ("single core", self.single, self.single_floor_share),
            (&all, self.all, self.all_floor_share),
        ] {
            let percent = 100.0 * share;
            writeln!(
                out,
                "  {label:<24} {score:>8.1}   the filter ran at {percent:.0}% of the memory floor's speed"
            )?;
        }
        Ok(())
    }
}
