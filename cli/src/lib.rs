//! The inside of the `pairsieve` program.
//!
//! This is no public API and may change in any release. It is a library only so that fuzz targets
//! can reach the parsers. The library to depend on is the crate `pairsieve`.
#![doc(hidden)]

mod bench;
mod commands;
mod escape;
pub mod input;
mod memory;
mod message;
mod nesting;
mod npy;
mod output;
pub mod scene;

use std::process::ExitCode;

use clap::Parser;
pub use memory::Allocator;

/// Runs the program. The status is 0 when done, 1 for bad input and 2 for bad usage.
pub fn main() -> ExitCode {
    let outcome = match commands::Cli::try_parse() {
        Ok(cli) => cli.run(),
        // clap would print help and the version without checking the write.
        Err(text) if !text.use_stderr() => output::print(text).map(|()| ExitCode::SUCCESS),
        Err(usage) => usage.exit(),
    };
    outcome.unwrap_or_else(|error| {
        if let Some(usage) = error.downcast_ref::<clap::Error>() {
            usage.exit();
        }
        let error = format!("error: {error:#}");
        message::note(&error);
        if error.contains(char::REPLACEMENT_CHARACTER) {
            message::note("note: � marks a byte that is not UTF-8; save the files as UTF-8");
        }
        ExitCode::FAILURE
    })
}
