//! When to follow the changes and when to search from nothing, and when to build the index again.
//!
//! It goes by counts and never by time, so the order of the events is the same on every machine.

use super::follow::Effort;

/// An edit costs as much as so many movers.
const MOVERS_PER_EDIT: usize = 4;
/// A search from nothing costs about so many tests for each shape, and for each pair.
const SEARCH: (usize, usize) = (16, 2);
/// A build costs about so many tests for each shape.
const BUILD: f64 = 6.0;
/// So few tests are never worth saving.
const TRIFLE: usize = 4096;

#[derive(Default)]
pub(super) struct Policy {
    /// The most changes to follow, after more have cost too much.
    ceiling: Option<usize>,
    /// The tests for each search when the index was new.
    fresh: Option<f64>,
    /// The tests that a new index would have spared.
    waste: f64,
    insertions: usize,
}

impl Policy {
    /// The most movers that are worth following. Building an index first is worth fewer.
    pub fn most_movers(&self, shapes: usize, has_index: bool) -> usize {
        (shapes / if has_index { 3 } else { 5 }).min(self.ceiling.unwrap_or(usize::MAX))
    }

    pub fn weight(movers: usize, edited: usize) -> usize {
        movers + MOVERS_PER_EDIT * edited
    }

    /// The tests after which following is given up.
    pub fn budget(shapes: usize, pairs: usize) -> usize {
        (SEARCH.0.saturating_mul(shapes))
            .saturating_add(SEARCH.1.saturating_mul(pairs))
            .saturating_mul(2)
            .max(TRIFLE)
    }

    pub fn has_given_up(&mut self, weight: usize) {
        self.ceiling = Some(weight / 2);
    }

    /// The scene may have become kinder, so the ceiling rises again.
    pub fn has_stepped(&mut self) {
        self.ceiling = self
            .ceiling
            .and_then(|most| most.checked_add(most / 16 + 1));
    }

    pub fn has_built(&mut self) {
        *self = Self {
            ceiling: self.ceiling,
            ..Self::default()
        };
    }

    /// Returns whether the index is to be built again: once the tests that this would have spared have cost as
    /// much, or once its shapes have been replaced twice over.
    pub fn has_followed(&mut self, effort: Effort, shapes: usize) -> bool {
        let (tests, searches) = (effort.tests as f64, effort.searches.max(1) as f64);
        let fresh = self.fresh.get_or_insert(tests / searches);
        // Steps differ, so the standard sinks slowly and has some slack.
        *fresh = fresh.min(0.9 * *fresh + 0.1 * tests / searches);
        self.waste = (self.waste + tests - 1.2 * *fresh * searches).max(0.0);
        self.insertions += effort.insertions;
        self.waste > BUILD * shapes as f64 + TRIFLE as f64 || self.insertions > 2 * shapes
    }
}
