//! Writing a filtered neighbour list, on one thread or many.
//!
//! A thread filters a range of rows into a part of its own. Parts are appended in order, by whichever thread finds the
//! next one ready and the output free. So no thread waits for another.

use std::sync::Mutex;

use super::scan::Scan;
use super::threads::{self, share};
use crate::layout::{Cursor, Neighbors, Part, RowForm, RowWriter, Staging};
use crate::threads::{Threads, lock};

/// The mean number of entries in a part, which stay in the second-level cache until they are appended.
const PART: usize = 16_384;

/// Whether threads pay. A part has whole rows, so longer ones would cost more to buffer than to filter.
pub(super) fn threads_pay<F: RowForm>(threads: &Threads, scan: &Scan<Neighbors<F>>) -> bool {
    scan.pairs.row_count() >= scan.len / PART && threads::pay_for(threads, scan.len)
}

/// Filters the entries from `cursor` on, and returns how many are kept.
#[inline(never)]
pub(super) fn write<F: RowForm>(
    scan: &Scan<Neighbors<F>>,
    staging: &mut Staging,
    cursor: Cursor,
    out: &mut RowWriter<F>,
) -> Option<usize> {
    scan.each_batch(staging, cursor, |selection, staging| {
        out.push(scan.arch, staging, selection);
    })
}

/// [`write`] for a whole list.
pub(super) fn write_in_parts<F: RowForm>(
    threads: &Threads,
    scan: &Scan<Neighbors<F>>,
    out: &mut RowWriter<F>,
) -> Option<usize> {
    let tasks = out.split(scan.len.div_ceil(PART));
    let queue = Mutex::new(Queue {
        ready: tasks.iter().map(|_| None).collect(),
        next: 0,
        out: Some(out),
    });
    let tasks = tasks.into_iter().enumerate();
    share(threads, tasks, |staging, (number, (rows, padded))| {
        let (cursor, end) = scan.pairs.locate(rows.clone(), scan.len);
        let mut part = Part::new(rows, padded.as_ref().map_or(end - cursor.position, |_| 0));
        let mut out = part.writer(scan.pairs, cursor.position, padded);
        let kept = write(&scan.up_to(end), staging, cursor, &mut out)?;
        out.finish().ok()?;
        submit(&queue, number, part);
        Some(kept)
    })
}

/// The parts that are not yet appended.
struct Queue<'q, 'a, F: RowForm> {
    ready: Vec<Option<Part<F>>>,
    next: usize,
    /// `None` while a thread appends to it. That thread then takes any further parts.
    out: Option<&'q mut RowWriter<'a, F>>,
}

fn submit<F: RowForm>(shared: &Mutex<Queue<F>>, number: usize, part: Part<F>) {
    let mut queue = lock(shared);
    queue.ready[number] = Some(part);
    let Some(out) = queue.out.take() else { return };
    let mut next = queue.next;
    while let Some(part) = queue.ready.get_mut(next).and_then(Option::take) {
        drop(queue);
        out.append(part);
        (queue, next) = (lock(shared), next + 1);
    }
    (queue.next, queue.out) = (next, Some(out));
}
