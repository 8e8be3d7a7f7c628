//! The options of `filter`, and `info`, help and completions.

use crate::{FILTERS, KEPT, PAIRS, filter, sample};

fn info() -> serde_json::Value {
    serde_json::from_str(&sample().run("info --json").stdout).unwrap()
}

#[test]
fn each_emit_has_its_text_form() {
    for (emit, text) in [
        ("pairs", KEPT),
        ("mask", "1\n0\n0\n1\n1\n"),
        ("indices", "0\n3\n4\n"),
        ("count", "3\n"),
    ] {
        let run = filter(FILTERS, PAIRS, &format!("--emit {emit} --verify"));
        run.prints(text)
            .says(&["5 in, 3 kept", "masks AND", "pairs per second", "verified"])
            .has_no_warning();
    }
}

#[test]
fn a_text_output_goes_to_its_file_alone() {
    let folder = sample();
    folder
        .run("filter filters.csv pairs.txt -o kept.csv")
        .prints("");
    assert_eq!(folder.read("kept.csv"), KEPT.as_bytes());
    folder.run("filter filters.csv pairs.txt -o -").prints(KEPT);
    assert_eq!(folder.names(), ["filters.csv", "kept.csv", "pairs.txt"]);
}

#[test]
fn info_lists_exactly_the_backends_that_run() {
    let info = info();
    let usable = info["backends"].as_array().unwrap();
    assert!(usable.contains(&"scalar".into()) && usable.contains(&"portable".into()));
    for backend in pairsieve::Backend::ALL.iter().map(|backend| backend.name()) {
        let run = filter(FILTERS, PAIRS, &format!("--backend {backend}"));
        if usable.contains(&backend.into()) {
            run.prints(KEPT).says(&[&format!("backend:  {backend},")]);
        } else {
            run.fails(&[backend]);
        }
    }
    let selected = info["selected"].as_str().unwrap();
    filter(FILTERS, PAIRS, "").says(&[&format!("backend:  {selected},")]);
    assert!(
        sample()
            .run("info")
            .stdout
            .contains(&format!("selected: {selected}\n"))
    );
}

#[test]
fn results_span_blocks_alike_at_any_thread_count() {
    let repeats = 110_000;
    let pairs = PAIRS.repeat(repeats);
    let positions: String = (0..repeats)
        .flat_map(|n| [0, 3, 4].map(|k| format!("{}\n", 5 * n + k)))
        .collect();
    for (options, expected, remark) in [
        ("--threads 1", KEPT.repeat(repeats), "1 thread\n"),
        ("--threads 2 --verify", KEPT.repeat(repeats), "2 threads"),
        (
            "--emit mask",
            "1\n0\n0\n1\n1\n".repeat(repeats),
            "550000 in, 330000 kept",
        ),
        (
            "--emit indices --breakdown",
            positions,
            "110000   20.0%  group",
        ),
    ] {
        let run = filter(FILTERS, &pairs, options);
        assert!(run.status == Some(0) && run.stdout == expected, "{options}");
        assert!(run.stderr.contains(remark), "{}", run.stderr);
    }
}

#[test]
fn either_file_can_be_standard_input() {
    sample()
        .run_with_stdin("filter filters.csv -", PAIRS)
        .prints(KEPT);
    sample()
        .run_with_stdin("filter - pairs.txt", FILTERS)
        .prints(KEPT);
    sample()
        .run_with_stdin("filter filters.csv -", "0,9\n")
        .fails(&["standard input: line 1"]);
}

#[test]
fn bad_usage_exits_with_2() {
    for arguments in [
        "",
        "filter filters.csv",
        "filter - -",
        "filter filters.csv - --exclude -",
        "filter filters.csv pairs.txt --engine havok",
        "filter filters.csv pairs.txt --backend mmx",
        "filter filters.csv pairs.txt --emit all",
        "filter filters.csv pairs.txt --threads 0",
    ] {
        assert_eq!(sample().run(arguments).status, Some(2), "{arguments}");
    }
}

#[test]
fn a_file_that_cannot_be_read_is_named() {
    sample()
        .run("filter absent.csv pairs.txt")
        .fails(&["absent.csv: "]);
    sample()
        .run("filter filters.csv absent.npy")
        .fails(&["absent.npy: "]);
    sample().run("filter filters.csv .").fails(&["error: .: "]);
    sample()
        .run("filter pairs.txt filters.csv")
        .fails(&["pairs.txt: line 1", "expected a header"]);
}

#[test]
fn names_cannot_steer_the_terminal() {
    let run = filter(
        "name,category,mask,\x1b[31m\n\x1b[2J,1,0,x\n",
        "0,0",
        "--breakdown",
    );
    run.prints("").says(&[r"\u{1b}[2J", r"\u{1b}[31m"]);
    assert!(!run.stderr.contains('\x1b'));
}

#[test]
fn every_command_has_an_example_and_completions() {
    let help = sample().run("--help").stdout;
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1);
    let commands: Vec<_> = listed
        .map_while(|line| line.split_whitespace().next())
        .collect();
    assert!(commands.contains(&"filter"));
    let scripts =
        ["bash", "zsh", "fish"].map(|shell| sample().run(&format!("completions {shell}")).stdout);
    for command in commands.into_iter().filter(|&command| command != "help") {
        let help = sample().run(&format!("{command} --help")).stdout;
        let (_, example) = help.split_once("Example").expect(command);
        assert!(example.contains(&format!("pairsieve {command}")), "{help}");
        assert!(
            scripts
                .iter()
                .all(|script| script.contains(command) && script.contains("pybullet"))
        );
    }
}

#[test]
fn positions_is_another_name_for_indices() {
    sample()
        .run("filter filters.csv pairs.txt --emit positions")
        .prints("0\n3\n4\n");
}
