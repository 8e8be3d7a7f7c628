//! From candidates to kept pairs, through the filter's kernel.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::candidates::Candidates;
use super::real::Real;
use super::space::Space;
use crate::arch::Arch;
use crate::array::{Appender, Target};
use crate::bitmask::{WORD, low_bits, set_bits};
use crate::kernel::{Batch, Column, Move, Selection};
use crate::{Error, Result, View};

/// What decides a candidate. All threads of a call share it.
pub(super) struct Judge<'a> {
    pub arch: Arch,
    pub view: View<'a>,
    pub space: &'a Space,
    /// Whether bodies and exclusions spare images other than the nearest, and there may be such.
    pub bonds_are_nearest: bool,
    pub max_pairs: usize,
    pub kept: AtomicUsize,
}

/// Where a call's results go.
pub(super) struct Targets<'a> {
    pub pairs: Target<'a, [u32; 2]>,
    pub shifts: Option<Target<'a, [i32; 3]>>,
}

/// One thread's buffers between the search and the output.
#[derive(Clone, Default)]
pub(super) struct Buffers {
    candidates: Candidates,
    /// The shapes that the second ids stand for.
    shapes: Vec<u32>,
    /// The first and the second shapes of the kept pairs.
    kept: [Vec<u32>; 2],
}

pub(super) struct Output<'a> {
    buffers: &'a mut Buffers,
    pairs: Appender<'a, [u32; 2]>,
    shifts: Option<Appender<'a, [i32; 3]>>,
}

/// The most candidates in one call of the kernel.
const CHUNK: usize = 2 * Candidates::BATCH;

impl<'a> Output<'a> {
    pub fn new(buffers: &'a mut Buffers, targets: Targets<'a>) -> Self {
        buffers.candidates.len = 0;
        buffers.shapes.resize(CHUNK, 0);
        Self {
            buffers,
            pairs: targets.pairs.appender(),
            shifts: targets.shifts.map(Target::appender),
        }
    }

    #[inline(always)]
    pub fn candidates(&mut self) -> &mut Candidates {
        &mut self.buffers.candidates
    }

    #[inline(always)]
    pub fn flush_if_full<T: Real>(&mut self, judge: &Judge) -> Result<()> {
        match self.buffers.candidates.len >= Candidates::BATCH {
            true => self.flush::<T>(judge),
            false => Ok(()),
        }
    }

    /// Returns the number of pairs, if they all fitted.
    pub fn finish<T: Real>(mut self, judge: &Judge) -> Result<usize> {
        self.flush::<T>(judge)?;
        let kept = self.pairs.finish()?;
        self.shifts
            .map_or(Ok(kept), |shifts| shifts.finish().map_err(in_shifts))
    }

    fn flush<T: Real>(&mut self, judge: &Judge) -> Result<()> {
        let Buffers {
            candidates,
            shapes,
            kept,
        } = &mut *self.buffers;
        let len = std::mem::take(&mut candidates.len);
        let (firsts, keys, seconds) = candidates.columns::<T>(len);
        for ((firsts, keys), ids) in firsts
            .chunks(CHUNK)
            .zip(keys.chunks(CHUNK))
            .zip(seconds.chunks_mut(CHUNK))
        {
            let (len, seconds) = (firsts.len(), judge.resolve(ids, shapes));
            let words = &mut [0; CHUNK / WORD][..len.div_ceil(WORD)];
            let mut outs = kept.each_mut().map(|column| Target::Vec(column).appender());
            let count = Appender::extend_by(&mut outs, [firsts, seconds], 1, len, |moves| {
                judge.decide([firsts, keys, seconds], ids, words, moves)
            });
            let count = count.expect("the search finds only shapes of the table");
            if judge.kept.fetch_add(count, Relaxed) + count > judge.max_pairs {
                return Err(Error::TooManyPairs {
                    limit: judge.max_pairs,
                });
            }
            self.pairs.reserve(count)?;
            let pairs = kept[0]
                .iter()
                .zip(&kept[1])
                .map(|(&a, &b)| [a.min(b), a.max(b)]);
            judge.arch.vectorize(
                #[inline(always)]
                || self.pairs.extend_from(pairs),
            );
            if let Some(shifts) = &mut self.shifts {
                Selection {
                    kernel: judge.arch.kernel(),
                    words,
                    len,
                    kept: count,
                }
                .retain(ids, 1);
                let ids = kept[0].iter().zip(&*ids).map(|(&a, b)| (a, b.id()));
                judge.space.check_shifts(ids.clone())?;
                shifts.reserve(count)?;
                shifts.extend_from(ids.map(|(a, b)| judge.space.shift(a, b)));
            }
        }
        Ok(())
    }
}

/// Names the output that was too small.
pub(super) fn in_shifts(error: Error) -> Error {
    error.in_output("the output of shifts")
}

impl Judge<'_> {
    /// The shapes that `ids` stand for, in `room` unless they are the same.
    fn resolve<'s, T: Real>(&self, ids: &'s [T], room: &'s mut [u32]) -> &'s [u32] {
        let shapes = self.view.table.len() as u32;
        let has_images = self.space.images() > 0
            && self.arch.vectorize(
                #[inline(always)]
                || ids.iter().fold(0, |highest, id| id.id().max(highest)) >= shapes,
            );
        if !has_images && size_of::<T>() == size_of::<u32>() {
            return bytemuck::cast_slice(ids);
        }
        for (shape, id) in room.iter_mut().zip(ids) {
            *shape = if has_images {
                self.space.shape(id.id())
            } else {
                id.id()
            };
        }
        &room[..ids.len()]
    }

    /// Writes the rule's verdicts to `words` and applies them to `moves`. `ids` are those of the second shapes.
    fn decide<T: Real>(
        &self,
        [firsts, keys, seconds]: [&[u32]; 3],
        ids: &[T],
        words: &mut [u64],
        moves: &mut [Move],
    ) -> Option<usize> {
        let (kernel, len, are_keys) = (self.arch.kernel(), firsts.len(), self.view.keys_suffice());
        let batch = Batch::of_rows(
            are_keys,
            if are_keys { keys } else { firsts },
            Column::new(seconds, 0),
        );
        if !self.bonds_are_nearest {
            return kernel.filter(&self.view, &batch, words, moves);
        }
        let mut kept = kernel.filter(&self.view, &batch, words, &mut [])?;
        for (start, word) in (0..len).step_by(WORD).zip(&mut *words) {
            for bit in set_bits(!*word & low_bits(WORD.min(len - start))) {
                let (a, b) = (firsts[start + bit], seconds[start + bit]);
                if self.view.test_unbonded(a as usize, b as usize)?
                    && !self.space.is_nearest(a, ids[start + bit].id())
                {
                    (*word, kept) = (*word | 1 << bit, kept + 1);
                }
            }
        }
        moves
            .iter_mut()
            .for_each(|items| kernel.compress(words, items));
        Some(kept)
    }
}
