//! Fetching the keys of a vector of shapes.
//!
//! Each key is one insert from memory: hardware gathers are slower on Zen, and on Intel under the
//! Downfall microcode.

use bytemuck::{cast, cast_slice, pod_read_unaligned};
use wide::{u8x16, u16x8, u32x4, u64x2};

use crate::arch::hint::{opaque, read_two, unseen};
use crate::arch::{BLOCK, Bytes, Runs};
use crate::bitmask::low_bits;

/// A key for each pair, as one vector for each of its `W` bytes.
pub(super) type Planes<S, const W: usize> = [<S as Bytes>::Vector; W];

/// The blocks in the widest vector.
const MAX_BLOCKS: usize = 4;

/// `for $name in 0..$end`, spelt out. The compiler would leave a body this long in a loop, and its
/// vectors in memory.
macro_rules! unrolled {
    ($name:ident in [$($value:literal)+] < $end:expr => $body:block) => {$(
        if const { $value < $end } {
            let $name: usize = $value;
            $body
        }
    )+};
}

/// The keys of a vector's worth of `shapes`, unless one lies past the table.
#[inline(always)]
pub(super) fn keys<S: Bytes, const W: usize>(
    simd: S,
    keys: &[[u8; W]],
    shapes: &[u32],
) -> Option<Planes<S, W>> {
    Some(transpose::<S, W, 1>(
        simd,
        gather::<S, W, W, MAX_BLOCKS>(simd, keys, shapes)?,
    ))
}

/// The `N` fields of a quarter as many `shapes`: one vector of `u32`s for each field.
#[inline(always)]
pub(super) fn fields<S: Bytes, const W: usize, const N: usize>(
    simd: S,
    rows: &[[u8; W]],
    shapes: &[u32],
) -> Option<[S::Vector; N]> {
    Some(transpose::<S, N, 4>(
        simd,
        gather::<S, W, N, MAX_BLOCKS>(simd, rows, shapes)?,
    ))
}

/// Keys that already lie side by side, one in each `u32`.
#[inline(always)]
pub(super) fn loaded_keys<S: Bytes, const W: usize>(simd: S, keys: &[u32]) -> Planes<S, W> {
    let all = transpose::<S, 4, 1>(simd, quarters::<S>(keys));
    let mut planes = [all[0]; W];
    for (byte, plane) in planes.iter_mut().enumerate() {
        let is_little = cfg!(target_endian = "little");
        *plane = simd.unscramble(all[if is_little { byte } else { 3 - byte }]);
    }
    planes
}

/// [`keys`], if each sixteen of `shapes` lie among the sixteen from their first on.
///
/// Most broad phases go through the shapes in order, so one side of their list rises slowly. Its keys
/// are then loaded as a whole and dealt out by shuffles.
#[inline(always)]
pub(super) fn window<S: Bytes, const W: usize>(
    simd: S,
    keys: &[[u8; W]],
    shapes: &[u32],
) -> Option<Planes<S, W>> {
    if !S::HAS_SHUFFLE {
        return None;
    }
    let last_start = keys.len().checked_sub(BLOCK)?;
    let mut starts = [0; MAX_BLOCKS];
    for block in 0..S::WIDTH / BLOCK {
        starts[block] = last_start.min(shapes[block * BLOCK] as usize);
    }
    let mut offsets = quarters::<S>(shapes);
    for (quarter, offsets) in offsets.iter_mut().enumerate() {
        let start = starts[quarter * S::WIDTH / 4 / BLOCK] as u32;
        *offsets = simd.sub_u32(*offsets, simd.splat_u32(start));
    }
    // Saturation keeps an offset that is negative or too large so.
    let offsets = simd.unscramble(simd.narrow(offsets));
    if !is_zero(simd, simd.and(offsets, simd.splat_u8(!(BLOCK as u8 - 1)))) {
        return None;
    }
    let mut windows = [&[][..]; MAX_BLOCKS];
    for block in 0..S::WIDTH / BLOCK {
        let window = &keys[starts[block]..starts[block] + BLOCK];
        windows[block] = window.as_flattened().as_chunks::<BLOCK>().0;
    }
    let mut vectors = [offsets; W];
    for (part, vector) in vectors.iter_mut().enumerate() {
        *vector = simd.join(
            #[inline(always)]
            |block| cast(windows[block][part]),
        );
    }
    let mut planes = transpose::<S, W, 1>(simd, vectors);
    for plane in &mut planes {
        *plane = simd.shuffle(*plane, offsets);
    }
    Some(planes)
}

/// [`keys`], if the shapes come in at most sixteen `runs`, in any order. The first of each is looked up.
#[inline(always)]
pub(super) fn by_runs<S: Bytes, const W: usize>(
    simd: S,
    keys: &[[u8; W]],
    runs: &Runs,
) -> Option<Planes<S, W>> {
    if !S::FINDS_RUNS || runs.count > BLOCK {
        return None;
    }
    let mut planes = transpose::<S, W, 1>(simd, gather::<S, W, W, 1>(simd, keys, &runs.heads)?);
    for plane in &mut planes {
        *plane = simd.shuffle(*plane, pod_read_unaligned(&runs.numbers));
    }
    Some(planes)
}

