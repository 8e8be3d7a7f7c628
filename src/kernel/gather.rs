//! Fetching the keys of a vector of pairs.
//!
//! Each key is one insert from memory: hardware gathers are slower on Zen, and on Intel under the
//! Downfall microcode. Each index is checked in the register that it is used from.

use bytemuck::{cast, pod_read_unaligned};
use wide::{u8x16, u16x8, u32x4, u64x2};

use crate::arch::hint::{opaque, read_once, read_pair};
use crate::arch::{BLOCK, Bytes};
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

/// The keys of both sides of `pairs`.
#[inline(always)]
pub(super) fn gather_pairs<S: Bytes, const W: usize>(
    simd: S,
    keys: &[[u8; W]],
    pairs: &[[u32; 2]],
) -> Option<[Planes<S, W>; 2]> {
    let [a, b] = gather(
        simd,
        #[inline(always)]
        |pair| {
            let [a, b] = read_pair(&pairs[pair]);
            Some([*keys.get(a)?, *keys.get(b)?])
        },
    )?;
    Some([to_planes(simd, a), to_planes(simd, b)])
}

/// The keys of every `STRIDE`th of `indices`.
#[inline(always)]
pub(super) fn gather_one<S: Bytes, const W: usize, const STRIDE: usize>(
    simd: S,
    keys: &[[u8; W]],
    indices: &[u32],
) -> Option<Planes<S, W>> {
    let indices = &indices[..=(S::WIDTH - 1) * STRIDE];
    let [keys] = gather(
        simd,
        #[inline(always)]
        |pair| Some([*keys.get(read_once(&indices[pair * STRIDE]) as usize)?]),
    )?;
    Some(to_planes(simd, keys))
}

/// Keys that already lie side by side, one in each `u32`.
#[inline(always)]
pub(super) fn load_keys<S: Bytes, const W: usize>(simd: S, keys: &[u32]) -> Planes<S, W> {
    let keys = bytemuck::cast_slice(&keys[..S::WIDTH]);
    let all = to_planes::<S, 4>(simd, load(simd, keys));
    let mut planes = [all[0]; W];
    for (byte, plane) in planes.iter_mut().enumerate() {
        *plane = all[if cfg!(target_endian = "big") {
            3 - byte
        } else {
            byte
        }];
    }
    planes
}

