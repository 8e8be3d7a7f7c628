//! The handle of a sieve.

use std::ffi::c_char;

use pairsieve::Backend;

use crate::caller::{free, serve};
use crate::status::Status;
use crate::worker::{Threaded, Worker};

pub type Sieve = Threaded<pairsieve::Sieve>;

impl Worker for pairsieve::Sieve {
    const MIN_SHARED_ITEMS: u64 = 1 << 16;

    fn serial_and_parallel(backend: Backend) -> pairsieve::Result<(Self, Self)> {
        let [serial, parallel] = [Self::serial(), Self::parallel()];
        Ok((
            serial.with_backend(backend)?,
            parallel.with_backend(backend)?,
        ))
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn pairsieve_sieve_new(sieve: *mut *mut Sieve) -> Status {
    serve(|caller| {
        caller
            .out("sieve", sieve)?
            .write(Box::into_raw(Box::new(Sieve::new()?)));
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
    serve(|caller| caller.get_mut("sieve", sieve)?.set_backend(caller, name))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn pairsieve_sieve_backend(
    sieve: *const Sieve,
    name: *mut *const c_char,
) -> Status {
    serve(|caller| caller.get("sieve", sieve)?.name_backend(caller, name))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn pairsieve_sieve_set_threads(sieve: *mut Sieve, threads: u32) -> Status {
    serve(|caller| caller.get_mut("sieve", sieve)?.set_threads(threads))
}
