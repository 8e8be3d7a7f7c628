//! The containers that callers may hand over, and writing results into them.

use std::mem::MaybeUninit;

use bytemuck::Pod;

use crate::error::reserve;
use crate::kernel::{Move, Selection};
use crate::{Error, Result};

/// A slice, an array or a `Vec`, or a reference to one. This trait is sealed.
pub trait Array: sealed::Seal {
    /// The type of its elements.
    type Item;

    #[doc(hidden)]
    fn items(&self) -> &[Self::Item];
}

/// An [`Array`] that can be written to. This trait is sealed.
///
/// A `Vec` ends up holding exactly the result. A slice or an array holds it at its front, and what
/// follows is unspecified; it need be no longer than the result.
pub trait ArrayMut: Array {
    #[doc(hidden)]
    fn target(&mut self) -> Target<'_, Self::Item>;

    /// Forgets all but the first `len` items, where the container can.
    #[doc(hidden)]
    fn shorten(&mut self, len: usize) {
        if let Target::Vec(vec) = self.target() {
            vec.truncate(len);
        }
    }
}

mod sealed {
    pub trait Seal {}
}

macro_rules! array {
    ($([$($generics:tt)*] $type:ty, $item:ty, |$this:ident| $items:expr;)*) => {$(
        impl<$($generics)*> sealed::Seal for $type {}

        impl<$($generics)*> Array for $type {
            type Item = $item;

            #[inline(always)]
            fn items(&self) -> &[$item] {
                let $this = self;
                $items
            }
        }
    )*};
}

array! {
    [T] [T], T, |slice| slice;
    [T, const N: usize] [T; N], T, |array| array;
    [T] Vec<T>, T, |vec| vec;
    [A: Array + ?Sized] &A, A::Item, |reference| (**reference).items();
    [A: Array + ?Sized] &mut A, A::Item, |reference| (**reference).items();
}

impl<T> ArrayMut for [T] {
    fn target(&mut self) -> Target<'_, T> {
        Target::Slice(self)
    }
}

impl<T, const N: usize> ArrayMut for [T; N] {
    fn target(&mut self) -> Target<'_, T> {
        Target::Slice(self)
    }
}

impl<T> ArrayMut for Vec<T> {
    fn target(&mut self) -> Target<'_, T> {
        Target::Vec(self)
    }
}

impl<A: ArrayMut + ?Sized> ArrayMut for &mut A {
    fn target(&mut self) -> Target<'_, A::Item> {
        (**self).target()
    }
}

/// Any [`ArrayMut`], so that code which writes is compiled once for all of them.
pub enum Target<'a, T> {
    Vec(&'a mut Vec<T>),
    Slice(&'a mut [T]),
}

impl<'a, T> Target<'a, T> {
    /// The items that it holds now.
    #[inline(always)]
    pub fn into_items(self) -> &'a mut [T] {
        match self {
            Self::Vec(vec) => vec,
            Self::Slice(slice) => slice,
        }
    }

    /// An error unless it can take `needed` items.
    pub fn check_room(&self, needed: usize) -> Result<()> {
        match self {
            Self::Slice(slice) if slice.len() < needed => Err(Error::OutputTooSmall {
                field: "the output",
                needed,
                capacity: slice.len(),
            }),
            _ => Ok(()),
        }
    }
}

impl<'a, T: Pod> Target<'a, T> {
    /// Exactly `len` items, of any value, for the caller to overwrite.
    pub fn sized(self, len: usize) -> Result<&'a mut [T]> {
        self.check_room(len)?;
        Ok(match self {
            Self::Vec(vec) => {
                vec.resize(len, T::zeroed());
                vec
            }
            Self::Slice(slice) => &mut slice[..len],
        })
    }

    /// Starts to replace its contents, piece by piece.
    #[inline(always)]
    pub fn appender(mut self) -> Appender<'a, T> {
        if let Self::Vec(vec) = &mut self {
            vec.clear();
        }
        Appender {
            target: self,
            len: 0,
        }
    }
}

/// Fills a [`Target`] without clearing its memory first. Once a slice is full it only counts, so
/// that the error can say how much was needed.
pub struct Appender<'a, T> {
    target: Target<'a, T>,
    len: usize,
}

impl<'a, T> Appender<'a, T> {
    /// Adds to what `vec` holds.
    #[inline(always)]
    pub fn after(vec: &'a mut Vec<T>) -> Self {
        Self {
            len: vec.len(),
            target: Target::Vec(vec),
        }
    }
}

