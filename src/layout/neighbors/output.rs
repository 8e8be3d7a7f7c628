//! Writing the kept entries as a new list, or over the old one.

use super::row::{RowCursor, STRIDE, each_stride};
use super::{Neighbors, RowForm, from};
use crate::arch::Arch;
use crate::array::{Appender, Target};
use crate::bitmask::{Ranks, WORD};
use crate::index::{Index, Integer};
use crate::kernel::Selection;
use crate::layout::Staging;
use crate::{Error, Result};

/// The output of [`Sieve::filter_neighbors_into`](crate::Sieve::filter_neighbors_into). It takes the
/// batches in order.
pub(crate) struct RowWriter<'a, F: RowForm> {
    list: &'a Neighbors<F>,
    position: usize,
    cursor: RowCursor,
    /// An output that is too short is reported once the entries have been counted.
    bounds: Result<&'a mut [F::Bound]>,
    entries: Entries<'a, F::Entry>,
}

enum Entries<'a, E> {
    EndToEnd(Appender<'a, E>),
    /// Each row starts where it did.
    Padded(&'a mut [E]),
}

impl<'a, F: RowForm> RowWriter<'a, F> {
    pub fn new(
        list: &'a Neighbors<F>,
        bounds: Target<'a, F::Bound>,
        entries: Target<'a, F::Entry>,
    ) -> Result<Self> {
        let name = |error: Error| error.in_output("the output of offsets or counts");
        let mut bounds = bounds.sized(list.form.bounds_len()).map_err(name);
        if let Ok(counts) = &mut bounds {
            counts.fill(Integer::from_smaller(0));
        }
        Ok(Self {
            list,
            position: 0,
            cursor: RowCursor::default(),
            bounds,
            entries: match list.form.padded_len() {
                Some(len) => Entries::Padded(entries.sized(len)?),
                None => Entries::EndToEnd(entries.appender()),
            },
        })
    }

    /// Takes the next batch, which was loaded through `staging`.
    pub fn push(&mut self, arch: Arch, staging: &mut Staging, selection: Selection) {
        let Neighbors { form, base, .. } = self.list;
        let staged: &mut [F::Entry] = bytemuck::cast_slice_mut(&mut staging.entries);
        let mut padded = match &mut self.entries {
            Entries::EndToEnd(out) => {
                let whole = form.end_to_end(*base);
                let entries = whole.map_or(&*staged, |whole| from(whole, self.position));
                out.extend(selection, entries, 1);
                None
            }
            Entries::Padded(out) => {
                selection.retain(staged, 1);
                Some(&mut **out)
            }
        };
        self.position += selection.len;
        let Ok(counts) = &mut self.bounds else { return };
        let (cursor, counts, staged) = (&mut self.cursor, &mut **counts, &*staged);
        arch.vectorize(
            #[inline(always)]
            move || {
                let (mut ranks, mut end, mut after) = (Ranks::new(selection.words), 0, 0);
                cursor.advance(
                    form.rows(cursor.row, *base),
                    selection.len,
                    #[inline(always)]
                    |number, row| {
                        end += row.len;
                        let before = std::mem::replace(&mut after, ranks.before(end));
                        let Some(count) = counts.get_mut(F::count_place(number, row.shape)) else {
                            return;
                        };
                        let (earlier, kept) = (count.place(0), after - before);
                        *count = Integer::from_smaller(earlier.wrapping_add(kept));
                        if let (Some(start), Some(out)) = (form.start(number, *base), &mut padded) {
                            let room = out.get_mut(start.wrapping_add(earlier)..);
                            copy_row(&staged[before..], kept, room.unwrap_or_default());
                        }
                    },
                );
            },
        );
    }

    pub fn finish(self) -> Result<()> {
        if let Entries::EndToEnd(out) = self.entries {
            out.finish()?;
        }
        F::counts_to_bounds(self.bounds?, self.list.base);
        Ok(())
    }
}

/// Copies `len` entries. It may spill into later rows, which are written after it.
#[inline(always)]
fn copy_row<E: Index>(from: &[E], len: usize, room: &mut [E]) {
    if room.len() < len + STRIDE {
        return (room.iter_mut().zip(from)).for_each(|(slot, entry)| *slot = *entry);
    }
    each_stride(
        len,
        #[inline(always)]
        |at| room[at..][..STRIDE].copy_from_slice(&from[at..][..STRIDE]),
    );
}

/// Filters one row after another in place.
pub(super) struct RowFilter<'a> {
    words: &'a [u64],
    position: usize,
}

impl<'a> RowFilter<'a> {
    pub fn new(selection: Selection<'a>) -> Self {
        Self {
            words: selection.words,
            position: 0,
        }
    }

    /// Moves the kept entries of the next row to its front, and returns their number.
    #[inline]
    pub fn retain<E: Copy>(&mut self, row: &mut [E]) -> usize {
        let mut kept = 0;
        for first in (0..row.len()).step_by(WORD) {
            let at = self.position + first;
            let word = |number| u128::from(self.words.get(number).copied().unwrap_or(0));
            let mut bits = ((word(at / WORD + 1) << WORD | word(at / WORD)) >> (at % WORD)) as u64;
            for place in first..row.len().min(first + WORD) {
                row[kept] = row[place];
                (kept, bits) = (kept + (bits & 1) as usize, bits >> 1);
            }
        }
        self.position += row.len();
        kept
    }
}
