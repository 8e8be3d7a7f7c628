//! Coordinates as an `.npy` array of floats or integers.

use std::io::{BufReader, Read};

use anyhow::{Context, Result, bail, ensure};
use npyz::{Deserialize, NpyFile, NpyHeader};

use super::{Coordinates, Kind, Values};
use crate::input::row;
use crate::npy::{self, Integer};

pub fn read(bytes: impl Read, kind: Kind, shapes: usize, wanted: &[String]) -> Result<Coordinates> {
    let mut bytes = BufReader::new(bytes);
    let header = npy::read_header(&mut bytes)?;
    let (shape, strides) = (npy::tuple(header.shape()), header.strides());
    // Where each corner's axes stand, from the start of a row.
    let offsets: Vec<u64> = match (kind, header.shape()) {
        (_, &[_, width @ ..=MAX_COLUMNS]) if !wanted.is_empty() => {
            let columns = row::chosen(&vec![String::new(); width as usize], wanted)?;
            columns
                .iter()
                .map(|&column| column as u64 * strides[1])
                .collect()
        }
        _ if !wanted.is_empty() => bail!(
            "the array has shape {shape}, but --columns needs rows of up to {MAX_COLUMNS} numbers"
        ),
        (_, &[_, width @ ..=6]) if kind.fits(width as usize) => {
            (0..width).map(|column| column * strides[1]).collect()
        }
        (Kind::Boxes, &[_, 2, axes @ (2 | 3)]) => (0..2 * axes)
            .map(|at| at / axes * strides[1] + at % axes * strides[2])
            .collect(),
        (Kind::Points, _) => {
            bail!("the array has shape {shape}, but points need (N, 2) or (N, 3), or --columns")
        }
        _ => bail!(
            "the array has shape {shape}, but boxes need (N, 4), (N, 6) or (N, 2, D), or --columns"
        ),
    };
    let (rows, step, axes) = (header.shape()[0], strides[0], offsets.len() / kind as usize);
    ensure!(rows == shapes as u64, super::miscounted(rows, shapes));
    let corners = offsets
        .chunks(axes)
        .flat_map(|corner| (0..rows).map(move |row| (row, corner)));
    let order =
        corners.flat_map(|(row, corner)| corner.iter().map(move |at| (row * step + at) as usize));

    let values = match &*npy::descr(&header) {
        "<f4" | ">f4" => Values::F32(floats(header, &mut bytes, order)?),
        "<f8" | ">f8" => Values::F64(floats(header, &mut bytes, order)?),
        descr => {
            let integer = Integer::of(&header).ok().with_context(|| {
                format!("the array's type is `{descr}`; convert it with `astype(\"float64\")`")
            })?;
            let (length, mut stored) = (header.len() * integer.size() as u64, Vec::new());
            let read = bytes.by_ref().take(length).read_to_end(&mut stored)?;
            ensure!(read as u64 == length, CUT_SHORT);
            let exact = order.enumerate().map(|(place, at)| {
                let value = integer.value(&stored[at * integer.size()..]);
                let row = place / axes % shapes;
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
        axes,
        lines: Vec::new(),
        keys: Vec::new(),
        ignored: Vec::new(),
    })
}

/// The most columns to choose from.
const MAX_COLUMNS: u64 = 1024;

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
