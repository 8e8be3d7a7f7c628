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

/// Counts the set bits before any place in a short bitmask, without a branch.
pub(crate) struct Ranks<'a> {
    words: &'a [u64],
    /// The set bits up to the end of each word.
    totals: [u16; Ranks::WORDS],
}

impl<'a> Ranks<'a> {
    /// The most words that it takes.
    pub const WORDS: usize = 16;

    #[inline(always)]
    pub fn new(words: &'a [u64]) -> Self {
        let (mut totals, mut total) = ([0; Self::WORDS], 0);
        for (slot, word) in totals[..words.len()].iter_mut().zip(words) {
            total += word.count_ones() as u16;
            *slot = total;
        }
        Self { words, totals }
    }

    /// The set bits before `position`.
    #[inline(always)]
    pub fn before(&self, position: usize) -> usize {
        match self.words.get(position / WORD) {
            Some(word) => {
                usize::from(self.totals[position / WORD])
                    - (word >> (position % WORD)).count_ones() as usize
            }
            None => count_ones(self.words),
        }
    }
}
