//! The filter loop.
//!
//! Loading pairs waits for memory, deciding them for look-ups, and moving them for stores. Each turn
//! does all three, on three different words, so that they overlap and none waits for another's result.
//! A word is moved two turns after it is decided, since its verdicts come at the end of a long chain.

use super::ids::by_ids_and_lists;
use super::keys::KeyRule;
use super::{Batch, Column, Columns, Move, refine};
use crate::View;
use crate::arch::hint::{read_once, unseen};
use crate::arch::{Bytes, Runs, Scalar, Simd};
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
    fn run<S: Simd, R>(
        self,
        simd: S,
        rule: R,
        load: impl Fn(&mut R, usize, &mut Columns, &mut Runs),
        decide: impl Fn(&R, &Columns, &Runs) -> Option<u64>,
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
                let (mut rule, mut ring, mut runs) = (rule, [Columns::ZERO; 2], [Runs::MANY; 2]);
                for turn in 0..words.len() + 1 {
                    if turn < words.len() {
                        load(&mut rule, turn, &mut ring[turn % 2], &mut runs[turn % 2]);
                    }
                    if turn >= 3 {
                        store(moves, &words[turn - 3]);
                    }
                    if turn >= 1 {
                        // The compiler must read the copy, and not the caller's list again.
                        let pairs = &unseen(&ring)[(turn - 1) % 2];
                        words[turn - 1] = decide(&rule, pairs, &runs[(turn - 1) % 2])?;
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
        let (batch, rule) = (self.batch, KeyRule::<W>::of(view, are_keys));
        // The usual job gets a copy of the loop with no choice left in it, which saves a sixth of its time.
        if const { W < 4 }
            && let Some(both) = batch.as_narrow_pairs()
            && let ([] | [_], None, true) = (&*self.moves, uniform, keys_suffice)
        {
            return self.run(
                simd,
                rule,
                #[inline(always)]
                move |rule, nth, pairs, runs| {
                    match both.as_chunks::<{ 2 * WORD }>().0.get(nth) {
                        Some(both) => {
                            Batch::Interleaved(Column::new(both, 0)).load_whole(simd, 0, pairs)
                        }
                        None => batch.load(nth, pairs),
                    }
                    rule.prepare(simd, pairs, runs);
                },
                #[inline(always)]
                move |rule, pairs, runs| rule.decide(simd, pairs, runs, 0),
                #[inline(always)]
                move |moves, &word| {
                    if let Some(items) = moves.first_mut() {
                        items.take::<S, 8>(simd, word);
                    }
                },
            );
        }
        let (records, whole) = (table.keys.records.as_ref(), batch.len() / WORD);
        let reads_keys = uniform.is_none() && (records.is_none() || table.keys.has_groups());
        self.run_any(
            simd,
            rule,
            #[inline(always)]
            move |rule, nth, pairs, runs| {
                match nth < whole {
                    true => batch.load_whole(simd, nth, pairs),
                    false => batch.load(nth, pairs),
                }
                if reads_keys {
                    rule.prepare(simd, pairs, runs);
                }
            },
            #[inline(always)]
            move |rule, pairs, runs| {
                let mut kept = match (uniform, records) {
                    (Some(verdict), _) => {
                        refine::uniform(simd, table.len(), are_keys, verdict, pairs)?
                    }
                    (_, Some(records)) => refine::by_records(simd, table.rule(), records, pairs)?,
                    _ => 0,
                };
                if reads_keys {
                    kept = rule.decide(simd, pairs, runs, kept)?;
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
        let (batch, are_keys) = (self.batch, self.batch.firsts_are_keys());
        let load = |_: &mut (), nth, pairs: &mut _, _: &mut _| batch.load(nth, pairs);
        self.run_any(Scalar, (), load, move |_, Columns([firsts, seconds]), _| {
            let pairs = firsts.iter().zip(seconds);
            view.table.with_view(
                #[inline(always)]
                |view| match are_keys {
                    true => word_of(
                        pairs,
                        #[inline(always)]
                        |(&a, &b)| view.by_keys(a, view.keys.get(b as usize)?),
                    ),
                    false => word_of(
                        pairs,
                        #[inline(always)]
                        |(&a, &b)| view.test(a as usize, b as usize),
                    ),
                },
            )
        })
    }

    /// The loop for any batch and any moves.
    #[inline(always)]
    fn run_any<S: Simd, R>(
        self,
        simd: S,
        rule: R,
        load: impl Fn(&mut R, usize, &mut Columns, &mut Runs),
        decide: impl Fn(&R, &Columns, &Runs) -> Option<u64>,
    ) -> Option<usize> {
        self.run(
            simd,
            rule,
            load,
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
