//! Every layout and index type, and the checks of the flat ones.

use std::fmt::{self, Debug};

use bytemuck::Pod;
use pairsieve::layout::{FlatPairs, Interleaved, OneToMany, Split};
use pairsieve::{FilterTable, Sieve};

use super::neighbors::{offsets, padded, pointers, rows};
use super::output::lend;
use super::trial::{Expected, Integer};
use super::{Output, Room, Spelling, Trial, selected};

#[derive(Clone, Copy)]
pub struct Layout {
    pub name: &'static str,
    /// Writes the trial's pairs in this layout, and checks every output of every sieve.
    pub check: fn(&Trial, &mut [Sieve]),
}

impl Debug for Layout {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)
    }
}

macro_rules! layouts {
    ($($check:expr),* $(,)?) => {
        &[$(Layout { name: stringify!($check), check: $check }),*]
    };
}

/// The layouts under test, the commonest first. Compiling them is most of the build.
pub static LAYOUTS: &[Layout] = match option_env!("PAIRSIEVE_FEW_LAYOUTS") {
    Some(_) => layouts![
        slice::<u32>,
        split::<i64>,
        offsets::<i32, i32>,
        padded::<i32, i64>,
        pointers::<i32>
    ],
    None => EVERY_LAYOUT,
};

/// Each layout has a signed and an unsigned type, and one of 32 and one of 64 bits.
const EVERY_LAYOUT: &[Layout] = layouts![
    slice::<u32>,
    slice::<usize>,
    interleaved::<u32>,
    interleaved::<i32>,
    interleaved::<i64>,
    split::<u32>,
    split::<i32>,
    split::<i64>,
    one_to_many::<u32>,
    one_to_many::<i64>,
    offsets::<i32, i32>,
    offsets::<i64, u32>,
    offsets::<u32, u64>,
    padded::<u64, u32>,
    padded::<i32, i64>,
    rows::<u32>,
    rows::<i64>,
    pointers::<i32>,
    pointers::<u64>,
];

/// The same list, counting from where the trial does.
macro_rules! counted {
    ($trial:expr, $list:expr) => {{
        let list = $list;
        if $trial.spelling.one_based {
            list.one_based()
        } else {
            list
        }
    }};
}
pub(super) use counted;

fn written<I: Integer>(trial: &Trial) -> Vec<[I; 2]> {
    let pairs = trial.pairs.iter();
    pairs.map(|pair| pair.map(|i| trial.write(i))).collect()
}

fn slice<I: Integer>(trial: &Trial, sieves: &mut [Sieve]) {
    let spelling = Spelling::default();
    let trial = &Trial { spelling, ..*trial };
    let (table, pairs) = (&trial.scene.table, written::<I>(trial));
    let expected = trial.expect(&pairs, false);
    let kept = selected(&pairs, &expected.verdicts);
    for sieve in sieves {
        check_flat(sieve, table, &pairs[..], &expected, &kept);

        let mut retained = pairs.clone();
        let result = sieve.retain(table, &mut retained[..]);
        let wanted = after_retain(expected.succeeds(sieve, result), &pairs, &kept);
        expected.same(sieve, &retained[..wanted.len()], wanted);
    }
}

fn interleaved<I: Integer>(trial: &Trial, sieves: &mut [Sieve]) {
    let (table, pairs) = (&trial.scene.table, written::<I>(trial));
    let expected = trial.expect(&pairs, false);
    let kept = selected(&pairs, &expected.verdicts);
    for sieve in sieves {
        let mut retained = pairs.clone();
        let mut list = counted!(trial, Interleaved::new(&mut retained));
        check_flat(sieve, table, &list, &expected, &kept);

        let result = sieve.retain(table, &mut list);
        let wanted = after_retain(expected.succeeds(sieve, result), &pairs, &kept);
        expected.same(sieve, &retained, wanted);
    }
}

fn one_to_many<I: Integer>(trial: &Trial, sieves: &mut [Sieve]) {
    let (table, mut pairs) = (&trial.scene.table, written::<I>(trial));
    let shape = pairs.last().map_or(trial.write(0), |pair| pair[0]);
    pairs.iter_mut().for_each(|pair| pair[0] = shape);
    let expected = trial.expect(&pairs, false);
    let candidates = column(&pairs, 1);
    let kept = selected(&candidates, &expected.verdicts);
    for sieve in sieves {
        let mut retained = candidates.clone();
        let mut list = counted!(trial, OneToMany::new(shape, &mut retained));
        check_flat(sieve, table, &list, &expected, &kept);

        let result = sieve.retain(table, &mut list);
        let wanted = after_retain(expected.succeeds(sieve, result), &candidates, &kept);
        expected.same(sieve, &retained, wanted);
    }
}

fn split<I: Integer>(trial: &Trial, sieves: &mut [Sieve]) {
    let (table, pairs) = (&trial.scene.table, written::<I>(trial));
    let expected = trial.expect(&pairs, false);
    let columns = [0, 1].map(|side| column(&pairs, side));
    let kept = [0, 1].map(|side| selected(&columns[side], &expected.verdicts));
    for sieve in sieves {
        let mut retained = columns.clone();
        let [first, second] = &mut retained;
        let mut list = counted!(trial, Split::new(first, second));
        expected.check_verdicts(sieve, &list);

        for room in Room::ALL {
            let mut rooms = [room, room.enough()];
            rooms.rotate_left(expected.kept % 2);
            let [mut first, mut second] = rooms.map(|room| Output::new(room, expected.kept));
            let result =
                lend!(room, first, second => sieve.filter_split_into(table, &list, first, second));
            if expected.fills(sieve, result, room, expected.kept) {
                expected.same(sieve, first.result(expected.kept), &kept[0]);
                expected.same(sieve, second.result(expected.kept), &kept[1]);
            }
        }

        let result = sieve.retain(table, &mut list);
        let succeeded = expected.succeeds(sieve, result);
        for side in 0..2 {
            let wanted = after_retain(succeeded, &columns[side], &kept[side]);
            expected.same(sieve, &retained[side], wanted);
        }
    }
}

fn check_flat<T, P>(
    sieve: &mut Sieve,
    table: &FilterTable,
    list: &P,
    expected: &Expected,
    kept: &[T],
) where
    T: Pod + PartialEq + Debug,
    P: FlatPairs<Item = T> + ?Sized,
{
    expected.check_verdicts(sieve, list);
    for room in Room::ALL {
        let mut out = Output::new(room, kept.len());
        let result = lend!(room, out => sieve.filter_into(table, list, out));
        if expected.fills(sieve, result, room, kept.len()) {
            expected.same(sieve, out.result(kept.len()), kept);
        }
    }
}

fn column<I: Copy>(pairs: &[[I; 2]], side: usize) -> Vec<I> {
    pairs.iter().map(|pair| pair[side]).collect()
}

/// A call that fails must leave the caller's data as it was.
pub(super) fn after_retain<'a, T>(succeeded: bool, before: &'a [T], kept: &'a [T]) -> &'a [T] {
    if succeeded { kept } else { before }
}
