//! Shares a call's tasks among threads. The sieve, the finder and the tracker have no other scheduler.
//!
//! A task never waits for another, so it does not matter how many threads really come, or when.

#[cfg(feature = "rayon")]
#[expect(unsafe_code, reason = "a helper may start after the call has returned")]
mod crew;
#[cfg(feature = "rayon")]
mod pool;

use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// The threads that a [`Sieve`](crate::Sieve), a [`Finder`](crate::Finder) or a [`Tracker`](crate::Tracker) may use for a
/// large call. Clones share them. The default is the calling thread alone.
///
/// With rayon, the calling thread works too. It waits only for helpers that are at work, so a busy pool cannot hold it up.
/// No more threads work at once than the process has cores, unless it seems to have one, as a pinned thread does.
#[derive(Clone, Default)]
pub struct Threads(Source);

#[derive(Clone, Default)]
enum Source {
    #[default]
    Caller,
    #[cfg(feature = "rayon")]
    Rayon,
    #[cfg(feature = "rayon")]
    Pool(Arc<AssertUnwindSafe<pool::Pool>>),
    Host(Arc<AssertUnwindSafe<Box<dyn ParallelFor>>>),
}

/// A host's own scheduler, such as an engine's job system or OpenMP.
///
/// ```
/// use pairsieve::{Finder, ParallelFor, Threads};
///
/// struct Scoped;
///
/// impl ParallelFor for Scoped {
///     fn threads(&self) -> usize {
///         4
///     }
///
///     fn run(&self, count: usize, task: &(dyn Fn() + Sync)) {
///         std::thread::scope(|scope| (0..count).for_each(|_| _ = scope.spawn(task)));
///     }
/// }
///
/// let finder = Finder::serial().with_threads(Threads::host(Scoped));
/// ```
pub trait ParallelFor: Send + Sync + 'static {
    /// How many tasks it can run at once.
    fn threads(&self) -> usize;

    /// Calls `task` `count` times, and returns when all have returned. The calls may run in any order, and also one
    /// after another. They never panic.
    fn run(&self, count: usize, task: &(dyn Fn() + Sync));
}

impl Threads {
    pub(crate) const CALLER: Self = Self(Source::Caller);

    /// The rayon pool in which a call is made, or else the global one.
    #[cfg(feature = "rayon")]
    #[must_use]
    pub fn rayon() -> Self {
        Self(Source::Rayon)
    }

    /// A pool of its own, so that `count` threads work with the calling one, or one for each core if that is 0. They end
    /// with its last clone.
    ///
    /// # Errors
    /// [`TooMany`](crate::Error::TooMany) past 1,024, and [`ThreadsUnavailable`](crate::Error::ThreadsUnavailable).
    #[cfg(feature = "rayon")]
    pub fn start(count: usize) -> crate::Result<Self> {
        let pool = pool::Pool::start(count)?;
        Ok(Self(pool.map_or(Source::Caller, |pool| {
            Source::Pool(Arc::new(AssertUnwindSafe(pool)))
        })))
    }

    /// The host's own. The library then starts none.
    #[must_use]
    pub fn host(scheduler: impl ParallelFor) -> Self {
        Self(Source::Host(Arc::new(AssertUnwindSafe(Box::new(
            scheduler,
        )))))
    }

    #[inline]
    pub(crate) fn is_caller(&self) -> bool {
        matches!(self.0, Source::Caller)
    }

    /// How many may work at once. Asking starts rayon's pool, so small jobs do not.
    #[inline]
    pub(crate) fn count(&self) -> usize {
        match &self.0 {
            Source::Caller => 1,
            #[cfg(feature = "rayon")]
            Source::Rayon => pool::useful(rayon::current_num_threads()),
            #[cfg(feature = "rayon")]
            Source::Pool(pool) => pool.helpers.current_num_threads() + 1,
            Source::Host(host) => host.threads().clamp(1, MAX_THREADS),
        }
    }

    /// Hands out `tasks` in order. After an error no further one starts, and the earliest error is returned.
    pub(crate) fn try_for_each<T, E: Send>(
        &self,
        tasks: impl Iterator<Item = T> + Send,
        work: impl Fn(T) -> Result<(), E> + Sync,
    ) -> Result<(), E> {
        self.try_for_each_watching(tasks, work, &|| ())
    }

    /// For long tasks: while the calling thread waits for the last of them, it calls `watch` now and then.
    pub(crate) fn try_for_each_watching<T, E: Send>(
        &self,
        mut tasks: impl Iterator<Item = T> + Send,
        work: impl Fn(T) -> Result<(), E> + Sync,
        watch: &dyn Fn(),
    ) -> Result<(), E> {
        let count = match tasks.size_hint().1 {
            Some(..=1) => 1,
            most => self.count().min(most.unwrap_or(usize::MAX)),
        };
        if count == 1 {
            return tasks.try_for_each(work);
        }
        let (queue, failure) = (Mutex::new(Some(tasks.enumerate())), Mutex::new(None));
        let next = || lock(&queue).as_mut()?.next();
        self.broadcast_watching(count, watch, &|| {
            while let Some((number, task)) = next() {
                if let Err(error) = work(task) {
                    *lock(&queue) = None;
                    let mut failure = lock(&failure);
                    if failure.as_ref().is_none_or(|&(first, _)| number < first) {
                        *failure = Some((number, error));
                    }
                }
            }
        });
        lock(&failure)
            .take()
            .map_or(Ok(()), |(_, error)| Err(error))
    }

    /// Runs `work` on up to `count` threads, and at least once. It is to take tasks until none is left.
    pub(crate) fn broadcast(&self, count: usize, work: &(dyn Fn() + Sync)) {
        self.broadcast_watching(count, &|| (), work);
    }

    #[cfg_attr(not(feature = "rayon"), expect(unused_variables))]
    fn broadcast_watching(&self, count: usize, watch: &dyn Fn(), work: &(dyn Fn() + Sync)) {
        let panic = Mutex::new(None);
        let guarded = &|| {
            if let Err(payload) = catch_unwind(AssertUnwindSafe(work)) {
                *lock(&panic) = Some(payload);
            }
        };
        match &self.0 {
            Source::Caller => guarded(),
            #[cfg(feature = "rayon")]
            Source::Rayon => crew::run(None, count - 1, guarded, watch),
            #[cfg(feature = "rayon")]
            Source::Pool(pool) => crew::run(Some(&pool.helpers), count - 1, guarded, watch),
            Source::Host(host) => {
                host.run(count, guarded);
                // A host that has run no task must not cost a result.
                guarded();
            }
        }
        if let Some(payload) = lock(&panic).take() {
            resume_unwind(payload);
        }
    }
}

impl fmt::Debug for Threads {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self.0 {
            Source::Caller => "Threads::Caller",
            #[cfg(feature = "rayon")]
            Source::Rayon => "Threads::Rayon",
            #[cfg(feature = "rayon")]
            Source::Pool(_) => "Threads::Pool",
            Source::Host(_) => "Threads::Host",
        })
    }
}

/// More than this is a negative number or an uninitialised one.
const MAX_THREADS: usize = 1024;

/// A panic reaches the caller by itself, so a poisoned lock adds nothing.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
