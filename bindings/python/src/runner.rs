//! Where a call runs: its backend, its threads and their scratch space. The GIL is released meanwhile.

use std::cell::Cell;
use std::sync::{Arc, Mutex, PoisonError};

use pairsieve::{Backend, Error, FilterTable, Sieve, Threads};
use pyo3::prelude::*;

use crate::error::exception;

type Work<'a, T> = dyn FnMut(&mut Sieve) -> pairsieve::Result<T> + Send + 'a;

/// The threads last used, how many were asked for, and the process that started them. Nothing else may hold
/// threads between calls, as a child of `fork` can neither use nor drop them.
static LAST: Mutex<Option<(Threads, usize, u32)>> = Mutex::new(None);

thread_local! {
    /// Keeps a thread's scratch space from one call to the next.
    static SIEVE: Cell<Option<Sieve>> = const { Cell::new(None) };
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
    /// The width of signed indices. They are read as unsigned, which halves the code, so an error needs its sign back.
    pub signed_bits: Option<usize>,
}

impl Call<'_> {
    pub fn filter<T: Send>(
        &self,
        mut work: impl FnMut(&mut Sieve, &FilterTable) -> pairsieve::Result<T> + Send,
    ) -> PyResult<T> {
        let (table, signed_bits) = (&*self.table, self.signed_bits);
        self.runner.filter(self.py, &mut |sieve| {
            let mut result = work(sieve, table);
            if let (Err(Error::IndexOutOfRange { index, .. }), Some(bits)) =
                (&mut result, signed_bits)
            {
                *index = *index << (128 - bits) >> (128 - bits);
            }
            result
        })
    }
}

impl Runner {
    pub fn filter<T: Send>(self, py: Python, work: &mut Work<T>) -> PyResult<T> {
        let sieve = SIEVE
            .take()
            .unwrap_or_default()
            .with_threads(self.start(py)?);
        let mut sieve = sieve.with_backend(self.backend).map_err(exception)?;
        let result = py.detach(|| work(&mut sieve));
        SIEVE.set(Some(sieve.with_threads(Threads::default())));
        result.map_err(exception)
    }

    /// The threads for one call. The GIL keeps a `fork` from copying the lock while it is held.
    pub fn start(self, _gil: Python) -> PyResult<Threads> {
        if self.threads == 1 {
            return Ok(Threads::default());
        }
        let process = std::process::id();
        let mut last = LAST.lock().unwrap_or_else(PoisonError::into_inner);
        std::mem::forget(last.take_if(|(.., owner)| *owner != process));
        if let Some((threads, count, _)) = &*last
            && *count == self.threads
        {
            return Ok(threads.clone());
        }
        let threads = Threads::start(self.threads).map_err(exception)?;
        Ok(last.insert((threads, self.threads, process)).0.clone())
    }
}
