//! The layer matrix in Unity's project settings.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use pairsieve::Layers;
use yaml_rust2::parser::{Event, Parser};

use crate::input::read_text;
use crate::message::shown;

const SLOTS: usize = 32;

/// Reads the layers that have a name in the `TagManager.asset` beside `path`.
pub fn read(text: &str, path: &Path) -> Result<Layers> {
    let digits = values(text, "m_LayerCollisionMatrix")?.concat();
    let advice = "give DynamicsManager.asset or Physics2DSettings.asset";
    ensure!(
        !digits.is_empty(),
        "this Unity asset has no layer matrix; {advice}"
    );
    let is_hex = digits.len() == 8 * SLOTS && digits.bytes().all(|byte| byte.is_ascii_hexdigit());
    ensure!(is_hex, "`m_LayerCollisionMatrix` needs 256 hex digits");
    // Each row is a word with its low byte first.
    let row = |slot: usize| u32::from_str_radix(&digits[8 * slot..][..8], 16).map(u32::swap_bytes);
    let rows = (0..SLOTS).map(row).collect::<Result<Vec<_>, _>>()?;
    let collide = |a: usize, b: usize| rows[a] >> b & 1 == 1;

    let names = read_text(&path.with_file_name("TagManager.asset"), super::MAX_BYTES);
    let names = names.and_then(|text| values(&text, "layers"));
    let names = names.context("the layers' names come from TagManager.asset beside it")?;
    let count = names.len();
    ensure!(
        (1..=SLOTS).contains(&count),
        "TagManager.asset lists {count} `layers`, not {SLOTS}"
    );
    let named = || (0..count).filter(|&slot| !names[slot].is_empty());
    for (a, b) in named().flat_map(|a| named().map(move |b| (a, b))) {
        let (first, second) = (shown(&names[a]), shown(&names[b]));
        ensure!(
            collide(a, b) == collide(b, a),
            "the rows of {first} and {second} disagree about each other"
        );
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
