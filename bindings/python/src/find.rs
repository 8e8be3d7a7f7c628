//! The calls that search among boxes or points, each with the GIL released.

use std::cell::Cell;
use std::sync::Arc;

use pairsieve::{FilterTable, Finder, Listing, Outputs, Query, Threads};
use pyo3::prelude::*;

use crate::arrays::Array;
use crate::error::exception;
use crate::quantity::Quantity;
use crate::query::Arguments;
use crate::runner::Runner;
use crate::signals::Signals;

/// The scratch space of a search with more entries than this is not kept.
const MAX_KEPT_ENTRIES: usize = 1 << 25;
/// Half rows of this many entries are worth the time that a low peak of memory takes.
const MIN_TRIMMED_ENTRIES: usize = 1 << 22;
/// Fewer entries than this are written sooner than the GIL would come back.
const MIN_DETACHED_ENTRIES: usize = 1 << 14;

thread_local! {
    /// Keeps a thread's scratch space from one call to the next.
    static FINDER: Cell<Option<Finder>> = const { Cell::new(None) };
}

pub struct Search<'a, 'py> {
    pub runner: Runner,
    pub table: Option<Arc<FilterTable>>,
    pub arguments: &'a Arguments<'py>,
    pub quantities: &'a [Quantity],
    pub is_full: bool,
}

/// Runs the steps of one search.
struct Worker<'a> {
    py: Python<'a>,
    signals: &'a Signals,
}

impl<'py> Search<'_, 'py> {
    /// A new array for each quantity.
    pub fn find(&self) -> PyResult<Vec<Array<'py>>> {
        let (table, mut arrays) = (self.table.as_deref(), Vec::new());
        self.run(|worker, finder, query| {
            let mut found = worker.run(move || finder.search(table, query))?;
            let len = found.len(self.listing());
            if self.runner.threads > 1 && len >= MIN_TRIMMED_ENTRIES && self.is_half_neighbors() {
                // The threads' trees would otherwise set the call's peak.
                found.release_scratch();
                worker.py.detach(trim_heap);
            }
            arrays.reserve_exact(self.quantities.len());
            for quantity in self.quantities {
                arrays.push(quantity.new_array(self.arguments, len)?);
            }
            let outputs = self.outputs(&mut arrays)?;
            if len + self.arguments.rows() < MIN_DETACHED_ENTRIES {
                return worker.finish(found.write(outputs));
            }
            worker.run(|| found.write(outputs))
        })?;
        Ok(arrays)
    }

    /// Writes to the caller's arrays, and returns the number of entries.
    pub fn find_into(&self, arrays: &mut [Array]) -> PyResult<usize> {
        let (table, outputs) = (self.table.as_deref(), self.outputs(arrays)?);
        self.run(|worker, finder, query| worker.run(|| finder.find(table, query, outputs)))
    }

    /// `steps` returns the number of entries.
    fn run(
        &self,
        steps: impl FnOnce(Worker, &mut Finder, &Query) -> PyResult<usize>,
    ) -> PyResult<usize> {
        let py = self.arguments.shapes.0.py();
        let signals = &Signals::new();
        let should_stop = || signals.should_stop();
        let query = self.arguments.query()?.interrupted_by(&should_stop);
        let mut finder = take_finder(self.runner)?.with_threads(self.runner.start(py)?);
        // After an error the finder goes, as it may hold all the memory there is.
        let len = steps(Worker { py, signals }, &mut finder, &query)?;
        if len > MAX_KEPT_ENTRIES {
            drop(finder);
            py.detach(trim_heap);
        } else {
            FINDER.set(Some(finder.with_threads(Threads::default())));
        }
        Ok(len)
    }

    fn is_half_neighbors(&self) -> bool {
        !self.is_full && self.quantities == [Quantity::Offsets, Quantity::Entries]
    }

    fn listing(&self) -> Listing {
        if self.is_full {
            Listing::Full
        } else {
            Listing::Half
        }
    }

    fn outputs<'a>(&self, arrays: &'a mut [Array]) -> PyResult<Outputs<'a>> {
        let mut outputs = Outputs::new().listing(self.listing());
        for (quantity, array) in self.quantities.iter().zip(arrays) {
            outputs = quantity.add_to(outputs, self.arguments, array)?;
        }
        Ok(outputs)
    }
}

impl Worker<'_> {
    fn run<T: Send>(&self, work: impl FnOnce() -> pairsieve::Result<T> + Send) -> PyResult<T> {
        self.finish(self.py.detach(work))
    }

    fn finish<T>(&self, result: pairsieve::Result<T>) -> PyResult<T> {
        self.signals.raised(self.py)?;
        result.map_err(exception)
    }
}

/// This thread's finder for `runner`, or a new one.
pub fn take_finder(runner: Runner) -> PyResult<Finder> {
    let finder = FINDER.take().unwrap_or_default();
    finder.with_backend(runner.backend).map_err(exception)
}

/// Gives back the scratch space of this thread's searches, and the buffers of results that are gone.
#[pyfunction]
pub fn release_memory(py: Python) {
    FINDER.set(None);
    crate::buffers::release(py);
    py.detach(trim_heap);
}

/// Hands freed pages to the system. glibc would keep those of each thread's heap.
fn trim_heap() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    {
        unsafe extern "C" {
            safe fn malloc_trim(pad: usize) -> std::ffi::c_int;
        }
        malloc_trim(0);
    }
}