impl<T: Pod> Appender<'_, T> {
    /// Adds one item, unless the system refuses the memory.
    #[inline]
    pub fn push(&mut self, item: T) -> Result<()> {
        match &mut self.target {
            Target::Vec(vec) => {
                reserve(vec, self.len + 1, "the output")?;
                vec.push(item);
            }
            Target::Slice(slice) => slice
                .get_mut(self.len)
                .into_iter()
                .for_each(|slot| *slot = item),
        }
        self.len += 1;
        Ok(())
    }

    /// The items so far, whether or not they have fitted.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Adds the kept items of `values`, which has `width` for each.
    #[inline]
    pub fn extend(&mut self, selection: Selection, values: &[T], width: usize) {
        let (values, len) = (&values[..selection.len * width], selection.kept * width);
        Self::extend_by(
            std::array::from_mut(self),
            [values],
            width,
            len,
            |[items]| {
                selection.apply(items);
                Some(selection.kept)
            },
        );
    }

    /// Adds to each output the items that `run` keeps of its column, and returns their number as `run`
    /// does. They are at most `len` values.
    #[inline(always)]
    pub fn extend_by<const N: usize>(
        outs: &mut [Self; N],
        columns: [&[T]; N],
        width: usize,
        len: usize,
        run: impl FnOnce(&mut [Move; N]) -> Option<usize>,
    ) -> Option<usize> {
        // SAFETY: a `Move` stores only initialised items.
        let rooms = outs.each_mut().map(|out| unsafe { out.room(len) });
        let spans = rooms
            .each_ref()
            .map(|room| (room.as_ptr().addr(), room.len() / width));
        let mut columns = columns.into_iter();
        let mut moves =
            rooms.map(|room| Move::copy(columns.next().unwrap_or_default(), width, room));
        let kept = run(&mut moves)?;
        let filled = moves.map(|items| items.filled());
        for ((out, filled), (start, room)) in outs.iter_mut().zip(filled).zip(spans) {
            let is_vec = matches!(out.target, Target::Vec(_));
            let items = if is_vec { kept } else { kept.min(room) };
            assert!(filled.addr() == start && filled.len() == items * width * size_of::<T>());
            // SAFETY: that much of its room has been filled.
            unsafe { out.advance(kept * width) };
        }
        Some(kept)
    }

    /// Adds to each output the items of its column that `keeps`, and returns their number. It gives up with `None` if
    /// that does, or if a slice could not hold them all.
    #[inline(always)]
    pub fn extend_filtered<const N: usize>(
        mut outs: [Self; N],
        columns: [&[T]; N],
        keeps: impl Fn([&T; N]) -> Option<bool>,
    ) -> Option<usize> {
        let (len, mut kept) = (columns[0].len(), 0);
        let mut rooms = [std::ptr::null_mut::<MaybeUninit<T>>(); N];
        // SAFETY: each column and each room has `len` items. Only items are stored. `kept` is at most the
        // position of the item at hand, and each place below it has been written.
        unsafe {
            for nth in 0..N {
                columns[nth].get(..len)?;
                rooms[nth] = outs[nth].room(len).get_mut(..len)?.as_mut_ptr();
            }
            for position in 0..len {
                let items = columns.map(
                    #[inline(always)]
                    |column| column.get_unchecked(position),
                );
                let is_kept = keeps(items)?;
                for nth in 0..N {
                    (*rooms[nth].add(kept)).write(*items[nth]);
                }
                kept += usize::from(is_kept);
            }
            outs.iter_mut().for_each(|out| out.advance(kept));
        }
        Some(kept)
    }

    /// Adds all of `items`.
    pub fn extend_from_slice(&mut self, items: &[T]) {
        match &mut self.target {
            Target::Vec(vec) => vec.extend_from_slice(items),
            Target::Slice(slice) => {
                if let Some(room) = slice.get_mut(self.len..self.len + items.len()) {
                    room.copy_from_slice(items);
                }
            }
        }
        self.len += items.len();
    }

    /// All the room after the items so far. A `Vec` has at least `len`.
    ///
    /// # Safety
    /// Nothing uninitialised may be stored in it.
    #[inline(always)]
    pub unsafe fn room(&mut self, len: usize) -> &mut [MaybeUninit<T>] {
        match &mut self.target {
            Target::Vec(vec) => {
                vec.reserve(len);
                vec.spare_capacity_mut()
            }
            Target::Slice(slice) => {
                let rest = slice.get_mut(self.len..).unwrap_or_default();
                // SAFETY: the layouts are the same, and the caller leaves every item initialised.
                unsafe { &mut *(std::ptr::from_mut(rest) as *mut [MaybeUninit<T>]) }
            }
        }
    }

    /// Counts `len` more items.
    ///
    /// # Safety
    /// For a `Vec`, they must have been written to the front of its [`room`](Self::room).
    #[inline(always)]
    pub unsafe fn advance(&mut self, len: usize) {
        self.len += len;
        if let Target::Vec(vec) = &mut self.target {
            // SAFETY: the caller has initialised the new items.
            unsafe { vec.set_len(self.len) };
        }
    }

    /// The number of items, if they all fitted.
    pub fn finish(self) -> Result<usize> {
        self.target.check_room(self.len).map(|()| self.len)
    }
}
