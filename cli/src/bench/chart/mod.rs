//! What a chart shows: bars for the main searches and filters, and then line plots.

mod draw;
mod plots;

use std::collections::BTreeMap;

use pairsieve::Backend;
use pairsieve_workloads::{Measurement, Role, Series};

use super::comparison::{Comparison, distinct};
use super::machine::Cache;
use super::report::Report;
use crate::escape::terminal;

/// More groups of bars than this would not fit a page.
const MAX_GROUPS: usize = 12;

pub struct Chart {
    title: &'static str,
    subtitles: Vec<String>,
    legend: Vec<String>,
    groups: Vec<Group>,
    /// Each with the entry of the legend whose colour it takes.
    caches: Vec<(usize, Cache)>,
}

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    Filter,
    Find,
    Track,
}

/// One workload, with a value for each entry of the legend that ran it.
struct Group {
    workload: String,
    stage: Stage,
    is_scored: bool,
    key_bytes: Option<u64>,
    values: Vec<Option<Value>>,
}

/// Rates are in millions of pairs per second.
struct Value {
    rate: f64,
    by_threads: BTreeMap<usize, f64>,
    note: String,
    /// The mean and the slowest step of a course.
    milliseconds: Option<[f64; 2]>,
}

/// Groups of bars that share an axis.
struct Panel<'a> {
    title: &'static str,
    groups: Vec<&'a Group>,
}

impl Value {
    fn new(result: &Measurement, series: &Series, ratio: Option<String>) -> Self {
        let rate = 1e3 / series.median();
        let figure = format!("{rate:.*}", usize::from(rate < 100.0));
        let namesakes = result
            .in_role(series.role)
            .filter(|other| other.name == series.name);
        Self {
            rate,
            by_threads: namesakes
                .map(|other| (other.threads.max(1), 1e3 / other.median()))
                .collect(),
            note: ratio.map_or(figure.clone(), |ratio| format!("{figure} ({ratio})")),
            milliseconds: (result.slowest_milliseconds(series))
                .map(|slowest| [result.milliseconds(series), slowest]),
        }
    }
}

impl Chart {
    /// Every backend of one report, beside the baseline.
    pub fn of_report(report: &Report) -> Self {
        let series = report
            .results
            .iter()
            .flat_map(|result| result.in_role(Role::Backend));
        let mut backends = distinct(series.map(|series| &series.name));
        backends.sort_by_key(|name| {
            Backend::ALL
                .iter()
                .take_while(|backend| backend.name() != *name)
                .count()
        });
        let group = |result: &Measurement| {
            let backend = |name: &&String| {
                let series = result
                    .in_role(Role::Backend)
                    .find(|series| series.name == **name && series.threads == 1)?;
                Some(Value::new(
                    result,
                    series,
                    result
                        .speedup(series)
                        .map(|speedup| format!("{speedup:.1}x")),
                ))
            };
            let baseline = result
                .baseline()
                .map(|series| Value::new(result, series, None));
            Group::new(
                result,
                [baseline].into_iter().chain(backends.iter().map(backend)),
            )
        };
        Self {
            title: match report.results.iter().all(Measurement::is_tracked) {
                true => "The tracker, with the finder as its baseline",
                false => "Millions of pairs per second, and speed against the baseline",
            },
            subtitles: vec![
                printable(&report.machine) + &scores(report),
                printable(&report.build),
            ],
            legend: ["baseline".to_owned()]
                .into_iter()
                .chain(backends.iter().map(printable))
                .collect(),
            groups: report.results.iter().map(group).collect(),
            caches: report
                .machine
                .caches
                .iter()
                .map(|&cache| (0, cache))
                .collect(),
        }
    }

    /// The selected backend of each run.
    pub fn of_comparison(comparison: &Comparison) -> Self {
        let group = |results: &Vec<&Measurement>| {
            let leaders = comparison.leaders(results);
            let value = |column: usize| {
                let series = leaders[column]?;
                let ratio =
                    leaders[0].and_then(|first| comparison.ratio(column, &[[first, series]]));
                Some(Value::new(
                    results[column],
                    series,
                    ratio.map(|ratio| ratio.to_string()),
                ))
            };
            Group::new(results[0], (0..results.len()).map(value))
        };
        let runs = || comparison.runs.iter().enumerate();
        let subtitles = runs().map(|(column, run)| {
            let Report {
                machine,
                build,
                results,
                ..
            } = &run.report;
            let leader = results.first().and_then(|result| run.report.leader(result));
            let (number, backend) = (column + 1, leader.map_or("", |series| &series.name));
            let text = format!(
                "[{number}] {}: {}, {backend} {}",
                run.file, machine.cpu, build.flags
            );
            printable(text.trim_end()) + &scores(&run.report)
        });
        Self {
            title: "Millions of pairs per second, and speed against [1] (~ is within the noise)",
            subtitles: subtitles.collect(),
            legend: runs()
                .map(|(column, _)| format!("[{}]", column + 1))
                .collect(),
            groups: comparison.shared.iter().map(group).collect(),
            caches: runs()
                .flat_map(|(column, run)| {
                    run.report
                        .machine
                        .caches
                        .iter()
                        .map(move |&cache| (column, cache))
                })
                .collect(),
        }
    }

    /// For each stage: the main workloads, or else the others that no plot shows.
    fn panels(&self, has_plots: bool) -> Vec<Panel<'_>> {
        let is_main = |group: &&Group| {
            matches!(
                group.workload.split('/').collect::<Vec<_>>()[..],
                ["trace" | "scene", _, "pairs"]
                    | ["find", _]
                    | ["find", "liquid", _]
                    | ["find", "pile", "5000" | "200000"]
            )
        };
        let panel = |(stage, title)| {
            let mut groups =
                Vec::from_iter(self.groups.iter().filter(|group| group.stage == stage));
            let is_for_plots =
                |group: &Group| stage == Stage::Track || group.workload.starts_with("sweep/");
            groups.retain(|group| !has_plots || !is_for_plots(group));
            if groups.iter().any(is_main) {
                groups.retain(is_main);
            }
            groups.truncate(MAX_GROUPS);
            (!groups.is_empty()).then_some(Panel { title, groups })
        };
        let titles = [
            (Stage::Find, "Finding: kept pairs, from boxes or points"),
            (Stage::Track, "Tracking: kept pairs or hits, at each step"),
            (Stage::Filter, "Filtering: candidate pairs, from a list"),
        ];
        titles.into_iter().filter_map(panel).collect()
    }
}

impl Group {
    fn new(result: &Measurement, values: impl Iterator<Item = Option<Value>>) -> Self {
        Self {
            workload: printable(&result.name),
            stage: match (result.is_search(), result.is_tracked()) {
                (true, _) => Stage::Find,
                (_, true) => Stage::Track,
                _ => Stage::Filter,
            },
            is_scored: result.is_scored(),
            key_bytes: result.key_bytes,
            values: values.collect(),
        }
    }
}

fn scores(report: &Report) -> String {
    let score = report.score.as_ref();
    score.map_or(String::new(), |score| {
        format!("; scores {:.0} and {:.0}", score.single, score.all)
    })
}

/// XML cannot hold control characters, U+FFFE or U+FFFF, even escaped.
fn printable(text: impl ToString) -> String {
    terminal(&text.to_string())
        .replace('\u{fffe}', r"\u{fffe}")
        .replace('\u{ffff}', r"\u{ffff}")
}
