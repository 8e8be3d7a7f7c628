//! No failure loses data, or leaves a partial result or a stray file.

use std::fs;
use std::os::unix::fs::{FileTypeExt, MetadataExt, PermissionsExt};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::Child;
use std::time::Duration;

use crate::{FILTERS, Folder, KEPT, PAIRS, Run, sample};

const OLD: &[u8] = b"an earlier result";

/// Each way to write a file, up to the file's name.
const WRITERS: [&str; 4] = [
    "filter filters.csv pairs.txt -o",
    "bench --quick --only sweep/batch/1024 --backend scalar --json",
    "bench --quick --only sweep/batch/1024 --backend scalar --svg",
    "compare result.json --svg",
];

fn with_old_result() -> Folder {
    sample()
        .with("kept.npy", OLD)
        .with("result.json", include_str!("../samples/bench-v1.json"))
}

#[track_caller]
fn assert_untouched(folder: &Folder) {
    assert_eq!(folder.read("kept.npy"), OLD);
    assert_eq!(
        folder.names(),
        ["filters.csv", "kept.npy", "pairs.txt", "result.json"]
    );
}

fn set_mode(folder: &Folder, name: &str, mode: u32) {
    fs::set_permissions(folder.path(name), fs::Permissions::from_mode(mode)).unwrap();
}

/// Waits until `child`, which must not end meanwhile, has begun `count` drafts of at least `bytes` bytes.
fn await_drafts(folder: &Folder, child: &mut Child, count: usize, bytes: usize) {
    let is_draft = |name: &String| name.ends_with(".part") && folder.read(name).len() >= bytes;
    while folder.names().into_iter().filter(is_draft).count() < count {
        assert_eq!(child.try_wait().unwrap(), None);
        std::thread::sleep(Duration::from_millis(10));
    }
}

/// Starts a run that has written a part of its result, and waits for more pairs.
fn start_unfinished_run(folder: &Folder, launcher: &str) -> Child {
    let script = format!("{launcher} \"$PAIRSIEVE\" filter filters.csv - -o kept.npy");
    let mut child = folder.start_shell(&script, &PAIRS.repeat(200_000));
    await_drafts(folder, &mut child, 1, 129);
    child
}

#[test]
fn bad_input_late_in_the_stream() {
    let folder = with_old_result().with("pairs.txt", PAIRS.repeat(110_000) + "0,9\n");
    folder
        .run("filter filters.csv pairs.txt -o kept.npy")
        .fails(&["index 9"]);
    folder
        .run("filter filters.csv pairs.txt -o new.npy")
        .fails(&["index 9"]);
    assert_untouched(&folder);
}

#[test]
fn a_full_disk() {
    // A limit on file size fails a write part of the way through, as a full disk does.
    let folder = with_old_result().with("pairs.txt", PAIRS.repeat(1000));
    for writer in WRITERS {
        folder
            .run_shell(&format!("ulimit -f 1; \"$PAIRSIEVE\" {writer} kept.npy"))
            .fails(&["cannot write kept.npy"]);
        assert_untouched(&folder);
        folder
            .run(&format!("{writer} /dev/full"))
            .fails(&["cannot write /dev/full", "No space"]);
    }
    let run =
        folder.run_shell("\"$PAIRSIEVE\" filter filters.csv pairs.txt --emit count >/dev/full");
    run.fails(&["cannot write to standard output"]);
}

