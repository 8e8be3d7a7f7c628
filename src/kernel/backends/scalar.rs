//! One pair at a time. It doubles as the plainest statement of what each operation means.

use crate::kernel::Job;
use crate::kernel::lanes::{Compress, Key, Lanes};
use crate::keys::verdicts::{BitRows, MAX_CLASSES};

#[inline(never)]
pub(super) fn run<J: Job>(job: J) -> J::Output {
    job.run::<Scalar>()
}

struct Scalar;

impl Compress for Scalar {}

impl Lanes for Scalar {
    const WIDTH: usize = 1;
    const HAS_SHUFFLE: bool = false;

    type Keys = u32;
    type Bytes = u8;

    #[inline(always)]
    fn gather<K: Key>(key: impl Fn(usize) -> K) -> u32 {
        key(0).into()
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
    fn low_bytes<K: Key>(key: u32, bits: u8) -> u8 {
        key as u8 & bits
    }

    #[inline(always)]
    fn in_bit_rows(rows: &BitRows, a: u8, b: u8) -> u64 {
        (rows[usize::from(b / 8)][usize::from(a)] >> (b % 8)).into()
    }

    #[inline(always)]
    unsafe fn entries(matrix: &[[u8; MAX_CLASSES]], a: u8, b: u8) -> u32 {
        matrix[usize::from(a)][usize::from(b)].into()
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
