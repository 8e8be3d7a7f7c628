//! Rows on their way to the kernel.

use std::ops::Range;

use super::row::{RowCursor, copy_stride};
use super::{Neighbors, RowForm, from};
use crate::arch::hint::prefetch_ahead;
use crate::kernel::{Batch, Column};
use crate::layout::staging::{Buffers, MAX_STAGED, STRIDE};
use crate::layout::{Cursor, Staging};
use crate::table::keys::packed::KeySlice;

impl<F: RowForm> Neighbors<F> {
    /// [`Source::batch`](crate::layout::Source::batch). It leaves in `staging` what the output needs.
    #[inline(always)]
    pub(super) fn stage<'a>(
        &'a self,
        keys: Option<KeySlice>,
        cursor: &mut Cursor,
        len: usize,
        staging: &'a mut Staging,
    ) -> Option<Batch<'a>> {
        let keys = keys.filter(|_| !cursor.in_rows.rows_are_short);
        match keys {
            Some(keys) => self.spread(
                &mut cursor.in_rows,
                len,
                staging,
                #[inline(always)]
                move |shape| keys.get(shape as usize),
            ),
            None => self.spread(&mut cursor.in_rows, len, staging, Some),
        }?;
        let Buffers {
            firsts, entries, ..
        } = staging.buffers();
        let entries =
            (self.form.end_to_end(self.base)).map_or(&*entries, |all| from(all, cursor.position));
        let entries = Column::masked(entries.get(..len)?, self.base, self.index_mask);
        Some(Batch::of_rows(keys.is_some(), &firsts[..len], entries))
    }

    /// Repeats what `first` makes of each row's shape for each of its entries. Rows that have gaps between
    /// them are also put end to end.
    #[inline(always)]
    fn spread(
        &self,
        cursor: &mut RowCursor,
        len: usize,
        staging: &mut Staging,
        first: impl Fn(u32) -> Option<u32>,
    ) -> Option<()> {
        assert!(len <= MAX_STAGED);
        let Buffers {
            firsts,
            entries,
            row_ends,
        } = staging.buffers::<F::Entry>();
        let (has_gaps, mut count) = (self.form.offsets().is_none(), 0);
        cursor.advance(
            self.form.rows(cursor.row, self.base),
            len,
            #[inline(always)]
            move |number, row, Range { start, end }| {
                // An empty row may name any shape.
                let first = first(row.shape).or_else(|| (start == end).then_some(0))?;
                let (mut at, mut readable) = (start, row.readable);
                loop {
                    let place = at % MAX_STAGED;
                    firsts[place..][..STRIDE].fill(first);
                    if has_gaps {
                        prefetch_ahead(readable.as_ptr(), STRIDE);
                        copy_stride(readable, entries[place..].first_chunk_mut()?);
                    }
                    if end - at <= STRIDE {
                        break;
                    }
                    (at, readable) = (at + STRIDE, from(readable, STRIDE));
                }
                if has_gaps {
                    row_ends[count % MAX_STAGED] = [end, number];
                    count += usize::from(start < end);
                }
                Some(())
            },
        )
    }
}
