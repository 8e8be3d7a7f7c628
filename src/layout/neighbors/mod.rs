//! Neighbour lists: a row of candidates for each shape. One file a form; this one walks them all.

mod offsets;
mod padded;
mod pointers;
mod rows;

pub use offsets::Offsets;
pub use padded::Padded;
pub use pointers::Pointers;
pub use rows::Rows;
use sealed::{Form, FormMut, Row};

use super::index::{Index, Integer, NO_FLAGS};
use super::{Cursor, Retain, Source};
use crate::array::Target;
use crate::kernel::{Block, SLACK, Selection, Slots};
use crate::{Error, Result};

/// The entries that are copied at once. Most rows are shorter, so most need no loop.
const STRIDE: usize = 16;
const _: () = assert!(STRIDE <= SLACK);

/// Stands in for pairs that went missing because another thread changed the list during the call.
const NO_PAIR: [u32; 2] = [u32::MAX; 2];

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
    use crate::Result;
    use crate::array::Target;
    use crate::kernel::Selection;

    pub struct Row<'a, E> {
        pub shape: u32,
        pub len: usize,
        /// The row's entries, and whatever follows them in the same array.
        pub readable: &'a [E],
    }

    /// After `check`, the other methods may assume a sound list, but must stay in bounds on any.
    pub trait Form<B, E>: Sync {
        /// Checks the rows and returns how many entries they have.
        fn check(&self, base: u32) -> Result<usize>;

        /// `None` past the last row.
        fn row(&self, row: usize, base: u32) -> Option<Row<'_, E>>;

        /// The shape of a row as the caller would write it.
        fn written_shape(&self, row: usize, base: u32) -> i128 {
            row as i128 + i128::from(base)
        }

        /// Writes the list of the `kept` entries that `selection` has.
        fn copy(
            &self,
            base: u32,
            selection: Selection,
            kept: usize,
            bounds: Target<B>,
            entries: Target<E>,
        ) -> Result<()>;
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
    /// `NEIGHMASK`. Kept entries keep their other bits.
    #[must_use]
    pub fn index_mask(self, mask: u64) -> Self {
        Self {
            index_mask: mask,
            ..self
        }
    }

    pub(crate) fn copy(
        &self,
        selection: Selection,
        kept: usize,
        bounds: Target<F::Bound>,
        entries: Target<F::Entry>,
    ) -> Result<()> {
        self.form.copy(self.base, selection, kept, bounds, entries)
    }

    /// Moves `cursor` past `len` pairs, showing `visit` each stretch of a row and the pairs before
    /// it. Returns how many pairs it found.
    #[inline(always)]
    fn walk(
        &self,
        cursor: &mut Cursor,
        len: usize,
        mut visit: impl FnMut(Row<F::Entry>, usize),
    ) -> usize {
        let Cursor {
            position,
            mut row,
            mut skipped,
        } = *cursor;
        let mut found = 0;
        while let Some(whole) = self.form.row(row, self.base) {
            let readable = whole.readable.get(skipped..).unwrap_or_default();
            let left = whole.len.saturating_sub(skipped);
            let taken = left.min(len - found);
            visit(
                Row {
                    shape: whole.shape,
                    len: taken,
                    readable,
                },
                found,
            );
            found += taken;
            if found == len {
                skipped += taken;
                break;
            }
            (row, skipped) = (row + 1, 0);
        }
        *cursor = Cursor {
            position: position + len,
            row,
            skipped,
        };
        found
    }

    #[inline(always)]
    fn write_row(&self, row: Row<F::Entry>, slots: &mut [[u32; 2]]) {
        let pair = |entry: &F::Entry| [row.shape, entry.shape(self.base, self.index_mask)];
        let mut done = 0;
        // Whole strides run past the row, into slots that the next row overwrites.
        while let Some(entries) = row.readable.get(done..done + STRIDE) {
            for (slot, entry) in slots[done..done + STRIDE].iter_mut().zip(entries) {
                *slot = pair(entry);
            }
            done += STRIDE;
            if done >= row.len {
                return;
            }
        }
        for (slot, entry) in slots[done..row.len].iter_mut().zip(&row.readable[done..]) {
            *slot = pair(entry);
        }
    }
}

impl<F: RowForm> Source for Neighbors<F> {
    fn checked_len(&self) -> Result<usize> {
        self.form.check(self.base)
    }

    #[inline]
    fn load(&self, cursor: &mut Cursor, len: usize, block: &mut Block) {
        block.write(
            len,
            #[inline(always)]
            |slots: &mut Slots| {
                let found = self.walk(
                    cursor,
                    len,
                    #[inline(always)]
                    |row, before| self.write_row(row, &mut slots[before..]),
                );
                slots[found..len].fill(NO_PAIR);
            },
        );
    }

    fn skip(&self, cursor: &mut Cursor, len: usize) {
        self.walk(cursor, len, |_, _| {});
    }

    fn written(&self, position: usize) -> [i128; 2] {
        let mut cursor = Cursor::default();
        self.skip(&mut cursor, position + 1);
        let row = self.form.row(cursor.row, self.base);
        match row.and_then(|row| row.readable.get(cursor.skipped.wrapping_sub(1))) {
            Some(entry) => [
                self.form.written_shape(cursor.row, self.base),
                entry.exact(),
            ],
            None => NO_PAIR.map(i128::from),
        }
    }
}

impl<F: FormMut> Retain for Neighbors<F> {
    fn retain_selected(&mut self, selection: Selection) {
        self.form.retain(self.base, selection);
    }
}

impl<'a, E> Row<'a, E> {
    /// The row of `len` entries at `start`, or as much of it as `entries` has.
    #[inline(always)]
    fn within(entries: &'a [E], shape: u32, start: usize, len: usize) -> Self {
        let readable = entries.get(start..).unwrap_or_default();
        Self {
            shape,
            len: len.min(readable.len()),
            readable,
        }
    }

    #[inline(always)]
    fn entries(&self) -> &'a [E] {
        &self.readable[..self.len]
    }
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

/// Writes the kept entries of `form` row after row, and tells `counted` how many each row has.
fn pack_rows<F: RowForm>(
    form: &F,
    base: u32,
    mut selection: Selection,
    mut room: &mut [F::Entry],
    mut counted: impl FnMut(usize, usize),
) {
    for (index, row) in (0..).map_while(|index| Some((index, form.row(index, base)?))) {
        let kept = selection.take(row.len).overwrite(row.entries(), room);
        room = &mut room[kept..];
        counted(index, kept);
    }
}
