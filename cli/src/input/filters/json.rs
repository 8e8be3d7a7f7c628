//! Filters as JSON. Values stay text until [`number`](crate::input::number) reads them exactly.

use std::borrow::Cow;
use std::fmt;

use anyhow::{Context, Result, bail, ensure};
use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

use super::collector::{Cell, Collector};
use super::fields::Fields;
use super::spelling::Field;
use crate::input::bare;
use crate::message::shown;
use crate::nesting;

/// The deepest nesting of arrays and objects.
const MAX_NESTING: usize = 64;

const EXPECTED: &str = "expected an array of filters, as in [{\"category\": 1, \"mask\": 6}]";

type Member<'a> = (Text<'a>, &'a RawValue);

/// A shape, with its key if it has one.
type Element<'a> = (Option<Box<str>>, &'a RawValue);

pub fn read(text: &str, fields: &mut Fields, collector: &mut Collector) -> Result<()> {
    let mut lines = LineCounter {
        text,
        offset: 0,
        line: 1,
    };
    if let Some(offset) = nesting::first_too_deep(text, b"\"", MAX_NESTING) {
        bail!(
            "line {}: nested deeper than the limit of {MAX_NESTING}",
            lines.at(offset)
        );
    }
    for (key, shape) in shapes(text)? {
        let line = lines.at(shape.get().as_ptr().addr() - text.as_ptr().addr());
        let added = add_shape(key.as_deref(), shape, line, fields, collector);
        added.with_context(|| collector.place(line))?;
    }
    Ok(())
}

/// The elements of an array, or the named shapes of an object such as PhysicsEditor exports.
fn shapes(text: &str) -> Result<Vec<Element<'_>>> {
    if text.trim_start().starts_with('[') {
        let elements: Vec<&RawValue> = serde_json::from_str(text).context("not valid JSON")?;
        return Ok(elements
            .into_iter()
            .map(|element| (None, element))
            .collect());
    }
    let Object(members) =
        serde_json::from_str(text).context("not valid JSON, or not one array of filters")?;
    let mut shapes = Vec::new();
    for (Text(key), value) in members
        .into_iter()
        .filter(|(_, value)| !value.get().starts_with('"'))
    {
        // A plain filter will not do: it could be an object of defaults, and shift every index.
        let is_shape = is_object(value)
            && object(value)?
                .iter()
                .any(|member| is_object(member.1) && is_holder(member));
        let is_column = is_object(value) && Field::named(&key).is_some();
        let hint = match is_column {
            true => "; from pandas, save with orient=\"records\"",
            false => "",
        };
        ensure!(
            is_shape,
            "{EXPECTED}, but found an object with the key {}{hint}",
            shown(&key)
        );
        shapes.push((Some(key.into()), value));
    }
    ensure!(!shapes.is_empty(), "{EXPECTED}, but found an object");
    Ok(shapes)
}

fn add_shape(
    key: Option<&str>,
    shape: &RawValue,
    line: u64,
    fields: &mut Fields,
    collector: &mut Collector,
) -> Result<()> {
    ensure!(
        is_object(shape),
        "{EXPECTED}, but an element is {}",
        shown(shape.get())
    );
    let members = flatten(object(shape)?, fields)?;
    let names: Vec<_> = members.iter().map(|(Text(name), _)| &**name).collect();
    let mut values = Vec::from_iter(key.map(|key| (Field::Label, "name", Cow::from(key))));
    for (field, (Text(name), value)) in fields.assign(&names)?.into_iter().zip(&members) {
        if let Some(field) = field {
            values.push((
                field,
                name,
                scalar(value).with_context(|| name.to_string())?,
            ));
        }
    }
    collector.push(
        line,
        values.iter().map(|(field, name, text)| Cell {
            field: *field,
            name,
            text: text.trim(),
        }),
    )
}

/// A shape's members, with those of the object that holds its filter in that object's place.
fn flatten<'a>(members: Vec<Member<'a>>, fields: &mut Fields) -> Result<Vec<Member<'a>>> {
    if !members.iter().any(|(_, value)| is_object(value)) {
        return Ok(members);
    }
    let (objects, mut members): (Vec<_>, Vec<_>) =
        members.into_iter().partition(|(_, value)| is_object(value));
    let mut holders: Vec<_> = objects.iter().filter(|member| is_holder(member)).collect();
    if holders.is_empty() && !has_filter_field(&members) {
        let holds_filter =
            |(_, value): &&Member| object(value).is_ok_and(|members| has_filter_field(&members));
        holders = objects.iter().filter(holds_filter).collect();
    }
    if let [(Text(first), _), (Text(second), _), ..] = holders[..] {
        bail!(
            "both {} and {} hold a filter; keep one",
            shown(first),
            shown(second)
        );
    }
    for (Text(key), value) in &objects {
        if holders
            .first()
            .is_some_and(|(Text(holder), _)| holder == key)
        {
            members.extend(flatten(object(value)?, fields)?);
        } else {
            fields.ignore(key)?;
        }
    }
    Ok(members)
}

/// Whether the key is one under which engines keep a filter, such as `collisionFilter`.
fn is_holder((Text(key), _): &Member) -> bool {
    let key = bare(key);
    key.ends_with("filter") || ["filterdata", "collisiongroups", "collisionlayers"].contains(&&*key)
}

fn has_filter_field(members: &[Member]) -> bool {
    members
        .iter()
        .any(|(Text(key), _)| Field::named(key).is_some_and(Field::is_of_filter))
}

fn is_object(value: &RawValue) -> bool {
    value.get().starts_with('{')
}

fn object(value: &RawValue) -> Result<Vec<Member<'_>>> {
    Ok(serde_json::from_str::<Object>(value.get())?.0)
}

/// A value as the text of a cell. `null` is an empty one.
fn scalar(value: &RawValue) -> Result<Cow<'_, str>> {
    Ok(match value.get() {
        "null" => "".into(),
        text if text.starts_with('"') => serde_json::from_str::<Text>(text)?.0,
        text if text.starts_with('[') => bail!("{} is a list, not one value", shown(text)),
        // Unlike in a table, a point in a JSON number never separates thousands.
        text => text.strip_suffix(".000").unwrap_or(text).into(),
    })
}

/// Finds the lines of offsets that are asked for in rising order.
struct LineCounter<'a> {
    text: &'a str,
    offset: usize,
    line: u64,
}

impl LineCounter<'_> {
    fn at(&mut self, offset: usize) -> u64 {
        self.line +=
            memchr::memchr_iter(b'\n', &self.text.as_bytes()[self.offset..offset]).count() as u64;
        self.offset = offset;
        self.line
    }
}

/// A string, borrowed unless it has escapes.
#[derive(serde::Deserialize)]
struct Text<'a>(#[serde(borrow)] Cow<'a, str>);

/// An object's members in order, repeats included, which a map would hide.
struct Object<'a>(Vec<Member<'a>>);

impl<'de> Deserialize<'de> for Object<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Object(Vec::new()))
    }
}

impl<'de> Visitor<'de> for Object<'de> {
    type Value = Self;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some(member) = map.next_entry()? {
            self.0.push(member);
        }
        Ok(self)
    }
}
