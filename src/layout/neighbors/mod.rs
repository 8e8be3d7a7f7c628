//! Neighbour lists: a row of candidates for each shape. One file a form; this one walks them all.

mod load;
mod offsets;
mod output;
mod padded;
mod part;
#[expect(unsafe_code, reason = "the caller's rows lie behind raw pointers")]
mod pointers;
mod row;
mod rows;

pub use offsets::Offsets;
pub(crate) use output::RowWriter;
pub use padded::Padded;
pub(crate) use part::Part;
pub use pointers::Pointers;
pub(super) use row::{Row, RowCursor};
pub use rows::Rows;
use sealed::{Form, FormMut};

use super::{Cursor, Retain, Source, Staging};
use crate::index::{Index, Integer, NO_FLAGS};
use crate::kernel::{Batch, Selection};
use crate::table::keys::packed::KeySlice;
use crate::{Error, Result};

/// A neighbour list: each row pairs one shape with each of its entries.
///
/// Pairs are counted row after row, without any padding. That is the order of a bitmask's bits and
/// the position that an error names.
///
/// ```
/// use pairsieve::{FilterTable, Sieve, layout::Neighbors};
///
/// let table = FilterTable::builder().bodies(&[7, 7, 9]).build()?;
/// let (mut offsets, mut entries) = (vec![0i64, 2, 3, 3], vec![1i32, 2, 2]);
/// Sieve::serial().retain(&table, &mut Neighbors::from_offsets(&mut offsets, &mut entries))?;
/// assert_eq!((offsets, entries), (vec![0, 1, 2, 2], vec![2, 2]));
/// # Ok::<(), pairsieve::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Neighbors<F> {
    form: F,
    base: u32,
    index_mask: u64,
}

/// How a [`Neighbors`] list stores its rows. This trait is sealed.
pub trait RowForm: Form<Self::Bound, Self::Entry> {
    /// The type of its offsets or counts.
    type Bound: Index;
    /// The type of its entries.
    type Entry: Index;
}

mod sealed {
    use super::Row;
    use crate::Result;
    use crate::index::Index;
    use crate::kernel::Selection;

    /// After `check`, the other methods may assume a sound list, but must stay in bounds on any.
    pub trait Form<B, E: 'static>: Sync {
        /// Checks the rows and returns how many entries they have.
        fn check(&self, base: u32) -> Result<usize>;

        /// The rows from number `first` on.
        fn rows(&self, first: usize, base: u32) -> impl Iterator<Item = Row<'_, E>>;

        /// The entries of all rows if they have no gaps between them.
        #[inline(always)]
        fn end_to_end(&self, _base: u32) -> Option<&[E]> {
            None
        }

        /// The shape of a row as the caller would write it.
        fn written_shape(&self, row: usize, base: u32) -> i128 {
            row as i128 + i128::from(base)
        }

        /// How many offsets or counts a filtered copy has.
        fn bounds_len(&self) -> usize;

        /// Where among those a row's kept entries are counted.
        #[inline(always)]
        fn count_place(&self, row: usize, _base: u32) -> usize {
            row
        }

        fn row_count(&self) -> usize {
            self.bounds_len()
        }

        /// The offsets between rows that lie end to end.
        #[inline(always)]
        fn offsets(&self) -> Option<&[B]> {
            None
        }

        /// How many entries a filtered copy has, if each of its rows starts where it did.
        fn padded_len(&self) -> Option<usize> {
            None
        }

        /// Where each row of such a form starts.
        #[inline(always)]
        fn starts(&self) -> &[impl Index] {
            &[0_u32; 0]
        }
    }

    pub trait FormMut {
        fn retain(&mut self, base: u32, selection: Selection);
    }
}

impl<F: RowForm> Neighbors<F> {
    fn of(form: F) -> Self {
        Self {
            form,
            base: 0,
            index_mask: NO_FLAGS,
        }
    }

    /// The same list with entries, offsets, starts and row ids counting from 1, as in Fortran.
    #[must_use]
    pub fn one_based(self) -> Self {
        Self { base: 1, ..self }
    }

    /// The same list with only the bits of `mask` in an entry naming the shape, such as LAMMPS's
    /// `NEIGHMASK`. Kept entries keep their other bits. A call refuses a mask of 0.
    #[must_use]
    pub fn with_index_mask(self, mask: u64) -> Self {
        Self {
            index_mask: mask,
            ..self
        }
    }
}

impl<F: RowForm> Source for Neighbors<F> {
    const HAS_ROWS: bool = true;

    fn checked_len(&self) -> Result<usize> {
        if self.index_mask == 0 {
            let reason = "an index mask of 0 leaves no bit to name a shape";
            return Err(Error::Conflict { reason });
        }
        self.form.check(self.base)
    }

    #[inline(always)]
    fn batch<'a>(
        &'a self,
        keys: Option<KeySlice>,
        cursor: &mut Cursor,
        len: usize,
        staging: &'a mut Staging,
    ) -> Option<Batch<'a>> {
        self.stage(keys, cursor, len, staging)
    }

    fn skip(&self, cursor: &mut Cursor, len: usize) {
        let rows = self.form.rows(cursor.in_rows.row, self.base);
        cursor.in_rows.advance(rows, len, |_, _, _| Some(()));
    }

    fn written(&self, position: usize) -> [i128; 2] {
        let mut cursor = Cursor::default();
        self.skip(&mut cursor, position + 1);
        let RowCursor { row, skipped, .. } = cursor.in_rows;
        let found = self.form.rows(row, self.base).next();
        match found.and_then(|found| found.readable.get(skipped.wrapping_sub(1))) {
            Some(entry) => [self.form.written_shape(row, self.base), entry.exact()],
            // Another thread has changed the list.
            None => [u32::MAX.into(); 2],
        }
    }
}

impl<F: FormMut> Retain for Neighbors<F> {
    fn retain_selected(&mut self, selection: Selection) {
        self.form.retain(self.base, selection);
    }
}

/// The items from number `first` on, if there are any.
#[inline(always)]
fn from<T>(items: &[T], first: usize) -> &[T] {
    items.get(first..).unwrap_or_default()
}

/// The shape of the row with this number, in a list that has a row for each.
#[inline(always)]
fn shape_of_row(number: usize) -> u32 {
    number.min(u32::MAX as usize) as u32
}

#[cold]
fn bad(
    field: &'static str,
    position: usize,
    value: impl Integer,
    base: u32,
    problem: &'static str,
) -> Error {
    let value = value.exact();
    let problem = match value {
        ..0 => "is negative",
        0 if base == 1 => "is below 1, in a list that counts from 1",
        _ => problem,
    };
    Error::BadOffset {
        field,
        position,
        value,
        problem,
    }
}
