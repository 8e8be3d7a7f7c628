//! The caller's memory: every pointer that comes from C becomes a reference here.

use std::borrow::Cow;
use std::ffi::{CStr, c_char, c_void};
use std::marker::PhantomData;
use std::mem::MaybeUninit;
use std::slice;

use pairsieve::{Array, Error};

use crate::status::{BAD_ARGUMENT, BAD_POINTER, Failure, Result, Status, fail, status_from};

/// So many loans need no allocation.
const INLINE_LOANS: usize = 16;
/// A struct that claims more than this was not initialised.
const MAX_STRUCT_SIZE: usize = 1024;

/// Runs the body of a C function.
///
/// # Safety
/// Each pointer that `work` gives to its [`Caller`] must be as the header asks: null, misaligned,
/// or valid for its length until the call returns, and not written by another thread meanwhile.
pub(crate) unsafe fn serve<'a>(work: impl FnOnce(&mut Caller<'a>) -> Result<()>) -> Status {
    status_from(|| {
        work(&mut Caller {
            loans: Default::default(),
            lent: 0,
            spilled: Vec::new(),
            call: PhantomData,
        })
    })
}

/// Holds the promise made to [`serve`], and checks the rest of what a reference needs: that it is
/// not null, is aligned, and overlaps no other if either is written.
pub(crate) struct Caller<'a> {
    loans: [Loan; INLINE_LOANS],
    lent: usize,
    spilled: Vec<Loan>,
    call: PhantomData<&'a ()>,
}

#[derive(Clone, Copy, Default)]
struct Loan {
    name: &'static str,
    start: usize,
    end: usize,
    is_written: bool,
}

// A small batch takes well under a microsecond, so the checks are inlined and their messages are not.
impl Loan {
    #[inline(always)]
    fn new<T>(name: &'static str, data: *const T, len: u64, is_written: bool) -> Result<Self> {
        let start = data.addr();
        if data.is_null()
            || !data.is_aligned()
            || len > (isize::MAX as usize / size_of::<T>()) as u64
        {
            return Err(no_array(name, start, len, align_of::<T>()));
        }
        let end = start.saturating_add(len as usize * size_of::<T>());
        Ok(Self {
            name,
            start,
            end,
            is_written,
        })
    }

    #[inline(always)]
    fn clashes_with(&self, other: &Self) -> bool {
        self.start < other.end && other.start < self.end && (self.is_written || other.is_written)
    }
}

#[cold]
fn no_array(name: &str, start: usize, len: u64, align: usize) -> Failure {
    let (status, problem) = match start {
        0 => (BAD_POINTER, "is null".to_owned()),
        _ if !start.is_multiple_of(align) => {
            (BAD_POINTER, format!("is not aligned to {align} bytes"))
        }
        _ => (
            BAD_ARGUMENT,
            format!("has length {len}, which is more than memory can hold"),
        ),
    };
    Failure::new(status, format_args!("`{name}` {problem}"))
}

#[cold]
fn overlap(name: &str, other: &str) -> Failure {
    Failure::new(BAD_POINTER, format_args!("`{name}` overlaps `{other}`"))
}

impl<'a> Caller<'a> {
    #[inline(always)]
    fn lend(&mut self, loan: Loan) -> Result<()> {
        for other in self.loans[..self.lent].iter().chain(&self.spilled) {
            if other.clashes_with(&loan) {
                return Err(overlap(loan.name, other.name));
            }
        }
        match self.loans.get_mut(self.lent) {
            Some(slot) => (*slot, self.lent) = (loan, self.lent + 1),
            None => self.spilled.push(loan),
        }
        Ok(())
    }

    #[inline]
    pub fn slice<T>(&mut self, name: &'static str, data: *const T, len: u64) -> Result<&'a [T]> {
        if len == 0 {
            return Ok(&[]);
        }
        self.lend(Loan::new(name, data, len, false)?)?;
        // SAFETY: the loan was checked, and `serve` was promised the rest.
        Ok(unsafe { slice::from_raw_parts(data, len as usize) })
    }

    #[inline]
    pub fn slice_mut<T>(
        &mut self,
        name: &'static str,
        data: *mut T,
        len: u64,
    ) -> Result<&'a mut [T]> {
        if len == 0 {
            return Ok(&mut []);
        }
        self.lend(Loan::new(name, data, len, true)?)?;
        // SAFETY: the loan was checked, and `serve` was promised the rest.
        Ok(unsafe { slice::from_raw_parts_mut(data, len as usize) })
    }

