//! Pair lists, borrowed as their owners hold them.
//!
//! | The caller has | Layout |
//! | --- | --- |
//! | `[[a, b], [a, b], ...]` | the slice or `Vec` itself, or [`Interleaved`] to count from 1 |
//! | `[a, a, ...]` and `[b, b, ...]` | [`Split`] |
//! | one shape and `[b, b, ...]` | [`OneToMany`] |
//! | a row of neighbours for each shape | [`Neighbors`] |
//!
//! A layout wraps any [`Array`](crate::Array) of [`Index`] values, by value or by reference. Making
//! one checks nothing and costs nothing: the call that uses it checks it.

mod interleaved;
mod neighbors;
mod one_to_many;
mod split;
mod staging;

pub use interleaved::Interleaved;
pub use neighbors::{Neighbors, Offsets, Padded, Pointers, RowForm, Rows};
pub(crate) use neighbors::{Part, RowWriter};
pub use one_to_many::OneToMany;
pub(crate) use sealed::{Cursor, Retain, Source};
pub use split::Split;
pub(crate) use staging::{MAX_STAGED, Staging};

use crate::View;
use crate::array::Target;
pub use crate::index::Index;

/// A list of pairs in any layout. This trait is sealed.
pub trait Pairs: Source {}

impl<P: Source + ?Sized> Pairs for P {}

/// A list of pairs that can be filtered in place. This trait is sealed.
pub trait PairsMut: Pairs + Retain {}

impl<P: Source + Retain + ?Sized> PairsMut for P {}

/// A list with one item a pair, in one array: interleaved pairs, or [`OneToMany`]. This trait is
/// sealed.
pub trait FlatPairs: Pairs {
    /// What the list holds for each pair.
    type Item: bytemuck::Pod + Send + Sync;

    #[doc(hidden)]
    fn flat_items(&self) -> &[Self::Item];

    /// Filters a short list one pair at a time. `None` leaves it to the kernel, with any error.
    #[doc(hidden)]
    fn filter_short(&self, view: View, out: Target<Self::Item>) -> Option<usize>;
}

mod sealed {
    use std::ops::Range;

    use super::Staging;
    use super::neighbors::RowCursor;
    use crate::kernel::{Batch, Selection};
    use crate::table::keys::packed::KeySlice;
    use crate::{Result, View};

    /// A place in a list. Only neighbour lists need more than the position.
    #[derive(Clone, Copy, Debug, Default)]
    pub struct Cursor {
        pub position: usize,
        pub in_rows: RowCursor,
    }

    /// What a sieve needs of a layout.
    pub trait Source: Sync {
        /// Whether it has rows, whose own keys are looked up once for all of their entries.
        const HAS_ROWS: bool = false;

        /// Checks the list's structure and returns how many pairs it has.
        fn checked_len(&self) -> Result<usize>;

        /// The next `len` pairs, or `None` for a bad row. It moves `cursor.in_rows` past them. With
        /// `keys`, rows are given as their keys.
        fn batch<'a>(
            &'a self,
            keys: Option<KeySlice>,
            cursor: &mut Cursor,
            len: usize,
            staging: &'a mut Staging,
        ) -> Option<Batch<'a>>;

        /// Moves `cursor.in_rows` past the next `len` pairs.
        fn skip(&self, _cursor: &mut Cursor, _len: usize) {}

        /// The verdicts on up to 64 pairs, one at a time. `None` leaves them to the kernel, with any error.
        fn decide_short(&self, _view: View, _pairs: Range<usize>) -> Option<u64> {
            None
        }

        /// The pair at `position` as the caller wrote it, for an error.
        fn written(&self, position: usize) -> [i128; 2];
    }

    pub trait Retain {
        /// Drops the pairs that `selection`, which has a bit for each, does not keep.
        fn retain_selected(&mut self, selection: Selection);
    }
}

/// Keeps the selected items of an array that has one per pair.
fn retain_items<A: crate::ArrayMut<Item: bytemuck::Pod> + ?Sized>(
    array: &mut A,
    selection: crate::kernel::Selection,
) {
    let kept = selection.retain(array.target().into_items(), 1);
    array.shorten(kept);
}
