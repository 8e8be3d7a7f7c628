//! The class matrix: the rule, evaluated once for every two classes.

use super::format::{Format, MAX_CLASSES, SHUFFLE_CLASSES};
use crate::bitmask::low_bits;
use crate::rule::class::{Class, ClassTest};

/// The classes that the [`planes`](Matrix::planes) cover.
pub(crate) const PLANE_CLASSES: usize = 64;

/// The verdicts of each class on eight others, a bit for each, in tables for a byte shuffle.
pub(crate) type Plane = [[u8; SHUFFLE_CLASSES]; PLANE_CLASSES / SHUFFLE_CLASSES];

#[derive(Clone, Debug)]
pub(crate) struct Matrix {
    /// `rows[a][b]` is whether classes `a` and `b` meet. There is a row for every class number.
    pub rows: Vec<[bool; MAX_CLASSES]>,
    /// The same as bits: bit `b % 8` of byte `a` of plane `b / 8`.
    pub planes: [Plane; PLANE_CLASSES / 8],
    /// The same for two keys: bit `b % 64` of word `a % 64`. Verdicts repeat with this `period`, so that
    /// the keys' other fields need not be masked off.
    pub words: [u64; PLANE_CLASSES],
    period: usize,
}

impl Default for Matrix {
    fn default() -> Self {
        Self {
            rows: Vec::new(),
            planes: Default::default(),
            words: [0; PLANE_CLASSES],
            period: PLANE_CLASSES,
        }
    }
}

impl Matrix {
    /// A matrix of `classes`, with at least `min_rows` rows. `format` has room for them.
    pub(super) fn new(test: ClassTest, format: Format, classes: &[Class], min_rows: usize) -> Self {
        let mut matrix = Self {
            period: PLANE_CLASSES.min(format.class_mask as usize + 1),
            ..Self::default()
        };
        matrix.grow(classes.len().max(min_rows));
        for number in 0..classes.len() {
            matrix.define(test, &classes[..=number], number);
        }
        matrix
    }

    /// Brings the last of `classes`, or any other that has a new meaning, up to date.
    pub(super) fn define(&mut self, test: ClassTest, classes: &[Class], number: usize) {
        self.grow(number + 1);
        for (other, &class) in classes.iter().enumerate() {
            self.set(number, other, classes[number].meets(class, test));
        }
    }

    /// Adds empty rows until there are at least `rows`.
    pub fn grow(&mut self, rows: usize) {
        self.rows
            .resize(rows.max(self.rows.len()), [false; MAX_CLASSES]);
    }

    /// Says whether two of its rows meet, in both directions.
    pub fn set(&mut self, a: usize, b: usize, meets: bool) {
        for (a, b) in [(a, b), (b, a)] {
            self.rows[a][b] = meets;
            if a.max(b) < PLANE_CLASSES {
                let byte = &mut self.planes[b / 8].as_flattened_mut()[a];
                *byte = *byte & !(1 << (b % 8)) | u8::from(meets) << (b % 8);
                let copies = (u64::MAX / low_bits(self.period)) << b;
                for word in self.words[a..].iter_mut().step_by(self.period) {
                    *word = *word & !copies | (u64::from(meets) * copies);
                }
            }
        }
    }
}
