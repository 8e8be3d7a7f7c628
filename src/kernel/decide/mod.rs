//! From a block of pairs to its bitmask: the stages that a table needs, in order.

mod classes;
mod stages;
mod sweep;

use std::mem::MaybeUninit;

use classes::{FewClasses, FindPlaces, KeyColumn, ReadPlaces};
use stages::{
    Excluded, Flags, Groups, Layers, Masks, OneWay, Stage, Suspects, Uniform, WorldsAndBodies,
};
use sweep::Sweep;

use super::lanes::Key;
use super::{BLOCK, Block, Kernel};
use crate::bitmask::{WORD, set_bits};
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
        let mut decision = Decision {
            kernel: self,
            block,
            words,
            kept: 0,
        };
        match &table.keys.encoding {
            Encoding::Packed(packed) => match &packed.lane {
                KeyLane::Bits8(keys) => decision.by_classes(keys, packed),
                KeyLane::Bits16(keys) => decision.by_classes(keys, packed),
                KeyLane::Bits32(keys) => decision.by_classes(keys, packed),
            },
            Encoding::Records(records) => decision.by_records(records, table),
        }
        if let Some(codes) = table.ids.codes() {
            decision.apply(WorldsAndBodies(codes));
        }
        if let Some(partners) = table.exclusions.partners() {
            decision.apply(Excluded(partners));
        }
        if let Some(signatures) = table.exclusions.signatures() {
            decision.drop_overflow(signatures, &table.exclusions);
        }
        decision.kept
    }
}

/// The bitmask of a block, as the stages refine it. Its methods are inlined for the sake of short lists.
struct Decision<'a> {
    kernel: Kernel,
    block: &'a Block,
    words: &'a mut [u64],
    kept: usize,
}

impl Decision<'_> {
    #[inline(always)]
    fn apply(&mut self, stage: impl Stage) {
        self.kept = self.kernel.run(Sweep {
            stage,
            block: self.block,
            words: self.words,
        });
    }

    #[inline(always)]
    fn by_classes<K: Key>(&mut self, keys: &[K], packed: &PackedKeys) {
        if let Some(verdict) = packed.uniform_verdict() {
            return self.apply(Uniform(verdict));
        }
        let column = KeyColumn {
            keys,
            class_mask: packed.class_mask(),
        };
        let (verdicts, has_shuffle) = (&packed.verdicts, self.kernel.has_shuffle());
        match verdicts.classes() {
            ..=8 if has_shuffle => self.apply(FewClasses {
                column,
                planes: [verdicts.planes[0]],
            }),
            ..=SHUFFLE_CLASSES if has_shuffle => self.apply(FewClasses {
                column,
                planes: verdicts.planes,
            }),
            _ => {
                let places = &mut [MaybeUninit::uninit(); BLOCK];
                self.apply(FindPlaces { column, places });
                // SAFETY: that has just written the places. `PackedKeys` has a row for the class of
                // each of its keys, and a spare one.
                self.apply(unsafe { ReadPlaces::new(&verdicts.entries, places) });
            }
        }
    }

    #[inline(always)]
    fn by_records(&mut self, records: &Records, table: &FilterTable) {
        let (rule, flags) = (table.rule(), table.columns.flags.in_use());
        match (rule.layer_matrix(), table.columns.layers.in_use()) {
            (Some(matrix), Some(layers)) => self.apply(Layers { layers, matrix }),
            (Some(matrix), None) => self.apply(Uniform(matrix.collides(0, 0))),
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

    #[inline(always)]
    fn drop_overflow(&mut self, signatures: &[u64], exclusions: &Exclusions) {
        let suspects = &mut [0; BLOCK / WORD][..self.words.len()];
        suspects.copy_from_slice(self.words);
        self.kernel.run(Sweep {
            stage: Suspects(signatures),
            block: self.block,
            words: suspects,
        });
        let (words, block) = (&mut *self.words, self.block);
        self.kept -= self.kernel.compile(
            #[inline(always)]
            || {
                let mut dropped = 0;
                for (index, (word, &suspects)) in words.iter_mut().zip(&*suspects).enumerate() {
                    let mut excluded = 0;
                    for bit in set_bits(suspects) {
                        let [a, b] = block.pairs()[index * WORD + bit];
                        excluded |= u64::from(exclusions.in_overflow(a, b)) << bit;
                    }
                    *word &= !excluded;
                    dropped += excluded.count_ones() as usize;
                }
                dropped
            },
        );
    }
}
