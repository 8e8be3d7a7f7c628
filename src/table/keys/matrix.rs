//! The class matrix: the rule, evaluated once for every two classes.

use crate::rule::class::{Class, ClassTest};

/// A class number is one byte.
pub(crate) const MAX_CLASSES: usize = 256;
/// One byte shuffle indexes this many classes.
pub(crate) const SHUFFLE_CLASSES: usize = 16;
/// The classes that the [`planes`](Matrix::planes) cover.
pub(crate) const PLANE_CLASSES: usize = 64;

/// The verdicts of each class on eight others, a bit for each, in tables for a byte shuffle.
pub(crate) type Plane = [[u8; SHUFFLE_CLASSES]; PLANE_CLASSES / SHUFFLE_CLASSES];

#[derive(Clone, Default)]
pub(crate) struct Matrix {
    /// `rows[a][b]` is whether classes `a` and `b` meet. There is a row for every class number.
    pub rows: Vec<[bool; MAX_CLASSES]>,
    /// The same as bits: bit `b % 8` of byte `a` of plane `b / 8`.
    pub planes: [Plane; PLANE_CLASSES / 8],
}

impl Matrix {
    /// A matrix of `classes`, with at least `min_rows` rows.
    pub(super) fn new(test: ClassTest, classes: &[Class], min_rows: usize) -> Self {
        let mut matrix = Self {
            rows: vec![[false; MAX_CLASSES]; classes.len().max(min_rows)],
            ..Self::default()
        };
        for number in 0..classes.len() {
            matrix.define(test, &classes[..=number], number);
        }
        matrix
    }

    /// Brings the last of `classes`, or any other that has a new meaning, up to date.
    pub(super) fn define(&mut self, test: ClassTest, classes: &[Class], number: usize) {
        if number == self.rows.len() {
            self.rows.push([false; MAX_CLASSES]);
        }
        for (other, &class) in classes.iter().enumerate() {
            let meets = classes[number].meets(class, test);
            for (a, b) in [(number, other), (other, number)] {
                self.rows[a][b] = meets;
                if a.max(b) < PLANE_CLASSES {
                    let byte = &mut self.planes[b / 8].as_flattened_mut()[a];
                    *byte = *byte & !(1 << (b % 8)) | u8::from(meets) << (b % 8);
                }
            }
        }
    }
}
