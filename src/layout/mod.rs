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

mod index;
mod interleaved;
mod neighbors;
mod one_to_many;
mod split;

pub use index::Index;
pub use interleaved::Interleaved;
pub use neighbors::{Neighbors, Offsets, Padded, Pointers, RowForm, Rows};
pub use one_to_many::OneToMany;
pub(crate) use sealed::{Cursor, Retain, Source};
pub use split::Split;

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
}

mod sealed {
    use crate::Result;
    use crate::kernel::{Block, RowCursor, Selection};

    /// A place in a list. Only neighbour lists need more than the position.
    #[derive(Clone, Copy, Debug, Default)]
    pub struct Cursor {
        pub position: usize,
        pub in_rows: RowCursor,
    }

    /// What the kernel needs of a layout.
    pub trait Source: Sync {
        /// Checks the list's structure and returns how many pairs it has.
        fn checked_len(&self) -> Result<usize>;

        /// Copies the next `len` pairs into `block` as shape indices, and moves past them.
        fn load(&self, cursor: &mut Cursor, len: usize, block: &mut Block);

        /// Moves past the next `len` pairs.
        fn skip(&self, cursor: &mut Cursor, len: usize) {
            cursor.position += len;
        }

        /// The pair at `position` as the caller wrote it, for an error.
        fn written(&self, position: usize) -> [i128; 2];
    }

    pub trait Retain {
        /// Drops the pairs that `selection`, which has a bit for each, does not keep.
        fn retain_selected(&mut self, selection: Selection);
    }
}

/// Keeps the selected items of an array that has one a pair.
fn retain_items<A: crate::ArrayMut<Item: bytemuck::Pod> + ?Sized>(
    array: &mut A,
    selection: crate::kernel::Selection,
) {
    let kept = selection.retain(array.target().into_items(), 1);
    array.shorten(kept);
}
