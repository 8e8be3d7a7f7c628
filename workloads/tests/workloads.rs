//! Every job runs on every backend and passes its check, and traces are read with care.

use std::fs;
use std::path::Path;

use npyz::WriterBuilder;
use pairsieve::Backend;
use pairsieve_workloads::{Lineup, Trace, catalog, select};

const HEADER: &str = "category,mask,group\n";

fn write_array<T: npyz::AutoSerialize>(path: &Path, shape: &[u64], items: Vec<T>) {
    let file = fs::File::create(path).unwrap();
    let mut writer = npyz::WriteOptions::new()
        .default_dtype()
        .shape(shape)
        .writer(file)
        .begin_nd()
        .unwrap();
    writer.extend(items).unwrap();
    writer.finish().unwrap();
}

fn folder_with(filters: &str, pairs: Vec<i64>) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("filters.csv"), filters).unwrap();
    write_array(
        &folder.path().join("pairs.npy"),
        &[pairs.len() as u64 / 2, 2],
        pairs,
    );
    folder
}

/// Checks the matching workloads against the oracle, and counts those whose engine expresses the scene.
fn prepare(traces: &[Trace], pattern: &str) -> usize {
    let lineup = Lineup::new(&[]).unwrap();
    let workloads = select(catalog(traces).unwrap(), &[pattern.to_owned()]).unwrap();
    let races = workloads
        .iter()
        .filter_map(|workload| workload.prepare(&lineup).unwrap());
    let entered = races.map(|mut benchmark| {
        benchmark
            .contenders()
            .iter()
            .map(|contender| contender.label())
            .collect::<Vec<_>>()
    });
    let everyone = Backend::available().map(Backend::name).chain([
        "branching loop",
        "branch-free loop",
        "floor",
    ]);
    let everyone: Vec<_> = everyone.map(str::to_owned).collect();
    entered
        .inspect(|labels| {
            let is_view = labels[..] == ["branching loop", "branch-free loop", "view"];
            let has_everyone = everyone.iter().all(|name| labels.contains(name));
            assert!(is_view || has_everyone, "{labels:?}")
        })
        .count()
}

#[test]
fn every_job_agrees_with_the_oracle_at_each_record_width() {
    // The category bit and the group step, and how many of the 19 engines take them. Newton always does.
    for (bit, step, engines) in [
        (4_u64, 0_i64, 19),
        (4, 1, 7),
        (1 << 40, 0, 3),
        (1 << 40, 1, 2),
        (4, 1 << 33, 4),
    ] {
        let row = |shape: usize| {
            let (category, mask) = (
                [1, 2, bit][shape % 3],
                [0, 1, 3, 2 | bit, 3 | bit][shape % 5],
            );
            format!("{category:#x},{mask},{}\n", [-1, 0, 0, 1][shape % 4] * step)
        };
        let filters = HEADER.to_owned() + &(0..60).map(row).collect::<String>();
        let folder = folder_with(
            &filters,
            (0..60)
                .flat_map(|a| (a..60).flat_map(move |b| [a, b]))
                .collect(),
        );
        let traces = [Trace::load(folder.path()).unwrap()];
        assert_eq!(
            prepare(&traces, "^trace/.*/engine/"),
            engines,
            "bit {bit:#x}, step {step}"
        );
        assert_eq!(prepare(&traces, "^trace/.*/layout/"), 8);
        assert_eq!(prepare(&traces, "^trace/[^/]+/[a-z]+$"), 8);
    }
}

#[test]
fn worlds_exclusions_layers_and_batches_agree_with_the_oracle() {
    assert_eq!(
        prepare(&[], "worlds/|shuffled/offsets|layers/32|small-batches"),
        9
    );
}

#[test]
fn the_finder_agrees_with_a_plain_search_on_every_backend() {
    let lineup = Lineup::new(&[]).unwrap();
    let pattern = "^find/(pile/5000|worlds|uneven/column)$".to_owned();
    let workloads = select(catalog(&[]).unwrap(), &[pattern]).unwrap();
    assert_eq!(workloads.len(), 3);
    for workload in workloads {
        let mut benchmark = workload.prepare(&lineup).unwrap().unwrap();
        let labels = Vec::from_iter(benchmark.contenders().iter().map(|one| one.label()));
        for name in Backend::available()
            .map(Backend::name)
            .chain(["sort and sweep"])
        {
            assert!(labels.iter().any(|label| label == name), "{labels:?}");
        }
    }
}

#[test]
fn a_bad_trace_is_an_error_that_names_the_place() {
    let error =
        |folder: &tempfile::TempDir| format!("{:#}", Trace::load(folder.path()).err().unwrap());
    let two = "category,mask,group\n1,-1,0\n1,0,0\n";
    for (filters, pairs, expected) in [
        (
            "mask,category,group\n1,1,0\n",
            vec![0, 0],
            "filters.csv: a trace's header must be",
        ),
        (
            "category,mask,group\n1,0x10000000000000000,0\n",
            vec![0, 0],
            "line 2: mask \"0x10000000000000000\"",
        ),
        ("category,mask,group\n1,1\n", vec![0, 0], "line: 2"),
        (
            two,
            vec![0, 1, 1, 2],
            "pairs.npy: pair 1 has index 2, but there are 2 shapes",
        ),
        (two, vec![-1, 0], "pair 0 has index -1"),
        (two, vec![0, 1 << 32], "pair 0 has index 4294967296"),
        (two, vec![], "the shape is [0, 2]"),
    ] {
        let error = error(&folder_with(filters, pairs));
        assert!(error.contains(expected), "{error}");
    }

    let folder = folder_with(two, vec![0, 0, 0, 1]);
    write_array(&folder.path().join("keep.npy"), &[2], vec![true, true]);
    assert!(error(&folder).contains("keep.npy: the verdict on pair 1"));

    let pairs = folder.path().join("pairs.npy");
    let bytes = fs::read(&pairs).unwrap();
    fs::write(&pairs, &bytes[..bytes.len() - 1]).unwrap();
    assert!(error(&folder).contains("holds less than its header promises"));
}
