//! One list on one scene, and the checks that every layout has in common.

use std::fmt::Debug;

use fastrand::Rng;
use pairsieve::layout::{Index, Pairs};
use pairsieve::{Error, Result, Sieve};

use super::output::lend;
use super::{Output, Room, Scene};

/// LAMMPS's `NEIGHMASK`.
pub const INDEX_MASK: u64 = 0x1fff_ffff;

pub struct Trial<'a> {
    pub scene: &'a Scene,
    /// Counting from 0. Any may be bad, and a layout that needs them in order sorts them.
    pub pairs: &'a [[i64; 2]],
    pub spelling: Spelling,
}

/// How a caller writes the list down.
#[derive(Clone, Copy, Debug, Default)]
pub struct Spelling {
    pub one_based: bool,
    /// Whether the entries of a neighbour list have bits set above [`INDEX_MASK`].
    pub flags: bool,
    /// For flags, padding and empty rows.
    pub seed: u64,
}

impl Spelling {
    pub fn any(rng: &mut Rng) -> Self {
        Self {
            one_based: rng.bool(),
            flags: rng.bool(),
            seed: rng.u64(..),
        }
    }
}

pub trait Integer: Index + PartialEq + Debug {
    fn wrapping(value: i64) -> Self;
    fn value(self) -> i128;
}

macro_rules! integer {
    ($($type:ty),*) => {$(
        impl Integer for $type {
            fn wrapping(value: i64) -> Self {
                value as Self
            }

            fn value(self) -> i128 {
                self as i128
            }
        }
    )*};
}
integer!(u32, i32, u64, i64, usize);

impl Trial<'_> {
    /// An index or an offset as the caller writes it.
    pub(super) fn write<I: Integer>(&self, index: i64) -> I {
        I::wrapping(index.wrapping_add(self.spelling.one_based.into()))
    }

    /// What the oracle says of pairs as they were written. The second of each may have flags.
    pub(super) fn expect<I: Integer>(&self, written: &[[I; 2]], flags: bool) -> Expected<'_> {
        let base = i128::from(self.spelling.one_based);
        let masks = [-1, if flags { INDEX_MASK.into() } else { -1 }];
        let mut expected = Expected {
            scene: self.scene,
            verdicts: vec![false; written.len()],
            kept: 0,
            words: vec![0; written.len().div_ceil(64)],
            positions: Vec::new(),
            first_bad: None,
        };
        let view = self.scene.table.view();
        for (position, pair) in written.iter().enumerate() {
            let shapes = [0, 1].map(|side| (pair[side].value() & masks[side]) - base);
            let is_bad = |shape: &i128| !(0..self.scene.len() as i128).contains(shape);
            if let Some(side) = shapes.iter().position(is_bad) {
                expected.first_bad = Some((position, pair[side].value()));
                break;
            }
            let [a, b] = shapes.map(|shape| shape as usize);
            let is_kept = self.scene.keeps(a, b);
            assert_eq!(view.collides(a, b), Ok(is_kept), "{a} and {b} in {view:?}");
            if is_kept {
                expected.verdicts[position] = true;
                expected.kept += 1;
                expected.words[position / 64] |= 1 << (position % 64);
                expected.positions.push(position);
            }
        }
        expected
    }
}

pub(super) struct Expected<'a> {
    scene: &'a Scene,
    pub verdicts: Vec<bool>,
    pub kept: usize,
    words: Vec<u64>,
    positions: Vec<usize>,
    /// The position and value of the first bad index.
    first_bad: Option<(usize, i128)>,
}

impl Expected<'_> {
    /// Checks what a call returned, and says whether it has a result to look at.
    #[track_caller]
    pub fn succeeds(&self, sieve: &Sieve, result: Result<usize>) -> bool {
        let result = result.map_err(|error| match error {
            Error::IndexOutOfRange {
                position,
                index,
                shapes,
                ..
            } if shapes == self.scene.len() => (position, index),
            error => panic!("{sieve:?}: {error:?}"),
        });
        let expected = self.first_bad.map_or(Ok(self.kept), Err);
        assert_eq!(result, expected, "{sieve:?} on {:?}", self.scene.table);
        result.is_ok()
    }

    /// [`Self::succeeds`] for a call that had `room` for an output of `len` items.
    #[track_caller]
    pub fn fills(&self, sieve: &Sieve, result: Result<usize>, room: Room, len: usize) -> bool {
        let is_short = room == Room::Short && len > 0;
        match result {
            Err(Error::OutputTooSmall {
                needed, capacity, ..
            }) if is_short => {
                assert_eq!(capacity, len - 1, "{sieve:?}");
                assert!(needed == len || self.first_bad.is_some(), "{sieve:?}");
                false
            }
            Ok(_) if is_short => panic!("{sieve:?} took a slice that is too short"),
            _ => self.succeeds(sieve, result),
        }
    }

    /// Like `assert_eq!`, but shows the first difference rather than both arrays.
    #[track_caller]
    pub fn same<T: PartialEq + Debug>(&self, sieve: &Sieve, found: &[T], wanted: &[T]) {
        if found != wanted {
            let at = found.iter().zip(wanted).take_while(|(a, b)| a == b).count();
            let (found, wanted, table) = (found.get(at), wanted.get(at), &self.scene.table);
            panic!("{sieve:?} on {table:?}: item {at} is {found:x?}, not {wanted:x?} (hex)");
        }
    }

    /// Checks the outputs that do not depend on the layout.
    pub fn check_verdicts<P: Pairs + ?Sized>(&self, sieve: &mut Sieve, list: &P) {
        let (table, words) = (&self.scene.table, &self.words);
        for room in Room::ALL {
            let mut out = Output::new(room, words.len());
            let result = lend!(room, out => sieve.mask_into(table, list, out));
            if self.fills(sieve, result, room, words.len()) {
                self.same(sieve, out.result(words.len()), words);
            }

            let mut out = Output::new(room, self.kept);
            let result = lend!(room, out => sieve.positions_into(table, list, out));
            if self.fills(sieve, result, room, self.kept) {
                self.same(sieve, out.result(self.kept), &self.positions);
            }
        }
        let result = sieve.count(table, list);
        self.succeeds(sieve, result);
    }
}
