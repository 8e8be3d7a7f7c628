//! A Matter.js world, or the engine that holds one.

use anyhow::{Context, Result, ensure};
use pairsieve::Engine;

use super::Format;
use super::collector::Collector;
use crate::input::json::{Document, Json};

pub const KEYS: [&str; 3] = ["category", "mask", "group"];

pub const FORMAT: Format = Format {
    name: "a saved scene",
    engine: |_| Some(Engine::Matter),
    recognises: |root| matches!(world(root).get(["bodies", "composites"]), [bodies, nested] if nested.is_array() || bodies.0.contains("collisionFilter") && bodies.is_array()),
    read: |document, root, collector| read_composite(document, world(root), collector),
};

fn world(root: Json) -> Json {
    Some(root.get(["world"])[0])
        .filter(|world| world.is_object())
        .unwrap_or(root)
}

/// In the order of `Composite.allBodies`.
fn read_composite(document: &Document, composite: Json, collector: &mut Collector) -> Result<()> {
    let [bodies, composites] = composite.get(["bodies", "composites"]);
    ensure!(
        composite.is_object(),
        "line {}: a composite is only a reference",
        document.line(composite)
    );
    for body in bodies.elements() {
        read_body(document, body, collector)?;
    }
    composites
        .elements()
        .try_for_each(|nested| read_composite(document, nested, collector))
}

fn read_body(document: &Document, body: Json, collector: &mut Collector) -> Result<()> {
    let [label, filter, parts] = body.get(["label", "collisionFilter", "parts"]);
    let line = document.line(body);
    ensure!(
        filter.is_object(),
        "line {line}: a body has no `collisionFilter`; save it whole, not as a reference"
    );
    let [is_static, is_asleep] = body
        .get(["isStatic", "isSleeping"])
        .map(|flag| document.flag(flag, false));
    let common = collector.start_body(&label.text()?, is_static? | is_asleep?);
    // The first part is the body itself, and the only one unless the body is a compound.
    if parts.elements().nth(1).is_none() {
        return collector.push_fixture(line, "", common, filter, KEYS);
    }
    for part in parts.elements().skip(1) {
        let (line, [label, own]) = (document.line(part), part.get(["label", "collisionFilter"]));
        let index = collector.next_index();
        collector.push_fixture(line, &label.text()?, common, filter, KEYS)?;
        let own_filter = collector
            .filter(line, own, KEYS)
            .with_context(|| format!("line {line}"))?;
        if own.is_object() && own_filter != collector.file.shapes[index].filter {
            collector.file.overruled.push((index, own_filter));
        }
    }
    Ok(())
}
