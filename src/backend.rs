//! The instruction sets that the kernel is built for, and the choice among them.

use std::str::FromStr;

use crate::kernel::Kernel;
use crate::named::named_enum;
use crate::{Error, Result};

named_enum! {
    /// An instruction set to filter with. All of them give the same answers.
    ///
    /// ```
    /// use pairsieve::{Backend, Sieve};
    ///
    /// assert_eq!(Sieve::serial().backend(), Backend::selected());
    /// for backend in Backend::available() {
    ///     assert_eq!(Sieve::serial().with_backend(backend)?.backend(), backend);
    /// }
    /// # Ok::<(), pairsieve::Error>(())
    /// ```
    pub enum Backend {
        /// One pair at a time.
        Scalar = "scalar",
        /// The vectors that the build targets: NEON, SSE2, or AVX2 when built for it.
        Portable = "portable",
        /// AVX2, detected at run time.
        Avx2 = "avx2",
        /// AVX-512 F and BW, detected at run time. It runs only when asked for, as it has not been
        /// measured to win on any CPU family.
        Avx512 = "avx512",
    }
}

impl Backend {
    /// The backends that this CPU can run.
    pub fn available() -> impl Iterator<Item = Self> {
        Self::ALL
            .iter()
            .copied()
            .filter(|backend| backend.is_available())
    }

    /// The backend of a [`Sieve`](crate::Sieve) that was not given one.
    #[must_use]
    pub fn selected() -> Self {
        if Self::Avx2.is_available() {
            Self::Avx2
        } else {
            Self::Portable
        }
    }

    /// Whether this CPU can run it.
    #[must_use]
    pub fn is_available(self) -> bool {
        Kernel::supports(self)
    }
}

impl FromStr for Backend {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        Error::look_up("backend", name, Self::ALL, Self::name)
    }
}
