//! One stage over one block: the loop that all of the rule runs in.

use super::stages::Stage;
use crate::bitmask::{WORD, low_bits};
use crate::kernel::lanes::{Lanes, Side};
use crate::kernel::{Block, Job};

const BYTE: usize = u8::BITS as usize;

/// Refines `words`, the bitmask of `block`, and yields how many pairs it still keeps.
pub(super) struct Sweep<'a, S> {
    pub stage: S,
    pub block: &'a Block,
    pub words: &'a mut [u64],
}

impl<S: Stage> Job for Sweep<'_, S> {
    type Output = usize;

    #[inline(always)]
    fn run<L: Lanes>(mut self) -> usize {
        // The loop works on bytes, lowest first. On most CPUs there is nothing to swap.
        self.words.iter_mut().for_each(|word| *word = word.to_le());
        // Each case gets a loop of its own, in which it is a constant.
        if const { S::USES_WINDOWS && L::HAS_WINDOWS } {
            match self.block.creeping_side::<L>() {
                Some(Side::A) => self.apply::<L>(Some(Side::A)),
                Some(Side::B) => self.apply::<L>(Some(Side::B)),
                None => self.apply::<L>(None),
            }
        } else {
            self.apply::<L>(None);
        }
        self.words
            .iter_mut()
            .for_each(|word| *word = u64::from_le(*word));

        let in_last = self.block.pairs().len() % WORD;
        if let (Some(last), 1..) = (self.words.last_mut(), in_last) {
            *last &= low_bits(in_last);
        }
        self.words
            .iter()
            .map(|word| word.count_ones() as usize)
            .sum()
    }
}

impl<S: Stage> Sweep<'_, S> {
    #[inline(always)]
    fn apply<L: Lanes>(&mut self, creeping: Option<Side>) {
        let step = L::WIDTH.max(BYTE);
        let mut upcoming = self.block.upcoming;
        let bytes = bytemuck::cast_slice_mut::<u64, u8>(self.words);
        for (bytes, lot) in bytes
            .chunks_exact_mut(step / BYTE)
            .zip(self.block.lots(step, creeping))
        {
            upcoming.prefetch(step);
            let mut so_far = [0; size_of::<u64>()];
            so_far[..bytes.len()].copy_from_slice(bytes);
            let mut verdicts = 0;
            for part in 0..step / L::WIDTH {
                let first = part * L::WIDTH;
                let bits = self.stage.apply::<L>(
                    lot.part(first, L::WIDTH),
                    u64::from_le_bytes(so_far) >> first,
                );
                verdicts |= (bits & low_bits(L::WIDTH)) << first;
            }
            bytes.copy_from_slice(&verdicts.to_le_bytes()[..step / BYTE]);
        }
    }
}
