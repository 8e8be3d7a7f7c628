//! Pairs as an `.npy` array of shape (N, 2) or (2, N), or as two columns of a wider one.

use std::io::{Read, Seek, SeekFrom};

use anyhow::{Context, Result, bail, ensure};

use super::{Sink, header};
use crate::input::{Source, bare};
use crate::npy::{self, Elements, Integer};

/// The elements that are converted at a time, few enough to stay in the cache.
const PIECE: usize = 1 << 15;

/// Whether `name` is like PyTorch Geometric's `edge_index`, which has shape (2, N).
pub fn is_edge_index(name: &str) -> bool {
    let name = bare(name);
    name.contains("edge")
        && ["index", "indices", "idx"]
            .iter()
            .any(|word| name.contains(word))
}

/// An array of shape (2, 2) holds a pair in each row, or in each column if it `is_transposed`.
pub fn read(
    mut source: Source,
    is_transposed: bool,
    wanted: &[String],
    sink: &mut Sink,
) -> Result<()> {
    let header = npy::read_header(&mut source)?;
    let (integer, shape) = (Integer::of(&header)?, npy::tuple(header.shape()));
    let is_by_column = header.order() == npyz::Order::Fortran;
    let (total, width, are_apart) = match *header.shape() {
        [2, 2] if is_transposed && wanted.is_empty() => (2, 2, !is_by_column),
        [total, 2] => (total, 2, is_by_column),
        [2, total] if wanted.is_empty() => (total, 2, !is_by_column),
        [total, width @ 3..=1024] if !wanted.is_empty() => (total, width as usize, is_by_column),
        [0] => (0, 2, false),
        _ => {
            bail!("the array has shape {shape}, but pairs need (N, 2) or (2, N), or --columns A,B")
        }
    };
    let columns = header::chosen(&vec![String::new(); width], wanted)?.unwrap_or([0, 1]);
    let column_bytes = u128::from(total) * integer.size() as u128;
    let promised = column_bytes * width as u128;
    let expect_held = |held: u64| {
        let promise = format!("the header promises {total} pairs in {promised} bytes");
        ensure!(
            promised <= held.into(),
            "cut short: {promise}, but {held} bytes follow"
        );
        ensure!(promised == held.into(), npy::MORE_DATA);
        Ok(())
    };
    if are_apart || matches!(source, Source::File(..)) {
        let end = source.fork()?.seek(SeekFrom::End(0))?;
        expect_held(end.saturating_sub(source.stream_position()?))?;
    }
    if are_apart {
        let mut sides = Vec::new();
        for column in columns {
            let mut side = source.fork()?;
            side.seek_relative((column as u128 * column_bytes).try_into()?)?;
            sides.push(Elements::new(side, integer));
        }
        return copy(&mut sides, total, 1, [0, 0], sink);
    }
    let mut rows = [Elements::new(source.take(u64::MAX), integer)];
    let copied = copy(&mut rows, total, width, columns, sink);
    if copied.is_ok()
        || copied
            .as_ref()
            .is_err_and(|error| error.is::<std::io::Error>())
    {
        let extra = rows[0].reader.read(&mut [0]);
        extra
            .map_err(Into::into)
            .and_then(|_| expect_held(u64::MAX - rows[0].reader.limit()))?;
    }
    copied
}

/// Reads `total` rows of `width` elements from one array, or from one for each side of the pair.
pub fn copy(
    arrays: &mut [Elements<impl Read>],
    total: u64,
    width: usize,
    [a, b]: [usize; 2],
    sink: &mut Sink,
) -> Result<()> {
    let integers = arrays.iter().map(|array| array.integer);
    sink.form.index_type = integers
        .reduce(|a, b| if a == b { a } else { Integer::I64 })
        .unwrap_or(Integer::I64);
    sink.form.total = Some(total);
    while sink.len() < total {
        let rows = (total - sink.len()).min((PIECE / width) as u64) as usize;
        for array in &mut *arrays {
            array.read(rows * width).context("the array is cut short")?;
        }
        let (first, second) = (&arrays[0], &arrays[arrays.len() - 1]);
        let (firsts, seconds) = (
            first.indices.iter().copied(),
            second.indices.iter().copied(),
        );
        let is_sound = match (width, a) {
            (1, _) => sink.extend(firsts.zip(seconds).map(Into::into)),
            (2, 0) => sink.extend(first.indices.as_chunks().0.iter().copied()),
            _ => sink.extend(first.indices.chunks(width).map(|row| [row[a], row[b]])),
        };
        // One at a time, to find the first bad index as the file has it.
        for start in (0..rows).map(|row| row * width).take_while(|_| !is_sound) {
            let (position, pair) = (
                sink.len(),
                [first.value(start + a), second.value(start + b)],
            );
            sink.push(pair)
                .with_context(|| format!("pair {position}"))?;
        }
        sink.flush_if_full()?;
    }
    Ok(())
}
