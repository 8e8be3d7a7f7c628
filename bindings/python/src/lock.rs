//! A lock that is held while the GIL is released.

use std::sync::{
    LockResult, Mutex, MutexGuard, PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard,
    TryLockError, TryLockResult,
};

use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use pyo3::sync::{MutexExt, RwLockExt};

/// It waits without the GIL, which its holder may need. In a child of `fork` it raises instead, as the
/// holder may be a thread that the child lacks.
pub struct Lock<T> {
    lock: RwLock<T>,
    /// Held by whoever is next. Otherwise a thread that calls in a loop would retake the lock before a waiter woke.
    turn: Mutex<()>,
    process: u32,
}

impl<T> Lock<T> {
    pub fn new(value: T) -> Self {
        Self {
            lock: RwLock::new(value),
            turn: Mutex::new(()),
            process: std::process::id(),
        }
    }

    pub fn read(&self, py: Python) -> PyResult<RwLockReadGuard<'_, T>> {
        let _turn = self.turn(py)?;
        self.take(self.lock.try_read(), || self.lock.read_py_attached(py))
    }

    pub fn write(&self, py: Python) -> PyResult<RwLockWriteGuard<'_, T>> {
        let _turn = self.turn(py)?;
        self.take(self.lock.try_write(), || self.lock.write_py_attached(py))
    }

    fn turn(&self, py: Python) -> PyResult<MutexGuard<'_, ()>> {
        self.take(self.turn.try_lock(), || self.turn.lock_py_attached(py))
    }

    fn take<G>(
        &self,
        tried: TryLockResult<G>,
        wait: impl FnOnce() -> LockResult<G>,
    ) -> PyResult<G> {
        match tried {
            Ok(guard) => Ok(guard),
            Err(TryLockError::Poisoned(error)) => Ok(error.into_inner()),
            Err(TryLockError::WouldBlock) if self.process == std::process::id() => {
                Ok(wait().unwrap_or_else(PoisonError::into_inner))
            }
            Err(TryLockError::WouldBlock) => Err(PyRuntimeError::new_err(
                "another thread is using the tracker, or was at the fork, so a forked process cannot \
                 wait for it; make a new tracker of `table.copy()`",
            )),
        }
    }
}
