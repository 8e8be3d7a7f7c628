//! The filter loop.
//!
//! Loading pairs waits for memory, deciding them for look-ups, and moving them for stores. Each turn
//! does all three, on three different words, so that they overlap and none waits for another's result.
//! A word is moved two turns after it is decided, since its verdicts come at the end of a long chain.

use super::ids::by_ids_and_lists;
use super::keys::KeyRule;
use super::{Batch, Columns, Move, refine};
use crate::View;
use crate::arch::hint::{read_once, unseen};
use crate::arch::{Bytes, Scalar, Simd};
use crate::bitmask::{WORD, count_ones, low_bits, word_of};

/// The arguments of [`Kernel::filter`](super::Kernel::filter).
pub(super) struct Job<'a, 'm> {
    pub batch: &'a Batch<'a>,
    pub words: &'a mut [u64],
    pub moves: &'a mut [Move<'m>],
}

impl Job<'_, '_> {
    /// The loop. It returns how many pairs are kept.
    #[inline(always)]
    fn run<S: Simd>(
        self,
        simd: S,
        load: impl Fn(usize, &mut Columns),
        mut decide: impl FnMut(&Columns) -> Option<u64>,
        store: impl Fn(&mut [Move], &u64),
    ) -> Option<usize> {
        let Self {
            batch,
            words,
            moves,
        } = self;
        simd.vectorize(
            #[inline(always)]
            move || {
                let mut ring = [Columns::ZERO; 2];
                for turn in 0..words.len() + 1 {
                    if turn < words.len() {
                        load(turn, &mut ring[turn % 2]);
                    }
                    if turn >= 3 {
                        store(moves, &words[turn - 3]);
                    }
                    if turn >= 1 {
                        // The compiler must read the copy, and not the caller's list again.
                        words[turn - 1] = decide(&unseen(&ring)[(turn - 1) % 2])?;
                    }
                }
                if let Some(last) = words.last_mut() {
                    *last &= low_bits((batch.len() - 1) % WORD + 1);
                }
                let rest = &words[words.len().saturating_sub(2)..];
                moves.iter_mut().for_each(|items| items.apply(simd, rest));
                Some(count_ones(words))
            },
        )
    }

    /// The loop for keys of `W` bytes.
    pub fn by_vectors<S: Bytes, const W: usize>(self, simd: S, view: &View) -> Option<usize> {
        let (table, are_keys) = (view.table, self.batch.firsts_are_keys());
        let (uniform, keys_suffice) = (table.keys.uniform_verdict(), view.keys_suffice());
        // The usual job gets a copy of the loop with no choice left in it, which saves a sixth of its time.
        if const { W < 4 }
            && let Some(pairs) = self.batch.as_narrow_pairs()
            && let ([] | [_], None, true) = (&*self.moves, uniform, keys_suffice)
        {
            let mut rule = KeyRule::<W>::of(view, false);
            return self.run(
                simd,
                #[inline(always)]
                move |word, columns| pairs.load(word, columns),
                #[inline(always)]
                move |pairs| rule.decide(simd, pairs, 0),
                #[inline(always)]
                move |moves, &word| {
                    if let Some(items) = moves.first_mut() {
                        items.take::<S, 8>(simd, word);
                    }
                },
            );
        }
        let (mut rule, records) = (
            KeyRule::<W>::of(view, are_keys),
            table.keys.records.as_ref(),
        );
        let reads_keys = uniform.is_none() && (records.is_none() || table.keys.has_groups());
        self.run_any(
            simd,
            #[inline(always)]
            move |pairs| {
                let mut kept = match (uniform, records) {
                    (Some(verdict), _) => {
                        refine::uniform(simd, table.len(), are_keys, verdict, pairs)?
                    }
                    (_, Some(records)) => refine::by_records(simd, table.rule(), records, pairs)?,
                    _ => 0,
                };
                if reads_keys {
                    kept = rule.decide(simd, pairs, kept)?;
                }
                match keys_suffice {
                    true => Some(kept),
                    false => by_ids_and_lists(simd, table, pairs, kept),
                }
            },
        )
    }

    /// The loop with the test of one pair.
    pub fn by_view(self, view: View) -> Option<usize> {
        let are_keys = self.batch.firsts_are_keys();
        self.run_any(Scalar, move |Columns([firsts, seconds])| {
            let pairs = firsts.iter().zip(seconds);
            view.table.with_view(
                #[inline(always)]
                |view| match are_keys {
                    true => word_of(pairs, |(&a, &b)| {
                        view.by_keys(a, view.keys.get(b as usize)?)
                    }),
                    false => word_of(pairs, |(&a, &b)| view.test(a as usize, b as usize)),
                },
            )
        })
    }

    /// The loop for any batch and any moves.
    #[inline(always)]
    fn run_any<S: Simd>(
        self,
        simd: S,
        decide: impl FnMut(&Columns) -> Option<u64>,
    ) -> Option<usize> {
        let batch = self.batch;
        self.run(
            simd,
            #[inline(always)]
            move |word, columns| batch.load(word, columns),
            decide,
            #[inline(always)]
            move |moves, word| {
                for items in moves {
                    // Read anew, or the masks for every size of item are computed ahead of this loop.
                    items.step(simd, read_once(word));
                }
            },
        )
    }
}
