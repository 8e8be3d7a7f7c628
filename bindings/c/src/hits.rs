//! Box and ray queries against a tracker.

use std::cell::Cell;
use std::ffi::c_void;
use std::ops::ControlFlow::{self, Break, Continue};
use std::ptr;

use crate::caller::{Caller, serve};
use crate::column::Real;
use crate::status::{Result, Status, fail};
use crate::tracker::{Tracker, with_tracker};

pub type OverlapCallback = Option<unsafe extern "C" fn(*mut c_void, u32) -> i32>;
pub type RayCallback = Option<unsafe extern "C" fn(*mut c_void, u32, f64) -> f64>;

/// A query that may be in its callback. Those of a thread form a list through its stack.
struct Running {
    tracker: *const Tracker,
    outer: *const Running,
}

thread_local! {
    static INNERMOST: Cell<*const Running> = const { Cell::new(ptr::null()) };
}

impl Drop for Running {
    fn drop(&mut self) {
        INNERMOST.set(self.outer);
    }
}

/// Whether this thread is inside a query of `tracker`, whose index a step would pull away.
pub(crate) fn is_calling_back(tracker: *const Tracker) -> bool {
    let mut next = INNERMOST.get();
    // SAFETY: a query leaves the list before it leaves the stack.
    while let Some(query) = unsafe { next.as_ref() } {
        if query.tracker == tracker {
            return true;
        }
        next = query.outer;
    }
    false
}

fn read_mask(caller: &Caller, mask: *const u64) -> Result<Option<u64>> {
    let len = u64::from(!mask.is_null());
    caller.inspect("mask", mask, len, |mask| mask.first().copied())
}

/// A copy, as the callback may write to the original.
fn read<P: Copy>(caller: &Caller, name: &'static str, point: *const c_void) -> Result<P> {
    caller.inspect(name, point.cast(), 1, |point| point[0])
}

/// The whole of a query with a callback.
unsafe fn serve_single<C>(
    tracker: *const Tracker,
    mask: *const u64,
    callback: Option<C>,
    work: impl FnOnce(&Caller, &Tracker, Option<u64>, C) -> Result<()>,
) -> Status {
    serve(|caller| {
        let Some(callback) = callback else {
            fail!(BAD_POINTER, "`callback` is null");
        };
        let running = Running {
            tracker,
            outer: INNERMOST.get(),
        };
        INNERMOST.set(&raw const running);
        let tracker = caller.get("tracker", tracker)?;
        work(caller, tracker, read_mask(caller, mask)?, callback)
    })
}

fn reach<T: Real>(share: f64) -> ControlFlow<(), T> {
    if share < 0.0 {
        Break(())
    } else {
        Continue(T::rounded(share))
    }
}

fn call_ray<T: Real>(
    callback: unsafe extern "C" fn(*mut c_void, u32, f64) -> f64,
    context: *mut c_void,
) -> impl Fn(u32, T) -> ControlFlow<(), T> {
    // SAFETY: the header asks for a callback that takes this context and returns.
    move |shape, entry| reach(unsafe { callback(context, shape, entry.into()) })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn pairsieve_tracker_overlap(
    tracker: *const Tracker,
    lower: *const c_void,
    upper: *const c_void,
    mask: *const u64,
    callback: OverlapCallback,
    context: *mut c_void,
) -> Status {
    serve_single(tracker, mask, callback, |caller, tracker, mask, call| {
        let visit = |shape| match call(context, shape) {
            0 => Break(()),
            _ => Continue(()),
        };
        with_tracker!(tracker, |tracker| {
            let (lower, upper) = (read(caller, "lower", lower)?, read(caller, "upper", upper)?);
            Ok(tracker.overlap(lower, upper, mask, visit)?)
        })
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn pairsieve_tracker_raycast(
    tracker: *const Tracker,
    origin: *const c_void,
    end: *const c_void,
    mask: *const u64,
    callback: RayCallback,
    context: *mut c_void,
) -> Status {
    serve_single(tracker, mask, callback, |caller, tracker, mask, call| {
        with_tracker!(tracker, |tracker| {
            let (origin, end) = (read(caller, "origin", origin)?, read(caller, "end", end)?);
            Ok(tracker.raycast(origin, end, mask, call_ray(call, context))?)
        })
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn pairsieve_tracker_sweep(
    tracker: *const Tracker,
    lower: *const c_void,
    upper: *const c_void,
    path: *const c_void,
    mask: *const u64,
    callback: RayCallback,
    context: *mut c_void,
) -> Status {
    serve_single(tracker, mask, callback, |caller, tracker, mask, call| {
        with_tracker!(tracker, |tracker| {
            let (lower, upper) = (read(caller, "lower", lower)?, read(caller, "upper", upper)?);
            let path = read(caller, "path", path)?;
            Ok(tracker.sweep(lower, upper, path, mask, call_ray(call, context))?)
        })
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn pairsieve_tracker_overlaps_into(
    tracker: *const Tracker,
    lower: *const c_void,
    upper: *const c_void,
    len: u64,
    mask: *const u64,
    hits: *mut u32,
    capacity: u64,
    found: *mut u64,
) -> Status {
    serve(|caller| {
        caller.count_into("found", found, |caller| {
            let mask = read_mask(caller, mask)?;
            let hits: &mut [[u32; 2]] = caller.slice_mut("hits", hits.cast(), capacity)?;
            with_tracker!(caller.get("tracker", tracker)?, |tracker| {
                let lower = caller.slice("lower", lower.cast(), len)?;
                let upper = caller.slice("upper", upper.cast(), len)?;
                Ok(tracker.overlaps_into(lower, upper, mask, hits)?)
            })
        })
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn pairsieve_tracker_raycast_into(
    tracker: *const Tracker,
    origins: *const c_void,
    ends: *const c_void,
    len: u64,
    mask: *const u64,
    hits: *mut u32,
    entries: *mut c_void,
    capacity: u64,
    found: *mut u64,
) -> Status {
    serve(|caller| {
        caller.count_into("found", found, |caller| {
            let mask = read_mask(caller, mask)?;
            let hits: &mut [[u32; 2]] = caller.slice_mut("hits", hits.cast(), capacity)?;
            with_tracker!(caller.get("tracker", tracker)?, |tracker| {
                let origins = caller.slice("origins", origins.cast(), len)?;
                let ends = caller.slice("ends", ends.cast(), len)?;
                let entries = caller.slice_mut("entries", entries.cast(), capacity)?;
                Ok(tracker.raycast_into(origins, ends, mask, hits, entries)?)
            })
        })
    })
}
