//! [`Lanes`] for any byte vector, so that a backend supplies only single instructions.
//!
//! A vector of N bytes serves N pairs. Wider keys take two or four vectors, which saturating packs
//! narrow to one. Packs work within 16-byte *pieces* and so would shuffle the pairs; the gather
//! undoes that for free by placing each key where the packs will pick it up.

use bytemuck::{Pod, cast};
use wide::{u8x16, u16x8, u32x4};

use super::lanes::{Compress, Key, Lanes};
use crate::keys::verdicts::{BitRows, MAX_CLASSES};

/// The bytes in a piece.
const PIECE: usize = 16;

/// A SIMD register. Each method is one instruction, or a few.
pub(super) trait Vector: Pod + Compress {
    /// Whether [`shuffle`](Self::shuffle) is a real instruction.
    const HAS_SHUFFLE: bool = true;

    fn from_pieces(piece: impl Fn(usize) -> u8x16) -> Self;
    fn splat(word: u32) -> Self;
    fn and(self, other: Self) -> Self;
    fn or(self, other: Self) -> Self;
    fn xor(self, other: Self) -> Self;
    /// In each piece, the `i32`s of both vectors saturated to `i16`.
    fn pack_i32(self, other: Self) -> Self;
    /// In each piece, the `i16`s of both vectors saturated to `i8`.
    fn pack_i16(self, other: Self) -> Self;
    /// In each piece, the `i16`s of both vectors saturated to `u8`.
    fn pack_u16(self, other: Self) -> Self;
    /// In each piece, the bytes of both vectors in turn: those of the low halves, then the high.
    fn interleave(self, other: Self) -> [Self; 2];
    /// In each piece, the two `u64`s exchanged.
    fn swap_halves(self) -> Self;
    /// `table[byte]` for each byte, all being below 16.
    fn shuffle(self, table: &[u8; PIECE]) -> Self;
    /// One bit a byte: whether it is zero.
    fn zero_bytes(self) -> u64;
}

/// The keys of one piece, from pair `first` on.
#[inline(always)]
fn piece<K: Key>(key: &impl Fn(usize) -> K, first: usize) -> u8x16 {
    // Spelt out, because the compiler turns only straight code into inserts from memory.
    macro_rules! keys {
        ($type:ty: $($lane:literal)*) => { [$(key(first + $lane).into() as $type),*] };
    }
    match size_of::<K>() {
        1 => u8x16::from_array(keys!(u8: 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15)),
        2 => cast(u16x8::from_array(keys!(u16: 0 1 2 3 4 5 6 7))),
        _ => cast(u32x4::from_array(keys!(u32: 0 1 2 3))),
    }
}

/// Vector `number` of those that hold one key a pair.
#[inline(always)]
fn key_vector<V: Vector, K: Key>(key: &impl Fn(usize) -> K, number: usize) -> V {
    if number >= size_of::<K>() {
        return V::zeroed();
    }
    V::from_pieces(
        #[inline(always)]
        |index| piece(key, index * PIECE + number * PIECE / size_of::<K>()),
    )
}

/// The `bits` of each key in one byte. `pack` takes the last step, from 16 bits to 8.
#[inline(always)]
fn narrow<V: Vector, K: Key>([a, b, c, d]: [V; 4], bits: u32, pack: impl Fn(V, V) -> V) -> V {
    let in_key = u32::MAX >> (u32::BITS as usize - 8 * size_of::<K>());
    let bits = V::splat((bits & in_key) * (u32::MAX / in_key));
    match size_of::<K>() {
        1 => a.and(bits),
        2 => pack(a.and(bits), b.and(bits)),
        _ => pack(
            a.and(bits).pack_i32(b.and(bits)),
            c.and(bits).pack_i32(d.and(bits)),
        ),
    }
}

impl<V: Vector> Lanes for V {
    const WIDTH: usize = size_of::<V>();
    const HAS_SHUFFLE: bool = <V as Vector>::HAS_SHUFFLE;

    /// As many are in use as the key has bytes.
    type Keys = [V; 4];
    type Bytes = V;

