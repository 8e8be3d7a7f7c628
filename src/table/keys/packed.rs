//! The keys themselves, and the scalar look-up in them.

use super::format::Format;
use crate::arch::hint::read_once;

/// One little-endian key for each shape.
#[derive(Clone)]
pub(crate) struct Packed {
    bytes: Vec<u8>,
    format: Format,
}

impl Packed {
    pub(super) fn new(format: Format, keys: impl ExactSizeIterator<Item = u32>) -> Self {
        fn write<const W: usize>(bytes: &mut [u8], keys: impl Iterator<Item = u32>) {
            for (slot, key) in bytes.as_chunks_mut::<W>().0.iter_mut().zip(keys) {
                slot.copy_from_slice(&key.to_le_bytes()[..W]);
            }
        }
        let mut bytes = vec![0; keys.len() << format.shift];
        match format.shift {
            0 => write::<1>(&mut bytes, keys),
            1 => write::<2>(&mut bytes, keys),
            _ => write::<4>(&mut bytes, keys),
        }
        Self { bytes, format }
    }

    /// Replaces the key at `index`, or appends one if that is the length.
    pub(super) fn put(&mut self, index: usize, key: u32) {
        let shift = self.format.shift;
        if index == self.slice().len() {
            self.bytes.resize(self.bytes.len() + (1 << shift), 0);
        }
        for byte in 0..1 << shift {
            self.bytes[(index << shift) + byte] = key.to_le_bytes()[byte];
        }
    }

    /// [`Format::shift`], where the compiler cannot tell that it stays the same.
    #[inline(always)]
    pub fn read_shift(&self) -> u32 {
        read_once(&self.format.shift)
    }

    #[inline(always)]
    pub fn slice(&self) -> KeySlice<'_> {
        KeySlice {
            bytes: &self.bytes,
            format: self.format,
        }
    }
}

/// Borrowed [`Packed`] keys.
#[derive(Clone, Copy)]
pub struct KeySlice<'a> {
    bytes: &'a [u8],
    pub(in crate::table) format: Format,
}

impl<'a> KeySlice<'a> {
    #[inline(always)]
    pub fn len(self) -> usize {
        self.bytes.len() >> self.format.shift
    }

    #[inline(always)]
    pub(crate) fn format(self) -> Format {
        self.format
    }

    /// The keys, if `W` is their width.
    #[inline(always)]
    pub fn of_width<const W: usize>(self) -> &'a [[u8; W]] {
        self.bytes.as_chunks().0
    }

    /// The key of a shape.
    #[inline(always)]
    pub fn get(self, index: usize) -> Option<u32> {
        match self.format.shift {
            0 => load::<1>(self.of_width(), index),
            1 => load::<2>(self.of_width(), index),
            _ => load::<4>(self.of_width(), index),
        }
    }

    /// The keys of two shapes, with one branch on the width.
    #[inline(always)]
    pub(crate) fn get_both(self, a: usize, b: usize) -> Option<[u32; 2]> {
        Some(match self.format.shift {
            2 => [
                load::<4>(self.of_width(), a)?,
                load::<4>(self.of_width(), b)?,
            ],
            1 => [
                load::<2>(self.of_width(), a)?,
                load::<2>(self.of_width(), b)?,
            ],
            _ => [
                load::<1>(self.of_width(), a)?,
                load::<1>(self.of_width(), b)?,
            ],
        })
    }
}

/// The key of a shape among keys of `W` bytes.
#[inline(always)]
pub(crate) fn load<const W: usize>(keys: &[[u8; W]], index: usize) -> Option<u32> {
    let mut key = [0; 4];
    key[..W].copy_from_slice(keys.get(index)?);
    Some(u32::from_le_bytes(key))
}
