//! The hot loops, each written once and compiled for every backend.
//!
//! A layout copies pairs into a [`Block`], [`decide`] turns the block into a bitmask, and a
//! [`Selection`] moves the kept items. All three are [`Job`]s over [`Lanes`], which the files in
//! `backends` implement.

mod backends;
mod bits;
mod block;
mod classes;
mod compact;
mod decide;
mod gather;
mod lanes;
mod lot;
mod prefetch;
mod rows;
mod runs;
mod stages;
mod sweep;
mod vector;
mod vectorised;
mod window;

pub use block::{BLOCK, Block};
pub use compact::Selection;
use lanes::Lanes;
pub use prefetch::Upcoming;
pub use rows::{Row, RowCursor};

use crate::{Backend, Error, Result};

/// The pairs in one word of a bitmask.
pub const WORD: usize = u64::BITS as usize;

/// Work that is compiled once for each backend.
///
/// `run` and all that it calls must be `#[inline(always)]`: code gets a backend's instructions only
/// by being inlined into that backend's entry point.
trait Job {
    type Output;
    fn run<L: Lanes>(self) -> Self::Output;
}

/// A backend that this CPU is known to have.
#[derive(Clone, Copy, Debug)]
pub struct Kernel(Backend);

impl Kernel {
    const PORTABLE: Self = Self(Backend::Portable);

    pub fn selected() -> Self {
        Self(Backend::selected())
    }

    pub fn new(backend: Backend) -> Result<Self> {
        if Self::supports(backend) {
            Ok(Self(backend))
        } else {
            Err(Error::BackendUnavailable { backend })
        }
    }

    pub fn supports(backend: Backend) -> bool {
        backends::is_available(backend)
    }

    pub fn backend(self) -> Backend {
        self.0
    }

    /// Whether the backend can look bytes up in a register.
    fn has_shuffle(self) -> bool {
        backends::has_shuffle(self.0)
    }

    /// Runs plain code with the backend's instructions, for the compiler to vectorise.
    #[inline(always)]
    pub fn compile<T>(self, code: impl FnOnce() -> T) -> T {
        struct Plain<F>(F);
        impl<T, F: FnOnce() -> T> Job for Plain<F> {
            type Output = T;
            #[inline(always)]
            fn run<L: Lanes>(self) -> T {
                self.0()
            }
        }
        self.run(Plain(code))
    }

    #[inline(always)]
    fn run<J: Job>(self, job: J) -> J::Output {
        // SAFETY: a kernel is only made of a backend that is available.
        unsafe { backends::run(self.0, job) }
    }
}

/// A word whose lowest `count` bits are set, for a `count` of 1 to 64.
#[inline(always)]
pub fn low_bits(count: usize) -> u64 {
    u64::MAX >> (WORD - count)
}
