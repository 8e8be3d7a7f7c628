//! The helpers of one call in a rayon pool.
//!
//! A rayon scope would wait for helpers that have not started, and would make a waiting worker take up other
//! jobs of its host. So helpers share a `Crew` in place of the caller's stack, and one that comes late just leaves.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::time::Duration;

use rayon::ThreadPool;

use super::lock;

/// The last tasks end within microseconds of each other, and waking from sleep takes longer than so many pauses.
const PAUSES: usize = 1000;

const WATCH_EVERY: Duration = Duration::from_millis(50);

#[derive(Default)]
struct Crew {
    /// `None` once the caller has run out of tasks.
    work: Mutex<Option<&'static (dyn Fn() + Sync)>>,
    /// It changes only under that lock.
    at_work: AtomicUsize,
    is_idle: Condvar,
}

/// Waits for the helpers even if the caller unwinds.
struct Dismissal<'a>(&'a Crew);

/// `work` must not panic. `watch` is called now and then while the caller waits for a helper.
pub(super) fn run(
    pool: Option<&ThreadPool>,
    helpers: usize,
    work: &(dyn Fn() + Sync),
    watch: &dyn Fn(),
) {
    let crew = Arc::new(Crew::default());
    let _dismissal = Dismissal(&crew);
    // SAFETY: a helper uses `work` only while it counts as at work, and this function does not end before the dismissal.
    *lock(&crew.work) = Some(unsafe {
        std::mem::transmute::<&(dyn Fn() + Sync), &'static (dyn Fn() + Sync)>(work)
    });
    for _ in 0..helpers {
        let crew = Arc::clone(&crew);
        match pool {
            Some(pool) => pool.spawn(move || crew.help()),
            None => rayon::spawn(move || crew.help()),
        }
    }
    work();
    while !crew.dismiss() {
        watch();
    }
}

impl Crew {
    /// Withdraws the work, and returns whether all who took it up have ended within a short wait.
    fn dismiss(&self) -> bool {
        let is_busy = || self.at_work.load(Relaxed) > 0;
        *lock(&self.work) = None;
        (0..PAUSES)
            .take_while(|_| is_busy())
            .for_each(|_| std::hint::spin_loop());
        let _offer = self
            .is_idle
            .wait_timeout_while(lock(&self.work), WATCH_EVERY, |_| is_busy())
            .unwrap_or_else(PoisonError::into_inner);
        !is_busy()
    }

    fn help(&self) {
        let offer = lock(&self.work);
        let Some(work) = *offer else { return };
        self.at_work.fetch_add(1, Relaxed);
        drop(offer);
        work();
        let _offer = lock(&self.work);
        if self.at_work.fetch_sub(1, Relaxed) == 1 {
            self.is_idle.notify_one();
        }
    }
}

impl Drop for Dismissal<'_> {
    fn drop(&mut self) {
        while !self.0.dismiss() {}
    }
}
