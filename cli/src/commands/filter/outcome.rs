//! The result of one block of pairs, in the form that `--emit` asks for.

use anyhow::{Result, bail, ensure};
use pairsieve::{FilterTable, Sieve, oracle};

use crate::npy::Integer;
use crate::output::{Rows, TableWriter};

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Emit {
    /// The kept pairs
    Pairs,
    /// 1 for each kept pair and 0 for each dropped one
    Mask,
    /// The positions of the kept pairs, from 0
    Indices,
    /// The same, by the name that the libraries use
    Positions,
    /// How many pairs are kept
    Count,
}

impl Emit {
    pub fn rows(self, index_type: Integer) -> Rows {
        match self {
            Self::Pairs => Rows::Pairs(index_type),
            Self::Mask => Rows::Flags,
            Self::Indices | Self::Positions => Rows::Numbers,
            Self::Count => Rows::Single,
        }
    }
}

/// Its buffer is reused from block to block.
pub enum Outcome {
    Pairs(Vec<[u32; 2]>),
    Mask(Vec<u64>),
    Indices(Vec<usize>),
    Count,
}

impl Outcome {
    pub fn new(emit: Emit) -> Self {
        match emit {
            Emit::Pairs => Self::Pairs(Vec::new()),
            Emit::Mask => Self::Mask(Vec::new()),
            Emit::Indices | Emit::Positions => Self::Indices(Vec::new()),
            Emit::Count => Self::Count,
        }
    }

    /// Filters `block`, and returns how many of its pairs are kept.
    pub fn decide(
        &mut self,
        sieve: &mut Sieve,
        table: &FilterTable,
        block: &[[u32; 2]],
    ) -> Result<usize> {
        Ok(match self {
            Self::Pairs(kept) => sieve.filter_into(table, block, kept),
            Self::Mask(words) => sieve.mask_into(table, block, words),
            Self::Indices(positions) => sieve.positions_into(table, block, positions),
            Self::Count => sieve.count(table, block),
        }?)
    }

    /// Holds the very values that will be written to the oracle. `start` pairs came before `block`.
    pub fn verify(
        &self,
        kept: usize,
        table: &FilterTable,
        block: &[[u32; 2]],
        start: u64,
    ) -> Result<()> {
        let mut expected = 0;
        for (position, &[a, b]) in block.iter().enumerate() {
            let keep = oracle::judge_pair(table, a as usize, b as usize)?.keep;
            let agrees = match self {
                Self::Pairs(pairs) => !keep || pairs.get(expected) == Some(&[a, b]),
                Self::Mask(words) => bit(words, position) == u64::from(keep),
                Self::Indices(positions) => !keep || positions.get(expected) == Some(&position),
                Self::Count => true,
            };
            if !agrees {
                let position = start + position as u64;
                bail!(
                    "verification failed: the result parts from the oracle's by pair {position} ({a},{b})"
                );
            }
            expected += usize::from(keep);
        }
        let written = match self {
            Self::Pairs(pairs) => pairs.len(),
            Self::Indices(positions) => positions.len(),
            Self::Mask(_) | Self::Count => kept,
        };
        ensure!(
            kept == expected && written == expected,
            "verification failed: of {} pairs from pair {start}, {kept} are kept, but the oracle keeps {expected}",
            block.len()
        );
        Ok(())
    }

    /// Writes the rows for a block of `len` pairs that `start` pairs came before. Shapes count from `base`.
    pub fn write(&self, len: usize, start: u64, base: u32, writer: &mut TableWriter) -> Result<()> {
        match self {
            Self::Pairs(kept) => writer.write(
                kept.as_flattened()
                    .iter()
                    .map(|&index| (index + base).into()),
            ),
            Self::Mask(words) => writer.write((0..len).map(|position| bit(words, position))),
            Self::Indices(positions) => {
                writer.write(positions.iter().map(|&position| start + position as u64))
            }
            Self::Count => Ok(()),
        }
    }
}

fn bit(words: &[u64], position: usize) -> u64 {
    words[position / 64] >> (position % 64) & 1
}

#[cfg(test)]
mod tests {
    use pairsieve::Filter;

    use super::*;

    #[test]
    fn verification_catches_each_kind_of_wrong_result() {
        let filters = [
            Filter::new(1, 6, 0),
            Filter::new(2, 1, 0),
            Filter::new(4, 1, 0),
        ];
        let table = FilterTable::from_filters(&filters).unwrap();
        let verify =
            |outcome: Outcome, kept| outcome.verify(kept, &table, &[[0, 1], [0, 2], [1, 2]], 100);
        verify(Outcome::Pairs(vec![[0, 1], [0, 2]]), 2).unwrap();
        for (outcome, kept, place) in [
            (Outcome::Pairs(vec![[0, 2], [0, 1]]), 2, "pair 100 (0,1)"),
            (
                Outcome::Pairs(vec![[0, 1], [0, 2], [1, 2]]),
                2,
                "from pair 100",
            ),
            (Outcome::Mask(vec![0b111]), 3, "pair 102 (1,2)"),
            (Outcome::Indices(vec![0]), 1, "pair 101 (0,2)"),
            (Outcome::Count, 3, "the oracle keeps 2"),
        ] {
            let error = verify(outcome, kept).unwrap_err().to_string();
            assert!(error.contains(place), "{error}");
        }
    }
}
