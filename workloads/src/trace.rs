//! Reads a recorded broad phase: a folder with `filters.csv`, `pairs.npy` and, optionally, `keep.npy`.
//!
//! It takes one strict form and not the program's many, so that the benches need no part of the program.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use npyz::{NpyFile, Order};
use pairsieve::Filter;

use crate::Scene;

/// A scene recorded from an engine.
#[derive(Clone)]
pub struct Trace {
    /// The name of its folder.
    pub name: String,
    pub(crate) scene: Arc<Scene>,
}

impl Trace {
    /// The files that a trace in `folder` consists of.
    pub fn files(folder: &Path) -> [PathBuf; 3] {
        ["filters.csv", "pairs.npy", "keep.npy"].map(|name| folder.join(name))
    }

    /// Reads the trace in `folder`. If it holds the engine's verdicts, the oracle must agree with them.
    pub fn load(folder: &Path) -> Result<Self> {
        let resolved = fs::canonicalize(folder)
            .with_context(|| format!("cannot open {}", folder.display()))?;
        let name = folder
            .file_name()
            .or(resolved.file_name())
            .unwrap_or_default()
            .to_string_lossy();
        let [filters, pairs, recorded] = Self::files(folder);
        let filters = read(&filters, parse_filters)?;
        let pairs = read(&pairs, |bytes| parse_pairs(bytes, filters.len()))?;
        let scene = Scene::new(filters, pairs);
        if recorded.exists() {
            read(&recorded, |bytes| check_verdicts(bytes, &scene.verdicts()))?;
        }
        Ok(Self {
            name: name.escape_debug().to_string(),
            scene: Arc::new(scene),
        })
    }
}

fn read<T>(path: &Path, parse: impl FnOnce(&[u8]) -> Result<T>) -> Result<T> {
    let bytes = fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
    parse(&bytes).with_context(|| path.display().to_string())
}

fn parse_filters(bytes: &[u8]) -> Result<Vec<Filter>> {
    let mut reader = csv::ReaderBuilder::new()
        .trim(csv::Trim::All)
        .from_reader(bytes);
    let header = reader.headers()?;
    ensure!(
        header == ["category", "mask", "group"][..],
        "a trace's header must be `category,mask,group`"
    );
    let filter = |row: &csv::StringRecord| -> Result<Filter> {
        let group = row[2]
            .parse()
            .with_context(|| format!("group {:?} is not a signed 64-bit integer", &row[2]))?;
        Ok(Filter::new(
            parse_bits("category", &row[0])?,
            parse_bits("mask", &row[1])?,
            group,
        ))
    };
    (2_u64..)
        .zip(reader.records())
        .map(|(line, row)| filter(&row?).with_context(|| format!("line {line}")))
        .collect()
}

fn parse_bits(field: &str, text: &str) -> Result<u64> {
    match text.strip_prefix("0x") {
        Some(digits) => u64::from_str_radix(digits, 16),
        None if text.starts_with('-') => text.parse().map(i64::cast_unsigned),
        None => text.parse(),
    }
    .with_context(|| format!("{field} {text:?} is not a 64-bit integer"))
}

fn parse_pairs(bytes: &[u8], shapes: usize) -> Result<Vec<[u32; 2]>> {
    let file = open_array(bytes)?;
    ensure!(
        matches!(file.shape(), [(1..), 2]),
        "the shape is {:?}, not (N, 2) with N above 0",
        file.shape()
    );
    ensure!(
        file.order() == Order::C,
        "the array is in Fortran order; save it in C order"
    );
    let dtype = file.dtype().descr();
    match dtype.trim_matches(['\'', '<', '>']) {
        "u4" => read_pairs::<u32>(file, shapes),
        "i4" => read_pairs::<i32>(file, shapes),
        "u8" => read_pairs::<u64>(file, shapes),
        "i8" => read_pairs::<i64>(file, shapes),
        _ => bail!("the array holds {dtype}, not 32- or 64-bit integers"),
    }
}

fn read_pairs<I: npyz::Deserialize + Into<i128>>(
    file: NpyFile<&[u8]>,
    shapes: usize,
) -> Result<Vec<[u32; 2]>> {
    let mut indices = Vec::new();
    for index in file.data::<I>()? {
        let index: i128 = index
            .context("the file holds less than its header promises")?
            .into();
        match u32::try_from(index) {
            Ok(index) if (index as usize) < shapes => indices.push(index),
            _ => bail!(
                "pair {} has index {index}, but there are {shapes} shapes",
                indices.len() / 2
            ),
        }
    }
    Ok(indices.as_chunks().0.to_vec())
}

fn check_verdicts(bytes: &[u8], oracle: &[bool]) -> Result<()> {
    let file = open_array(bytes)?;
    ensure!(
        file.shape() == [oracle.len() as u64],
        "the shape is {:?}, but there are {} pairs",
        file.shape(),
        oracle.len()
    );
    for (position, (recorded, &keep)) in file.data::<bool>()?.zip(oracle).enumerate() {
        ensure!(
            recorded? == keep,
            "the verdict on pair {position} is not that of the default rule"
        );
    }
    Ok(())
}

fn open_array(bytes: &[u8]) -> Result<NpyFile<&[u8]>> {
    NpyFile::new(bytes).context("not a NumPy array file")
}
