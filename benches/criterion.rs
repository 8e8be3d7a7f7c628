//! The workloads of `pairsieve bench` under criterion, which tracks them from one change to the next.
//!
//! By default these are kept pairs and the bitmask on each trace and game scene, and the finder's main scenes.
//!
//! - `PAIRSIEVE_ONLY`: a regular expression that picks other workloads; `.` picks all but `track/*`, whose
//!   steps cannot be repeated one by one.
//! - `PAIRSIEVE_TRACES`: a folder of traces; by default `target/traces`, once `traces/unpack.sh` has made it.

use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{env, fs};

use anyhow::{Context, Result};
use criterion::{Criterion, SamplingMode, Throughput};
use pairsieve_workloads::{Lineup, Trace, catalog, select};

const HEADLINE: &str = "^(trace|scene)/[^/]+/(pairs|mask)$|^find/(pile/|pile-3d|bullets|worlds)";

fn main() -> Result<()> {
    let mut criterion = Criterion::default()
        .sample_size(20)
        .warm_up_time(Duration::from_millis(100))
        .measurement_time(Duration::from_millis(500))
        .nresamples(10_000)
        .configure_from_args();
    let pattern = env::var("PAIRSIEVE_ONLY").unwrap_or(HEADLINE.to_owned());
    let lineup = Lineup::new(&[])?;
    let mut workloads = select(catalog(&traces()?)?, &[pattern])?;
    workloads.retain(|workload| !workload.name.starts_with("track/"));
    for workload in workloads {
        let Some(mut benchmark) = workload.prepare(&lineup)? else {
            continue;
        };
        let mut group = criterion.benchmark_group(&workload.name);
        group.sampling_mode(SamplingMode::Flat);
        for contender in benchmark.contenders() {
            group.throughput(Throughput::Elements(contender.items()));
            group.bench_function(contender.label(), |bencher| {
                bencher.iter(|| contender.run().expect("it passed its check"));
            });
        }
        group.finish();
    }
    criterion.final_summary();
    Ok(())
}

fn traces() -> Result<Vec<Trace>> {
    let unpacked = Path::new(env!("CARGO_MANIFEST_DIR")).join("../target/traces");
    let Some(parent) = env::var_os("PAIRSIEVE_TRACES")
        .map(PathBuf::from)
        .or(unpacked.is_dir().then_some(unpacked))
    else {
        return Ok(Vec::new());
    };
    let entries =
        fs::read_dir(&parent).with_context(|| format!("cannot read {}", parent.display()))?;
    let mut paths = entries
        .map(|entry| Ok(entry?.path()))
        .collect::<Result<Vec<_>>>()?;
    paths.sort();
    paths
        .iter()
        .filter(|path| path.is_dir())
        .map(|folder| Trace::load(folder))
        .collect()
}
