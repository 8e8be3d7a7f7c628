//! The checks of the four forms of neighbour list.

use std::ptr;

use fastrand::Rng;
use pairsieve::Sieve;
use pairsieve::layout::{Neighbors, RowForm};

use super::layouts::{after_retain, counted};
use super::output::{lend, sentinel};
use super::trial::{Expected, INDEX_MASK, Integer};
use super::{Output, Room, Trial, selected};

/// A trial's pairs as rows, before and after filtering.
struct List<'a, I> {
    trial: &'a Trial<'a>,
    /// Counting from 0.
    shapes: Vec<i64>,
    rows: Vec<Vec<I>>,
    kept: Vec<Vec<I>>,
    expected: Expected<'a>,
}

impl<'a, I: Integer> List<'a, I> {
    fn new(trial: &'a Trial, rows: Vec<(i64, Vec<i64>)>) -> Self {
        let mut rng = Rng::with_seed(trial.spelling.seed);
        let flag_bits = !INDEX_MASK as i64 * i64::from(trial.spelling.flags);
        let mut entry = |&index: &i64| {
            let flags = rng.i64(..) & flag_bits;
            I::wrapping(trial.write::<i64>(index) | flags)
        };
        let (shapes, rows): (Vec<i64>, Vec<Vec<I>>) = rows
            .iter()
            .map(|(shape, row)| (*shape, row.iter().map(&mut entry).collect()))
            .unzip();

        let mut pairs = Vec::new();
        for (&shape, row) in shapes.iter().zip(&rows) {
            pairs.extend(row.iter().map(|&entry| [trial.write(shape), entry]));
        }
        let expected = trial.expect(&pairs, trial.spelling.flags);
        let mut verdicts = &expected.verdicts[..];
        let kept = rows
            .iter()
            .map(|row| selected(row, verdicts.split_off(..row.len()).unwrap()))
            .collect();
        Self {
            trial,
            shapes,
            rows,
            kept,
            expected,
        }
    }

    fn spelt<F: RowForm>(&self, list: Neighbors<F>) -> Neighbors<F> {
        let list = counted!(self.trial, list);
        match self.trial.spelling.flags {
            true => list.with_index_mask(INDEX_MASK),
            false => list,
        }
    }

    /// Checks every output but `retain`. `unpad` takes the kept entries, row after row, from an
    /// output of `len`.
    fn check<F: RowForm<Entry = I, Bound: Integer>>(
        &self,
        sieve: &mut Sieve,
        list: &Neighbors<F>,
        wanted_bounds: &[F::Bound],
        len: usize,
        unpad: &dyn Fn(&[I]) -> Vec<I>,
    ) {
        let (table, expected, kept) = (&self.trial.scene.table, &self.expected, self.kept.concat());
        expected.check_verdicts(sieve, list);
        for room in Room::ALL {
            let (rooms, tightest) = match expected.kept % 2 {
                0 => ([room, room.enough()], wanted_bounds.len()),
                _ => ([room.enough(), room], len),
            };
            let mut bounds = Output::new(rooms[0], wanted_bounds.len());
            let mut entries = Output::new(rooms[1], len);
            let result = lend!(room, bounds, entries => {
                sieve.filter_neighbors_into(table, list, bounds, entries)
            });
            if expected.fills(sieve, result, room, tightest) {
                expected.same(sieve, bounds.result(wanted_bounds.len()), wanted_bounds);
                expected.same(sieve, &unpad(entries.result(len)), &kept);
            }
        }
    }
}

/// A row for each shape up to the last that has a pair, and perhaps an empty one past the table. A
/// bad first index becomes the row just past the table, as these forms can spell no other.
fn row_for_each_shape(trial: &Trial) -> Vec<(i64, Vec<i64>)> {
    let row = |&[shape, _]: &[i64; 2]| (shape as u64).min(trial.scene.len() as u64) as i64;
    let last = trial.pairs.iter().map(row).max().unwrap_or(-1);
    let empty = (trial.spelling.seed % 3) as i64;
    let mut rows: Vec<_> = (0..=last + empty).map(|shape| (shape, vec![])).collect();
    for pair in trial.pairs {
        rows[row(pair) as usize].1.push(pair[1]);
    }
    rows
}

