//! The containers that callers may hand over, and writing results into them.

use std::mem::MaybeUninit;

use bytemuck::Pod;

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

impl<T: Pod> Appender<'_, T> {
    /// Lets `write` add `count` items. It is given all the room there is, which may be more.
    ///
    /// # Safety
    /// `write` must initialise the first `count` items, and store nothing uninitialised.
    #[inline(always)]
    pub unsafe fn append(&mut self, count: usize, write: impl FnOnce(&mut [MaybeUninit<T>])) {
        let (start, end) = (self.len, self.len + count);
        match &mut self.target {
            Target::Vec(vec) => {
                vec.reserve(count);
                write(vec.spare_capacity_mut());
                // SAFETY: `write` has initialised the new items.
                unsafe { vec.set_len(end) };
            }
            Target::Slice(slice) if end <= slice.len() => {
                let room = std::ptr::from_mut(&mut slice[start..]) as *mut [MaybeUninit<T>];
                // SAFETY: the layouts are the same, and `write` leaves every item initialised.
                write(unsafe { &mut *room });
            }
            Target::Slice(_) => {}
        }
        self.len = end;
    }

    /// The number of items, if they all fitted.
    pub fn finish(self) -> Result<usize> {
        self.target.check_room(self.len).map(|()| self.len)
    }
}
