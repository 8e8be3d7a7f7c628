//! The result of a search, in the order in which it is written.

use std::iter::repeat_n;

use anyhow::{Result, bail};
use pairsieve::{FilterTable, Finder, Listing, Outputs, Query};

use crate::input::coordinates::Values;

/// The most pairs of shapes that a verification compares: all those of 32,768 shapes.
const MAX_COMPARISONS: u64 = 1 << 29;

/// A pair, its shift and its distance. What was not asked for is 0.
pub type Entry = ([u32; 2], [i32; 3], f64);

#[derive(Default)]
pub struct Found {
    pairs: Vec<[u32; 2]>,
    /// For a neighbour list, these two take the place of `pairs`.
    offsets: Vec<usize>,
    entries: Vec<u32>,
    shifts: Option<Vec<[i32; 3]>>,
    distances: Option<Values>,
    listing: Option<Listing>,
}

impl Found {
    /// Room for a result. If distances are wanted, they have the type of `points`.
    pub fn new(listing: Option<Listing>, has_shifts: bool, points: Option<&Values>) -> Self {
        let distances = points.map(|points| match points {
            Values::F32(_) => Values::F32(Vec::new()),
            Values::F64(_) => Values::F64(Vec::new()),
        });
        Self {
            shifts: has_shifts.then(Vec::new),
            distances,
            listing,
            ..Self::default()
        }
    }

    /// Returns the number of entries.
    pub fn search(
        &mut self,
        finder: &mut Finder,
        table: Option<&FilterTable>,
        query: &Query,
    ) -> pairsieve::Result<usize> {
        let mut outputs = match self.listing {
            Some(listing) => Outputs::new()
                .listing(listing)
                .offsets(&mut self.offsets)
                .j(&mut self.entries),
            None => Outputs::new().pairs(&mut self.pairs),
        };
        if let Some(shifts) = &mut self.shifts {
            outputs = outputs.shifts(shifts);
        }
        outputs = match &mut self.distances {
            Some(Values::F32(distances)) => outputs.distances(distances),
            Some(Values::F64(distances)) => outputs.distances(distances),
            None => outputs,
        };
        finder.find(table, query, outputs)
    }

    pub fn iter(&self) -> impl Iterator<Item = Entry> {
        let rows = self.offsets.windows(2).zip(0..);
        let rows = rows.flat_map(|(ends, row)| repeat_n(row, ends[1] - ends[0]));
        let listed = rows.zip(&self.entries).map(|(row, &entry)| [row, entry]);
        let pairs = self.pairs.iter().copied().chain(listed);
        pairs.enumerate().map(|(at, pair)| {
            let distance = match &self.distances {
                Some(Values::F32(distances)) => distances[at].into(),
                Some(Values::F64(distances)) => distances[at],
                None => 0.0,
            };
            (
                pair,
                self.shifts.as_ref().map_or([0; 3], |shifts| shifts[at]),
                distance,
            )
        })
    }

    /// Holds the very values that will be written for the first `count` shapes to a brute-force search of
    /// `query`, which has the pairs of only those.
    pub fn verify(
        &self,
        count: usize,
        table: Option<&FilterTable>,
        query: &Query,
        has_two_sets: bool,
    ) -> Result<()> {
        let is_checked = |&([first, _], ..): &Entry| (first as usize) < count;
        let mut expected = Vec::from_iter(query.brute_force_neighbors(table)?.iter().map(|pair| {
            let shift = self.shifts.as_ref().map_or([0; 3], |_| pair.shift);
            (
                pair.pair,
                shift,
                self.distances.as_ref().map_or(0.0, |_| pair.distance),
            )
        }));
        if self.listing == Some(Listing::Full) && !has_two_sets {
            let mirror = |&([a, b], shift, distance): &Entry| {
                ([b, a], shift.map(i32::wrapping_neg), distance)
            };
            expected.extend(Vec::from_iter(
                expected.iter().map(mirror).filter(is_checked),
            ));
        }
        let [found, expected] =
            [Vec::from_iter(self.iter().filter(is_checked)), expected].map(|entries| {
                let exact = |(pair, shift, distance): Entry| (pair, shift, distance.to_bits());
                let mut entries = Vec::from_iter(entries.into_iter().map(exact));
                entries.sort_unstable();
                entries
            });
        let same = found
            .iter()
            .zip(&expected)
            .take_while(|(a, b)| a == b)
            .count();
        if let Some(([a, b], ..)) = found.get(same).into_iter().chain(expected.get(same)).min() {
            bail!(
                "verification failed: the result parts from a brute-force search at the pair {a},{b}"
            );
        }
        Ok(())
    }
}

/// How many of the first `owned` shapes can each be compared with all later ones.
pub fn checkable(owned: usize, shapes: usize) -> usize {
    let mut comparisons = 0;
    let fits = |shape: &usize| {
        comparisons += (shapes - shape - 1) as u64;
        comparisons <= MAX_COMPARISONS
    };
    (0..owned).take_while(fits).count()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn verification_catches_each_kind_of_wrong_result() {
        let query = Query::points(&[[0.0, 0.0], [1.0, 0.0], [2.0, 0.0]], 1.0);
        let verify = |count, pairs: &[[u32; 2]], shifts| {
            let found = Found {
                pairs: pairs.into(),
                shifts,
                ..Found::default()
            };
            found
                .verify(count, None, &query.owned(count), false)
                .map_err(|error| error.to_string())
        };
        assert_eq!(verify(3, &[[1, 2], [0, 1]], None), Ok(()));
        assert_eq!(verify(1, &[[1, 2], [0, 1]], None), Ok(()));
        for (count, pairs, shifts, place) in [
            (3, &[[0, 1]][..], None, "1,2"),
            (1, &[[1, 2]], None, "0,1"),
            (3, &[[0, 1], [0, 2], [1, 2]], None, "0,2"),
            (3, &[[0, 1], [1, 2], [1, 2]], None, "1,2"),
            (3, &[[0, 1], [1, 2]], Some(vec![[0; 3], [1, 0, 0]]), "1,2"),
        ] {
            assert!(verify(count, pairs, shifts).unwrap_err().ends_with(place));
        }
        let far = Found {
            pairs: vec![[0, 1], [1, 2]],
            distances: Some(Values::F64(vec![1.0, 2.0])),
            ..Found::default()
        };
        let error = far.verify(3, None, &query, false).unwrap_err();
        assert!(error.to_string().ends_with("1,2"));
    }

    #[test]
    fn a_large_scene_is_checked_in_part() {
        assert_eq!(checkable(32_768, 32_768), 32_768);
        assert_eq!(checkable(10, 1_000_000), 10);
        assert_eq!(checkable(1_000_000, 1_000_000), 537);
    }
}
