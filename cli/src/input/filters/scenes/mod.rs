//! JSON that an engine, an editor or `pairsieve layers` saved.

mod matter;
mod physics_editor;
mod planck;
mod rube;

use anyhow::{Result, anyhow};
use pairsieve::{Engine, GroupTest, MaskTest, Rule, Shape};

use super::collector::Collector;
use crate::input::json::Json;

type Reader = fn(Json, &mut Collector) -> Result<()>;

/// Reads `root` with the rule of its own engine, if it is such a file.
pub fn read(root: Json, collector: &mut Collector) -> Option<Result<()>> {
    let [version, engine, layers] = root.get(["version", "engine", "layers"]);
    let (engine, read): (_, Reader) = match root {
        _ if matter::recognises(root) => (Some(Engine::Matter), matter::read),
        _ if planck::recognises(root) => (Some(Engine::Planck), planck::read),
        _ if rube::recognises(root) => (Some(Engine::Box2d2), rube::read),
        _ if physics_editor::recognises(root) => (None, physics_editor::read),
        _ if physics_editor::is_for_matter(root) => {
            (Some(Engine::Matter), physics_editor::read_for_matter)
        }
        _ if version.raw == "1" && layers.is_array() => {
            (engine.raw.trim_matches('"').parse().ok(), read_layers)
        }
        _ => return None,
    };
    if let Some(own) = engine.map(Rule::from) {
        collector.default = own.default_filter();
        if collector.file.fields.engine.is_none() {
            collector.file.rule = own;
        } else if !decide_alike(&own, &collector.file.rule) {
            return Some(Err(anyhow!("this is saved for {own}; leave out --engine")));
        }
    }
    Some(read(root, collector))
}

/// What `pairsieve layers --format json` prints: a shape for each layer.
fn read_layers(root: Json, collector: &mut Collector) -> Result<()> {
    root.get(["layers"])[0].elements().try_for_each(|layer| {
        let [name, mask] = layer.get(["name", "mask_hex"]);
        layer.expect(!mask.is_null(), "the layer has no `mask_hex`")?;
        let filter = collector.filter(layer, ["category_hex", "mask_hex", "group"])?;
        collector.push_fixture(name, Shape::default(), filter)
    })
}

/// Whether `used` gives the verdicts of `suggested` on any whole filters written for the latter.
pub fn decide_alike(suggested: &Rule, used: &Rule) -> bool {
    let masks = |rule: &Rule| match rule.mask_test() {
        MaskTest::ByMode => MaskTest::And,
        test => test,
    };
    masks(suggested) == masks(used)
        && [GroupTest::None, used.group_test()].contains(&suggested.group_test())
}
