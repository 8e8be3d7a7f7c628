//! Inputs on which a reader that looks back, or ahead, for each line would take minutes.

use crate::{FILTERS, Folder, Run};

/// The system ends a run that runs away. It counts only the run's own work, so a busy machine fails no test.
fn bounded(files: &[(&str, &str)], arguments: &str) -> Run {
    let folder = (files.iter()).fold(Folder::new(), |folder, (name, text)| {
        folder.with(name, text)
    });
    folder.run_shell(&format!("ulimit -t 30; \"$PAIRSIEVE\" {arguments}"))
}

fn filter(filters: &str, pairs: &str) -> Run {
    bounded(
        &[("filters", filters), ("pairs", pairs)],
        "filter filters pairs",
    )
}

#[test]
fn many_lines_that_are_no_coordinates() {
    let run = |text: String| {
        bounded(
            &[("filters", FILTERS), ("shapes", &text)],
            "find filters --points shapes --cutoff 1",
        )
    };
    run(format!("water\n{}", "O 0.5 1.5 2.5\n".repeat(11_000))).fails(&["line 2", "--columns"]);
    run("x y z w\nx y\n".repeat(5_000)).fails(&["shapes: ", "0 rows"]);
    run("# a remark\n".repeat(5_000) + &"a 1 2 3\nb 1 2\n".repeat(2_500)).fails(&["shapes: line "]);
}

#[test]
fn many_blank_lines_among_pairs() {
    let blank = "\n".repeat(500_000);
    for text in [
        format!("ITEM: ENTRIES a b\n{blank}1 2\n"),
        format!("%%MatrixMarket matrix coordinate pattern general\n5 5 1\n{blank}1 2\n"),
    ] {
        filter(FILTERS, &text).prints("1,2\n");
    }
}

#[test]
fn many_keys_in_one_object() {
    let keys = String::from_iter(
        (0..100_000).map(|n| format!("\"a rather long remark on the mask {n}\": 0, ")),
    );
    filter(&format!("[{{{keys}\"mask\": 1}}]"), "0,0\n").prints("0,0\n");
}

#[test]
fn many_links_without_shapes() {
    let bodies = String::from_iter((0..20_000).map(|n| format!("link{n}\n")));
    let links =
        (0..20_000).map(|n| format!("<disable_collisions link1='link{n}' link2='tool{n}'/>\n"));
    let (filters, srdf) = (
        format!("body\n{bodies}"),
        format!("<robot>{}</robot>", String::from_iter(links)),
    );
    let files = [("filters", &*filters), ("srdf", &srdf), ("pairs", "0,1\n")];
    bounded(&files, "filter filters pairs --exclude srdf").prints("0,1\n");
}
