//! The same work over the threads of the current rayon pool, in one pass.
//!
//! Threads take chunks in order. Each decides its chunk, waits for its turn to claim a place in the
//! output, and moves the kept items while they are still in its own cache. A second pass would read
//! the list from memory again, and wake the pool again.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::*};
use std::sync::{Mutex, MutexGuard, PoisonError};

use bytemuck::Pod;

use super::scan::Scan;
use crate::array::Appender;
use crate::bitmask::WORD;
use crate::kernel::{Kernel, Move, Selection};
use crate::layout::{Cursor, MAX_STAGED, Source, Staging};

/// The pairs of one task: 64 KiB of 32-bit pairs, which stay in the second-level cache.
const CHUNK: usize = MAX_STAGED;
/// Below this many pairs, waking the pool costs more than it saves.
const MIN_PAIRS: usize = 8 * CHUNK;
/// An output grows by at most this many items before it is known how many are kept.
const ROUND: usize = 2048 * CHUNK;

/// Whether threads pay for `len` pairs. A small batch does not even start the pool.
pub(super) fn pay_for(len: usize) -> bool {
    len >= MIN_PAIRS && rayon::current_num_threads() > 1
}

pub(super) fn mask<P: Source + ?Sized>(scan: &Scan<P>, words: &mut [u64]) -> Option<usize> {
    let tasks = cursors(scan).zip(words.chunks_mut(CHUNK / WORD));
    share(tasks, |_, staging, (cursor, words)| {
        scan.mask(staging, cursor, words)
    })
}

pub(super) fn count<P: Source + ?Sized>(scan: &Scan<P>) -> Option<usize> {
    share(cursors(scan), |_, staging, cursor| {
        let words = (scan.len - cursor.position).min(CHUNK).div_ceil(WORD);
        scan.mask(staging, cursor, &mut [0; CHUNK / WORD][..words])
    })
}

/// [`Scan::each_batch`], where each chunk is one batch. Only `visit` runs on one thread at a time.
pub(super) fn each_batch<P: Source + ?Sized>(
    scan: &Scan<P>,
    visit: impl FnMut(Selection, &mut Staging) + Send,
) -> Option<usize> {
    let visit = Mutex::new(visit);
    share(cursors(scan), |turn, staging, mut cursor| {
        let words = &mut [0; CHUNK / WORD];
        let selection = scan.batch(staging, &mut cursor, words, &mut [])?;
        turn.take(|| lock(&visit)(selection, staging))?;
        Some(selection.kept)
    })
}

/// Appends the kept items of `N` columns, which have `width` values for each. `decide` writes the
/// verdicts from a position on, and returns how many it keeps.
#[expect(unsafe_code, reason = "the outputs are not cleared first")]
pub(super) fn copy<T: Pod + Send + Sync, const N: usize>(
    kernel: &dyn Kernel,
    (columns, width): ([&[T]; N], usize),
    outs: &mut [Appender<T>; N],
    decide: impl Fn(&mut Staging, usize, &mut [u64]) -> Option<usize> + Sync,
) -> Option<usize> {
    let (items, mut total) = (columns[0].len() / width, 0);
    for round in (0..items).step_by(ROUND) {
        let end = items.min(round + ROUND);
        // SAFETY: a `Move` writes only initialised items.
        let rooms = (outs.each_mut()).map(|out| unsafe { out.room((end - round) * width) });
        let rooms = Mutex::new(rooms);
        let kept = share((round..end).step_by(CHUNK), |turn, staging, start| {
            let len = CHUNK.min(end - start);
            let words = &mut [0; CHUNK / WORD][..len.div_ceil(WORD)];
            let kept = decide(staging, start, words)?;
            // Each task gets exactly its own room, so no store can reach another's.
            let own = turn.take(|| {
                lock(&rooms)
                    .each_mut()
                    .map(|rest| claim(rest, kept * width))
            })?;
            let selection = Selection {
                kernel,
                words,
                len,
                kept,
            };
            for (column, room) in columns.iter().zip(own) {
                let (values, fits) = (&column[start * width..][..len * width], room.len() / width);
                let mut items = Move::copy(values, width, room);
                selection.apply(&mut items);
                assert_eq!(items.filled().len(), fits * width * size_of::<T>());
            }
            Some(kept)
        })?;
        // SAFETY: the tasks have filled that much of each room, or else all of it.
        (outs.iter_mut()).for_each(|out| unsafe { out.advance(kept * width) });
        total += kept;
    }
    Some(total)
}

/// Splits off the first `len` items, or all that are left.
fn claim<'a, T>(rest: &mut &'a mut [T], len: usize) -> &'a mut [T] {
    rest.split_off_mut(..len.min(rest.len()))
        .unwrap_or_default()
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
///
/// The calling thread works too, so the job starts before any other has woken.
fn share<T>(
    tasks: impl ExactSizeIterator<Item = T> + Send,
    work: impl Fn(Turn, &mut Staging, T) -> Option<usize> + Sync,
) -> Option<usize> {
    let threads = rayon::current_num_threads().min(tasks.len() / 2);
    let (tasks, team) = (Mutex::new(tasks.enumerate()), &Team::default());
    let worker = || {
        let (mut staging, failure) = (Staging::default(), Failure(team));
        let next = || lock(&tasks).next();
        while let Some((number, task)) = next() {
            match work(Turn { team, number }, &mut staging, task) {
                Some(kept) if !team.has_failed.load(Relaxed) => team.total.fetch_add(kept, Relaxed),
                _ => return,
            };
        }
        std::mem::forget(failure);
    };
    rayon::in_place_scope(|scope| {
        (1..threads).for_each(|_| scope.spawn(|_| worker()));
        worker();
    });
    (!team.has_failed.load(Relaxed)).then(|| team.total.load(Relaxed))
}

#[derive(Default)]
struct Team {
    /// The task whose turn it is.
    turn: AtomicUsize,
    total: AtomicUsize,
    has_failed: AtomicBool,
}

/// Tells the team that a worker has left early, even by a panic, so that none waits for its turn.
struct Failure<'a>(&'a Team);

impl Drop for Failure<'_> {
    fn drop(&mut self) {
        self.0.has_failed.store(true, Relaxed);
    }
}

/// One task's place in the order.
struct Turn<'a> {
    team: &'a Team,
    number: usize,
}

impl Turn<'_> {
    /// Runs `step` after those of all earlier tasks, unless one has failed. Each of them is running
    /// already, so the wait is short.
    fn take<R>(self, step: impl FnOnce() -> R) -> Option<R> {
        while self.team.turn.load(Acquire) != self.number {
            if self.team.has_failed.load(Relaxed) {
                return None;
            }
            std::thread::yield_now();
        }
        let result = step();
        self.team.turn.store(self.number + 1, Release);
        Some(result)
    }
}

/// A panic is reported by rayon, so a poisoned lock adds nothing.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
