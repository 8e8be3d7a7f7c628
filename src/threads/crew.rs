//! The helpers of one call in a rayon pool.
//!
//! A rayon scope would wait for helpers that have not started, and would make a waiting worker take up other
//! jobs of its host. So helpers share a `Crew` in place of the caller's stack, and one that comes late just leaves.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Condvar, Mutex};

use rayon::ThreadPool;

use super::lock;

/// The last tasks end within microseconds of each other, and waking from sleep takes longer than so many pauses.
const PAUSES: usize = 1000;

#[derive(Default)]
struct Crew {
    /// `None` once the caller has run out of tasks.
    work: Mutex<Option<&'static (dyn Fn() + Sync)>>,
    /// It changes only under that lock.
    at_work: AtomicUsize,
    is_idle: Condvar,
}

/// Withdraws the work, and waits for those who have taken it up.
struct Dismissal<'a>(&'a Crew);

/// `work` must not panic.
pub(super) fn run(pool: Option<&ThreadPool>, helpers: usize, work: &(dyn Fn() + Sync)) {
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
}

impl Crew {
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
        let Crew {
            work,
            at_work,
            is_idle,
        } = self.0;
        let is_busy = || at_work.load(Relaxed) > 0;
        *lock(work) = None;
        (0..PAUSES)
            .take_while(|_| is_busy())
            .for_each(|_| std::hint::spin_loop());
        drop(is_idle.wait_while(lock(work), |_| is_busy()));
    }
}
