//! A host's own parallel loop, as the threads of a sieve, a finder or a tracker.

use std::ffi::c_void;

use pairsieve::Threads;

use crate::status::{Result, fail};

/// More than this is a negative number or an uninitialised one.
const MAX_THREADS: u32 = 1024;

type Task = unsafe extern "C" fn(*mut c_void);
type Loop = unsafe extern "C" fn(*mut c_void, u32, Task, *mut c_void);
pub type ParallelFor = Option<Loop>;

struct Host {
    run: Loop,
    context: *mut c_void,
    threads: u32,
}

// SAFETY: the context is only handed back to the host, on the thread that calls with the handle.
unsafe impl Send for Host {}
// SAFETY: as above.
unsafe impl Sync for Host {}

/// # Safety
/// `parallel_for` must do as the header asks, for as long as the result lives.
pub(crate) unsafe fn of_host(
    parallel_for: ParallelFor,
    context: *mut c_void,
    threads: u32,
) -> Result<Threads> {
    let Some(run) = parallel_for else {
        fail!(BAD_POINTER, "`parallel_for` is null");
    };
    if !(1..=MAX_THREADS).contains(&threads) {
        fail!(
            OUT_OF_RANGE,
            "`threads` is {threads}, not from 1 to {MAX_THREADS}"
        );
    }
    Ok(Threads::host(Host {
        run,
        context,
        threads,
    }))
}

impl pairsieve::ParallelFor for Host {
    fn threads(&self) -> usize {
        self.threads as usize
    }

    fn run(&self, count: usize, task: &(dyn Fn() + Sync)) {
        unsafe extern "C" fn call<F: Fn()>(task: *mut c_void) {
            (*task.cast::<F>())();
        }
        let data = (&raw const task).cast_mut().cast();
        // SAFETY: the loop returns after its last call of the task, so `data` outlives them all.
        unsafe { (self.run)(self.context, count as u32, call::<&(dyn Fn() + Sync)>, data) };
    }
}
