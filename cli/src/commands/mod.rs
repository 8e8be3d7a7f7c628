//! The commands, one file each.

mod completions;
mod info;

use std::process::ExitCode;

/// Filters broad-phase collision pairs in bulk by category, mask and group
#[derive(clap::Parser)]
#[command(name = "pairsieve", version)]
#[command(after_help = "Example:\n  pairsieve filter filters.csv pairs.npy -o kept.npy")]
pub struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    Info(info::Args),
    Completions(completions::Args),
}

impl Cli {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        match self.command {
            Command::Info(args) => info::run(args),
            Command::Completions(args) => completions::run(args),
        }
    }
}
