//! `bench`, `compare` and `demo`, through the binary. No test looks at how long anything took.

use std::fs;

use pairsieve::Backend;
use serde_json::{Value, json};

use crate::{Folder, Run};

/// Written by version 1 of the format. It must open for good.
const SAMPLE: &str = include_str!("../samples/bench-v1.json");

/// Successive runs of `bench --quick` on one shared machine.
const REPEATS: [&str; 4] = [
    include_str!("../samples/repeats/1.json"),
    include_str!("../samples/repeats/2.json"),
    include_str!("../samples/repeats/3.json"),
    include_str!("../samples/repeats/4.json"),
];

/// Multiplies every time in `report`.
fn scale(report: &mut Value, factor: f64) {
    let results = report["results"].as_array_mut().unwrap().iter_mut();
    let series = results.flat_map(|result| result["series"].as_array_mut().unwrap());
    for sample in series.flat_map(|series| series["samples"].as_array_mut().unwrap()) {
        *sample = json!(sample.as_f64().unwrap() * factor);
    }
}

/// Compares the sample with an edited copy, and gives the chart too.
fn compare(edit: impl FnOnce(&mut Value)) -> (Run, String) {
    let mut other = serde_json::from_str(SAMPLE).unwrap();
    edit(&mut other);
    let folder = Folder::new()
        .with("a.json", SAMPLE)
        .with("b.json", other.to_string());
    let outcome = folder.run("compare a.json b.json --all --svg both.svg");
    (
        outcome,
        fs::read_to_string(folder.path("both.svg")).unwrap_or_default(),
    )
}

#[test]
fn bench_saves_every_backend_and_compare_reads_it() {
    let folder = Folder::new();
    let bench = folder.run("bench --quick --only small-batches --json out.json --svg out.svg");
    assert_eq!(bench.status, Some(0), "{}", bench.stderr);
    assert!(
        bench
            .stdout
            .contains("extreme/small-batches: 300 shapes, 140,000 pairs")
    );

    let report: Value = serde_json::from_slice(&folder.read("out.json")).unwrap();
    assert!(
        report["build"]["compiler"]
            .as_str()
            .unwrap()
            .starts_with("rustc 1.")
    );
    let chart = fs::read_to_string(folder.path("out.svg")).unwrap();
    for backend in Backend::available().map(Backend::name) {
        let series = report["results"][0]["series"]
            .as_array()
            .unwrap()
            .iter()
            .find(|series| series["name"] == backend);
        assert!(series.unwrap()["samples"].as_array().unwrap().len() >= 5);
        assert!(bench.stdout.contains(backend) && chart.contains(backend));
    }
    assert!(
        folder
            .run("compare out.json out.json")
            .stdout
            .contains("~1.00x")
    );
}

#[test]
fn bench_lists_and_selects_workloads() {
    let listed = |arguments| Folder::new().run(arguments).stdout;
    assert_eq!(
        listed("bench --list --only brawl(/pairs|/mask|$) --only 100m"),
        "scene/brawl/pairs\nscene/brawl/mask\nscore/filter/brawl\nextreme/100m-pairs\n"
    );
    let quick = listed("bench --list --quick");
    assert!(quick.contains("sweep/kept/50") && !quick.contains("100m"));
}

#[test]
fn a_failed_bench_leaves_the_old_file_whole() {
    let folder = Folder::new().with("out.json", "old");
    for (arguments, status, message) in [
        ("--only nothing", 1, "no workload matches `nothing`"),
        ("--only (", 1, "`(` is not a regular expression"),
        ("--trace absent", 1, "cannot open absent"),
        ("--svg absent/out.svg", 1, "out.svg"),
        ("--svg out.json", 1, "name the same file"),
        ("--svg ./out.json", 1, "name the same file"),
        ("--svg -", 2, "give a file"),
        ("--backend mmx", 2, "portable"),
    ] {
        let outcome = folder.run(&format!("bench --json out.json {arguments}"));
        assert_eq!(outcome.status, Some(status), "{arguments}");
        assert!(outcome.stderr.contains(message), "{}", outcome.stderr);
        assert_eq!(fs::read_to_string(folder.path("out.json")).unwrap(), "old");
        assert_eq!(folder.names(), ["out.json"]);
    }
}

