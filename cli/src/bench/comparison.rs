//! Several reports side by side.

use anyhow::{Result, ensure};
use pairsieve_workloads::{Measurement, Series};

use super::report::Report;
use super::verdict::Ratio;

/// A report and the file that it came from.
pub struct Run {
    pub file: String,
    pub report: Report,
}

pub struct Comparison<'a> {
    pub runs: &'a [Run],
    /// For each workload that every run measured on the same data, each run's result.
    pub shared: Vec<Vec<&'a Measurement>>,
    /// Workloads that have one name and different data.
    pub different: Vec<&'a str>,
    /// How many workloads some runs lack.
    pub missing: usize,
}

impl<'a> Comparison<'a> {
    pub fn new(runs: &'a [Run]) -> Result<Self> {
        for [a, b] in runs.iter().zip(runs.iter().skip(1)).map(<[_; 2]>::from) {
            let (first, second) = (a.report.workload_version, b.report.workload_version);
            let (a, b) = (&a.file, &b.file);
            ensure!(
                first == second,
                "{a} has workloads of version {first} and {b} of version {second}, so they cannot be compared"
            );
        }
        let mut comparison = Self {
            runs,
            shared: Vec::new(),
            different: Vec::new(),
            missing: 0,
        };
        let names = runs
            .iter()
            .flat_map(|run| &run.report.results)
            .map(|result| result.name.as_str());
        for name in distinct(names) {
            match runs
                .iter()
                .map(|run| run.report.result(name))
                .collect::<Option<Vec<_>>>()
            {
                None => comparison.missing += 1,
                Some(results)
                    if results
                        .iter()
                        .all(|result| result.fingerprint == results[0].fingerprint) =>
                {
                    comparison.shared.push(results);
                }
                Some(_) => comparison.different.push(name),
            }
        }
        ensure!(
            !comparison.shared.is_empty(),
            "the files have no workload with the same name and the same data"
        );
        Ok(comparison)
    }

    /// The series that stands for each run in one workload.
    pub fn leaders(&self, results: &[&'a Measurement]) -> Vec<Option<&'a Series>> {
        let runs = self.runs.iter().zip(results);
        runs.map(|(run, result)| run.report.leader(result))
            .collect()
    }

    /// The speed of the run in `column` against the first, which itself has none.
    pub fn ratio(&self, column: usize, workloads: &[[&Series; 2]]) -> Option<Ratio> {
        let reports = [0, column].map(|column| &self.runs[column].report);
        Ratio::of(reports, workloads).filter(|_| column > 0)
    }
}

/// The items in order of first appearance.
pub fn distinct<T: Clone + Eq + std::hash::Hash>(items: impl Iterator<Item = T>) -> Vec<T> {
    let mut seen = std::collections::HashSet::new();
    items.filter(|item| seen.insert(item.clone())).collect()
}
