//! Reads a layers file: TOML with a `[layers]` table of lists.

use std::path::Path;

use anyhow::{Context, Result, anyhow, bail, ensure};
use pairsieve::{Error, Layers};
use toml::Spanned;
use toml::de::{DeString, DeTable, DeValue};

use super::read_text;
use crate::message::{label, shown};

/// Room for the most layers, each listing half of the others.
const MOST_BYTES: u64 = 128 << 20;

/// The format that this reader knows, and that a file without `version` has.
const VERSION: &str = "1";

const EXAMPLE: &str = r#"tank = ["terrain", "tank"]"#;

type Key<'a> = Spanned<DeString<'a>>;
type Value<'a> = Spanned<DeValue<'a>>;

pub fn read(path: &Path) -> Result<Layers> {
    parse(&read_text(path, MOST_BYTES)?).with_context(|| label(path))
}

pub fn parse(text: &str) -> Result<Layers> {
    let source = Source(text);
    let document = DeTable::parse(text).map_err(|error| source.syntax_error(&error))?;
    let entries = in_file_order(source.layers_table(document.get_ref())?);
    let mut layers = Vec::new();
    for &(name, value) in &entries {
        layers.push((name.get_ref(), source.listed_names(name, value)?));
    }
    Layers::new(layers).map_err(|error| match mention(&error, &entries) {
        Some(value) => anyhow!("{}: {error}", source.line(value)),
        None => error.into(),
    })
}

fn in_file_order<'t, 'a>(table: &'t DeTable<'a>) -> Vec<(&'t Key<'a>, &'t Value<'a>)> {
    let mut entries = Vec::from_iter(table);
    entries.sort_by_key(|(key, _)| key.span().start);
    entries
}

/// Where the unknown name that `error` speaks of first stands.
fn mention<'t, 'a>(error: &Error, entries: &[(&Key, &'t Value<'a>)]) -> Option<&'t Value<'a>> {
    let Error::UnknownLayer { name, .. } = error else {
        return None;
    };
    let lists = entries
        .iter()
        .filter_map(|(_, list)| list.get_ref().as_array());
    lists
        .flatten()
        .find(|item| item.get_ref().as_str() == Some(name))
}

/// The file's text, by which a span becomes a line number.
struct Source<'a>(&'a str);

impl Source<'_> {
    fn layers_table<'t, 'a>(&self, document: &'t DeTable<'a>) -> Result<&'t DeTable<'a>> {
        if let Some(version) = document.get("version") {
            let number = version.get_ref().as_integer().map(|number| number.as_str());
            ensure!(
                number == Some(VERSION),
                "{}: this pairsieve reads only `version = {VERSION}`, as a number without quotes",
                self.line(version)
            );
        }
        let mut keys = in_file_order(document).into_iter().map(|(key, _)| key);
        if let Some(key) = keys.find(|key| !matches!(key.get_ref().as_ref(), "version" | "layers"))
        {
            let (line, key) = (self.line(key), shown(key.get_ref()));
            bail!("{line}: unknown key {key}; layers go under the heading `[layers]`");
        }
        let layers = document
            .get("layers")
            .and_then(|layers| layers.get_ref().as_table());
        layers.filter(|layers| !layers.is_empty()).with_context(|| {
            format!("no layers; expected the heading `[layers]`, then lines such as `{EXAMPLE}`")
        })
    }

    fn listed_names<'t>(&self, layer: &Key, list: &'t Value) -> Result<Vec<&'t str>> {
        let misfit = |value: &Value| {
            let hint = match value.get_ref() {
                DeValue::Table(_) => "; put a name that has a dot in quotes",
                _ => "",
            };
            anyhow!(
                "{}: layer {} needs a list of quoted names, as in `{EXAMPLE}`, but has a TOML {}{hint}",
                self.line(value),
                shown(layer.get_ref()),
                value.get_ref().type_str(),
            )
        };
        let items = list.get_ref().as_array().ok_or_else(|| misfit(list))?;
        let name = |item: &'t Value| item.get_ref().as_str().ok_or_else(|| misfit(item));
        items.iter().map(name).collect()
    }

    /// The parser's own display would print the whole line, however long and whatever it holds.
    fn syntax_error(&self, error: &toml::de::Error) -> anyhow::Error {
        let Some(span) = error.span() else {
            return anyhow!("not TOML: {}", error.message());
        };
        let (number, line) = self.line_at(span.start);
        let hint = match line.is_ascii() {
            true => "",
            false => {
                "; use plain spaces and straight quotes, and quote any name with letters outside ASCII"
            }
        };
        anyhow!(
            "line {number}: not TOML: {} in {}{hint}",
            error.message(),
            shown(line)
        )
    }

    fn line<T>(&self, item: &Spanned<T>) -> String {
        format!("line {}", self.line_at(item.span().start).0)
    }

    /// The number and the text of the line that holds the byte at `offset`, or else of the last.
    fn line_at(&self, offset: usize) -> (usize, &str) {
        let (mut end, mut found) = (0, (1, ""));
        for (number, line) in (1..).zip(self.0.split_inclusive('\n')) {
            found = (number, line.trim());
            end += line.len();
            if end > offset {
                break;
            }
        }
        found
    }
}
