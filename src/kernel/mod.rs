//! The hot loops, each written once and compiled for every backend.
//!
//! A layout copies pairs into a [`block`], [`decide`] turns the block into a bitmask, and [`compact`]
//! moves the kept items. All three are [`Job`]s over [`lanes`], which the [`backends`] implement.

mod backends;
mod block;
mod compact;
mod decide;
mod lanes;
mod prefetch;
mod row;

pub use block::{BLOCK, Block};
pub use compact::Selection;
use lanes::Lanes;
pub use prefetch::Upcoming;
pub use row::{Row, RowCursor};

use crate::{Backend, Error, Result};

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
