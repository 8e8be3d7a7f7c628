//! The JSON file that `pairsieve bench` writes and `pairsieve compare` reads.

use std::collections::HashSet;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use pairsieve::Backend;
use pairsieve_workloads::{Measurement, Role, Series, Trace};
use serde::{Deserialize, Serialize};

use super::machine::{Build, Machine};
use super::noise::Noise;
use super::score::Score;
use crate::{input, message};

const FORMAT: &str = "pairsieve-bench";
/// Rises when a field changes its meaning or goes. Readers ignore fields that they do not know.
const VERSION: u32 = 1;
const MAX_BYTES: u64 = 64 << 20;

#[derive(Serialize, Deserialize)]
pub struct Report {
    format: String,
    version: u32,
    pub workload_version: u32,
    pub machine: Machine,
    pub build: Build,
    /// The backend that the library chooses on this machine.
    pub selected: String,
    pub quick: bool,
    /// The name of each trace's folder.
    pub traces: Vec<String>,
    /// Absent from the files of the first release, like `noise`, and where `--only` left a part out.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub score: Option<Score>,
    pub noise: Option<Noise>,
    pub results: Vec<Measurement>,
}

/// What every version of the format begins with.
#[derive(Deserialize)]
struct Stamp {
    format: String,
    version: u32,
}

impl Report {
    /// A report on this machine, with no results yet.
    pub fn new(traces: &[Trace], quick: bool) -> Self {
        Self {
            format: FORMAT.to_owned(),
            version: VERSION,
            workload_version: pairsieve_workloads::VERSION,
            machine: Machine::detect(),
            build: Build::this(),
            selected: Backend::selected().name().to_owned(),
            quick,
            traces: traces.iter().map(|trace| trace.name.clone()).collect(),
            score: None,
            noise: None,
            results: Vec::new(),
        }
    }

    pub fn read(path: &Path) -> Result<Self> {
        Self::parse(&input::read_text(path, MAX_BYTES)?).with_context(|| message::label(path))
    }

    fn parse(text: &str) -> Result<Self> {
        const FOREIGN: &str = "not a result of `pairsieve bench --json`";
        let Stamp { format, version } = serde_json::from_str(text).context(FOREIGN)?;
        ensure!(format == FORMAT, FOREIGN);
        ensure!(
            version == VERSION,
            "the format has version {version}, and this program reads version {VERSION}"
        );
        let report: Self = serde_json::from_str(text)?;
        let mut names = HashSet::new();
        for result in &report.results {
            ensure!(
                names.insert(&result.name),
                "workload {} is there twice",
                result.name
            );
            for series in &result.series {
                let is_time = |sample: &f64| (1e-6..1e12).contains(sample);
                let is_valid = !series.samples.is_empty() && series.samples.iter().all(is_time);
                ensure!(
                    is_valid,
                    "{}, {}: `samples` must hold times from 1e-6 to 1e12",
                    result.name,
                    series.label()
                );
                ensure!(
                    series.slowest.iter().all(is_time),
                    "{}, {}: `slowest` must hold times from 1e-6 to 1e12",
                    result.name,
                    series.label()
                );
            }
        }
        Ok(report)
    }

    /// One workload a line: short, and still readable in a diff.
    pub fn to_json(&self) -> Result<String> {
        Ok(serde_json::to_string(self)?.replace("{\"workload\":", "\n{\"workload\":") + "\n")
    }

    pub fn result(&self, name: &str) -> Option<&Measurement> {
        self.results.iter().find(|result| result.name == name)
    }

    /// The selected backend on one thread, or else the last backend that was measured.
    pub fn leader<'a>(&self, result: &'a Measurement) -> Option<&'a Series> {
        let serial = || {
            result
                .in_role(Role::Backend)
                .filter(|series| series.threads == 1)
        };
        serial()
            .find(|series| series.name == self.selected)
            .or_else(|| serial().last())
    }
}
