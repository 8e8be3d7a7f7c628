//! `bench`, `compare` and `demo`, through the binary. No test looks at how long anything took.

use std::fs;

use pairsieve::Backend;
use serde_json::{Value, json};

use crate::{Folder, Run};

/// Written by version 1 of the format. It must open for good.
const SAMPLE: &str = include_str!("../samples/bench-v1.json");

/// Compares the sample with an edited copy, and gives the chart too.
fn compare(edit: impl FnOnce(&mut Value)) -> (Run, String) {
    let mut other = serde_json::from_str(SAMPLE).unwrap();
    edit(&mut other);
    let folder = Folder::new()
        .with("a.json", SAMPLE)
        .with("b.json", other.to_string());
    let outcome = folder.run("compare a.json b.json --svg both.svg");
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
        listed("bench --list --only brawl --only 100m"),
        "scene/brawl/pairs\nscene/brawl/mask\nextreme/100m-pairs\n"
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
fn compare_marks_only_the_differences_within_the_noise() {
    let scaled = |factor: f64| {
        compare(|report| {
            let results = report["results"].as_array_mut().unwrap().iter_mut();
            let series = results.flat_map(|result| result["series"].as_array_mut().unwrap());
            for sample in series.flat_map(|series| series["samples"].as_array_mut().unwrap()) {
                *sample = json!(sample.as_f64().unwrap() * factor);
            }
        })
    };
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

    let compare = folder.run("compare old.json new.json");
    assert_eq!(compare.status, Some(0), "{}", compare.stderr);
    assert!(compare.stdout.contains("scene/brawl/mask") && !compare.stdout.contains("find/"));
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
}
