//! [`Lanes`] for any [`Vector`], so that a backend supplies only single instructions.

use std::mem::MaybeUninit;

use bytemuck::{cast, cast_slice};
use wide::u32x4;

use super::gather::{Keys, gather, gather_pieces, gather_twos};
use super::lot::{Lot, Side};
use super::vector::{PIECE, Vector};
use super::window;
use super::{Key, Lanes, Word};
use crate::keys::verdicts::Plane;

/// The `bits` of each key in one byte. `pack` takes the last step, from 16 bits to 8.
#[inline(always)]
fn narrow<V: Vector, K: Key>([a, b, c, d]: Keys<V>, bits: u32, pack: impl Fn(V, V) -> V) -> V {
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

/// One byte a key, which is zero only if the key has none of `bits`.
#[inline(always)]
fn any_of<V: Vector, K: Key>(keys: Keys<V>, bits: u32) -> V {
    // Signed saturation never turns a value into zero.
    narrow::<V, K>(
        keys,
        bits,
        #[inline(always)]
        |a, b| a.pack_i16(b),
    )
}

impl<V: Vector> Lanes for V {
    const WIDTH: usize = size_of::<V>();
    const HAS_WINDOWS: bool = V::HAS_SHUFFLE;

    type Keys = Keys<V>;
    type Bytes = V;

    #[inline(always)]
    fn any_past(words: &[Word], shapes: u32, mut copy: Option<&mut [Word]>) -> bool {
        let last = shapes.saturating_sub(1);
        // Two chains, so that neither waits for its own last result.
        let (mut even, mut odd) = (V::zeroed(), V::zeroed());
        for (index, word) in words.iter().enumerate() {
            let mut copy = copy.as_mut().map(|copy| &mut copy[index]);
            for half in 0..size_of::<Word>() / size_of::<V>() / 2 {
                let (low, high) = (V::load(word, 2 * half), V::load(word, 2 * half + 1));
                if let Some(copy) = &mut copy {
                    low.store(*copy, 2 * half);
                    high.store(*copy, 2 * half + 1);
                }
                (even, odd) = (even.note_past(low, last), odd.note_past(high, last));
            }
        }
        let noted = even.note_past(odd, last);
        cast_slice::<V, u32>(&[noted])
            .iter()
            .fold(false, |found, &lane| found | (lane >= shapes))
            && !words.is_empty()
    }

    #[inline(always)]
    fn creeps(pairs: &[[u32; 2]], side: Side) -> bool {
        window::offsets::<V>(pairs, side).is_some()
    }

    #[inline(always)]
    fn look_up<K: Key>(lane: &[K], lot: Lot) -> [Keys<V>; 2] {
        if const { V::HAS_SHUFFLE }
            && let Some(near) = lot.creeping
            && let Some(keys) = window::look_up(lane, lot.pairs(), near)
        {
            let [others] = gather(
                #[inline(always)]
                |pair| [*lot.one(lane, pair, near.other())],
            );
            return [keys, others];
        }
        gather(
            #[inline(always)]
            |pair| {
                let [&a, &b] = lot.both(lane, pair);
                [a, b]
            },
        )
    }

    #[inline(always)]
    fn look_up_twos(lane: &[[u32; 2]], lot: Lot) -> [[Keys<V>; 2]; 2] {
        gather_twos(
            #[inline(always)]
            |pair| {
                let [&a, &b] = lot.both(lane, pair);
                [a, b]
            },
        )
    }

    #[inline(always)]
    fn xor(a: Keys<V>, b: Keys<V>) -> Keys<V> {
        [
            a[0].xor(b[0]),
            a[1].xor(b[1]),
            a[2].xor(b[2]),
            a[3].xor(b[3]),
        ]
    }

    #[inline(always)]
    fn lacks<K: Key>(keys: Keys<V>, bits: u32) -> u64 {
        any_of::<V, K>(keys, bits).zero_bits()
    }

    #[inline(always)]
    fn lack_bytes<K: Key>(keys: Keys<V>, bits: u32) -> V {
        any_of::<V, K>(keys, bits).zeros()
    }

    #[inline(always)]
    fn low_bytes<K: Key>(keys: Keys<V>, bits: u8) -> V {
        narrow::<V, K>(
            keys,
            bits.into(),
            #[inline(always)]
            |a, b| a.pack_u16(b),
        )
    }

    #[inline(always)]
    fn in_bit_rows(planes: &[Plane], a: V, b: V, same_group: V) -> u64 {
        let mut found = V::zeroed();
        for (number, plane) in planes.iter().enumerate() {
            let flips = a.shuffle(V::repeat(plane.flips)).and(same_group);
            let row = a.shuffle(V::repeat(plane.apart)).xor(flips);
            let bits = 0x8040_2010_0804_0201_u128 << (64 * number);
            found = found.or(row.and(b.shuffle(V::repeat(bits.to_le_bytes()))));
        }
        !found.zero_bits()
    }

    #[inline(always)]
    fn write_places(a: V, b: V, places: &mut [MaybeUninit<u16>]) {
        let places = &mut places[..Self::WIDTH];
        // SAFETY: two vectors are as long as that.
        unsafe {
            places
                .as_mut_ptr()
                .cast::<[V; 2]>()
                .write_unaligned(b.interleave(a))
        }
    }

    #[inline(always)]
    fn read_places(entry: impl Fn(usize) -> u16) -> Keys<V> {
        let [entries] = gather(
            #[inline(always)]
            |pair| {
                let (piece, half, lane) = (pair / PIECE, pair % PIECE / 8, pair % 8);
                [entry(half * Self::WIDTH / 2 + piece * 8 + lane)]
            },
        );
        entries
    }

    #[inline(always)]
    fn is_among<'a>(value_and_list: impl Fn(usize) -> (u32, &'a [u32; 8])) -> u64 {
        let matches = gather_pieces(
            #[inline(always)]
            |pair| {
                let (value, &list) = value_and_list(pair);
                let [low, high] = cast(list);
                [cast(u32x4::splat(value)), low, high]
            },
            #[inline(always)]
            |[value, low, high]: [V; 3]| value.equal_u32(low).or(value.equal_u32(high)),
        );
        !Self::lacks::<u32>(matches, u32::MAX)
    }

    #[inline(always)]
    fn consents<'a>(records: impl Fn(usize) -> [&'a [u64; 2]; 2]) -> [u64; 2] {
        let shared_bits = gather_pieces(
            #[inline(always)]
            |pair| {
                let [&a, &b] = records(pair);
                [cast(a), cast(b)]
            },
            #[inline(always)]
            |[a, b]: [V; 2]| a.and(b.swap_halves()),
        );
        [
            !Self::lacks::<u32>(shared_bits, 0x0000_ffff),
            !Self::lacks::<u32>(shared_bits, 0xffff_0000),
        ]
    }
}
