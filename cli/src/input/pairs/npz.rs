//! Pairs in an `.npz` archive, as `numpy.savez` and `scipy.sparse.save_npz` write it.

use std::io::{BufReader, Read};

use anyhow::{Context, Result, bail, ensure};
use zip::ZipArchive;

use super::header::{Layout, named_columns};
use super::sink::Sink;
use crate::input::{Source, foreign};
use crate::message::shown;
use crate::npy::{self, Elements, Integer};

type Archive = ZipArchive<Source<'static>>;

/// Names that single out one array of pairs among others.
const USUAL_NAMES: [&str; 3] = ["pairs", "edge_index", "edges"];

/// Graph libraries keep an array with a name such as `neighbor_index` as (2, N), and others as (N, 2).
const UNCLEAR_NAMES: [&str; 6] = ["index", "indices", "idx", "ij", "coo", "adj"];

pub fn read(mut source: Source, sink: &mut Sink) -> Result<()> {
    // Twice, so that two arrays can be read in step.
    let mut open = || ZipArchive::new(source.fork()?).context("the zip archive is damaged");
    let (archives, wanted) = (&mut [open()?, open()?], sink.options.columns);
    let files = archives[0].file_names().collect::<Result<Vec<_>, _>>()?;
    let names = files.iter().filter_map(|name| name.strip_suffix(".npy"));
    let names = Vec::from_iter(names.map(String::from));
    if names.is_empty() {
        foreign::refuse(format!("PK\x03\x04{}", files.concat()).as_bytes())?;
    }
    let has = |name: &str| names.iter().any(|other| other == name);
    let usual = Vec::from_iter(USUAL_NAMES.into_iter().filter(|name| has(name)));
    match (&names[..], wanted, &usual[..]) {
        (_, [], _) if has("format") && has("shape") => read_sparse(archives, has("coords"), sink),
        (_, [name], _) => read_one(&mut archives[0], name, &[], sink),
        ([name], _, _) => read_one(&mut archives[0], name, wanted, sink),
        (_, [], [name]) => read_one(&mut archives[0], name, &[], sink),
        _ => {
            let columns = Layout::new(names.clone(), wanted, named_columns(&names))?.columns;
            read_two(archives, columns.map(|column| &*names[column]), sink)
        }
    }
}

fn read_one(archive: &mut Archive, name: &str, wanted: &[String], sink: &mut Sink) -> Result<()> {
    // SciPy's `coords` has a row for each axis.
    let is_turned = name == "coords" || super::npy::is_edge_index(name);
    let is_unclear = UNCLEAR_NAMES.map(|word| name.to_lowercase().contains(word));
    let mut read = || {
        let is_square = npy::read_header(&mut member(archive, name)?)?.shape() == [2, 2];
        ensure!(
            !is_square || is_turned || !wanted.is_empty() || !is_unclear.contains(&true),
            "its shape is (2, 2), so its rows or its columns could be the pairs; call it `pairs` for rows, or `edge_index` for columns"
        );
        let array = Source::stream(member(archive, name)?);
        super::npy::read(array, is_turned, wanted, sink)
    };
    read().with_context(|| format!("array {}", shown(name)))
}

fn read_two([first, second]: &mut [Archive; 2], [a, b]: [&str; 2], sink: &mut Sink) -> Result<()> {
    let ((first, total), (second, other)) = (vector(first, a)?, vector(second, b)?);
    let (mut sides, [a, b]) = ([first, second], [a, b].map(shown));
    ensure!(total == other, "{a} has {total} indices, but {b} {other}");
    super::npy::copy(&mut sides, total, 1, [0, 0], sink)?;
    sides.into_iter().try_for_each(Elements::finish)
}

fn read_sparse(archives: &mut [Archive; 2], has_coords: bool, sink: &mut Sink) -> Result<()> {
    let (mut stored, mut format) = (member(&mut archives[0], "format")?, String::new());
    npy::read_header(&mut stored)?;
    stored.take(16).read_to_string(&mut format)?;
    let (mut shape, axes) = vector(&mut archives[0], "shape")?;
    ensure!(axes == 2, "the sparse array has {axes} axes, not 2");
    let size = [shape.next()?, shape.next()?];
    shape.finish().and(sink.expect_square(size))?;
    let is_by_row = match &*format.replace('\0', "") {
        "coo" if has_coords => return read_one(&mut archives[0], "coords", &[], sink),
        "coo" => return read_two(archives, ["row", "col"], sink),
        kind @ ("csr" | "csc") => kind == "csr",
        kind => bail!("a {} matrix is not read; save its `tocsr()`", shown(kind)),
    };
    let [first, second] = archives;
    let (mut offsets, _) = vector(first, "indptr")?;
    let (mut indices, total) = vector(second, "indices")?;
    (sink.form.index_type, sink.form.total) = (Some(Integer::I64), Some(total));
    ensure!(offsets.next()? == 0, "`indptr` does not start at 0");
    for row in 0..size[0] {
        let (start, end) = (i128::from(sink.len()), offsets.next()?);
        let is_inside = (start..=total.into()).contains(&end);
        ensure!(is_inside, "`indptr` has {end}, outside {start} to {total}");
        for position in start..end {
            let at = indices.next()?;
            let pushed = sink.push(if is_by_row { [row, at] } else { [at, row] });
            pushed.with_context(|| format!("pair {position}"))?;
        }
    }
    ensure!(sink.len() == total, "`indptr` ends before {total}");
    offsets.finish().and(indices.finish())
}

fn member<'a>(archive: &'a mut Archive, name: &str) -> Result<impl Read + use<'a>> {
    let file = archive.by_name(&format!("{name}.npy")).map(BufReader::new);
    file.with_context(|| format!("cannot open {}", shown(name)))
}

/// An array of one axis, and its length.
fn vector<'a>(
    archive: &'a mut Archive,
    name: &str,
) -> Result<(Elements<impl Read + use<'a>>, u64)> {
    let mut bytes = member(archive, name)?;
    let open = || {
        let header = npy::read_header(&mut bytes)?;
        let &[length] = header.shape() else {
            bail!("it has shape {}, not (N,)", npy::tuple(header.shape()));
        };
        Ok((Elements::new(bytes, Integer::of(&header)?), length))
    };
    open().with_context(|| format!("array {}", shown(name)))
}
