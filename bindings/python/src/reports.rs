//! The library's reports as dicts, from which the Python half makes its dataclasses.

use pairsieve::oracle::Line;
use pyo3::prelude::*;

#[derive(IntoPyObject)]
pub struct Explanation {
    keep: bool,
    line: &'static str,
    reason: String,
    directions: Vec<Direction>,
    _text: String,
}

#[derive(IntoPyObject)]
struct Direction {
    shape: usize,
    other: usize,
    shared: u64,
    lacking: u64,
}

impl From<pairsieve::Explanation> for Explanation {
    fn from(found: pairsieve::Explanation) -> Self {
        let directions = found.directions().iter().map(|way| Direction {
            shape: way.shape,
            other: way.other,
            shared: way.shared,
            lacking: way.lacking,
        });
        Self {
            keep: found.verdict().keep,
            line: found.verdict().line.name(),
            reason: found.reason().into(),
            directions: directions.collect(),
            _text: found.to_string(),
        }
    }
}

#[derive(IntoPyObject)]
pub struct Finding {
    problem: &'static str,
    severity: String,
    shapes: Vec<usize>,
    place: String,
    cause: String,
    fix: String,
    _text: String,
}

impl From<pairsieve::Finding> for Finding {
    fn from(found: pairsieve::Finding) -> Self {
        Self {
            problem: found.problem().name(),
            severity: found.severity().to_string(),
            shapes: found.shapes().to_vec(),
            place: found.place().into(),
            cause: found.cause().into(),
            fix: found.fix().into(),
            _text: found.to_string(),
        }
    }
}

#[derive(IntoPyObject)]
pub struct Breakdown {
    pairs: u64,
    kept: u64,
    dropped_by: Vec<(&'static str, u64)>,
    kinds: Vec<(Kind, Kind, u64)>,
    is_exact: bool,
}

#[derive(IntoPyObject)]
struct Kind {
    category: u64,
    mask: u64,
    layer: u32,
}

impl From<pairsieve::Breakdown> for Breakdown {
    fn from(found: pairsieve::Breakdown) -> Self {
        let kind = |kind: pairsieve::Kind| Kind {
            category: kind.category,
            mask: kind.mask,
            layer: kind.layer,
        };
        let lines = Line::ALL.iter().filter(|&&line| line != Line::Forced);
        let kinds = found.kinds().into_iter();
        Self {
            pairs: found.pairs(),
            kept: found.kept(),
            dropped_by: lines
                .map(|&line| (line.name(), found.dropped_by(line)))
                .collect(),
            kinds: kinds
                .map(|two| (kind(two.first), kind(two.second), two.dropped))
                .collect(),
            is_exact: found.is_exact(),
        }
    }
}
