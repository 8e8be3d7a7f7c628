//! The scalar loops, one for each output and layout. Each returns `None` for an index past the table.

use std::cell::Cell;
use std::ops::Range;

use pairsieve::FilterTable;

use super::{Records, Test};

/// Offers `items` in turn to `put`, whose first argument is the number kept so far.
///
/// Without `BRANCH`, every item is put, and a dropped one is overwritten by the next.
#[inline(always)]
fn select<const BRANCH: bool, Item: Copy>(
    items: impl Iterator<Item = Item>,
    keeps: impl Fn(Item) -> Option<bool>,
    mut put: impl FnMut(usize, Item),
) -> Option<usize> {
    let mut kept = 0;
    for item in items {
        let keep = keeps(item)?;
        if !BRANCH || keep {
            put(kept, item);
        }
        kept += usize::from(keep);
    }
    Some(kept)
}

/// [`select`] from one slice into another, with the output's length checked once and not at each item.
#[inline(always)]
fn select_into<const BRANCH: bool, Item: Copy>(
    items: &[Item],
    keeps: impl Fn(Item) -> Option<bool>,
    out: &mut [Item],
) -> Option<usize> {
    let out = &mut out[..items.len()];
    // SAFETY: `kept` is at most the item's own position, and `out` is as long as `items`.
    select::<BRANCH, _>(items.iter().copied(), keeps, |kept, item| unsafe {
        *out.get_unchecked_mut(kept) = item
    })
}

/// [`Records::pairs`] without a branch, as a caller would write it with the library's one-pair test.
#[inline(never)]
pub(crate) fn by_view(
    table: &FilterTable,
    pairs: &[[u32; 2]],
    out: &mut [[u32; 2]],
) -> Option<usize> {
    let view = table.view();
    select_into::<false, _>(
        pairs,
        |[a, b]| view.collides(a as usize, b as usize).ok(),
        out,
    )
}

impl<T: Test> Records<T> {
    #[inline(always)]
    fn judge<const BRANCH: bool>(&self) -> impl Fn([usize; 2]) -> Option<bool> {
        let (test, rows) = (&self.test, &self.rows[..]);
        #[inline(always)]
        move |[a, b]| Some(test.keeps::<BRANCH>(rows.get(a)?, rows.get(b)?, [a, b]))
    }

    /// `slot` turns one of the caller's indices into a position in the table.
    #[inline(never)]
    pub fn pairs<const BRANCH: bool, I: Copy>(
        &self,
        pairs: &[[I; 2]],
        slot: impl Fn(I) -> usize,
        out: &mut [[I; 2]],
    ) -> Option<usize> {
        let judge = self.judge::<BRANCH>();
        select_into::<BRANCH, _>(pairs, |[a, b]| judge([slot(a), slot(b)]), out)
    }

    #[inline(never)]
    pub fn split<const BRANCH: bool, I: Copy>(
        &self,
        [first, second]: [&[I]; 2],
        slot: impl Fn(I) -> usize,
        [first_out, second_out]: [&mut [I]; 2],
    ) -> Option<usize> {
        let judge = self.judge::<BRANCH>();
        let (first_out, second_out) = (
            &mut first_out[..first.len()],
            &mut second_out[..first.len()],
        );
        let pairs = first.iter().zip(second).map(|(&a, &b)| (a, b));
        // SAFETY: `kept` is at most the pair's own position, and both outputs are as long as `first`.
        let put = |kept, pair| unsafe {
            (
                *first_out.get_unchecked_mut(kept),
                *second_out.get_unchecked_mut(kept),
            ) = pair
        };
        select::<BRANCH, _>(pairs, |(a, b)| judge([slot(a), slot(b)]), put)
    }

    /// One shape against many, with its record loaded once. Inlined into the loop over a list's rows.
    #[inline(always)]
    pub fn row<const BRANCH: bool>(
        &self,
        shape: usize,
        entries: &[u32],
        slot: impl Fn(u32) -> usize,
        out: &mut [u32],
    ) -> Option<usize> {
        let (test, rows) = (&self.test, &self.rows[..]);
        let record = *rows.get(shape)?;
        let keeps = |entry| {
            Some(test.keeps::<BRANCH>(&record, rows.get(slot(entry))?, [shape, slot(entry)]))
        };
        select_into::<BRANCH, _>(entries, keeps, out)
    }

