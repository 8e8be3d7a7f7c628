//! A rayon pool of the library's own, for hosts that have none.

use std::sync::LazyLock;
use std::thread::{self, JoinHandle};

use rayon::{ThreadPool, ThreadPoolBuilder};

use super::MAX_THREADS;
use crate::{Error, Result};

/// Asking reads several files.
static CORES: LazyLock<usize> =
    LazyLock::new(|| thread::available_parallelism().map_or(1, usize::from));

pub(super) struct Pool {
    // Fields drop in order: the pool tells its threads to stop, and then they are awaited.
    pub helpers: ThreadPool,
    _running: Running,
}

/// Awaits its threads, so that none is left in a library that the host may unload.
struct Running(Vec<JoinHandle<()>>);

/// More threads than cores would only take turns. But a pinned thread sees one core, however many its pool has.
pub(super) fn useful(threads: usize) -> usize {
    if *CORES == 1 {
        threads
    } else {
        threads.min(*CORES)
    }
}

impl Pool {
    /// `None` if the calling thread is enough.
    pub fn start(count: usize) -> Result<Option<Self>> {
        Error::check_count("threads", count, MAX_THREADS)?;
        let count = if count == 0 { *CORES } else { useful(count) };
        if count == 1 {
            return Ok(None);
        }
        let mut running = Running(Vec::new());
        let builder = ThreadPoolBuilder::new()
            .num_threads(count - 1)
            .spawn_handler(|worker| {
                let thread = thread::Builder::new().name("pairsieve".into());
                running.0.push(thread.spawn(|| worker.run())?);
                Ok(())
            });
        let helpers = builder
            .build()
            .map_err(|_| Error::ThreadsUnavailable { count })?;
        Ok(Some(Self {
            helpers,
            _running: running,
        }))
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.0.drain(..).for_each(|thread| _ = thread.join());
    }
}
