//! The lanes that the kernel reads, derived from a table's columns.
//!
//! Look-ups are what filtering costs, so the aim is one load a shape from an array that stays in
//! cache. Scenes have few distinct filters: they are numbered as *classes*, the rule is evaluated
//! once for every two classes, and a shape's *key* is its class and group numbers in one, two or
//! four bytes. A table with too many classes falls back to whole records.

mod class;
mod format;
pub(crate) mod packed;
pub(crate) mod records;
pub(crate) mod verdicts;

use std::fmt;

use packed::PackedKeys;
use records::Records;

use crate::Rule;
use crate::columns::{Columns, Row};

/// A table is rebuilt for speed at most once in this share of its length in edits.
const REVIEW_DIVISOR: usize = 4;

#[derive(Clone)]
pub(crate) enum Encoding {
    Packed(PackedKeys),
    Records(Records),
}

impl Encoding {
    fn new(rule: &Rule, columns: &Columns, min_classes: usize) -> Self {
        PackedKeys::new(rule, columns, min_classes)
            .map_or_else(|| Self::Records(Records::new(columns)), Self::Packed)
    }
}

/// An [`Encoding`] and the policy that keeps it both current and fast.
///
/// Edits stay amortised constant time because rebuilds are rare. One forced by an overflow always
/// ends in a larger format, and there are few formats. One for speed waits for a number of edits
/// proportional to the table.
#[derive(Clone)]
pub(crate) struct Keys {
    pub encoding: Encoding,
    edits_until_review: usize,
}

impl Keys {
    pub fn new(rule: &Rule, columns: &Columns) -> Self {
        Self {
            encoding: Encoding::new(rule, columns, 0),
            edits_until_review: 0,
        }
    }

    /// Follows a change to, or the addition of, `row` at `index` of `columns`.
    pub fn update(&mut self, rule: &Rule, columns: &Columns, index: usize, row: &Row) {
        self.edits_until_review = self.edits_until_review.saturating_sub(1);
        let may_review = self.edits_until_review == 0;
        let worth_reviewing = match &mut self.encoding {
            Encoding::Packed(keys) => {
                if !keys.update(rule, index, row) {
                    // Keeping the room for classes stops two formats from taking turns.
                    self.encoding = Encoding::new(rule, columns, keys.format.classes());
                    return;
                }
                may_review && keys.is_wasteful()
            }
            Encoding::Records(records) => {
                records.update(index, row);
                may_review
            }
        };
        if worth_reviewing {
            self.edits_until_review = columns.len() / REVIEW_DIVISOR;
            if let Some(keys) = PackedKeys::new(rule, columns, 0) {
                self.encoding = Encoding::Packed(keys);
            }
        }
    }
}

impl fmt::Debug for Keys {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.encoding {
            Encoding::Packed(keys) => write!(
                f,
                "{}-bit, {} classes",
                keys.format.bits,
                keys.verdicts.classes()
            ),
            Encoding::Records(_) => f.write_str("records"),
        }
    }
}
