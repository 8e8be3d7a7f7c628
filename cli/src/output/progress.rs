//! Shows how far a long run has come.

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// A count of pairs on standard error, if that is a terminal, which is erased when it is dropped.
pub fn progress(total: Option<u64>) -> ProgressBar {
    let (bar, template) = match total {
        Some(total) => (ProgressBar::new(total), "{pos} of {len} pairs ({percent}%)"),
        None => (ProgressBar::no_length(), "{pos} pairs so far"),
    };
    let style = ProgressStyle::with_template(template).unwrap_or_else(|_| bar.style());
    bar.with_style(style).with_finish(ProgressFinish::AndClear)
}
