//! Pairs whose verdict is not what one of their masks asks for.

use foldhash::HashMap;

use super::scene::{Member, Scene};
use super::{Finding, Problem, Severity};
use crate::advice::explain::one_way_rule;
use crate::oracle::{self, Line};
use crate::{Engine, GroupTest};

/// How many categories of several bits each mask is compared with. All would take quadratic time.
const MOST_MIXED_CATEGORIES: usize = 128;

/// How many members of its group each shape is compared with, for the same reason.
const MOST_GROUP_MATES: usize = 16;

pub(super) fn one_way(scene: &Scene) -> Option<Finding> {
    let offers = offers(scene);
    let refuses = |member: &Member, category: u64, mask: u64| {
        category != 0 && member.mask & category == 0 && mask & member.category != 0
    };
    let found = scene.suspects(|m| {
        offers
            .iter()
            .any(|&(category, mask)| refuses(m, category, mask))
    })?;
    let mut members = scene.members.iter();
    let other = members.find(|other| refuses(found.first, other.category, other.mask))?;
    let (refuser, refused) = (found.example(), scene.labels.shape(other.index));
    let cause = format!(
        "one-way consent: {refused} accepts {refuser} but not the reverse, and {}",
        one_way_rule(scene.rule, &[found.first.shape, other.shape]),
    );
    let add = format!(
        "add {} to the mask of {refuser}",
        scene.labels.bits(other.category, "or")
    );
    let clear = scene.labels.bits(found.first.category & other.mask, "and");
    let verdict = oracle::judge(scene.rule, &found.first.shape, &other.shape, false);
    // In Godot they make a pair already, but the bit decides whether both are pushed.
    let fix = if verdict.keep && verdict.line == Line::Masks && !scene.is(Engine::Godot) {
        format!("they collide already; if they should not, clear {clear} in the mask of {refused}")
    } else {
        format!("if they should collide, {add}; if not, clear {clear} in that of {refused}")
    };
    found.report(Problem::OneWay, Severity::Note, cause, fix)
}

/// Categories, each with all that its shapes accept: every single bit, and the first mixed ones.
fn offers(scene: &Scene) -> Vec<(u64, u64)> {
    let mut offers = HashMap::default();
    let mut mixed = 0;
    for member in &scene.members {
        if let Some(accepted) = offers.get_mut(&member.category) {
            *accepted |= member.mask;
        } else if member.category.is_power_of_two() || mixed < MOST_MIXED_CATEGORIES {
            mixed += usize::from(!member.category.is_power_of_two());
            offers.insert(member.category, member.mask);
        }
    }
    offers.into_iter().collect()
}

pub(super) fn group_overrides_masks(scene: &Scene) -> Option<Finding> {
    if scene.rule.group_test() != GroupTest::Signed {
        return None;
    }
    let mut overridden = Vec::new();
    for group in scene.forcing_groups() {
        for &member in &group {
            let mut mates = group.iter().take(MOST_GROUP_MATES);
            if let Some(&mate) = mates.find(|mate| needs_group(scene, member, mate)) {
                overridden.push((member, mate));
            }
        }
    }
    let (first, mate) = overridden.iter().min_by_key(|(member, _)| member.index)?;
    let found = scene.gather(overridden.iter().map(|&(member, _)| member))?;
    let cause = format!(
        "{} and {} share the positive group {}, which overrides the {} that would part them",
        found.example(),
        scene.labels.shape(mate.index),
        first.group,
        if scene.has_masks() { "masks" } else { "layers" },
    );
    let fix = "unless they must always collide, use group 0; a negative group never collides";
    found.report(Problem::GroupOverridesMasks, Severity::Note, cause, fix)
}

/// Whether two shapes collide only because of their group.
fn needs_group(scene: &Scene, a: &Member, b: &Member) -> bool {
    let mut ungrouped = a.shape;
    ungrouped.filter.group = 0;
    let keeps = |shape| oracle::judge(scene.rule, shape, &b.shape, false).keep;
    a.index != b.index && !keeps(&ungrouped) && keeps(&a.shape)
}
