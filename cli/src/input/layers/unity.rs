//! The layer matrix in Unity's project settings.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use pairsieve::Layers;
use yaml_rust2::parser::{Event, Parser};

use crate::input::read_text;
use crate::message::shown;

const SLOTS: usize = 32;
const MAX_BYTES: u64 = 128 << 20;

/// Reads the layers that have a name in the `TagManager.asset` beside `path`.
pub fn read(text: &str, path: &Path) -> Result<Layers> {
    let digits = values(text, "m_LayerCollisionMatrix")?.concat();
    let is_hex = digits.len() == 8 * SLOTS && digits.bytes().all(|byte| byte.is_ascii_hexdigit());
    let advice = "give DynamicsManager.asset or Physics2DSettings.asset";
    ensure!(is_hex, "it has no layer matrix of 256 hex digits; {advice}");
    // Each row is a word with its low byte first.
    let row = |slot: usize| u32::from_str_radix(&digits[8 * slot..][..8], 16).map(u32::swap_bytes);
    let rows = (0..SLOTS).map(row).collect::<Result<Vec<_>, _>>()?;
    let collide = |a: usize, b: usize| rows[a] >> b & 1 == 1;

    let names = read_text(&path.with_file_name("TagManager.asset"), MAX_BYTES);
    let names = names.and_then(|text| values(&text, "layers"));
    let names = names.context("the layers' names come from TagManager.asset beside it")?;
    let is_sound = (1..=SLOTS).contains(&names.len());
    ensure!(is_sound, "TagManager.asset needs 1 to {SLOTS} `layers`");
    let named = || (0..names.len()).filter(|&slot| !names[slot].is_empty());
    let mut pairs = named().flat_map(|a| named().map(move |b| [a, b]));
    if let Some(pair) = pairs.find(|&[a, b]| collide(a, b) != collide(b, a)) {
        let [a, b] = pair.map(|slot| shown(&names[slot]));
        bail!("the rows of {a} and {b} disagree about each other");
    }
    let partners = |a| named().filter(move |&b| collide(a, b)).map(|b| &names[b]);
    Ok(Layers::new(named().map(|a| (&names[a], partners(a))))?)
}

/// The scalar or the list under the settings' `key`. A YAML tree would take a matrix or a name for a number.
fn values(text: &str, key: &str) -> Result<Vec<String>> {
    let (mut parser, mut values) = (Parser::new_from_str(text), Vec::new());
    let (mut depth, mut is_wanted) = (0, false);
    loop {
        match parser.next_token().context("not valid YAML")?.0 {
            Event::MappingStart(..) | Event::SequenceStart(..) => depth += 1,
            Event::Scalar(value, ..) if is_wanted => values.push(value),
            Event::Scalar(name, ..) if depth == 2 && name == key => {
                is_wanted = true;
                continue;
            }
            Event::MappingEnd | Event::SequenceEnd => depth -= 1,
            Event::StreamEnd => return Ok(values),
            _ => {}
        }
        is_wanted &= depth > 2;
    }
}
