//! The hits of one system as neighbour rows.
//!
//! A counting sort scatters only the four bytes of each entry's id, to rows that lie in the order of the search.
//! A shape's neighbours are then near it in memory, whatever their indices. Every column is
//! [written](super::write) from those, from front to back.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use bytemuck::cast_slice_mut;

use super::hits::Segment;
use super::outputs::{Columns, Listing, Quantity};
use super::write::{Direction, Writer};
use crate::Result;
use crate::arch::hint::{prefetch, prefetch_ahead};
use crate::error::resize;
use crate::threads::Threads;

/// Each thread that scatters needs a cursor for every row.
const MAX_SCATTERS: usize = 8;
/// The entries that a thread writes at a time.
const PIECE: usize = 1 << 15;
/// So many rows ahead are asked for, each to this many ids.
const AHEAD: (usize, usize) = (16, 64);
/// Marks where a row begins, in place of its length.
const PLACED: usize = 1 << (usize::BITS - 1);

#[derive(Default)]
pub(super) struct RowScratch {
    /// For each thread and row: its count, then where it begins in `ids`, and at last where it ends.
    cursors: Vec<usize>,
    /// Where each row ends in the output.
    ends: Vec<usize>,
    ids: Vec<u32>,
}

impl Writer<'_> {
    pub fn write_rows(
        &self,
        threads: &Threads,
        segments: &[Segment],
        scratch: &mut RowScratch,
        mut columns: Columns,
    ) -> Result<()> {
        let (RowScratch { cursors, ends, ids }, rows, listing) =
            (scratch, self.system.own.len(), columns.listing);
        if rows == 0 {
            return Ok(());
        }
        let len = listing.entries(segments.iter().map(|segment| segment.count).sum());
        let threads = if len > 2 * PIECE {
            threads
        } else {
            &Threads::CALLER
        };
        let shares = threads.count().min(segments.len()).clamp(1, MAX_SCATTERS);
        resize(cursors, shares * rows, "the rows")?;
        threads.try_for_each(
            share(segments, shares).zip(cursors.chunks_mut(rows)),
            |(segments, counts)| {
                counts.fill(0);
                segments
                    .iter()
                    .try_for_each(|segment| self.count(segment, listing, counts))
            },
        )?;
        let scatter = |cursors: &mut [usize], ids: &mut [u32]| {
            let slots = as_atomic(ids);
            threads.try_for_each(
                share(segments, shares).zip(cursors.chunks_mut(rows)),
                |(segments, cursors)| {
                    segments
                        .iter()
                        .try_for_each(|segment| self.scatter(segment, listing, cursors, slots))
                },
            )
        };
        let first_offset = columns.start + columns.base as usize;

        // A third copy of the ids would be most of the memory, so they go straight to the caller's array.
        if columns.are_compact {
            (0..rows).fold(0, |start, row| place(cursors, rows, row, start));
            let ids = cast_slice_mut(std::mem::take(columns.get(Quantity::J)).bytes);
            scatter(cursors, ids)?;
            let (packing, [_, base]) = (self.images.packing, self.index_bases(&columns));
            ids.iter_mut()
                .for_each(|id| *id = packing.local(*id).wrapping_add(base));
            columns.ends.fill_with_offsets(
                cursors[(shares - 1) * rows..]
                    .iter()
                    .map(|end| first_offset + end),
            );
            return Ok(());
        }

        // Only one array is visited in the order of the search, which is any order of rows.
        resize(ends, rows, "the rows")?;
        ends.copy_from_slice(&cursors[..rows]);
        for counts in cursors[rows..].chunks(rows) {
            ends.iter_mut()
                .zip(counts)
                .for_each(|(len, count)| *len += count);
        }
        let mut start = 0;
        let mut place_once = |row: usize| {
            if ends[row] < PLACED {
                start += std::mem::replace(&mut ends[row], PLACED + start);
            }
        };
        segments
            .iter()
            .flat_map(|segment| segment.tallies)
            .for_each(|tally| place_once(tally.first as usize));
        (0..rows).for_each(place_once);
        let mut total = 0;
        for (row, end) in ends.iter_mut().enumerate() {
            let start = *end - PLACED;
            total += place(cursors, rows, row, start) - start;
            *end = total;
        }
        std::mem::take(&mut columns.ends)
            .fill_with_offsets(ends.iter().map(|end| first_offset + end));
        if ids.len() < len {
            resize(ids, len, "the rows")?;
        }
        scatter(cursors, ids)?;
        self.expand(threads, ids, &cursors[(shares - 1) * rows..], ends, columns)
    }

    /// Writes each row from its ids, which end at its source.
    fn expand(
        &self,
        threads: &Threads,
        ids: &[u32],
        sources: &[usize],
        ends: &[usize],
        mut columns: Columns,
    ) -> Result<()> {
        let start = |row: usize| ends.get(row.wrapping_sub(1)).map_or(0, |&end| end);
        let mut next = 0;
        let pieces = std::iter::from_fn(|| {
            let first = Some(next).filter(|&row| row < ends.len())?;
            next += ends[first..]
                .partition_point(|&end| end <= start(first) + PIECE)
                .max(1);
            let len = start(next) - start(first);
            Some((first..next, len, columns.take(len, 0)))
        });
        threads.try_for_each(pieces, |(rows, len, mut columns)| {
            self.budget.poll()?;
            let row_len = |row: usize| ends[row] - start(row);
            let (mut unread, mut rest) = (rows.clone(), &ids[..0]);
            let read = |mut room: &mut [u32]| {
                while room.len() > rest.len() {
                    room.split_off_mut(..rest.len())
                        .unwrap_or_default()
                        .copy_from_slice(rest);
                    let row = unread.next().expect("the rows cover the piece");
                    if let Some(&end) = sources.get(row + AHEAD.0) {
                        let len = row_len(row + AHEAD.0);
                        prefetch(
                            ids.as_ptr().wrapping_add(end - len),
                            len.min(4 * AHEAD.1) + AHEAD.1 / 2 - 1,
                        );
                    }
                    rest = &ids[sources[row] - row_len(row)..sources[row]];
                }
                room.copy_from_slice(rest.split_off(..room.len()).unwrap_or_default());
            };
            self.write(
                rows.map(|row| (row as u32, row_len(row))),
                (len, read),
                Direction::AsGiven,
                &mut columns,
            )
        })
    }

    fn count(&self, segment: &Segment, listing: Listing, counts: &mut [usize]) -> Result<()> {
        let packing = self.images.packing;
        self.for_each_run(segment, |first, ids| match listing {
            Listing::Half => {
                // Adding to one count in memory would make each pair wait for the last.
                let mut own = 0;
                for &id in ids {
                    let is_own = packing.local(id) >= first;
                    counts[packing.local(id).min(counts.len() as u32 - 1) as usize] +=
                        usize::from(!is_own);
                    own += usize::from(is_own);
                }
                counts[first as usize] += own;
            }
            Listing::Full => {
                counts[first as usize] += ids.len();
                for &id in ids {
                    if let Some(count) = counts.get_mut(packing.local(id) as usize) {
                        *count += 1;
                    }
                }
            }
        })
    }

    fn scatter(
        &self,
        segment: &Segment,
        listing: Listing,
        cursors: &mut [usize],
        slots: &[AtomicU32],
    ) -> Result<()> {
        let packing = self.images.packing;
        self.for_each_run(segment, |first, ids| match listing {
            Listing::Half => {
                for &id in ids {
                    let (row, entry) = std::hint::select_unpredictable(
                        packing.local(id) >= first,
                        (first, id),
                        (packing.local(id), packing.mirror(first, id)),
                    );
                    let cursor = &mut cursors[row as usize];
                    slots[*cursor].store(entry, Relaxed);
                    *cursor += 1;
                }
            }
            Listing::Full => {
                let own = &slots[cursors[first as usize]..][..ids.len()];
                // Most mirrors go to the rows that follow, in an order that no hardware foresees.
                prefetch(own.as_ptr().wrapping_add(PIECE), AHEAD.1);
                cursors[first as usize] += ids.len();
                for (slot, &id) in own.iter().zip(ids) {
                    slot.store(id, Relaxed);
                    if let Some(cursor) = cursors.get_mut(packing.local(id) as usize) {
                        slots[*cursor].store(packing.mirror(first, id), Relaxed);
                        *cursor += 1;
                    }
                }
            }
        })
    }

    #[inline(always)]
    fn for_each_run(&self, segment: &Segment, mut visit: impl FnMut(u32, &[u32])) -> Result<()> {
        let (mut rest, mut polled) = (segment.seconds, segment.seconds.len());
        for tally in segment.tallies {
            let ids;
            (ids, rest) = rest.split_at(tally.len as usize);
            prefetch_ahead(ids.as_ptr(), AHEAD.1 / 2);
            visit(tally.first, ids);
            if polled - rest.len() > 8 * PIECE {
                polled = rest.len();
                self.budget.poll()?;
            }
        }
        Ok(())
    }
}

