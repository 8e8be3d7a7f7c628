//! JSON whose values stay text, so that integers keep every digit and keys their order and repeats.

use std::borrow::Cow;
use std::cell::Cell;

use anyhow::{Context, Result, bail, ensure};
use serde_json::Deserializer;
use serde_json::value::RawValue;

use crate::message::shown;
use crate::nesting;

/// The deepest nesting of arrays and objects.
const MAX_NESTING: usize = 64;

/// A valid JSON text.
pub struct Document<'a> {
    text: &'a str,
    /// The offset and the line that were last asked for.
    cursor: Cell<(usize, u64)>,
}

/// One value of a document.
#[derive(Clone, Copy)]
pub struct Json<'a>(pub &'a str);

pub type Member<'a> = (Cow<'a, str>, Json<'a>);

pub const NULL: Json = Json("null");

/// A string, borrowed unless it has escapes.
#[derive(serde::Deserialize)]
struct Text<'a>(#[serde(borrow)] Cow<'a, str>);

impl<'a> Document<'a> {
    pub fn parse(text: &'a str) -> Result<(Self, Json<'a>)> {
        let cursor = Cell::new((0, 1));
        let document = Self { text, cursor };
        if let Some(offset) = nesting::first_too_deep(text, b"\"", MAX_NESTING) {
            let line = document.line(Json(&text[offset..]));
            bail!("line {line}: nested deeper than the limit of {MAX_NESTING}");
        }
        let root: &RawValue = serde_json::from_str(text).context("not valid JSON")?;
        Ok((document, Json(root.get())))
    }

    /// The line on which `value`, a part of this document, starts.
    pub fn line(&self, value: Json) -> u64 {
        let offset = value.0.as_ptr().addr() - self.text.as_ptr().addr();
        let (last, line) = self.cursor.get();
        let between = &self.text.as_bytes()[last.min(offset)..last.max(offset)];
        let ends = memchr::memchr_iter(b'\n', between).count() as u64;
        let line = if offset < last {
            line - ends
        } else {
            line + ends
        };
        self.cursor.set((offset, line));
        line
    }

    /// `true` or `false`, or `default` for `null`.
    pub fn flag(&self, value: Json, default: bool) -> Result<bool> {
        match value.0 {
            "null" => Ok(default),
            text => super::number::flag(text).with_context(|| format!("line {}", self.line(value))),
        }
    }
}

impl<'a> Json<'a> {
    pub fn is_object(self) -> bool {
        self.0.starts_with('{')
    }

    pub fn is_array(self) -> bool {
        self.0.starts_with('[')
    }

    /// None, unless this is an array.
    pub fn elements(self) -> impl Iterator<Item = Self> {
        self.children('[')
    }

    /// None, unless this is an object.
    pub fn members(self) -> impl Iterator<Item = Member<'a>> {
        let mut children = self.children('{');
        let key = |key: Self| key.text().unwrap_or(key.0.into());
        std::iter::from_fn(move || Some((key(children.next()?), children.next()?)))
    }

    /// The members under `keys`, or `null` for each that is absent.
    pub fn get<const N: usize>(self, keys: [&str; N]) -> [Self; N] {
        let mut values = [NULL; N];
        for (key, value) in self.members() {
            if let Some(place) = keys.iter().position(|wanted| *wanted == key) {
                values[place] = value;
            }
        }
        values
    }

    /// The value as the text of a cell. `null` is an empty one.
    pub fn text(self) -> Result<Cow<'a, str>> {
        ensure!(
            !self.is_array(),
            "{} is a list, not one value",
            shown(self.0)
        );
        Ok(match self.0 {
            "null" => "".into(),
            text if text.starts_with('"') => serde_json::from_str::<Text>(text)?.0,
            // Unlike in a table, a point in a JSON number never separates thousands.
            text => text.strip_suffix(".000").unwrap_or(text).into(),
        })
    }

    /// Parses one child at a time, so that a long array takes no memory.
    fn children(self, bracket: char) -> impl Iterator<Item = Self> {
        let mut rest = self.0.strip_prefix(bracket).unwrap_or_default();
        std::iter::from_fn(move || {
            let mut values = Deserializer::from_str(rest).into_iter::<&RawValue>();
            let value = values.next()?.ok()?;
            rest = rest[values.byte_offset()..].trim_start().get(1..)?;
            Some(Self(value.get()))
        })
    }
}
