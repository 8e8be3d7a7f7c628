//! Worlds, bodies and listed pairs: the parts of the rule that keys do not hold.

use bytemuck::cast_slice;

use super::Columns;
use super::classes::classes_meet;
use super::refine::{narrowed, nonzero, one_by_one};
use crate::FilterTable;
use crate::arch::Bytes;
use crate::bitmask::{WORD, low_bits, set_bits};
use crate::table::listed::shapes::{Partners, signature};
use crate::table::listed::{LAST_ROW, Listed, ShapePairs};

/// The verdicts on `pairs`, of which their keys have `kept` some.
#[inline(never)]
pub(super) fn by_ids_and_lists<S: Bytes>(
    simd: S,
    table: &FilterTable,
    pairs: &Columns,
    mut kept: u64,
) -> Option<u64> {
    let codes: Option<&[[u8; 8]]> = table.ids.codes().map(cast_slice);
    if table.has_rare_lists() {
        let ids = codes.map_or(Some(Ids::default()), |codes| ids(simd, table, codes, pairs))?;
        let listed = |listed: &Listed, by_matrix: u64, among: u64| {
            let by_bodies = match listed.bodies.are_in_use() && listed.bodies.matrix().is_none() {
                true => search(pairs, among, |a, b| {
                    let [a, b] = [a, b].map(|shape| table.ids.body(shape as usize));
                    listed.bodies.contains(a, b)
                }),
                false => by_matrix,
            };
            Some(among & (by_bodies | in_shapes(simd, &listed.shapes, pairs, among)?))
        };
        kept &= ids.same_world & !ids.same_body;
        kept &= !listed(&table.excluded, ids.excluded, kept)?;
        return Some(kept | listed(&table.forced, ids.forced, ids.same_world & !kept)?);
    }
    if let Some(codes) = codes {
        kept &= !nonzero(
            simd,
            codes,
            pairs,
            #[inline(always)]
            move |a, b| simd.or(other_world(simd, a, b), same_body(simd, a, b)),
        )?;
    }
    Some(kept & !in_shapes(simd, &table.excluded.shapes, pairs, kept)?)
}

/// What the ids say, with one bit for each pair.
struct Ids {
    same_world: u64,
    same_body: u64,
    /// By the matrices of the listed bodies, where those have every pair.
    excluded: u64,
    forced: u64,
}

impl Default for Ids {
    fn default() -> Self {
        Self {
            same_world: !0,
            same_body: 0,
            excluded: 0,
            forced: 0,
        }
    }
}

/// Fetches each shape's codes once, for all that depends on them.
#[inline(always)]
fn ids<S: Bytes>(simd: S, table: &FilterTable, codes: &[[u8; 8]], pairs: &Columns) -> Option<Ids> {
    let matrices = [&table.excluded, &table.forced].map(|listed| listed.bodies.matrix());
    simd.vectorize(
        #[inline(always)]
        move || {
            let (mut same_world, mut other_body, mut listed) = (0, 0, [0; 2]);
            for at in (0..WORD / S::WIDTH).map(|step| step * S::WIDTH) {
                let last = simd.splat_u32(LAST_ROW);
                let [world, body, a, b] = narrowed(
                    simd,
                    codes,
                    pairs,
                    at,
                    #[inline(always)]
                    |a, b| {
                        let bodies = [simd.min_u32(a[1], last), simd.min_u32(b[1], last)];
                        let (world, body) = (other_world(simd, a, b), same_body(simd, a, b));
                        [world, body, bodies[0], bodies[1]]
                    },
                )?;
                same_world |= simd.zero_bits(world) << at;
                other_body |= simd.zero_bits(body) << at;
                for (bits, matrix) in listed.iter_mut().zip(matrices) {
                    let Some(matrix) = matrix else { continue };
                    let empty_row = simd.splat_u8(matrix.rows.len() as u8 - 1);
                    let rows = [simd.min_u8(a, empty_row), simd.min_u8(b, empty_row)];
                    *bits |= (classes_meet(simd, matrix, rows)? & low_bits(S::WIDTH)) << at;
                }
            }
            Some(Ids {
                same_world,
                same_body: !other_body,
                excluded: listed[0],
                forced: listed[1],
            })
        },
    )
}

/// With [`same_body`], the vector form of [`keep_apart`](crate::table::ids::keep_apart). A minimum is not
/// zero only if both values are not.
#[inline(always)]
fn other_world<S: Bytes>(simd: S, [a, _]: [S::Vector; 2], [b, _]: [S::Vector; 2]) -> S::Vector {
    simd.min_u32(simd.xor(a, b), simd.min_u32(a, b))
}

#[inline(always)]
fn same_body<S: Bytes>(simd: S, [_, a]: [S::Vector; 2], [_, b]: [S::Vector; 2]) -> S::Vector {
    let one = simd.splat_u32(1);
    simd.min_u32(simd.xor(simd.min_u32(simd.xor(a, b), one), one), a)
}

/// [`ShapePairs::contains`] without its branch, exact for the pairs `among`. Only those that a signature
/// cannot clear are searched for.
#[inline(always)]
fn in_shapes<S: Bytes>(simd: S, listed: &ShapePairs, pairs: &Columns, among: u64) -> Option<u64> {
    let mut found = 0;
    if let Some(partners) = listed.partners() {
        found = simd.vectorize(
            #[inline(always)]
            || are_partners(partners, pairs),
        )?;
    }
    if let Some(signatures) = listed.signatures() {
        let is_suspect = move |a, b| Some(signatures.get(a as usize)? & signature(b) != 0);
        let suspects = among & !found & one_by_one(simd, pairs, is_suspect)?;
        found |= search(pairs, suspects, |a, b| listed.in_overflow(a, b));
    }
    Some(found)
}

/// Those of the pairs `among` that pass `test`.
#[inline(always)]
fn search(
    Columns([firsts, seconds]): &Columns,
    among: u64,
    test: impl Fn(u32, u32) -> bool,
) -> u64 {
    set_bits(among).fold(0, |found, bit| {
        found | u64::from(test(firsts[bit], seconds[bit])) << bit
    })
}

/// [`Partners::contains`] for each pair. Every place among the partners collects its own bits, so no
/// comparison leaves its vector.
#[inline(always)]
fn are_partners(partners: &[Partners], Columns([firsts, seconds]): &Columns) -> Option<u64> {
    const HALF: usize = WORD / 2;
    let mut word = 0;
    for half in [HALF, 0] {
        let mut found = [0_u32; 8];
        for pair in (half..half + HALF).rev() {
            for (bits, &partner) in found
                .iter_mut()
                .zip(&partners.get(firsts[pair] as usize)?.0)
            {
                *bits = 2 * *bits + u32::from(partner == seconds[pair]);
            }
        }
        word = word << HALF | u64::from(found.into_iter().fold(0, |all, bits| all | bits));
    }
    Some(word)
}
