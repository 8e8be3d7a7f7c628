//! The result of a search, in the order in which it is written.

use std::iter::repeat_n;

use anyhow::{Result, bail};
use pairsieve::{FilterTable, Finder, Listing, Outputs, Query};

use crate::output::TableWriter;

/// The most pairs of shapes that a verification compares: all those of 32,768 shapes.
const MAX_COMPARISONS: u64 = 1 << 29;

/// The pairs that are written at once.
const BLOCK: usize = 1 << 16;

type Entry = ([u32; 2], [i32; 3]);

#[derive(Default)]
pub struct Found {
    pairs: Vec<[u32; 2]>,
    /// For a neighbour list, these two take the place of `pairs`.
    offsets: Vec<usize>,
    entries: Vec<u32>,
    shifts: Option<Vec<[i32; 3]>>,
    listing: Option<Listing>,
}

impl Found {
    /// Replaces the result, and returns its number of entries.
    pub fn search(
        &mut self,
        finder: &mut Finder,
        table: &FilterTable,
        query: &Query,
        listing: Option<Listing>,
        has_shifts: bool,
    ) -> pairsieve::Result<usize> {
        *self = Self {
            listing,
            ..Self::default()
        };
        let mut outputs = match listing {
            Some(listing) => Outputs::new()
                .listing(listing)
                .offsets(&mut self.offsets)
                .j(&mut self.entries),
            None => Outputs::new().pairs(&mut self.pairs),
        };
        if has_shifts {
            outputs = outputs.shifts(self.shifts.insert(Vec::new()));
        }
        finder.find(Some(table), query, outputs)
    }

    fn iter(&self) -> impl Iterator<Item = Entry> {
        let rows = self.offsets.windows(2).zip(0..);
        let rows = rows.flat_map(|(ends, row)| repeat_n(row, ends[1] - ends[0]));
        let listed = rows.zip(&self.entries).map(|(row, &entry)| [row, entry]);
        let shifts = self.shifts.iter().flatten().copied();
        let pairs = self.pairs.iter().copied().chain(listed);
        pairs.zip(shifts.chain(std::iter::repeat([0; 3])))
    }

    /// Writes each pair, and `shift_axes` numbers of its shift.
    pub fn write(&self, shift_axes: usize, writer: &mut TableWriter) -> Result<()> {
        let (mut entries, mut values) = (self.iter().peekable(), Vec::new());
        while !writer.is_closed() && entries.peek().is_some() {
            for (pair, shift) in entries.by_ref().take(BLOCK) {
                values.extend(pair.map(i64::from));
                values.extend(shift[..shift_axes].iter().map(|&cells| i64::from(cells)));
            }
            writer.write(values.drain(..).map(i64::cast_unsigned))?;
        }
        Ok(())
    }

    /// Holds the very values that will be written to a brute-force search. Returns how many of the `owned`
    /// shapes, from the first, had their pairs checked.
    pub fn verify(&self, table: &FilterTable, query: &Query, owned: usize) -> Result<usize> {
        self.verify_first(checkable(owned, table.len()), table, query)
    }

    fn verify_first(&self, count: usize, table: &FilterTable, query: &Query) -> Result<usize> {
        let is_checked = |&([first, _], _): &Entry| (first as usize) < count;
        let mut expected = query.owned(count).brute_force(table)?;
        if self.listing == Some(Listing::Full) {
            let mirrored = expected
                .iter()
                .map(|&([a, b], shift)| ([b, a], shift.map(i32::wrapping_neg)));
            expected.extend(Vec::from_iter(mirrored.filter(is_checked)));
        }
        if self.shifts.is_none() {
            expected.iter_mut().for_each(|(_, shift)| *shift = [0; 3]);
        }
        let mut found = Vec::from_iter(self.iter().filter(is_checked));
        found.sort_unstable();
        expected.sort_unstable();
        let same = found
            .iter()
            .zip(&expected)
            .take_while(|(a, b)| a == b)
            .count();
        if let Some(([a, b], _)) = found.get(same).into_iter().chain(expected.get(same)).min() {
            bail!(
                "verification failed: the result parts from a brute-force search at the pair {a},{b}"
            );
        }
        Ok(count)
    }
}

/// How many of the first `owned` shapes can each be compared with all later ones.
fn checkable(owned: usize, shapes: usize) -> usize {
    let mut comparisons = 0;
    let fits = |shape: &usize| {
        comparisons += (shapes - shape - 1) as u64;
        comparisons <= MAX_COMPARISONS
    };
    (0..owned).take_while(fits).count()
}

#[cfg(test)]
mod tests {
    use pairsieve::Filter;

    use super::*;

    #[test]
    fn verification_catches_each_kind_of_wrong_result() {
        let table = FilterTable::from_filters(&[Filter::DEFAULT; 3]).unwrap();
        let query = Query::points(&[[0.0, 0.0], [1.0, 0.0], [2.0, 0.0]], 1.0);
        let verify = |count, pairs: &[[u32; 2]], shifts| {
            let found = Found {
                pairs: pairs.into(),
                shifts,
                ..Found::default()
            };
            found
                .verify_first(count, &table, &query)
                .map_err(|error| error.to_string())
        };
        assert_eq!(verify(3, &[[1, 2], [0, 1]], None), Ok(3));
        assert_eq!(verify(1, &[[1, 2], [0, 1]], None), Ok(1));
        for (count, pairs, shifts, place) in [
            (3, &[[0, 1]][..], None, "1,2"),
            (1, &[[1, 2]], None, "0,1"),
            (3, &[[0, 1], [0, 2], [1, 2]], None, "0,2"),
            (3, &[[0, 1], [1, 2], [1, 2]], None, "1,2"),
            (3, &[[0, 1], [1, 2]], Some(vec![[0; 3], [1, 0, 0]]), "1,2"),
        ] {
            assert!(verify(count, pairs, shifts).unwrap_err().ends_with(place));
        }
    }

    #[test]
    fn a_large_scene_is_checked_in_part() {
        assert_eq!(checkable(32_768, 32_768), 32_768);
        assert_eq!(checkable(10, 1_000_000), 10);
        assert_eq!(checkable(1_000_000, 1_000_000), 537);
    }
}
