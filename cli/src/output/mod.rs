//! Where results and messages go.

pub mod escape;
mod file;
mod interrupt;
mod progress;
mod table;

use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;

use anyhow::Context;

pub use file::OutputFile;
pub use progress::Progress;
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

/// Writes a message and a line end to standard error, with control characters spelt out.
pub fn note(message: impl Display) {
    let mut stderr = io::stderr().lock();
    for line in message.to_string().lines() {
        // There is nowhere left to report a failure to.
        let _ = writeln!(stderr, "{}", escape::terminal(line));
    }
}

/// Replaces the file at `path` with `contents` in one step, unless it is one of `inputs`.
pub fn write_file(path: &Path, contents: impl AsRef<[u8]>, inputs: &[&Path]) -> anyhow::Result<()> {
    let mut file = OutputFile::create(path, inputs)?;
    file.write_all(contents.as_ref())
        .with_context(|| file::cannot_write(path))?;
    file.finish()
}
