//! Separate rows, on their way into a block.

use bytemuck::Pod;

use super::{Block, Fill, SLACK, Slots};
use crate::kernel::lanes::Lanes;
use crate::kernel::row::{Row, RowCursor, STRIDE};

const _: () = assert!(STRIDE <= SLACK);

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
