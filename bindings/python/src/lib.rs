//! The native half of the Python package. It is private: the Python half checks and converts the
//! caller's arrays, and this half borrows them, releases the GIL and calls the library.

mod arrays;
mod bitmask;
mod buffers;
mod coordinates;
mod error;
mod fields;
mod find;
mod jobs;
mod layers;
mod list;
mod listed;
mod lock;
mod quantity;
mod query;
mod reports;
mod runner;
mod shortcut;
mod sieve;
mod signals;
mod table;
mod track;
mod tracker;

use pyo3::prelude::*;

// Locks are held only with the GIL, so that `fork` never copies a locked one. `lock.rs` has the exception.
#[pymodule(gil_used = true)]
mod _native {
    use pairsieve::{Backend, Engine};
    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::{
        bitmask::{changes, count_bits, unpack},
        find::release_memory,
        layers::Layers,
        sieve::Sieve,
        table::Table,
        tracker::Tracker,
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    /// The names that `engine=` takes.
    #[pyfunction]
    fn engines() -> Vec<&'static str> {
        Engine::ALL.iter().map(|engine| engine.name()).collect()
    }

    #[pyfunction]
    fn available_backends() -> Vec<&'static str> {
        Backend::available().map(Backend::name).collect()
    }
}
