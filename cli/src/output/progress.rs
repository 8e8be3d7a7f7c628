//! Shows how far a long run has come.

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// A count of pairs on standard error, if that is a terminal, which is erased when it is dropped.
pub fn progress(total: Option<u64>) -> ProgressBar {
    match total {
        Some(total) => styled(ProgressBar::new(total), "{pos} of {len} pairs ({percent}%)"),
        None => styled(ProgressBar::no_length(), "{pos} pairs so far"),
    }
}

/// The same for the frames of a trajectory.
pub fn frame_progress() -> ProgressBar {
    styled(ProgressBar::no_length(), "{pos} frames so far")
}

fn styled(bar: ProgressBar, template: &str) -> ProgressBar {
    let style = ProgressStyle::with_template(template).unwrap_or_else(|_| bar.style());
    bar.with_style(style).with_finish(ProgressFinish::AndClear)
}
