//! The plain loop, for a list too short to repay staging.

use super::{Neighbors, RowForm};
use crate::View;
use crate::arch::hint::read_once;
use crate::array::Target;
use crate::index::Integer;

impl<F: RowForm> Neighbors<F> {
    /// Writes the filtered copy of a list of `len` entries. `None` leaves it to the kernel, with any error.
    #[inline(always)]
    pub(crate) fn filter_short(
        &self,
        view: View,
        len: usize,
        (bounds, mut entries): (Target<F::Bound>, Target<F::Entry>),
    ) -> Option<usize> {
        let (form, base, mask) = (&self.form, self.base, self.index_mask);
        let has_offsets = form.offsets().is_some();
        let bounds = bounds.sized(form.bounds_len()).ok()?;
        bounds.fill(Integer::from_smaller(
            usize::from(has_offsets) * base as usize,
        ));
        let out = entries
            .reborrow()
            .sized(form.padded_len().unwrap_or(len))
            .ok()?;
        let mut kept = 0;
        for (number, row) in form.rows(0, base).enumerate() {
            let mut count = 0;
            // An empty row may name any shape.
            if row.len > 0 {
                let test = view.against(row.shape as usize)?;
                let start = (form.starts().get(number)).map_or(kept, |start| start.place(base));
                let room = out.get_mut(start..)?.get_mut(..row.len)?;
                for entry in row.readable.get(..row.len)? {
                    let entry = read_once(entry);
                    room[count] = entry;
                    count += usize::from(test(entry.shape(base, mask) as usize)?);
                }
            }
            kept += count;
            let (place, added) = match has_offsets {
                true => (number + 1, kept),
                false => (form.count_place(number, base), count),
            };
            let bound = bounds.get_mut(place)?;
            *bound = Integer::from_smaller(bound.place(0).wrapping_add(added));
        }
        if let (Target::Vec(entries), None) = (entries, form.padded_len()) {
            entries.truncate(kept);
        }
        Some(kept)
    }
}
