//! Filters files: a text table, a JSON list, or a scene that an engine or an editor saved.

mod collector;
mod columns;
mod fields;
mod header;
mod ids;
mod list;
mod scenes;
mod shapes;
mod spelling;
mod table;

use std::io::Read;

use anyhow::Result;
use pairsieve::{Engine, Layers};

use super::json::Json;
use super::lines::Lines;
use collector::Collector;
pub use columns::{from_columns, is_field};
pub use scenes::decide_alike;
pub use shapes::Shapes;
pub use spelling::Field;

/// The largest JSON text, in bytes. Unlike a table, it is held in memory while it is read.
const MAX_JSON: u64 = 1 << 30;

/// Reads whichever format the text is in, with the widths and defaults of `engine` or of the file's own.
pub fn parse(bytes: impl Read, engine: Option<Engine>, layers: Option<&Layers>) -> Result<Shapes> {
    let (lines, mut collector) = (Lines::new(bytes)?, Collector::new(engine, layers));
    let outcome = if starts_like_json(lines.buffered()) {
        let text = lines.into_text(MAX_JSON)?;
        let root = Json::parse(&text)?;
        collector.is_json = true;
        let scene = scenes::read(root, &mut collector);
        scene.unwrap_or_else(|| list::read(root, &mut collector))
    } else {
        table::read(lines, &mut collector)
    };
    collector.finish(outcome)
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
