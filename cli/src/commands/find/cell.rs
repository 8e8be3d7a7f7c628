//! The forms of `--cell`.

use std::array::from_fn;

use anyhow::{Result, bail, ensure};

use super::AXES;

/// The vectors that `numbers` give: one length, a length for each axis, or the vectors in turn.
pub fn vectors<const D: usize>(numbers: &[f64], periodic: [bool; D]) -> Result<[[f64; D]; D]> {
    let count = numbers.len();
    let are_lengths = count == 1 || count == D;
    ensure!(
        are_lengths || count == D * D,
        "--cell has {count} numbers, but points in {D}D need 1, {D} or {}",
        D * D
    );
    let vectors: [[f64; D]; D] = from_fn(|i| {
        from_fn(|j| match are_lengths {
            true if i == j => numbers[i % count],
            true => 0.0,
            false => numbers[i * D + j],
        })
    });
    // Other programs mark an open axis with 0 or -1.
    for axis in (0..D).filter(|&axis| periodic[axis]) {
        let (vector, length) = (vectors[axis], vectors[axis][axis]);
        ensure!(
            !(vector == [0.0; D] || are_lengths && length < 0.0),
            "--cell gives the periodic axis {} a length of {length}; if it is open, name the others with --periodic",
            AXES[axis]
        );
    }
    if let [ax, by, cz, 0.0, 0.0, bx, 0.0, cx, cy] = *numbers
        && cz > 0.0
        && bx.abs().max(cx.abs()) < 0.51 * ax
        && cy.abs() < 0.51 * by
    {
        bail!(
            "--cell looks like the box line of a .gro file; as vectors, that is {ax},0,0,{bx},{by},0,{cx},{cy},{cz}"
        );
    }
    Ok(vectors)
}
