//! How the bits of a key are shared out.

use std::hint::select_unpredictable;

/// A class number is one byte.
pub(crate) const MAX_CLASSES: usize = 256;
/// One byte shuffle indexes this many classes.
pub(crate) const SHUFFLE_CLASSES: usize = 16;

/// From its lowest bit, a key holds the class number, the group number, and perhaps a bit for whether
/// the shape [`joins`](crate::rule::class::joins) its group. Group number 0 is no group.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Format {
    /// A key has `1 << shift` bytes: 1, 2 or 4.
    pub shift: u32,
    pub class_mask: u32,
    pub group_mask: u32,
    /// The key's highest bit, or 0 in a table where no shape joins its group.
    pub join_mask: u32,
}

/// What a format must have room for.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Needs {
    pub bits: u32,
    pub classes: usize,
    /// The groups other than 0.
    pub groups: usize,
    pub joins: bool,
}

impl Needs {
    /// Four bytes, whose highest bit says whether a shape joins its group.
    pub const BESIDE_RECORDS: Self = Self {
        bits: 32,
        classes: 1,
        groups: 0,
        joins: true,
    };
}

/// The fields of a key.
#[derive(Clone, Copy)]
pub(super) struct Fields {
    pub class: u32,
    pub group: u32,
    pub joins: bool,
}

impl Format {
    /// The narrowest format that meets `needs`, if any does.
    pub(super) fn fitting(needs: Needs) -> Option<Self> {
        let class_bits = bits_to_count(needs.classes);
        let used = class_bits + bits_to_count(needs.groups + 1) + u32::from(needs.joins);
        let bits = [8, 16, 32]
            .into_iter()
            .find(|&bits| bits >= used.max(needs.bits) && needs.classes <= MAX_CLASSES)?;
        // Headroom for both, so that the next new class or group rarely needs another format.
        let class_bits = (class_bits + (bits - used).div_ceil(2)).min(MAX_CLASSES.ilog2());
        let class_mask = (1 << class_bits) - 1;
        let join_mask = u32::from(needs.joins) << (bits - 1);
        Some(Self {
            shift: (bits / 8).ilog2(),
            class_mask,
            group_mask: u32::MAX >> (32 - bits) & !class_mask & !join_mask,
            join_mask,
        })
    }

    pub fn bits(self) -> u32 {
        8 << self.shift
    }

    #[inline]
    pub(super) fn holds(self, fields: Fields) -> bool {
        fields.class <= self.class_mask
            && fields.group <= self.group_mask >> self.class_bits()
            && (!fields.joins || self.join_mask != 0)
    }

    /// The key of fields that it [`holds`](Self::holds).
    #[inline]
    pub(super) fn pack(self, fields: Fields) -> u32 {
        fields.class
            | fields.group << self.class_bits()
            | (u32::from(fields.joins) * self.join_mask)
    }

    #[inline]
    pub(super) fn unpack(self, key: u32) -> Fields {
        Fields {
            class: self.class(key),
            group: (key & self.group_mask) >> self.class_bits(),
            joins: key & self.join_mask != 0,
        }
    }

    #[inline(always)]
    pub fn class(self, key: u32) -> u32 {
        key & self.class_mask
    }

    /// The verdict on two keys, given that of their classes.
    #[inline(always)]
    pub fn decide(self, a: u32, b: u32, classes_meet: bool) -> bool {
        self.in_group(a, b, (a | b) & self.join_mask, classes_meet.into()) != 0
    }

    /// `verdicts`, unless two keys share a group. Then every bit says whether either joins it.
    #[inline(always)]
    pub fn overrule(self, a: u32, b: u32, verdicts: u64) -> u64 {
        let joins = u64::from((a | b) & self.join_mask != 0).wrapping_neg();
        self.in_group(a, b, joins, verdicts)
    }

    /// `shared` if two keys share a group.
    #[inline(always)]
    fn in_group<T: Copy>(self, a: u32, b: u32, shared: T, otherwise: T) -> T {
        let if_alike = select_unpredictable(a & self.group_mask == 0, otherwise, shared);
        select_unpredictable((a ^ b) & self.group_mask == 0, if_alike, otherwise)
    }

    /// Orders tables by speed: the lower, the faster.
    pub(super) fn cost(self, classes: usize) -> (usize, u32) {
        let classes = classes.max(SHUFFLE_CLASSES);
        (classes.next_power_of_two().min(128), self.shift)
    }

    #[inline]
    fn class_bits(self) -> u32 {
        self.class_mask.trailing_ones()
    }
}

/// The bits that hold each of `0..count`.
fn bits_to_count(count: usize) -> u32 {
    count.next_power_of_two().ilog2()
}
