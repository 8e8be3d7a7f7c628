//! The instruction sets that the kernel is built for, and the choice among them.

use std::fmt;
use std::str::FromStr;

use crate::kernel::Kernel;
use crate::{Error, Result};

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
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Backend {
    /// One pair at a time.
    Scalar,
    /// The vectors that the build targets: NEON, SSE2, or AVX2 when built for it.
    Portable,
    /// AVX2, detected at run time.
    Avx2,
    /// AVX-512 F and BW, detected at run time. It runs only when asked for, as it has not been
    /// measured to win on any CPU family.
    Avx512,
}

impl Backend {
    /// Every backend, whether or not this CPU has it.
    pub const ALL: &'static [Self] = &[Self::Scalar, Self::Portable, Self::Avx2, Self::Avx512];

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

    /// Its name, which is the same in every language and on the command line.
    #[must_use]
    pub const fn name(self) -> &'static str {
        match self {
            Self::Scalar => "scalar",
            Self::Portable => "portable",
            Self::Avx2 => "avx2",
            Self::Avx512 => "avx512",
        }
    }
}

impl fmt::Display for Backend {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Backend {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        Error::look_up("backend", name, Self::ALL, Self::name)
    }
}