fn counts<C: Integer, I>(rows: &[Vec<I>]) -> Vec<C> {
    let lens = rows.iter().map(|row| row.len() as i64);
    lens.map(C::wrapping).collect()
}

pub fn offsets<O: Integer, I: Integer>(trial: &Trial, sieves: &mut [Sieve]) {
    let list = List::<I>::new(trial, row_for_each_shape(trial));
    let expected = &list.expected;
    let offsets_from = |first: usize, rows: &[Vec<I>]| -> Vec<O> {
        let mut offsets = vec![first; rows.len() + 1];
        for (index, row) in rows.iter().enumerate() {
            offsets[index + 1] = offsets[index] + row.len();
        }
        offsets.iter().map(|&at| trial.write(at as i64)).collect()
    };
    // Entries before the first row and after the last belong to someone else.
    let mut rng = Rng::with_seed(trial.spelling.seed);
    let [head, tail] = [(); 2].map(|()| vec![sentinel(); rng.usize(..2) * rng.usize(..40)]);
    let all_offsets = offsets_from(head.len(), &list.rows);
    let all_entries = [&head[..], &list.rows.concat(), &tail].concat();
    let kept_entries = [&head[..], &list.kept.concat()].concat();

    for sieve in sieves {
        let (mut offsets, mut entries) = (all_offsets.clone(), all_entries.clone());
        let mut neighbors = list.spelt(Neighbors::from_offsets(&mut offsets, &mut entries));
        let from_start = offsets_from(0, &list.kept);
        list.check(
            sieve,
            &neighbors,
            &from_start,
            expected.kept,
            &<[I]>::to_vec,
        );

        let result = sieve.retain(&trial.scene.table, &mut neighbors);
        if expected.succeeds(sieve, result) {
            expected.same(sieve, &offsets, &offsets_from(head.len(), &list.kept));
            if !tail.is_empty() {
                expected.same(sieve, &entries[all_entries.len() - tail.len()..], &tail);
                entries.truncate(kept_entries.len());
            }
            expected.same(sieve, &entries, &kept_entries);
        } else {
            expected.same(sieve, &offsets, &all_offsets);
            expected.same(sieve, &entries, &all_entries);
        }
    }
}

pub fn padded<O: Integer, I: Integer>(trial: &Trial, sieves: &mut [Sieve]) {
    let list = List::<I>::new(trial, row_for_each_shape(trial));
    let expected = &list.expected;
    let mut rng = Rng::with_seed(trial.spelling.seed);
    let most_padding = rng.choice([0, 1, 20]).unwrap();
    let (mut places, mut all_entries) = (Vec::new(), Vec::new());
    for row in &list.rows {
        places.push(all_entries.len());
        all_entries.extend(row);
        all_entries.extend(vec![sentinel::<I>(); rng.usize(..=most_padding)]);
    }
    let starts: Vec<O> = places.iter().map(|&at| trial.write(at as i64)).collect();
    let (all_counts, kept_counts) = (counts::<O, I>(&list.rows), counts::<O, I>(&list.kept));
    let unpad = |entries: &[I]| -> Vec<I> {
        let rows = places.iter().zip(&list.kept);
        let kept = rows.flat_map(|(&start, row)| &entries[start..][..row.len()]);
        kept.copied().collect()
    };

    for sieve in sieves {
        let (mut counts, mut entries) = (all_counts.clone(), all_entries.clone());
        let mut neighbors = list.spelt(Neighbors::from_padded(&starts, &mut counts, &mut entries));
        list.check(sieve, &neighbors, &kept_counts, all_entries.len(), &unpad);

        let result = sieve.retain(&trial.scene.table, &mut neighbors);
        if expected.succeeds(sieve, result) {
            expected.same(sieve, &counts, &kept_counts);
            expected.same(sieve, &unpad(&entries), &list.kept.concat());
            // With the rows put back, any difference is in the padding.
            for (&start, row) in places.iter().zip(&list.rows) {
                entries[start..][..row.len()].copy_from_slice(row);
            }
        } else {
            expected.same(sieve, &counts, &all_counts);
        }
        expected.same(sieve, &entries, &all_entries);
    }
}

