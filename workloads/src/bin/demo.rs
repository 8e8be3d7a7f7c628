//! `pairsieve demo`, without compiling the program's readers and charts.

use std::io::{Write, stdout};

fn main() -> anyhow::Result<()> {
    if cfg!(debug_assertions) {
        eprintln!("warning: without --release, these timings mean nothing");
    }
    pairsieve_workloads::demo(|text| Ok(stdout().write_fmt(text)?))
}
