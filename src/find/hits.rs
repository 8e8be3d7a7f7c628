//! The kept pairs of a search, before they are written. They take little more than four bytes each,
//! whatever the caller asks for, and every output is sized once.

use super::candidates::{Candidates, Run};
use crate::Result;
use crate::arch::hint::prefetch;
use crate::array::Appender;
use crate::bitmask::WORD;
use crate::error::grow;
use crate::kernel::Selection;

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

    /// Appends the candidates, or the selected ones. A selection comes with the pairs that it keeps up to the end
    /// of each word.
    #[inline(always)]
    pub fn extend(
        &mut self,
        candidates: &Candidates,
        selection: Option<(Selection, &[u32])>,
    ) -> Result<()> {
        let (runs, seconds) = (candidates.runs(), candidates.seconds());
        grow(&mut self.tallies, runs.len(), "the pairs")?;
        grow(&mut self.seconds, seconds.len(), "the pairs")?;
        let start = self.tallies.len();
        self.tallies.resize(start + runs.len(), Tally::default());
        let mut before = 0;
        for (tally, &Run { first, mut end }) in self.tallies[start..].iter_mut().zip(runs) {
            if let Some((selection, totals)) = selection {
                let last = end as usize - 1;
                end = totals[last / WORD]
                    - (selection.words[last / WORD] >> (last % WORD) >> 1).count_ones();
            }
            (*tally, before) = (
                Tally {
                    first,
                    len: end - before,
                },
                end,
            );
        }
        match selection {
            Some((selection, _)) => {
                Appender::after(&mut self.seconds).extend(selection, seconds, 1)
            }
            None => self.seconds.extend_from_slice(seconds),
        }
        // The next batch then need not wait for its memory.
        prefetch(
            self.seconds.as_ptr_range().end,
            Candidates::BATCH.min(before as usize),
        );
        Ok(())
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