#[test]
fn a_trace_with_a_damaged_header_is_refused() {
    let nested = [&b"\x93NUMPY\x01\x00\x00\x10"[..], &[b'('; 0x1000]].concat();
    let endless = b"\x93NUMPY\x02\x00\xff\xff\xff\xff".to_vec();
    for (header, cause) in [(nested, "records"), (endless, "past the limit")] {
        let folder = Folder::new().with("filters.csv", "category,mask,group\n1,1,0\n");
        let outcome = folder.with("pairs.npy", header).run("bench --trace .");
        outcome.fails(&["pairs.npy", cause]);
    }
}

#[test]
fn compare_marks_only_the_differences_within_the_noise() {
    let scaled = |factor| compare(|report| scale(report, factor));
    let (close, _) = scaled(1.01);
    assert!(close.stdout.contains("~0.99x") && !close.stdout.contains(" 0.99x"));
    let (far, chart) = scaled(0.25);
    assert!(far.stdout.contains(" 4.00x") && !far.stdout.contains("~4.00x"));
    assert!(chart.contains("(4.00x)") && chart.contains("Pairs kept, %"));
}

#[test]
fn compare_leaves_out_workloads_that_differ() {
    let (outcome, _) = compare(|report| report["results"][0]["fingerprint"] = json!("0"));
    assert_eq!(outcome.status, Some(0));
    assert!(outcome.stderr.contains("left out scene/brawl/pairs"));
    assert!(
        !outcome.stdout.contains("scene/brawl/pairs")
            && outcome.stdout.contains("scene/brawl/mask")
    );
}

#[test]
fn compare_reads_fields_and_roles_that_are_added_later() {
    let (outcome, _) = compare(|report| {
        report["results"][0]["series"][2]["role"] = json!("peer");
        report["machine"]["watts"] = json!(65);
    });
    assert_eq!(outcome.status, Some(0), "{}", outcome.stderr);
}

#[test]
fn compare_refuses_what_it_cannot_compare() {
    for (field, value, message) in [
        (
            "/workload_version",
            json!(2),
            "version 1 and b.json of version 2",
        ),
        ("/version", json!(2), "b.json: the format has version 2"),
        ("/format", json!("other"), "b.json: not a result of"),
        ("/results", json!([]), "no workload with the same name"),
        (
            "/results/1/workload",
            json!("scene/brawl/pairs"),
            "is there twice",
        ),
        (
            "/results/0/series/0/samples",
            json!([]),
            "scene/brawl/pairs, branching loop: `samples`",
        ),
        ("/results/0/series/0/samples", json!([0]), "`samples`"),
    ] {
        let (outcome, chart) = compare(|report| *report.pointer_mut(field).unwrap() = value);
        assert_eq!((outcome.status, chart.as_str()), (Some(1), ""), "{field}");
        assert!(outcome.stderr.contains(message), "{}", outcome.stderr);
    }
}

#[test]
fn text_from_a_result_cannot_reach_the_terminal_or_the_chart_as_markup() {
    let (outcome, chart) = compare(|report| report["machine"]["cpu"] = json!("<b>\u{1b}[2J"));
    assert!(chart.contains("&lt;b&gt;") && !chart.contains('\u{1b}'));
    assert!(outcome.stdout.contains("<b>") && !outcome.stdout.contains('\u{1b}'));
}

#[test]
fn a_chart_holds_no_character_that_xml_forbids() {
    let text = "a\u{ffff}\u{fffe}\0b";
    let mut report: Value = serde_json::from_str(SAMPLE).unwrap();
    for field in ["/machine/cpu", "/build/flags", "/results/0/series/2/name"] {
        *report.pointer_mut(field).unwrap() = json!(text);
    }
    report["results"][0]["workload"] = json!(format!("scene/{text}/pairs"));
    let folder = Folder::new().with("a.json", report.to_string());
    for files in ["a.json", "a.json a.json"] {
        let outcome = folder.run(&format!("compare {files} --svg out.svg"));
        assert_eq!(outcome.status, Some(0), "{}", outcome.stderr);
        let chart = fs::read_to_string(folder.path("out.svg")).unwrap();
        assert!(chart.contains(r"scene/a\u{ffff}\u{fffe}\u{0}b/pairs"));
        assert!(!chart.contains(['\u{ffff}', '\u{fffe}', '\0']));
    }
}

