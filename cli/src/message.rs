//! Messages for the user, and how they name files and values.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;

use crate::escape;

/// Writes a message and a line end to standard error, with control characters spelt out.
pub fn note(message: impl Display) {
    let mut stderr = io::stderr().lock();
    for line in message.to_string().lines() {
        // There is nowhere left to report a failure to.
        let _ = writeln!(stderr, "{}", escape::terminal(line));
    }
}

/// Whether `path` is `-`, which stands for standard input.
pub fn is_stdin(path: &Path) -> bool {
    path == Path::new("-")
}

/// What messages call the input at `path`.
pub fn label(path: &Path) -> String {
    if is_stdin(path) {
        return "standard input".into();
    }
    path.display().to_string()
}

/// The last part of `path`.
pub fn file_name(path: &Path) -> &str {
    path.file_name()
        .and_then(|name| name.to_str())
        .unwrap_or_default()
}

/// Quotes a value for a message, cut to a length that can be read.
pub fn shown(value: &str) -> String {
    const MOST_CHARACTERS: usize = 60;
    let (start, rest) = match value.char_indices().nth(MOST_CHARACTERS) {
        Some((end, _)) => (&value[..end], "..."),
        None => (value, ""),
    };
    format!("`{}{rest}`", escape::terminal(start))
}

/// Quotes the first few of `names`, and counts the rest.
pub fn listed(names: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let mut names = names.into_iter();
    let first = Vec::from_iter(names.by_ref().take(8).map(|name| shown(name.as_ref()))).join(", ");
    match names.count() {
        0 => first,
        more => format!("{first}, and {more} more"),
    }
}
