//! The stages of packed keys: groups, masks or layers, and static and removed shapes all at once.

use std::mem::MaybeUninit;

use super::stages::{Stage, select};
use crate::kernel::lanes::{Key, Lanes, Lot};
use crate::keys::verdicts::{APART, MAX_CLASSES, Plane, TOGETHER};

/// The keys of a table, and which of their bits hold the class.
#[derive(Clone, Copy)]
pub(super) struct KeyColumn<'a, K> {
    pub keys: &'a [K],
    pub class_mask: u32,
}

impl<K: Key> KeyColumn<'_, K> {
    /// The class of each shape, and a key that is 0 where their groups are equal.
    #[inline(always)]
    fn unpack<L: Lanes>(self, lot: Lot) -> ([L::Bytes; 2], L::Keys) {
        let [a, b] = L::look_up(self.keys, lot);
        let class_mask = self.class_mask as u8;
        (
            [
                L::low_bytes::<K>(a, class_mask),
                L::low_bytes::<K>(b, class_mask),
            ],
            L::xor(a, b),
        )
    }
}

/// So few classes that their verdicts fit in registers.
pub(super) struct FewClasses<'a, K, const PLANES: usize> {
    pub column: KeyColumn<'a, K>,
    pub planes: [Plane; PLANES],
}

impl<K: Key, const PLANES: usize> Stage for FewClasses<'_, K, PLANES> {
    const USES_WINDOWS: bool = true;

    #[inline(always)]
    fn apply<L: Lanes>(&mut self, lot: Lot, _: u64) -> u64 {
        let ([a, b], difference) = self.column.unpack::<L>(lot);
        let same_group = L::lack_bytes::<K>(difference, !self.column.class_mask);
        L::in_bit_rows(&self.planes, a, b, same_group)
    }
}

/// The first of two stages for more classes. It notes each pair's place in the matrix of verdicts,
/// and yields whether the groups are equal. As one stage, in which each load waits for the one
/// before, the two measured 15% slower with AVX2 on Zen 3.
pub(super) struct FindPlaces<'a, K> {
    pub column: KeyColumn<'a, K>,
    pub places: &'a mut [MaybeUninit<u16>],
}

impl<K: Key> Stage for FindPlaces<'_, K> {
    const USES_WINDOWS: bool = true;

    #[inline(always)]
    fn apply<L: Lanes>(&mut self, lot: Lot, _: u64) -> u64 {
        let ([a, b], difference) = self.column.unpack::<L>(lot);
        let (places, later) = std::mem::take(&mut self.places).split_at_mut(L::WIDTH);
        L::write_places(a, b, places);
        self.places = later;
        L::lacks::<K>(difference, !self.column.class_mask)
    }
}

/// The second stage, which loads the verdicts.
pub(super) struct ReadPlaces<'a> {
    matrix: &'a [[u8; MAX_CLASSES]],
    places: &'a [MaybeUninit<u16>],
}

impl<'a> ReadPlaces<'a> {
    /// # Safety
    /// [`FindPlaces`] must have written `places` for the same block on the same backend, and each
    /// class of its keys must be a row of `matrix` other than the last.
    pub unsafe fn new(matrix: &'a [[u8; MAX_CLASSES]], places: &'a [MaybeUninit<u16>]) -> Self {
        Self { matrix, places }
    }
}

impl Stage for ReadPlaces<'_> {
    #[inline(always)]
    fn apply<L: Lanes>(&mut self, _: Lot, same_group: u64) -> u64 {
        let (places, later) = self.places.split_at(L::WIDTH);
        self.places = later;
        let matrix = self.matrix.as_ptr();
        // Two bytes are the narrowest load that every backend can insert into a vector.
        // SAFETY: the place was written, and both its row and the next are in the matrix.
        let entries = L::read_places(
            #[inline(always)]
            |slot| unsafe {
                let place = if L::WIDTH >= 4 {
                    let four =
                        u64::from_le(places.as_ptr().cast::<u64>().add(slot / 4).read_unaligned());
                    usize::from((four >> (slot % 4 * 16)) as u16)
                } else {
                    usize::from(u16::from_le(places[slot].assume_init()))
                };
                u16::from_le(matrix.byte_add(place).cast::<u16>().read_unaligned())
            },
        );
        !select(
            same_group,
            L::lacks::<u16>(entries, TOGETHER.into()),
            L::lacks::<u16>(entries, APART.into()),
        )
    }
}
