//! The raw samples of one workload, and the figures that follow from them.

use serde::{Deserialize, Serialize};

/// How the names of the score's workloads begin.
pub(crate) const SCORED: &str = "score/";

/// Why a contender is in a benchmark.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    /// A scalar loop or a plain search. The fastest of these is the baseline.
    Baseline,
    /// Reading the pairs and writing the output, with no look-up.
    Floor,
    /// One of the library's backends.
    Backend,
    /// The library on the simpler work that the workload is held against.
    Reference,
    /// Building the table. Its samples are per shape, not per pair.
    Build,
    /// A role that a later version has added.
    #[serde(other)]
    Other,
}

/// The samples of one contender.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Series {
    /// The backend's name, or what the contender does.
    pub name: String,
    /// Why it ran.
    pub role: Role,
    /// The threads that it could use.
    pub threads: usize,
    /// Nanoseconds per pair, one sample for each round.
    pub samples: Vec<f64>,
    /// Where a sample is the mean of many steps: the slowest step of each round, in the same unit.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub slowest: Vec<f64>,
}

impl Series {
    pub(crate) fn new(name: &str, role: Role, threads: usize) -> Self {
        Self {
            name: name.to_owned(),
            role,
            threads,
            samples: Vec::new(),
            slowest: Vec::new(),
        }
    }

    /// The name, and the threads if there are several.
    pub fn label(&self) -> String {
        match self.threads {
            1 => self.name.clone(),
            threads => format!("{}, {threads} threads", self.name),
        }
    }

    /// The median sample.
    pub fn median(&self) -> f64 {
        self.quantile(0.5)
    }

    /// Half the distance between the quartiles, as a share of the median.
    pub fn spread(&self) -> f64 {
        (self.quantile(0.75) - self.quantile(0.25)) / 2.0 / self.median()
    }

    /// The sample that a share `rank` of the others lie below, interpolated; NaN without samples.
    pub fn quantile(&self, rank: f64) -> f64 {
        quantile(&self.samples, rank)
    }
}

/// The value that a share `rank` of `values` lie below, interpolated; NaN if there are none.
pub fn quantile(values: &[f64], rank: f64) -> f64 {
    let mut sorted = values.to_vec();
    sorted.sort_by(f64::total_cmp);
    let place = rank * sorted.len().saturating_sub(1) as f64;
    let at = |place: f64| sorted.get(place as usize).copied().unwrap_or(f64::NAN);
    at(place) + (at(place.ceil()) - at(place)) * place.fract()
}

/// What one workload gave.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Measurement {
    /// The workload's name.
    #[serde(rename = "workload")]
    pub name: String,
    /// A checksum of its shapes and pairs.
    pub fingerprint: String,
    /// Shapes in the table.
    pub shapes: u64,
    /// Candidate pairs. A search or a course has none, and counts its kept pairs here too.
    pub pairs: u64,
    /// Pairs that the oracle keeps.
    pub kept: u64,
    /// The size of the keys that the filter looks up, where keys alone decide.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub key_bytes: Option<u64>,
    /// Every contender's samples.
    pub series: Vec<Series>,
}

impl Measurement {
    /// Whether the pairs were found, and not filtered from a list.
    pub fn is_search(&self) -> bool {
        self.name.trim_start_matches(SCORED).starts_with("find/")
    }

    /// Whether a sample is the mean step of a course.
    pub fn is_tracked(&self) -> bool {
        self.name.starts_with("track/")
    }

    /// Whether the workload is a part of the score.
    pub fn is_scored(&self) -> bool {
        self.name.starts_with(SCORED)
    }

    /// The median time of one run of `series`.
    pub fn milliseconds(&self, series: &Series) -> f64 {
        series.median() * self.pairs as f64 / 1e6
    }

    /// The slowest step of `series`: the median over the rounds, as an interruption can hit any one.
    pub fn slowest_milliseconds(&self, series: &Series) -> Option<f64> {
        (!series.slowest.is_empty())
            .then(|| quantile(&series.slowest, 0.5) * self.pairs as f64 / 1e6)
    }

    /// The contenders in one role.
    pub fn in_role(&self, role: Role) -> impl Iterator<Item = &Series> {
        self.series.iter().filter(move |series| series.role == role)
    }

    /// The faster scalar loop.
    pub fn baseline(&self) -> Option<&Series> {
        self.in_role(Role::Baseline)
            .min_by(|a, b| a.median().total_cmp(&b.median()))
    }

    /// The floor on that many threads.
    pub fn floor(&self, threads: usize) -> Option<&Series> {
        self.in_role(Role::Floor)
            .find(|series| series.threads == threads)
    }

    /// How many times as fast as the baseline `series` is.
    pub fn speedup(&self, series: &Series) -> Option<f64> {
        Some(self.baseline()?.median() / series.median())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn series(role: Role, samples: &[f64]) -> Series {
        Series {
            samples: samples.to_vec(),
            ..Series::new("", role, 1)
        }
    }

    #[test]
    fn an_outlier_moves_neither_median_nor_spread() {
        let noisy = series(Role::Backend, &[900.0, 4.0, 3.0, 5.0, 1.0]);
        assert_eq!((noisy.median(), noisy.spread()), (4.0, 0.25));
        assert_eq!(series(Role::Backend, &[1.0, 2.0]).median(), 1.5);
    }

    #[test]
    fn the_faster_loop_is_the_baseline() {
        let series = vec![
            series(Role::Baseline, &[9.0]),
            series(Role::Baseline, &[6.0]),
            series(Role::Backend, &[2.0]),
        ];
        let result = Measurement {
            name: String::new(),
            fingerprint: String::new(),
            shapes: 1,
            pairs: 1,
            kept: 1,
            key_bytes: None,
            series,
        };
        assert_eq!(result.speedup(&result.series[2]), Some(3.0));
    }
}
