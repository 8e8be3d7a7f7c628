//! Pairs files, read a block at a time so that memory does not grow with their length.
//!
//! Each format is one function that puts its pairs into a [`Sink`].

pub(super) mod header;
mod lammps;
mod matrix_market;
mod npy;
mod npz;
mod sink;
pub(super) mod text;

use anyhow::Result;

use super::Source;
use super::lines::Lines;
use crate::npy::MAGIC;
pub use sink::{Form, Options, Sink, Take};

/// Gives `take` every block of `source`, whose first bytes show its format. The last may be empty.
pub fn read(source: Source, options: Options, take: Take) -> Result<()> {
    let mut sink = Sink::new(options, take);
    if let Some(lines) = read_unless_table(source, &mut sink)? {
        text::read(lines, &mut sink)?;
    }
    sink.flush()
}

/// Reads a file that announces its format. Any other is handed back as text.
pub(super) fn read_unless_table<'a>(
    mut source: Source<'a>,
    sink: &mut Sink,
) -> Result<Option<Lines<'a>>> {
    let Options { name, columns, .. } = sink.options;
    if source.starts_with(MAGIC)? {
        npy::read(source, npy::is_edge_index(name), columns, sink)?;
    } else if source.starts_with(b"PK\x03\x04")? {
        npz::read(source, sink)?;
    } else {
        match Lines::new(source)? {
            lines if matrix_market::recognises(&lines) => matrix_market::read(lines, sink)?,
            lines if lammps::recognises(&lines) => lammps::read(lines, sink)?,
            lines => return Ok(Some(lines)),
        }
    }
    Ok(None)
}
