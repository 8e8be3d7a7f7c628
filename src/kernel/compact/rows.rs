//! Moving the kept entries of each row.

use bytemuck::Pod;

use super::Selection;
use super::bits::Bits;
use crate::bitmask::low_bits;
use crate::kernel::Job;
use crate::kernel::lanes::{Compress, Lanes};
use crate::kernel::row::{Row, STRIDE, prefetch_after};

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
        let bits = Bits::new(self.words, self.start);
        self.kernel.run(KeepRows {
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
