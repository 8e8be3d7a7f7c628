//! Rows that lie end to end, on their way into a block.
//!
//! Their entries are already in the order of the pairs, so only the shapes are written row by row.

use bytemuck::Pod;

use super::{BLOCK, Block};
use crate::kernel::row::{Row, RowCursor};

/// The copies of its shape that every row writes. The next row overwrites those that are too many.
const FIRST: usize = 16;
/// The copies that a longer row adds at a time. So many leave little for a branch to guess.
const MORE: usize = 48;

impl Block {
    /// [`write_rows`](Self::write_rows) for the rows whose next entries are `entries`.
    #[inline(always)]
    pub fn write_runs<'a, E: Pod>(
        &mut self,
        rows: impl Iterator<Item = Row<'a, E>>,
        cursor: &mut RowCursor,
        entries: &[E],
        shape_of: impl Fn(E) -> u32,
    ) {
        self.write(
            entries.len(),
            #[inline(always)]
            move |slots| {
                let (mut shapes, mut found) = ([u32::MAX; BLOCK + MORE], 0);
                cursor.advance(
                    rows,
                    entries.len(),
                    #[inline(always)]
                    |row| {
                        shapes[found..found + FIRST].fill(row.shape);
                        let mut filled = found + FIRST;
                        found += row.len;
                        while filled < found {
                            shapes[filled..filled + MORE].fill(row.shape);
                            filled += MORE;
                        }
                    },
                );
                for (slot, (&shape, &entry)) in slots.iter_mut().zip(shapes.iter().zip(entries)) {
                    *slot = [shape, shape_of(entry)];
                }
            },
        );
    }
}
