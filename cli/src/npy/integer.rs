//! The integer types of `.npy`, converted a block at a time.

use std::fmt;

use anyhow::{Result, bail};
use npyz::NpyHeader;

/// An integer type of 1, 2, 4 or 8 bytes, in either byte order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Integer {
    size: usize,
    signed: bool,
    big_endian: bool,
}

impl Integer {
    pub const U32: Self = Self {
        size: 4,
        signed: false,
        big_endian: false,
    };
    pub const I64: Self = Self {
        size: 8,
        signed: true,
        big_endian: false,
    };

    /// The type of an array's elements.
    pub fn of(header: &NpyHeader) -> Result<Self> {
        let descr = super::header::descr(header);
        match *descr.as_bytes() {
            [
                order,
                kind @ (b'i' | b'u'),
                size @ (b'1' | b'2' | b'4' | b'8'),
            ] => Ok(Self {
                size: (size - b'0').into(),
                signed: kind == b'i',
                big_endian: order == b'>',
            }),
            // The type that NumPy gives an empty list.
            _ if descr == "<f8" && header.len() == 0 => Ok(Self::I64),
            _ => bail!(
                "the array's type is `{descr}`, but pairs need integers; convert them with `astype(\"int64\")`"
            ),
        }
    }

    pub fn size(self) -> usize {
        self.size
    }

    /// The element that `bytes` starts with.
    pub fn value(self, bytes: &[u8]) -> i128 {
        let (bytes, append) = (bytes[..self.size].iter(), |value, &byte| {
            value << 8 | i128::from(byte)
        });
        let value = if self.big_endian {
            bytes.fold(0, append)
        } else {
            bytes.rfold(0, append)
        };
        let bits = 8 * self.size;
        if self.signed && value >> (bits - 1) == 1 {
            value - (1 << bits)
        } else {
            value
        }
    }

    /// Converts `bytes` to `indices`, unless one is negative or too wide.
    pub fn decode_indices(self, bytes: &[u8], indices: &mut [u32]) -> bool {
        let most = if self.signed {
            u64::MAX >> (65 - 8 * self.size)
        } else {
            u64::MAX
        };
        let most = most.min(u32::MAX.into());
        match (self.size, self.big_endian) {
            (1, _) => decode(bytes, indices, most, |[byte]| byte.into()),
            (2, false) => decode(bytes, indices, most, |bytes| {
                u16::from_le_bytes(bytes).into()
            }),
            (2, true) => decode(bytes, indices, most, |bytes| {
                u16::from_be_bytes(bytes).into()
            }),
            (4, false) => decode(bytes, indices, most, |bytes| {
                u32::from_le_bytes(bytes).into()
            }),
            (4, true) => decode(bytes, indices, most, |bytes| {
                u32::from_be_bytes(bytes).into()
            }),
            (_, false) => decode(bytes, indices, most, u64::from_le_bytes),
            (_, true) => decode(bytes, indices, most, u64::from_be_bytes),
        }
    }

    /// Appends `values`, which must fit this type, to `bytes`.
    pub fn encode(self, values: impl ExactSizeIterator<Item = u64>, bytes: &mut Vec<u8>) {
        match self.size {
            1 => encode::<1>(values, self.big_endian, bytes),
            2 => encode::<2>(values, self.big_endian, bytes),
            4 => encode::<4>(values, self.big_endian, bytes),
            _ => encode::<8>(values, self.big_endian, bytes),
        }
    }
}

/// `most` is one less than a power of two, so the union of all values shows whether any is above it.
fn decode<const N: usize>(
    bytes: &[u8],
    indices: &mut [u32],
    most: u64,
    value: impl Fn([u8; N]) -> u64,
) -> bool {
    let mut union = 0;
    for (index, &element) in indices.iter_mut().zip(bytes.as_chunks().0) {
        let value = value(element);
        union |= value;
        *index = value as u32;
    }
    union <= most
}

fn encode<const N: usize>(
    values: impl ExactSizeIterator<Item = u64>,
    big_endian: bool,
    bytes: &mut Vec<u8>,
) {
    let start = bytes.len();
    bytes.resize(start + N * values.len(), 0);
    let elements = bytes[start..].as_chunks_mut::<N>().0;
    for (element, value) in elements.iter_mut().zip(values) {
        element.copy_from_slice(&value.to_le_bytes()[..N]);
    }
    if big_endian {
        elements.iter_mut().for_each(|element| element.reverse());
    }
}

impl fmt::Display for Integer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let order = match (self.size, self.big_endian) {
            (1, _) => '|',
            (_, false) => '<',
            (_, true) => '>',
        };
        write!(
            f,
            "{order}{}{}",
            if self.signed { 'i' } else { 'u' },
            self.size
        )
    }
}
