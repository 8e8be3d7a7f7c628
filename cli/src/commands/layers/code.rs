//! The layers as constants in source code.
//!
//! Every constant is `LAYER_<NAME>_CATEGORY` or `LAYER_<NAME>_MASK`. The prefix and the suffix keep
//! it clear of keywords, leading digits and system macros.

use std::collections::{HashMap, HashSet};

use super::Masks;

pub fn rust(masks: &Masks) -> String {
    let sign = if masks.is_signed() { 'i' } else { 'u' };
    let bits = masks.rule.bits();
    let constants = constants(masks, |name, field| {
        format!(
            "pub const {name}: {sign}{bits} = {};",
            literal(masks, field)
        )
    });
    format!("// {}\n{constants}", origin(masks))
}

/// Needs no include guard, as a macro may be defined again with the same text.
pub fn c(masks: &Masks) -> String {
    let constants = constants(masks, |name, field| {
        match (masks.is_signed(), field as i32) {
            // `-2147483648` would be the negation of a wider number.
            (true, i32::MIN) => format!("#define {name} INT32_MIN"),
            (true, ..0) => format!("#define {name} ({})", masks.decimal(field)),
            (true, _) => format!("#define {name} {field:#x}"),
            (false, _) => format!("#define {name} UINT{}_C({field:#x})", masks.rule.bits()),
        }
    });
    format!("/* {} */\n#include <stdint.h>\n{constants}", origin(masks))
}

pub fn javascript(masks: &Masks) -> String {
    // `&` cuts a number to 32 bits, and refuses to mix one with a BigInt.
    let suffix = if masks.bits_used() > 32 { "n" } else { "" };
    let constants = constants(masks, |name, field| {
        format!("export const {name} = {}{suffix};", literal(masks, field))
    });
    format!("// {}\n{constants}", origin(masks))
}

fn origin(masks: &Masks) -> String {
    format!("Made by `pairsieve layers` ({}).", masks.rule)
}

/// Hex, but decimal for a negative number.
fn literal(masks: &Masks, field: u64) -> String {
    match masks.decimal(field) {
        negative if negative.starts_with('-') => negative,
        _ => format!("{field:#x}"),
    }
}

/// Each layer's name, in a comment that all three languages take, and its two constants.
fn constants(masks: &Masks, define: impl Fn(&str, u64) -> String) -> String {
    let layers = masks.iter().zip(distinct_stems(masks.layers.names()));
    let blocks = layers.map(|((name, filter), stem)| {
        let category = define(&format!("LAYER_{stem}_CATEGORY"), filter.category);
        let mask = define(&format!("LAYER_{stem}_MASK"), filter.mask);
        format!("\n/* \"{}\" */\n{category}\n{mask}\n", inert(name))
    });
    blocks.collect()
}

/// Spells out whatever could end a comment, nest one, or make a trigraph.
fn inert(name: &str) -> String {
    let is_plain = |character: char| character.is_alphanumeric() || " _-.".contains(character);
    let spell = |character: char| match is_plain(character) {
        true => character.to_string(),
        false => character.escape_unicode().to_string(),
    };
    name.chars().map(spell).collect()
}

/// Numbers a stem that an earlier name has, passing over those that other names have by right.
fn distinct_stems(names: &[String]) -> Vec<String> {
    let mut stems: Vec<String> = names.iter().map(|name| stem(name)).collect();
    let mut taken = HashSet::new();
    let repeats: Vec<usize> = (0..stems.len())
        .filter(|&layer| !taken.insert(stems[layer].clone()))
        .collect();
    let mut numbers = HashMap::new();
    for layer in repeats {
        let unused = numbers.entry(stems[layer].clone()).or_insert(2..);
        let mut numbered = unused.map(|number| format!("{}_{number}", stems[layer]));
        stems[layer] = numbered
            .find(|stem| taken.insert(stem.clone()))
            .unwrap_or_default();
    }
    stems
}

/// ASCII words in capitals joined by `_`; any other letter is a word such as `U00E4`.
fn stem(name: &str) -> String {
    let spell = |character: char| match character {
        _ if character.is_ascii_alphanumeric() => character.to_ascii_uppercase().to_string(),
        _ if character.is_ascii() || character.is_whitespace() => " ".to_owned(),
        _ => format!(" U{:04X} ", u32::from(character)),
    };
    let words: String = name.chars().map(spell).collect();
    match words.split_whitespace().collect::<Vec<_>>().join("_") {
        nothing if nothing.is_empty() => "UNNAMED".to_owned(),
        stem => stem,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_clash_is_numbered_and_takes_no_other_layers_stem() {
        let names = [
            "red team",
            "red-team",
            "red_team_2",
            "Red.Team",
            "",
            "*/",
            "tür",
        ];
        let stems = [
            "RED_TEAM",
            "RED_TEAM_3",
            "RED_TEAM_2",
            "RED_TEAM_4",
            "UNNAMED",
            "UNNAMED_2",
            "T_U00FC_R",
        ];
        assert_eq!(distinct_stems(&names.map(String::from)), stems);
    }
}
