//! The limits that all threads of a search share.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};

use super::query::{Interrupt, Query};
use crate::{Error, Result};

pub(super) struct Budget<'a> {
    max_pairs: usize,
    /// Past this many pairs, a search only counts.
    max_held: usize,
    kept: AtomicUsize,
    interrupt: Option<Interrupt<'a>>,
    /// The caller may answer on one thread only.
    is_interrupted: AtomicBool,
}

impl<'a> Budget<'a> {
    pub fn new(query: &Query<'a>, max_held: usize) -> Self {
        Self {
            max_pairs: query
                .max_pairs
                .unwrap_or(Query::MAX_PAIRS)
                .min(usize::MAX / 2),
            max_held,
            kept: AtomicUsize::new(0),
            interrupt: query.interrupt,
            is_interrupted: AtomicBool::new(false),
        }
    }

    /// Counts kept pairs, and returns whether they are still to be held.
    pub fn charge(&self, pairs: usize) -> Result<bool> {
        match self.kept.fetch_add(pairs, Relaxed) + pairs {
            kept if kept > self.max_pairs => Err(Error::TooManyPairs {
                limit: self.max_pairs,
            }),
            kept => Ok(kept <= self.max_held),
        }
    }

    /// Asks the caller on behalf of the threads that still work.
    pub fn watch(&self) {
        _ = self.poll();
    }

    /// An error once the caller wants the call to end.
    pub fn poll(&self) -> Result<()> {
        if self.is_interrupted.load(Relaxed)
            || self
                .interrupt
                .is_some_and(|Interrupt(should_stop)| should_stop())
        {
            self.is_interrupted.store(true, Relaxed);
            return Err(Error::Interrupted);
        }
        Ok(())
    }
}
