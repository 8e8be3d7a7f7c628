//! The threads of calls that ask for them. Rayon's global pool would not survive `fork`.

use std::sync::{Arc, Mutex, PoisonError};

use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

/// The pool last used, and the process that started it.
static LAST: Mutex<Option<(Arc<ThreadPool>, u32)>> = Mutex::new(None);

pub fn of_size(_gil: Python, threads: usize) -> PyResult<Arc<ThreadPool>> {
    let process = std::process::id();
    let mut last = LAST.lock().unwrap_or_else(PoisonError::into_inner);
    // An inherited pool has no threads, and dropping it could wait on a lock that one of them held.
    std::mem::forget(last.take_if(|(_, owner)| *owner != process));
    if let Some((pool, _)) = &*last
        && pool.current_num_threads() == threads
    {
        return Ok(pool.clone());
    }
    let pool = ThreadPoolBuilder::new()
        .num_threads(threads)
        .thread_name(|index| format!("pairsieve-{index}"))
        .build()
        .map_err(|error| {
            PyRuntimeError::new_err(format!("cannot start {threads} threads: {error}"))
        })?;
    Ok(last.insert((Arc::new(pool), process)).0.clone())
}
