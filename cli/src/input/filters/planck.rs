//! A planck.js world from its `Serializer`: one flat array, whose elements refer to each other by position.

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail, ensure};
use pairsieve::Engine;

use super::Format;
use super::collector::Collector;
use crate::input::json::{Document, Json};
use crate::input::number;
use crate::message::shown;

const KEYS: [&str; 3] = ["filterCategoryBits", "filterMaskBits", "filterGroupIndex"];

pub const FORMAT: Format = Format {
    name: "a saved scene",
    engine: |_| Some(Engine::Planck),
    recognises: |root| {
        root.elements().take(1).any(|world| {
            world
                .get(["bodies", "joints"])
                .iter()
                .all(|list| list.is_array())
        })
    },
    read,
};

fn read(document: &Document, root: Json, collector: &mut Collector) -> Result<()> {
    let elements = Vec::from_iter(root.elements());
    let at = |value| format!("line {}", document.line(value));
    // The position that a member of `owner` refers to.
    let follow = |reference: Json, owner| {
        let position = number::whole(reference.get(["refIndex"])[0].0).ok();
        let position = position.and_then(|position| position.try_into().ok());
        let position = position.filter(|&position: &usize| {
            elements
                .get(position)
                .is_some_and(|found| found.is_object())
        });
        position
            .with_context(|| format!("{}: {} refers to no element", at(owner), shown(reference.0)))
    };
    let [bodies, joints] = elements[0].get(["bodies", "joints"]);
    let (mut ids, mut fixtures) = (BTreeMap::new(), BTreeMap::new());
    for reference in bodies.elements() {
        let position = follow(reference, elements[0])?;
        let body = elements[position];
        let [kind, own] = body.get(["type", "fixtures"]);
        let is_static = match kind.0 {
            "\"dynamic\"" => false,
            "\"static\"" | "\"kinematic\"" | "null" => true,
            kind => bail!("{}: {} is no type of body", at(body), shown(kind)),
        };
        let common = collector.start_body(&name(body)?, is_static);
        ids.insert(position, common.body);
        for reference in own.elements() {
            let is_new = fixtures.insert(follow(reference, body)?, common).is_none();
            ensure!(is_new, "{}: a fixture is listed twice", at(body));
        }
    }
    for (position, body) in fixtures {
        let fixture = elements[position];
        ensure!(
            fixture.get(["shape"])[0].is_object(),
            "{}: element {position} is no fixture",
            at(fixture)
        );
        collector.push_fixture(document.line(fixture), &name(fixture)?, body, fixture, KEYS)?;
    }
    for reference in joints.elements() {
        let joint = elements[follow(reference, elements[0])?];
        let [a, b, collide] = joint.get(["bodyA", "bodyB", "collideConnected"]);
        let id = |body| {
            ids.get(&follow(body, joint)?)
                .copied()
                .with_context(|| format!("{}: the joint refers to no body", at(joint)))
        };
        if !document.flag(collide, false)? {
            collector.file.joints.push([id(a)?, id(b)?]);
        }
    }
    Ok(())
}

/// planck.js has no names, but people keep one in `userData`.
fn name(element: Json) -> Result<String> {
    let [data] = element.get(["userData"]);
    let places = [data]
        .into_iter()
        .chain(data.get(["name", "label"]))
        .chain(element.get(["name"]));
    let name = places.into_iter().find(|name| name.0.starts_with('"'));
    Ok(name.map(Json::text).transpose()?.unwrap_or_default().into())
}
