//! TOML with a `[layers]` table of lists.

use std::collections::BTreeMap;

use anyhow::{Result, anyhow, ensure};
use pairsieve::{Error, Layers};
use toml::Spanned;

use crate::message::shown;

const EXPECTED: &str = r#"expected the heading `[layers]`, then lines such as `tank = ["terrain", "tank"]`; put a name with a dot or an accent in straight quotes"#;

/// The parser keeps some 100 bytes for each of these.
const LIMITS: [(u8, &str, usize); 2] =
    [(b'\n', "lines", 10_000_000), (b'[', "brackets", 1_000_000)];

#[derive(serde::Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    version: Option<Spanned<i64>>,
    #[serde(default)]
    layers: BTreeMap<Spanned<String>, Vec<Spanned<String>>>,
}

pub fn parse(text: &str) -> Result<Layers> {
    for (byte, what, limit) in LIMITS {
        let count = memchr::memchr_iter(byte, text.as_bytes()).count();
        ensure!(count <= limit, "the {what} are past the limit of {limit}");
    }
    let at = |offset: usize| {
        let before = &text.as_bytes()[..offset.min(text.len().saturating_sub(1))];
        let ends = memchr::memchr_iter(b'\n', before).count();
        let line = text.lines().nth(ends).unwrap_or_default();
        format!("line {}: {}", ends + 1, shown(line.trim()))
    };
    // The parser's own display would print the whole line, however long and whatever it holds.
    let File { version, layers } = toml::from_str(text).map_err(|error| {
        let place = at(error.span().unwrap_or_default().start);
        anyhow!("{place}: {:.200}; {EXPECTED}", error.message())
    })?;
    if let Some(version) = version {
        let (place, is_known) = (at(version.span().start), *version.get_ref() == 1);
        ensure!(is_known, "{place}: this pairsieve reads only `version = 1`");
    }
    ensure!(!layers.is_empty(), "no layers; {EXPECTED}");
    let mut in_order = Vec::from_iter(&layers);
    in_order.sort_by_key(|(name, _)| name.span().start);
    let lists = in_order
        .iter()
        .map(|(name, list)| (name.get_ref(), list.iter().map(Spanned::get_ref)));
    Layers::new(lists).map_err(|error| {
        let mut items = in_order.iter().flat_map(|(_, list)| *list);
        let is_unknown = |item| matches!(&error, Error::UnknownLayer { name, .. } if name == item);
        match items.find(|item| is_unknown(item.get_ref())) {
            Some(item) => anyhow!("{}: {error}", at(item.span().start)),
            None => error.into(),
        }
    })
}
