//! Neighbour lists with any offsets, starts, counts and row ids. A broken one must get an error that
//! names its first fault and must stay as it was; a sound one must be filtered exactly.
#![no_main]

use std::ops::Range;
use std::ptr;

use libfuzzer_sys::arbitrary::{self, Unstructured};
use pairsieve::layout::{Neighbors, PairsMut, RowForm};
use pairsieve::{Error, Sieve};
use pairsieve_fuzz::support::{Recipe, Scene, bitmask, sieves};
use pairsieve_fuzz::{count, index};

const SHAPES: usize = 40;

/// Each row's shape and entries, or the field and position of the first fault.
type Rows = Result<Vec<(usize, Range<usize>)>, (&'static str, usize)>;

/// The numbers from which each form of list is made. All count from 0.
struct Input {
    scene: Scene,
    entries: Vec<i32>,
    starts: Vec<i64>,
    counts: Vec<i32>,
    ids: Vec<i32>,
    base: i32,
}

fn place(value: impl TryInto<usize>, allowed: Range<usize>) -> Option<usize> {
    let place = value.try_into().ok();
    place.filter(|place| allowed.contains(place))
}

impl Input {
    fn new(bytes: &mut Unstructured) -> arbitrary::Result<Self> {
        let recipe = Recipe::sized(3, 4);
        let mut input = Self {
            scene: Recipe {
                shapes: SHAPES,
                ..recipe
            }
            .scene(),
            entries: (0..count(bytes, 1500)? as i32)
                .map(|at| at * 7 % SHAPES as i32)
                .collect(),
            base: bytes.int_in_range(0..=1)?,
            starts: Vec::new(),
            counts: Vec::new(),
            ids: Vec::new(),
        };
        // Rows that follow one another, unless the fuzzer says otherwise.
        let mut end = 0i64;
        while !bytes.is_empty() && input.ids.len() < SHAPES {
            let start = end.wrapping_add(index(bytes, 3)?);
            let most = *bytes.choose(&[3, 20, 600])?;
            let len = index(bytes, most)? as i32;
            input.starts.push(start);
            input.counts.push(len);
            input.ids.push(index(bytes, input.starts.len())? as i32);
            end = start.wrapping_add(len.into());
        }
        Ok(input)
    }

    fn written(&self, indices: &[i32]) -> Vec<i32> {
        indices.iter().map(|i| i.wrapping_add(self.base)).collect()
    }

    fn written_starts(&self) -> Vec<i64> {
        let starts = self.starts.iter();
        starts.map(|at| at.wrapping_add(self.base.into())).collect()
    }

    fn offset_rows(&self) -> Rows {
        let mut places = Vec::new();
        for (at, &offset) in self.starts.iter().enumerate() {
            let allowed = places.last().copied().unwrap_or(0)..self.entries.len() + 1;
            places.push(place(offset, allowed).ok_or(("offset", at))?);
        }
        let rows = places.windows(2).map(|ends| ends[0]..ends[1]);
        Ok(rows.enumerate().collect())
    }

    fn padded_rows(&self) -> Rows {
        let (mut end, limit) = (0, self.entries.len() + 1);
        let rows = (0..self.starts.len()).map(|at| {
            let start = place(self.starts[at], end..limit).ok_or(("start", at))?;
            end = start + place(self.counts[at], 0..limit - start).ok_or(("count", at))?;
            Ok((at, start..end))
        });
        rows.collect()
    }

    /// A row that would not fit in the entries has a null pointer. The others begin as they do.
    fn pointer_rows(&self) -> Rows {
        let rows = self.ids.iter().enumerate().map(|(at, &id)| {
            let shape = place(id, 0..self.counts.len()).ok_or(("row id", at))?;
            let len = place(self.counts[shape], 0..self.entries.len() + 1);
            Ok((shape, 0..len.ok_or(("count", shape))?))
        });
        rows.collect()
    }

    /// Returns whether the list was sound.
    fn check<F: RowForm>(&self, sieve: &mut Sieve, list: Neighbors<F>, rows: Rows) -> bool
    where
        Neighbors<F>: PairsMut,
    {
        let table = &self.scene.table;
        let mut list = if self.base == 1 {
            list.one_based()
        } else {
            list
        };
        let mut words = Vec::new();
        let results = [
            sieve.mask_into(table, &list, &mut words),
            sieve.filter_neighbors_into(table, &list, &mut Vec::new(), &mut Vec::new()),
            sieve.retain(table, &mut list),
        ];

        let mut verdicts = Vec::new();
        for (shape, row) in rows.iter().flatten().cloned() {
            let entries = self.entries[row].iter();
            verdicts.extend(entries.map(|&entry| self.scene.keeps(shape, entry as usize)));
        }
        let kept = verdicts.iter().filter(|&&keep| keep).count();
        let wanted = rows.map(|_| kept);
        for result in results {
            let result = result.map_err(|error| match error {
                Error::BadOffset {
                    field, position, ..
                } => (field, position),
                error => panic!("{error}"),
            });
            assert_eq!(result, wanted);
        }
        assert!(wanted.is_err() || words == bitmask(&verdicts));
        wanted.is_ok()
    }

    fn check_offsets(&self, sieve: &mut Sieve) {
        let before = (self.written_starts(), self.written(&self.entries));
        let mut after = before.clone();
        let list = Neighbors::from_offsets(&mut after.0, &mut after.1);
        assert!(self.check(sieve, list, self.offset_rows()) || after == before);
    }

    fn check_padded(&self, sieve: &mut Sieve) {
        let before = (self.counts.clone(), self.written(&self.entries));
        let mut after = before.clone();
        let list = Neighbors::from_padded(self.written_starts(), &mut after.0, &mut after.1);
        assert!(self.check(sieve, list, self.padded_rows()) || after == before);
    }

    /// A shape may be listed twice here. What that filters to is unspecified, but it must be safe.
    fn check_pointers(&self, sieve: &mut Sieve) {
        let (ids, entries) = (self.written(&self.ids), self.written(&self.entries));
        let row = |&count: &i32| Some(entries.get(..count as usize)?.to_vec());
        let rows: Vec<_> = self.counts.iter().map(row).collect();
        let before = (self.counts.clone(), rows);
        let mut after = before.clone();
        let pointer =
            |row: &mut Option<Vec<_>>| row.as_mut().map_or(ptr::null_mut(), Vec::as_mut_ptr);
        let pointers: Vec<_> = after.1.iter_mut().map(pointer).collect();
        // SAFETY: each pointer is null, or to a row of its own with as many entries as its count.
        let list = unsafe { Neighbors::from_pointers(&ids, &mut after.0, &pointers) };
        assert!(self.check(sieve, list, self.pointer_rows()) || after == before);
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(input) = Input::new(&mut Unstructured::new(bytes)) else {
        return;
    };
    for sieve in &mut sieves(&Sieve::serial()) {
        input.check_offsets(sieve);
        input.check_padded(sieve);
        input.check_pointers(sieve);
    }
});
