//! A Box2D scene as the R.U.B.E. editor exports it.

use anyhow::{Context, Result, bail, ensure};
use pairsieve::Engine;

use super::Format;
use super::collector::Collector;
use crate::input::json::{Document, Json};
use crate::input::number;
use crate::message::shown;

const KEYS: [&str; 3] = [
    "filter-categoryBits",
    "filter-maskBits",
    "filter-groupIndex",
];

pub const FORMAT: Format = Format {
    name: "a saved scene",
    engine: |_| Some(Engine::Box2d2),
    recognises: |root| {
        let [bodies, gravity, project] = root.get(["body", "gravity", "metaworld"]);
        project.is_object()
            || bodies.is_array() && (gravity.0 != "null" || bodies.0.contains("\"fixture\""))
    },
    read,
};

fn read(document: &Document, root: Json, collector: &mut Collector) -> Result<()> {
    let [bodies, joints] = root.get(["body", "joint"]);
    ensure!(
        bodies.is_array(),
        "this is a R.U.B.E. project, which is not read; export the scene as JSON"
    );
    for body in bodies.elements() {
        let [name, kind, active, fixtures] = body.get(["name", "type", "active", "fixture"]);
        let is_static = match (number::whole(kind.0), kind.0) {
            (Ok(2), _) => false,
            (Ok(0 | 1), _) | (_, "null") if body.is_object() => true,
            _ => bail!(
                "line {}: a body needs `type` 0, 1 or 2, not {}",
                document.line(body),
                shown(kind.0)
            ),
        };
        let (common, first) = (
            collector.start_body(&name.text()?, is_static),
            collector.next_index(),
        );
        for fixture in fixtures.elements() {
            let (line, [name]) = (document.line(fixture), fixture.get(["name"]));
            ensure!(
                fixture.is_object(),
                "line {line}: {} is no fixture",
                shown(fixture.0)
            );
            collector.push_fixture(line, &name.text()?, common, fixture, KEYS)?;
        }
        if !document.flag(active, true)? {
            collector
                .file
                .inactive
                .extend(first..collector.file.shapes.len());
        }
    }
    let known = 0..collector.file.bodies.names.len() as i64;
    for joint in joints.elements() {
        let [a, b, collide] = joint.get(["bodyA", "bodyB", "collideConnected"]);
        let missing = |id: Json| {
            format!(
                "line {}: the joint's body {} is not in the scene",
                document.line(joint),
                shown(id.0)
            )
        };
        let id = |id: Json| {
            id.0.parse()
                .ok()
                .filter(|id| known.contains(id))
                .with_context(|| missing(id))
        };
        if !document.flag(collide, false)? {
            collector.file.joints.push([id(a)?, id(b)?]);
        }
    }
    Ok(())
}
