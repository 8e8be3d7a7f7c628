//! Pairs in an `.npz` archive, as `numpy.savez` and `scipy.sparse.save_npz` write it.

use std::io::{BufReader, Read};

use anyhow::{Context, Result, bail, ensure};
use zip::ZipArchive;

use super::{Sink, header};
use crate::input::{Source, foreign};
use crate::message::shown;
use crate::npy::{self, Elements, Integer};

/// The archive, opened twice so that two arrays can be read in step.
type Archives = [ZipArchive<Source<'static>>; 2];

/// Names that single out one array of pairs among others.
const USUAL_NAMES: [&str; 3] = ["pairs", "edge_index", "edges"];

pub fn read(mut source: Source, sink: &mut Sink) -> Result<()> {
    let mut open = || ZipArchive::new(source.fork()?).context("the zip archive is damaged");
    let archives = &mut [open()?, open()?];
    let files = archives[0].file_names().collect::<Result<Vec<_>, _>>()?;
    let names = Vec::from_iter(
        files
            .iter()
            .filter_map(|name| name.strip_suffix(".npy"))
            .map(String::from),
    );
    if names.is_empty() {
        foreign::refuse(format!("PK\x03\x04{}", files.concat()).as_bytes())?;
    }
    let has = |name: &str| names.iter().any(|other| other == name);
    if has("format") && has("shape") && sink.columns.is_empty() {
        return read_sparse(archives, has("coords"), sink);
    }
    let usual = Vec::from_iter(USUAL_NAMES.into_iter().filter(|name| has(name)));
    let (name, columns) = match (&names[..], sink.columns, &usual[..]) {
        (_, [name], _) => (&**name, &[][..]),
        ([name], columns, _) => (&**name, columns),
        (_, [], &[name]) => (name, &[][..]),
        _ => {
            let unclear = || {
                format!(
                    "the arrays are {}, and {}",
                    shown(&names.join(" ")),
                    header::ASK
                )
            };
            let columns = header::chosen(&names, sink.columns)?.or(header::named_columns(&names));
            return read_two(
                archives,
                columns.with_context(unclear)?.map(|column| &*names[column]),
                sink,
            );
        }
    };
    read_one(archives, name, columns, sink)
}

fn read_one(
    [archive, _]: &mut Archives,
    name: &str,
    columns: &[String],
    sink: &mut Sink,
) -> Result<()> {
    let mut read = || {
        // SciPy's `coords` has a row for each axis.
        let is_transposed = name == "coords" || super::npy::is_edge_index(name);
        let is_square = npy::read_header(&mut member(archive, name)?)?.shape() == [2, 2];
        ensure!(
            !is_square || is_transposed || !columns.is_empty() || holds_rows(name),
            "its shape is (2, 2), so its rows or its columns could be the pairs; call it `pairs` for rows, or `edge_index` for columns"
        );
        let array = Source::stream(member(archive, name)?);
        super::npy::read(array, is_transposed, columns, sink)
    };
    read().with_context(|| format!("array {}", shown(name)))
}

/// Graph libraries keep an array with a name such as `neighbor_index` as (2, N), and others as (N, 2).
fn holds_rows(name: &str) -> bool {
    let name = name.to_lowercase();
    !["index", "indices", "idx", "ij", "coo", "adj"]
        .iter()
        .any(|word| name.contains(word))
}

fn read_two([first, second]: &mut Archives, [a, b]: [&str; 2], sink: &mut Sink) -> Result<()> {
    let ((first, total), (second, other)) = (vector(first, a)?, vector(second, b)?);
    ensure!(
        total == other,
        "{} has {total} indices, but {} has {other}",
        shown(a),
        shown(b)
    );
    let mut sides = [first, second];
    super::npy::copy(&mut sides, total, 1, [0, 0], sink)?;
    sides.into_iter().try_for_each(Elements::finish)
}

fn read_sparse(archives: &mut Archives, has_coords: bool, sink: &mut Sink) -> Result<()> {
    let (mut stored, mut format) = (member(&mut archives[0], "format")?, Vec::new());
    npy::read_header(&mut stored)?;
    stored.take(16).read_to_end(&mut format)?;
    format.retain(|&byte| byte != 0);
    let (mut shape, axes) = vector(&mut archives[0], "shape")?;
    ensure!(
        axes == 2,
        "the sparse array has {axes} axes, but pairs need 2"
    );
    let size = [shape.next()?, shape.next()?];
    shape.finish()?;
    sink.expect_square(size)?;
    let is_by_row = match &format[..] {
        b"coo" if has_coords => return read_one(archives, "coords", &[], sink),
        b"coo" => return read_two(archives, ["row", "col"], sink),
        b"csr" | b"csc" => format == b"csr",
        _ => bail!(
            "a {} matrix stores more than its pairs; save `matrix.tocsr()`",
            shown(&String::from_utf8_lossy(&format))
        ),
    };
    let [first, second] = archives;
    let ((mut offsets, _), (mut indices, total)) =
        (vector(first, "indptr")?, vector(second, "indices")?);
    (sink.form.index_type, sink.form.total) = (Integer::I64, Some(total));
    for row in -1..size[0] {
        let (start, end) = (i128::from(sink.len()), offsets.next()?);
        let most = if row < 0 { 0 } else { total.into() };
        ensure!(
            (start..=most).contains(&end),
            "`indptr[{}]` is {end}, outside {start} to {most}",
            row + 1
        );
        for position in start..end {
            let index = indices.next()?;
            let pair = if is_by_row {
                [row, index]
            } else {
                [index, row]
            };
            sink.push(pair)
                .with_context(|| format!("pair {position}"))?;
        }
    }
    ensure!(
        sink.len() == total,
        "`indptr` ends before the last of {total} indices"
    );
    offsets.finish().and(indices.finish())
}

fn member<'a>(
    archive: &'a mut ZipArchive<Source<'static>>,
    name: &str,
) -> Result<impl Read + use<'a>> {
    let file = archive.by_name(&format!("{name}.npy"));
    Ok(BufReader::new(
        file.with_context(|| format!("cannot open {}", shown(name)))?,
    ))
}

/// An array of one axis, and its length.
fn vector<'a>(
    archive: &'a mut ZipArchive<Source<'static>>,
    name: &str,
) -> Result<(Elements<impl Read + use<'a>>, u64)> {
    let mut bytes = member(archive, name)?;
    let open = || {
        let header = npy::read_header(&mut bytes)?;
        ensure!(
            header.shape().len() == 1,
            "it has shape {}, not (N,)",
            npy::tuple(header.shape())
        );
        Ok((Elements::new(bytes, Integer::of(&header)?), header.len()))
    };
    open().with_context(|| format!("array {}", shown(name)))
}
