//! Coordinates as an `.npy` array of floats or integers.

use std::io::{BufReader, Read};

use anyhow::{Context, Result, bail, ensure};
use npyz::{Deserialize, NpyFile, NpyHeader};

use super::frame::{Frame, Kind, Request, Values};
use crate::input::row;
use crate::npy::{self, Integer};

pub fn read(bytes: impl Read, request: &Request) -> Result<Frame> {
    let mut bytes = BufReader::new(bytes);
    let header = npy::read_header(&mut bytes)?;
    let (shape, strides, kind) = (npy::tuple(header.shape()), header.strides(), request.kind);
    let need = [
        "points need (N, 2) or (N, 3)",
        "boxes need (N, 4), (N, 6) or (N, 2, D)",
    ];
    let need = need[kind as usize - 1];
    let unfit = format!("the array has shape {shape}, but {need}, or --columns");
    // Where each corner's axes, and then the radius, stand from the start of a row.
    let (offsets, axes): (Vec<u64>, _) = match *header.shape() {
        [_, width @ ..=MAX_COLUMNS] => {
            let names = vec![String::new(); width as usize];
            let mut columns = row::chosen(&names, request.columns)?;
            let radii = request.radii_among(&names)?;
            if columns.is_empty() {
                columns.extend((0..names.len()).filter(|&at| radii != Some(at)));
            }
            ensure!(kind.fits(columns.len()), unfit);
            let offset = |&at: &usize| at as u64 * strides[1];
            let offsets = columns.iter().chain(&radii).map(offset);
            (offsets.collect(), columns.len() / kind as usize)
        }
        [_, 2, axes @ (2 | 3)] if kind == Kind::Boxes && request.columns.is_empty() => {
            let offsets = (0..2 * axes).map(|at| at / axes * strides[1] + at % axes * strides[2]);
            (offsets.collect(), axes as usize)
        }
        _ => bail!(unfit),
    };
    let (rows, step) = (request.rows(header.shape()[0])?, strides[0]);
    let at = move |row| move |offset: &u64| (row * step + offset) as usize;
    let part = |offsets| (0..rows).flat_map(move |row| <[u64]>::iter(offsets).map(at(row)));
    let order = offsets.chunks(axes).flat_map(part);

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
            let exact = order.map(|at| {
                let value = integer.value(&stored[at * integer.size()..]);
                let row = at as u64 / step % rows;
                let is_exact = value as f64 as i128 == value;
                ensure!(is_exact, "row {row}: {value} does not fit a 64-bit float");
                Ok(value as f64)
            });
            Values::F64(exact.collect::<Result<_>>()?)
        }
    };
    ensure!(bytes.read(&mut [0])? == 0, npy::MORE_DATA);
    let mut frame = Frame::default();
    (frame.values, frame.axes, frame.shapes) = (values, axes, rows as usize);
    Ok(frame)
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
