//! Help with writing filters and with finding mistakes in them. Filtering needs none of it.

mod breakdown;
mod check;
mod explain;
mod layers;
mod names;
pub(crate) mod suggest;

pub use breakdown::{Breakdown, DroppedKinds, Kind};
pub use check::{Finding, Problem, Severity, check};
pub use explain::{Direction, Explanation, explain};
pub use layers::Layers;
pub use names::Names;
