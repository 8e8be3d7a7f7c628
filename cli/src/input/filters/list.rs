//! JSON with one element for each shape, whose fields may have any engine's names.

use anyhow::{Context, Result, bail, ensure};
use pairsieve::Shape;

use super::Format;
use super::collector::Collector;
use super::fields::Fields;
use super::spelling::Field;
use crate::input::bare;
use crate::input::json::{Document, Json, Member};
use crate::message::{listed, shown};

const EXPECTED: &str = "expected an array of filters, as in [{\"category\": 1, \"mask\": 6}]";

/// What `pairsieve layers --format json` prints: a shape for each layer.
pub const PRINTED_LAYERS: Format = Format {
    name: "a list of layers",
    engine: |root| root.get(["engine"])[0].text().ok()?.parse().ok(),
    recognises: |root| matches!(root.get(["version", "layers"]), [Json("1"), layers] if layers.is_array()),
    read: |document, root, collector| {
        root.get(["layers"])[0].elements().try_for_each(|layer| {
            let (line, name) = (document.line(layer), layer.get(["name"])[0].text()?);
            ensure!(
                layer.get(["mask_hex"])[0].0 != "null",
                "line {line}: the layer has no `mask_hex`"
            );
            collector.push_fixture(
                line,
                &name,
                Shape::default(),
                layer,
                ["category_hex", "mask_hex", "group"],
            )
        })
    },
};

/// Reads an array, or an object of named shapes.
pub fn read(
    document: &Document,
    root: Json,
    fields: &mut Fields,
    collector: &mut Collector,
) -> Result<()> {
    let named = root
        .members()
        .filter(|(_, value)| !value.0.starts_with('"'));
    for (key, shape) in root.elements().map(|shape| ("".into(), shape)).chain(named) {
        // A plain filter will not do: it could be an object of defaults, and shift every index.
        if root.is_object() && !shape.members().any(|member| is_holder(&member)) {
            let is_column = shape.is_object() && Field::named(&key).is_some();
            let hint = if is_column {
                "; from pandas, save with orient=\"records\""
            } else {
                ""
            };
            bail!(
                "{EXPECTED}, or a saved scene, but found an object with the key {}{hint}",
                shown(&key)
            );
        }
        let line = document.line(shape);
        let added = add_shape(&key, shape, line, fields, collector);
        added.with_context(|| collector.place(line))?;
    }
    ensure!(
        root.is_array() || collector.next_index() > 0,
        "{EXPECTED}, but found an object"
    );
    Ok(())
}

fn add_shape(
    key: &str,
    shape: Json,
    line: u64,
    fields: &mut Fields,
    collector: &mut Collector,
) -> Result<()> {
    ensure!(
        shape.is_object(),
        "{EXPECTED}, but an element is {}",
        shown(shape.0)
    );
    let members = flatten(shape, fields)?;
    let names = Vec::from_iter(members.iter().map(|(name, _)| &**name));
    let mut values = vec![(Field::Label, "name", key.into())];
    for (field, (name, value)) in fields.assign(&names)?.into_iter().zip(&members) {
        if let Some(field) = field {
            values.push((field, name, value.text().with_context(|| name.to_string())?));
        } else if let Some(key) = fields.key(name) {
            key.set(collector.next_index(), &value.text().unwrap_or_default());
        }
    }
    let cells = values
        .iter()
        .map(|(field, name, text)| (*field, *name, &**text));
    collector.push(line, Shape::default(), cells)
}

/// An object's members, with those of the object that holds its filter in that object's place.
fn flatten<'a>(object: Json<'a>, fields: &mut Fields) -> Result<Vec<Member<'a>>> {
    let is_given = |member: &Member| member.1.0 != "null" || !bare(&member.0).ends_with("filter");
    let (objects, mut members): (Vec<_>, Vec<_>) = object
        .members()
        .filter(is_given)
        .partition(|(_, value)| value.is_object());
    let mut holders = Vec::from_iter(objects.iter().filter(|member| is_holder(member)));
    if holders.is_empty()
        && !members
            .iter()
            .any(|(key, _)| fields.meaning(key).field().is_some_and(Field::is_of_filter))
    {
        holders.extend(objects.iter().filter(|(_, value)| has_filter(*value)));
        let list = members
            .iter()
            .find(|(_, list)| list.elements().any(has_filter));
        if let Some((key, _)) = list.filter(|_| holders.is_empty()) {
            bail!(
                "only {} holds filters; give each shape an element of its own",
                shown(key)
            );
        }
    }
    if let [(first, _), (second, _), ..] = holders[..] {
        bail!(
            "both {} and {} hold a filter; keep one",
            shown(first),
            shown(second)
        );
    }
    let names = || members.iter().chain(&objects).map(|(name, _)| name);
    let is_known = names().count() == 0
        || !holders.is_empty()
        || names().any(|name| fields.meaning(name).field().is_some());
    if !is_known {
        fields.assign(&Vec::from_iter(names().map(|name| &**name)))?;
        bail!(
            "no field such as `category`, `mask` or `group` was found, only {}",
            listed(names())
        );
    }
    for (key, value) in &objects {
        if holders.first().is_some_and(|(holder, _)| holder == key) {
            members.extend(flatten(*value, fields)?);
        } else {
            ensure!(
                fields.meaning(key).field().is_none(),
                "{} is an object, not one value",
                shown(key)
            );
        }
    }
    Ok(members)
}

/// Whether the member is an object under a key where engines keep a filter, such as `collisionFilter`.
fn is_holder((key, value): &Member) -> bool {
    let is_usual = |key: String| {
        key.ends_with("filter")
            || ["filterdata", "collisiongroups", "collisionlayers"].contains(&&*key)
    };
    value.is_object() && is_usual(bare(key))
}

fn has_filter(object: Json) -> bool {
    object
        .members()
        .any(|(key, _)| Field::named(&key).is_some_and(Field::is_of_filter))
}
