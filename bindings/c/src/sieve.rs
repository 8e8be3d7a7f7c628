//! The handle of a sieve.

use std::ffi::{c_char, c_void};
use std::mem;

use pairsieve::{Sieve, Threads};

use crate::caller::{Caller, free, serve};
use crate::names;
use crate::status::{Result, Status};
use crate::threads::{ParallelFor, of_host};

#[unsafe(no_mangle)]
pub unsafe extern "C" fn pairsieve_sieve_new(sieve: *mut *mut Sieve) -> Status {
    serve(|caller| {
        caller
            .out("sieve", sieve)?
            .write(Box::into_raw(Box::new(Sieve::serial())));
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn pairsieve_sieve_free(sieve: *mut Sieve) {
    free(sieve);
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn pairsieve_sieve_set_backend(
    sieve: *mut Sieve,
    name: *const c_char,
) -> Status {
    serve(|caller| {
        let sieve = caller.get_mut("sieve", sieve)?;
        let backend = names::available_backend(caller, name)?;
        *sieve = mem::take(sieve).with_backend(backend)?;
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn pairsieve_sieve_backend(
    sieve: *const Sieve,
    name: *mut *const c_char,
) -> Status {
    serve(|caller| {
        let backend = caller.get("sieve", sieve)?.backend();
        caller.out("name", name)?.write(names::of_backend(backend));
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn pairsieve_sieve_set_threads(sieve: *mut Sieve, threads: u32) -> Status {
    serve(|caller| set_threads(caller, sieve, Threads::start(threads as usize)?))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn pairsieve_sieve_set_parallel_for(
    sieve: *mut Sieve,
    parallel_for: ParallelFor,
    context: *mut c_void,
    threads: u32,
) -> Status {
    serve(|caller| set_threads(caller, sieve, of_host(parallel_for, context, threads)?))
}

fn set_threads(caller: &mut Caller, sieve: *mut Sieve, threads: Threads) -> Result<()> {
    let sieve = caller.get_mut("sieve", sieve)?;
    *sieve = mem::take(sieve).with_threads(threads);
    Ok(())
}
