//! A Matter.js world, or the engine that holds one.

use anyhow::Result;

use crate::input::filters::collector::Collector;
use crate::input::json::Json;

pub const KEYS: [&str; 3] = ["category", "mask", "group"];

pub fn recognises(root: Json) -> bool {
    let [bodies, nested] = world(root).get(["bodies", "composites"]);
    nested.is_array() || bodies.is_array() && bodies.raw.contains("collisionFilter")
}

pub fn read(root: Json, collector: &mut Collector) -> Result<()> {
    read_composite(world(root), collector)
}

fn world(root: Json) -> Json {
    let [world] = root.get(["world"]);
    if world.is_object() { world } else { root }
}

/// In the order of `Composite.allBodies`.
fn read_composite(composite: Json, collector: &mut Collector) -> Result<()> {
    composite.expect(composite.is_object(), "a composite is only a reference")?;
    let [mut bodies, mut nested] = composite.get(["bodies", "composites"]).map(Json::elements);
    bodies.try_for_each(|body| read_body(body, collector))?;
    nested.try_for_each(|nested| read_composite(nested, collector))
}

fn read_body(body: Json, collector: &mut Collector) -> Result<()> {
    let [label, filter, parts, fixed, asleep] = body.get([
        "label",
        "collisionFilter",
        "parts",
        "isStatic",
        "isSleeping",
    ]);
    let lack = "a body has no `collisionFilter`; save it whole, not as a reference";
    body.expect(filter.is_object(), lack)?;
    let common = collector.start_body(&label.text()?, fixed.flag(false)? | asleep.flag(false)?);
    let filter = collector.filter(filter, KEYS)?;
    // The first part is the body itself, and the only one unless the body is a compound.
    if parts.elements().nth(1).is_none() {
        return collector.push_fixture(label, common, filter);
    }
    for part in parts.elements().skip(1) {
        let [label, own] = part.get(["label", "collisionFilter"]);
        let overruled = (collector.next_index(), collector.filter(own, KEYS)?);
        if own.is_object() && overruled.1 != filter {
            collector.file.overruled.push(overruled);
        }
        collector.push_fixture(label, common, filter)?;
    }
    Ok(())
}
