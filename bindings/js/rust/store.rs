//! The live tables and trackers, and the memory that building or editing a table may take.

use std::ops::Deref;

use pairsieve::{FilterTable, Rule, Shape};

use crate::{Result, memory};

/// The most bytes that a build allocates for a shape, and for each distinct group or large id.
const SHAPE: u64 = 72;
const NUMBERED: u64 = 130;
/// The same for a list of pairs: for each shape of the table, each pair of shapes and each pair of bodies.
const LISTED_SHAPE: u64 = 40;
const SHAPE_PAIR: u64 = 64;
const BODY_PAIR: u64 = 240;
/// An edit may double every array, add the optional ones and rebuild the keys: less than so many tables.
const EDIT_FACTOR: u64 = 4;
/// Once a tracker has seen a table, an edit may also make or double a column of its journal.
const JOURNAL_SHAPE: u64 = 24;
/// What a new table must leave, so that small ones can still be edited, or take the place of freed ones.
const SPARE: u64 = 1 << 20;
/// Fewer tables than this make the memory grow only a few times.
const MANY: usize = 1000;

/// The excluded pairs, then the forced ones.
#[derive(Default)]
pub struct Lists<'a> {
    pub shapes: [&'a [[u32; 2]]; 2],
    pub bodies: [&'a [[i64; 2]]; 2],
}

/// A table that asks for its memory before it grows.
pub struct Table {
    table: Box<FilterTable>,
    bytes: usize,
    edits: u64,
    pub is_tracked: bool,
}

impl Table {
    pub fn build(rule: Rule, shapes: &[Shape], lists: &Lists) -> Result<Self> {
        memory::expect(most_bytes(shapes, lists), "the table")?;
        let before = memory::in_use();
        let table = (FilterTable::builder().rule(rule).shapes(shapes))
            .exclusions(lists.shapes[0])
            .forced_pairs(lists.shapes[1])
            .body_exclusions(lists.bodies[0])
            .forced_bodies(lists.bodies[1])
            .build()?;
        Ok(Self {
            table: Box::new(table),
            bytes: memory::in_use() - before,
            edits: 0,
            is_tracked: false,
        })
    }

    pub fn edit<T>(
        &mut self,
        edit: impl FnOnce(&mut FilterTable) -> pairsieve::Result<T>,
    ) -> Result<T> {
        let journal = JOURNAL_SHAPE * u64::from(self.is_tracked) * self.len() as u64;
        memory::expect(EDIT_FACTOR * self.bytes as u64 + journal, "the edit")?;
        let others = memory::in_use() - self.bytes;
        // An error leaves the table as it was, and has memory of its own.
        let result = edit(&mut self.table)?;
        self.bytes = memory::in_use() - others;
        self.edits += 1;
        Ok(result)
    }

    pub fn edits(&self) -> u64 {
        self.edits
    }

    /// The most bytes that it takes to repeat the edits in a clone, and then to clone the table after all.
    pub fn clone_bytes(&self) -> u64 {
        (EDIT_FACTOR + 1) * self.bytes as u64
    }
}

impl Deref for Table {
    type Target = FilterTable;

    fn deref(&self) -> &FilterTable {
        &self.table
    }
}

fn most_bytes(shapes: &[Shape], lists: &Lists) -> u64 {
    let len = shapes.len() as u64;
    let is_large = |id: &i64| !(-1..i32::MAX.into()).contains(id);
    let numbered = most_distinct(shapes.iter().map(|shape| shape.filter.group))
        + most_distinct(shapes.iter().map(|shape| shape.world).filter(is_large))
        + most_distinct(shapes.iter().map(|shape| shape.body).filter(is_large));
    let of_shapes = (lists.shapes.iter().filter(|pairs| !pairs.is_empty()))
        .map(|pairs| LISTED_SHAPE * len + SHAPE_PAIR * pairs.len() as u64);
    let of_bodies = (lists.bodies.iter()).map(|pairs| BODY_PAIR * pairs.len() as u64);
    SHAPE * len + NUMBERED * numbered + of_shapes.chain(of_bodies).sum::<u64>()
}

/// No more values beside 0 are distinct than their changes or their range.
fn most_distinct(values: impl Iterator<Item = i64>) -> u64 {
    let (mut lowest, mut highest, mut last, mut changes) = (0, 0, 0, 0);
    for value in values {
        (lowest, highest) = (value.min(lowest), value.max(highest));
        changes += u64::from(value != last);
        last = value;
    }
    changes.min(highest.abs_diff(lowest))
}

/// Tables or trackers, by handle.
pub struct Store<T> {
    what: &'static str,
    slots: Vec<Option<T>>,
    /// It has room for every handle, so that freeing one needs no memory.
    free: Vec<usize>,
}

impl<T> Store<T> {
    pub fn new(what: &'static str) -> Self {
        Self {
            what,
            slots: Vec::new(),
            free: Vec::new(),
        }
    }

    pub fn add(&mut self, item: T) -> Result<usize> {
        memory::expect(SPARE, self.what)?;
        if let Some(handle) = self.free.pop() {
            self.slots[handle] = Some(item);
            return Ok(handle);
        }
        let handle = self.slots.len();
        if handle >= MANY {
            memory::grow_ahead();
        }
        memory::reserve(&mut self.slots, handle + 1, self.what)?;
        memory::reserve(&mut self.free, handle + 1, self.what)?;
        self.slots.push(Some(item));
        Ok(handle)
    }

    pub fn get(&mut self, handle: usize) -> Result<&mut T> {
        let item = self.slots.get_mut(handle).and_then(Option::as_mut);
        Ok(item.ok_or_else(|| format!("{} has been freed", self.what))?)
    }

    pub fn free(&mut self, handle: usize) {
        if self.slots.get_mut(handle).and_then(Option::take).is_some() {
            self.free.push(handle);
        }
    }
}