    #[inline]
    pub fn get<T>(&mut self, name: &'static str, value: *const T) -> Result<&'a T> {
        Ok(&self.slice(name, value, 1)?[0])
    }

    #[inline]
    pub fn get_mut<T>(&mut self, name: &'static str, value: *mut T) -> Result<&'a mut T> {
        Ok(&mut self.slice_mut(name, value, 1)?[0])
    }

    /// The place of a result.
    #[inline]
    pub fn out<T>(&mut self, name: &'static str, place: *mut T) -> Result<&'a mut MaybeUninit<T>> {
        self.get_mut(name, place.cast())
    }

    /// Gives `place` the count that `work` returns, or the capacity for lack of which it failed.
    #[inline]
    pub fn count_into(
        &mut self,
        name: &'static str,
        place: *mut u64,
        work: impl FnOnce(&mut Self) -> Result<usize>,
    ) -> Result<()> {
        let place = self.out(name, place)?;
        let result = work(self);
        if let Ok(count) | Err(Failure::Library(Error::OutputTooSmall { needed: count, .. })) =
            result
        {
            place.write(count as u64);
        }
        result.map(drop)
    }

    /// Lets `read` copy what it needs from an array. It makes no loan, as the borrow ends
    /// before the call writes anything.
    #[inline]
    pub fn inspect<T, R>(
        &self,
        name: &'static str,
        data: *const T,
        len: u64,
        read: impl FnOnce(&[T]) -> R,
    ) -> Result<R> {
        if len == 0 {
            return Ok(read(&[]));
        }
        Loan::new(name, data, len, false)?;
        // SAFETY: the array was checked, `serve` was promised the rest, and nothing writes meanwhile.
        Ok(read(unsafe { slice::from_raw_parts(data, len as usize) }))
    }

    /// A copy of a struct of numbers and pointers that starts with its size. A newer header's
    /// fields are accepted while they are zero.
    #[inline]
    pub fn sized_struct<T: Copy>(&self, name: &'static str, value: *const T) -> Result<T> {
        self.grown_struct(name, value, size_of::<T>())
    }

    /// The same for a struct that once had only `oldest` bytes. What an older header lacks is zero.
    #[inline]
    pub fn grown_struct<T: Copy>(
        &self,
        name: &'static str,
        value: *const T,
        oldest: usize,
    ) -> Result<T> {
        let known = size_of::<T>();
        let size = self.inspect(name, value.cast::<u32>(), 1, |size| size[0] as usize)?;
        if size == oldest && size < known {
            let mut copy = MaybeUninit::<T>::zeroed();
            // SAFETY: `size` bytes fit the copy, and any bits are valid numbers and pointers.
            return self.inspect(
                name,
                value.cast::<MaybeUninit<u8>>(),
                size as u64,
                |bytes| unsafe {
                    bytes
                        .as_ptr()
                        .copy_to_nonoverlapping(copy.as_mut_ptr().cast(), size);
                    copy.assume_init()
                },
            );
        }
        if !(known..=MAX_STRUCT_SIZE).contains(&size) {
            fail!(
                BAD_ARGUMENT,
                "`{name}.size` is {size}; set it to the struct's sizeof, {known}"
            );
        }
        let newer = value.wrapping_add(1).cast::<u8>();
        if self.inspect(name, newer, (size - known) as u64, |bytes| {
            bytes.iter().any(|&byte| byte != 0)
        })? {
            fail!(
                BAD_ARGUMENT,
                "`{name}` sets a field that needs a newer library"
            );
        }
        self.inspect(name, value, 1, |value| value[0])
    }

    pub fn text(&self, name: &'static str, text: *const c_char) -> Result<Cow<'a, str>> {
        Loan::new(name, text, 1, false)?;
        // SAFETY: it is not null, and `serve` was promised a C string.
        Ok(unsafe { CStr::from_ptr(text) }.to_string_lossy())
    }
}

/// Frees a handle.
///
/// # Safety
/// It must be null, or come from `Box::into_raw` and be in use nowhere.
pub(crate) unsafe fn free<T>(handle: *mut T) {
    if !handle.is_null() {
        // SAFETY: promised by the caller.
        drop(unsafe { Box::from_raw(handle) });
    }
}

/// How a call borrows the arrays of a pair list.
pub(crate) trait Access {
    type Slice<'a, T: Sync + 'a>: Array<Item = T> + Sync;

    fn slice<'a, T: Sync + 'a>(
        caller: &mut Caller<'a>,
        name: &'static str,
        data: *const c_void,
        len: u64,
    ) -> Result<Self::Slice<'a, T>>;
}

pub(crate) struct ReadOnly;
pub(crate) struct InPlace;

impl Access for ReadOnly {
    type Slice<'a, T: Sync + 'a> = &'a [T];

    fn slice<'a, T: Sync + 'a>(
        caller: &mut Caller<'a>,
        name: &'static str,
        data: *const c_void,
        len: u64,
    ) -> Result<&'a [T]> {
        caller.slice(name, data.cast(), len)
    }
}

impl Access for InPlace {
    type Slice<'a, T: Sync + 'a> = &'a mut [T];

    fn slice<'a, T: Sync + 'a>(
        caller: &mut Caller<'a>,
        name: &'static str,
        data: *const c_void,
        len: u64,
    ) -> Result<&'a mut [T]> {
        caller.slice_mut(name, data.cast_mut().cast(), len)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_number_of_loans_is_checked() {
        let mut items = [0_u8; 3 * INLINE_LOANS];
        let (start, len) = (items.as_mut_ptr(), items.len());
        for repeated in 0..=len {
            let work = |caller: &mut Caller| {
                let mut places = (0..len).chain((repeated < len).then_some(repeated));
                places.try_for_each(|k| caller.get_mut("item", start.wrapping_add(k)).map(drop))
            };
            // SAFETY: each pointer is to one of `items`.
            assert_eq!(unsafe { serve(work) } == BAD_POINTER, repeated < len);
        }
    }
}
