//! The verdict for every two classes, laid out for the kernel.

use super::class::Class;
use crate::Rule;

/// A class number is one byte.
pub(crate) const MAX_CLASSES: usize = 256;
/// A byte shuffle indexes this many entries.
pub(crate) const SHUFFLE_CLASSES: usize = 16;

/// In an entry: the two classes collide if their groups differ.
pub(crate) const APART: u8 = 1 << 0;
/// In an entry: the two classes collide if their groups are equal.
pub(crate) const TOGETHER: u8 = 1 << 1;

/// The verdicts of the first [`SHUFFLE_CLASSES`] classes, small enough for registers: bit `b % 8`
/// of `[b / 8][a]` is that of classes `a` and `b`.
pub(crate) type BitRows = [[u8; SHUFFLE_CLASSES]; 2];

/// The rule, evaluated once for every two classes.
#[derive(Clone, Default)]
pub(crate) struct Verdicts {
    /// `[a][b]` holds [`APART`] and [`TOGETHER`]. There is a row for every class number.
    pub entries: Vec<[u8; MAX_CLASSES]>,
    pub apart: BitRows,
    pub together: BitRows,
}

impl Verdicts {
    /// Brings the last of `classes`, or any other that has a new meaning, up to date.
    pub(super) fn define(&mut self, rule: &Rule, classes: &[Class], number: usize) {
        self.entries.resize(classes.len(), [0; MAX_CLASSES]);
        for (other_number, &other) in classes.iter().enumerate() {
            let apart = classes[number].collides(other, false, rule);
            let together = classes[number].collides(other, true, rule);
            for (a, b) in [(number, other_number), (other_number, number)] {
                self.entries[a][b] = (u8::from(apart) * APART) | (u8::from(together) * TOGETHER);
                if a.max(b) < SHUFFLE_CLASSES {
                    set_bit(&mut self.apart, a, b, apart);
                    set_bit(&mut self.together, a, b, together);
                }
            }
        }
    }
}

fn set_bit(rows: &mut BitRows, a: usize, b: usize, value: bool) {
    let byte = &mut rows[b / 8][a];
    *byte = *byte & !(1 << (b % 8)) | u8::from(value) << (b % 8);
}
