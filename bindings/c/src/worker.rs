//! What the handles of a sieve and of a finder share: a backend and threads.

use std::ffi::c_char;

use pairsieve::Backend;

use crate::caller::Caller;
use crate::names;
use crate::status::Result;
use crate::threads::Threads;

/// The library's sieve or finder.
pub trait Worker: Sized {
    /// Less work than this is done before a pool would have woken up.
    const MIN_SHARED_ITEMS: u64;

    fn serial_and_parallel(backend: Backend) -> pairsieve::Result<(Self, Self)>;
}

pub struct Threaded<W> {
    backend: Backend,
    serial: W,
    /// Used only inside `threads`, so rayon's global pool never starts.
    parallel: W,
    threads: Option<Threads>,
}

pub(crate) fn run_on<T: Send>(threads: Option<&Threads>, work: impl FnOnce() -> T) -> T {
    match threads {
        Some(threads) => threads.run(work),
        None => work(),
    }
}

impl<W: Worker> Threaded<W> {
    pub(crate) fn new() -> Result<Self> {
        let backend = Backend::selected();
        let (serial, parallel) = W::serial_and_parallel(backend)?;
        Ok(Self {
            backend,
            serial,
            parallel,
            threads: None,
        })
    }

    /// Runs `work`, which handles about `items` pairs or shapes, on the threads that suit it.
    pub(crate) fn run<T: Send>(&mut self, items: u64, work: impl FnOnce(&mut W) -> T) -> T {
        let (worker, threads) = self.choose(items);
        run_on(threads, || work(worker))
    }

    /// The worker that suits so many items, and the threads on which it must run.
    pub(crate) fn choose(&mut self, items: u64) -> (&mut W, Option<&Threads>) {
        match &self.threads {
            Some(threads) if items >= W::MIN_SHARED_ITEMS => (&mut self.parallel, Some(threads)),
            _ => (&mut self.serial, None),
        }
    }

    pub(crate) fn both(&mut self) -> [&mut W; 2] {
        [&mut self.serial, &mut self.parallel]
    }

    pub(crate) fn set_backend(&mut self, caller: &Caller, name: *const c_char) -> Result<()> {
        let backend = caller.text("name", name)?.parse()?;
        (self.serial, self.parallel) = W::serial_and_parallel(backend)?;
        self.backend = backend;
        Ok(())
    }

    pub(crate) fn name_backend(&self, caller: &mut Caller, name: *mut *const c_char) -> Result<()> {
        caller
            .out("name", name)?
            .write(names::of_backend(self.backend));
        Ok(())
    }

    pub(crate) fn set_threads(&mut self, threads: u32) -> Result<()> {
        self.threads = Threads::start(threads)?;
        Ok(())
    }
}
