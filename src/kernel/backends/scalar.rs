//! One pair at a time. It doubles as the plainest statement of what each operation means.

use std::mem::MaybeUninit;

use crate::kernel::Job;
use crate::kernel::lanes::{Compress, Key, Lanes, Lot, Side, Word};
use crate::keys::verdicts::Plane;

pub(super) fn is_available() -> bool {
    true
}

#[inline(never)]
pub(super) fn run<J: Job>(job: J) -> J::Output {
    job.run::<Scalar>()
}

struct Scalar;

impl Compress for Scalar {}

impl Lanes for Scalar {
    const WIDTH: usize = 1;
    const HAS_WINDOWS: bool = false;

    type Keys = u32;
    type Bytes = u8;

    #[inline(always)]
    fn any_past(words: &[Word], shapes: u32, copy: Option<&mut [Word]>) -> bool {
        let words = copy.map_or(words, |copy| {
            copy[..words.len()].copy_from_slice(words);
            &copy[..words.len()]
        });
        let indices = words.as_flattened().as_flattened();
        indices
            .iter()
            .fold(false, |found, &index| found | (index >= shapes))
    }

    #[inline(always)]
    fn creeps(_: &[[u32; 2]], _: Side) -> bool {
        false
    }

    #[inline(always)]
    fn look_up<K: Key>(lane: &[K], lot: Lot) -> [u32; 2] {
        lot.both(lane, 0).map(|&key| key.into())
    }

    #[inline(always)]
    fn look_up_twos(lane: &[[u32; 2]], lot: Lot) -> [[u32; 2]; 2] {
        lot.both(lane, 0).map(|&keys| keys)
    }

    #[inline(always)]
    fn xor(a: u32, b: u32) -> u32 {
        a ^ b
    }

    #[inline(always)]
    fn lacks<K: Key>(key: u32, bits: u32) -> u64 {
        (key & bits == 0).into()
    }

    #[inline(always)]
    fn lack_bytes<K: Key>(key: u32, bits: u32) -> u8 {
        u8::from(key & bits == 0) * u8::MAX
    }

    #[inline(always)]
    fn low_bytes<K: Key>(key: u32, bits: u8) -> u8 {
        key as u8 & bits
    }

    #[inline(always)]
    fn in_bit_rows(planes: &[Plane], a: u8, b: u8, same_group: u8) -> u64 {
        let (plane, a) = (&planes[usize::from(b / 8)], usize::from(a));
        ((plane.apart[a] ^ plane.flips[a] & same_group) >> (b % 8)).into()
    }

    #[inline(always)]
    fn write_places(a: u8, b: u8, places: &mut [MaybeUninit<u16>]) {
        places[0].write(u16::from_ne_bytes([b, a]));
    }

    #[inline(always)]
    fn read_places(entry: impl Fn(usize) -> u16) -> u32 {
        entry(0).into()
    }

    #[inline(always)]
    fn is_among<'a>(value_and_list: impl Fn(usize) -> (u32, &'a [u32; 8])) -> u64 {
        let (value, list) = value_and_list(0);
        list.iter()
            .fold(0, |found, &item| found | u64::from(item == value))
    }

    #[inline(always)]
    fn consents<'a>(records: impl Fn(usize) -> [&'a [u64; 2]; 2]) -> [u64; 2] {
        let [[category_a, mask_a], [category_b, mask_b]] = records(0);
        [
            (mask_a & category_b != 0).into(),
            (mask_b & category_a != 0).into(),
        ]
    }
}
