//! The handle of a sieve: its backend and its threads.

use std::ffi::c_char;

use crate::caller::{free, serve};
use crate::names;
use crate::status::Status;
use crate::threads::Threads;

/// Less work than this is done before a pool would have woken up.
const MIN_SHARED_ITEMS: u64 = 1 << 16;

pub struct Sieve {
    serial: pairsieve::Sieve,
    /// Used only inside `threads`, so rayon's global pool never starts.
    parallel: pairsieve::Sieve,
    threads: Option<Threads>,
}

impl Sieve {
    /// Runs `work`, which handles about `items` pairs, on the threads that suit it.
    pub(crate) fn run<T: Send>(
        &mut self,
        items: u64,
        work: impl FnOnce(&mut pairsieve::Sieve) -> T,
    ) -> T {
        match &self.threads {
            Some(threads) if items >= MIN_SHARED_ITEMS => threads.run(|| work(&mut self.parallel)),
            _ => work(&mut self.serial),
        }
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn pairsieve_sieve_new(sieve: *mut *mut Sieve) -> Status {
    serve(|caller| {
        caller
            .out("sieve", sieve)?
            .write(Box::into_raw(Box::new(Sieve {
                serial: pairsieve::Sieve::serial(),
                parallel: pairsieve::Sieve::parallel(),
                threads: None,
            })));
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
        let backend = caller.text("name", name)?.parse()?;
        let sieve = caller.get_mut("sieve", sieve)?;
        sieve.serial = pairsieve::Sieve::serial().with_backend(backend)?;
        sieve.parallel = pairsieve::Sieve::parallel().with_backend(backend)?;
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn pairsieve_sieve_backend(
    sieve: *const Sieve,
    name: *mut *const c_char,
) -> Status {
    serve(|caller| {
        let backend = caller.get("sieve", sieve)?.serial.backend();
        caller.out("name", name)?.write(names::of_backend(backend));
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn pairsieve_sieve_set_threads(sieve: *mut Sieve, threads: u32) -> Status {
    serve(|caller| {
        let sieve = caller.get_mut("sieve", sieve)?;
        sieve.threads = Threads::start(threads)?;
        Ok(())
    })
}