/// Loads `values(pair)`, which has `W` bytes for each side, into `W` vectors for each side.
///
/// Block `b` of every vector serves pairs `16 * b` to `16 * b + 15`, as packs work within blocks.
#[inline(always)]
pub(super) fn gather<S: Bytes, const W: usize, const SIDES: usize>(
    simd: S,
    values: impl Fn(usize) -> Option<[[u8; W]; SIDES]>,
) -> Option<[[S::Vector; W]; SIDES]> {
    let mut vectors = [[simd.splat_u8(0); W]; SIDES];
    unrolled!(part in [0 1 2 3 4 5 6 7] < W => {
        let mut blocks = [[u8x16::ZERO; SIDES]; MAX_BLOCKS];
        unrolled!(block in [0 1 2 3] < S::WIDTH / BLOCK => {
            blocks[block] = gather_block::<S, W, SIDES>(&values, block * BLOCK + part * BLOCK / W)?;
        });
        for (side, vectors) in vectors.iter_mut().enumerate() {
            vectors[part] = simd.join(#[inline(always)] |block| blocks[block][side]);
        }
    });
    Some(vectors)
}

/// One block for each side, from pair `first` on.
#[inline(always)]
fn gather_block<S: Bytes, const W: usize, const SIDES: usize>(
    values: &impl Fn(usize) -> Option<[[u8; W]; SIDES]>,
    first: usize,
) -> Option<[u8x16; SIDES]> {
    let mut blocks = [opaque(u8x16::ZERO); SIDES];
    if const { W == 1 && !S::HAS_SHUFFLE } {
        // What has no byte shuffle has no byte insert either.
        unrolled!(lane in [0 1 2 3 4 5 6 7] < 8 => {
            let (even, odd) = (values(first + 2 * lane)?, values(first + 2 * lane + 1)?);
            for side in 0..SIDES {
                blocks[side] = insert(blocks[side], lane, [even[side][0], odd[side][0]]);
            }
        });
    } else {
        unrolled!(lane in [0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15] < BLOCK / W => {
            let values = values(first + lane)?;
            for side in 0..SIDES {
                blocks[side] = insert(blocks[side], lane, values[side]);
            }
        });
    }
    Some(blocks)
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

/// Loads `W` bytes for each pair, in the order that [`gather`] gives.
#[inline(always)]
fn load<S: Bytes, const W: usize>(simd: S, bytes: &[u8]) -> [S::Vector; W] {
    let blocks = &bytes.as_chunks::<BLOCK>().0[..W * S::WIDTH / BLOCK];
    let mut vectors = [simd.splat_u8(0); W];
    for (part, vector) in vectors.iter_mut().enumerate() {
        *vector = simd.join(
            #[inline(always)]
            |block| cast(blocks[block * W + part]),
        );
    }
    vectors
}

#[inline(always)]
fn to_planes<S: Bytes, const W: usize>(simd: S, mut vectors: [S::Vector; W]) -> Planes<S, W> {
    for _ in 0..W.ilog2() {
        let before = vectors;
        for half in 0..W / 2 {
            let [even, odd] = simd.unzip_u8(before[2 * half], before[2 * half + 1]);
            (vectors[half], vectors[W / 2 + half]) = (even, odd);
        }
    }
    vectors
}

/// The side of a batch on which a [`window`] is worth trying, judged by its start.
#[inline(always)]
pub(super) fn window_side<S: Bytes>(simd: S, pairs: &[[u32; 2]]) -> Option<usize> {
    let start = pairs.get(..S::WIDTH).filter(|_| S::HAS_SHUFFLE)?;
    for side in 0..2 {
        let span = start[S::WIDTH - 1][side].wrapping_sub(start[0][side]);
        if span < S::WIDTH as u32 && window_offsets(simd, start, side).is_some() {
            return Some(side);
        }
    }
    None
}

/// The keys of one side of `pairs`, if each sixteen of them name shapes among sixteen neighbours.
///
/// Most broad phases go through the shapes in order, so one side of their list rises slowly. Its keys
/// are then loaded as a whole and dealt out by shuffles.
#[inline(always)]
pub(super) fn window<S: Bytes, const W: usize>(
    simd: S,
    keys: &[[u8; W]],
    pairs: &[[u32; 2]],
    side: usize,
) -> Option<Planes<S, W>> {
    let (starts, offsets) = window_offsets(simd, pairs, side)?;
    let mut windows = [&[][..]; MAX_BLOCKS];
    for block in 0..S::WIDTH / BLOCK {
        let window = keys.get(starts[block] as usize..)?.get(..BLOCK)?;
        windows[block] = window.as_flattened().as_chunks::<BLOCK>().0;
    }
    let mut vectors = [offsets; W];
    for (part, vector) in vectors.iter_mut().enumerate() {
        *vector = simd.join(
            #[inline(always)]
            |block| cast(windows[block][part]),
        );
    }
    let mut planes = to_planes(simd, vectors);
    for plane in &mut planes {
        *plane = simd.shuffle(*plane, offsets);
    }
    Some(planes)
}

/// The first index of each block and how far each index lies above it, if none is 16 or more.
#[inline(always)]
fn window_offsets<S: Bytes>(
    simd: S,
    pairs: &[[u32; 2]],
    side: usize,
) -> Option<([u32; MAX_BLOCKS], S::Vector)> {
    let mut starts = [0; MAX_BLOCKS];
    for block in 0..S::WIDTH / BLOCK {
        starts[block] = read_once(&pairs[block * BLOCK][side % 2]);
    }
    let start = simd.join(
        #[inline(always)]
        |block| cast(u32x4::splat(starts[block])),
    );
    let both = load::<S, 8>(simd, bytemuck::cast_slice(pairs));
    let mut offsets = [start; 4];
    for (part, offsets) in offsets.iter_mut().enumerate() {
        let [first, second] = simd.unzip_u32(both[2 * part], both[2 * part + 1]);
        *offsets = simd.sub_u32(if side == 0 { first } else { second }, start);
    }
    // Saturation keeps an offset that is negative or too large so.
    let offsets = simd.narrow(offsets);
    let inside = simd.zero_bits(simd.and(offsets, simd.splat_u8(!(BLOCK as u8 - 1))));
    (inside == low_bits(S::WIDTH)).then_some((starts, offsets))
}
