//! Writing the kept entries as a new list, or over the old one.

use std::ops::Range;

use super::{Neighbors, RowForm, from};
use crate::arch::Arch;
use crate::arch::hint::prefetch_ahead;
use crate::array::{Appender, Target};
use crate::bitmask::{Ranks, WORD};
use crate::index::{Index, Integer};
use crate::kernel::Selection;
use crate::layout::Staging;
use crate::layout::staging::{Buffers, MAX_STAGED, STRIDE};
use crate::{Error, Result};

const _: () = assert!(MAX_STAGED <= Ranks::WORDS * WORD);

/// The output of [`Sieve::filter_neighbors_into`](crate::Sieve::filter_neighbors_into). It takes the
/// batches in order.
pub(crate) struct RowWriter<'a, F: RowForm> {
    pub(super) list: &'a Neighbors<F>,
    pub(super) position: usize,
    /// The first row of the [`Part`](super::Part) that it writes, whose counts go by row and not by shape.
    pub(super) first_row: Option<usize>,
    /// How many entries have been kept, and how many offsets written.
    pub(super) kept: usize,
    pub(super) offsets: usize,
    /// An output that is too short is reported once the entries have been counted.
    pub(super) bounds: Result<&'a mut [F::Bound]>,
    pub(super) entries: Entries<'a, F::Entry>,
}

pub(super) enum Entries<'a, E> {
    EndToEnd(Appender<'a, E>),
    Padded(PaddedOutput<'a, E>),
}

/// The entries from place `start` on, of an output in which each row starts where it did.
pub(crate) struct PaddedOutput<'a, E> {
    pub(super) start: usize,
    pub(super) entries: &'a mut [E],
}

impl<'a, F: RowForm> RowWriter<'a, F> {
    pub fn new(
        list: &'a Neighbors<F>,
        bounds: Target<'a, F::Bound>,
        entries: Target<'a, F::Entry>,
    ) -> Result<Self> {
        let name = |error: Error| error.in_output("the output of offsets or counts");
        let mut bounds = bounds.sized(list.form.bounds_len()).map_err(name);
        if let (Ok(counts), None) = (&mut bounds, list.form.offsets()) {
            counts.fill(Integer::from_smaller(0));
        }
        Ok(Self {
            list,
            position: 0,
            first_row: None,
            kept: 0,
            offsets: 0,
            bounds,
            entries: match list.form.padded_len() {
                Some(len) => Entries::Padded(PaddedOutput {
                    start: 0,
                    entries: entries.sized(len)?,
                }),
                None => Entries::EndToEnd(entries.appender()),
            },
        })
    }

    /// Takes the next batch, which was loaded through `staging`.
    pub fn push(&mut self, arch: Arch, staging: &mut Staging, selection: Selection) {
        let (form, base, len) = (&self.list.form, self.list.base, selection.len);
        let Buffers {
            entries: staged,
            row_ends,
            ..
        } = staging.buffers();
        let counts = self.bounds.as_deref_mut().unwrap_or_default();
        let first_row = self.first_row;
        let place = move |row: usize| match first_row {
            Some(first) => row.wrapping_sub(first),
            None => form.count_place(row, base),
        };
        match &mut self.entries {
            Entries::EndToEnd(out) => {
                let whole = form.end_to_end(base);
                let entries = whole.map_or(&*staged, |whole| from(whole, self.position));
                if entries.len() < len {
                    self.bounds = Err(Error::CHANGED);
                    return;
                }
                out.extend(selection, entries, 1);
                match form.offsets() {
                    Some(offsets @ [first, ..]) => {
                        let rest = (
                            &offsets[first_row.unwrap_or(0) + self.offsets..],
                            counts.get_mut(self.offsets..).unwrap_or_default(),
                        );
                        let before = [
                            first.place(0).wrapping_add(self.position),
                            base as usize + self.kept,
                        ];
                        self.offsets += shift(arch, selection, rest, before);
                    }
                    _ => count(arch, selection, row_ends, counts, place, |_, _, _| {}),
                }
            }
            Entries::Padded(PaddedOutput {
                start,
                entries: out,
            }) => {
                selection.retain(staged, 1);
                let (out, staged, starts) = (&mut **out, &*staged, form.starts());
                let origin = *start;
                count(
                    arch,
                    selection,
                    row_ends,
                    counts,
                    place,
                    #[inline(always)]
                    move |row, earlier, kept| {
                        if let Some(start) = starts.get(row) {
                            let start = start.place(base).wrapping_sub(origin);
                            copy_row(staged, kept, out, start.wrapping_add(earlier));
                        }
                    },
                );
            }
        }
        (self.position, self.kept) = (self.position + len, self.kept + selection.kept);
    }

