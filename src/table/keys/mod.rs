//! One small key for each shape, derived from a table's columns.
//!
//! Look-ups are what filtering costs, so the aim is one load per shape from an array that stays in
//! cache. Scenes have few distinct filters: they are numbered as *classes*, the rule is evaluated
//! once for every two classes, and a shape's *key* is its class and group numbers in one, two or
//! four bytes. A table with too many classes keeps them as records, and its keys, of four bytes, hold only groups.

pub(crate) mod format;
pub(crate) mod matrix;
pub(crate) mod packed;
pub(crate) mod records;

use std::fmt;

use format::{Fields, Format, MAX_CLASSES, Needs};
use matrix::Matrix;
use packed::Packed;
use records::Records;

use super::columns::{Columns, Row};
use super::numbering::Numbering;
use crate::Rule;
use crate::rule::class::{Class, ClassTest, joins};

/// A table is rebuilt for speed at most once in this share of its length in edits.
const REVIEW_DIVISOR: usize = 4;

/// The keys, and the policy that keeps them both current and fast.
///
/// Edits stay amortised constant time because rebuilds are rare. One forced by an overflow always
/// ends in a larger format, and there are few formats. One for speed waits for a number of edits
/// proportional to the table.
#[derive(Clone)]
pub(crate) struct Keys {
    pub packed: Packed,
    pub matrix: Matrix,
    /// If there are records, every key has class 0 and the matrix is empty.
    pub records: Option<Records>,
    classes: Numbering<Class>,
    /// Group 0 always has number 0.
    groups: Numbering<i64>,
    /// How many shapes join their group.
    joiners: usize,
    /// The least format that tests have asked for.
    forced: Needs,
    edits_until_review: usize,
}

impl Keys {
    pub fn new(rule: &Rule, columns: &Columns) -> Self {
        Self::forced(rule, columns, 0, 0)
    }

    /// Keys of at least `bits`, with a matrix of at least `classes`. More than any matrix holds means records.
    pub fn forced(rule: &Rule, columns: &Columns, bits: u32, classes: usize) -> Self {
        let forced = Needs {
            bits: bits.min(32),
            classes,
            ..Needs::default()
        };
        Self::build(rule, columns, forced, forced)
    }

    /// Keys with at least the room of `least`.
    fn build(rule: &Rule, columns: &Columns, forced: Needs, least: Needs) -> Self {
        let (mut groups, mut group_numbers) = (Numbering::default(), vec![0; columns.len()]);
        groups.acquire(0);
        groups.acquire_all(columns.groups.iter().copied(), &mut group_numbers);
        let joins = |index| joins(rule, columns.groups[index], columns.flags.get(index));
        let joiners = match groups.values().iter().any(|&group| group > 0) {
            true => (0..columns.len()).filter(|&index| joins(index)).count(),
            false => 0,
        };

        let fitting = |classes: usize, least: Needs| {
            Format::fitting(Needs {
                classes,
                groups: groups.live() - 1,
                joins: least.joins || joiners > 0,
                bits: least.bits,
            })
        };
        let mut class_numbers = vec![0; columns.len()];
        let numbered = number_classes(rule, columns, &mut class_numbers).and_then(|classes| {
            Some((fitting(classes.live().max(least.classes), least)?, classes))
        });
        let has_records = numbered.is_none();
        let (format, classes, matrix) = match numbered {
            Some((format, classes)) => {
                let matrix = Matrix::new(
                    ClassTest::of(rule),
                    format,
                    classes.values(),
                    forced.classes,
                );
                (format, classes, matrix)
            }
            None => {
                class_numbers.fill(0);
                let format = fitting(1, Needs::BESIDE_RECORDS)
                    .expect("31 bits number the groups of any table");
                let matrix = Matrix::new(ClassTest::of(rule), format, &[], 0);
                (format, Numbering::default(), matrix)
            }
        };

        let numbers = class_numbers.into_iter().zip(group_numbers);
        let keys = numbers.enumerate().map(|(index, (class, group))| {
            format.pack(Fields {
                class: class.into(),
                group,
                joins: joiners > 0 && joins(index),
            })
        });
        let packed = Packed::new(format, keys);
        Self {
            records: has_records.then(|| Records::new(rule, columns, packed.slice())),
            packed,
            matrix,
            classes,
            groups,
            joiners,
            forced,
            edits_until_review: 0,
        }
    }

