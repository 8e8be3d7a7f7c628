//! A query that owns its coordinates, and the check of every output of a finder for it.

use std::array::from_fn;

use pairsieve::{Filter, FilterTable, Finder, Float, Listing, Query};

use super::Scene;

#[derive(Clone, Debug, Default)]
pub struct Search {
    pub axes: usize,
    pub is_f32: bool,
    /// The points, unless there are upper bounds.
    pub lower: Vec<f64>,
    pub upper: Option<Vec<f64>>,
    pub cutoff: f64,
    pub cell: Option<([[f64; 3]; 3], [bool; 3])>,
    pub owned: Option<usize>,
    pub nearest_only: bool,
}

type Image = ([u32; 2], [i32; 3]);

impl Search {
    /// Lends the query to `work`.
    pub fn with<R>(&self, mut work: impl FnMut(&Query) -> R) -> R {
        match (self.is_f32, self.axes) {
            (true, 2) => self.typed::<f32, 2, R>(|value| value as f32, &mut work),
            (true, _) => self.typed::<f32, 3, R>(|value| value as f32, &mut work),
            (false, 2) => self.typed::<f64, 2, R>(|value| value, &mut work),
            (false, _) => self.typed::<f64, 3, R>(|value| value, &mut work),
        }
    }

    fn typed<T: Float, const D: usize, R>(
        &self,
        narrow: fn(f64) -> T,
        work: &mut dyn FnMut(&Query) -> R,
    ) -> R {
        let rows = |values: &Vec<f64>| {
            Vec::from_iter(values.as_chunks::<D>().0.iter().map(|row| row.map(narrow)))
        };
        let (lower, upper) = (rows(&self.lower), self.upper.as_ref().map(rows));
        let mut query = match &upper {
            Some(upper) => Query::boxes(&lower, upper),
            None => Query::points(&lower, narrow(self.cutoff)),
        };
        if let Some((vectors, periodic)) = self.cell {
            let vectors = from_fn(|edge| from_fn(|axis| vectors[edge][axis]));
            query = query.in_cell::<D>(vectors, from_fn(|axis| periodic[axis]));
        }
        if let Some(owned) = self.owned {
            query = query.owned(owned);
        }
        if self.nearest_only {
            query = query.excluding_nearest_image_only();
        }
        work(&query)
    }

    /// Checks every output of each finder against brute force, and returns the number of pairs.
    pub fn check(&self, scene: &Scene, finders: &mut [Finder]) -> usize {
        self.with(|query| {
            let wanted = query.brute_force(&scene.table).unwrap();
            let mut found = agreed(&scene.table, query, finders);
            let rows = self.owned.unwrap_or(scene.len());
            check_rows(&scene.table, query, rows, &found, &mut finders[0]);
            found.sort_unstable();
            assert_same(&found, &wanted);
            if !self.nearest_only {
                check_is_filtered(scene, query, &found);
            }
            found.len()
        })
    }

    /// The pairs, which all finders must give in one order.
    pub fn agreed(&self, table: &FilterTable, finders: &mut [Finder]) -> Vec<Image> {
        self.with(|query| agreed(table, query, finders))
    }
}

fn agreed(table: &FilterTable, query: &Query, finders: &mut [Finder]) -> Vec<Image> {
    let mut first = None;
    for finder in finders {
        let (mut pairs, mut shifts) = (vec![[7; 2]; 3], vec![[7; 3]; 5]);
        let count = finder.pairs_with_shifts_into(table, query, &mut pairs, &mut shifts);
        assert_eq!([pairs.len(), shifts.len()], [count.unwrap(); 2]);

        let mut exact = vec![[u32::MAX; 2]; pairs.len() + 1];
        let count = finder.pairs_into(table, query, &mut exact[..pairs.len()]);
        assert_eq!((count, exact.pop()), (Ok(pairs.len()), Some([u32::MAX; 2])));
        assert_same(&exact, &pairs);

        let found = Vec::from_iter(pairs.into_iter().zip(shifts));
        assert_same(&found, first.get_or_insert_with(|| found.clone()));
    }
    first.unwrap()
}

/// Rows hold the pairs in the order in which they are found.
fn check_rows(
    table: &FilterTable,
    query: &Query,
    rows: usize,
    found: &[Image],
    finder: &mut Finder,
) {
    for listing in [Listing::Half, Listing::Full] {
        let mut wanted = vec![Vec::new(); rows];
        for &([a, b], shift) in found {
            wanted[a as usize].push((b, shift));
            if let (Listing::Full, Some(row)) = (listing, wanted.get_mut(b as usize)) {
                row.push((a, shift.map(|cells| -cells)));
            }
        }
        let (mut offsets, mut entries, mut shifts) = (vec![9], vec![9], vec![[9; 3]]);
        finder
            .rows_with_shifts_into(
                table,
                query,
                listing,
                &mut offsets,
                &mut entries,
                &mut shifts,
            )
            .unwrap();
        let lens = Vec::from_iter(offsets.windows(2).map(|ends| ends[1] - ends[0]));
        assert_same(&lens, &Vec::from_iter(wanted.iter().map(Vec::len)));
        let listed = Vec::from_iter(entries.iter().copied().zip(shifts));
        assert_same(&listed, &wanted.concat());

        let (mut ends, mut exact) = (vec![9; rows + 1], vec![0; entries.len()]);
        let count = finder.rows_into(table, query, listing, &mut ends[..], &mut exact[..]);
        assert!(count == Ok(entries.len()) && ends == offsets && exact == entries);
    }
}

/// The result is "find all, then filter", with verdicts that do not read the table.
fn check_is_filtered(scene: &Scene, query: &Query, found: &[Image]) {
    let mut open = FilterTable::from_filters(&vec![Filter::DEFAULT; scene.len()]).unwrap();
    for shape in (0..scene.len()).filter(|&shape| scene.shapes[shape].is_none()) {
        open.remove(shape).unwrap();
    }
    let mut all = agreed(&open, query, &mut [Finder::serial()]);
    all.retain(|&([a, b], _)| scene.keeps(a as usize, b as usize));
    all.sort_unstable();
    assert_same(found, &all);
}

/// Shows the first difference, not both lists.
#[track_caller]
pub fn assert_same<T: PartialEq + std::fmt::Debug>(found: &[T], wanted: &[T]) {
    let at = found.iter().zip(wanted).take_while(|(a, b)| a == b).count();
    let lens = [found.len(), wanted.len()];
    assert_eq!(found.get(at), wanted.get(at), "item {at} of {lens:?}");
}
