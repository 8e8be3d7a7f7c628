//! PhysicsEditor's exports: each body's name, with its fixtures. Each circle and polygon is a shape.

use anyhow::{Result, ensure};
use pairsieve::Engine;

use super::collector::Collector;
use super::{Format, matter};
use crate::input::json::{Document, Json, Member};

/// For p2.js and Box2D, where each fixture has a filter.
pub const FORMAT: Format = Format {
    name: "a PhysicsEditor export",
    engine: |_| None,
    recognises: |root| {
        root.members()
            .flat_map(|(_, body)| body.elements())
            .any(|fixture| {
                let [filter, outlines @ ..] =
                    fixture.get(["filter", "polygons", "circle", "shape"]);
                filter.is_object()
                    && outlines
                        .iter()
                        .any(|outline| outline.is_array() || outline.is_object())
            })
    },
    read,
};

/// For Matter.js, where the parts of a body share its filter.
pub const FOR_MATTER: Format = Format {
    name: "a PhysicsEditor export",
    engine: |_| Some(Engine::Matter),
    recognises: |root| {
        bodies(root).any(|(_, body)| {
            let [kind, filter, fixtures] = body.get(["type", "collisionFilter", "fixtures"]);
            fixtures.is_array() && (filter.is_object() || kind.0 == "\"fromPhysicsEditor\"")
        })
    },
    read: read_for_matter,
};

/// All but the editor's signature, which is a string.
fn bodies(root: Json<'_>) -> impl Iterator<Item = Member<'_>> {
    let named = root
        .members()
        .filter(|(_, value)| !value.0.starts_with('"'));
    named.chain(root.elements().map(|body| ("".into(), body)))
}

fn read_for_matter(document: &Document, root: Json, collector: &mut Collector) -> Result<()> {
    for (name, body) in bodies(root) {
        let [label, is_static, filter, fixtures] =
            body.get(["label", "isStatic", "collisionFilter", "fixtures"]);
        let line = document.line(body);
        ensure!(
            fixtures.is_array(),
            "line {line}: a body needs a list of `fixtures`"
        );
        let name = if name.is_empty() { label.text()? } else { name };
        let common = collector.start_body(&name, document.flag(is_static, false)?);
        for fixture in fixtures.elements() {
            let [label, circle, polygons] = fixture.get(["label", "circle", "vertices"]);
            let line = document.line(fixture);
            ensure!(
                circle.is_object()
                    || polygons.is_array() && polygons.elements().all(Json::is_array),
                "line {line}: a fixture needs a `circle`, or a list of polygons as its `vertices`"
            );
            let shapes = if circle.is_object() {
                1
            } else {
                polygons.elements().count()
            };
            for _ in 0..shapes {
                collector.push_fixture(line, &label.text()?, common, filter, matter::KEYS)?;
            }
        }
    }
    Ok(())
}

fn read(document: &Document, root: Json, collector: &mut Collector) -> Result<()> {
    let is_p2 = collector.file.rule.engine() == Some(Engine::P2);
    for (name, body) in bodies(root) {
        let (line, common) = (document.line(body), collector.start_body(&name, false));
        ensure!(
            body.is_array(),
            "line {line}: a body needs a list of fixtures"
        );
        for fixture in body.elements() {
            let [key, filter, circle, polygons] =
                fixture.get(["fixtureKey", "filter", "circle", "polygons"]);
            let line = document.line(fixture);
            ensure!(filter.is_object(), "line {line}: a fixture has no `filter`");
            let has_group = filter.get(["group"])[0].0 != "null";
            ensure!(
                is_p2 || !has_group,
                "line {line}: in an export for p2.js, `group` is only a label; use --engine p2"
            );
            let shapes = if polygons.is_array() && !circle.is_object() {
                polygons.elements().count()
            } else {
                1
            };
            for _ in 0..shapes {
                collector.push_fixture(
                    line,
                    &key.text()?,
                    common,
                    filter,
                    ["categoryBits", "maskBits", "groupIndex"],
                )?;
            }
        }
    }
    Ok(())
}
