//! JSON with one element for each shape, whose fields may have any engine's names.

use anyhow::{Context, Result, bail, ensure};

use super::collector::Collector;
use super::fields::{Fields, NO_FIELD};
use super::spelling::Field;
use crate::input::bare;
use crate::input::json::{Json, Member};
use crate::message::{listed, shown};

const EXPECTED: &str = "expected an array of filters, as in [{\"category\": 1, \"mask\": 6}]";

/// Reads an array, or an object of named shapes.
pub fn read(root: Json, collector: &mut Collector) -> Result<()> {
    for (key, shape) in root.items() {
        // A plain filter will not do: it could be an object of defaults, and shift every index.
        ensure!(
            root.is_array() || shape.members().any(|member| is_holder(&member)),
            "{EXPECTED}, which pandas saves with orient=\"records\", or a saved scene, but found an object with the key {}",
            shown(&key)
        );
        add_shape(&key, shape, collector).with_context(|| collector.place(shape.line))?;
    }
    let is_list = root.is_array() || collector.next_index() > 0;
    ensure!(is_list, "{EXPECTED}, but found an object");
    Ok(())
}

fn add_shape(key: &str, shape: Json, collector: &mut Collector) -> Result<()> {
    if !shape.is_object() {
        bail!("{EXPECTED}, but an element is {}", shown(shape.raw));
    }
    let members = flatten(shape, &mut collector.file.fields)?;
    let names = Vec::from_iter(members.iter().map(|(name, _)| &**name));
    let mut values = vec![(Field::Label, "name", key.into())];
    let assigned = collector.file.fields.assign(&names)?;
    for (field, (name, value)) in assigned.into_iter().zip(&members) {
        match (field, value.text()) {
            (Some(field), text) => {
                values.push((field, name, text.with_context(|| name.to_string())?))
            }
            (None, text) => collector.note_id(name, &text.unwrap_or_default()),
        }
    }
    let cells = values
        .iter()
        .map(|(field, name, text)| (*field, *name, &**text));
    collector.push(shape.line, cells)
}

/// An object's members, with those of the object that holds its filter in that object's place.
fn flatten<'a>(object: Json<'a>, fields: &mut Fields) -> Result<Vec<Member<'a>>> {
    let is_given = |(key, value): &Member| !value.is_null() || !bare(key).ends_with("filter");
    let members = object.members().filter(is_given);
    let (objects, mut members): (Vec<_>, Vec<_>) = members.partition(|member| member.1.is_object());
    let own = Vec::from_iter(
        members
            .iter()
            .flat_map(|member| fields.meaning(&member.0).field()),
    );
    let mut holders = Vec::from_iter(objects.iter().filter(|member| is_holder(member)));
    if holders.is_empty() && !own.iter().any(|field| field.is_of_filter()) {
        holders.extend(objects.iter().filter(|(_, value)| has_filter(*value)));
        let list = members
            .iter()
            .find(|list| list.1.elements().any(has_filter));
        if let Some(key) = list
            .filter(|_| holders.is_empty())
            .map(|list| shown(&list.0))
        {
            bail!("only {key} holds filters; give each shape an element of its own");
        }
    }
    for (key, _) in &objects {
        let is_sound = holders.first().is_some_and(|holder| holder.0 == *key)
            || fields.meaning(key).field().is_none();
        ensure!(is_sound, "{} is an object, not one value", shown(key));
    }
    let names = Vec::from_iter(members.iter().chain(&objects).map(|(name, _)| &**name));
    match holders[..] {
        [] if own.is_empty() && !names.is_empty() => {
            fields.assign(&names)?;
            bail!("{NO_FIELD}, only {}", listed(names));
        }
        [] => {}
        [(_, holder)] => members.extend(flatten(*holder, fields)?),
        [(a, _), (b, _), ..] => bail!("both {} and {} hold a filter", shown(a), shown(b)),
    }
    Ok(members)
}

/// Whether the member is an object under a key where engines keep a filter, such as `collisionFilter`.
fn is_holder((key, value): &Member) -> bool {
    let usual = ["filterdata", "collisiongroups", "collisionlayers"];
    value.is_object() && (bare(key).ends_with("filter") || usual.contains(&&*bare(key)))
}

fn has_filter(object: Json) -> bool {
    let mut fields = object.members().flat_map(|(key, _)| Field::named(&key));
    fields.any(Field::is_of_filter)
}