    #[inline(never)]
    pub fn offsets<const BRANCH: bool>(
        &self,
        offsets: &[u32],
        entries: &[u32],
        offsets_out: &mut [u32],
        out: &mut [u32],
    ) -> Option<usize> {
        let mut kept = 0;
        for (shape, (bounds, end)) in offsets.windows(2).zip(&mut offsets_out[1..]).enumerate() {
            let row = entries.get(bounds[0] as usize..bounds[1] as usize)?;
            kept += self.row::<BRANCH>(shape, row, |index| index as usize, &mut out[kept..])?;
            *end = kept as u32;
        }
        Some(kept)
    }

    /// Leaves each row where it starts.
    #[inline(never)]
    pub fn padded<const BRANCH: bool>(
        &self,
        spans: impl Iterator<Item = Range<usize>>,
        entries: &[u32],
        counts_out: &mut [u32],
        out: &mut [u32],
    ) -> Option<()> {
        for (shape, (span, count)) in spans.zip(counts_out).enumerate() {
            let (row, out) = (entries.get(span.clone())?, out.get_mut(span)?);
            *count = self.row::<BRANCH>(shape, row, |index| index as usize, out)? as u32;
        }
        Some(())
    }

    /// Takes each row with its shape, and writes the kept entries back to back.
    #[inline(never)]
    pub fn rows<'a, const BRANCH: bool>(
        &self,
        rows: impl Iterator<Item = (u32, &'a [u32])>,
        slot: impl Fn(u32) -> usize,
        counts_out: &mut [u32],
        out: &mut [u32],
    ) -> Option<usize> {
        let mut kept = 0;
        for ((shape, row), count) in rows.zip(counts_out) {
            *count = self.row::<BRANCH>(shape as usize, row, &slot, &mut out[kept..])? as u32;
            kept += *count as usize;
        }
        Some(kept)
    }

    #[inline(never)]
    pub fn mask<const BRANCH: bool>(&self, pairs: &[[u32; 2]], out: &mut [u64]) -> Option<()> {
        let judge = self.judge::<BRANCH>();
        for (pairs, out) in pairs.chunks(64).zip(out) {
            // Built back to front, so that a bit costs one shift by a constant.
            let word = pairs.iter().try_fold(0, |word, &pair| {
                Some(2 * word + u64::from(judge(widen(pair))?))
            })?;
            *out = word.reverse_bits() >> (64 - pairs.len());
        }
        Some(())
    }

    #[inline(never)]
    pub fn positions<const BRANCH: bool>(
        &self,
        pairs: &[[u32; 2]],
        out: &mut [usize],
    ) -> Option<usize> {
        let judge = self.judge::<BRANCH>();
        let out = &mut out[..pairs.len()];
        // SAFETY: `kept` is at most `position`, and `out` is as long as `pairs`.
        let put = |kept, (position, _)| unsafe { *out.get_unchecked_mut(kept) = position };
        select::<BRANCH, _>(
            pairs.iter().enumerate(),
            |(_, &pair)| judge(widen(pair)),
            put,
        )
    }

    #[inline(never)]
    pub fn count<const BRANCH: bool>(&self, pairs: &[[u32; 2]]) -> Option<usize> {
        let judge = self.judge::<BRANCH>();
        select::<BRANCH, _>(pairs.iter(), |&pair| judge(widen(pair)), |_, _| {})
    }

    /// Moves pairs as it goes, so unlike the library it leaves a broken list after a bad index.
    #[inline(never)]
    pub fn retain<const BRANCH: bool>(&self, pairs: &mut [[u32; 2]]) -> Option<usize> {
        let judge = self.judge::<BRANCH>();
        let pairs = Cell::from_mut(pairs).as_slice_of_cells();
        // SAFETY: `kept` is at most the pair's own position in `pairs`.
        let put = |kept: usize, pair| unsafe { pairs.get_unchecked(kept).set(pair) };
        select::<BRANCH, _>(pairs.iter().map(Cell::get), |pair| judge(widen(pair)), put)
    }
}

#[inline(always)]
fn widen([a, b]: [u32; 2]) -> [usize; 2] {
    [a as usize, b as usize]
}
