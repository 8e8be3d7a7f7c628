//! Where results go.

mod file;
mod interrupt;
mod progress;
mod table;

use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;

use anyhow::Context;
use same_file::Handle;

pub use file::OutputFile;
pub use interrupt::discard_drafts;
pub use progress::{frame_progress, progress};
pub use table::{Rows, TableWriter};

const STDOUT_FAILURE: &str = "cannot write to standard output";

/// Writes `text`, with no line end added, to standard output. A closed pipe is no error.
pub fn print(text: impl Display) -> anyhow::Result<()> {
    let mut stdout = io::BufWriter::new(io::stdout().lock());
    match write!(stdout, "{text}").and_then(|()| stdout.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => result.context(STDOUT_FAILURE),
    }
}

/// Fails if standard output has been redirected to one of `inputs`.
pub fn refuse_stdout(inputs: &[&Path]) -> anyhow::Result<()> {
    Handle::stdout().map_or(Ok(()), |stdout| {
        file::refuse_inputs(&stdout, inputs).context(STDOUT_FAILURE)
    })
}
