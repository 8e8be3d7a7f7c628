//! The cell of a search: `--cell`, or else the file's own.

use anyhow::{Context, Result, anyhow, bail, ensure};
use pairsieve::{Cell, Error};

use super::args::{AXES, Args};
use super::place::Place;
use crate::input::coordinates::{Frame, Values};

/// The cell, if there is one, and its periodic axes.
pub fn of(args: &Args, frame: &Frame, place: &Place) -> Result<Option<(Cell, [bool; 3])>> {
    let axes = frame.axes;
    let has_z = matches!(args.periodic, Some([.., true]));
    ensure!(
        axes == 3 || !has_z,
        "--periodic names z, but the points are in 2D"
    );
    let (numbers, periodic, source) = match &frame.cell {
        _ if !args.cell.is_empty() => {
            expect_no_gro_box(&args.cell)?;
            (args.cell.clone(), Some([true; 3]), "--cell".into())
        }
        Some(own) => {
            let vectors = own.vectors[..axes]
                .iter()
                .flat_map(|vector| &vector[..axes]);
            (
                vectors.copied().collect(),
                own.periodic,
                format!("{place}: the cell"),
            )
        }
        None => {
            let is_periodic = args.periodic.is_some_and(|axes| axes.contains(&true));
            ensure!(
                !(is_periodic || args.shifts || args.exclude_nearest_only),
                "{place}: there is no cell; --periodic, --shifts and --exclude-nearest-only need --cell"
            );
            return Ok(None);
        }
    };
    let mut periodic = (args.periodic.or(periodic)).with_context(|| {
        format!("{source} does not say which axes repeat; give --periodic, such as xyz or none")
    })?;
    periodic[2] &= axes == 3;
    ensure!(
        !periodic[2]
            || args.periodic.is_some()
            || !args.cell.is_empty()
            || !looks_flat(args, frame),
        "{place}: all atoms have one z, as in a 2D simulation, but would meet images along z; give --periodic, with or without z"
    );
    let cell = Cell::from_numbers(&numbers, &periodic[..axes]).map_err(|error| match error {
        Error::BadCellLength { axis, length, .. } => anyhow!(
            "{source} gives the periodic axis {} a length of {length}; if it is open, name the others with --periodic",
            AXES[axis]
        ),
        Error::BadArgument { problem, .. } => anyhow!("{source} has {} numbers, but {problem}", numbers.len()),
        error => error.into(),
    })?;
    Ok(Some((cell, periodic)))
}

/// LAMMPS, whose frames have a timestep, calls z periodic even in 2D, where the box is usually thinner than the cutoff.
fn looks_flat(args: &Args, frame: &Frame) -> bool {
    let (Some(cell), Values::F64(values)) = (frame.cell, &frame.values) else {
        return false;
    };
    let (points, sizes) = values.split_at(3 * frame.shapes);
    let mut heights = points.iter().skip(2).step_by(3);
    let largest = sizes.iter().copied().fold(0.0, f64::max);
    let diameter = if args.radii.is_some() {
        2.0 * largest
    } else {
        largest
    };
    frame.timestep.is_some()
        && frame.shapes > 1
        && args.cutoff.unwrap_or(diameter) >= cell.vectors[2][2].abs()
        && heights.all(|&z| z == points[2])
}

fn expect_no_gro_box(numbers: &[f64]) -> Result<()> {
    if let [ax, by, cz, 0.0, 0.0, bx, 0.0, cx, cy] = *numbers
        && cz > 0.0
        && bx.abs().max(cx.abs()) < 0.51 * ax
        && cy.abs() < 0.51 * by
    {
        bail!(
            "--cell looks like the box line of a .gro file; as vectors, that is {ax},0,0,{bx},{by},0,{cx},{cy},{cz}"
        );
    }
    Ok(())
}
