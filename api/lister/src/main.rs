//! Prints one part of the public surface, a line for each promise.

mod cli;
mod json;
mod rust;

use std::collections::BTreeSet;
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};

type Lines = BTreeSet<String>;

fn main() -> Result<()> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let lines = match &arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["rust", rustdoc_json] => rust::list(rustdoc_json)?,
        ["cli", program] => cli::list(program, "pairsieve")?,
        ["json", program] => json::list(program)?,
        _ => bail!("usage: rust RUSTDOC.json | cli PROGRAM | json PROGRAM"),
    };
    lines.iter().for_each(|line| println!("{line}"));
    Ok(())
}

/// What `program` prints for `arguments`, which are split at spaces.
fn run(program: &str, arguments: &str) -> Result<String> {
    let output = Command::new(program)
        .args(arguments.split_whitespace())
        .output()
        .with_context(|| format!("cannot run {program}"))?;
    ensure!(
        output.status.success(),
        "`pairsieve {arguments}` failed: {}",
        String::from_utf8_lossy(&output.stderr)
    );
    Ok(String::from_utf8(output.stdout)?)
}
