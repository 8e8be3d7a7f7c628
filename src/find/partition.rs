//! Parting a list in two, by a coordinate or by a test of its ids.

use std::cmp::Ordering;

use super::loops::Loops;
use super::spread::{Cut, sample, sort_few};
use super::stack::{List, PAD, Stack};
use crate::Result;
use crate::error::resize;

/// The two parts of a list, neither of them empty. The smaller is the top of the stack.
#[derive(Clone, Copy)]
pub(crate) struct Parts {
    pub small: List,
    pub large: List,
}

/// Scratch space for a bit for each shape.
#[derive(Default)]
pub(crate) struct Marks(Vec<u16>);

impl Marks {
    /// Parts two or more shapes at a cut, or into halves if all lie on one side of it.
    #[inline]
    pub fn split_at(
        &mut self,
        loops: &dyn Loops,
        stack: &mut Stack,
        list: List,
        cut: Cut,
    ) -> Result<Parts> {
        let marks = self.sized(list)?;
        loops.mark(stack, list, cut, marks);
        let is_full = |(block, mark): (usize, &u16)| {
            mark.count_ones() as usize == PAD.min(list.len - block * PAD)
        };
        if marks.iter().all(|&mark| mark == 0) || marks.iter().enumerate().all(is_full) {
            fill(marks, (0..list.len).map(|at| at < list.len / 2));
        }
        loops.partition(stack, list, marks).map(Parts::of)
    }

    /// Parts off the shapes below the median key, or else those at it, unless that is all of them.
    #[inline]
    pub fn split_by_key<K: Ord + Copy>(
        &mut self,
        loops: &dyn Loops,
        stack: &mut Stack,
        list: List,
        key: impl Fn(u32) -> K,
    ) -> Result<Option<Parts>> {
        let mut keys: [K; 15] =
            std::array::from_fn(|draw| key(stack.id(list, sample(draw, 0, list.len))));
        sort_few(&mut keys, K::cmp);
        let median = keys[keys.len() / 2];
        let side = if keys[0] < median {
            Ordering::Less
        } else {
            Ordering::Equal
        };
        let test = |id| key(id).cmp(&median) == side;
        let marks = self.sized(list)?;
        match fill(marks, stack.ids(list).map(test)) {
            marked if marked == 0 || marked == list.len => Ok(None),
            _ => loops
                .partition(stack, list, marks)
                .map(|parts| Some(Parts::of(parts))),
        }
    }

    /// The shapes that pass `test`, as the same list or a new one.
    #[inline]
    pub fn retain(
        &mut self,
        loops: &dyn Loops,
        stack: &mut Stack,
        list: List,
        test: impl Fn(u32) -> bool,
    ) -> Result<List> {
        let (marks, top) = (self.sized(list)?, stack.top);
        if fill(marks, stack.ids(list).map(test)) == list.len {
            return Ok(list);
        }
        let [kept, _] = loops.partition(stack, list, marks)?;
        if kept.start == list.start {
            stack.top = top;
        }
        Ok(kept)
    }

    #[inline]
    fn sized(&mut self, list: List) -> Result<&mut [u16]> {
        let len = list.len.div_ceil(PAD);
        if len > self.0.len() {
            resize(&mut self.0, len, "the search")?;
        }
        Ok(&mut self.0[..len])
    }
}

impl Parts {
    pub fn are_lopsided(&self) -> bool {
        self.small.len < self.large.len / 7
    }

    fn of([a, b]: [List; 2]) -> Self {
        match a.start > b.start {
            true => Self { small: a, large: b },
            false => Self { small: b, large: a },
        }
    }
}

/// Returns how many bits are set.
#[inline(always)]
fn fill(marks: &mut [u16], mut bits: impl Iterator<Item = bool>) -> usize {
    let mut count = 0;
    for mark in marks {
        let mut block = 0;
        for (lane, bit) in bits.by_ref().take(PAD).enumerate() {
            (block, count) = (block | u16::from(bit) << lane, count + usize::from(bit));
        }
        *mark = block;
    }
    count
}
