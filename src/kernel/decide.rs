//! The filter loop: from a batch of pairs to its bitmask, one vector of pairs at each step.

use bytemuck::Pod;

use super::classes::classes_meet;
use super::gather::{Planes, gather_one, gather_pairs, load_keys, window, window_side};
use super::{Ahead, Batch, refine};
use crate::View;
use crate::arch::Bytes;
use crate::arch::hint::prefetch;
use crate::bitmask::{WORD, count_ones, low_bits};
use crate::table::keys::format::Format;
use crate::table::keys::matrix::Matrix;

pub(super) fn decide<S: Bytes>(
    simd: S,
    view: &View,
    batch: Batch,
    ahead: Ahead,
    words: &mut [u64],
) -> Option<usize> {
    let by_keys = match view.keys.format().shift {
        0 => by_keys::<S, 1>,
        1 => by_keys::<S, 2>,
        _ => by_keys::<S, 4>,
    };
    let (table, uniform) = (view.table, view.table.keys.uniform_verdict());
    let pairs = match batch {
        Batch::Pairs(pairs) if !view.keys_suffice() || uniform.is_some() => pairs,
        _ => return by_keys(simd, view, batch, ahead, words),
    };
    if let Some(verdict) = uniform {
        refine::uniform(simd, table.len(), verdict, pairs, ahead, words)?;
    } else if let Some(records) = &table.keys.records {
        refine::by_records(simd, table.rule(), records, pairs, ahead, words)?;
        if table.keys.has_groups() {
            by_keys(simd, view, batch, Ahead::default(), words)?;
        }
    } else {
        by_keys(simd, view, batch, ahead, words)?;
    }
    if let Some(codes) = table.ids.codes() {
        refine::by_ids(simd, codes, pairs, words)?;
    }
    if table.exclusions.are_in_use() {
        refine::by_exclusions(simd, &table.exclusions, pairs, words)?;
    }
    Some(simd.vectorize(
        #[inline(always)]
        || count_ones(words),
    ))
}

/// Decides by keys of `W` bytes. If the table has records, `words` holds their verdicts already.
fn by_keys<S: Bytes, const W: usize>(
    simd: S,
    view: &View,
    batch: Batch,
    ahead: Ahead,
    words: &mut [u64],
) -> Option<usize> {
    let keys = view.keys.of_width::<W>();
    match batch {
        Batch::Pairs(pairs) => simd.vectorize(
            #[inline(always)]
            move || {
                let (rule, near) = (KeyRule::of(view), window_side(simd, pairs));
                each_step::<S, _>(
                    pairs,
                    ahead,
                    words,
                    #[inline(always)]
                    |_, pairs, so_far| {
                        let [a, b] = if let Some(side) = near
                            && let Some(a) = window(simd, keys, pairs, side)
                        {
                            let others = &pairs.as_flattened()[1 - side..];
                            [a, gather_one::<S, W, 2>(simd, keys, others)?]
                        } else {
                            gather_pairs(simd, keys, pairs)?
                        };
                        rule.decide(simd, a, b, so_far)
                    },
                )
            },
        ),
        Batch::Rows { keys: own, entries } => simd.vectorize(
            #[inline(always)]
            move || {
                let rule = KeyRule::of(view);
                each_step::<S, _>(
                    entries,
                    ahead,
                    words,
                    #[inline(always)]
                    |first, entries, so_far| {
                        let b = gather_one::<S, W, 1>(simd, keys, entries)?;
                        rule.decide(simd, load_keys(simd, &own[first..]), b, so_far)
                    },
                )
            },
        ),
    }
}

/// Replaces each vector's worth of bits in `words` with what `step` makes of their position, their
/// items and those bits. The last step is filled up with zeros. Returns how many bits are set.
#[inline(always)]
pub(super) fn each_step<S: Bytes, T: Pod>(
    items: &[T],
    mut ahead: Ahead,
    words: &mut [u64],
    step: impl Fn(usize, &[T], u64) -> Option<u64>,
) -> Option<usize> {
    let mut padded: [T; WORD];
    let mut kept = 0;
    for (number, (items, word)) in items.chunks(WORD).zip(words).enumerate() {
        let (mut verdicts, len) = (0, items.len());
        let items = match items.first_chunk() {
            Some(whole) => whole,
            None => {
                padded = [T::zeroed(); WORD];
                padded[..len].copy_from_slice(items);
                &padded
            }
        };
        for first in (0..len).step_by(S::WIDTH) {
            ahead.prefetch(S::WIDTH);
            let (position, items) = (number * WORD + first, &items[first..][..S::WIDTH]);
            verdicts |= (step(position, items, *word >> first)? & low_bits(S::WIDTH)) << first;
        }
        *word = verdicts & low_bits(len);
        kept += word.count_ones() as usize;
    }
    Some(kept)
}

impl Ahead {
    /// Asks for the share of the next `pairs`.
    #[inline(always)]
    fn prefetch(&mut self, pairs: usize) {
        for _ in 0..self.stride / size_of::<u32>() {
            for address in &mut self.addresses {
                prefetch(*address, pairs * size_of::<u32>());
                *address = address.wrapping_add(pairs * size_of::<u32>());
            }
        }
    }
}

/// The vector form of [`Format::decide`].
#[derive(Clone, Copy)]
struct KeyRule<'a> {
    format: Format,
    has_groups: bool,
    matrix: &'a Matrix,
}

impl<'a> KeyRule<'a> {
    #[inline(always)]
    fn of(view: &View<'a>) -> Self {
        Self {
            format: view.keys.format(),
            has_groups: view.table.keys.has_groups(),
            matrix: &view.table.keys.matrix,
        }
    }

    #[inline(always)]
    fn decide<S: Bytes, const W: usize>(
        self,
        simd: S,
        a: Planes<S, W>,
        b: Planes<S, W>,
        by_records: u64,
    ) -> Option<u64> {
        let class_mask = simd.splat_u8(self.format.class_mask as u8);
        let classes = [simd.and(a[0], class_mask), simd.and(b[0], class_mask)];
        let meet = match self.matrix.rows.is_empty() {
            true => by_records,
            false => classes_meet(simd, self.matrix, classes)?,
        };
        if !self.has_groups {
            return Some(meet);
        }
        let (mut differ, mut grouped) = (simd.splat_u8(0), simd.splat_u8(0));
        for byte in 0..W {
            let group_mask = simd.splat_u8(self.format.group_mask.to_le_bytes()[byte]);
            differ = simd.or(differ, simd.and(simd.xor(a[byte], b[byte]), group_mask));
            grouped = simd.or(grouped, simd.and(a[byte], group_mask));
        }
        let same_group = simd.zero_bits(differ) & !simd.zero_bits(grouped);
        let joins = match self.format.join_mask {
            0 => 0,
            _ => simd.sign_bits(simd.or(a[W - 1], b[W - 1])),
        };
        Some(same_group & joins | !same_group & meet)
    }
}
