//! Where a call runs: its backend, its threads and their scratch space. The GIL is released meanwhile.

use std::cell::Cell;
use std::sync::Arc;

use pairsieve::{Backend, FilterTable, Sieve};
use pyo3::prelude::*;
use rayon::ThreadPool;

use crate::error::exception;
use crate::pool;

type Work<'a, T> = dyn FnMut(&mut Sieve) -> pairsieve::Result<T> + Send + 'a;

thread_local! {
    /// Keeps a thread's scratch space from one call to the next.
    static SERIAL_SIEVE: Cell<Option<Sieve>> = const { Cell::new(None) };
}

#[derive(Clone, Copy)]
pub struct Runner {
    pub backend: Backend,
    pub threads: usize,
}

/// What every call on a table has.
pub struct Call<'py> {
    pub py: Python<'py>,
    pub runner: Runner,
    pub table: Arc<FilterTable>,
}

impl Runner {
    pub fn filter<T: Send>(self, py: Python, work: &mut Work<T>) -> PyResult<T> {
        let on_backend = |sieve: Sieve| sieve.with_backend(self.backend).map_err(exception);
        if let Some(pool) = self.pool(py)? {
            let mut sieve = on_backend(Sieve::parallel())?;
            return py
                .detach(|| pool.install(|| work(&mut sieve)))
                .map_err(exception);
        }
        let mut sieve = on_backend(SERIAL_SIEVE.take().unwrap_or_else(Sieve::serial))?;
        let result = py.detach(|| work(&mut sieve));
        SERIAL_SIEVE.set(Some(sieve));
        result.map_err(exception)
    }

    /// Its threads, unless it works on the calling one.
    pub fn pool(self, py: Python) -> PyResult<Option<Arc<ThreadPool>>> {
        (self.threads > 1)
            .then(|| pool::of_size(py, self.threads))
            .transpose()
    }
}