/// Turns each thread's count for a row into where its part begins, and returns where the row ends.
#[inline(always)]
fn place(cursors: &mut [usize], rows: usize, row: usize, mut start: usize) -> usize {
    let mut at = row;
    while let Some(cursor) = cursors.get_mut(at) {
        (start, at) = (start + std::mem::replace(cursor, start), at + rows);
    }
    start
}

/// Cuts `segments` into so many shares of about as many pairs.
fn share<'a>(
    mut segments: &'a [Segment<'a>],
    shares: usize,
) -> impl Iterator<Item = &'a [Segment<'a>]> {
    let mut left: usize = segments.iter().map(|segment| segment.count.pairs).sum();
    (1..shares + 1).rev().map(move |shares| {
        let (mut len, mut taken) = (0, 0);
        while len < segments.len() && taken + segments[len].count.pairs / 2 <= left / shares {
            (len, taken) = (len + 1, taken + segments[len].count.pairs);
        }
        left -= taken;
        segments.split_off(..len).unwrap_or_default()
    })
}

#[expect(unsafe_code, reason = "`AtomicU32::from_mut_slice` is unstable")]
fn as_atomic(values: &mut [u32]) -> &[AtomicU32] {
    const { assert!(align_of::<AtomicU32>() == align_of::<u32>()) };
    // SAFETY: the layouts are the same, and the borrow is exclusive.
    unsafe { &*(std::ptr::from_mut(values) as *const [AtomicU32]) }
}
