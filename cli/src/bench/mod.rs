//! The stored form, comparison and charts of benchmark results.

pub mod chart;
pub mod comparison;
pub mod listing;
mod machine;
pub mod noise;
pub mod report;
pub mod score;
mod verdict;

use crate::message;

/// Says so if the program was built in a way that makes its timings meaningless.
pub fn warn_if_unoptimised() {
    if env!("BUILD_OPT_LEVEL") == "0" {
        message::note(
            "warning: this build is not optimised, so its timings mean nothing; build with --release",
        );
    }
}
