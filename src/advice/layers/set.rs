//! A set of small numbers, one bit each.

use crate::bitmask::set_bits;

/// A set of the numbers below a fixed bound. Sets that meet in a method have the same bound.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Set(Vec<u64>);

impl Set {
    pub fn new(bound: usize, members: impl IntoIterator<Item = usize>) -> Self {
        let mut words = vec![0; bound.div_ceil(64)];
        for member in members {
            words[member / 64] |= 1 << (member % 64);
        }
        Self(words)
    }

    pub fn len(&self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    pub fn iter(&self) -> impl Iterator<Item = usize> {
        members(self.0.iter().copied())
    }

    pub fn intersection(&self, other: &Self) -> impl Iterator<Item = usize> {
        members(self.words_with(other).map(|(own, other)| own & other))
    }

    pub fn intersection_len(&self, other: &Self) -> usize {
        self.words_with(other)
            .map(|(own, other)| (own & other).count_ones() as usize)
            .sum()
    }

    pub fn difference(&self, other: &Self) -> impl Iterator<Item = usize> {
        members(self.words_with(other).map(|(own, other)| own & !other))
    }

    pub fn is_subset(&self, other: &Self) -> bool {
        self.words_with(other).all(|(own, other)| own & !other == 0)
    }

    pub fn keep_only(&mut self, other: &Self) {
        for (own, other) in self.0.iter_mut().zip(&other.0) {
            *own &= other;
        }
    }

    pub fn remove_all(&mut self, other: &Self) {
        for (own, other) in self.0.iter_mut().zip(&other.0) {
            *own &= !other;
        }
    }

    fn words_with(&self, other: &Self) -> impl Iterator<Item = (u64, u64)> {
        self.0.iter().copied().zip(other.0.iter().copied())
    }
}

fn members(words: impl Iterator<Item = u64>) -> impl Iterator<Item = usize> {
    words
        .enumerate()
        .flat_map(|(at, word)| set_bits(word).map(move |bit| at * 64 + bit))
}