/// Whether each of `indices`, which fill whole vectors, is below `len`.
#[inline(always)]
pub(super) fn are_below<S: Bytes>(simd: S, indices: &[u32], len: usize) -> bool {
    let Some(last) = len.checked_sub(1) else {
        return false;
    };
    // No table is longer.
    let last = last.min(i32::MAX as usize) as u32;
    // Taking `bias` from an index past the last sets its sign bit, unless it had one.
    let (last, bias) = (simd.splat_u32(last), simd.splat_u32((last + 1) ^ 1 << 31));
    let (mut highest, mut signs) = (last, last);
    for indices in indices.chunks(S::WIDTH / 4) {
        let indices = pod_read_unaligned(cast_slice(indices));
        highest = simd.max_u32(highest, indices);
        signs = simd.or(simd.or(signs, indices), simd.sub_u32(indices, bias));
    }
    if !S::HAS_SHUFFLE {
        // SSE2 has no unsigned maximum either.
        return is_zero(simd, simd.and(signs, simd.splat_u32(1 << 31)));
    }
    is_zero(simd, simd.xor(highest, last))
}

/// Fills `N` vectors with the values at the first `indices`, unless one is out of range.
///
/// Consecutive values go to the same block of one vector after another, as packs work within blocks.
/// After `BLOCKS` blocks, a vector repeats them.
#[inline(always)]
#[expect(unsafe_code, reason = "one check covers a vector of indices")]
fn gather<S: Bytes, const W: usize, const N: usize, const BLOCKS: usize>(
    simd: S,
    values: &[[u8; W]],
    indices: &[u32],
) -> Option<[S::Vector; N]> {
    let indices = &indices[..N * S::WIDTH.min(BLOCKS * BLOCK) / W];
    if !are_below(simd, indices, values.len()) {
        return None;
    }
    // SAFETY: it gets only those indices, which have just been checked.
    let value = |index: u32| unsafe { *values.get_unchecked(index as usize) };
    let (indices, mut vectors) = (unseen(indices), [simd.splat_u8(0); N]);
    unrolled!(part in [0 1 2 3] < N => {
        let mut blocks = [u8x16::ZERO; MAX_BLOCKS];
        unrolled!(block in [0 1 2 3] < if BLOCKS * BLOCK < S::WIDTH { BLOCKS } else { S::WIDTH / BLOCK } => {
            let indices = &indices[(block * N + part) * BLOCK / W..][..BLOCK / W];
            blocks[block] = gather_block::<S, W>(value, indices);
        });
        vectors[part] = simd.join(#[inline(always)] |block| blocks[block % BLOCKS]);
    });
    Some(vectors)
}

#[inline(always)]
fn gather_block<S: Bytes, const W: usize>(
    value: impl Fn(u32) -> [u8; W],
    indices: &[u32],
) -> u8x16 {
    if const { W == BLOCK } {
        return pod_read_unaligned(&value(indices[0]));
    }
    let mut block = opaque(u8x16::ZERO);
    unrolled!(two in [0 1 2 3 4 5 6 7] < BLOCK / W / 2 => {
        let both = indices.as_chunks().0[two];
        // SSE2 is short of instructions, and not of loads.
        let [even, odd] = if S::HAS_SHUFFLE { read_two(both) } else { both };
        block = match const { W == 1 && !S::HAS_SHUFFLE } {
            // What has no byte shuffle has no byte insert either.
            true => insert(block, two, [value(even)[0], value(odd)[0]]),
            false => insert(insert(block, 2 * two, value(even)), 2 * two + 1, value(odd)),
        };
    });
    block
}

#[inline(always)]
fn insert<const W: usize>(block: u8x16, lane: usize, value: [u8; W]) -> u8x16 {
    macro_rules! as_lanes_of {
        ($vector:ty) => {{
            let mut lanes: $vector = cast(block);
            lanes.as_mut_array()[lane] = pod_read_unaligned(&value);
            opaque(cast(lanes))
        }};
    }
    match const { W } {
        1 => as_lanes_of!(u8x16),
        2 => as_lanes_of!(u16x8),
        4 => as_lanes_of!(u32x4),
        _ => as_lanes_of!(u64x2),
    }
}

/// Turns `N` vectors of values with `N` parts of `PART` bytes into one vector for each part.
#[inline(always)]
fn transpose<S: Bytes, const N: usize, const PART: usize>(
    simd: S,
    mut vectors: [S::Vector; N],
) -> [S::Vector; N] {
    for _ in 0..N.ilog2() {
        let before = vectors;
        for half in 0..N / 2 {
            [vectors[half], vectors[N / 2 + half]] = match PART {
                1 => simd.unzip_u8(before[2 * half], before[2 * half + 1]),
                _ => simd.unzip_u32(before[2 * half], before[2 * half + 1]),
            };
        }
    }
    vectors
}

/// A `u32` for each byte of a vector.
#[inline(always)]
fn quarters<S: Bytes>(values: &[u32]) -> [S::Vector; 4] {
    pod_read_unaligned(cast_slice(&values[..S::WIDTH]))
}

#[inline(always)]
pub(super) fn is_zero<S: Bytes>(simd: S, vector: S::Vector) -> bool {
    simd.zero_bits(vector) == low_bits(S::WIDTH)
}