    pub fn finish(self) -> Result<()> {
        if let Entries::EndToEnd(out) = self.entries {
            out.finish()?;
        }
        if let (bounds, Some(_)) = (self.bounds?, self.list.form.offsets()) {
            bounds[self.offsets..].fill(Integer::from_smaller(self.list.base as usize + self.kept));
        }
        Ok(())
    }
}

/// Writes the new offsets for those that lie within a batch, and returns their number. The batch begins
/// at offset `old`, which becomes `new`.
#[inline(always)]
fn shift<B: Index>(
    arch: Arch,
    selection: Selection,
    (offsets, out): (&[B], &mut [B]),
    [old, new]: [usize; 2],
) -> usize {
    arch.vectorize(
        #[inline(always)]
        move || {
            let ranks = Ranks::new(selection.words);
            for (written, (offset, slot)) in offsets.iter().zip(&mut *out).enumerate() {
                let position = offset.place(0).wrapping_sub(old);
                if position > selection.len {
                    return written;
                }
                *slot = Integer::from_smaller(new + ranks.before(position));
            }
            out.len()
        },
    )
}

/// Adds the kept entries of each row to the count at its `place`. `visit` is shown the row, what its count
/// was before, and which of the batch's kept entries these are.
#[inline(always)]
fn count<B: Index>(
    arch: Arch,
    selection: Selection,
    row_ends: &[[usize; 2]],
    counts: &mut [B],
    place: impl Fn(usize) -> usize,
    mut visit: impl FnMut(usize, usize, Range<usize>),
) {
    arch.vectorize(
        #[inline(always)]
        move || {
            let (ranks, mut before) = (Ranks::new(selection.words), 0);
            for &[end, row] in row_ends {
                let Some(count) = counts.get_mut(place(row)) else {
                    return;
                };
                let (earlier, after) = (count.place(0), ranks.before(end));
                *count = Integer::from_smaller(earlier.wrapping_add(after - before));
                visit(row, earlier, before..after);
                before = after;
                if end >= selection.len {
                    return;
                }
            }
        },
    );
}

/// Copies the `kept` entries to `start`. It may spill into later rows, which are written after it.
#[inline(always)]
fn copy_row<E: Index>(entries: &[E], kept: Range<usize>, out: &mut [E], start: usize) {
    let (mut entries, mut room) = (
        from(entries, kept.start),
        out.get_mut(start..).unwrap_or_default(),
    );
    let mut left = kept.len();
    while let Some((stride, later)) = entries.split_first_chunk::<STRIDE>()
        && room.len() >= STRIDE
    {
        prefetch_ahead(room.as_ptr(), STRIDE);
        room[..STRIDE].copy_from_slice(stride);
        if left <= STRIDE {
            return;
        }
        (entries, room, left) = (later, &mut room[STRIDE..], left - STRIDE);
    }
    copy_what_fits(&entries[..left], room);
}

#[cold]
fn copy_what_fits<E: Index>(entries: &[E], room: &mut [E]) {
    (room.iter_mut().zip(entries)).for_each(|(slot, entry)| *slot = *entry);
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
