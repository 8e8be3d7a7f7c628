//! A query that owns its coordinates, and the check of every output of a finder for it.

use std::array::from_fn;

use pairsieve::{FilterTable, Finder, Float, Listing, Outputs, Query};

use super::Scene;

#[derive(Clone, Debug, Default)]
pub struct Search {
    pub axes: usize,
    pub is_f32: bool,
    /// The points, unless there are upper bounds.
    pub lower: Vec<f64>,
    pub upper: Option<Vec<f64>>,
    pub cutoff: f64,
    pub reach: Reach,
    /// None, one for all systems, or one for each.
    pub cells: Vec<([[f64; 3]; 3], [bool; 3])>,
    pub sets: Sets,
    /// The offsets in each set.
    pub systems: Option<[Vec<usize>; 2]>,
    pub is_strict: bool,
    pub nearest_only: bool,
}

#[derive(Clone, Debug, Default)]
pub enum Reach {
    #[default]
    Cutoff,
    Radii(Vec<f64>),
    Types(Vec<u32>, Vec<f64>),
}

#[derive(Clone, Copy, Debug, Default)]
pub enum Sets {
    #[default]
    One,
    Owned(usize),
    /// With the length of the first.
    Two(usize),
}

/// The indices, the shift, the vector and the distance.
pub type Entry = ([u32; 2], [i32; 3], [f64; 3], f64);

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
        let first = if let Sets::Two(first) = self.sets {
            first
        } else {
            lower.len()
        };
        let lengths = match &self.reach {
            Reach::Cutoff => Vec::new(),
            Reach::Radii(lengths) | Reach::Types(_, lengths) => {
                lengths.iter().copied().map(narrow).collect()
            }
        };
        let mut query = match (&upper, &self.reach) {
            (Some(upper), _) => Query::boxes(&lower[..first], &upper[..first]),
            (_, Reach::Cutoff) => Query::points(&lower[..first], narrow(self.cutoff)),
            (_, Reach::Radii(_)) => Query::spheres(&lower[..first], &lengths),
            (_, Reach::Types(types, _)) => Query::typed_points(&lower[..first], types, &lengths),
        };
        query = match (self.sets, &upper) {
            (Sets::One, _) => query,
            (Sets::Owned(owned), _) => query.owned(owned),
            (Sets::Two(_), Some(upper)) => query.against_boxes(&lower[first..], &upper[first..]),
            (Sets::Two(_), None) => query.against_points(&lower[first..]),
        };
        if let Some([offsets, other_offsets]) = &self.systems {
            query = query.in_systems(offsets);
            if let Sets::Two(_) = self.sets {
                query = query.others_in_systems(other_offsets);
            }
        }
        let cells = self.cells.iter().map(|(vectors, periodic)| {
            (
                from_fn(|edge| from_fn(|axis| vectors[edge][axis])),
                from_fn(|axis| periodic[axis]),
            )
        });
        let each = Vec::from_iter(
            cells
                .clone()
                .map(|(vectors, periodic)| pairsieve::Cell::new::<D>(vectors, periodic)),
        );
        query = match { cells }.next() {
            Some((vectors, periodic)) if each.len() == 1 => query.in_cell(vectors, periodic),
            Some(_) => query.in_cells(&each),
            None => query,
        };
        if self.is_strict {
            query = query.strict();
        }
        if self.nearest_only {
            query = query.excluding_nearest_image_only();
        }
        work(&query)
    }

    fn rows(&self) -> usize {
        match self.sets {
            Sets::One => self.lower.len() / self.axes,
            Sets::Owned(rows) | Sets::Two(rows) => rows,
        }
    }

    /// Checks every output of each finder against brute force, and returns the number of pairs.
    pub fn check(&self, scene: &Scene, finders: &mut [Finder]) -> usize {
        let table = Some(&scene.table);
        let found = self.agreed(table, finders);
        self.with(|query| {
            let wanted = query.brute_force_neighbors(table).unwrap();
            let wanted = wanted
                .iter()
                .map(|it| (it.pair, it.shift, it.vector, it.distance));
            assert_same(&sorted(&found), &sorted(&Vec::from_iter(wanted)));
            self.check_lists(table, query, &found, finders.last_mut().unwrap());
            if !self.nearest_only {
                self.check_is_filtered(scene, query, &found);
            }
        });
        found.len()
    }

    /// The half list, which all finders must give in one order.
    pub fn agreed(&self, table: Option<&FilterTable>, finders: &mut [Finder]) -> Vec<Entry> {
        self.with(|query| {
            let mut first = None;
            for finder in finders.iter_mut() {
                let found = self.entries(finder, table, query, Listing::Half, None);
                let mut exact = vec![[u32::MAX; 2]; found.len() + 1];
                let count = finder.find(
                    table,
                    query,
                    Outputs::new().pairs(&mut exact[..found.len()]),
                );
                assert_eq!((count, exact.pop()), (Ok(found.len()), Some([u32::MAX; 2])));
                assert_same(&exact, &Vec::from_iter(found.iter().map(|entry| entry.0)));
                assert_same(&found, first.get_or_insert_with(|| found.clone()));
            }
            first.unwrap()
        })
    }

    /// Every quantity of a list.
    pub fn entries(
        &self,
        finder: &mut Finder,
        table: Option<&FilterTable>,
        query: &Query,
        listing: Listing,
        offsets: Option<&mut Vec<usize>>,
    ) -> Vec<Entry> {
        let (mut pairs, mut i, mut j) = (vec![[7_u32; 2]; 3], vec![7_i64], Vec::<usize>::new());
        let (mut shifts, mut narrow, mut wide) = (
            vec![[7; 3]; 5],
            <(Vec<[f32; 3]>, Vec<f32>)>::default(),
            (Vec::new(), Vec::new()),
        );
        let outputs = Outputs::new()
            .listing(listing)
            .pairs(&mut pairs)
            .i(&mut i)
            .j(&mut j)
            .shifts(&mut shifts);
        let outputs = match (&self.upper, self.is_f32) {
            (Some(_), _) => outputs,
            (_, true) => outputs.vectors(&mut narrow.0).distances(&mut narrow.1),
            (_, false) => outputs.vectors(&mut wide.0).distances(&mut wide.1),
        };
        let outputs = match offsets {
            Some(offsets) => outputs.offsets(offsets),
            None => outputs,
        };
        let len = finder.find(table, query, outputs).unwrap();
        wide.0
            .extend(narrow.0.iter().map(|vector| vector.map(f64::from)));
        wide.1.extend(narrow.1.iter().copied().map(f64::from));
        if self.upper.is_some() {
            wide = (vec![[0.0; 3]; len], vec![0.0; len]);
        }
        assert_eq!(
            [
                pairs.len(),
                i.len(),
                j.len(),
                shifts.len(),
                wide.0.len(),
                wide.1.len()
            ],
            [len; 6]
        );
        assert!((0..len).all(|at| pairs[at].map(i64::from) == [i[at], j[at] as i64]));
        (0..len)
            .map(|at| (pairs[at], shifts[at], wide.0[at], wide.1[at]))
            .collect()
    }

    /// Full lists and rows hold the entries that the half list implies.
    pub fn check_lists(
        &self,
        table: Option<&FilterTable>,
        query: &Query,
        half: &[Entry],
        finder: &mut Finder,
    ) {
        let system = |row: u32| {
            self.systems
                .as_ref()
                .map(|[offsets, _]| offsets.partition_point(|&offset| offset <= row as usize))
        };
        let has_mirror = |entry: &&Entry| {
            !matches!(self.sets, Sets::Two(_)) && (entry.0[1] as usize) < self.rows()
        };
        let mirror = |&([a, b], shift, vector, distance): &Entry| {
            ([b, a], shift.map(|x| -x), vector.map(|x| -x), distance)
        };
        let full = Vec::from_iter(
            half.iter()
                .copied()
                .chain(half.iter().filter(has_mirror).map(mirror)),
        );
        for (listing, wanted) in [
            (Listing::Half, sorted(half)),
            (Listing::Full, sorted(&full)),
        ] {
            assert_eq!(finder.count(table, query, listing), Ok(wanted.len()));
            let flat = self.entries(finder, table, query, listing, None);
            assert!(flat.is_sorted_by_key(|entry| system(entry.0[0])));
            assert_same(&sorted(&flat), &wanted);

            let mut offsets = vec![9];
            let rows = self.entries(finder, table, query, listing, Some(&mut offsets));
            assert!(rows.is_sorted_by_key(|entry| entry.0[0]));
            let starts = (0..=self.rows())
                .map(|row| rows.partition_point(|entry| (entry.0[0] as usize) < row));
            assert_same(&offsets, &Vec::from_iter(starts));
            assert_same(&sorted(&rows), &wanted);

            // Narrow entries are sorted in the caller's own array.
            let (mut starts, mut entries) = (vec![9_i32; offsets.len()], vec![0_i32; rows.len()]);
            let outputs = Outputs::new()
                .listing(listing)
                .one_based()
                .offsets(&mut starts[..])
                .j(&mut entries[..]);
            assert_eq!(finder.find(table, query, outputs), Ok(rows.len()));
            assert_same(
                &starts,
                &Vec::from_iter(offsets.iter().map(|&offset| offset as i32 + 1)),
            );
            assert_same(
                &entries,
                &Vec::from_iter(rows.iter().map(|entry| entry.0[1] as i32 + 1)),
            );
        }
    }

    /// The result is "find all, then filter", with verdicts that do not read the table.
    fn check_is_filtered(&self, scene: &Scene, query: &Query, found: &[Entry]) {
        let mut open = FilterTable::builder()
            .bodies(&vec![-1; scene.len()])
            .build()
            .unwrap();
        for shape in (0..scene.len()).filter(|&shape| scene.shapes[shape].is_none()) {
            open.remove(shape).unwrap();
        }
        let table = Some(&open).filter(|open| open.vacancies().count() > 0);
        let mut all = self.entries(&mut Finder::serial(), table, query, Listing::Half, None);
        let first = if let Sets::Two(first) = self.sets {
            first
        } else {
            0
        };
        all.retain(|&([a, b], ..)| scene.keeps(a as usize, first + b as usize));
        assert_same(&sorted(found), &sorted(&all));
    }
}

fn sorted(entries: &[Entry]) -> Vec<Entry> {
    let mut entries = entries.to_vec();
    entries.sort_unstable_by_key(|entry| (entry.0, entry.1));
    entries
}

/// Shows the first difference, not both lists.
#[track_caller]
pub fn assert_same<T: PartialEq + std::fmt::Debug>(found: &[T], wanted: &[T]) {
    let at = found.iter().zip(wanted).take_while(|(a, b)| a == b).count();
    let lens = [found.len(), wanted.len()];
    assert_eq!(found.get(at), wanted.get(at), "item {at} of {lens:?}");
}
