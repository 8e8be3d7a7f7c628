//! Large and endless files, under a limit on memory.

use crate::{Folder, Run, sample};

#[test]
fn each_is_refused_by_name_and_never_aborts() {
    let repeated =
        |text: &str, bytes: &str| format!("yes '{text}' | tr -d '\\n' | head -c {bytes}");
    for (input, arguments, limit, cause) in [
        (
            "yes '' | head -c 12M".into(),
            "layers -",
            2000,
            "lines are past the limit",
        ),
        (
            repeated("[", "30M"),
            "layers -",
            2000,
            "brackets are past the limit",
        ),
        (
            format!("printf '['; {}; echo 0]", repeated("0,", "8M")),
            "check -",
            100,
            "an element is `0`",
        ),
        (
            format!("echo name,mask; yes {},1", "n".repeat(1000)),
            "check -",
            100,
            "standard input: out of memory",
        ),
    ] {
        let script = format!("({input}) | (ulimit -v {limit}000; \"$PAIRSIEVE\" {arguments})");
        sample().run_shell(&script).fails(&[cause]);
    }
    let script = "ulimit -v 2000000; \"$PAIRSIEVE\" filter filters.csv pairs.txt --threads 1024";
    sample().run_shell(script).prints(crate::KEPT);
}

#[test]
fn a_line_end_counts_once_wherever_the_buffer_ends() {
    const MAX_LINE: usize = 1 << 20;
    for end in ["\n", "\r", "\r\n"] {
        for length in MAX_LINE - 9..=MAX_LINE + 1 {
            let pairs = format!("0,1{end}#{}{end}0,9", "x".repeat(length - 1));
            let place = if length > MAX_LINE {
                "line 2: longer"
            } else {
                "line 3 (pair 1)"
            };
            crate::filter(crate::FILTERS, pairs, "").fails(&[place]);
        }
    }
}

fn find_among_equal_points(points: usize, megabytes: usize, options: &str) -> Run {
    let folder = Folder::new()
        .with("filters", format!("category\n{}", "1\n".repeat(points)))
        .with("points", "0 0 0\n".repeat(points));
    let find = "find filters --points points --cutoff 1 --threads 1";
    folder.run_shell(&format!(
        "ulimit -v {megabytes}000; \"$PAIRSIEVE\" {find} {options}"
    ))
}

#[test]
fn a_count_stores_no_pair() {
    find_among_equal_points(10_000, 100, "--emit count").prints("49995000\n");
}

#[test]
#[ignore = "slow; .ci/full runs it"]
fn equal_points_meet_the_default_limit_within_a_gigabyte() {
    let limit = pairsieve::Query::MAX_PAIRS;
    for emit in ["--emit pairs", "--emit count"] {
        find_among_equal_points(200_000, 1000, emit)
            .fails(&[&format!("limit of {limit} pairs"), "--max-pairs"]);
    }
}

#[test]
fn the_help_gives_the_default_limit() {
    let limit = pairsieve::Query::MAX_PAIRS;
    let help = sample().run("find --help").stdout;
    assert!(help.contains(&format!("{limit}]")), "{help}");
}
