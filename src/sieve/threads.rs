//! The same work on several threads, in one pass.
//!
//! Threads take chunks in order. A chunk's place in the output is known once all earlier ones are decided, and the
//! thread that decides the last of those moves its items. Mostly that is the chunk's own, which still has them in its
//! cache. So no thread waits for another, and the list is read from memory once.

use std::mem::MaybeUninit;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use bytemuck::Pod;

use super::scan::Scan;
use crate::array::Appender;
use crate::bitmask::WORD;
use crate::kernel::{Kernel, Move, Selection};
use crate::layout::{Cursor, Source, Staging};
use crate::threads::{Threads, lock};

/// The pairs of one task: 128 KiB of 32-bit pairs, which stay in the second-level cache.
const CHUNK: usize = 16_384;
/// Below this many pairs, waking the pool costs more than it saves.
const MIN_PAIRS: usize = 8 * CHUNK;
/// Moving an item, or checking a pair of a table that needs no look-up, takes about this share of the time of a pair.
pub(super) const LIGHT: usize = 4;
/// An output grows by at most this many items before it is known how many are kept.
const ROUND: usize = 1024 * CHUNK;

/// Whether threads pay for `len` pairs. A small batch does not even start the pool.
#[inline]
pub(super) fn pay_for(threads: &Threads, len: usize) -> bool {
    len >= MIN_PAIRS && threads.count() > 1
}

pub(super) fn mask<P: Source + ?Sized>(
    threads: &Threads,
    scan: &Scan<P>,
    words: &mut [u64],
) -> Option<usize> {
    let tasks = cursors(scan).zip(words.chunks_mut(CHUNK / WORD));
    share(threads, tasks, |staging, (cursor, words)| {
        scan.mask(staging, cursor, words)
    })
}

pub(super) fn count<P: Source + ?Sized>(threads: &Threads, scan: &Scan<P>) -> Option<usize> {
    share(threads, cursors(scan), |staging, cursor| {
        let words = (scan.len - cursor.position).min(CHUNK).div_ceil(WORD);
        scan.mask(staging, cursor, &mut [0; CHUNK / WORD][..words])
    })
}

/// The chunks that are decided, and the room that they have not yet claimed.
struct Queue<'a, T, const N: usize> {
    /// The verdicts of each, and how many they keep.
    decided: Vec<Option<(&'a [u64], usize)>>,
    next: usize,
    rooms: [&'a mut [MaybeUninit<T>]; N],
}

/// Appends the kept items of `N` columns, which have `width` values for each. `decide` writes the
/// verdicts from a position on, and returns how many it keeps.
#[expect(unsafe_code, reason = "the outputs are not cleared first")]
pub(super) fn copy<T: Pod + Send + Sync, const N: usize>(
    threads: &Threads,
    kernel: &dyn Kernel,
    (columns, width): ([&[T]; N], usize),
    outs: &mut [Appender<T>; N],
    decide: impl Fn(&mut Staging, usize, &mut [u64]) -> Option<usize> + Sync,
) -> Option<usize> {
    let (items, mut total) = (columns[0].len() / width, 0);
    for round in (0..items).step_by(ROUND) {
        let end = items.min(round + ROUND);
        let mut words = vec![0; (end - round).div_ceil(WORD)];
        let queue = Mutex::new(Queue {
            decided: vec![None; (end - round).div_ceil(CHUNK)],
            next: 0,
            // SAFETY: a `Move` writes only initialised items.
            rooms: (outs.each_mut()).map(|out| unsafe { out.room((end - round) * width) }),
        });
        let kept = share(
            threads,
            words.chunks_mut(CHUNK / WORD).enumerate(),
            |staging, (chunk, words)| {
                let own = decide(staging, round + chunk * CHUNK, words)?;
                let mut news = Some((&*words, own));
                while let Some((chunk, words, kept, rooms)) =
                    { lock(&queue).claim(chunk, news.take(), width) }
                {
                    let start = round + chunk * CHUNK;
                    let selection = Selection {
                        kernel,
                        words,
                        len: CHUNK.min(end - start),
                        kept,
                    };
                    // Each chunk has exactly its own room, so no store can reach another's.
                    for (column, room) in columns.iter().zip(rooms) {
                        let (values, fits) = (
                            &column[start * width..][..selection.len * width],
                            room.len() / width,
                        );
                        let mut items = Move::copy(values, width, room);
                        selection.apply(&mut items);
                        assert_eq!(items.filled().len(), fits * width * size_of::<T>());
                    }
                }
                Some(own)
            },
        )?;
        // SAFETY: the tasks have filled that much of each room, or else all of it.
        (outs.iter_mut()).for_each(|out| unsafe { out.advance(kept * width) });
        total += kept;
    }
    Some(total)
}

type Claim<'a, T, const N: usize> = (usize, &'a [u64], usize, [&'a mut [MaybeUninit<T>]; N]);

impl<'a, T, const N: usize> Queue<'a, T, N> {
    /// Takes the verdicts on `chunk`, if there are any, and gives the next chunk that can be moved.
    fn claim(
        &mut self,
        chunk: usize,
        news: Option<(&'a [u64], usize)>,
        width: usize,
    ) -> Option<Claim<'a, T, N>> {
        self.decided[chunk] = self.decided[chunk].or(news);
        let (words, kept) = (*self.decided.get(self.next)?)?;
        let rooms = (self.rooms.each_mut()).map(|rest| {
            rest.split_off_mut(..rest.len().min(kept * width))
                .unwrap_or_default()
        });
        self.next += 1;
        Some((self.next - 1, words, kept, rooms))
    }
}

/// Where each chunk begins.
fn cursors<P: Source + ?Sized>(scan: &Scan<P>) -> impl ExactSizeIterator<Item = Cursor> + Send {
    let mut cursor = Cursor::default();
    (0..scan.len).step_by(CHUNK).map(move |start| {
        let step = start - cursor.position;
        scan.pairs.skip(&mut cursor, step);
        cursor.position = start;
        cursor
    })
}

/// Hands out `tasks` in order, and sums what `work` returns. The first `None` stops all threads.
pub(super) fn share<T>(
    threads: &Threads,
    tasks: impl ExactSizeIterator<Item = T> + Send,
    work: impl Fn(&mut Staging, T) -> Option<usize> + Sync,
) -> Option<usize> {
    let count = threads.count().min(tasks.len().div_ceil(2));
    let (tasks, total, has_failed) = (
        Mutex::new(tasks),
        AtomicUsize::new(0),
        AtomicBool::new(false),
    );
    let next = || lock(&tasks).next().filter(|_| !has_failed.load(Relaxed));
    threads.broadcast(count, &|| {
        let mut staging = Staging::default();
        match std::iter::from_fn(next)
            .map(|task| work(&mut staging, task))
            .sum()
        {
            Some(kept) => _ = total.fetch_add(kept, Relaxed),
            None => has_failed.store(true, Relaxed),
        }
    });
    (!has_failed.into_inner()).then(|| total.into_inner())
}
