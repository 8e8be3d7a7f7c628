//! A Box2D scene as the R.U.B.E. editor exports it.

use anyhow::{Context, Result, ensure};

use crate::input::filters::collector::Collector;
use crate::input::json::Json;
use crate::input::number;
use crate::message::shown;

const KEYS: [&str; 3] = [
    "filter-categoryBits",
    "filter-maskBits",
    "filter-groupIndex",
];

pub fn recognises(root: Json) -> bool {
    let [bodies, gravity, project] = root.get(["body", "gravity", "metaworld"]);
    project.is_object()
        || bodies.is_array() && (!gravity.is_null() || bodies.raw.contains("\"fixture\""))
}

pub fn read(root: Json, collector: &mut Collector) -> Result<()> {
    let [bodies, joints] = root.get(["body", "joint"]);
    let advice = "this is a R.U.B.E. project, which is not read; export the scene as JSON";
    ensure!(bodies.is_array(), advice);
    for body in bodies.elements() {
        let [name, kind, active, fixtures] = body.get(["name", "type", "active", "fixture"]);
        let number = number::whole(kind.raw).ok();
        let is_known = matches!(number, Some(0..=2)) || kind.is_null() && body.is_object();
        kind.expect(is_known, "a body needs `type` 0, 1 or 2")?;
        let common = collector.start_body(&name.text()?, number != Some(2));
        for fixture in fixtures.elements() {
            fixture.expect(fixture.is_object(), "a fixture is no object")?;
            if !active.flag(true)? {
                collector.file.inactive.push(collector.next_index());
            }
            let filter = collector.filter(fixture, KEYS)?;
            collector.push_fixture(fixture.get(["name"])[0], common, filter)?;
        }
    }
    let known = 0..collector.file.bodies.names.len() as i64;
    let id = |Json { raw, line }| {
        let id = number::signed(raw).ok().filter(|id| known.contains(id));
        id.with_context(|| format!("line {line}: the body {} is not in the scene", shown(raw)))
    };
    for joint in joints.elements() {
        let [a, b, collide] = joint.get(["bodyA", "bodyB", "collideConnected"]);
        if !collide.flag(false)? {
            collector.file.joints.push([id(a)?, id(b)?]);
        }
    }
    Ok(())
}
