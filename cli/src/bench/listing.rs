//! A comparison as text: a summary that fits a screen, or every contender of every workload.

use std::fmt;

use pairsieve_workloads::{Measurement, Role, Series};

use super::comparison::{Comparison, Run, distinct};
use super::score::{Score, geometric_mean};
use super::verdict::Ratio;
use crate::escape::terminal;

/// The most differences that the summary lists.
const MAX_DIFFERENCES: usize = 5;

const LABEL_WIDTH: usize = 42;

pub struct Listing<'a> {
    pub comparison: &'a Comparison<'a>,
    pub is_whole: bool,
}

/// A label, and for each workload under it a series from each run.
type Row<'a> = (String, Vec<Vec<Option<&'a Series>>>);

impl fmt::Display for Listing<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let mut heading = format!("{:LABEL_WIDTH$}", "Millions of pairs per second");
        for (number, Run { file, report }) in (1..).zip(self.comparison.runs) {
            let busy = if report.noise.is_some_and(|noise| noise.busy) {
                "; was busy"
            } else {
                ""
            };
            writeln!(
                out,
                "[{number}] {}",
                terminal(&format!("{file}: {}{busy}", report.machine))
            )?;
            writeln!(
                out,
                "    {}",
                terminal(&format!("{}; selects {}", report.build, report.selected))
            )?;
            heading += &format!("{:>9}{:9}", format!("[{number}]"), "");
        }
        writeln!(out, "\n{}", heading.trim_end())?;
        self.write_scores(out)?;
        self.families()
            .iter()
            .try_for_each(|row| self.write_row(out, row))?;
        if self.is_whole {
            for results in &self.comparison.shared {
                writeln!(out, "{}", terminal(&results[0].name))?;
                self.contenders(results)
                    .iter()
                    .try_for_each(|row| self.write_row(out, row))?;
            }
        } else if self.comparison.runs.len() > 1 {
            self.write_differences(out)?;
        }
        let more = if self.is_whole {
            "Tables are built in shapes per second"
        } else {
            "--all lists everything"
        };
        writeln!(
            out,
            "Speeds are against [1], and ~ is within the noise. {more}."
        )
    }
}

impl<'a> Listing<'a> {
    fn write_scores(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let scores = Vec::from_iter(
            self.comparison
                .runs
                .iter()
                .map(|run| run.report.score.as_ref()),
        );
        if scores.iter().all(Option::is_none) {
            return Ok(());
        }
        let single: fn(&Score) -> _ = |score| (score.single, score.single_floor_share);
        let all: fn(&Score) -> _ = |score| (score.all, score.all_floor_share);
        for (label, part) in [("Score, single core", single), ("Score, all cores", all)] {
            let (mut cells, mut floors) = (String::new(), String::new());
            for (column, score) in scores.iter().enumerate() {
                let reports = [0, column].map(|column| &self.comparison.runs[column].report);
                let ratio = scores[0]
                    .zip(*score)
                    .filter(|(first, other)| column > 0 && first.version == other.version)
                    .map(|(first, other)| {
                        Ratio::of_scores(reports, [part(first).0, part(other).0])
                    });
                cells += &cell(score.map(|score| part(score).0), ratio);
                let floor =
                    score.map_or("-".into(), |score| format!("{:.0}%", 100.0 * part(score).1));
                floors += &format!("{floor:>9}{:9}", "");
            }
            writeln!(out, "{label:LABEL_WIDTH$}{}", cells.trim_end())?;
            writeln!(
                out,
                "{:LABEL_WIDTH$}{}",
                "  filter's share of the floor's speed",
                floors.trim_end()
            )?;
        }
        Ok(())
    }

    fn write_differences(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let columns = 1..self.comparison.runs.len();
        let size = |(_, workloads): &Row| {
            let ratios = columns
                .clone()
                .filter_map(|column| self.ratio(workloads, column));
            ratios
                .filter(|ratio| ratio.is_real)
                .map(|ratio| ratio.speed.ln().abs())
                .reduce(f64::max)
        };
        let rows = self.comparison.shared.iter().map(|results| {
            (
                format!("  {}", results[0].name),
                vec![self.comparison.leaders(results)],
            )
        });
        let mut real = Vec::from_iter(rows.filter_map(|row| Some((size(&row)?, row))));
        real.sort_by(|a, b| b.0.total_cmp(&a.0));
        match (real.len(), self.comparison.shared.len()) {
            (0, total) => writeln!(
                out,
                "None of the {total} workloads differs by more than the noise."
            )?,
            (count, total) => writeln!(
                out,
                "{count} of {total} workloads differ by more than the noise. The largest:"
            )?,
        }
        real.iter()
            .take(MAX_DIFFERENCES)
            .try_for_each(|(_, row)| self.write_row(out, row))
    }

    fn write_row(&self, out: &mut fmt::Formatter, (label, workloads): &Row) -> fmt::Result {
        let cells = (0..self.comparison.runs.len()).map(|column| {
            let rates: Option<Vec<_>> = workloads
                .iter()
                .map(|runs| Some(1e3 / runs[column]?.median()))
                .collect();
            cell(rates.map(geometric_mean), self.ratio(workloads, column))
        });
        writeln!(
            out,
            "{:LABEL_WIDTH$}{}",
            terminal(label),
            String::from_iter(cells).trim_end()
        )
    }

    fn ratio(&self, workloads: &[Vec<Option<&Series>>], column: usize) -> Option<Ratio> {
        let pairs: Option<Vec<_>> = workloads
            .iter()
            .map(|runs| Some([runs[0]?, runs[column]?]))
            .collect();
        self.comparison.ratio(column, &pairs?)
    }

    /// The selected backend on one thread, by the first part of the workloads' names.
    fn families(&self) -> Vec<Row<'a>> {
        let shared = || {
            self.comparison
                .shared
                .iter()
                .filter(|results| !results[0].is_scored())
        };
        let family =
            |results: &[&'a Measurement]| results[0].name.split('/').next().unwrap_or_default();
        let row = |name: &str| {
            let members = shared().filter(|results| family(results) == name);
            let workloads = Vec::from_iter(members.map(|results| self.comparison.leaders(results)));
            (format!("{name}/* ({})", workloads.len()), workloads)
        };
        distinct(shared().map(|results| family(results)))
            .into_iter()
            .map(row)
            .collect()
    }

    fn contenders(&self, results: &[&'a Measurement]) -> Vec<Row<'a>> {
        let mut rows = vec![(
            match results[0].is_tracked() {
                true => "baseline".to_owned(),
                false => "scalar baseline".to_owned(),
            },
            Vec::from_iter(results.iter().map(|result| result.baseline())),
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
        let runs = self.comparison.runs;
        if runs
            .iter()
            .any(|run| run.report.selected != runs[0].report.selected)
        {
            rows.push((
                "selected backend".to_owned(),
                self.comparison.leaders(results),
            ));
        }
        rows.retain(|(_, cells)| cells.iter().any(Option::is_some));
        rows.into_iter()
            .map(|(label, cells)| (format!("  {label}"), vec![cells]))
            .collect()
    }
}

fn cell(rate: Option<f64>, ratio: Option<Ratio>) -> String {
    let rate = rate.map_or("-".to_owned(), |rate| format!("{rate:.1}"));
    format!(
        "{rate:>9} {:>7} ",
        ratio.map(|ratio| ratio.to_string()).unwrap_or_default()
    )
}
