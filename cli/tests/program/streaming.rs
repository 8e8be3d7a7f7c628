//! Memory and progress over long runs.

use std::fs::{self, File};
use std::io::{Read, Write};
use std::time::Duration;

use rustix::pty::{self, OpenptFlags};

use crate::{PAIRS, Run, npy_file, sample};

/// The peak memory, in KiB, of a run over `start` and then `body` repeated, once it has taken them in.
fn peak_memory(start: &[u8], body: &[u8], repeats: usize, pairs: usize) -> u64 {
    let arguments = "filter filters.csv - --threads 1 --emit count";
    let (peak, run) = measured(arguments, start, body, repeats);
    run.prints(&format!("{pairs}\n"));
    peak
}

fn measured(arguments: &str, start: &[u8], body: &[u8], repeats: usize) -> (u64, Run) {
    let folder = sample();
    let mut child = folder.command(arguments).spawn().unwrap();
    let stdin = child.stdin.as_mut().unwrap();
    stdin.write_all(start).unwrap();
    (0..repeats).for_each(|_| stdin.write_all(body).unwrap());
    let status = fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap();
    let run = Run::from(child.wait_with_output().unwrap());
    let peak = status
        .lines()
        .find_map(|line| line.strip_prefix("VmHWM:"))
        .unwrap();
    (peak.trim_end_matches("kB").trim().parse().unwrap(), run)
}

#[test]
fn memory_does_not_grow_with_the_pairs() {
    const MILLION: usize = 1_000_000;
    // Every pair of the arrays is 1,1, which is dropped.
    let array = |shape: &str, millions: usize| {
        let header = npy_file(
            "<i8",
            false,
            &shape.replace('N', &(millions * MILLION).to_string()),
            &[],
        );
        peak_memory(
            &header,
            &1_i64.to_le_bytes().repeat(MILLION),
            2 * millions,
            0,
        )
    };
    let text =
        |millions: usize| peak_memory(b"", &b"0,1\n".repeat(MILLION), millions, millions * MILLION);
    for [short, long] in [
        [2, 6].map(|n| array("(N, 2)", n)),
        [2, 6].map(|n| array("(2, N)", n)),
        [2, 6].map(text),
    ] {
        assert!(
            long < short + 4096 && long < 64 << 10,
            "{short} KiB, then {long} KiB"
        );
    }
}

/// A frame of XYZ with `count` atoms in a row, each a unit from the next.
fn chain(count: usize) -> String {
    let atoms = (0..count).map(|x| format!("Ar {x:20}.0 0.0 0.0\n"));
    format!("{count}\n\n{}", String::from_iter(atoms))
}

#[test]
fn memory_does_not_grow_with_the_frames() {
    let [short, long] = [100, 400].map(|frames| {
        let arguments = "find --points - --cutoff 1 --distances --threads 1 -o /dev/null";
        let (peak, run) = measured(arguments, b"", chain(1001).as_bytes(), frames);
        run.prints("").says(&[&format!("{frames}000 kept")]);
        peak
    });
    assert!(long < short + 2048, "{short} KiB, then {long} KiB");
}

#[test]
fn progress_shows_on_a_terminal_only() {
    let filter = "filter filters.csv - --emit count";
    expect_progress(filter, &PAIRS.repeat(200_000), "600000\n", " pairs so far");
    let find = "find --points - --cutoff 1 -o out";
    expect_progress(find, &chain(1000).repeat(50), "", " frames so far");
}

fn expect_progress(arguments: &str, input: &str, result: &str, progress: &str) {
    let terminal =
        pty::openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC).unwrap();
    pty::unlockpt(&terminal).unwrap();
    let name = pty::ptsname(&terminal, []).unwrap().into_string().unwrap();

    let slow_run = |redirection: &str| {
        let folder = sample();
        let script = format!("TERM=xterm \"$PAIRSIEVE\" {arguments} {redirection}");
        let child = folder.start_shell(&script, input);
        std::thread::sleep(Duration::from_millis(400));
        Run::from(child.wait_with_output().unwrap())
    };
    assert!(!slow_run("").prints(result).stderr.contains("so far"));
    slow_run(&format!("2>{name}")).prints(result);

    let mut shown = Vec::new();
    // A terminal that nobody holds open any more ends with an error.
    File::from(terminal).read_to_end(&mut shown).ok();
    let shown = String::from_utf8(shown).unwrap();
    assert!(
        shown.contains(progress) && shown.contains("\x1b[2Kpairs: "),
        "{shown:?}"
    );
}
