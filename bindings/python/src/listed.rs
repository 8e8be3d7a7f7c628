//! A table's four lists of pairs, under the names that its constructor takes.

use pairsieve::{FilterTable, Result};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

#[derive(Clone, Copy)]
pub enum Listed {
    Exclusions,
    ForcedPairs,
    BodyExclusions,
    ForcedBodies,
}

use Listed::*;

impl Listed {
    pub fn named(name: &str) -> PyResult<Self> {
        match name {
            "exclusions" => Ok(Exclusions),
            "forced_pairs" => Ok(ForcedPairs),
            "body_exclusions" => Ok(BodyExclusions),
            "forced_bodies" => Ok(ForcedBodies),
            _ => Err(PyValueError::new_err(format!("no list is called {name}"))),
        }
    }

    pub fn contains(self, table: &FilterTable, [a, b]: [i64; 2]) -> bool {
        match self {
            Exclusions => table.is_excluded(a as usize, b as usize),
            ForcedPairs => table.is_forced(a as usize, b as usize),
            BodyExclusions => table.are_bodies_excluded(a, b),
            ForcedBodies => table.are_bodies_forced(a, b),
        }
    }

    /// Adds a pair or takes it out, and returns whether that changed anything.
    pub fn set(self, table: &mut FilterTable, [a, b]: [i64; 2], listed: bool) -> Result<bool> {
        match (self, listed) {
            (Exclusions, true) => table.exclude(a as usize, b as usize),
            (Exclusions, false) => table.unexclude(a as usize, b as usize),
            (ForcedPairs, true) => table.force(a as usize, b as usize),
            (ForcedPairs, false) => table.unforce(a as usize, b as usize),
            (BodyExclusions, true) => table.exclude_bodies(a, b),
            (BodyExclusions, false) => Ok(table.unexclude_bodies(a, b)),
            (ForcedBodies, true) => table.force_bodies(a, b),
            (ForcedBodies, false) => Ok(table.unforce_bodies(a, b)),
        }
    }

    /// Both numbers of each pair in turn.
    pub fn all(self, table: &FilterTable) -> Vec<i64> {
        match self {
            Exclusions => table.exclusions().flatten().map(i64::from).collect(),
            ForcedPairs => table.forced_pairs().flatten().map(i64::from).collect(),
            BodyExclusions => table.body_exclusions().flatten().collect(),
            ForcedBodies => table.forced_bodies().flatten().collect(),
        }
    }
}
