//! Rows on their way to the kernel.

use super::row::{STRIDE, copy_stride, each_stride};
use super::{Neighbors, RowForm, from};
use crate::kernel::{Batch, Column};
use crate::layout::{Cursor, Staging};
use crate::table::keys::packed::KeySlice;

impl<F: RowForm> Neighbors<F> {
    /// [`Source::batch`](crate::layout::Source::batch). Entries that have gaps between them are left
    /// in `staging` end to end, for the output.
    #[inline(always)]
    pub(super) fn stage<'a>(
        &'a self,
        keys: Option<KeySlice>,
        cursor: &mut Cursor,
        len: usize,
        staging: &'a mut Staging,
    ) -> Option<Batch<'a>> {
        let (firsts, staged) = staging.rooms::<F::Entry>(len);
        let (base, mask, end_to_end) =
            (self.base, self.index_mask, self.form.end_to_end(self.base));
        let (mut found, mut is_bad) = (0, false);
        cursor.in_rows.advance(
            self.form.rows(cursor.in_rows.row, base),
            len,
            #[inline(always)]
            |_, row| {
                let first = keys.map_or(Some(row.shape), |keys| keys.get(row.shape as usize));
                let first = first.unwrap_or_else(|| {
                    is_bad |= row.len > 0;
                    0
                });
                each_stride(
                    row.len,
                    #[inline(always)]
                    |at| {
                        firsts[found + at..][..STRIDE].fill(first);
                        if end_to_end.is_none()
                            && let Some(to) = staged[found + at..].first_chunk_mut()
                        {
                            copy_stride(from(row.readable, at), to);
                        }
                    },
                );
                found += row.len;
            },
        );
        // Pairs go missing if another thread changes the list.
        if is_bad || found < len {
            return None;
        }
        let entries = end_to_end.map_or(&*staged, |all| from(all, cursor.position));
        let entries = Column::masked(entries.get(..len)?, base, mask);
        Some(Batch::of_rows(keys.is_some(), &firsts[..len], entries))
    }
}