pub fn rows<I: Integer>(trial: &Trial, sieves: &mut [Sieve]) {
    let mut rng = Rng::with_seed(trial.spelling.seed);
    let mut runs = Vec::new();
    for run in trial.pairs.chunk_by(|a, b| a[0] == b[0]) {
        runs.push((run[0][0], run.iter().map(|pair| pair[1]).collect()));
        runs.extend((rng.u8(..8) == 0).then_some((0, Vec::new())));
    }
    let list = List::<I>::new(trial, runs);
    let (expected, kept_counts) = (&list.expected, counts(&list.kept));
    let ids: Vec<I> = list.shapes.iter().map(|&id| trial.write(id)).collect();

    for sieve in sieves {
        let mut rows = list.rows.clone();
        let mut neighbors = list.spelt(Neighbors::from_rows(&ids, &mut rows));
        list.check(
            sieve,
            &neighbors,
            &kept_counts,
            expected.kept,
            &<[I]>::to_vec,
        );

        let result = sieve.retain(&trial.scene.table, &mut neighbors);
        let wanted = after_retain(expected.succeeds(sieve, result), &list.rows, &list.kept);
        expected.same(sieve, &rows, wanted);
    }
}

pub fn pointers<I: Integer>(trial: &Trial, sieves: &mut [Sieve]) {
    let mut rng = Rng::with_seed(trial.spelling.seed);
    let mut listed = row_for_each_shape(trial);
    let shapes = listed.len();
    listed.retain(|(_, row)| !row.is_empty() || rng.bool());
    if rng.bool() {
        rng.shuffle(&mut listed);
    }
    let list = List::<I>::new(trial, listed);
    let expected = &list.expected;
    let ids: Vec<I> = list.shapes.iter().map(|&id| trial.write(id)).collect();
    let counts_by_shape = |rows: &[Vec<I>], unlisted: I| {
        let mut by_shape = vec![unlisted; shapes];
        for (&shape, count) in list.shapes.iter().zip(counts(rows)) {
            by_shape[shape as usize] = count;
        }
        by_shape
    };

    for sieve in sieves {
        // A shape that is not listed has a wild count and a wild pointer.
        let mut counts = counts_by_shape(&list.rows, sentinel());
        let (mut rows, mut starts) = (list.rows.clone(), vec![ptr::dangling_mut(); shapes]);
        for (&shape, row) in list.shapes.iter().zip(&mut rows) {
            starts[shape as usize] = match row.len() {
                0 => ptr::null_mut(),
                _ => row.as_mut_ptr(),
            };
        }
        // SAFETY: each listed pointer is to a row of its count, and `rows` is left alone meanwhile.
        let mut neighbors =
            list.spelt(unsafe { Neighbors::from_pointers(&ids, &mut counts, &starts) });
        let kept_counts = counts_by_shape(&list.kept, I::zeroed());
        list.check(
            sieve,
            &neighbors,
            &kept_counts,
            expected.kept,
            &<[I]>::to_vec,
        );

        let result = sieve.retain(&trial.scene.table, &mut neighbors);
        let wanted = after_retain(expected.succeeds(sieve, result), &list.rows, &list.kept);
        expected.same(sieve, &counts, &counts_by_shape(wanted, sentinel()));
        for (row, wanted) in rows.iter().zip(wanted) {
            expected.same(sieve, &row[..wanted.len()], wanted);
        }
    }
}
