//! The same work over the threads of the current rayon pool.
//!
//! Threads first write the bitmask, a chunk each. The counts then say where each chunk's items go,
//! so they are copied straight to their final place, in input order.

use std::mem::MaybeUninit;

use bytemuck::Pod;
use rayon::prelude::*;

use super::scan::Scan;
use crate::Result;
use crate::bitmask::WORD;
use crate::kernel::{BLOCK, Block, Selection};
use crate::layout::{Cursor, Source};

/// The pairs of one task.
const CHUNK: usize = 32 * BLOCK;
/// Below this many pairs, waking the pool costs more than it saves.
const MIN_PAIRS: usize = 8 * CHUNK;

/// Whether threads pay for `len` pairs. A small batch does not even start the pool.
pub(super) fn pay_for(len: usize) -> bool {
    len >= MIN_PAIRS && rayon::current_num_threads() > 1
}

pub(super) fn mask<P: Source + ?Sized>(scan: &Scan<P>, words: &mut [u64]) -> Result<usize> {
    let chunks = words.par_chunks_mut(CHUNK / WORD).zip(chunk_starts(scan));
    sum(chunks.map_init(Block::new, |block, (words, cursor)| {
        scan.mask(block, cursor, words)
    }))
}

pub(super) fn count<P: Source + ?Sized>(scan: &Scan<P>) -> Result<usize> {
    sum(chunk_starts(scan)
        .into_par_iter()
        .map_init(Block::new, |block, cursor| {
            scan.each_block(block, cursor, scan.len.min(cursor.position + CHUNK), |_| {})
        }))
}

/// [`Selection::copy`], with room for every kept item.
pub(super) fn copy<T: Pod + Send + Sync>(
    mut selection: Selection,
    values: &[T],
    width: usize,
    mut room: &mut [MaybeUninit<T>],
) {
    let parts: Vec<_> = (0..selection.len().div_ceil(CHUNK))
        .map(|_| selection.take(CHUNK))
        .collect();
    let counts: Vec<_> = parts
        .par_iter()
        .map(|part| {
            part.kernel().compile(
                #[inline(always)]
                || part.count(),
            )
        })
        .collect();
    // Each task gets exactly its own room, so no store can reach another's.
    let rooms: Vec<_> = counts
        .iter()
        .map(|kept| room.split_off_mut(..kept * width).unwrap_or_default())
        .collect();
    let tasks = parts
        .into_par_iter()
        .zip(values.par_chunks(CHUNK * width))
        .zip(rooms);
    tasks.for_each(|((part, values), room)| _ = part.copy(values, width, room));
}

fn chunk_starts<P: Source + ?Sized>(scan: &Scan<P>) -> Vec<Cursor> {
    let mut cursor = Cursor::default();
    let starts = (0..scan.len.div_ceil(CHUNK)).map(|chunk| {
        let step = chunk * CHUNK - cursor.position;
        scan.pairs.skip(&mut cursor, step);
        cursor
    });
    starts.collect()
}

/// Rayon combines neighbours in order, so the error is that of the earliest chunk.
fn sum(counts: impl ParallelIterator<Item = Result<usize>>) -> Result<usize> {
    counts.reduce(|| Ok(0), |earlier, later| Ok(earlier? + later?))
}
