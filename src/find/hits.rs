//! The kept pairs of a search, before they are written. They take little more than four bytes each,
//! whatever the caller asks for, and every output is sized once.

use super::candidates::{Candidates, Run};
use crate::Result;
use crate::arch::hint::prefetch;
use crate::bitmask::WORD;
use crate::error::grow;

/// A shape and how many of the ids are paired with it.
#[derive(Clone, Copy, Default)]
pub(super) struct Tally {
    pub first: u32,
    pub len: u32,
}

/// The pairs of one task.
#[derive(Default)]
pub(super) struct Hits {
    tallies: Vec<Tally>,
    pub seconds: Vec<u32>,
    /// Where each system ends.
    ends: Vec<Position>,
    /// What has been kept, whether or not it is still held.
    pub count: Count,
}

#[derive(Clone, Copy, Default)]
struct Position {
    tallies: usize,
    count: Count,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Count {
    pub pairs: usize,
    /// Those of them that a full list has twice.
    pub mirrored: usize,
}

/// The pairs that one task has of one system.
#[derive(Clone, Copy)]
pub(super) struct Segment<'a> {
    pub tallies: &'a [Tally],
    pub seconds: &'a [u32],
    pub count: Count,
}

impl Hits {
    pub fn clear(&mut self) {
        self.forget();
        self.ends.clear();
        self.count = Count::default();
    }

    /// Drops the pairs, and keeps their count.
    pub fn forget(&mut self) {
        self.tallies.clear();
        self.seconds.clear();
    }

    pub fn reserve(&mut self, candidates: &Candidates) -> Result<()> {
        grow(&mut self.tallies, candidates.runs().len(), "the pairs")?;
        grow(&mut self.seconds, candidates.len(), "the pairs")
    }

    pub fn add_all(&mut self, ids: &[u32]) {
        self.seconds.extend_from_slice(ids);
        // The next batch then need not wait for its memory.
        prefetch(
            self.seconds.as_ptr_range().end,
            Candidates::BATCH.min(ids.len()),
        );
    }

    /// Adds how many candidates of each run the `verdicts` keep. `totals` is scratch space, with a place for each word.
    #[inline(always)]
    pub fn add_tallies(&mut self, runs: &[Run], verdicts: &[u64], totals: &mut [u32]) {
        let (start, mut total, mut before) = (self.tallies.len(), 0, 0);
        for (slot, word) in totals.iter_mut().zip(verdicts) {
            total += word.count_ones();
            *slot = total;
        }
        self.tallies.resize(start + runs.len(), Tally::default());
        for (tally, &Run { first, end }) in self.tallies[start..].iter_mut().zip(runs) {
            let last = end as usize - 1;
            let end =
                totals[last / WORD] - (verdicts[last / WORD] >> (last % WORD) >> 1).count_ones();
            (*tally, before) = (
                Tally {
                    first,
                    len: end - before,
                },
                end,
            );
        }
    }

    pub fn end_system(&mut self) -> Result<()> {
        grow(&mut self.ends, 1, "the pairs")?;
        self.ends.push(Position {
            tallies: self.tallies.len(),
            count: self.count,
        });
        Ok(())
    }

    /// Those of each system, if none were forgotten.
    pub fn segments(&self) -> impl Iterator<Item = Segment<'_>> {
        self.ends.iter().scan(Position::default(), |start, &end| {
            let start = std::mem::replace(start, end);
            Some(Segment {
                tallies: &self.tallies[start.tallies..end.tallies],
                seconds: &self.seconds[start.count.pairs..end.count.pairs],
                count: Count {
                    pairs: end.count.pairs - start.count.pairs,
                    mirrored: end.count.mirrored - start.count.mirrored,
                },
            })
        })
    }
}

impl std::iter::Sum for Count {
    fn sum<I: Iterator<Item = Self>>(counts: I) -> Self {
        counts.fold(Self::default(), |a, b| Self {
            pairs: a.pairs + b.pairs,
            mirrored: a.mirrored + b.mirrored,
        })
    }
}