#[test]
fn an_unwritable_folder_or_file() {
    // Root may write anywhere, so it runs a copy of the program as an ordinary user.
    let tools = Folder::new();
    tools
        .run_shell("cp \"$PAIRSIEVE\" pairsieve && chmod 755 . pairsieve")
        .prints("");
    let both_modes = |writer| [(writer, 0o555, 0o666), (writer, 0o777, 0o444)];
    for (writer, folder_mode, file_mode) in WRITERS.into_iter().flat_map(both_modes) {
        let folder = with_old_result();
        let mut command = folder.shell(&format!("\"$PAIRSIEVE\" {writer} kept.npy"));
        command.env("PAIRSIEVE", tools.path("pairsieve"));
        if fs::metadata(folder.path(".")).unwrap().uid() == 0 {
            command.uid(65534).gid(65534);
        }
        for (name, mode) in [
            ("filters.csv", 0o444),
            ("pairs.txt", 0o444),
            ("result.json", 0o444),
            ("kept.npy", file_mode),
            (".", folder_mode),
        ] {
            set_mode(&folder, name, mode);
        }
        let run = Run::from(command.output().unwrap());
        set_mode(&folder, ".", 0o700);
        run.fails(&["cannot write kept.npy", "Permission denied"]);
        assert_untouched(&folder);
    }
    sample()
        .run("filter filters.csv pairs.txt -o absent/kept.npy")
        .fails(&["cannot write absent/kept.npy"]);
    sample()
        .run("filter filters.csv pairs.txt -o .")
        .fails(&["cannot write .", "directory"]);
}

#[test]
fn an_interrupt() {
    for (name, signal) in [
        ("INT", libc::SIGINT),
        ("TERM", libc::SIGTERM),
        ("HUP", libc::SIGHUP),
    ] {
        let folder = with_old_result();
        // The tests may themselves run in the background or under `nohup`, with these signals ignored.
        let mut child = start_unfinished_run(&folder, "exec env --default-signal");
        let _open_input = child.stdin.take();
        folder
            .run_shell(&format!("kill -{name} {}", child.id()))
            .prints("");
        assert_eq!(child.wait().unwrap().signal(), Some(signal));
        assert_untouched(&folder);
    }
}

#[test]
fn an_interrupted_benchmark() {
    let folder = with_old_result();
    let script = "exec env --default-signal \"$PAIRSIEVE\" bench --json kept.npy --svg new.svg";
    let mut child = folder.start_shell(script, "");
    await_drafts(&folder, &mut child, 2, 0);
    folder
        .run_shell(&format!("kill -INT {}", child.id()))
        .prints("");
    assert_eq!(child.wait().unwrap().signal(), Some(libc::SIGINT));
    assert_untouched(&folder);
}

#[test]
fn a_hangup_under_nohup_does_not_end_the_run() {
    let folder = with_old_result();
    let child = start_unfinished_run(&folder, "trap '' HUP; exec");
    folder
        .run_shell(&format!("kill -HUP {}", child.id()))
        .prints("");
    Run::from(child.wait_with_output().unwrap())
        .prints("")
        .says(&["600000 kept"]);
}

#[test]
fn an_output_that_names_an_input() {
    let folder = sample().with("excluded.txt", "0,1\n");
    folder
        .run_shell("ln pairs.txt hard && ln -s pairs.txt soft")
        .prints("");
    for arguments in [
        "pairs.txt -o pairs.txt",
        "pairs.txt -o ./filters.csv",
        "pairs.txt -o hard",
        "pairs.txt -o soft",
        "pairs.txt --exclude excluded.txt -o excluded.txt",
        "- -o pairs.txt <pairs.txt",
        "pairs.txt >>pairs.txt",
    ] {
        folder
            .run_shell(&format!("\"$PAIRSIEVE\" filter filters.csv {arguments}"))
            .fails(&["also an input"]);
    }
    assert_eq!(
        [folder.read("filters.csv"), folder.read("pairs.txt")],
        [FILTERS, PAIRS].map(str::as_bytes)
    );
    assert_eq!(folder.names().len(), 5);
}

#[test]
fn a_device_or_a_descriptor_is_written_to_and_not_replaced() {
    let folder = sample().with("log", "before\n");
    folder
        .run("filter filters.csv pairs.txt -o /dev/null")
        .prints("");
    assert!(
        fs::metadata("/dev/null")
            .unwrap()
            .file_type()
            .is_char_device()
    );
    folder
        .run_shell("\"$PAIRSIEVE\" filter filters.csv pairs.txt -o /dev/stdout >>log")
        .prints("");
    assert_eq!(folder.read("log"), format!("before\n{KEPT}").as_bytes());
}

