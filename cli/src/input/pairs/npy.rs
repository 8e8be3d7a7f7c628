//! Pairs as an `.npy` array of shape (N, 2) or (2, N), or as two columns of a wider one.

use std::io::{Read, Seek, SeekFrom};

use anyhow::{Context, Result, bail, ensure};

use super::header::Layout;
use super::sink::Sink;
use crate::input::{Source, bare};
use crate::npy::{self, Elements, Integer};

/// The elements that are converted at a time, few enough to stay in the cache.
const PIECE: usize = 1 << 15;

/// Whether `name` is like PyTorch Geometric's `edge_index`, which has shape (2, N).
pub fn is_edge_index(name: &str) -> bool {
    let has = |word| bare(name).contains(word);
    has("edge") && (has("index") || has("indices") || has("idx"))
}

/// An array of shape (2, 2) holds a pair in each row, or in each column if it `is_turned`.
pub fn read(mut source: Source, is_turned: bool, wanted: &[String], sink: &mut Sink) -> Result<()> {
    let header = npy::read_header(&mut source)?;
    let (integer, shape) = (Integer::of(&header)?, npy::tuple(header.shape()));
    let is_by_column = header.order() == npyz::Order::Fortran;
    let (total, width, are_apart) = match *header.shape() {
        [2, 2] if is_turned && wanted.is_empty() => (2, 2, !is_by_column),
        [total, 2] => (total, 2, is_by_column),
        [2, total] if wanted.is_empty() => (total, 2, !is_by_column),
        [total, width @ 3..=1024] if !wanted.is_empty() => (total, width as usize, is_by_column),
        [0] => (0, 2, false),
        _ => bail!("the array has shape {shape}, but pairs need (N, 2) or (2, N), or --columns"),
    };
    let columns = Layout::unnamed(width, wanted)?.columns;
    // Where the length can be known, a bad one is refused before any pair goes out.
    let column_bytes = u128::from(total) * integer.size() as u128;
    if are_apart || matches!(source, Source::File(..)) {
        let end = source.fork()?.seek(SeekFrom::End(0))?;
        let held = u128::from(end.saturating_sub(source.stream_position()?));
        ensure!(held >= column_bytes * width as u128, cut_short(total));
        ensure!(held == column_bytes * width as u128, npy::MORE_DATA);
    }
    if are_apart {
        let [a, b] = columns.map(|column| {
            let mut side = source.fork()?;
            side.seek_relative((column as u128 * column_bytes).try_into()?)?;
            anyhow::Ok(Elements::new(side, integer))
        });
        return copy(&mut [a?, b?], total, 1, [0, 0], sink);
    }
    let mut rows = [Elements::new(source, integer)];
    copy(&mut rows, total, width, columns, sink)?;
    rows.into_iter().try_for_each(Elements::finish)
}

fn cut_short(total: u64) -> String {
    format!("cut short: the header promises {total} pairs")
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
    sink.form.index_type = integers.reduce(|a, b| if a == b { a } else { Integer::I64 });
    sink.form.total = Some(total);
    while sink.len() < total {
        let rows = (total - sink.len()).min((PIECE / width) as u64) as usize;
        for array in &mut *arrays {
            array.read(rows * width).with_context(|| cut_short(total))?;
        }
        let (first, second) = (&arrays[0], &arrays[arrays.len() - 1]);
        let (firsts, seconds) = (&first.indices, &second.indices);
        let is_sound = match (width, a) {
            (1, _) => sink.extend(firsts.iter().zip(seconds).map(|(&a, &b)| [a, b])),
            (2, 0) => sink.extend(firsts.as_chunks().0.iter().copied()),
            _ => sink.extend(firsts.chunks(width).map(|row| [row[a], row[b]])),
        };
        // One at a time, to find the first bad index as the file has it.
        for start in (0..rows).map(|row| row * width).take_while(|_| !is_sound) {
            let pushed = sink.push([first.value(start + a), second.value(start + b)]);
            pushed.with_context(|| format!("pair {}", sink.len()))?;
        }
        sink.flush_if_full()?;
    }
    Ok(())
}