    /// Follows a change to, or the addition of, `row` at `index` of `columns`.
    pub fn update(&mut self, rule: &Rule, columns: &Columns, index: usize, row: &Row) {
        let mut edits_until_review = self.edits_until_review.saturating_sub(1);
        if !self.put(rule, index, row) {
            // Keeping the room that it had stops two formats from taking turns.
            let format = self.packed.slice().format();
            let least = Needs {
                classes: match self.records {
                    Some(_) => MAX_CLASSES + 1,
                    None => self.forced.classes.max(format.class_mask as usize + 1),
                },
                joins: format.join_mask != 0,
                ..self.forced
            };
            *self = Self::build(rule, columns, self.forced, least);
        } else if edits_until_review == 0 && self.may_be_wasteful() {
            edits_until_review = columns.len() / REVIEW_DIVISOR;
            let is_too_varied = self.records.is_some()
                && number_classes(rule, columns, &mut vec![0; columns.len()]).is_none();
            if !is_too_varied {
                *self = Self::build(rule, columns, self.forced, self.forced);
            }
        }
        self.edits_until_review = edits_until_review;
    }

    /// Whether any shape is in a group.
    #[inline]
    pub fn has_groups(&self) -> bool {
        self.groups.live() > 1
    }

    /// The verdict on every pair, if all shapes have one key.
    #[inline]
    pub fn uniform_verdict(&self) -> Option<bool> {
        let keys = self.packed.slice();
        let is_uniform = self.classes.live() == 1 && !self.has_groups();
        let class = keys.format().class(keys.get(0).filter(|_| is_uniform)?) as usize;
        Some(self.matrix.rows[class][class])
    }

    /// Gives a changed or appended shape its key. After `false`, it did not fit the format and the
    /// keys must be built anew.
    #[must_use]
    fn put(&mut self, rule: &Rule, index: usize, row: &Row) -> bool {
        let format = self.packed.slice().format();
        // Releasing first lets a shape that was the last of its kind reuse its own numbers.
        if let Some(old) = self.packed.slice().get(index).map(|key| format.unpack(key)) {
            if self.records.is_none() {
                self.classes.release(old.class);
            }
            self.groups.release(old.group);
            self.joiners -= usize::from(old.joins);
        }
        let class = Class::of(rule, row);
        let fields = Fields {
            class: match self.records {
                Some(_) => 0,
                None => self.classes.acquire(class),
            },
            group: self.groups.acquire(row.filter.group),
            joins: joins(rule, row.filter.group, row.flags),
        };
        if !format.holds(fields) {
            return false;
        }
        self.joiners += usize::from(fields.joins);
        let key = format.pack(fields);
        if let Some(records) = &mut self.records {
            records.put(index, class, key);
        } else if self.classes.users(fields.class) == 1 {
            let (test, classes) = (ClassTest::of(rule), self.classes.values());
            self.matrix.define(test, classes, fields.class as usize);
        }
        self.packed.put(index, key);
        true
    }

    /// Whether so many classes or groups may have gone that new keys would be faster.
    fn may_be_wasteful(&self) -> bool {
        let needs = Needs {
            classes: self.classes.live().max(self.forced.classes),
            groups: self.groups.live() - 1,
            joins: self.joiners > 0,
            ..self.forced
        };
        let cost = self.packed.slice().format().cost(self.matrix.rows.len());
        self.records.is_some()
            || Format::fitting(needs).is_some_and(|best| best.cost(needs.classes) < cost)
    }
}

/// Writes each shape's class number, unless there are more classes than a byte can number.
fn number_classes(rule: &Rule, columns: &Columns, numbers: &mut [u8]) -> Option<Numbering<Class>> {
    let mut classes = Numbering::default();
    if Class::is_filter(rule) && columns.flags.in_use().is_none() {
        let bits = columns.categories.iter().zip(&columns.masks);
        let all = bits.map(|(&category, &mask)| Class::of_bits([category, mask]));
        classes.acquire_all(all, numbers)
    } else {
        let all = (0..columns.len()).map(|index| Class::of(rule, &columns.row(index)));
        classes.acquire_all(all, numbers)
    }
    .then_some(classes)
}

impl fmt::Debug for Keys {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let bits = self.packed.slice().format().bits();
        match self.records {
            Some(_) => write!(f, "records"),
            None => write!(f, "{bits}-bit, {} classes", self.matrix.rows.len()),
        }
    }
}
