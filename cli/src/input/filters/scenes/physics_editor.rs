//! PhysicsEditor's exports: each body's name, with its fixtures. Each circle and polygon is a shape.

use anyhow::Result;
use pairsieve::Engine;

use super::matter;
use crate::input::filters::collector::Collector;
use crate::input::json::Json;

/// An export for p2.js or Box2D, where each fixture has a filter.
pub fn recognises(root: Json) -> bool {
    let mut fixtures = root.members().flat_map(|(_, body)| body.elements());
    fixtures.any(|fixture| {
        let [filter, outlines @ ..] = fixture.get(["filter", "polygons", "circle", "shape"]);
        filter.is_object() && outlines.iter().any(|one| one.is_array() || one.is_object())
    })
}

pub fn read(root: Json, collector: &mut Collector) -> Result<()> {
    let is_p2 = collector.file.rule.engine() == Some(Engine::P2);
    for (name, body) in root.items() {
        body.expect(body.is_array(), "a body needs a list of fixtures")?;
        let common = collector.start_body(&name, false);
        for fixture in body.elements() {
            let [key, filter, circle, polygons] =
                fixture.get(["fixtureKey", "filter", "circle", "polygons"]);
            fixture.expect(filter.is_object(), "a fixture has no `filter`")?;
            let advice = "in an export for p2.js, `group` is only a label; use --engine p2";
            fixture.expect(is_p2 || filter.get(["group"])[0].is_null(), advice)?;
            let filter = collector.filter(filter, ["categoryBits", "maskBits", "groupIndex"])?;
            for _ in 0..shapes(circle, polygons) {
                collector.push_fixture(key, common, filter)?;
            }
        }
    }
    Ok(())
}

/// An export for Matter.js, where the parts of a body share its filter.
pub fn is_for_matter(root: Json) -> bool {
    root.items().any(|(_, body)| {
        let [kind, filter, fixtures] = body.get(["type", "collisionFilter", "fixtures"]);
        fixtures.is_array() && (filter.is_object() || kind.raw == "\"fromPhysicsEditor\"")
    })
}

pub fn read_for_matter(root: Json, collector: &mut Collector) -> Result<()> {
    for (name, body) in root.items() {
        let [label, is_static, filter, fixtures] =
            body.get(["label", "isStatic", "collisionFilter", "fixtures"]);
        body.expect(fixtures.is_array(), "a body needs a list of `fixtures`")?;
        let name = if name.is_empty() { label.text()? } else { name };
        let common = collector.start_body(&name, is_static.flag(false)?);
        let filter = collector.filter(filter, matter::KEYS)?;
        for fixture in fixtures.elements() {
            let [label, circle, polygons] = fixture.get(["label", "circle", "vertices"]);
            let has_polygons = polygons.is_array() && polygons.elements().all(Json::is_array);
            let lack = "a fixture needs a `circle`, or a list of polygons as its `vertices`";
            fixture.expect(circle.is_object() || has_polygons, lack)?;
            for _ in 0..shapes(circle, polygons) {
                collector.push_fixture(label, common, filter)?;
            }
        }
    }
    Ok(())
}

fn shapes(circle: Json, polygons: Json) -> usize {
    match polygons.is_array() && !circle.is_object() {
        true => polygons.elements().count(),
        false => 1,
    }
}
