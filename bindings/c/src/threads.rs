//! The threads of one sieve or finder.

use std::thread::{self, JoinHandle};

use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::status::{Result, fail};

/// More than this is a negative number or an uninitialised one.
const MAX_THREADS: usize = 1024;

pub(crate) struct Threads {
    // Fields drop in order: the pool tells its threads to stop, and then they are awaited.
    pool: ThreadPool,
    _running: Running,
}

/// Awaits its threads, so that none is left in a library that the host may unload.
struct Running(Vec<JoinHandle<()>>);

impl Drop for Running {
    fn drop(&mut self) {
        self.0.drain(..).for_each(|thread| _ = thread.join());
    }
}

impl Threads {
    /// Starts `count` threads, or one per core for 0. One thread is the caller's own: `None`.
    pub fn start(count: u32) -> Result<Option<Self>> {
        let count = match count as usize {
            0 => thread::available_parallelism().map_or(1, usize::from),
            count @ ..=MAX_THREADS => count,
            count => fail!(
                OUT_OF_RANGE,
                "{count} threads are more than the limit of {MAX_THREADS}"
            ),
        };
        if count == 1 {
            return Ok(None);
        }
        let mut running = Running(Vec::new());
        let builder = ThreadPoolBuilder::new()
            .num_threads(count)
            .spawn_handler(|worker| {
                running.0.push(
                    thread::Builder::new()
                        .name("pairsieve".into())
                        .spawn(|| worker.run())?,
                );
                Ok(())
            });
        match builder.build() {
            Ok(pool) => Ok(Some(Self {
                pool,
                _running: running,
            })),
            Err(error) => fail!(UNAVAILABLE, "cannot start {count} threads: {error}"),
        }
    }

    /// Runs `work` in the pool, and waits for it.
    pub fn run<T: Send>(&self, work: impl FnOnce() -> T) -> T {
        let work = WhileWaiting(work);
        self.pool.install(|| work.run())
    }
}

struct WhileWaiting<F>(F);

// SAFETY: the work is a C call's. It lacks `Send` only for the caller's raw pointers, which belong
// to no thread, and their owner waits until it is done.
unsafe impl<F> Send for WhileWaiting<F> {}

impl<T, F: FnOnce() -> T> WhileWaiting<F> {
    fn run(self) -> T {
        self.0()
    }
}
