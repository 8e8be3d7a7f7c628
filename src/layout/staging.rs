//! Buffers in which rows become the two columns of a batch.

use bytemuck::{Pod, cast_slice_mut};

/// The most entries in a batch of rows, whose buffers must stay in the first-level cache.
pub(crate) const MAX_STAGED: usize = 1024;
/// The entries of a row that are moved at once. Rows are short and of uneven length, so a loop over
/// single entries would end in a mispredicted branch. The next row overwrites the excess.
pub(super) const STRIDE: usize = 16;
const ROOM: usize = MAX_STAGED + STRIDE;

/// It takes no memory until a call has rows.
#[derive(Clone, Default)]
pub struct Staging(Vec<u64>);

/// The buffers. They lie at fixed distances, so a loop over all three needs one register for them.
pub(super) struct Buffers<'a, E> {
    /// For each entry, the shape or the key of its row.
    pub firsts: &'a mut [u32],
    /// Entries as the caller wrote them, end to end.
    pub entries: &'a mut [E],
    /// For each row that has entries in the batch: where they end, and the row's number.
    pub row_ends: &'a mut [[usize; 2]],
}

impl Staging {
    /// The buffers, as they were left.
    #[inline(always)]
    pub(super) fn buffers<E: Pod>(&mut self) -> Buffers<'_, E> {
        const WORDS: usize = ROOM / 2 + ROOM + 2 * ROOM;
        if self.0.is_empty() {
            self.0 = vec![0; WORDS];
        }
        let (firsts, rest) = self.0[..WORDS].split_at_mut(ROOM / 2);
        let (entries, row_ends) = rest.split_at_mut(ROOM);
        Buffers {
            firsts: cast_slice_mut(firsts),
            entries: &mut cast_slice_mut(entries)[..ROOM],
            row_ends: &mut cast_slice_mut(row_ends)[..ROOM],
        }
    }
}