    #[inline(always)]
    fn gather<K: Key>(key: impl Fn(usize) -> K) -> [V; 4] {
        [
            key_vector(&key, 0),
            key_vector(&key, 1),
            key_vector(&key, 2),
            key_vector(&key, 3),
        ]
    }

    #[inline(always)]
    fn xor(a: [V; 4], b: [V; 4]) -> [V; 4] {
        [
            a[0].xor(b[0]),
            a[1].xor(b[1]),
            a[2].xor(b[2]),
            a[3].xor(b[3]),
        ]
    }

    #[inline(always)]
    fn lacks<K: Key>(keys: [V; 4], bits: u32) -> u64 {
        // Signed saturation never turns a value into zero.
        narrow::<V, K>(
            keys,
            bits,
            #[inline(always)]
            |a, b| a.pack_i16(b),
        )
        .zero_bytes()
    }

    #[inline(always)]
    fn low_bytes<K: Key>(keys: [V; 4], bits: u8) -> V {
        narrow::<V, K>(
            keys,
            bits.into(),
            #[inline(always)]
            |a, b| a.pack_u16(b),
        )
    }

    #[inline(always)]
    fn in_bit_rows([low, high]: &BitRows, a: V, b: V) -> u64 {
        const LOW_BIT: [u8; PIECE] = [1, 2, 4, 8, 16, 32, 64, 128, 0, 0, 0, 0, 0, 0, 0, 0];
        const HIGH_BIT: [u8; PIECE] = [0, 0, 0, 0, 0, 0, 0, 0, 1, 2, 4, 8, 16, 32, 64, 128];
        let low = a.shuffle(low).and(b.shuffle(&LOW_BIT));
        let high = a.shuffle(high).and(b.shuffle(&HIGH_BIT));
        !low.or(high).zero_bytes()
    }

    #[inline(always)]
    unsafe fn entries(matrix: &[[u8; MAX_CLASSES]], a: V, b: V) -> [V; 4] {
        let offsets = b.interleave(a);
        // Reading the offsets back from memory is far cheaper than extracting each from a register.
        let offsets: &[[u8; 2]] = bytemuck::cast_slice(std::hint::black_box(&offsets));
        let offsets = offsets.as_ptr();
        Self::gather(
            #[inline(always)]
            |pair| {
                let (half, within) = (pair % PIECE / 8, pair % 8);
                let slot = half * Self::WIDTH / 2 + pair / PIECE * 8 + within;
                // SAFETY: `slot` is below WIDTH, and the caller vouches for the row in its offset.
                unsafe {
                    *matrix
                        .as_flattened()
                        .get_unchecked(usize::from(u16::from_le_bytes(*offsets.add(slot))))
                }
            },
        )
    }

    #[inline(always)]
    fn consents<'a>(records: impl Fn(usize) -> [&'a [u64; 2]; 2]) -> [u64; 2] {
        // Each pair's two `u64`s of shared bits narrow to two bytes, which make a 16-bit key.
        let low = shared_bits::<V>(&records, 0).pack_i16(shared_bits(&records, 4));
        let high = shared_bits::<V>(&records, 8).pack_i16(shared_bits(&records, 12));
        let keys = [low, high, V::zeroed(), V::zeroed()];
        [
            !Self::lacks::<u16>(keys, 0x00ff),
            !Self::lacks::<u16>(keys, 0xff00),
        ]
    }
}

/// For four pairs a piece, from `first` on: the bits that each mask shares with the other's
/// category, narrowed to 16.
#[inline(always)]
fn shared_bits<'a, V: Vector>(records: &impl Fn(usize) -> [&'a [u64; 2]; 2], first: usize) -> V {
    #[inline(always)]
    fn one<'a, V: Vector>(records: &impl Fn(usize) -> [&'a [u64; 2]; 2], pair: usize) -> V {
        let a = V::from_pieces(
            #[inline(always)]
            |index| cast(*records(index * PIECE + pair)[0]),
        );
        let b = V::from_pieces(
            #[inline(always)]
            |index| cast(*records(index * PIECE + pair)[1]),
        );
        a.and(b.swap_halves())
    }
    let low = one::<V>(records, first).pack_i32(one(records, first + 1));
    low.pack_i32(one::<V>(records, first + 2).pack_i32(one(records, first + 3)))
}
