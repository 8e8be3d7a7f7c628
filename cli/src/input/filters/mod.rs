//! Filters files: a text table, a JSON list, or a scene that an engine or an editor saved.

mod collector;
mod engines;
mod fields;
mod header;
mod list;
mod matter;
mod physics_editor;
mod planck;
mod rube;
mod spelling;
mod table;

use std::io::Read;

use anyhow::{Result, ensure};
use pairsieve::{Engine, Layers, Rule};

use super::json::{Document, Json};
use super::lines::Lines;
use collector::Collector;
pub use collector::Shapes;
use fields::Fields;

/// The largest JSON text, in bytes. Unlike a table, it is held in memory while it is read.
const MAX_JSON: u64 = 1 << 30;

/// A kind of JSON file.
struct Format {
    name: &'static str,
    /// The engine that such a file is for, if it shows one.
    engine: fn(Json) -> Option<Engine>,
    recognises: fn(Json) -> bool,
    read: fn(&Document, Json, &mut Collector) -> Result<()>,
}

const FORMATS: [Format; 6] = [
    matter::FORMAT,
    planck::FORMAT,
    rube::FORMAT,
    physics_editor::FORMAT,
    physics_editor::FOR_MATTER,
    list::PRINTED_LAYERS,
];

/// Reads whichever format the text is in, with the widths and defaults of `engine` or of the file's own.
pub fn parse(bytes: impl Read, engine: Option<Engine>, layers: Option<&Layers>) -> Result<Shapes> {
    let (lines, mut fields) = (Lines::new(bytes)?, Fields::new(engine));
    let rule = engine.map(Rule::from).unwrap_or_default();
    if !starts_like_json(lines.buffered()) {
        let mut collector = Collector::new(rule, layers);
        let outcome = table::read(lines, &mut fields, &mut collector);
        return fields.finish(outcome, collector);
    }
    let text = lines.into_text(MAX_JSON)?;
    let (document, root) = Document::parse(&text)?;
    let Some(format) = FORMATS.iter().find(|format| (format.recognises)(root)) else {
        let mut collector = Collector::new(rule, layers).for_json();
        let outcome = list::read(&document, root, &mut fields, &mut collector);
        return fields.finish(outcome, collector);
    };
    let own = (format.engine)(root).map_or(rule.clone(), Rule::from);
    let fits = engine.is_none() || engines::decide_alike(&own, &rule);
    ensure!(
        fits,
        "this is {} for {own}; leave out --engine",
        format.name
    );
    let mut collector = Collector::new(engine.map_or(own.clone(), Rule::from), layers).for_json();
    collector.default = own.default_filter();
    (format.read)(&document, root, &mut collector)?;
    // Such files leave defaults out as a matter of course.
    collector.defaulted = [0; 3];
    collector.finish()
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
