//! Why pairs were dropped.

use foldhash::HashMap;

use crate::oracle::{self, Line, Verdict};
use crate::{FilterTable, Shape};

/// The most pairs of kinds that are counted at once, which bounds the memory.
const MAX_KIND_PAIRS: usize = 1 << 16;

/// How many pairs each line of the rule dropped, and between which kinds of shape.
///
/// It shows where a broad phase wastes its time.
///
/// ```
/// use pairsieve::{Filter, FilterTable, Sieve, oracle::Line};
///
/// let (ball, peg) = (Filter::new(2, 1, 0), Filter::new(1, 2, 0));
/// let table = FilterTable::from_filters(&[ball, ball, peg])?;
/// let breakdown = Sieve::serial().breakdown(&table, &[[0u32, 1], [0, 2], [1, 2]])?;
///
/// assert_eq!((breakdown.kept(), breakdown.dropped_by(Line::Masks)), (2, 1));
/// let worst = breakdown.kinds()[0];
/// assert_eq!((worst.first.category, worst.second.category), (2, 2));
/// # Ok::<(), pairsieve::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Breakdown {
    pairs: u64,
    lines: [u64; Line::ALL.len()],
    kinds: HashMap<[Kind; 2], u64>,
    was_pruned: bool,
}

/// The shapes that share a category, a mask and a layer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub struct Kind {
    /// Their category.
    pub category: u64,
    /// Their mask.
    pub mask: u64,
    /// Their layer.
    pub layer: u32,
}

/// The pairs dropped between two kinds of shape, in either order and by any line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct DroppedKinds {
    /// The lesser kind.
    pub first: Kind,
    /// The greater kind, or the same.
    pub second: Kind,
    /// How many pairs.
    pub dropped: u64,
}

impl Breakdown {
    /// The pairs seen.
    #[must_use]
    pub fn pairs(&self) -> u64 {
        self.pairs
    }

    /// The pairs kept.
    #[must_use]
    pub fn kept(&self) -> u64 {
        self.pairs - self.lines.iter().sum::<u64>()
    }

    /// The pairs that `line` dropped, no earlier line having done so.
    #[must_use]
    pub fn dropped_by(&self, line: Line) -> u64 {
        self.lines[line as usize]
    }

    /// The kinds between which pairs were dropped, those with the most first. Removed shapes have no
    /// kind.
    #[must_use]
    pub fn kinds(&self) -> Vec<DroppedKinds> {
        let all = self
            .kinds
            .iter()
            .map(|(&[first, second], &dropped)| DroppedKinds {
                first,
                second,
                dropped,
            });
        let mut all: Vec<_> = all.collect();
        all.sort_unstable_by_key(|kinds| {
            (std::cmp::Reverse(kinds.dropped), kinds.first, kinds.second)
        });
        all
    }

    /// Whether [`kinds`](Self::kinds) is complete. Past 65,536 pairs of kinds the rarest are
    /// forgotten, and the counts of the others are lower bounds. The lines are always exact.
    #[must_use]
    pub fn is_exact(&self) -> bool {
        !self.was_pruned
    }

    /// Adds the breakdown of another batch.
    pub fn merge(&mut self, other: &Self) {
        self.pairs += other.pairs;
        self.was_pruned |= other.was_pruned;
        for (total, count) in self.lines.iter_mut().zip(other.lines) {
            *total += count;
        }
        for (&kinds, &count) in &other.kinds {
            *self.kinds.entry(kinds).or_default() += count;
        }
        self.prune();
    }

    /// Adds a pair of shapes that are in the table.
    pub(crate) fn add(&mut self, table: &FilterTable, [a, b]: [usize; 2], is_kept: bool) {
        self.pairs += 1;
        if !is_kept {
            self.add_dropped(table, a, b);
            self.prune();
        }
    }

    fn add_dropped(&mut self, table: &FilterTable, a: usize, b: usize) {
        let (Some(first), Some(second)) = (table.shape(a), table.shape(b)) else {
            self.lines[Line::Removed as usize] += 1;
            return;
        };
        let Verdict { line, .. } = oracle::judge_in(table, [a, b], [first, second], true);
        self.lines[line as usize] += 1;
        let (first, second) = (Kind::of(&first), Kind::of(&second));
        *self
            .kinds
            .entry([first.min(second), first.max(second)])
            .or_default() += 1;
    }

    /// Takes the median from every count (Misra and Gries). That frees half of the map, and no kind
    /// with a real share of the pairs can be lost.
    fn prune(&mut self) {
        if self.kinds.len() <= MAX_KIND_PAIRS {
            return;
        }
        let mut counts: Vec<u64> = self.kinds.values().copied().collect();
        let median = *counts.select_nth_unstable(self.kinds.len() / 2).1;
        self.kinds.retain(|_, count| {
            *count = count.saturating_sub(median);
            *count > 0
        });
        self.was_pruned = true;
    }
}

impl Kind {
    fn of(shape: &Shape) -> Self {
        Self {
            category: shape.filter.category,
            mask: shape.filter.mask,
            layer: shape.layer,
        }
    }
}
