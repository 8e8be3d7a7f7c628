//! A planck.js world from its `Serializer`: one flat array, whose elements refer to each other by position.

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail};

use crate::input::filters::collector::Collector;
use crate::input::json::Json;
use crate::input::number;
use crate::message::shown;

const KEYS: [&str; 3] = ["filterCategoryBits", "filterMaskBits", "filterGroupIndex"];

pub fn recognises(root: Json) -> bool {
    let is_world = |world: Json| world.get(["bodies", "joints"]).map(Json::is_array) == [true; 2];
    root.elements().next().is_some_and(is_world)
}

pub fn read(root: Json, collector: &mut Collector) -> Result<()> {
    let elements = Vec::from_iter(root.elements());
    let follow = |reference @ Json { raw, line }: Json| {
        let position = number::whole(reference.get(["refIndex"])[0].raw).ok();
        let position = position.and_then(|position| usize::try_from(position).ok());
        let found = position.filter(|&at| elements.get(at).is_some_and(|one| one.is_object()));
        found.with_context(|| format!("line {line}: {} refers to no element", shown(raw)))
    };
    let [bodies, joints] = elements[0].get(["bodies", "joints"]);
    let (mut ids, mut fixtures) = (BTreeMap::new(), BTreeMap::new());
    for reference in bodies.elements() {
        let body = elements[follow(reference)?];
        let [kind, own] = body.get(["type", "fixtures"]);
        let is_static = match kind.raw {
            "\"dynamic\"" => false,
            "\"static\"" | "\"kinematic\"" | "null" => true,
            raw => bail!("line {}: {} is no type of body", kind.line, shown(raw)),
        };
        let common = collector.start_body(&name(body).text()?, is_static);
        ids.insert(follow(reference)?, common.body);
        for reference in own.elements() {
            let is_new = fixtures.insert(follow(reference)?, common).is_none();
            reference.expect(is_new, "a fixture is listed twice")?;
        }
    }
    for (position, body) in fixtures {
        let fixture = elements[position];
        let has_shape = fixture.get(["shape"])[0].is_object();
        fixture.expect(has_shape, &format!("element {position} is no fixture"))?;
        let filter = collector.filter(fixture, KEYS)?;
        collector.push_fixture(name(fixture), body, filter)?;
    }
    for reference in joints.elements() {
        let [a, b, collide] =
            elements[follow(reference)?].get(["bodyA", "bodyB", "collideConnected"]);
        let id = |body: Json| {
            let id = ids.get(&follow(body)?).copied();
            id.with_context(|| format!("line {}: the joint refers to no body", body.line))
        };
        if !collide.flag(false)? {
            collector.file.joints.push([id(a)?, id(b)?]);
        }
    }
    Ok(())
}

/// planck.js has no names, but people keep one in `userData`.
fn name(element: Json) -> Json {
    let [data, own] = element.get(["userData", "name"]);
    let [name, label] = data.get(["name", "label"]);
    let found = [data, name, label, own]
        .into_iter()
        .find(|one| one.is_string());
    let (raw, line) = ("null", element.line);
    found.unwrap_or(Json { raw, line })
}
