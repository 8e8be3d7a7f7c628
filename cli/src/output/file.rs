//! Files that are either written whole or left as they were.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};

/// A file that is written beside its target and takes its place on [`finish`](Self::finish).
pub struct OutputFile {
    draft: tempfile::NamedTempFile<File>,
    target: PathBuf,
}

impl OutputFile {
    /// Starts a file that will replace `path`, unless that is one of `inputs`.
    pub fn create(path: &Path, inputs: &[&Path]) -> anyhow::Result<Self> {
        let is_input = |input: &&Path| same_file::is_same_file(path, input).unwrap_or(false);
        ensure!(
            !inputs.iter().any(is_input),
            "{} is also an input",
            path.display()
        );
        let draft = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(path))
            .with_context(|| format!("cannot write {}", path.display()))?;
        Ok(Self {
            draft,
            target: path.into(),
        })
    }

    /// Puts the file in its place.
    pub fn finish(self) -> anyhow::Result<()> {
        self.draft
            .persist(&self.target)
            .with_context(|| format!("cannot write {}", self.target.display()))?;
        Ok(())
    }
}

impl Write for OutputFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.draft.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.draft.flush()
    }
}
