//! `pairsieve completions`.

use std::process::ExitCode;

use clap::CommandFactory;

use crate::output;

/// Print a completion script for a shell
#[derive(clap::Args)]
#[command(after_help = "Example:\n  source <(pairsieve completions bash)")]
pub struct Args {
    /// The shell to write the script for
    shell: clap_complete::Shell,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    // The generator panics when a write fails, so it writes to memory.
    let mut script = Vec::new();
    clap_complete::generate(
        args.shell,
        &mut super::Cli::command(),
        "pairsieve",
        &mut script,
    );
    output::print(String::from_utf8(script)?)?;
    Ok(ExitCode::SUCCESS)
}
