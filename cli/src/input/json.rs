//! JSON whose values stay text, so that integers keep every digit and keys their order and repeats.

use std::borrow::Cow;

use anyhow::{Context, Result, bail, ensure};
use serde_json::Deserializer;
use serde_json::value::RawValue;

use super::number;
use crate::message::shown;
use crate::nesting;

/// The deepest nesting of arrays and objects.
const MAX_NESTING: usize = 64;

/// One value of a valid document, and the line on which it starts.
#[derive(Clone, Copy)]
pub struct Json<'a> {
    pub raw: &'a str,
    pub line: u64,
}

pub type Member<'a> = (Cow<'a, str>, Json<'a>);

/// A string, borrowed unless it has escapes.
#[derive(serde::Deserialize)]
struct Text<'a>(#[serde(borrow)] Cow<'a, str>);

impl<'a> Json<'a> {
    pub fn parse(text: &'a str) -> Result<Self> {
        if let Some(offset) = nesting::first_too_deep(text, b"\"", MAX_NESTING) {
            let line = 1 + line_ends(&text[..offset]);
            bail!("line {line}: nested deeper than the limit of {MAX_NESTING}");
        }
        let root: &RawValue = serde_json::from_str(text).context("not valid JSON")?;
        let (raw, line) = (
            root.get(),
            1 + line_ends(text) - line_ends(text.trim_start()),
        );
        Ok(Self { raw, line })
    }

    /// Fails with `problem` at this value's line, unless `holds`.
    pub fn expect(self, holds: bool, problem: &str) -> Result<()> {
        ensure!(holds, "line {}: {problem}", self.line);
        Ok(())
    }

    pub fn is_null(self) -> bool {
        self.raw == "null"
    }

    pub fn is_string(self) -> bool {
        self.raw.starts_with('"')
    }

    pub fn is_object(self) -> bool {
        self.raw.starts_with('{')
    }

    pub fn is_array(self) -> bool {
        self.raw.starts_with('[')
    }

    /// None, unless this is an array.
    pub fn elements(self) -> impl Iterator<Item = Self> {
        self.children('[')
    }

    /// None, unless this is an object.
    pub fn members(self) -> impl Iterator<Item = Member<'a>> {
        let mut children = self.children('{');
        let key = |key: Self| key.text().unwrap_or(key.raw.into());
        std::iter::from_fn(move || Some((key(children.next()?), children.next()?)))
    }

    /// The elements, or the members with their keys. A string is an editor's signature, and is left out.
    pub fn items(self) -> impl Iterator<Item = Member<'a>> {
        let named = self.members().filter(|(_, value)| !value.is_string());
        named.chain(self.elements().map(|value| ("".into(), value)))
    }

    /// The members under `keys`, or `null` for each that is absent.
    pub fn get<const N: usize>(self, keys: [&str; N]) -> [Self; N] {
        let (raw, line) = ("null", self.line);
        let mut values = [Self { raw, line }; N];
        for (key, value) in self.members() {
            if let Some(place) = keys.iter().position(|wanted| *wanted == key) {
                values[place] = value;
            }
        }
        values
    }

    /// The value as the text of a cell. `null` is an empty one.
    pub fn text(self) -> Result<Cow<'a, str>> {
        Ok(match self.raw {
            "null" => "".into(),
            raw if self.is_array() => bail!("{} is a list, not one value", shown(raw)),
            raw if self.is_string() => serde_json::from_str::<Text>(raw)?.0,
            // Unlike in a table, a point in a JSON number never separates thousands.
            raw => raw.strip_suffix(".000").unwrap_or(raw).into(),
        })
    }

    /// `true` or `false`, or `default` for `null`.
    pub fn flag(self, default: bool) -> Result<bool> {
        match self.raw {
            "null" => Ok(default),
            raw => number::flag(raw).with_context(|| format!("line {}", self.line)),
        }
    }

    /// Parses one child at a time, so that a long array takes no memory.
    fn children(self, bracket: char) -> impl Iterator<Item = Self> {
        let mut rest = self.raw.strip_prefix(bracket).unwrap_or_default();
        let (mut line, mut counted) = (self.line, 0);
        std::iter::from_fn(move || {
            let mut values = Deserializer::from_str(rest).into_iter::<&RawValue>();
            let raw = values.next()?.ok()?.get();
            rest = rest[values.byte_offset()..].trim_start().get(1..)?;
            let start = raw.as_ptr().addr() - self.raw.as_ptr().addr();
            line += line_ends(&self.raw[counted..start]);
            counted = start;
            Some(Self { raw, line })
        })
    }
}

fn line_ends(text: &str) -> u64 {
    memchr::memchr_iter(b'\n', text.as_bytes()).count() as u64
}
