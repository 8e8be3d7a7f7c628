//! Reading bitmasks. Pair `k` is bit `k % 64` of word `k / 64`.

use crate::{Error, Result};

/// The pairs in one word of a bitmask.
pub(crate) const WORD: usize = u64::BITS as usize;

/// A pair whose verdict differs between two bitmasks, by its position in the list.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Change {
    /// It was dropped and is now kept.
    Began(usize),
    /// It was kept and is now dropped.
    Ended(usize),
}

/// The pairs whose verdict changed between two bitmasks of one list, in order.
///
/// ```
/// use pairsieve::{Change, changes};
///
/// let found: Vec<_> = changes(&[0b011], &[0b110])?.collect();
/// assert_eq!(found, [Change::Ended(0), Change::Began(2)]);
/// # Ok::<(), pairsieve::Error>(())
/// ```
///
/// # Errors
/// [`Error::LengthMismatch`] if the bitmasks differ in length.
pub fn changes(before: &[u64], after: &[u64]) -> Result<impl Iterator<Item = Change>> {
    Error::check_len("the later bitmask", after.len(), before.len())?;
    Ok(before
        .iter()
        .zip(after)
        .enumerate()
        .flat_map(|(index, (&before, &after))| {
            set_bits(before ^ after).map(move |bit| match after >> bit & 1 {
                1 => Change::Began(index * WORD + bit),
                _ => Change::Ended(index * WORD + bit),
            })
        }))
}

/// The positions of a word's set bits, lowest first.
#[inline(always)]
pub(crate) fn set_bits(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (word != 0).then(|| word.trailing_zeros() as usize)?;
        word &= word - 1;
        Some(bit)
    })
}

/// A word whose lowest `count` bits are set, for a `count` of 1 to 64.
#[inline(always)]
pub(crate) fn low_bits(count: usize) -> u64 {
    u64::MAX >> (WORD - count)
}

/// One bit for each of up to 64 items, lowest first, unless `test` gives `None` for one.
#[inline(always)]
pub(crate) fn word_of<T>(
    items: impl DoubleEndedIterator<Item = T>,
    test: impl Fn(T) -> Option<bool>,
) -> Option<u64> {
    let mut word = 0;
    // Back to front, a bit costs one addition.
    for item in items.rev() {
        word = 2 * word + u64::from(test(item)?);
    }
    Some(word)
}

/// How many bits are set. It is one instruction for each word only under `vectorize`.
#[inline(always)]
pub(crate) fn count_ones(words: &[u64]) -> usize {
    words.iter().map(|word| word.count_ones() as usize).sum()
}

/// So many words are counted at once that moving on to the next is a rare branch.
const SPAN: usize = 8;

/// Counts the set bits before each of a rising sequence of positions.
pub(crate) struct Ranks<'a> {
    /// The words after those of `counts`.
    later: &'a [u64],
    /// Some words from position `start` on, each after the number of bits set before it.
    counts: [(usize, u64); SPAN],
    start: usize,
}

impl<'a> Ranks<'a> {
    #[inline(always)]
    pub fn new(words: &'a [u64]) -> Self {
        let mut ranks = Self {
            later: words,
            counts: [(0, 0); SPAN],
            start: 0,
        };
        ranks.count_next();
        ranks
    }

    /// Past the last word, every bit is 0.
    #[inline(always)]
    pub fn before(&mut self, position: usize) -> usize {
        while position.wrapping_sub(self.start) >= SPAN * WORD {
            if self.later.is_empty() {
                return self.total();
            }
            self.start += SPAN * WORD;
            self.count_next();
        }
        let (before, word) = self.counts[position / WORD % SPAN];
        before + (word & ((1 << (position % WORD)) - 1)).count_ones() as usize
    }

    #[inline(always)]
    fn total(&self) -> usize {
        let (before, word) = self.counts[SPAN - 1];
        before + word.count_ones() as usize
    }

    #[inline(always)]
    fn count_next(&mut self) {
        let mut total = self.total();
        for count in &mut self.counts {
            let word = self.later.split_off_first().copied().unwrap_or(0);
            *count = (total, word);
            total += word.count_ones() as usize;
        }
    }
}
