//! The filter loop: from a batch of pairs to its bitmask, one vector of pairs at each step.

use super::classes::classes_meet;
use super::gather::{self, Planes};
use super::{Ahead, Batch, refine};
use crate::View;
use crate::arch::Bytes;
use crate::arch::hint::prefetch;
use crate::bitmask::{WORD, low_bits};
use crate::table::keys::format::Format;
use crate::table::keys::matrix::Matrix;

/// Runs the passes that the table needs. Most need only [`by_keys`].
pub(super) fn decide<S: Bytes>(
    simd: S,
    view: &View,
    batch: &Batch,
    words: &mut [u64],
) -> Option<usize> {
    let by_keys = match view.keys.format().shift {
        0 => by_keys::<S, 1>,
        1 => by_keys::<S, 2>,
        _ => by_keys::<S, 4>,
    };
    let table = view.table;
    let mut kept = match (table.keys.uniform_verdict(), &table.keys.records) {
        (Some(verdict), _) => refine::uniform(simd, table.len(), verdict, batch, words)?,
        (_, None) => by_keys(simd, view, batch, words)?,
        (_, Some(records)) => refine::by_records(simd, table.rule(), records, batch, words)?,
    };
    if view.keys_suffice() {
        return Some(kept);
    }
    let batch = &Batch {
        ahead: Ahead::default(),
        ..*batch
    };
    if table.keys.records.is_some() && table.keys.has_groups() {
        kept = by_keys(simd, view, batch, words)?;
    }
    if let Some(codes) = table.ids.codes() {
        kept = refine::by_ids(simd, codes, batch, words)?;
    }
    if table.exclusions.are_in_use() {
        kept = refine::by_exclusions(simd, &table.exclusions, batch, words)?;
    }
    Some(kept)
}

/// Decides by keys of `W` bytes. If the table has records, `words` holds their verdicts already.
fn by_keys<S: Bytes, const W: usize>(
    simd: S,
    view: &View,
    batch: &Batch,
    words: &mut [u64],
) -> Option<usize> {
    let (keys, rule) = (view.keys.of_width::<W>(), KeyRule::of(view));
    // The rule is symmetric, so the column that rises slowly can be taken first.
    let swaps = !batch.firsts_are_keys && rises_slowly(batch.seconds);
    let (are_keys, tries_window) = (batch.firsts_are_keys, swaps || rises_slowly(batch.firsts));
    each_step(
        simd,
        batch,
        words,
        #[inline(always)]
        move |firsts, seconds, so_far| {
            let (firsts, seconds) = if swaps { (seconds, firsts) } else { (firsts, seconds) };
            let a = if are_keys {
                gather::loaded_keys(simd, firsts)
            } else if tries_window && let Some(a) = gather::window(simd, keys, firsts) {
                a
            } else {
                gather::keys(simd, keys, firsts)?
            };
            rule.decide(simd, a, gather::keys(simd, keys, seconds)?, so_far)
        },
    )
}

/// Whether a [window](gather::window) is worth trying on a column, judged by its start.
#[inline(always)]
fn rises_slowly(column: &[[u32; WORD]]) -> bool {
    let rise = |shapes: &[u32; WORD]| shapes[WORD - 1].wrapping_sub(shapes[0]);
    column.first().is_some_and(|shapes| rise(shapes) < WORD as u32)
}

/// Replaces each vector's worth of bits in `words` with what `step` makes of their pairs and those
/// bits. Returns how many bits are set.
#[inline(always)]
pub(super) fn each_step<S: Bytes>(
    simd: S,
    batch: &Batch,
    words: &mut [u64],
    step: impl Fn(&[u32], &[u32], u64) -> Option<u64>,
) -> Option<usize> {
    simd.vectorize(
        #[inline(always)]
        move || {
            let (mut ahead, mut left, mut kept) = (batch.ahead, batch.len, 0);
            for ((firsts, seconds), word) in batch.firsts.iter().zip(batch.seconds).zip(words) {
                let (len, mut verdicts) = (left.min(WORD), 0);
                for at in (0..WORD / S::WIDTH).map(|step| step * S::WIDTH) {
                    ahead.prefetch(S::WIDTH);
                    let pairs = (&firsts[at..][..S::WIDTH], &seconds[at..][..S::WIDTH]);
                    verdicts |= (step(pairs.0, pairs.1, *word >> at)? & low_bits(S::WIDTH)) << at;
                    if at + S::WIDTH >= len {
                        break;
                    }
                }
                *word = verdicts & low_bits(len);
                (left, kept) = (left - len, kept + word.count_ones() as usize);
            }
            Some(kept)
        },
    )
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
