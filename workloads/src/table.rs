//! Measurements as text.

use std::fmt;

use crate::{Measurement, Role, Series};

/// The heading of the columns in which a [`Measurement`] displays itself.
pub const HEADING: &str =
    "                            ns/pair  spread   M pairs/s  vs baseline  time/floor\n";

impl fmt::Display for Measurement {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let share = 100.0 * self.kept as f64 / self.pairs as f64;
        let (shapes, pairs) = (thousands(self.shapes), thousands(self.pairs));
        write!(out, "{}: {shapes} shapes, {pairs} pairs", self.name)?;
        match self.is_search() || self.is_tracked() {
            true => writeln!(out, " found and kept")?,
            false => writeln!(out, ", {share:.0}% kept")?,
        }
        for series in &self.series {
            let (label, median, spread) =
                (series.label(), series.median(), 100.0 * series.spread());
            let spread = match series.samples.len() {
                1 => String::new(),
                _ => format!("±{spread:.1}%"),
            };
            writeln!(
                out,
                "  {label:<24} {median:>8.3} {spread:>7} {}",
                self.ratios(series)
            )?;
        }
        Ok(())
    }
}

impl Measurement {
    fn ratios(&self, series: &Series) -> String {
        let speedup = self.speedup(series).unwrap_or(f64::NAN);
        if series.role == Role::Build {
            return format!("  per shape, or {:.2} baseline pairs", speedup.recip());
        }
        let floor = self
            .floor(series.threads)
            .map(|floor| format!(" {:>10.2}x", series.median() / floor.median()));
        let mean = self.milliseconds(series);
        let call = match self.slowest_milliseconds(series) {
            Some(slowest) => Some(format!("  ({mean:.3} ms, slowest {slowest:.3})")),
            None => self.is_search().then(|| format!("  ({mean:.3} ms)")),
        };
        let speedup = if speedup.is_nan() {
            String::new()
        } else {
            format!("{speedup:.2}x")
        };
        format!(
            "{:>11.1} {speedup:>12}{}",
            1e3 / series.median(),
            floor.or(call).unwrap_or_default()
        )
    }
}

/// Writes `number` with commas, as in 1,053,511.
pub fn thousands(number: u64) -> String {
    match number {
        0..1_000 => number.to_string(),
        _ => format!("{},{:03}", thousands(number / 1_000), number % 1_000),
    }
}
