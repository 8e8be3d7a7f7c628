//! Coordinates as an `.npy` array of floats or integers.

use std::io::{BufReader, Read};

use anyhow::{Context, Result, bail, ensure};
use npyz::{Deserialize, NpyFile, NpyHeader};

use super::{Coordinates, Kind, Values};
use crate::npy::{self, Integer};

pub fn read(bytes: impl Read, kind: Kind, shapes: usize) -> Result<Coordinates> {
    let mut bytes = BufReader::new(bytes);
    let header = npy::read_header(&mut bytes)?;
    let (shape, strides) = (npy::tuple(header.shape()), header.strides());
    // The distances from one corner, row and axis to the next.
    let (axes, steps) = match (kind, header.shape()) {
        (Kind::Points, &[_, axes @ (2 | 3)]) => (axes, [0, strides[0], strides[1]]),
        (Kind::Boxes, &[_, n @ (4 | 6)]) => (n / 2, [n / 2 * strides[1], strides[0], strides[1]]),
        (Kind::Boxes, &[_, 2, axes @ (2 | 3)]) => (axes, [strides[1], strides[0], strides[2]]),
        (Kind::Points, _) => bail!("the array has shape {shape}, but points need (N, 2) or (N, 3)"),
        _ => bail!("the array has shape {shape}, but boxes need (N, 4), (N, 6) or (N, 2, D)"),
    };
    let rows = header.shape()[0];
    ensure!(rows == shapes as u64, super::miscounted(rows, shapes));
    let starts = (0..kind as u64).flat_map(|c| (0..rows).map(move |r| c * steps[0] + r * steps[1]));
    let order = starts.flat_map(|at| (0..axes).map(move |axis| (at + axis * steps[2]) as usize));

    let values = match &*npy::descr(&header) {
        "<f4" | ">f4" => Values::F32(floats(header, &mut bytes, order)?),
        "<f8" | ">f8" => Values::F64(floats(header, &mut bytes, order)?),
        descr => {
            let integer = Integer::of(&header).ok().with_context(|| {
                format!("the array's type is `{descr}`; convert it with `astype(\"float64\")`")
            })?;
            let mut stored = vec![0; header.len() as usize * integer.size()];
            bytes.read_exact(&mut stored).context(CUT_SHORT)?;
            let exact = order.enumerate().map(|(place, at)| {
                let value = integer.value(&stored[at * integer.size()..]);
                let row = place / axes as usize % shapes;
                let is_exact = value as f64 as i128 == value;
                ensure!(is_exact, "row {row}: {value} does not fit a 64-bit float");
                Ok(value as f64)
            });
            Values::F64(exact.collect::<Result<_>>()?)
        }
    };
    ensure!(bytes.read(&mut [0])? == 0, npy::MORE_DATA);
    Ok(Coordinates {
        values,
        axes: axes as usize,
        lines: Vec::new(),
        ignored: Vec::new(),
    })
}

const CUT_SHORT: &str = "the array is cut short";

fn floats<T: Deserialize + Copy>(
    header: NpyHeader,
    bytes: impl Read,
    order: impl Iterator<Item = usize>,
) -> Result<Vec<T>> {
    let stored = NpyFile::with_header(header, bytes).into_vec::<T>();
    let stored = stored.context(CUT_SHORT)?;
    Ok(order.map(|at| stored[at]).collect())
}
