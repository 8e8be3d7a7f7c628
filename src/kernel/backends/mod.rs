//! One file an instruction set, and the dispatch among them.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod portable;
mod scalar;

use super::Job;
use crate::Backend;

/// Writes the dispatch to each file's `is_available` and `run`.
macro_rules! dispatch {
    ($($(#[$target:meta])? $variant:ident => $file:ident,)+) => {
        #[allow(unreachable_patterns, reason = "only some targets lack a backend")]
        pub(super) fn is_available(backend: Backend) -> bool {
            match backend {
                $($(#[$target])? Backend::$variant => $file::is_available(),)+
                _ => false,
            }
        }

        /// # Safety
        /// `backend` must be available.
        #[allow(unreachable_patterns, unused_unsafe, reason = "that depends on the backend")]
        #[inline(always)]
        pub(super) unsafe fn run<J: Job>(backend: Backend, job: J) -> J::Output {
            match backend {
                // SAFETY: the caller vouches for the CPU.
                $($(#[$target])? Backend::$variant => unsafe { $file::run(job) },)+
                // It cannot happen, but a panic here would enlarge every caller.
                _ => portable::run(job),
            }
        }
    };
}

dispatch! {
    Scalar => scalar,
    Portable => portable,
    #[cfg(target_arch = "x86_64")] Avx2 => avx2,
    #[cfg(target_arch = "x86_64")] Avx512 => avx512,
}

pub(super) fn has_shuffle(backend: Backend) -> bool {
    backend != Backend::Portable || portable::HAS_SHUFFLE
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
