//! The scenes, scalar baselines and measuring loop that `pairsieve bench` and the criterion
//! benches share.
//!
//! A [`Workload`] names a [`Scene`] and a job to do on it, a [`Search`], or a [`Course`]. Preparing it gives a
//! [`Benchmark`]: the contenders (baselines, floor, backends), each already checked against the
//! oracle. Measuring the benchmark times them in turns and gives a [`Measurement`].

mod baseline;
mod benchmark;
mod catalog;
mod cpu;
mod demo;
mod find;
mod floor;
mod job;
mod measurement;
mod scene;
pub mod table;
mod trace;
mod track;

pub use baseline::search::PlainRule;
pub use benchmark::{Benchmark, Contender, Effort};
pub use catalog::{SCORE_VERSION, SCORE_WORKLOADS, Workload, catalog, select};
pub use cpu::cpu_name;
pub use demo::demo;
pub use find::{Boxes, Geometry, Pair, Points, Search, SearchEntry};
pub use job::Lineup;
pub use measurement::{Measurement, Role, Series, quantile};
pub use scene::{Scene, checksum};
pub use trace::Trace;
pub use track::{AnyCourse, Course, Frame, Output, Runner, STEPS, StepJob, TrackEntry};

/// Rises whenever a scene or a job changes, so that results from before and after are never compared.
pub const VERSION: u32 = 1;
