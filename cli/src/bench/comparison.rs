//! Several reports side by side.

use std::fmt;

use anyhow::{Result, ensure};
use pairsieve_workloads::{Measurement, Role, Series};

use super::report::Report;
use crate::escape::terminal;

/// Two runs of one program on one machine often differ by this much, however steady each was.
const LEAST_DIFFERENCE: f64 = 1.03;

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

    /// Each contender's label and its series in each run.
    fn rows(&self, results: &[&'a Measurement]) -> Vec<(String, Vec<Option<&'a Series>>)> {
        let mut rows = vec![(
            "scalar baseline".to_owned(),
            results.iter().map(|result| result.baseline()).collect(),
        )];
        let others = results
            .iter()
            .flat_map(|result| &result.series)
            .filter(|series| series.role != Role::Baseline);
        for label in distinct(others.map(Series::label)) {
            let cells = results
                .iter()
                .map(|result| result.series.iter().find(|series| series.label() == label));
            rows.push((label.clone(), cells.collect()));
        }
        if self
            .runs
            .iter()
            .any(|run| run.report.selected != self.runs[0].report.selected)
        {
            let cells = self
                .runs
                .iter()
                .zip(results)
                .map(|(run, result)| run.report.leader(result));
            rows.push(("selected backend".to_owned(), cells.collect()));
        }
        rows
    }
}

impl fmt::Display for Comparison<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let mut heading = format!("{:26}", "");
        for (number, Run { file, report }) in (1..).zip(self.runs) {
            let lines = [
                file.clone(),
                report.machine.to_string(),
                format!("{}; selects {}", report.build, report.selected),
            ];
            writeln!(
                out,
                "[{number}] {}",
                lines
                    .map(|line| terminal(&line).into_owned())
                    .join("\n    ")
            )?;
            heading += &format!("{:>9}{:9}", format!("[{number}]"), "");
        }
        writeln!(
            out,
            "\nNanoseconds per pair (or per shape built), and speed against [1]; ~ marks a difference within the noise.\n\n{}",
            heading.trim_end()
        )?;
        for results in &self.shared {
            writeln!(out, "{}", terminal(&results[0].name))?;
            for (label, cells) in self.rows(results) {
                let first = |column| cells[0].filter(|_| column > 0);
                let cells: String = cells
                    .iter()
                    .enumerate()
                    .map(|(column, &series)| cell(series, first(column)))
                    .collect();
                writeln!(out, "  {:<24}{}", terminal(&label), cells.trim_end())?;
            }
        }
        Ok(())
    }
}

fn cell(series: Option<&Series>, first: Option<&Series>) -> String {
    let time = series.map_or("-".to_owned(), |series| format!("{:.3}", series.median()));
    let ratio = series
        .zip(first)
        .map(|(series, first)| ratio(series, first));
    format!("{time:>9} {:>7} ", ratio.unwrap_or_default())
}

/// The speed of `series` against `first`, marked with `~` if the difference may be noise.
pub fn ratio(series: &Series, first: &Series) -> String {
    let is_faster = |a: &Series, b: &Series| {
        a.quantile(0.75) < b.quantile(0.25) && a.median() * LEAST_DIFFERENCE < b.median()
    };
    let mark = if is_faster(series, first) || is_faster(first, series) {
        ""
    } else {
        "~"
    };
    format!("{mark}{:.2}x", first.median() / series.median())
}

/// The items in order of first appearance.
pub fn distinct<T: Clone + Eq + std::hash::Hash>(items: impl Iterator<Item = T>) -> Vec<T> {
    let mut seen = std::collections::HashSet::new();
    items.filter(|item| seen.insert(item.clone())).collect()
}
