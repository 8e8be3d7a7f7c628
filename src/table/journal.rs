//! A table's latest edits, from which a [`Tracker`](crate::Tracker) learns what has changed.
//!
//! Nothing is recorded until a tracker has seen the table.

use std::collections::VecDeque;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};

use super::columns::Row;
use crate::{FilterTable, Result, Shape};

/// So many edits are kept, or one for every eight shapes if that is more. After more than that, a search from
/// nothing is as fast as following them.
const MIN_EDITS: usize = 1024;

/// What was edited. The new values are in the table.
#[derive(Clone, Copy)]
pub(crate) enum Edit {
    Set(u32),
    Insert(u32),
    Remove(u32),
    Shapes { pair: [u32; 2], are_forced: bool },
    Bodies { pair: [i64; 2], are_forced: bool },
}

/// One table at one time.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Version {
    table: usize,
    edits: u64,
}

pub(crate) struct Journal {
    version: Version,
    is_watched: AtomicBool,
    latest: VecDeque<Edit>,
    /// For each slot, the number of edits up to its last insertion. It is empty until there is one.
    births: Vec<u64>,
}

impl Journal {
    #[inline]
    pub fn record(&mut self, edit: Edit, shapes: usize) {
        if !*self.is_watched.get_mut() {
            return;
        }
        self.version.edits += 1;
        if let Edit::Insert(slot) = edit {
            self.births.resize(shapes, 0);
            self.births[slot as usize] = self.version.edits;
        }
        if self.latest.len() >= MIN_EDITS.max(shapes / 8) || self.latest.try_reserve(1).is_err() {
            self.latest.pop_front();
        }
        self.latest.push_back(edit);
    }

    /// The present version. Every later edit gives another.
    pub fn watch(&self) -> Version {
        self.is_watched.store(true, Relaxed);
        self.version
    }

    pub fn has_had(&self, version: Version) -> bool {
        self.version.table == version.table
    }

    /// The edits after a version of this table, unless some are forgotten.
    pub fn since(&self, version: Version) -> Option<impl ExactSizeIterator<Item = Edit> + Clone> {
        let count = self
            .has_had(version)
            .then(|| self.version.edits - version.edits)?;
        let start = self.latest.len().checked_sub(count.try_into().ok()?)?;
        Some(self.latest.range(start..).copied())
    }

    /// Whether a slot got its shape after a version of this table.
    #[inline]
    pub fn is_born_since(&self, version: Version, slot: u32) -> bool {
        self.has_had(version)
            && self
                .births
                .get(slot as usize)
                .is_some_and(|&birth| birth > version.edits)
    }
}

impl Default for Journal {
    fn default() -> Self {
        static TABLES: AtomicUsize = AtomicUsize::new(0);
        Self {
            version: Version {
                table: TABLES.fetch_add(1, Relaxed),
                edits: 0,
            },
            is_watched: AtomicBool::new(false),
            latest: VecDeque::new(),
            births: Vec::new(),
        }
    }
}

/// A clone is another table.
impl Clone for Journal {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl FilterTable {
    /// Repeats an edit of `source`, with the values that it has now. After all of its edits, in order, a clone
    /// equals it again.
    pub(crate) fn replay(&mut self, source: &Self, edit: Edit) -> Result<()> {
        match edit {
            Edit::Set(slot) | Edit::Insert(slot) | Edit::Remove(slot) => {
                let (index, shape) = (slot as usize, source.shape(slot as usize));
                let Shape { world, body, .. } = shape.unwrap_or_default();
                self.put(
                    index,
                    shape.as_ref().map_or(Row::REMOVED, Row::of),
                    world,
                    body,
                );
                match edit {
                    Edit::Insert(_) => {
                        self.vacancies.pop();
                        self.unlist(index);
                    }
                    Edit::Remove(_) => {
                        self.vacancies.push(slot);
                        self.unlist(index);
                    }
                    _ => {}
                }
            }
            Edit::Shapes {
                pair: [a, b],
                are_forced,
            } => {
                let len = self.len();
                let (from, to) = (source.listed(are_forced), self.listed_mut(are_forced));
                match from.shapes.contains(a, b) {
                    true => to.shapes.insert(a, b, len),
                    false => to.shapes.remove(a, b, len),
                };
            }
            Edit::Bodies {
                pair: [a, b],
                are_forced,
            } => {
                let (from, to) = (source.listed(are_forced), self.listed_mut(are_forced));
                match from.bodies.contains(a, b) {
                    true => to.bodies.insert(a, b)?,
                    false => to.bodies.remove(a, b),
                };
            }
        }
        self.refresh_path();
        Ok(())
    }
}
