//! Neighbour lists and one shape against many. The scene's pairs are ordered by their first index.

use std::ops::Range;
use std::sync::Arc;

use anyhow::{Context, Result};
use pairsieve::layout::{Neighbors, OneToMany};

use super::{BAD_INDEX, Entry, Threads, both_forms, numbers, with_any_records, with_records, work};
use crate::baseline::{Records, Test};
use crate::benchmark::Work;

/// The bits of an entry that are its index in LAMMPS. The rest are flags.
const INDEX_BITS: u32 = 0x1fff_ffff;

/// One row for each shape.
struct Rows {
    /// Where each row starts, and then where the last one ends.
    offsets: Vec<u32>,
    counts: Vec<u32>,
    entries: Vec<u32>,
}

impl Rows {
    /// `room` gives the slots of a row with so many entries.
    fn new(shapes: usize, pairs: impl Iterator<Item = [u32; 2]>, room: fn(usize) -> usize) -> Self {
        let mut rows = Self {
            offsets: vec![0],
            counts: Vec::new(),
            entries: Vec::new(),
        };
        let mut pairs = pairs.peekable();
        for shape in 0..shapes as u32 {
            let start = rows.entries.len();
            while let Some([_, entry]) = pairs.next_if(|&[row, _]| row == shape) {
                rows.entries.push(entry);
            }
            let count = rows.entries.len() - start;
            rows.entries.resize(start + room(count), u32::MAX);
            rows.counts.push(count as u32);
            rows.offsets.push(rows.entries.len() as u32);
        }
        rows
    }

    /// The candidates in rows with that much `room`, and the kept pairs in rows with none to spare.
    fn before_and_after(
        entry: &Entry,
        flags: fn(u32) -> u32,
        room: fn(usize) -> usize,
    ) -> (Arc<Self>, Self) {
        let shapes = entry.scene.shape_count();
        let pairs = || {
            entry
                .scene
                .pairs
                .iter()
                .map(|&[row, entry]| [row, entry | flags(entry)])
        };
        (
            Arc::new(Self::new(shapes, pairs(), room)),
            Self::new(shapes, entry.kept_of(pairs()), |count| count),
        )
    }

    fn starts(&self) -> &[u32] {
        &self.offsets[..self.counts.len()]
    }

    /// The entries of each row, without the padding.
    fn spans<'a>(starts: &'a [u32], counts: &'a [u32]) -> impl Iterator<Item = Range<usize>> {
        starts
            .iter()
            .zip(counts)
            .map(|(&start, &count)| start as usize..start as usize + count as usize)
    }
}

/// The floor reads and writes one word a row and one an entry.
fn floor(entry: &mut Entry) {
    let rows = entry.scene.shape_count();
    entry.floor_of(
        4 * (rows + entry.scene.pairs.len()),
        4 * (rows + entry.kept),
    );
}

pub(super) fn offsets(entry: &mut Entry) -> Result<()> {
    let (scene, table) = (&entry.scene.clone(), entry.table.clone());
    let (rows, after) = Rows::before_and_after(entry, |_| 0, |count| count);
    entry.expected = numbers(&after.offsets)
        .chain(numbers(&after.entries))
        .collect();

    entry.baselines(with_any_records!(scene, |records| offsets_loops(
        records, &rows
    )))?;
    entry.backends(Threads::One, &|mut sieve| {
        let (mut offsets, mut entries) = (Vec::<u32>::new(), Vec::<u32>::new());
        work!(
            [table, rows] | answer | {
                let list = Neighbors::from_offsets(&rows.offsets[..], &rows.entries[..]);
                sieve.filter_neighbors_into(&table, &list, &mut offsets, &mut entries)?;
                answer.record(|| numbers(&offsets).chain(numbers(&entries)));
            }
        )
    })?;
    floor(entry);
    Ok(())
}

fn offsets_loops(records: &Arc<Records<impl Test>>, rows: &Arc<Rows>) -> [Work; 2] {
    both_forms!(|BRANCH| {
        let (mut offsets, mut entries) = (rows.offsets.clone(), rows.entries.clone());
        work!(
            [records, rows] | answer | {
                let kept = records
                    .offsets::<BRANCH>(&rows.offsets, &rows.entries, &mut offsets, &mut entries)
                    .context(BAD_INDEX)?;
                answer.record(|| numbers(&offsets).chain(numbers(&entries[..kept])));
            }
        )
    })
}

/// Each row is rounded up to a multiple of eight slots, and its kept entries stay at its start.
pub(super) fn padded(entry: &mut Entry) -> Result<()> {
    fn answer_of<'a>(
        starts: &'a [u32],
        counts: &'a [u32],
        entries: &'a [u32],
    ) -> impl Iterator<Item = u64> {
        numbers(counts).chain(Rows::spans(starts, counts).flat_map(|span| numbers(&entries[span])))
    }
    let table = entry.table.clone();
    let (rows, after) = Rows::before_and_after(entry, |_| 0, |count| count.next_multiple_of(8));
    entry.expected = numbers(&after.counts)
        .chain(numbers(&after.entries))
        .collect();

    entry.baselines(with_records!(&entry.scene, |records| both_forms!(
        |BRANCH| {
            let (mut counts, mut entries) = (rows.counts.clone(), rows.entries.clone());
            work!(
                [records, rows] | answer | {
                    let spans = Rows::spans(rows.starts(), &rows.counts);
                    records
                        .padded::<BRANCH>(spans, &rows.entries, &mut counts, &mut entries)
                        .context(BAD_INDEX)?;
                    answer.record(|| answer_of(rows.starts(), &counts, &entries));
                }
            )
        }
    )))?;
    entry.backends(Threads::One, &|mut sieve| {
        let (mut counts, mut entries) = (rows.counts.clone(), rows.entries.clone());
        work!(
            [table, rows] | answer | {
                let list =
                    Neighbors::from_padded(rows.starts(), &rows.counts[..], &rows.entries[..]);
                sieve.filter_neighbors_into(&table, &list, &mut counts[..], &mut entries[..])?;
                answer.record(|| answer_of(rows.starts(), &counts, &entries));
            }
        )
    })?;
    floor(entry);
    Ok(())
}

