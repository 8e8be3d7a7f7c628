//! Shows how far a long run has come.

use std::io::{self, IsTerminal, Write};
use std::time::{Duration, Instant};

/// The time before the first report, and between reports.
const PAUSE: Duration = Duration::from_millis(300);

/// A line on standard error that is rewritten as pairs are read, and erased at the end.
pub struct Progress {
    total: Option<u64>,
    /// When the line is next due. Never, unless standard error is a terminal.
    due: Option<Instant>,
    width: usize,
}

impl Progress {
    /// Stays silent unless `wanted`, for results that go to the same terminal would break the line up.
    pub fn new(total: Option<u64>, wanted: bool) -> Self {
        let due = (wanted && io::stderr().is_terminal()).then(|| Instant::now() + PAUSE);
        Self {
            total,
            due,
            width: 0,
        }
    }

    pub fn update(&mut self, done: u64) {
        if self.due.is_none_or(|due| Instant::now() < due) {
            return;
        }
        let line = match self.total {
            Some(total) => format!(
                "{done} of {total} pairs ({:.0}%)",
                100.0 * done as f64 / total as f64
            ),
            None => format!("{done} pairs so far"),
        };
        self.width = line.len();
        self.due = Some(Instant::now() + PAUSE);
        _ = write!(io::stderr(), "\r{line}");
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if self.width > 0 {
            _ = write!(io::stderr(), "\r{}\r", " ".repeat(self.width));
        }
    }
}
