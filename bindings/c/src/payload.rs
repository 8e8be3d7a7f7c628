//! Applying a bitmask to items of any size.

use std::ffi::c_void;

use bytemuck::Pod;
use pairsieve::{Error, Sieve};

use crate::caller::{Caller, serve};
use crate::status::{Result, Status, fail};

struct Payload {
    words: *const u64,
    words_len: u64,
    items: *mut c_void,
    len: u64,
    item_size: u64,
    /// Its start and its capacity; `None` to work in place.
    out: Option<(*mut c_void, u64)>,
}

impl Payload {
    /// Moves the items as runs of the widest integer that their size and addresses allow.
    fn compact(&self, caller: &mut Caller, sieve: *mut Sieve) -> Result<usize> {
        if self.item_size == 0 {
            fail!(BAD_ARGUMENT, "`item_size` is 0");
        }
        let addresses = self.items.addr() | self.out.map_or(0, |(out, _)| out.addr());
        let compact = match (self.item_size | addresses as u64).trailing_zeros() {
            0 => Self::compact_as::<u8>,
            1 => Self::compact_as::<u16>,
            2 => Self::compact_as::<u32>,
            _ => Self::compact_as::<u64>,
        };
        let sieve = caller.get_mut("sieve", sieve)?;
        compact(self, caller, sieve)
    }

    fn compact_as<T: Pod + Send + Sync>(
        &self,
        caller: &mut Caller,
        sieve: &mut Sieve,
    ) -> Result<usize> {
        let words = caller.slice("words", self.words, self.words_len)?;
        let units = self.item_size / size_of::<T>() as u64;
        let (len, width) = (
            self.len.saturating_mul(units),
            usize::try_from(units).unwrap_or(usize::MAX),
        );
        let Some((out, capacity)) = self.out else {
            let items = caller.slice_mut("items", self.items.cast::<T>(), len)?;
            return Ok(sieve.compact_wide(words, items, width)?);
        };
        let items = caller.slice("items", self.items.cast::<T>(), len)?;
        let out = caller.slice_mut("out", out.cast(), capacity.saturating_mul(units))?;
        let mut result = sieve.compact_wide_into(words, items, width, out);
        if let Err(Error::OutputTooSmall {
            needed, capacity, ..
        }) = &mut result
        {
            (*needed, *capacity) = (*needed / width, *capacity / width);
        }
        Ok(result?)
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn pairsieve_compact_into(
    sieve: *mut Sieve,
    words: *const u64,
    words_len: u64,
    items: *const c_void,
    len: u64,
    item_size: u64,
    out: *mut c_void,
    capacity: u64,
    kept: *mut u64,
) -> Status {
    let (items, out) = (items.cast_mut(), Some((out, capacity)));
    let payload = Payload {
        words,
        words_len,
        items,
        len,
        item_size,
        out,
    };
    serve(|caller| caller.count_into("kept", kept, |caller| payload.compact(caller, sieve)))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn pairsieve_compact(
    sieve: *mut Sieve,
    words: *const u64,
    words_len: u64,
    items: *mut c_void,
    len: u64,
    item_size: u64,
    kept: *mut u64,
) -> Status {
    let payload = Payload {
        words,
        words_len,
        items,
        len,
        item_size,
        out: None,
    };
    serve(|caller| caller.count_into("kept", kept, |caller| payload.compact(caller, sieve)))
}
