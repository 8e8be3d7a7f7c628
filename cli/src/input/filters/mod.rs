//! Filters files: one shape a row of a text table, or an element of a JSON array.

mod collector;
mod fields;
mod header;
mod json;
mod shapes;
mod spelling;
mod table;

use std::io::Read;

use anyhow::Result;
use pairsieve::{Layers, Rule};

use super::lines::Lines;
use collector::Collector;
use fields::Fields;
pub use shapes::Shapes;

/// The largest JSON text, in bytes. Unlike a table, it is held in memory while it is read.
const MAX_JSON: u64 = 1 << 30;

/// Reads a table or JSON, whichever the text starts like, with `rule`'s widths and defaults.
pub fn parse(bytes: impl Read, rule: &Rule, layers: Option<&Layers>) -> Result<Shapes> {
    let lines = Lines::new(bytes)?;
    let (mut fields, mut collector) = (Fields::new(rule), Collector::new(rule, layers));
    if starts_like_json(lines.buffered()) {
        json::read(&lines.into_text(MAX_JSON)?, &mut fields, &mut collector)?;
    } else {
        table::read(lines, &mut fields, &mut collector)?;
    }
    let mut shapes = collector.finish()?;
    shapes.warnings.extend(fields.finish()?);
    Ok(shapes)
}

/// A table's title may also start with a bracket, as in `[Level 1]`, but a letter follows that.
fn starts_like_json(bytes: &[u8]) -> bool {
    match bytes.trim_ascii_start() {
        [b'[', rest @ ..] => {
            !rest.first().is_some_and(u8::is_ascii_alphabetic) || rest.starts_with(b"null")
        }
        start => start.starts_with(b"{"),
    }
}
