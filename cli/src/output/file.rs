//! Files that are either written whole or left as they were.

use std::fs::{self, File, Metadata};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use same_file::Handle;
use tempfile::TempPath;

use super::interrupt;
use crate::message::{is_stdin, label};

/// The most symbolic links in a chain, as on Linux.
const MAX_LINKS: usize = 40;

/// A file that is written beside its target and takes its place on [`finish`](Self::finish).
///
/// If it is dropped first, or a signal ends the program, nothing of it remains. A device, a FIFO or
/// an inherited descriptor cannot be replaced, and is written to directly.
pub struct OutputFile {
    file: File,
    path: PathBuf,
    replacement: Option<Replacement>,
}

struct Replacement {
    draft: TempPath,
    target: PathBuf,
}

impl OutputFile {
    /// Starts a file that will replace `path`, unless that is one of `inputs`.
    pub fn create(path: &Path, inputs: &[&Path]) -> Result<Self> {
        Self::open(path, inputs).with_context(|| cannot_write(path))
    }

    fn open(path: &Path, inputs: &[&Path]) -> Result<Self> {
        let existing = match fs::metadata(path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => None,
            metadata => Some(metadata?),
        };
        let mut target = follow_links(path);
        if let Some(existing) = &existing {
            // Opening also shows that the file may be written to, which a rename would not ask.
            let file = File::options().append(true).open(path)?;
            refuse_inputs(&Handle::from_file(file.try_clone()?)?, inputs)?;
            target = target.filter(|_| existing.is_file());
            if target.is_none() {
                return Ok(Self {
                    file,
                    path: path.into(),
                    replacement: None,
                });
            }
        }
        let target = target.context("no such file")?;
        let (file, draft) = create_beside(&target, existing.as_ref())?;
        Ok(Self {
            file,
            path: path.into(),
            replacement: Some(Replacement { draft, target }),
        })
    }

    /// The file beside the target, in which earlier bytes can be rewritten, if there is one.
    pub fn draft(&mut self) -> Option<&mut File> {
        self.replacement.as_ref().map(|_| &mut self.file)
    }

    /// Whether both go to one place: under any name for a file, and under one name for a device.
    pub fn has_target_of(&self, other: &Self) -> bool {
        self.destination() == other.destination()
    }

    fn destination(&self) -> PathBuf {
        let resolved = self
            .replacement
            .as_ref()
            .and_then(|Replacement { draft, target }| {
                // The draft exists, and lies in the target's folder.
                Some(
                    draft
                        .canonicalize()
                        .ok()?
                        .with_file_name(target.file_name()?),
                )
            });
        resolved.unwrap_or_else(|| self.path.clone())
    }

    /// Writes all of `contents`, and puts the file in its place.
    pub fn write_whole(mut self, contents: impl AsRef<[u8]>) -> Result<()> {
        self.write_all(contents.as_ref())
            .with_context(|| cannot_write(&self.path))?;
        self.finish()
    }

    /// Puts the file in its place.
    pub fn finish(self) -> Result<()> {
        let Some(Replacement { draft, target }) = self.replacement else {
            return Ok(());
        };
        // Some file systems report a full disk only now, and a crash must not leave an empty file.
        let replaced = self.file.sync_all().and_then(|()| {
            let mut drafts = interrupt::drafts();
            drafts.retain(|path| *path != *draft);
            draft.persist(target).map_err(|failure| failure.error)
        });
        replaced.with_context(|| cannot_write(&self.path))
    }
}

impl Write for OutputFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

pub fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}

/// Fails if `output` is a regular file that is also one of `inputs`, under whatever name.
pub fn refuse_inputs(output: &Handle, inputs: &[&Path]) -> Result<()> {
    if !output.as_file().metadata()?.is_file() {
        return Ok(());
    }
    for path in inputs {
        let input = match path {
            _ if is_stdin(path) => Handle::stdin(),
            // Opening a FIFO would wait for its writer.
            _ if !path.is_file() => continue,
            _ => Handle::from_path(path),
        };
        if input.is_ok_and(|input| input == *output) {
            bail!("it is also an input ({}); choose another name", label(path));
        }
    }
    Ok(())
}

/// Where `path` leads, so that a link stays a link. `None` for a descriptor, such as `/dev/stdout`.
fn follow_links(path: &Path) -> Option<PathBuf> {
    let mut path = path.to_owned();
    for _ in 0..MAX_LINKS {
        let is_listed_by_system = path.starts_with("/dev/fd") || path.starts_with("/proc");
        if is_listed_by_system && path.parent().is_some_and(|folder| folder.ends_with("fd")) {
            return None;
        }
        let Ok(destination) = fs::read_link(&path) else {
            break;
        };
        path.pop();
        path.push(destination);
    }
    Some(path)
}

fn create_beside(target: &Path, existing: Option<&Metadata>) -> io::Result<(File, TempPath)> {
    interrupt::watch()?;
    let mut drafts = interrupt::drafts();
    let mut options = File::options();
    options.write(true).create_new(true);
    // Until it has the old file's permissions, nobody else may open it.
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(
        &mut options,
        if existing.is_some() { 0o600 } else { 0o666 },
    );

    let folder = target.parent().unwrap_or(target);
    let draft = tempfile::Builder::new()
        .prefix(".pairsieve-")
        .suffix(".part")
        .make_in(folder, |path| options.open(path));
    let (file, draft) = draft?.into_parts();
    drafts.push(draft.to_path_buf());
    if let Some(existing) = existing {
        inherit_access(&file, existing);
    }
    Ok((file, draft))
}

/// Copies owner and permissions, as far as this user and the file system allow.
fn inherit_access(file: &File, existing: &Metadata) {
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        _ = fchown(file, None, Some(existing.gid()));
        _ = fchown(file, Some(existing.uid()), None);
    }
    _ = file.set_permissions(existing.permissions());
}
