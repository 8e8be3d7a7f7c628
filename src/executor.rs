//! Shares a call's tasks among threads.
//!
//! The calling thread works too, so a call starts before any helper has woken. It waits only for helpers
//! that are at work, so a busy pool cannot hold it up. No thread spins.

use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::Result;

/// Where a call finds its helpers.
#[derive(Clone, Copy, Default)]
pub(crate) enum Executor {
    #[default]
    Serial,
    /// The current rayon pool.
    #[cfg(feature = "rayon")]
    Rayon,
}

impl Executor {
    /// How many threads may work at once. Asking starts rayon's pool, so small jobs do not.
    pub fn threads(&self) -> usize {
        match self {
            Self::Serial => 1,
            #[cfg(feature = "rayon")]
            Self::Rayon => rayon::current_num_threads(),
        }
    }

    /// Hands out `tasks` in order. After an error no further one starts, and the earliest error is returned.
    pub fn try_for_each<T>(
        &self,
        mut tasks: impl Iterator<Item = T> + Send,
        work: impl Fn(T) -> Result<()> + Sync,
    ) -> Result<()> {
        let threads = match tasks.size_hint().1 {
            Some(..=1) => 1,
            most => self.threads().min(most.unwrap_or(usize::MAX)),
        };
        if threads == 1 {
            return tasks.try_for_each(work);
        }
        let (queue, failure) = (Mutex::new(Some(tasks.enumerate())), Mutex::new(None));
        let next = || lock(&queue).as_mut()?.next();
        self.broadcast(threads, &|| {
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

    /// Runs `work` on this thread, and on those helpers that arrive before it is done there.
    fn broadcast(&self, _threads: usize, work: &(dyn Fn() + Sync)) {
        match self {
            Self::Serial => work(),
            #[cfg(feature = "rayon")]
            Self::Rayon => crew::run(_threads - 1, work),
        }
    }
}

/// A panic reaches the caller by itself, so a poisoned lock adds nothing.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(feature = "rayon")]
#[expect(unsafe_code, reason = "a helper may start after the call has returned")]
mod crew {
    use std::any::Any;
    use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
    use std::sync::{Arc, Condvar, Mutex, PoisonError};

    use super::lock;

    /// A scope would wait for helpers that have not started, so they share this in place of the caller's stack.
    #[derive(Default)]
    struct Crew {
        state: Mutex<State>,
        is_idle: Condvar,
    }

    #[derive(Default)]
    struct State {
        /// `None` once the caller has run out of tasks.
        work: Option<&'static (dyn Fn() + Sync)>,
        at_work: usize,
        panic: Option<Box<dyn Any + Send>>,
    }

    pub fn run(helpers: usize, work: &(dyn Fn() + Sync)) {
        let crew = Arc::new(Crew::default());
        // SAFETY: a helper uses `work` only while it is counted as at work. This function withdraws it, and
        // then waits for that count to be 0, even after a panic.
        lock(&crew.state).work = Some(unsafe {
            std::mem::transmute::<&(dyn Fn() + Sync), &'static (dyn Fn() + Sync)>(work)
        });
        let outcome = catch_unwind(AssertUnwindSafe(|| {
            for _ in 0..helpers {
                let crew = Arc::clone(&crew);
                rayon::spawn(move || crew.help());
            }
            work();
        }));
        let mut state = lock(&crew.state);
        state.work = None;
        let idle = crew.is_idle.wait_while(state, |state| state.at_work > 0);
        let panic = idle.unwrap_or_else(PoisonError::into_inner).panic.take();
        if let Some(panic) = outcome.err().or(panic) {
            resume_unwind(panic);
        }
    }

    impl Crew {
        fn help(&self) {
            let mut state = lock(&self.state);
            let Some(work) = state.work else { return };
            state.at_work += 1;
            drop(state);
            let panic = catch_unwind(AssertUnwindSafe(work)).err();
            let mut state = lock(&self.state);
            state.at_work -= 1;
            state.panic = state.panic.take().or(panic);
            self.is_idle.notify_one();
        }
    }
}
