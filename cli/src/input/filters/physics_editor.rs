//! PhysicsEditor's exports for p2.js and Box2D: each body's name, with its list of fixtures.

use anyhow::{Result, ensure};
use pairsieve::Engine;

use super::Format;
use super::collector::Collector;
use crate::input::json::{Document, Json};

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

fn read(document: &Document, root: Json, collector: &mut Collector) -> Result<()> {
    let is_p2 = collector.file.rule.engine() == Some(Engine::P2);
    for (name, body) in root
        .members()
        .filter(|(_, value)| !value.0.starts_with('"'))
    {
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