#[test]
fn bench_measures_the_finder_and_its_result_compares_with_an_older_one() {
    let folder = Folder::new().with("old.json", SAMPLE);
    let bench = folder
        .run("bench --quick --only find/pile/100$ --only brawl/mask --json new.json --svg new.svg");
    assert_eq!(bench.status, Some(0), "{}", bench.stderr);
    let (_, search) = bench
        .stdout
        .split_once("find/pile/100: 100 shapes")
        .unwrap();
    for name in Backend::available()
        .map(Backend::name)
        .chain(["sort and sweep"])
    {
        assert!(search.contains(name), "{search}");
    }
    let chart = fs::read_to_string(folder.path("new.svg")).unwrap();
    let places = ["Finding", "find/pile/100", "Filtering", "scene/brawl/mask"];
    assert!(places.map(|text| chart.find(text).unwrap()).is_sorted());

    let compare = folder.run("compare old.json new.json --all");
    assert_eq!(compare.status, Some(0), "{}", compare.stderr);
    assert!(compare.stdout.contains("scene/brawl/mask") && !compare.stdout.contains("find/"));
}

#[test]
fn bench_saves_the_trackers_slowest_step_and_charts_time_against_the_movers() {
    let folder = Folder::new();
    let bench =
        folder.run("bench --quick --only track/pile/5000/(0.1|1)$ --json a.json --svg a.svg");
    assert_eq!(bench.status, Some(0), "{}", bench.stderr);
    assert_eq!(bench.stdout.matches(" ms, slowest ").count(), 4);
    let chart = fs::read_to_string(folder.path("a.svg")).unwrap();
    for label in [
        "Tracking pile/5000",
        "Boxes that move, %",
        "Milliseconds per step",
    ] {
        assert!(chart.contains(label), "{label}");
    }
    assert!(!chart.contains("Filtering"));
    let compare = folder.run("compare a.json a.json --svg both.svg");
    assert!(compare.stdout.contains("track/* (2)"), "{}", compare.stderr);

    let mut report: Value = serde_json::from_slice(&folder.read("a.json")).unwrap();
    assert_eq!(report["results"][0]["series"][1]["name"], "finder");
    *report.pointer_mut("/results/0/series/0/slowest/0").unwrap() = json!(-1);
    let bad = folder
        .with("b.json", report.to_string())
        .run("compare b.json");
    assert!(bad.stderr.contains("`slowest` must hold times"));
}

#[test]
fn the_plots_by_threads_label_both_axes() {
    let folder = Folder::new().with("a.json", REPEATS[0]);
    let outcome = folder.run("compare a.json --svg a.svg");
    assert_eq!(outcome.status, Some(0), "{}", outcome.stderr);
    let chart = fs::read_to_string(folder.path("a.svg")).unwrap();
    let (_, plot) = chart.split_once("Finding, by threads").unwrap();
    let plot = plot.split("Filtering").next().unwrap();
    assert!(plot.contains("Millions of pairs per second") && plot.contains("Threads"));
}