#[test]
fn two_results_cannot_share_a_descriptor() {
    sample()
        .run("bench --quick --only sweep/batch/1024 --json /dev/stdout --svg /dev/stdout")
        .fails(&["name the same file"]);
}

#[test]
fn a_fifo_serves_as_input_and_as_output() {
    let folder = sample();
    folder
        .run("filter filters.csv pairs.txt -o expected.npy")
        .prints("");
    let script = "mkfifo in out.npy; cat pairs.txt >in & cat out.npy >got &
        \"$PAIRSIEVE\" filter filters.csv in -o out.npy && wait";
    folder.run_shell(script).prints("");
    assert_eq!(folder.read("got"), folder.read("expected.npy"));
    assert!(
        fs::metadata(folder.path("out.npy"))
            .unwrap()
            .file_type()
            .is_fifo()
    );
}

#[test]
fn a_link_stays_a_link_and_permissions_stay_as_they_were() {
    let folder = sample();
    let mode = || {
        fs::metadata(folder.path("results/kept.txt"))
            .unwrap()
            .mode()
            & 0o777
    };
    let script = "umask 027; mkdir results; ln -s results/kept.txt link
        \"$PAIRSIEVE\" filter filters.csv pairs.txt --emit count -o link";
    folder.run_shell(script).prints("");
    assert_eq!(mode(), 0o640);

    set_mode(&folder, "results/kept.txt", 0o604);
    folder
        .run("filter filters.csv pairs.txt -o link")
        .prints("");
    assert_eq!(
        (mode(), folder.read("results/kept.txt")),
        (0o604, KEPT.into())
    );
    assert!(folder.path("link").is_symlink());
}

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    let script =
        "yes 0,2 | { \"$PAIRSIEVE\" filter filters.csv -; echo \"status $?\" >&2; } | head -1";
    assert_eq!(
        sample().run_shell(script).prints("0,2\n").stderr,
        "status 0\n"
    );
}

#[test]
fn no_command_minds_closed_pipes_and_each_reports_a_full_disk() {
    let folder = sample()
        .with("zero.csv", "category\n0\n")
        .with("layers.toml", include_str!("../samples/layers-v1.toml"))
        .with("result.json", include_str!("../samples/bench-v1.json"));
    for (arguments, status) in [
        ("filter filters.csv pairs.txt --emit count --breakdown", 0),
        ("explain filters.csv 0 1", 0),
        ("check zero.csv", 1),
        ("layers layers.toml", 0),
        ("compare result.json", 0),
        ("bench --list", 0),
        ("info", 0),
        ("--help", 0),
        ("--version", 0),
        ("completions bash", 0),
    ] {
        let closed = || std::io::pipe().unwrap().1;
        let mut command = folder.command(arguments);
        let ended = command.stdout(closed()).stderr(closed()).status().unwrap();
        assert_eq!(ended.code(), Some(status), "{arguments}");
        folder
            .run_shell(&format!("\"$PAIRSIEVE\" {arguments} >/dev/full"))
            .fails(&["cannot write to standard output"]);
    }
}

#[test]
fn no_command_writes_to_its_own_input() {
    let folder = with_old_result().with("layers.toml", include_str!("../samples/layers-v1.toml"));
    folder
        .run("filter filters.csv pairs.txt -o pairs.npy")
        .prints("");
    let contents = || Vec::from_iter(folder.names().iter().map(|name| folder.read(name)));
    let before = contents();
    for arguments in [
        "compare result.json --svg result.json",
        "compare result.json >>result.json",
        "bench --trace . --json pairs.npy",
        "bench --trace . --svg filters.csv",
        "bench --trace . >>filters.csv",
        "explain filters.csv 0 1 --exclude pairs.txt >>pairs.txt",
        "check filters.csv >>filters.csv",
        "layers layers.toml >>layers.toml",
    ] {
        folder
            .run_shell(&format!("\"$PAIRSIEVE\" {arguments}"))
            .fails(&["also an input"]);
        assert_eq!(contents(), before, "{arguments}");
    }
}
