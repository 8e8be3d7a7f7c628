//! Rows on their way to the kernel.

use super::row::{Row, RowCursor, STRIDE, copy_stride, each_stride};
use crate::kernel::Batch;
use crate::layout::staging::{Staging, room, shapes, zip};
use crate::layout::{Index, Reader};

/// A batch of the next `len` entries of `rows`, which are `end_to_end` if they have no gaps between them.
///
/// A row's key is looked up once and stored beside each of its entries. Entries that have gaps are
/// left in `staging`, for the output.
#[inline(always)]
pub(in crate::layout) fn load_rows<'a, 'r, E: Index>(
    reader: &Reader,
    (rows, cursor): (impl Iterator<Item = Row<'r, E>>, &mut RowCursor),
    (len, end_to_end): (usize, Option<&'a [E]>),
    spelling: (u32, u64),
    staging: &'a mut Staging,
) -> Batch<'a> {
    let firsts = room(&mut staging.firsts, len);
    let staged: &mut [E] = bytemuck::cast_slice_mut(room(&mut staging.entries, len));
    let (keys, mut found, mut is_bad) = (reader.row_keys, 0, false);
    cursor.advance(
        rows,
        len,
        #[inline(always)]
        |_, row| {
            let first = match keys.map(|keys| keys.get(row.shape as usize)) {
                None => row.shape,
                Some(Some(key)) => key,
                Some(None) => {
                    is_bad |= row.len > 0;
                    0
                }
            };
            each_stride(
                row.len,
                #[inline(always)]
                |at| {
                    firsts[found + at..][..STRIDE].fill(first);
                    if end_to_end.is_none()
                        && let Some(to) = staged[found + at..].first_chunk_mut()
                    {
                        copy_stride(super::from(row.readable, at), to);
                    }
                },
            );
            found += row.len;
        },
    );
    // Pairs go missing if another thread changes the list.
    if is_bad || found < len {
        return Batch::INVALID;
    }
    let entries = end_to_end.unwrap_or(&staged[..len]);
    let entries = shapes(entries, spelling, room(&mut staging.seconds, len));
    match keys {
        Some(_) => Batch::Rows {
            keys: firsts,
            entries,
        },
        None => {
            let (firsts, entries) = (firsts.iter().copied(), entries.iter().copied());
            Batch::Pairs(zip(firsts, entries, &mut staging.pairs))
        }
    }
}
