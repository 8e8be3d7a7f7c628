//! The instruction sets that the kernel is built for, and the choice among them.

use std::str::FromStr;

#[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
use super::neon::Neon;
#[cfg(target_arch = "x86_64")]
use super::{avx2::Avx2, avx512::Avx512};
use super::{portable::Portable, scalar::Scalar};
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
        /// The 128-bit vectors that the build targets, such as SSE2 or WebAssembly SIMD.
        Portable = "portable",
        /// AVX2, detected at run time.
        Avx2 = "avx2",
        /// AVX-512 F and BW, detected at run time. It is the default from AMD's Zen 4 and Intel's Ice
        /// Lake on.
        Avx512 = "avx512",
        /// NEON, on 64-bit ARM.
        Neon = "neon",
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
        Arch::selected().backend()
    }

    /// Whether this CPU can run it.
    #[must_use]
    pub fn is_available(self) -> bool {
        Arch::new(self).is_ok()
    }
}

impl FromStr for Backend {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        Error::look_up("backend", name, Self::ALL, Self::name)
    }
}

/// The token of a backend that this CPU has.
#[derive(Clone, Copy)]
pub(crate) enum Arch {
    Scalar(Scalar),
    Portable(Portable),
    #[cfg(target_arch = "x86_64")]
    Avx2(Avx2),
    #[cfg(target_arch = "x86_64")]
    Avx512(Avx512),
    #[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
    Neon(Neon),
}

/// Evaluates `$body` with `$simd` as the token in `$arch`. The body is compiled for each backend.
macro_rules! dispatch {
    ($arch:expr, $simd:ident => $body:expr) => {
        match $arch {
            $crate::arch::Arch::Scalar($simd) => $body,
            $crate::arch::Arch::Portable($simd) => $body,
            #[cfg(target_arch = "x86_64")]
            $crate::arch::Arch::Avx2($simd) => $body,
            #[cfg(target_arch = "x86_64")]
            $crate::arch::Arch::Avx512($simd) => $body,
            #[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
            $crate::arch::Arch::Neon($simd) => $body,
        }
    };
}
pub(crate) use dispatch;

impl Arch {
    pub fn new(backend: Backend) -> Result<Self> {
        let arch = match backend {
            Backend::Scalar => Some(Self::Scalar(Scalar)),
            Backend::Portable => Some(Self::Portable(Portable)),
            #[cfg(target_arch = "x86_64")]
            Backend::Avx2 => Avx2::detect().map(Self::Avx2),
            #[cfg(target_arch = "x86_64")]
            Backend::Avx512 => Avx512::detect().map(Self::Avx512),
            #[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
            Backend::Neon => Some(Self::Neon(Neon)),
            _ => None,
        };
        arch.ok_or(Error::BackendUnavailable { backend })
    }

    pub fn selected() -> Self {
        #[cfg(target_arch = "x86_64")]
        let best = match Avx512::is_preferred() {
            true => Backend::Avx512,
            false => Backend::Avx2,
        };
        #[cfg(not(target_arch = "x86_64"))]
        let best = Backend::Neon;
        Self::new(best).unwrap_or(Self::Portable(Portable))
    }

    pub fn backend(self) -> Backend {
        match self {
            Self::Scalar(_) => Backend::Scalar,
            Self::Portable(_) => Backend::Portable,
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(_) => Backend::Avx2,
            #[cfg(target_arch = "x86_64")]
            Self::Avx512(_) => Backend::Avx512,
            #[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
            Self::Neon(_) => Backend::Neon,
        }
    }

    /// Runs plain code with the backend's instructions, for the compiler to vectorise.
    #[inline(always)]
    pub fn vectorize<R>(self, code: impl FnOnce() -> R) -> R {
        match self {
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(simd) => super::Simd::vectorize(simd, code),
            #[cfg(target_arch = "x86_64")]
            Self::Avx512(simd) => super::Simd::vectorize(simd, code),
            // The others use only what the whole build may.
            _ => code(),
        }
    }
}
