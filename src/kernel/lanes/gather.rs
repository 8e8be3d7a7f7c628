//! Loading keys into vectors, one insert from memory each.
//!
//! A vector of N bytes serves N pairs. Wider keys take two or four vectors, which saturating packs
//! narrow to one. Packs work within 16-byte pieces and so would shuffle the pairs; a gather undoes
//! that for free by placing each key where the packs will pick it up.

use bytemuck::cast;
use wide::{u8x16, u16x8, u32x4, u64x2};

use super::Key;
use super::vector::{MAX_PIECES, PIECE, Vector};

/// One key a pair. As many vectors are in use as the key has bytes.
pub(super) type Keys<V> = [V; 4];

/// `for $name in 0..$end`, spelt out for up to four turns. The compiler would leave a body this long
/// in a loop, and its vectors in memory.
macro_rules! unrolled {
    ($name:ident < $end:expr => $body:block) => {
        unrolled!($name < $end => $body 0 1 2 3)
    };
    ($name:ident < $end:expr => $body:block $($value:literal)+) => {$(
        if const { $value < $end } {
            let $name: usize = $value;
            $body
        }
    )+};
}

/// Loads `keys(pair)` for each pair of a vector: one key for each of `SIDES` sides.
#[inline(always)]
pub(super) fn gather<V: Vector, K: Key, const SIDES: usize>(
    keys: impl Fn(usize) -> [K; SIDES],
) -> [Keys<V>; SIDES] {
    let mut vectors = [[V::zeroed(); 4]; SIDES];
    unrolled!(number < size_of::<K>() => {
        let mut pieces = [[u8x16::ZERO; SIDES]; MAX_PIECES];
        unrolled!(index < size_of::<V>() / PIECE => {
            let first = index * PIECE + number * PIECE / size_of::<K>();
            pieces[index] = piece::<V, K, SIDES>(&keys, first);
        });
        for (vectors, vector) in vectors.iter_mut().zip(join::<V, SIDES>(&pieces)) {
            vectors[number] = vector;
        }
    });
    vectors
}

/// Loads two 32-bit keys that lie side by side, for both sides of each pair.
#[inline(always)]
pub(super) fn gather_twos<V: Vector>(keys: impl Fn(usize) -> [[u32; 2]; 2]) -> [[Keys<V>; 2]; 2] {
    let mut vectors = [[[V::zeroed(); 4]; 2]; 2];
    unrolled!(number < 4 => {
        let mut halves = [[V::zeroed(); 2]; 2];
        unrolled!(half < 2 => {
            let mut pieces = [[u8x16::ZERO; 2]; MAX_PIECES];
            unrolled!(index < size_of::<V>() / PIECE => {
                let first = index * PIECE + number * 4 + half * 2;
                let (low, high) = (keys(first), keys(first + 1));
                for side in 0..2 {
                    let twos = u64x2::from_array([cast(low[side]), cast(high[side])]);
                    pieces[index][side] = opaque(cast(twos));
                }
            });
            halves[half] = join(&pieces);
        } 0 1);
        for (side, [firsts, seconds]) in vectors.iter_mut().enumerate() {
            [firsts[number], seconds[number]] = halves[0][side].deinterleave(halves[1][side]);
        }
    });
    vectors
}

/// Loads whole pieces for each pair, which `combine` makes one. Each `i32` of that becomes a byte of
/// the pair's 32-bit key, and is zero only if it was.
#[inline(always)]
pub(super) fn gather_pieces<V: Vector, const N: usize>(
    load: impl Fn(usize) -> [u8x16; N],
    combine: impl Fn([V; N]) -> V,
) -> Keys<V> {
    let mut keys = [V::zeroed(); 4];
    unrolled!(number < 4 => {
        let mut four = [V::zeroed(); 4];
        unrolled!(lane < 4 => {
            let mut pieces = [[u8x16::ZERO; N]; MAX_PIECES];
            unrolled!(index < size_of::<V>() / PIECE => {
                pieces[index] = load(index * PIECE + number * 4 + lane);
            });
            four[lane] = combine(join(&pieces));
        });
        keys[number] = four[0].pack_i32(four[1]).pack_i16(four[2].pack_i32(four[3]));
    });
    keys
}

/// Makes vector `n` of piece `n` of each of `pieces`.
#[inline(always)]
fn join<V: Vector, const N: usize>(pieces: &[[u8x16; N]; MAX_PIECES]) -> [V; N] {
    let mut vectors = [V::zeroed(); N];
    for (number, vector) in vectors.iter_mut().enumerate() {
        *vector = V::from_pieces(
            #[inline(always)]
            |index| pieces[index][number],
        );
    }
    vectors
}

/// One piece for each side, from pair `first` on.
#[inline(always)]
fn piece<V: Vector, K: Key, const SIDES: usize>(
    keys: &impl Fn(usize) -> [K; SIDES],
    first: usize,
) -> [u8x16; SIDES] {
    let mut pieces = [opaque(u8x16::ZERO); SIDES];
    if const { size_of::<K>() == 4 } {
        let mut fours = [[0; 4]; SIDES];
        for lane in 0..4 {
            for (four, key) in fours.iter_mut().zip(keys(first + lane)) {
                four[lane] = key.into();
            }
        }
        for side in 0..SIDES {
            pieces[side] = opaque(cast(u32x4::from_array(fours[side])));
        }
    } else if const { size_of::<K>() == 2 } {
        for lane in 0..8 {
            let keys = keys(first + lane);
            for side in 0..SIDES {
                pieces[side] = with_u16(pieces[side], lane, keys[side].into());
            }
        }
    } else if const { V::HAS_SHUFFLE } {
        unrolled!(half < 2 => {
            for lane in 8 * half..8 * half + 8 {
                let keys = keys(first + lane);
                for side in 0..SIDES {
                    pieces[side].as_mut_array()[lane] = keys[side].into() as u8;
                    pieces[side] = opaque(pieces[side]);
                }
            }
        });
    } else {
        // What has no byte shuffle has no byte insert either.
        unrolled!(half < 2 => {
            for lane in 4 * half..4 * half + 4 {
                let (low, high) = (keys(first + 2 * lane), keys(first + 2 * lane + 1));
                for side in 0..SIDES {
                    let both = low[side].into() | high[side].into() << 8;
                    pieces[side] = with_u16(pieces[side], lane, both);
                }
            }
        });
    }
    pieces
}

#[inline(always)]
fn with_u16(piece: u8x16, lane: usize, key: u32) -> u8x16 {
    let mut keys: u16x8 = cast(piece);
    keys.as_mut_array()[lane] = key as u16;
    opaque(cast(keys))
}

/// Hides how a piece was made. Otherwise the compiler builds one side after the other, spilling the
/// indices that they share, and for SSE2 takes three instructions a key in place of one.
#[cfg(all(target_arch = "x86_64", not(miri)))]
#[inline(always)]
fn opaque(piece: u8x16) -> u8x16 {
    let mut register: std::arch::x86_64::__m128i = cast(piece);
    // SAFETY: the assembly holds no instruction.
    unsafe {
        std::arch::asm!("/* {} */", inout(xmm_reg) register, options(nomem, nostack, preserves_flags));
    }
    cast(register)
}

/// Other targets have registers enough.
#[cfg(not(all(target_arch = "x86_64", not(miri))))]
#[inline(always)]
fn opaque(piece: u8x16) -> u8x16 {
    piece
}
