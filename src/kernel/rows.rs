//! Rows of candidates, on their way into a block and out through a bitmask.
//!
//! Rows are short and of uneven length, so a loop over a row's entries ends in a mispredicted
//! branch. Both directions instead move a fixed stride, which the next row partly overwrites.

use bytemuck::Pod;

use super::bits::Bits;
use super::block::{Block, Fill, SLACK, Slots};
use super::lanes::{Compress, Lanes};
use super::prefetch::{AHEAD, prefetch};
use super::{Job, Selection, low_bits};

/// The entries that are moved at once.
const STRIDE: usize = 16;
const _: () = assert!(STRIDE <= SLACK);

/// One shape and its candidates, which are integers of 4 or 8 bytes.
#[derive(Clone, Copy)]
pub struct Row<'a, E> {
    pub shape: u32,
    /// It exceeds `readable` only if another thread has changed the list since it was checked.
    pub len: usize,
    /// The row's entries, and whatever follows them in the same array.
    pub readable: &'a [E],
}

impl<'a, E: Pod> Row<'a, E> {
    /// The row that is all of `entries`.
    #[inline(always)]
    pub fn of(shape: u32, entries: &'a [E]) -> Self {
        Self::within(entries, shape, 0, entries.len())
    }

    /// The row of `len` entries at `start`.
    #[inline(always)]
    pub fn within(entries: &'a [E], shape: u32, start: usize, len: usize) -> Self {
        let readable = &entries[start.min(entries.len())..];
        Self {
            shape,
            len,
            readable,
        }
    }

    /// Shows `visit` each stride and how many of its entries are the row's. There is at least one.
    #[inline(always)]
    fn each_stride<C: Compress>(self, mut visit: impl FnMut([E; STRIDE], usize)) {
        let (mut readable, mut left) = (self.readable, self.len);
        while left > STRIDE
            && let Some((stride, rest)) = readable.split_first_chunk()
        {
            prefetch_after(stride);
            visit(*stride, STRIDE);
            (readable, left) = (rest, left - STRIDE);
        }
        prefetch_after(readable);
        match readable.first_chunk() {
            Some(stride) => visit(*stride, left.min(STRIDE)),
            None => visit(C::padded(readable), left.min(readable.len())),
        }
    }
}

/// Asks for a stride well past the start of `entries`. Even separate rows tend to lie in order.
#[inline(always)]
fn prefetch_after<E>(entries: &[E]) {
    prefetch(
        entries.as_ptr().addr().wrapping_add(AHEAD),
        size_of::<[E; STRIDE]>(),
    );
}

/// A place among rows.
#[derive(Clone, Copy, Debug, Default)]
pub struct RowCursor {
    pub row: usize,
    /// The entries of `row` that come before the place.
    pub skipped: usize,
}

impl RowCursor {
    /// Moves past `len` entries of `rows`, which begin with its own row, and shows `visit` each
    /// stretch of a row. It stays in the row of the last entry.
    #[inline(always)]
    pub fn advance<'a, E: Pod>(
        &mut self,
        mut rows: impl Iterator<Item = Row<'a, E>>,
        len: usize,
        mut visit: impl FnMut(Row<E>),
    ) {
        let Some(first) = rows.next() else { return };
        let rest_of_first = first.len.saturating_sub(self.skipped);
        let mut row = Row::within(first.readable, first.shape, self.skipped, rest_of_first);
        let (mut number, mut left) = (self.row, len);
        while row.len < left {
            visit(row);
            let Some(next) = rows.next() else { return };
            (number, left, row) = (number + 1, left - row.len, next);
        }
        visit(Row { len: left, ..row });
        let before = if number == self.row { self.skipped } else { 0 };
        (self.row, self.skipped) = (number, before + left);
    }
}

impl Block {
    /// Takes `len` pairs of `rows` from `cursor` on, and moves it past them.
    #[inline(always)]
    pub fn write_rows<'a, E: Pod>(
        &mut self,
        rows: impl Iterator<Item = Row<'a, E>>,
        cursor: &mut RowCursor,
        len: usize,
        shape_of: impl Fn(E) -> u32,
    ) {
        self.fill(
            len,
            PairUp {
                rows,
                cursor,
                shape_of,
            },
        );
    }
}

