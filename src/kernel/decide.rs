//! From a block of pairs to its bitmask: the stages that a table needs, in order.

use super::block::{BLOCK, Block};
use super::lanes::{Key, Lanes};
use super::stages::{
    Bodies, Classes, Flags, Groups, Layers, Masks, OneWay, Stage, Suspects, Worlds,
};
use super::{Job, Kernel, WORD, low_bits};
use crate::bitmask::set_bits;
use crate::keys::Encoding;
use crate::keys::packed::{KeyLane, PackedKeys};
use crate::keys::records::Records;
use crate::keys::verdicts::SHUFFLE_CLASSES;
use crate::table::exclusions::Exclusions;
use crate::{FilterTable, GroupTest, MaskTest};

impl Kernel {
    /// Writes the verdicts on `block`, whose indices are all in `table`, to `words`, one for every
    /// 64 pairs. Returns how many pairs are kept.
    pub fn decide(self, table: &FilterTable, block: &Block, words: &mut [u64]) -> usize {
        let mut verdicts = Verdicts {
            kernel: self,
            block,
            words,
        };
        match &table.keys.encoding {
            Encoding::Packed(packed) => match &packed.lane {
                KeyLane::Bits8(keys) => verdicts.by_classes(keys, packed),
                KeyLane::Bits16(keys) => verdicts.by_classes(keys, packed),
                KeyLane::Bits32(keys) => verdicts.by_classes(keys, packed),
            },
            Encoding::Records(records) => verdicts.by_records(records, table),
        }
        if let Some(codes) = table.worlds.codes() {
            verdicts.apply(Worlds(codes));
        }
        if let Some(codes) = table.bodies.codes() {
            verdicts.apply(Bodies(codes));
        }
        verdicts.clear_padding();
        if let Some(signatures) = table.exclusions.signatures() {
            verdicts.drop_excluded(signatures, &table.exclusions);
        }
        self.count(words)
    }

    /// The bits set in `words`.
    pub fn count(self, words: &[u64]) -> usize {
        self.compile(
            #[inline(always)]
            || words.iter().map(|word| word.count_ones() as usize).sum(),
        )
    }
}

/// The bitmask of a block, as the stages refine it.
struct Verdicts<'a> {
    kernel: Kernel,
    block: &'a Block,
    words: &'a mut [u64],
}

impl Verdicts<'_> {
    fn apply(&mut self, stage: impl Stage) {
        self.kernel.run(Sweep {
            stage,
            block: self.block,
            words: self.words,
        });
    }

    fn by_classes<K: Key>(&mut self, keys: &[K], packed: &PackedKeys) {
        if packed.verdicts.entries.len() <= SHUFFLE_CLASSES {
            self.apply(Classes::<K, true> { keys, packed });
        } else {
            self.apply(Classes::<K, false> { keys, packed });
        }
    }

    fn by_records(&mut self, records: &Records, table: &FilterTable) {
        let (rule, flags) = (table.rule(), table.columns.flags.in_use());
        match (rule.layers(), table.columns.layers.in_use()) {
            (Some(matrix), Some(layers)) => self.apply(Layers { layers, matrix }),
            (Some(matrix), None) => {
                self.words
                    .fill(if matrix.collides(0, 0) { u64::MAX } else { 0 })
            }
            (None, _) => {
                let one_way = match (rule.mask_test(), flags) {
                    (MaskTest::Or, _) => OneWay::Always,
                    (MaskTest::ByMode, Some(flags)) => OneWay::ByMode(flags),
                    _ => OneWay::Never,
                };
                self.apply(Masks {
                    records: &records.bits,
                    one_way,
                });
            }
        }
        if let Some(codes) = records.groups.in_use() {
            self.apply(Groups {
                codes,
                positive_collides: rule.group_test() == GroupTest::Signed,
            });
        }
        if let Some(flags) = flags {
            self.apply(Flags(flags));
        }
    }

    fn clear_padding(&mut self) {
        let len = self.block.pairs().len();
        if !len.is_multiple_of(WORD) {
            self.words[len / WORD] &= low_bits(len % WORD);
        }
    }

    fn drop_excluded(&mut self, signatures: &[u64], exclusions: &Exclusions) {
        let suspects = &mut [0; BLOCK / WORD][..self.words.len()];
        suspects.copy_from_slice(self.words);
        self.kernel.run(Sweep {
            stage: Suspects(signatures),
            block: self.block,
            words: suspects,
        });
        let (words, pairs) = (&mut *self.words, self.block.pairs());
        self.kernel.compile(
            #[inline(always)]
            || {
                for ((word, &suspects), pairs) in
                    words.iter_mut().zip(&*suspects).zip(pairs.chunks(WORD))
                {
                    let mut excluded = 0;
                    for bit in set_bits(suspects) {
                        let [a, b] = pairs[bit];
                        excluded |= u64::from(exclusions.contains(a, b)) << bit;
                    }
                    *word &= !excluded;
                }
            },
        );
    }
}

/// One stage over one block: the loop that all of the rule runs in.
struct Sweep<'a, S> {
    stage: S,
    block: &'a Block,
    words: &'a mut [u64],
}

impl<S: Stage> Job for Sweep<'_, S> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(self) {
        for (word, lot) in self.words.iter_mut().zip(self.block.words()) {
            let mut verdicts = 0;
            for part in 0..WORD / L::WIDTH {
                let first = part * L::WIDTH;
                let bits = self.stage.apply::<L>(lot.part::<L>(first), *word >> first);
                verdicts |= (bits & low_bits(L::WIDTH)) << first;
            }
            *word = verdicts;
        }
    }
}
