//! TOML with a `[layers]` table of lists.

use anyhow::{Context, Result, anyhow, bail, ensure};
use pairsieve::{Error, Layers};
use toml::Spanned;
use toml::de::{DeString, DeTable, DeValue};

use crate::message::shown;

const EXAMPLE: &str = r#"`tank = ["terrain", "tank"]`"#;

/// The parser keeps some 100 bytes for each of these.
const LIMITS: [(u8, &str, usize); 2] =
    [(b'\n', "lines", 10_000_000), (b'[', "brackets", 1_000_000)];

pub fn parse(text: &str) -> Result<Layers> {
    for (byte, what, limit) in LIMITS {
        let count = memchr::memchr_iter(byte, text.as_bytes()).count();
        ensure!(
            count <= limit,
            "{count} {what} are past the limit of {limit}"
        );
    }
    let at = |offset| format!("line {}", line_at(text, offset).0);
    let document = DeTable::parse(text).map_err(|error| syntax_error(text, &error))?;
    let mut table = None;
    for (key, value) in in_file_order(document.get_ref()) {
        let (line, value) = (at(key.span().start), value.get_ref());
        match &**key.get_ref() {
            "layers" => table = value.as_table().filter(|table| !table.is_empty()),
            "version"
                if value
                    .as_integer()
                    .is_some_and(|number| number.as_str() == "1") => {}
            "version" => {
                bail!("{line}: this pairsieve reads only `version = 1`, as a number without quotes")
            }
            key => bail!(
                "{line}: unknown key {}; layers go under the heading `[layers]`",
                shown(key)
            ),
        }
    }
    let expected = format!("expected the heading `[layers]`, then lines such as {EXAMPLE}");
    let entries = in_file_order(table.with_context(|| format!("no layers; {expected}"))?);

    let mut layers = Vec::new();
    for (name, list) in &entries {
        let misfit = |value: &Spanned<DeValue>| {
            let (line, name) = (at(value.span().start), shown(name.get_ref()));
            let kind = match value.get_ref().type_str() {
                "table" => "table; put a name that has a dot in quotes",
                kind => kind,
            };
            anyhow!(
                "{line}: layer {name} needs a list of quoted names, as in {EXAMPLE}, but has a TOML {kind}"
            )
        };
        let items = list.get_ref().as_array().ok_or_else(|| misfit(list))?;
        let names = items
            .iter()
            .map(|item| item.get_ref().as_str().ok_or_else(|| misfit(item)));
        layers.push((name.get_ref(), names.collect::<Result<Vec<_>>>()?));
    }
    Layers::new(layers).map_err(|error| {
        let lists = entries
            .iter()
            .filter_map(|(_, list)| list.get_ref().as_array());
        let is_unknown =
            |item: &str| matches!(&error, Error::UnknownLayer { name, .. } if name == item);
        match lists
            .flatten()
            .find(|item| item.get_ref().as_str().is_some_and(is_unknown))
        {
            Some(item) => anyhow!("{}: {error}", at(item.span().start)),
            None => error.into(),
        }
    })
}

type Entry<'t, 'a> = (&'t Spanned<DeString<'a>>, &'t Spanned<DeValue<'a>>);

fn in_file_order<'t, 'a>(table: &'t DeTable<'a>) -> Vec<Entry<'t, 'a>> {
    let mut entries = Vec::from_iter(table);
    entries.sort_by_key(|(key, _)| key.span().start);
    entries
}

/// The parser's own display would print the whole line, however long and whatever it holds.
fn syntax_error(text: &str, error: &toml::de::Error) -> anyhow::Error {
    let (cause, Some(span)) = (error.message(), error.span()) else {
        return anyhow!("not TOML: {}", error.message());
    };
    let (number, line) = line_at(text, span.start);
    let advice =
        "; use plain spaces and straight quotes, and quote any name with letters outside ASCII";
    let advice = if line.is_ascii() { "" } else { advice };
    anyhow!(
        "line {number}: not TOML: {cause} in {}{advice}",
        shown(line)
    )
}

/// The number and the text of the line that holds the byte at `offset`, or else of the last.
fn line_at(text: &str, offset: usize) -> (usize, &str) {
    let before = &text.as_bytes()[..offset.min(text.len().saturating_sub(1))];
    let ends = memchr::memchr_iter(b'\n', before).count();
    (ends + 1, text.lines().nth(ends).unwrap_or_default().trim())
}
