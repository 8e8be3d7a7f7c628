//! The pairs of a finished search, and dealing out their writing among threads.

use std::fmt;

use super::budget::Budget;
use super::hits::{Count, Segment};
use super::images::Images;
use super::outputs::{Columns, Listing, Outputs};
use super::rows::RowScratch;
use super::schedule::{Schedule, Task};
use super::stack::Stack;
use super::system::{Input, System};
use super::write::Writer;
use crate::Result;
use crate::arch::Arch;
use crate::threads::Threads;

/// Fewer entries than this are written before a helper would have woken.
const MIN_ENTRIES: usize = 1 << 16;

/// The pairs that [`Finder::search`](crate::Finder::search) has found. They can be counted, so that the caller
/// can make arrays of just that length, and then written any number of times.
pub struct Found<'a> {
    pub(super) input: Input<'a>,
    pub(super) arch: Arch,
    pub(super) threads: &'a Threads,
    pub(super) schedule: &'a mut Schedule,
    pub(super) count: Count,
}

impl Found<'_> {
    /// The number of entries in such a list.
    #[must_use]
    pub fn len(&self, listing: Listing) -> usize {
        listing.entries(self.count)
    }

    /// Frees the space that only the search needed. Before large outputs are allocated, that lowers the peak.
    pub fn release_scratch(&mut self) {
        for task in &mut self.schedule.tasks {
            task.scratch.stack = Stack::default();
        }
    }

    /// Writes the quantities that `outputs` asks for, and returns the number of entries.
    ///
    /// # Errors
    /// Those of a [`Finder`](crate::Finder) for its outputs.
    pub fn write(&mut self, outputs: Outputs) -> Result<usize> {
        let (input, arch) = (self.input, self.arch);
        let (len, listing) = (self.len(outputs.listing), outputs.listing);
        outputs.check(input.query)?;
        if self.schedule.tasks.len() > 1 && outputs.is_compact() {
            self.release_scratch();
        }
        let Schedule {
            stages,
            tasks,
            shared,
            rows,
            ..
        } = self.schedule;
        let mut columns = outputs.into_columns(len, input.query.rows())?;
        let threads = if len >= MIN_ENTRIES {
            self.threads
        } else {
            &Threads::CALLER
        };
        let budget = &Budget::new(input.query, 0);
        let write = |threads: &Threads,
                     system: &System,
                     images: &Images,
                     segments: &[Segment],
                     rows: &mut RowScratch,
                     columns: &mut Columns| {
            let writer = Writer {
                arch,
                system,
                images,
                budget,
            };
            let entries = |segment: &Segment| listing.entries(segment.count);
            let mut own = columns.take(segments.iter().map(entries).sum(), system.own.len());
            if own.ends.is_wanted() {
                return writer.write_rows(threads, segments, rows, own);
            }
            let parts = segments
                .iter()
                .map(|&segment| (segment, own.take(entries(&segment), 0)));
            threads.try_for_each(parts, |(segment, mut columns)| {
                writer.write_flat(segment, &mut columns)
            })
        };

        // Images are prepared again, as holding those of a million small systems would outweigh their pairs.
        let is_prepared = input.query.system_count() == 1;
        for stage in &*stages {
            let tasks = &mut tasks[stage.tasks.clone()];
            if stage.is_shared {
                let system = input.system(stage.systems.start);
                if !is_prepared {
                    shared.images.prepare(&system)?;
                }
                let segments =
                    Vec::from_iter(tasks.iter().flat_map(|task| task.scratch.hits.segments()));
                write(
                    threads,
                    &system,
                    &shared.images,
                    &segments,
                    rows,
                    &mut columns,
                )?;
                continue;
            }
            let parts = tasks.iter_mut().map(|task| {
                let rows = task
                    .systems()
                    .map(|number| input.system(number).own.len())
                    .sum();
                let own = columns.take(listing.entries(task.scratch.hits.count), rows);
                (task, own)
            });
            threads.try_for_each(parts, |(task, mut columns)| {
                let systems = task.systems();
                let Task {
                    scratch,
                    plan,
                    rows,
                    ..
                } = &mut **task;
                for (number, segment) in systems.zip(scratch.hits.segments()) {
                    let system = input.system(number);
                    if !is_prepared {
                        plan.images.prepare(&system)?;
                    }
                    if number % 256 == 255 {
                        budget.poll()?;
                    }
                    write(
                        &Threads::CALLER,
                        &system,
                        &plan.images,
                        &[segment],
                        rows,
                        &mut columns,
                    )?;
                }
                Ok(())
            })?;
        }
        Ok(len)
    }
}

impl fmt::Debug for Found<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Found")
            .field("pairs", &self.count.pairs)
            .finish_non_exhaustive()
    }
}
