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

/// The verdicts of the first [`SHUFFLE_CLASSES`] classes on eight others: a byte for each of the
/// former, with a bit for each of the latter. It is small enough for registers.
#[derive(Clone, Copy, Default)]
pub(crate) struct Plane {
    /// The verdicts if the groups differ.
    pub apart: [u8; SHUFFLE_CLASSES],
    /// The verdicts that equal groups reverse.
    pub flips: [u8; SHUFFLE_CLASSES],
}

/// The rule, evaluated once for every two classes.
#[derive(Clone, Default)]
pub(crate) struct Verdicts {
    /// `[a][b]` holds [`APART`] and [`TOGETHER`]. There is a row for every class number, and a
    /// spare one, so that any entry can be read with a two-byte load.
    pub entries: Vec<[u8; MAX_CLASSES]>,
    pub planes: [Plane; SHUFFLE_CLASSES / 8],
}

impl Verdicts {
    /// How many class numbers it covers.
    #[inline]
    pub fn classes(&self) -> usize {
        self.entries.len().saturating_sub(1)
    }

    /// Brings the last of `classes`, or any other that has a new meaning, up to date.
    pub(super) fn define(&mut self, rule: &Rule, classes: &[Class], number: usize) {
        self.entries.resize(classes.len() + 1, [0; MAX_CLASSES]);
        for (other_number, &other) in classes.iter().enumerate() {
            let apart = classes[number].collides(other, false, rule);
            let together = classes[number].collides(other, true, rule);
            for (a, b) in [(number, other_number), (other_number, number)] {
                self.entries[a][b] = (u8::from(apart) * APART) | (u8::from(together) * TOGETHER);
                if a.max(b) < SHUFFLE_CLASSES {
                    let plane = &mut self.planes[b / 8];
                    set_bit(&mut plane.apart[a], b % 8, apart);
                    set_bit(&mut plane.flips[a], b % 8, apart != together);
                }
            }
        }
    }
}

fn set_bit(byte: &mut u8, bit: usize, value: bool) {
    *byte = *byte & !(1 << bit) | u8::from(value) << bit;
}
