//! The handle of a tracker, and its steps.

use std::ffi::{c_char, c_void};
use std::{mem, ptr};

use pairsieve::Threads;

use crate::caller::{Caller, free, serve};
use crate::column::{F32, F64};
use crate::status::{Result, Status, fail};
use crate::table::Table;
use crate::threads::{ParallelFor, of_host};
use crate::{hits, names};

pub enum Tracker {
    F32x2(pairsieve::Tracker<f32, 2>),
    F32x3(pairsieve::Tracker<f32, 3>),
    F64x2(pairsieve::Tracker<f64, 2>),
    F64x3(pairsieve::Tracker<f64, 3>),
}

/// Evaluates `$work` with the library's tracker, whatever its type.
macro_rules! with_tracker {
    ($handle:expr, |$tracker:ident| $work:expr) => {
        match $handle {
            Tracker::F32x2($tracker) => $work,
            Tracker::F32x3($tracker) => $work,
            Tracker::F64x2($tracker) => $work,
            Tracker::F64x3($tracker) => $work,
        }
    };
}
pub(crate) use with_tracker;

#[repr(C)]
pub struct Events {
    began: *const u32,
    began_len: u64,
    ended: *const u32,
    ended_len: u64,
}

impl Events {
    fn new(began: &[[u32; 2]], ended: &[[u32; 2]]) -> Self {
        Self {
            began: began.as_ptr().cast(),
            began_len: began.len() as u64,
            ended: ended.as_ptr().cast(),
            ended_len: ended.len() as u64,
        }
    }
}

fn to_change<'a>(caller: &mut Caller<'a>, tracker: *mut Tracker) -> Result<&'a mut Tracker> {
    if hits::is_calling_back(tracker) {
        fail!(
            BAD_ARGUMENT,
            "`tracker` takes only queries inside the callback of its own query"
        );
    }
    caller.get_mut("tracker", tracker)
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn pairsieve_tracker_new(
    real_type: u32,
    dimensions: u32,
    tracker: *mut *mut Tracker,
) -> Status {
    serve(|caller| {
        let tracker = caller.out("tracker", tracker)?.write(ptr::null_mut());
        *tracker = Box::into_raw(Box::new(match (real_type, dimensions) {
            (F32, 2) => Tracker::F32x2(pairsieve::Tracker::serial()),
            (F32, 3) => Tracker::F32x3(pairsieve::Tracker::serial()),
            (F64, 2) => Tracker::F64x2(pairsieve::Tracker::serial()),
            (F64, 3) => Tracker::F64x3(pairsieve::Tracker::serial()),
            (F32 | F64, _) => fail!(BAD_ARGUMENT, "`dimensions` is {dimensions}, not 2 or 3"),
            _ => fail!(
                BAD_ARGUMENT,
                "`real_type` is {real_type}, not PAIRSIEVE_F32 or PAIRSIEVE_F64"
            ),
        }));
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn pairsieve_tracker_free(tracker: *mut Tracker) {
    free(tracker);
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn pairsieve_tracker_set_backend(
    tracker: *mut Tracker,
    name: *const c_char,
) -> Status {
    serve(|caller| {
        let backend = names::available_backend(caller, name)?;
        with_tracker!(to_change(caller, tracker)?, |tracker| {
            *tracker = mem::take(tracker).with_backend(backend)?;
        });
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn pairsieve_tracker_backend(
    tracker: *const Tracker,
    name: *mut *const c_char,
) -> Status {
    serve(|caller| {
        let backend = with_tracker!(caller.get("tracker", tracker)?, |tracker| tracker.backend());
        caller.out("name", name)?.write(names::of_backend(backend));
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn pairsieve_tracker_set_threads(
    tracker: *mut Tracker,
    threads: u32,
) -> Status {
    serve(|caller| set_threads(caller, tracker, Threads::start(threads as usize)?))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn pairsieve_tracker_set_parallel_for(
    tracker: *mut Tracker,
    parallel_for: ParallelFor,
    context: *mut c_void,
    threads: u32,
) -> Status {
    serve(|caller| set_threads(caller, tracker, of_host(parallel_for, context, threads)?))
}

fn set_threads(caller: &mut Caller, tracker: *mut Tracker, threads: Threads) -> Result<()> {
    with_tracker!(to_change(caller, tracker)?, |tracker| {
        *tracker = mem::take(tracker).with_threads(threads);
    });
    Ok(())
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn pairsieve_tracker_set_max_pairs(
    tracker: *mut Tracker,
    max_pairs: u64,
) -> Status {
    serve(|caller| {
        let limit = match max_pairs {
            0 => pairsieve::Query::MAX_PAIRS,
            limit => limit.try_into().unwrap_or(usize::MAX),
        };
        with_tracker!(to_change(caller, tracker)?, |tracker| {
            *tracker = mem::take(tracker).with_max_pairs(limit);
        });
        Ok(())
    })
}

unsafe fn serve_step(
    (tracker, table): (*mut Tracker, *const Table),
    (lower, upper, len): (*const c_void, *const c_void, u64),
    moved: Option<(*const u32, u64)>,
    events: *mut Events,
) -> Status {
    serve(|caller| {
        // So that a host which overlooks an error does not apply the last events again.
        let events = caller.out("events", events)?.write(Events::new(&[], &[]));
        let table = &caller.get("table", table)?.shapes;
        if len != table.len() as u64 {
            let slots = table.len();
            fail!(
                BAD_ARGUMENT,
                "`len` is {len}, but the table has {slots} slots"
            );
        }
        let moved = moved.map(|(moved, len)| caller.slice("moved", moved, len));
        let moved = moved.transpose()?;
        let changes = with_tracker!(to_change(caller, tracker)?, |tracker| {
            let lower = caller.slice("lower", lower.cast(), len)?;
            let upper = caller.slice("upper", upper.cast(), len)?;
            match moved {
                Some(moved) => tracker.update_moved(table, lower, upper, moved)?,
                None => tracker.update(table, lower, upper)?,
            }
        });
        *events = Events::new(changes.began(), changes.ended());
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn pairsieve_tracker_update(
    tracker: *mut Tracker,
    table: *const Table,
    lower: *const c_void,
    upper: *const c_void,
    len: u64,
    events: *mut Events,
) -> Status {
    serve_step((tracker, table), (lower, upper, len), None, events)
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn pairsieve_tracker_update_moved(
    tracker: *mut Tracker,
    table: *const Table,
    lower: *const c_void,
    upper: *const c_void,
    len: u64,
    moved: *const u32,
    moved_len: u64,
    events: *mut Events,
) -> Status {
    let moved = Some((moved, moved_len));
    serve_step((tracker, table), (lower, upper, len), moved, events)
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn pairsieve_tracker_pair_count(
    tracker: *const Tracker,
    count: *mut u64,
) -> Status {
    serve(|caller| {
        caller.count_into("count", count, |caller| {
            let tracker = caller.get("tracker", tracker)?;
            Ok(with_tracker!(tracker, |tracker| tracker.pair_count()))
        })
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn pairsieve_tracker_pairs_into(
    tracker: *mut Tracker,
    pairs: *mut u32,
    capacity: u64,
    found: *mut u64,
) -> Status {
    serve(|caller| {
        caller.count_into("found", found, |caller| {
            let pairs: &mut [[u32; 2]] = caller.slice_mut("pairs", pairs.cast(), capacity)?;
            let tracker = to_change(caller, tracker)?;
            Ok(with_tracker!(tracker, |tracker| tracker.pairs_into(pairs))?)
        })
    })
}
