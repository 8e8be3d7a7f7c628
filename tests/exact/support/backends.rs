//! Which backends the tests run on. One that goes missing fails them all, rather than being skipped.

use std::env;
use std::sync::LazyLock;

use pairsieve::{Backend, Finder, Float, ParallelFor, Sieve, Threads, Tracker};

static BACKENDS: LazyLock<Vec<Backend>> = LazyLock::new(|| {
    let available: Vec<_> = Backend::available().collect();
    let expected = listed_in("PAIRSIEVE_EXPECT_BACKENDS").unwrap_or_else(detected);
    assert_eq!(available, expected, "the backends of this CPU");
    listed_in("PAIRSIEVE_ONLY_BACKENDS").unwrap_or(available)
});

/// A sieve like `model` for each backend under test.
pub fn sieves(model: &Sieve) -> Vec<Sieve> {
    let forced = BACKENDS.iter().map(|&backend| {
        let sieve = model.clone().with_backend(backend).unwrap();
        assert_eq!(sieve.backend(), backend);
        sieve
    });
    forced.collect()
}

/// A finder like `model` for each backend under test.
pub fn finders(model: &Finder) -> Vec<Finder> {
    let forced = BACKENDS.iter().map(|&backend| {
        let finder = model.clone().with_backend(backend).unwrap();
        assert_eq!(finder.backend(), backend);
        finder
    });
    forced.collect()
}

/// A serial tracker for each backend under test.
pub fn trackers<T: Float, const D: usize>() -> Vec<Tracker<T, D>> {
    let forced = BACKENDS.iter().map(|&backend| {
        let tracker = Tracker::serial().with_backend(backend).unwrap();
        assert_eq!(tracker.backend(), backend);
        tracker
    });
    forced.collect()
}

/// So many threads, even if there are fewer cores.
pub fn threads(count: usize) -> Threads {
    struct Scoped(usize);

    impl ParallelFor for Scoped {
        fn threads(&self) -> usize {
            self.0
        }

        fn run(&self, count: usize, task: &(dyn Fn() + Sync)) {
            std::thread::scope(|scope| (0..count).for_each(|_| _ = scope.spawn(task)));
        }
    }

    Threads::host(Scoped(count))
}

fn listed_in(variable: &str) -> Option<Vec<Backend>> {
    let names = env::var(variable).ok()?;
    Some(names.split(',').map(|name| name.parse().unwrap()).collect())
}

/// What the CPU itself reports, without asking the library.
fn detected() -> Vec<Backend> {
    #[cfg(target_arch = "x86_64")]
    let (avx2, avx512) = (
        is_x86_feature_detected!("avx2"),
        is_x86_feature_detected!("avx512f") && is_x86_feature_detected!("avx512bw"),
    );
    #[cfg(not(target_arch = "x86_64"))]
    let (avx2, avx512) = (false, false);

    let mut backends = vec![Backend::Scalar, Backend::Portable];
    backends.extend(avx2.then_some(Backend::Avx2));
    backends.extend(avx512.then_some(Backend::Avx512));
    backends.extend(cfg!(target_arch = "aarch64").then_some(Backend::Neon));
    backends
}