/// A list as LAMMPS holds it: row ids, counts and pointers, and flags in some entries.
struct PointedRows {
    ids: Vec<u32>,
    pointers: Vec<*mut u32>,
    rows: Arc<Rows>,
}

impl PointedRows {
    /// Each row's id and entries.
    #[inline(always)]
    fn iter(&self) -> impl Iterator<Item = (u32, &[u32])> {
        let row = |(&pointer, &count): (&*mut u32, &u32)| {
            // SAFETY: each pointer leads to its row's count of entries.
            unsafe { std::slice::from_raw_parts(pointer, count as usize) }
        };
        let rows = self.pointers.iter().zip(&self.rows.counts).map(row);
        self.ids.iter().copied().zip(rows)
    }
}

// SAFETY: the pointers lead into `rows`, which is owned here, and nothing writes through them.
unsafe impl Send for PointedRows {}
// SAFETY: as for `Send`.
unsafe impl Sync for PointedRows {}

pub(super) fn pointers(entry: &mut Entry) -> Result<()> {
    let table = entry.table.clone();
    let (rows, after) = Rows::before_and_after(
        entry,
        |index| u32::from(index % 16 == 0) << 30,
        |count| count,
    );
    entry.expected = numbers(&after.counts)
        .chain(numbers(&after.entries))
        .collect();
    let pointers = rows
        .starts()
        .iter()
        .map(|&start| rows.entries[start as usize..].as_ptr().cast_mut())
        .collect();
    let list = Arc::new(PointedRows {
        ids: (0..rows.counts.len() as u32).collect(),
        pointers,
        rows: Arc::clone(&rows),
    });

    entry.baselines(with_records!(&entry.scene, |records| both_forms!(
        |BRANCH| {
            let (mut counts, mut entries) = (rows.counts.clone(), rows.entries.clone());
            work!(
                [records, list] | answer | {
                    let slot = |entry| (entry & INDEX_BITS) as usize;
                    let kept = records
                        .rows::<BRANCH>(list.iter(), slot, &mut counts, &mut entries)
                        .context(BAD_INDEX)?;
                    answer.record(|| numbers(&counts).chain(numbers(&entries[..kept])));
                }
            )
        }
    )))?;
    entry.backends(Threads::One, &|mut sieve| {
        let (mut counts, mut entries) = (Vec::<u32>::new(), Vec::<u32>::new());
        work!(
            [table, list] | answer | {
                // SAFETY: each pointer leads to its row's count of entries, which outlive the call.
                let rows = unsafe {
                    Neighbors::from_pointers(
                        &list.ids[..],
                        &list.rows.counts[..],
                        &list.pointers[..],
                    )
                };
                sieve.filter_neighbors_into(
                    &table,
                    &rows.with_index_mask(INDEX_BITS.into()),
                    &mut counts,
                    &mut entries,
                )?;
                answer.record(|| numbers(&counts).chain(numbers(&entries)));
            }
        )
    })?;
    floor(entry);
    Ok(())
}

/// One call for each shape that has candidates, as from inside a tree query.
pub(super) fn one_to_many(entry: &mut Entry) -> Result<()> {
    let table = entry.table.clone();
    let (rows, after) = Rows::before_and_after(entry, |_| 0, |count| count);
    entry.expected = numbers(&after.entries).collect();
    let queries: Arc<[(u32, Range<usize>)]> = (0..)
        .zip(Rows::spans(rows.starts(), &rows.counts))
        .filter(|(_, span)| !span.is_empty())
        .collect();

    entry.baselines(with_any_records!(&entry.scene, |records| both_forms!(
        |BRANCH| {
            let mut out = rows.entries.clone();
            work!(
                [records, rows, queries] | answer | {
                    for (shape, span) in queries.iter().cloned() {
                        let kept = records.row::<BRANCH>(
                            shape as usize,
                            &rows.entries[span],
                            |index| index as usize,
                            &mut out,
                        );
                        let kept = kept.context(BAD_INDEX)?;
                        answer.record(|| numbers(&out[..kept]));
                    }
                }
            )
        }
    )))?;
    entry.backends(Threads::One, &|mut sieve| {
        let mut out: Vec<u32> = Vec::new();
        work!(
            [table, rows, queries] | answer | {
                for (shape, span) in queries.iter().cloned() {
                    sieve.filter_into(
                        &table,
                        &OneToMany::new(shape, &rows.entries[span]),
                        &mut out,
                    )?;
                    answer.record(|| numbers(&out));
                }
            }
        )
    })?;
    entry.floor_of(4 * entry.scene.pairs.len(), 4 * entry.kept);
    Ok(())
}
