//! Boxes or points, one row per shape, frame by frame.

mod atoms;
mod frame;
mod header;
mod lammps;
mod names;
mod npy;
mod rows;
mod text;
mod unread;
mod xyz;

use anyhow::{Result, ensure};

use super::Source;
use super::lines::Lines;
use frame::Take;
pub use frame::{Cell, Column, Frame, Kind, Request, Values};

/// Gives `take` each frame, until it returns false. The first bytes show the format.
pub fn read(mut source: Source, request: &Request, take: Take) -> Result<()> {
    ensure!(
        request.columns.is_empty() || request.kind.fits(request.columns.len()),
        "--columns needs 2 or 3 columns for points, and 4 or 6 for boxes, the lower corner first"
    );
    if source.starts_with(crate::npy::MAGIC)? {
        return npy::read(source, request).map(|frame| _ = take(frame));
    }
    let lines = Lines::new(source)?;
    let head = lines.head()?;
    unread::refuse(&head, request.file_name)?;
    let are_points = request.kind == Kind::Points;
    if lammps::recognises(&head) {
        ensure!(are_points, "a LAMMPS dump holds points; use --points");
        atoms::read_frames(lines, request, lammps::read_frame, take)
    } else if are_points && xyz::recognises(&head) {
        atoms::read_frames(lines, request, xyz::read_frame, take)
    } else {
        let layout = header::find(&head, request)?;
        text::read(lines, &layout, request, take)
    }
}