#[test]
#[ignore = "slow; .ci/full runs it"]
fn the_score_is_the_mean_of_a_fixed_set_on_each_number_of_threads() {
    let folder = Folder::new();
    let bench = folder.run("bench --quick --only ^score/ --threads 1,3 --json out.json");
    assert_eq!(bench.status, Some(0), "{}", bench.stderr);
    let report: Value = serde_json::from_slice(&folder.read("out.json")).unwrap();
    let fingerprints = |report: &Value| {
        let results = report["results"].as_array().unwrap().iter();
        let scored = results.filter(|one| one["workload"].as_str().unwrap().starts_with("score/"));
        Vec::from_iter(scored.map(|one| one["fingerprint"].clone()))
    };
    // Other data would need another version of the score.
    let stored: Value = serde_json::from_str(REPEATS[0]).unwrap();
    assert_eq!(report["score"]["version"], stored["score"]["version"]);
    assert_eq!(fingerprints(&report), fingerprints(&stored));

    let mut logarithms = 0.0;
    for result in report["results"].as_array().unwrap() {
        let series = result["series"].as_array().unwrap().iter();
        let ours = Vec::from_iter(series.filter(|series| series["role"] == "backend"));
        assert_eq!(
            Vec::from_iter(ours.iter().map(|one| &one["threads"])),
            [1, 3]
        );
        let samples = ours[0]["samples"].as_array().unwrap().iter();
        let fastest = samples.filter_map(Value::as_f64).fold(f64::MAX, f64::min);
        logarithms += (1e3 / fastest).ln();
    }
    let single = report["score"]["single"].as_f64().unwrap();
    assert!((single / (logarithms / 10.0).exp() - 1.0).abs() < 0.01);
    assert!(bench.stdout.contains(&format!("{single:.1}")));
    assert_eq!(report["noise"]["busy"], bench.stderr.contains("was busy"));
    assert!(report["machine"]["cores"].as_u64().unwrap() >= 1);
}

fn summary(first: &str, second: &str) -> String {
    let folder = Folder::new().with("a.json", first).with("b.json", second);
    let outcome = folder.run("compare a.json b.json");
    assert_eq!(outcome.status, Some(0), "{}", outcome.stderr);
    assert!(outcome.stdout.lines().count() <= 24, "{}", outcome.stdout);
    outcome.stdout
}

/// The labels of the rows whose ratio is marked as real.
fn real_rows(summary: &str) -> Vec<&str> {
    let is_real = |word: &str| {
        word.strip_suffix('x')
            .is_some_and(|ratio| ratio.parse::<f64>().is_ok())
    };
    Vec::from_iter(summary.lines().filter(|line| line.split(' ').any(is_real)))
}

#[test]
fn repeated_runs_of_one_machine_rarely_differ() {
    let mut differences = 0;
    for (at, first) in REPEATS.iter().enumerate() {
        for second in &REPEATS[..at] {
            let summary = summary(first, second);
            let real = real_rows(&summary);
            assert!(
                !real.iter().any(|row| row.starts_with("Score")),
                "{summary}"
            );
            differences += real.len();
        }
    }
    // Of some 280 rows.
    assert!(differences <= 3, "{differences}");
}

#[test]
fn a_machine_of_half_the_speed_differs_despite_the_noise() {
    for (first, second) in (0..4).flat_map(|first| (0..4).map(move |second| (first, second))) {
        let mut slow: Value = serde_json::from_str(REPEATS[second]).unwrap();
        scale(&mut slow, 2.0);
        for part in ["single", "all"] {
            slow["score"][part] = json!(slow["score"][part].as_f64().unwrap() / 2.0);
        }
        let summary = summary(REPEATS[first], &slow.to_string());
        let real = real_rows(&summary);
        // Between two runs, noise may hide the difference in a family. It never hides that in a score.
        let labels = ["Score, single", "Score, all", "scene/*", "sweep/*"];
        for label in &labels[..if first == second { 4 } else { 2 }] {
            assert!(real.iter().any(|row| row.starts_with(label)), "{summary}");
        }
    }
}

#[test]
fn demo_finds_the_pairs_that_it_keeps_of_about_a_million() {
    let demo = Folder::new().run("demo");
    assert_eq!(demo.status, Some(0), "{}", demo.stderr);
    let count = |after: &str| -> u32 {
        let before = demo.stdout.split_once(after).unwrap().0;
        let digits = before.rsplit(' ').next().unwrap().replace(',', "");
        digits.parse().unwrap()
    };
    assert!((900_000..1_200_000).contains(&count(" candidate pairs")));
    assert_eq!(count(" kept pairs"), count(" kept, "));
    let ours = format!("pairsieve ({})", Backend::selected());
    assert_eq!(demo.stdout.matches(&ours).count(), 2);
    let (_, tracked) = demo
        .stdout
        .split_once("verified against the finder")
        .unwrap();
    assert!(tracked.contains(&format!("tracker ({})", Backend::selected())));
}
