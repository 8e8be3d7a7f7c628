//! Pairs side by side in one array.

use std::ops::Range;

use super::{Cursor, FlatPairs, Retain, Source, Staging, retain_items};
use crate::arch::hint::read_once;
use crate::array::{Appender, Target};
use crate::bitmask::word_of;
use crate::index::{Index, NO_FLAGS};
use crate::kernel::{Batch, Column, Selection};
use crate::table::keys::packed::KeySlice;
use crate::{Array, ArrayMut, Result, View};

/// An array of `[a, b]` pairs that may count from 1. One that counts from 0 needs no wrapper.
///
/// ```
/// use pairsieve::{FilterTable, Sieve, layout::Interleaved};
///
/// let table = FilterTable::builder().bodies(&[7, 7, 9]).build()?;
/// let mut kept = Vec::new();
/// Sieve::serial().filter_into(&table, &Interleaved::new(&[[1, 2], [1, 3]]).one_based(), &mut kept)?;
/// assert_eq!(kept, [[1, 3]]);
/// # Ok::<(), pairsieve::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Interleaved<A> {
    pairs: A,
    base: u32,
}

impl<I: Index, A: Array<Item = [I; 2]>> Interleaved<A> {
    /// Pairs that count from 0.
    pub fn new(pairs: A) -> Self {
        Self { pairs, base: 0 }
    }

    /// The same pairs counting from 1, as in Fortran.
    #[must_use]
    pub fn one_based(self) -> Self {
        Self { base: 1, ..self }
    }
}

/// Implements the traits of a list whose pairs count from `$base`.
macro_rules! interleaved {
    ($list:ty $(where A: ?$unsized:ident)?, |$this:ident| $pairs:expr, $base:expr) => {
        impl<I: Index, A: Array<Item = [I; 2]> + Sync $(+ ?$unsized)?> Source for $list {
            #[inline]
            fn checked_len(&self) -> Result<usize> {
                Ok(self.flat_items().len())
            }

            #[inline(always)]
            fn batch<'a>(
                &'a self,
                _: Option<KeySlice>,
                cursor: &mut Cursor,
                len: usize,
                _: &'a mut Staging,
            ) -> Option<Batch<'a>> {
                let ($this, pairs) = (self, &self.flat_items()[cursor.position..][..len]);
                Some(Batch::Interleaved(Column::new(pairs.as_flattened(), $base)))
            }

            #[inline(always)]
            fn decide_short(&self, view: View, pairs: Range<usize>) -> Option<u64> {
                let $this = self;
                word_of(self.flat_items()[pairs].iter(), #[inline(always)] |pair| test(view, pair, $base))
            }

            fn written(&self, position: usize) -> [i128; 2] {
                self.flat_items()[position].map(I::exact)
            }
        }

        impl<I: Index, A: Array<Item = [I; 2]> + Sync $(+ ?$unsized)?> FlatPairs for $list {
            type Item = [I; 2];

            #[inline]
            fn flat_items(&self) -> &[[I; 2]] {
                let $this = self;
                $pairs.items()
            }

            #[inline(always)]
            fn filter_short(&self, view: View, out: Target<[I; 2]>) -> Option<usize> {
                let $this = self;
                Appender::extend_filtered([out.appender()], [self.flat_items()], #[inline(always)] |[pair]| test(view, pair, $base))
            }
        }

        impl<I: Index, A: ArrayMut<Item = [I; 2]> $(+ ?$unsized)?> Retain for $list {
            fn retain_selected(&mut self, selection: Selection) {
                let $this = self;
                retain_items(&mut $pairs, selection);
            }
        }
    };
}

interleaved!(Interleaved<A>, |list| list.pairs, list.base);
interleaved!(A where A: ?Sized, |_array| *_array, 0);

#[inline(always)]
fn test<I: Index>(view: View, pair: &[I; 2], base: u32) -> Option<bool> {
    let shape = |index| read_once::<I>(index).shape(base, NO_FLAGS) as usize;
    view.test(shape(&pair[0]), shape(&pair[1]))
}
