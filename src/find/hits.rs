//! The kept pairs of a search, before they are written. They take little more than four bytes each,
//! whatever the caller asks for, and every output is sized once.

use super::candidates::{Candidates, Run};
use crate::Result;
use crate::array::Appender;
use crate::bitmask::WORD;
use crate::error::reserve;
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

    /// Appends the candidates, or the selected ones.
    #[inline(always)]
    pub fn extend(&mut self, candidates: &Candidates, selection: Option<Selection>) -> Result<()> {
        let (runs, seconds) = (candidates.runs(), candidates.seconds());
        grow(&mut self.tallies, runs.len())?;
        grow(&mut self.seconds, seconds.len())?;
        let mut before = 0;
        let mut tally = |first, end: u32| Tally {
            first,
            len: end - std::mem::replace(&mut before, end),
        };
        let Some(selection) = selection else {
            self.seconds.extend_from_slice(seconds);
            self.tallies
                .extend(runs.iter().map(|&Run { first, end }| tally(first, end)));
            return Ok(());
        };
        Appender::after(&mut self.seconds).extend(selection, seconds, 1);

        let (start, words) = (self.tallies.len(), selection.words);
        self.tallies.resize(start + runs.len(), Tally::default());
        let (room, mut len) = (&mut self.tallies[start..], 0);
        // The words before `word`, and the pairs that they keep.
        let (mut word, mut kept) = (0, 0);
        for &Run { first, end } in runs {
            let last = end as usize - 1;
            while word < last / WORD {
                (word, kept) = (word + 1, kept + words[word].count_ones());
            }
            room[len] = tally(
                first,
                kept + (words[word] << (WORD - 1 - last % WORD)).count_ones(),
            );
            len += usize::from(room[len].len != 0);
        }
        self.tallies.truncate(start + len);
        Ok(())
    }

    pub fn end_system(&mut self) -> Result<()> {
        grow(&mut self.ends, 1)?;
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

/// Makes room for `more` items. A long list grows by an eighth, since doubling would set the call's peak.
#[inline(always)]
fn grow<T>(items: &mut Vec<T>, more: usize) -> Result<()> {
    const LONG: usize = 1 << 14;
    match items.len() {
        len if len + more <= items.capacity() => Ok(()),
        len @ ..LONG => reserve(items, len + more, "the pairs"),
        len => (items.try_reserve_exact(more + len / 8))
            .map_err(|_| crate::Error::OutOfMemory { what: "the pairs" }),
    }
}
