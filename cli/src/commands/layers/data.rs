//! The layers for other programs to read.

use pairsieve::Engine;
use serde_json::Value;

use super::Masks;
use crate::{escape, message};

/// Fields are in hex, which a spreadsheet leaves alone where it would round a long decimal.
pub fn csv(masks: &Masks) -> String {
    // Under an engine's own names, a reader refuses to give the masks the verdicts of another rule.
    let engine = masks.rule.engine().filter(|_| masks.are_one_way());
    let fields = match engine {
        Some(Engine::MuJoCo) => "contype,conaffinity",
        Some(Engine::Ode) => "category_bits,collide_bits",
        Some(Engine::PyBullet) => "collisionFilterGroup,collisionFilterMask",
        _ => "category,mask",
    };
    if let Some(engine) = engine {
        message::note(format_args!(
            "note: the masks are one-way, so read this file with --engine {engine}"
        ));
    }
    let mut text = format!("name,{fields}\n");
    for (name, filter) in masks.iter() {
        let name = escape::csv(name);
        text += &format!("{name},{:#x},{:#x}\n", filter.category, filter.mask);
    }
    text
}

/// Each field is also a string, for readers that hold every number as a float.
pub fn json(masks: &Masks) -> String {
    let names: Vec<String> = masks
        .layers
        .names()
        .iter()
        .map(|name| json_string(name))
        .collect();
    let engine = Value::from(masks.rule.engine().map(|engine| engine.name()));
    let mut text = format!("{{\n  \"version\": 1,\n  \"engine\": {engine},\n  \"layers\": [");
    for (layer, filter) in (0..).zip(&masks.filters) {
        let collides = |(other, name)| masks.layers.matrix().collides(layer, other).then_some(name);
        let partners: Vec<&str> = (0..)
            .zip(names.iter().map(String::as_str))
            .filter_map(collides)
            .collect();
        text += if layer == 0 { "\n    " } else { ",\n    " };
        text += &format!(
            r#"{{"name": {}, "category": {}, "mask": {}, "category_hex": "{:#x}", "mask_hex": "{:#x}", "collides_with": [{}]}}"#,
            names[layer as usize],
            masks.decimal(filter.category),
            masks.decimal(filter.mask),
            filter.category,
            filter.mask,
            partners.join(", "),
        );
    }
    text + "\n  ]\n}\n"
}

/// In ASCII, so that no name can steer the terminal that shows it.
fn json_string(name: &str) -> String {
    let spell = |unit: u16| match u8::try_from(unit) {
        Ok(byte @ ..0x7f) => char::from(byte).to_string(),
        _ => format!("\\u{unit:04x}"),
    };
    Value::from(name)
        .to_string()
        .encode_utf16()
        .map(spell)
        .collect()
}
