//! Packs more kinds of layer into a field than it has bits.
//!
//! A bit joins every kind that has it in its category to every kind that has it in its mask: a
//! biclique of the collision graph. Assigning bits is therefore covering the graph's edges with
//! bicliques. The smallest cover is NP-hard to find, so two greedy searches compete.
//!
//! Throughout, `rows[k]` holds the kinds that kind `k` collides with, and is symmetric.

use std::collections::BinaryHeap;

use super::set::Set;

/// No engine has wider fields, so the costlier search gives up here.
const MOST_BITS: usize = 64;

/// The kinds that have one bit in their category, and those that have it in their mask.
pub(super) struct Bit {
    pub holders: Set,
    pub accepters: Set,
}

/// How many directions of a colliding pair must accept.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Consent {
    Both,
    Either,
}

/// The shortest list of bits found that joins exactly the colliding kinds.
pub(super) fn cover(rows: &[Set], consent: Consent) -> Vec<Bit> {
    let whole = match consent {
        Consent::Both => smallest_rows_first(Search::new(rows, consent)),
        Consent::Either => fullest_rows_first(Search::new(rows, consent)),
    };
    let limit = MOST_BITS.min(whole.len().saturating_sub(1));
    grown(Search::new(rows, consent), limit).unwrap_or(whole)
}

/// A bit per row, but none for a row that is a union of smaller ones.
fn smallest_rows_first(mut search: Search) -> Vec<Bit> {
    let rows = search.rows;
    let mut order: Vec<usize> = (0..rows.len()).collect();
    order.sort_by_cached_key(|&kind| rows[kind].len());
    for kind in order {
        if search.open[kind].len() > 0 {
            search.spend_bit(rows[kind].clone());
        }
    }
    search.bits
}

/// A bit per row, but none for a row whose partners all accept it already.
fn fullest_rows_first(mut search: Search) -> Vec<Bit> {
    let mut queue: BinaryHeap<_> = search.open.iter().map(Set::len).zip(0..).collect();
    while let Some((queued, kind)) = queue.pop() {
        match search.open[kind].len() {
            0 => {}
            open if open < queued => queue.push((open, kind)),
            _ => search.spend_bit(search.rows[kind].clone()),
        }
    }
    search.bits
}

/// Bits that cover parts of many rows, which suits teams that each spare only themselves.
fn grown(mut search: Search, limit: usize) -> Option<Vec<Bit>> {
    while let Some(seed) = search.fullest_open_row() {
        if search.bits.len() == limit {
            return None;
        }
        search.spend_bit(search.grow(seed));
    }
    Some(search.bits)
}

struct Search<'a> {
    rows: &'a [Set],
    consent: Consent,
    /// The part of each row that no bit covers yet.
    open: Vec<Set>,
    bits: Vec<Bit>,
}

impl<'a> Search<'a> {
    fn new(rows: &'a [Set], consent: Consent) -> Self {
        Self {
            rows,
            consent,
            open: rows.to_vec(),
            bits: Vec::new(),
        }
    }

    fn fullest_open_row(&self) -> Option<usize> {
        let (open, kind) = self.open.iter().map(Set::len).zip(0..).max()?;
        (open > 0).then_some(kind)
    }

    /// Adds a bit that `accepters` accept, held by every kind that collides with them all.
    fn spend_bit(&mut self, accepters: Set) {
        let rows = self.rows;
        let candidates = accepters.iter().take(1).flat_map(|one| rows[one].iter());
        let holders = candidates.filter(|&kind| accepters.is_subset(&rows[kind]));
        let holders = Set::new(rows.len(), holders);
        for kind in holders.iter() {
            self.open[kind].remove_all(&accepters);
        }
        if self.consent == Consent::Either {
            for kind in accepters.iter() {
                self.open[kind].remove_all(&holders);
            }
        }
        self.bits.push(Bit { holders, accepters });
    }

    /// Narrows the row of `seed` to admit further holders, wherever that covers more open edges.
    fn grow(&self, seed: usize) -> Set {
        let mut accepters = self.rows[seed].clone();
        let mut open_edges = vec![0; self.rows.len()];
        let others = (0..self.rows.len()).filter(|&kind| kind != seed);
        for kind in std::iter::once(seed).chain(others) {
            let gain = self.open[kind].intersection_len(&accepters);
            let mut loss = 0;
            let pays = gain > 0
                && accepters.difference(&self.rows[kind]).all(|lost| {
                    loss += open_edges[lost];
                    loss < gain
                });
            if pays {
                accepters.keep_only(&self.rows[kind]);
                for accepter in self.open[kind].intersection(&accepters) {
                    open_edges[accepter] += 1;
                }
            }
        }
        accepters
    }
}
