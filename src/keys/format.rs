//! How the bits of a key are shared between class and group.

use super::verdicts::{MAX_CLASSES, SHUFFLE_CLASSES};

/// A key is `group << class_bits | class`, in 8, 16 or 32 bits. Group number 0 is no group.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Format {
    pub bits: u32,
    pub class_bits: u32,
}

impl Format {
    /// The narrowest format that can number `classes` and `groups`, if any can.
    pub fn fitting(classes: usize, groups: usize) -> Option<Self> {
        let (class_bits, group_bits) = (bits_to_count(classes), bits_to_count(groups + 1));
        let bits = [8, 16, 32]
            .into_iter()
            .find(|&bits| class_bits + group_bits <= bits)?;
        // Headroom for both, so that the next new class or group rarely needs another format.
        let spare = bits - class_bits - group_bits;
        let class_bits = (class_bits + spare.div_ceil(2)).min(MAX_CLASSES.ilog2());
        (classes <= MAX_CLASSES).then_some(Self { bits, class_bits })
    }

    /// How many classes it can number.
    pub fn classes(self) -> usize {
        1 << self.class_bits
    }

    /// How many groups it can number, group 0 included.
    pub fn groups(self) -> u64 {
        1 << (self.bits - self.class_bits)
    }

    #[inline]
    pub fn holds(self, class: u32, group: u32) -> bool {
        (class as usize) < self.classes() && u64::from(group) < self.groups()
    }

    /// The key of numbers that it [`holds`](Self::holds).
    #[inline]
    pub fn pack(self, class: u32, group: u32) -> u32 {
        group << self.class_bits | class
    }

    /// The class and group numbers of `key`.
    #[inline]
    pub fn unpack(self, key: u32) -> (u32, u32) {
        (key & (self.classes() as u32 - 1), key >> self.class_bits)
    }

    /// Orders tables by speed: the lower, the faster.
    pub fn cost(self, classes: usize) -> (bool, u32) {
        (classes > SHUFFLE_CLASSES, self.bits)
    }
}

/// The bits that hold each of `0..count`.
fn bits_to_count(count: usize) -> u32 {
    count.next_power_of_two().ilog2()
}
