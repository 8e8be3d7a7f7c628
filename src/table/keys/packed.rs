//! The keys themselves, and the scalar look-up in them.

use super::format::Format;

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
    format: Format,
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

    /// The key of a shape, if `W` is their width.
    #[inline(always)]
    pub fn load<const W: usize>(self, index: usize) -> Option<u32> {
        let mut key = [0; 4];
        key[..W].copy_from_slice(self.of_width::<W>().get(index)?);
        Some(u32::from_le_bytes(key))
    }

    /// The key of a shape.
    #[inline(always)]
    pub fn get(self, index: usize) -> Option<u32> {
        match self.format.shift {
            0 => self.load::<1>(index),
            1 => self.load::<2>(index),
            _ => self.load::<4>(index),
        }
    }
}
