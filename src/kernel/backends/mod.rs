//! One file an instruction set, and the dispatch among them.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod portable;
mod scalar;

use super::Job;
use crate::Backend;

pub(super) fn is_available(backend: Backend) -> bool {
    match backend {
        #[cfg(target_arch = "x86_64")]
        Backend::Avx2 => avx2::is_available(),
        #[cfg(target_arch = "x86_64")]
        Backend::Avx512 => avx512::is_available(),
        _ => matches!(backend, Backend::Scalar | Backend::Portable),
    }
}

pub(super) fn has_shuffle(backend: Backend) -> bool {
    backend != Backend::Portable || portable::HAS_SHUFFLE
}

/// # Safety
/// `backend` must be available.
#[inline(always)]
pub(super) unsafe fn run<J: Job>(backend: Backend, job: J) -> J::Output {
    match backend {
        #[cfg(target_arch = "x86_64")]
        // SAFETY: the caller vouches for the CPU.
        Backend::Avx2 => unsafe { avx2::run(job) },
        #[cfg(target_arch = "x86_64")]
        // SAFETY: the caller vouches for the CPU.
        Backend::Avx512 => unsafe { avx512::run(job) },
        Backend::Scalar => scalar::run(job),
        _ => portable::run(job),
    }
}

/// For each choice among `N.ilog2()` items, the shuffle that moves the chosen ones to the front.
/// An item is `LEN / N.ilog2()` of the shuffle's elements.
#[allow(dead_code, reason = "targets without a shuffle have no use for it")]
const fn compress_shuffles<const N: usize, const LEN: usize>() -> [[u8; LEN]; N] {
    let item = LEN / N.ilog2() as usize;
    let mut shuffles = [[0; LEN]; N];
    let mut chosen = 0;
    while chosen < N {
        let (mut from, mut to) = (0, 0);
        while from < LEN {
            if chosen >> (from / item) & 1 == 1 {
                shuffles[chosen][to] = from as u8;
                to += 1;
            }
            from += 1;
        }
        chosen += 1;
    }
    shuffles
}
