//! The hits of one system as neighbour rows.
//!
//! A counting sort scatters only the four bytes of each entry's id. Every other column is then
//! [written](super::write) from those, in order.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use bytemuck::cast_slice_mut;

use super::hits::Segment;
use super::outputs::{Columns, Listing, Quantity};
use super::write::{Direction, Writer};
use crate::Result;
use crate::error::resize;
use crate::executor::Executor;

/// Each thread that scatters needs a cursor for every row.
const MAX_SCATTERS: usize = 8;
/// The entries that are expanded at a time, while their ids are in the second-level cache.
const PIECE: usize = 1 << 15;

#[derive(Default)]
pub(super) struct RowScratch {
    cursors: Vec<usize>,
    /// The sorted ids, unless the caller's own array of `j` can hold them.
    ids: Vec<u32>,
}

impl Writer<'_> {
    pub fn write_rows(
        &self,
        executor: &Executor,
        segments: &[Segment],
        scratch: &mut RowScratch,
        mut columns: Columns,
    ) -> Result<()> {
        let (rows, listing) = (self.system.own.len(), columns.listing);
        if rows == 0 {
            return Ok(());
        }
        let count = segments.iter().map(|segment| segment.count).sum();
        let len = listing.entries(count);
        let executor = if len > 2 * PIECE {
            executor
        } else {
            &Executor::Serial
        };
        let shares = executor
            .threads()
            .min(segments.len())
            .clamp(1, MAX_SCATTERS);
        resize(&mut scratch.cursors, shares * rows, "the rows")?;
        let cursors = &mut scratch.cursors;

        executor.try_for_each(
            share(segments, shares).zip(cursors.chunks_mut(rows)),
            |(segments, counts)| {
                counts.fill(0);
                segments
                    .iter()
                    .try_for_each(|segment| self.count(segment, listing, counts))
            },
        )?;
        let mut start = 0;
        for row in 0..rows {
            for cursor in cursors[row..].iter_mut().step_by(rows) {
                start += std::mem::replace(cursor, start);
            }
        }

        let is_in_place = columns.get(Quantity::J).item.size == size_of::<u32>();
        let mut ids = match is_in_place {
            true => cast_slice_mut(std::mem::take(columns.get(Quantity::J)).bytes),
            false => resize(&mut scratch.ids, len, "the rows").map(|()| &mut scratch.ids[..])?,
        };
        let slots = as_atomic(ids);
        executor.try_for_each(
            share(segments, shares).zip(cursors.chunks_mut(rows)),
            |(segments, cursors)| {
                segments
                    .iter()
                    .try_for_each(|segment| self.scatter(segment, listing, cursors, slots))
            },
        )?;

        let (ends, mut row) = (&cursors[(shares - 1) * rows..], 0);
        let first_offset = columns.start + columns.base as usize;
        let pieces = std::iter::from_fn(|| {
            let start = if row == 0 { 0 } else { ends[row - 1] };
            let ends = &ends[row..];
            let ends = ends.get(..ends.partition_point(|&end| end <= start + PIECE).max(1))?;
            let len = ends[ends.len() - 1] - start;
            row += ends.len();
            Some((
                row - ends.len(),
                start,
                ends,
                ids.split_off_mut(..len)?,
                columns.take(len, ends.len()),
            ))
        });
        executor.try_for_each(pieces, |(row, mut start, ends, ids, mut columns)| {
            self.budget.poll()?;
            std::mem::take(&mut columns.ends)
                .fill_with_offsets(ends.iter().map(|end| first_offset + end));
            if columns.wants_any() {
                let lens = ends
                    .iter()
                    .map(|&end| end - std::mem::replace(&mut start, end));
                self.write(
                    (row as u32..).zip(lens),
                    ids,
                    Direction::AsGiven,
                    &mut columns,
                )?;
            }
            let (packing, [_, base]) = (self.images.packing, self.index_bases(&columns));
            if is_in_place && (base != 0 || self.system.cell.is_some()) {
                ids.iter_mut()
                    .for_each(|id| *id = packing.local(*id).wrapping_add(base));
            }
            Ok(())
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
            visit(tally.first, ids);
            if polled - rest.len() > 8 * PIECE {
                polled = rest.len();
                self.budget.poll()?;
            }
        }
        Ok(())
    }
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
