//! Lets Ctrl-C end a search that has released the GIL.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread::{self, ThreadId};
use std::time::{Duration, Instant};

use pyo3::prelude::*;

/// Taking the GIL may mean waiting 5 ms for another thread.
const INTERVAL: Duration = Duration::from_millis(50);

pub struct Signals {
    caller: ThreadId,
    state: Mutex<State>,
}

enum State {
    CheckedAt(Instant),
    /// Python runs handlers on its main thread only, and the caller is another.
    Unreachable,
    Raised(PyErr),
}

impl Signals {
    pub fn new() -> Self {
        Self {
            caller: thread::current().id(),
            state: Mutex::new(State::CheckedAt(Instant::now())),
        }
    }

    /// Whether a handler has raised an exception. On the caller's thread, it runs the handlers now and then.
    pub fn should_stop(&self) -> bool {
        let is_due = matches!(*self.state(), State::CheckedAt(time) if time.elapsed() >= INTERVAL);
        if is_due && thread::current().id() == self.caller {
            let state = Python::try_attach(|py| run_handlers(py).unwrap_or_else(State::Raised));
            *self.state() = state.unwrap_or(State::Unreachable);
        }
        matches!(*self.state(), State::Raised(_))
    }

    /// The exception of a handler. It must reach the caller even if the search has ended by itself.
    pub fn raised(&self, py: Python) -> PyResult<()> {
        match &*self.state() {
            State::Raised(error) => Err(error.clone_ref(py)),
            _ => Ok(()),
        }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn run_handlers(py: Python) -> PyResult<State> {
    py.check_signals()?;
    let threading = py.import("threading")?;
    let main = threading.call_method0("main_thread")?.getattr("ident")?;
    Ok(if main.eq(threading.call_method0("get_ident")?)? {
        State::CheckedAt(Instant::now())
    } else {
        State::Unreachable
    })
}
