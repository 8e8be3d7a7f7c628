//! The line plots of a chart: throughput against threads, against the table's size, and along each other sweep;
//! and the time of a step against the share that moves.

use super::{Chart, Group, Stage};
use crate::bench::comparison::distinct;
use crate::bench::score::geometric_mean;

/// Each sweep's name, the label of its axis, and whether its steps are powers of two.
const SWEEPS: [(&str, &str, bool); 3] = [
    ("sweep/window/", "Span of the indices (2M shapes)", true),
    ("sweep/batch/", "Pairs per call", true),
    ("sweep/kept/", "Pairs kept, %", false),
];

/// What the y axis shows.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Scale {
    /// Millions of pairs per second.
    #[default]
    Rate,
    /// The decimal logarithm of milliseconds.
    Time,
}

#[derive(Default)]
pub struct Plot {
    pub title: String,
    pub x_label: &'static str,
    pub scale: Scale,
    /// Places along the x axis, with their labels.
    pub ticks: Vec<(f64, String)>,
    /// For each entry of the legend, its places and heights.
    pub lines: Vec<Vec<(f64, f64)>>,
    /// The same for the slowest steps.
    pub dashed: Vec<Vec<(f64, f64)>>,
    /// Upright lines: the entry of the legend that each belongs to, its place and its label.
    pub marks: Vec<(usize, f64, String)>,
}

impl Chart {
    pub(super) fn plots(&self) -> Vec<Plot> {
        let threads = [
            (Stage::Filter, "Filtering, by threads"),
            (Stage::Find, "Finding, by threads"),
        ];
        let threads = threads.map(|(stage, title)| self.by_threads(stage, title));
        let sweeps = SWEEPS.map(|(prefix, x_label, is_binary)| {
            let steps = (0..).zip(self.steps(prefix));
            self.along(
                x_label,
                steps.map(|(place, (step, group))| (place.into(), label(step, is_binary), group)),
            )
        });
        let plots = threads
            .into_iter()
            .chain([self.by_table_size()])
            .chain(sweeps)
            .chain(self.by_movers());
        plots.filter(|plot| plot.ticks.len() > 1).collect()
    }

    /// The mean of the score's workloads or, without them, of those that ran on several threads.
    fn by_threads(&self, stage: Stage, title: &'static str) -> Plot {
        let has_threads = |group: &&Group| {
            group
                .values
                .iter()
                .flatten()
                .any(|value| value.by_threads.len() > 1)
        };
        let mut groups = Vec::from_iter(self.groups.iter().filter(has_threads));
        groups.retain(|group| group.stage == stage && !group.workload.starts_with("sweep/"));
        if groups.iter().any(|group| group.is_scored) {
            groups.retain(|group| group.is_scored);
        }
        let line = |entry: usize| {
            let values = || {
                groups
                    .iter()
                    .filter_map(|group| group.values[entry].as_ref())
                    .filter(|value| value.by_threads.len() > 1)
            };
            let mean = |&threads: &usize| {
                let rates: Option<Vec<_>> = values()
                    .map(|value| value.by_threads.get(&threads).copied())
                    .collect();
                Some((threads as f64, geometric_mean(rates?)))
            };
            Vec::from_iter(
                values()
                    .take(1)
                    .flat_map(|value| value.by_threads.keys())
                    .filter_map(mean),
            )
        };
        let mut lines = Vec::from_iter((0..self.legend.len()).map(line));
        let mut ticks = Vec::from_iter(
            lines
                .iter()
                .flatten()
                .map(|&(threads, _)| (threads.log2(), threads.to_string())),
        );
        ticks.sort_by(|a, b| a.0.total_cmp(&b.0));
        ticks.dedup();
        lines
            .iter_mut()
            .flatten()
            .for_each(|(place, _)| *place = place.log2());
        Plot {
            title: title.to_owned(),
            x_label: "Threads",
            ticks,
            lines,
            ..Plot::default()
        }
    }

    /// A plot for each scene of the workloads `track/SCENE/BOXES/PERCENT`.
    fn by_movers(&self) -> Vec<Plot> {
        let steps = Vec::from_iter(self.groups.iter().filter_map(|group| {
            let (scene, percent) = group.workload.strip_prefix("track/")?.rsplit_once('/')?;
            let percent = percent
                .parse()
                .ok()
                .filter(|share| (1e-6..=100.0_f64).contains(share))?;
            Some((scene, percent, group))
        }));
        let plot = |scene: &str| {
            let steps = || steps.iter().filter(|step| step.0 == scene);
            let lines = |part: usize| {
                let line = |entry: usize| {
                    let points = steps().filter_map(|(_, percent, group)| {
                        let time = group.values[entry].as_ref()?.milliseconds?[part];
                        (time > 0.0).then(|| (percent.log10(), time.log10()))
                    });
                    points.collect()
                };
                (0..self.legend.len()).map(line).collect()
            };
            Plot {
                title: format!("Tracking {scene}: mean, and slowest step (dashed)"),
                x_label: "Boxes that move, %",
                scale: Scale::Time,
                ticks: steps()
                    .map(|(_, percent, _)| (percent.log10(), percent.to_string()))
                    .collect(),
                lines: lines(0),
                dashed: lines(1),
                marks: Vec::new(),
            }
        };
        let scenes = distinct(steps.iter().map(|step| step.0));
        scenes.into_iter().map(plot).collect()
    }

    /// Older results do not say how large the keys were, and so cannot show the caches.
    fn by_table_size(&self) -> Plot {
        let steps = || self.steps("sweep/shapes/");
        let sizes: Option<Vec<_>> = steps()
            .map(|(_, group)| Some((group.key_bytes?, group)))
            .collect();
        let place = |size: u64| (size.max(1) as f64).log2();
        let Some(sizes) = sizes else {
            return self.along(
                "Shapes in the table (random pairs)",
                steps().map(|(shapes, group)| (place(shapes), label(shapes, true), group)),
            );
        };
        let steps = sizes
            .into_iter()
            .map(|(bytes, group)| (place(bytes), label(bytes, true), group));
        let mut plot = self.along("Bytes of keys in the table (random pairs)", steps);
        plot.marks.extend(
            self.caches
                .iter()
                .map(|(entry, cache)| (*entry, place(cache.bytes), format!("L{}", cache.level))),
        );
        plot
    }

    fn steps(&self, prefix: &str) -> impl Iterator<Item = (u64, &Group)> {
        self.groups.iter().filter_map(move |group| {
            Some((group.workload.strip_prefix(prefix)?.parse().ok()?, group))
        })
    }

    fn along<'a>(
        &self,
        x_label: &'static str,
        steps: impl Iterator<Item = (f64, String, &'a Group)>,
    ) -> Plot {
        let (mut ticks, mut lines) = (Vec::new(), vec![Vec::new(); self.legend.len()]);
        for (place, label, group) in steps {
            ticks.push((place, label));
            for (line, value) in lines.iter_mut().zip(&group.values) {
                line.extend(value.as_ref().map(|value| (place, value.rate)));
            }
        }
        Plot {
            title: "Filtering".to_owned(),
            x_label,
            ticks,
            lines,
            ..Plot::default()
        }
    }
}

fn label(step: u64, is_binary: bool) -> String {
    match step {
        0x10_0000.. if is_binary => format!("{}M", step >> 20),
        0x400.. if is_binary => format!("{}K", step >> 10),
        _ => step.to_string(),
    }
}
