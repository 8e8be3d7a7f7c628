//! Where a frame and its shapes stand, for messages.

use std::fmt;
use std::path::Path;

use crate::input::coordinates::Frame;
use crate::message::label;

pub struct Place<'a> {
    path: &'a Path,
    /// `None` in a file of one frame.
    number: Option<usize>,
    lines: &'a [u64],
}

impl<'a> Place<'a> {
    pub fn new(path: &'a Path, number: Option<usize>, frame: &'a Frame) -> Self {
        let lines = &frame.lines;
        Self {
            path,
            number,
            lines,
        }
    }

    pub fn of(&self, shape: usize) -> String {
        match self.lines.get(shape) {
            Some(line) => format!("{self}: line {line} (shape {shape})"),
            None => format!("{self}: row {shape}"),
        }
    }
}

impl fmt::Display for Place<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&label(self.path))?;
        (self.number).map_or(Ok(()), |number| write!(f, ": frame {number}"))
    }
}
