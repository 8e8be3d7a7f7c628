//! Categories and masks that are not the numbers that their author meant.

use super::scene::{Scene, warning_if};
use super::{Finding, Problem, Severity};
use crate::Engine;
use crate::advice::names::list;
use crate::bitmask::set_bits;

pub(super) fn zero_category(scene: &Scene) -> Option<Finding> {
    // Under OR, 0 in both fields is the way to switch a shape off.
    let found =
        scene.typed_suspects(|m| m.category == 0 && !(scene.is_under_or(m) && m.mask == 0))?;
    let mut cause = format!(
        "{} has category 0, so no mask can match it",
        found.example()
    );
    if scene.is_under_or(found.first) {
        cause += "; under OR it still hits what its own mask accepts";
    } else if scene.is(Engine::Matter) {
        cause += "; Body.nextCategory() returns 0 from its 32nd call on";
    }
    let severity = warning_if(found.members.iter().any(|m| !scene.is_under_or(m)));
    let fix = "give it a bit; if the bits have run out, let layers that behave alike share one";
    found.report(Problem::ZeroCategory, severity, cause, fix)
}

/// Bits double where numbers count, so small categories that crowd together are numbers.
pub(super) fn layer_numbers(scene: &Scene) -> Option<Finding> {
    // Defaults say nothing of how the author numbers things.
    let chosen = scene.categories.range(2..scene.all_bits);
    let (&low, &high) = (chosen.clone().next()?, chosen.clone().next_back()?);
    let (count, span) = (chosen.clone().count() as u64, high - low + 1);
    if high > 64 || count < 2 || count * 3 < span * 2 {
        return None;
    }
    let mixed: Vec<u64> = chosen.copied().filter(|c| !c.is_power_of_two()).collect();
    let found = scene.typed_suspects(|m| mixed.contains(&m.category))?;
    // A sound scene may well have a 3 for shapes that are both 1 and 2.
    let is_counting = count == span || !mixed.iter().all(|&c| is_combination(scene, c));
    let number = found.first.category;
    let cause = format!(
        "the categories look like layer numbers, not bits: {}; {number} means {}",
        list(mixed.iter().map(u64::to_string), mixed.len(), "and"),
        scene.labels.bits(number, "and"),
    );
    let fix = layer_number_fix(scene, high, number);
    let severity = warning_if(mixed.len() > 1 && is_counting);
    found.report(Problem::LayerNumbers, severity, cause, fix)
}

fn layer_number_fix(scene: &Scene, highest: u64, example: u64) -> String {
    let (first, formula) = match scene.is(Engine::Godot) {
        true => (1, "1 << (n - 1)"),
        false => (0, "1 << n"),
    };
    let last = u64::from(scene.rule.bits()) - 1 + first;
    if highest > last {
        return format!(
            "write layer n as {formula}; n runs from {first} to {last}, so layer {highest} must share a bit"
        );
    }
    let bit = 1u64 << (example - first);
    format!(
        "write layer n as {formula}, so {bit:#x} for {example}, and join a mask's layers with |"
    )
}

/// Whether each bit of `category` is some shape's whole category.
fn is_combination(scene: &Scene, category: u64) -> bool {
    set_bits(category).all(|bit| scene.categories.contains(&(1 << bit)))
}

pub(super) fn decimal_as_hex(scene: &Scene) -> Option<Finding> {
    let means_a_bit =
        |value: u64| value > 9 && hex_digits_as_decimal(value).is_some_and(u64::is_power_of_two);
    let means_all = |mask: u64| mask == 0x65535 || mask == 0x42_9496_7295;
    // A mask of several bits is ordinary, unless it repeats a mistyped category.
    let is_mistyped_mask =
        |mask: u64| means_all(mask) || (means_a_bit(mask) && scene.categories.contains(&mask));
    let found = scene.typed_suspects(|m| means_a_bit(m.category) || is_mistyped_mask(m.mask))?;

    let in_category = found.members.iter().find(|m| means_a_bit(m.category));
    let (example, field, value) = match in_category {
        Some(member) => (member, "category", member.category),
        None => (&found.first, "mask", found.first.mask),
    };
    let meant = hex_digits_as_decimal(value)?;
    let cause = format!(
        "the {field} {value:#x} of {} has {} bits and may mean {meant}, typed after 0x",
        scene.labels.shape(example.index),
        in_words(value.count_ones()),
    );
    let fix = format!("write {meant} or {meant:#x}, in categories and masks alike");
    let severity = warning_if(found.members.iter().any(|m| {
        means_all(m.mask) || (means_a_bit(m.category) && !is_combination(scene, m.category))
    }));
    found.report(Problem::DecimalAsHex, severity, cause, fix)
}

/// 16 for 0x16, and `None` for 0x1a.
fn hex_digits_as_decimal(value: u64) -> Option<u64> {
    let mut digits = (0..16).rev().map(|place| value >> (4 * place) & 0xf);
    digits.try_fold(0, |number, digit| {
        (digit < 10).then_some(number * 10 + digit)
    })
}

fn in_words(count: u32) -> String {
    let words = [
        "no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine",
    ];
    let word = words.get(count as usize);
    word.map_or_else(|| count.to_string(), |&word| word.to_owned())
}

pub(super) fn unused_mask_bits(scene: &Scene) -> Option<Finding> {
    let unused = !scene.union(|m| m.category);
    // "All" and "all but these" have unused bits as a matter of course, at whatever width.
    let fills = [0xffff, 0xffff_ffff, u64::MAX].map(|all| all & unused);
    let is_most_of =
        |bits: u64, fill: u64| bits & !fill == 0 && 2 * bits.count_ones() > fill.count_ones();
    let is_stray = |bits| bits != 0 && !fills.iter().any(|&fill| is_most_of(bits, fill));
    let found = scene.typed_suspects(|m| is_stray(m.mask & unused))?;
    let cause = format!(
        "the mask of {} has {}, which no category has",
        found.example(),
        scene.labels.bits(found.first.mask & unused, "and"),
    );
    let fix = "correct the mask or the category that it aims at, unless such shapes come later";
    found.report(Problem::UnusedMaskBits, Severity::Note, cause, fix)
}
