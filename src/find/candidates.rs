//! Pairs that the scan has found, and that wait for the rule.
//!
//! A shape's candidates come one after another, so they are held as *runs*: one first shape, and many ids.

use std::ops::Range;

use bytemuck::cast_slice_mut;

use super::real::Real;
use super::stack::PAD;
use crate::Result;
use crate::arch::hint::opaque_word;
use crate::error::resize;

/// Room for the last vector of two lists, and for a store past them.
const SLACK: usize = 3 * PAD;

/// The candidates of one shape.
#[derive(Clone, Copy, Default)]
pub(crate) struct Run {
    pub first: u32,
    /// Where the next run begins.
    pub end: u32,
}

#[derive(Default)]
pub(crate) struct Candidates {
    runs: Vec<Run>,
    seconds: Vec<u32>,
    /// Where a scan in `f64` puts its ids, which are as wide as its coordinates.
    wide: Vec<u64>,
    /// The runs that have a close call.
    doubted: Vec<u32>,
    counts: Counts,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Counts {
    len: usize,
    runs: usize,
    doubted: usize,
}

/// What a scan appends to. Its counts stay in registers.
pub(crate) struct Room<'a, T> {
    pub seconds: &'a mut [T],
    pub len: usize,
    runs: (&'a mut [Run; Candidates::BATCH], usize),
    doubted: (&'a mut [u32; Candidates::BATCH], usize),
}

impl Candidates {
    /// So many are filtered at once: enough to repay the kernel, and few enough for the first-level cache.
    pub const BATCH: usize = 1024;

    pub fn len(&self) -> usize {
        self.counts.len
    }

    pub fn clear(&mut self) {
        self.counts = Counts::default();
    }

    pub fn runs(&self) -> &[Run] {
        &self.runs[..self.counts.runs]
    }

    pub fn seconds(&self) -> &[u32] {
        &self.seconds[..self.counts.len]
    }

    /// The stretches of candidates that have close calls.
    pub fn doubted(&self) -> impl Iterator<Item = Range<usize>> {
        let end = |run: u32| {
            self.runs
                .get(run as usize)
                .map_or(0, |run| run.end as usize)
        };
        let stretches = self.doubted[..self.counts.doubted].chunk_by(|a, b| a + 1 == *b);
        stretches.map(move |runs| end(runs[0].wrapping_sub(1))..end(runs[runs.len() - 1]))
    }

    /// Makes room for a batch, and for a shape with `more` candidates after it.
    #[inline]
    pub fn reserve(&mut self, more: usize, is_f32: bool) -> Result<()> {
        let room = Self::BATCH + more + SLACK;
        if room > self.seconds.len() {
            resize(&mut self.runs, Self::BATCH, "the search")?;
            resize(&mut self.doubted, Self::BATCH, "the search")?;
            resize(&mut self.seconds, room, "the search")?;
        }
        if !is_f32 && room > self.wide.len() {
            resize(&mut self.wide, room, "the search")?;
        }
        Ok(())
    }

    /// As much as [`reserve`](Self::reserve) has made for `more`.
    #[inline(always)]
    pub fn room<T: Real>(&mut self, more: usize) -> Room<'_, T> {
        let seconds: &mut [T] = match size_of::<T>() {
            4 => cast_slice_mut(&mut self.seconds),
            _ => cast_slice_mut(&mut self.wide),
        };
        Room {
            seconds: &mut seconds[..Self::BATCH + more + SLACK],
            len: self.counts.len,
            runs: (&mut self.runs.as_chunks_mut().0[0], self.counts.runs),
            doubted: (&mut self.doubted.as_chunks_mut().0[0], self.counts.doubted),
        }
    }

    /// Takes over what was appended to its [`room`](Self::room).
    #[inline(always)]
    pub fn commit<T: Real>(&mut self, counts: Counts) {
        if size_of::<T>() != size_of::<u32>() {
            let new = self.counts.len..counts.len;
            for (id, &wide) in self.seconds[new.clone()].iter_mut().zip(&self.wide[new]) {
                *id = wide as u32;
            }
        }
        self.counts = counts;
    }
}

impl<T> Room<'_, T> {
    /// Ends a run, and forgets it if it is empty. So there are no more runs than candidates.
    #[inline(always)]
    pub fn close(&mut self, run: Run, has_close_call: bool) {
        let ((runs, count), (doubted, doubts)) = (&mut self.runs, &mut self.doubted);
        runs[*count % Candidates::BATCH] = run;
        if has_close_call {
            doubted[*doubts % Candidates::BATCH] = *count as u32;
            *doubts += 1;
        }
        *count += usize::from(run.end as usize != self.len);
        self.len = run.end as usize;
    }

    #[inline(always)]
    pub fn counts(&self) -> Counts {
        Counts {
            len: self.len,
            runs: self.runs.1,
            doubted: self.doubted.1,
        }
    }
}

/// Writes `value` to the places from `start` up to `end`, and to up to [`PAD`] more. Runs are short and uneven,
/// so an exact loop would end in a mispredicted branch.
#[inline(always)]
pub(super) fn spread(column: &mut [u32], start: usize, end: usize, value: u32) {
    let mut rest = &mut column[start..end + PAD];
    while let Some((vector, later)) = rest.split_first_chunk_mut() {
        *vector = [value; PAD];
        // Otherwise the compiler unrolls a loop that mostly runs once.
        rest = &mut later[opaque_word(0) as usize..];
    }
}
