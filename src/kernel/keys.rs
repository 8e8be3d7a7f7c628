//! Deciding pairs by their keys, a vector at a time.

use super::Columns;
use super::classes::classes_meet;
use super::gather::{self, Planes};
use crate::View;
use crate::arch::{BLOCK, Bytes, Runs};
use crate::bitmask::{WORD, low_bits};
use crate::table::keys::format::Format;
use crate::table::keys::matrix::Matrix;

/// A short cut is tried on a batch if it suits this many samples of its first word.
const MOST: usize = 3;

/// Runs are tried on a batch if its first word has at most this many.
const FEW_RUNS: usize = 20;

/// The vector form of [`Format::decide`], for keys of `W` bytes.
#[derive(Clone, Copy)]
pub(super) struct KeyRule<'a, const W: usize> {
    keys: &'a [[u8; W]],
    /// How the keys of one column are found, and which that is. The first pairs of a batch settle it.
    lead: (Lookup, usize),
    format: Format,
    has_groups: bool,
    matrix: &'a Matrix,
}

#[derive(Clone, Copy, PartialEq)]
enum Lookup {
    Unsettled,
    Loaded,
    Window,
    Runs,
    Gather,
}

impl<'a, const W: usize> KeyRule<'a, W> {
    #[inline(always)]
    pub fn of(view: &View<'a>, firsts_are_keys: bool) -> Self {
        Self {
            keys: view.keys.of_width(),
            lead: (
                if firsts_are_keys {
                    Lookup::Loaded
                } else {
                    Lookup::Unsettled
                },
                0,
            ),
            format: view.keys.format(),
            has_groups: view.table.keys.has_groups(),
            matrix: &view.table.keys.matrix,
        }
    }

    /// Readies a word that has just been loaded. Its `runs` are found now, or the look-ups would wait for them.
    #[inline(always)]
    pub fn prepare<S: Bytes>(&mut self, simd: S, pairs: &Columns, runs: &mut Runs) {
        let is_first = self.lead.0 == Lookup::Unsettled;
        if is_first {
            self.lead = lead::<S>(pairs);
        }
        if S::FINDS_RUNS
            && let (Lookup::Runs, side) = self.lead
        {
            simd.find_runs(&pairs.0[side % 2], runs);
            if is_first && runs.count > FEW_RUNS {
                self.lead.0 = Lookup::Gather;
            }
        }
    }

    /// The verdicts on a prepared word. A table without a class matrix has those of its classes in
    /// `by_records`.
    #[inline(always)]
    pub fn decide<S: Bytes>(
        &self,
        simd: S,
        pairs: &Columns,
        runs: &Runs,
        by_records: u64,
    ) -> Option<u64> {
        let (lookup, side) = self.lead;
        let (firsts, seconds, mut verdicts) = (&pairs.0[side % 2], &pairs.0[1 - side % 2], 0);
        for at in (0..WORD / S::WIDTH).map(|step| step * S::WIDTH) {
            let a = if lookup == Lookup::Loaded {
                gather::loaded_keys(simd, &firsts[at..])
            } else if lookup == Lookup::Window
                && let Some(a) = gather::window(simd, self.keys, &firsts[at..])
            {
                a
            } else if let Some(a) = gather::by_runs(simd, self.keys, runs) {
                a
            } else {
                gather::keys(simd, self.keys, &firsts[at..])?
            };
            let b = gather::keys(simd, self.keys, &seconds[at..])?;
            verdicts |= (self.of_keys(simd, a, b, by_records >> at)? & low_bits(S::WIDTH)) << at;
        }
        Some(verdicts)
    }

    #[inline(always)]
    fn of_keys<S: Bytes>(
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

/// The rule is symmetric, so whichever column suits a window, or else repeats more, may lead.
#[inline(always)]
fn lead<S: Bytes>(Columns([firsts, seconds]): &Columns) -> (Lookup, usize) {
    let [first, second] = [in_windows(firsts), in_windows(seconds)];
    if first.max(second) >= MOST {
        return (Lookup::Window, usize::from(second > first));
    }
    match [repeats(firsts), repeats(seconds)] {
        [first, second] if S::FINDS_RUNS && first.max(second) >= MOST => {
            (Lookup::Runs, usize::from(second > first))
        }
        _ => (Lookup::Gather, 0),
    }
}

/// How many of a sample of five `shapes` are followed by the same.
#[inline(always)]
fn repeats(shapes: &[u32; WORD]) -> usize {
    (0..5)
        .map(|nth| usize::from(shapes[15 * nth] == shapes[15 * nth + 1]))
        .sum()
}

/// How many blocks of `shapes` a [window](gather::window) seems to hold, judged by three shapes of each.
#[inline(always)]
fn in_windows(shapes: &[u32; WORD]) -> usize {
    let rise = |block: &[u32; BLOCK], to: usize| block[to].wrapping_sub(block[0]);
    let holds = |block| (rise(block, BLOCK / 2) | rise(block, BLOCK - 1)) < BLOCK as u32;
    let [a, b, c, d] = bytemuck::cast_ref::<_, [_; 4]>(shapes);
    [holds(a), holds(b), holds(c), holds(d)]
        .into_iter()
        .filter(|&holds| holds)
        .count()
}
