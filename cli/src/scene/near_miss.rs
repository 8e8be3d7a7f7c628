//! Tells a misspelt name from that of something else, such as a link without shapes.

use std::collections::HashMap;

use crate::input::bare;

/// Shorter names that differ in a letter are other words, and longer ones are too slow to compare.
const TYPO_LENGTHS: std::ops::RangeInclusive<usize> = 4..=64;

/// The most names that are tried among those that are alike, as numbered links all are.
const MAX_ALIKE: usize = 16;

/// Each of the `unknown` names that is a near miss, with the `known` name that it misses.
pub fn find<'a>(
    unknown: impl IntoIterator<Item = &'a str>,
    known: &'a [String],
) -> HashMap<&'a str, &'a str> {
    // Names one slip apart share a form, so no name is compared with all others.
    let mut by_form = HashMap::<_, Vec<_>>::new();
    let mut misses = HashMap::new();
    // A name with accents cannot be compared with one from a file in another encoding.
    let is_damaged = |name: &str| name.contains(char::REPLACEMENT_CHARACTER);
    let accented = known.iter().find(|name| !name.is_ascii());
    for name in unknown {
        forms(name).for_each(|form| by_form.entry(form).or_default().push(name));
        let unlike =
            accented.filter(|other| !name.is_ascii() && is_damaged(other) != is_damaged(name));
        misses.extend(unlike.map(|other| (name, &**other)));
    }
    for meant in known.iter().take_while(|_| !by_form.is_empty()) {
        let alike = forms(meant).filter_map(|form| by_form.get(&form));
        for &name in alike.flat_map(|names| names.iter().take(MAX_ALIKE)) {
            if is_slip(name, meant) {
                misses.entry(name).or_insert(&**meant);
            }
        }
    }
    misses
}

/// The bare name, and that without each of its letters. Digits stay: `link8` is no slip for `link7`.
fn forms(name: &str) -> impl Iterator<Item = String> {
    let name = bare(name);
    let letters = name
        .char_indices()
        .filter(|(_, c)| c.is_alphabetic() && TYPO_LENGTHS.contains(&name.len()));
    let shorter =
        Vec::from_iter(letters.map(|(at, c)| [&name[..at], &name[at + c.len_utf8()..]].concat()));
    shorter
        .into_iter()
        .chain((!name.is_empty()).then_some(name))
}

fn is_slip(name: &str, meant: &str) -> bool {
    let [a, b] = [name, meant].map(bare);
    let are_sides = a.replace('l', "r") == b.replace('l', "r");
    a == b || strsim::osa_distance(&a, &b) == 1 && !are_sides && tags(name) == tags(meant)
}

/// The words of one or two letters, which tell siblings apart, as in `FL_foot` and `wristX`.
fn tags(name: &str) -> Vec<String> {
    let (mut spaced, mut last) = (String::new(), ' ');
    for c in name.chars() {
        spaced.extend((c.is_uppercase() && last.is_lowercase()).then_some(' '));
        spaced.push(c);
        last = c;
    }
    let words = spaced.split(|c: char| !c.is_alphabetic());
    words
        .filter(|word| (1..=2).contains(&word.len()))
        .map(bare)
        .collect()
}