struct PairUp<'a, R, F> {
    rows: R,
    cursor: &'a mut RowCursor,
    shape_of: F,
}

impl<'a, E: Pod, R: Iterator<Item = Row<'a, E>>, F: Fn(E) -> u32> Fill for PairUp<'_, R, F> {
    #[inline(always)]
    fn fill<L: Lanes>(self, slots: &mut Slots, len: usize) {
        let Self {
            rows,
            cursor,
            shape_of,
        } = self;
        let mut found = 0;
        cursor.advance(
            rows,
            len,
            #[inline(always)]
            |row| {
                row.each_stride::<L>(
                    #[inline(always)]
                    |entries, count| {
                        let mut others = [0; STRIDE];
                        for (other, &entry) in others.iter_mut().zip(&entries) {
                            *other = shape_of(entry);
                        }
                        slots[found..found + STRIDE]
                            .copy_from_slice(&L::pair_up(row.shape, others));
                        found += count;
                    },
                );
            },
        );
        // Pairs go missing if another thread changes the list. These make the call fail.
        slots[found..len].fill([u32::MAX; 2]);
    }
}

impl Selection<'_> {
    /// Copies the kept entries of each row to `room`, and may scribble after them.
    ///
    /// `place` is given a row and where the one before it ended, and says where it begins. `counted`
    /// is given the row's number and shape, and how many entries it keeps.
    #[inline(always)]
    pub fn overwrite_rows<'a, E: Pod>(
        self,
        rows: impl Iterator<Item = Row<'a, E>>,
        room: &mut [E],
        place: impl Fn(Row<E>, usize) -> usize,
        counted: impl FnMut(usize, u32, usize),
    ) {
        let bits = self.bits();
        self.kernel().run(KeepRows {
            bits,
            rows,
            room,
            place,
            counted,
        });
    }
}

struct KeepRows<'a, E, R, P, C> {
    bits: Bits<'a>,
    rows: R,
    room: &'a mut [E],
    place: P,
    counted: C,
}

impl<'a, E: Pod, R, P, C> Job for KeepRows<'_, E, R, P, C>
where
    R: Iterator<Item = Row<'a, E>>,
    P: Fn(Row<E>, usize) -> usize,
    C: FnMut(usize, u32, usize),
{
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(self) {
        let Self {
            mut bits,
            rows,
            room,
            place,
            mut counted,
        } = self;
        let mut end = 0;
        for (number, row) in rows.enumerate() {
            let start = place(row, end);
            end = start;
            row.each_stride::<L>(
                #[inline(always)]
                |entries, count| {
                    let chosen = bits.take(count);
                    match room.get_mut(end..).and_then(<[E]>::first_chunk_mut) {
                        Some(room) => {
                            prefetch_after(room);
                            keep::<L, E>(entries, chosen, room);
                        }
                        None => {
                            let mut spare = [E::zeroed(); STRIDE];
                            keep::<L, E>(entries, chosen, &mut spare);
                            copy_what_fits(&spare, room, end);
                        }
                    }
                    end += chosen.count_ones() as usize;
                },
            );
            counted(number, row.shape, end - start);
        }
    }
}

/// Overwrites a stride of `room`, beginning with the `chosen` entries.
#[inline(always)]
fn keep<C: Compress, E: Pod>(entries: [E; STRIDE], chosen: u64, room: &mut [E; STRIDE]) {
    const { assert!(matches!(size_of::<E>(), 4 | 8)) };
    let (step, mut kept) = (C::step(size_of::<E>()), 0);
    let room = room.as_mut_ptr();
    for first in (0..STRIDE / step).map(|index| index * step) {
        let chosen = (chosen >> first & low_bits(step)) as usize;
        // SAFETY: `kept` is at most `first`, so a whole step is left of both strides.
        unsafe {
            let (from, to) = (entries.as_ptr().add(first).cast(), room.add(kept).cast());
            match size_of::<E>() {
                4 => C::compress::<4>(chosen, from, to),
                _ => C::compress::<8>(chosen, from, to),
            }
        }
        kept += chosen.count_ones() as usize;
    }
}

#[cold]
#[inline(never)]
fn copy_what_fits<E: Pod>(entries: &[E], room: &mut [E], start: usize) {
    for (slot, entry) in room.iter_mut().skip(start).zip(entries) {
        *slot = *entry;
    }
}
