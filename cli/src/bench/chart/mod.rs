//! What a chart shows: bars for the main searches and filters, and a line plot for each sweep.

mod draw;

use pairsieve::Backend;
use pairsieve_workloads::{Measurement, Role, Series};

use super::comparison::{Comparison, Run, distinct, ratio};
use super::report::Report;
use crate::escape::terminal;

/// More groups of bars than this would not fit a page.
const MAX_GROUPS: usize = 12;

/// Each sweep's name, its title, and whether its steps are powers of two.
const SWEEPS: [(&str, &str, bool); 4] = [
    ("sweep/shapes/", "Shapes in the table (random pairs)", true),
    ("sweep/window/", "Span of the indices (2M shapes)", true),
    ("sweep/batch/", "Pairs per call", true),
    ("sweep/kept/", "Pairs kept, %", false),
];

pub struct Chart {
    title: &'static str,
    subtitles: Vec<String>,
    legend: Vec<String>,
    groups: Vec<Group>,
}

/// One workload, with a value for each entry of the legend that ran it.
struct Group {
    workload: String,
    is_search: bool,
    values: Vec<Option<Value>>,
}

struct Value {
    /// Millions of pairs per second.
    rate: f64,
    note: String,
}

/// Groups of bars that share an axis.
struct Panel<'a> {
    title: &'static str,
    groups: Vec<&'a Group>,
}

struct Sweep<'a> {
    title: &'static str,
    /// The label of each step, in order.
    steps: Vec<(String, &'a Group)>,
}

impl Value {
    fn new(series: &Series, ratio: Option<String>) -> Self {
        let rate = 1e3 / series.median();
        let figure = format!("{rate:.*}", usize::from(rate < 100.0));
        Self {
            rate,
            note: ratio.map_or(figure.clone(), |ratio| format!("{figure} ({ratio})")),
        }
    }
}

impl Chart {
    /// Every backend of one report, beside the baseline.
    pub fn of_report(report: &Report) -> Self {
        let backends = report
            .results
            .iter()
            .flat_map(|result| result.in_role(Role::Backend));
        let mut backends: Vec<_> = backends.collect();
        let rank = |name: &str| {
            let known = Backend::ALL
                .iter()
                .position(|backend| backend.name() == name);
            known.unwrap_or(usize::MAX)
        };
        backends.sort_by_key(|series| (series.threads, rank(&series.name)));
        let backends = distinct(backends.into_iter().map(Series::label));
        let group = |result: &Measurement| {
            let backend = |label: &String| {
                let series = result
                    .in_role(Role::Backend)
                    .find(|series| series.label() == *label)?;
                Some(Value::new(
                    series,
                    result
                        .speedup(series)
                        .map(|speedup| format!("{speedup:.1}x")),
                ))
            };
            let baseline = result.baseline().map(|series| Value::new(series, None));
            Group::new(
                result,
                [baseline].into_iter().chain(backends.iter().map(backend)),
            )
        };
        Self {
            title: "Millions of pairs per second, and speed against the scalar baseline",
            subtitles: vec![printable(&report.machine), printable(&report.build)],
            legend: ["baseline".to_owned()]
                .into_iter()
                .chain(backends.iter().map(printable))
                .collect(),
            groups: report.results.iter().map(group).collect(),
        }
    }

    /// The selected backend of each run.
    pub fn of_comparison(comparison: &Comparison) -> Self {
        let group = |results: &Vec<&Measurement>| {
            let leaders: Vec<_> = comparison
                .runs
                .iter()
                .zip(results)
                .map(|(run, result)| run.report.leader(result))
                .collect();
            let value = |(column, &series): (usize, &Option<&Series>)| {
                let (series, first) = (series?, leaders[0].filter(|_| column > 0));
                Some(Value::new(series, first.map(|first| ratio(series, first))))
            };
            Group::new(results[0], leaders.iter().enumerate().map(value))
        };
        let describe = |(number, run): (u32, &Run)| {
            let Report {
                machine,
                build,
                results,
                ..
            } = &run.report;
            let backend = results
                .first()
                .and_then(|result| run.report.leader(result))
                .map_or("", |series| &series.name);
            printable(format!(
                "[{number}] {}: {}, {backend} {}",
                run.file, machine.cpu, build.flags
            ))
        };
        Self {
            title: "Millions of pairs per second, and speed against [1] (~ is within the noise)",
            subtitles: (1..).zip(comparison.runs).map(describe).collect(),
            legend: (1..=comparison.runs.len())
                .map(|number| format!("[{number}]"))
                .collect(),
            groups: comparison.shared.iter().map(group).collect(),
        }
    }

    /// For the finder and for the filter: the main workloads, or else whatever is not part of a sweep.
    fn panels(&self) -> Vec<Panel<'_>> {
        let is_main = |group: &Group| {
            matches!(
                group.workload.split('/').collect::<Vec<_>>()[..],
                ["trace" | "scene", _, "pairs"]
                    | ["find", _]
                    | ["find", "liquid", _]
                    | ["find", "pile", "5000" | "200000"]
            )
        };
        let swept: Vec<_> = self
            .sweeps()
            .into_iter()
            .flat_map(|sweep| sweep.steps)
            .map(|(_, group)| &group.workload)
            .collect();
        let panel = |(is_search, title)| {
            let mut groups = Vec::from_iter(&self.groups);
            groups
                .retain(|group| group.is_search == is_search && !swept.contains(&&group.workload));
            if groups.iter().any(|group| is_main(group)) {
                groups.retain(|group| is_main(group));
            }
            groups.truncate(MAX_GROUPS);
            (!groups.is_empty()).then_some(Panel { title, groups })
        };
        [
            (true, "Finding: kept pairs, from boxes or points"),
            (false, "Filtering: candidate pairs, from a list"),
        ]
        .into_iter()
        .filter_map(panel)
        .collect()
    }

    fn sweeps(&self) -> Vec<Sweep<'_>> {
        let sweep = |(prefix, title, is_binary): (&str, &'static str, bool)| {
            let step = |group: &Group| group.workload.strip_prefix(prefix)?.parse::<u64>().ok();
            let label = |step: u64| match step {
                0x10_0000.. if is_binary => format!("{}M", step >> 20),
                0x400.. if is_binary => format!("{}K", step >> 10),
                _ => step.to_string(),
            };
            let steps: Vec<_> = self
                .groups
                .iter()
                .filter_map(|group| Some((label(step(group)?), group)))
                .collect();
            (steps.len() > 1).then_some(Sweep { title, steps })
        };
        SWEEPS.into_iter().filter_map(sweep).collect()
    }
}

impl Group {
    /// An entry's speed against the first. A machine's speed drifts between workloads, and this does not.
    fn speedup(&self, entry: usize) -> Option<f64> {
        Some(self.values[entry].as_ref()?.rate / self.values[0].as_ref()?.rate)
    }

    fn new(result: &Measurement, values: impl Iterator<Item = Option<Value>>) -> Self {
        Self {
            workload: printable(&result.name),
            is_search: result.is_search(),
            values: values.collect(),
        }
    }
}

/// XML cannot hold control characters, U+FFFE or U+FFFF, even escaped.
fn printable(text: impl ToString) -> String {
    terminal(&text.to_string())
        .replace('\u{fffe}', r"\u{fffe}")
        .replace('\u{ffff}', r"\u{ffff}")
}
