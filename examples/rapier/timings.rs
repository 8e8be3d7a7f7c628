//! The time of each stage, summed over the steps.

use std::fmt;
use std::time::{Duration, Instant};

#[derive(Default)]
pub struct Timings {
    pub rapier: Duration,
    pub building: Duration,
    pub upkeep: Duration,
    pub converting: Duration,
    pub filtering: Duration,
}

pub fn timed<T>(total: &mut Duration, work: impl FnOnce() -> T) -> T {
    let start = Instant::now();
    let result = work();
    *total += start.elapsed();
    result
}

impl fmt::Display for Timings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ours = self.building + self.upkeep + self.converting + self.filtering;
        for (name, time) in [
            ("Rapier's tests", self.rapier),
            ("pairsieve, in all", ours),
            ("  building the table", self.building),
            ("  keeping it current", self.upkeep),
            ("  converting pairs", self.converting),
            ("  filtering", self.filtering),
        ] {
            writeln!(f, "{name:<22}{:>8.2} ms", time.as_secs_f64() * 1e3)?;
        }
        Ok(())
    }
}
