//! Filters that are sound in one engine and mean something else in another.

use super::scene::{Scene, warning_if};
use super::{Finding, Problem, Severity};
use crate::{Engine, Filter, GroupTest, Mode};

const BIT_31: u64 = 1 << 31;

pub(super) fn chipmunk_positive_group(scene: &Scene) -> Option<Finding> {
    let is_chipmunk = scene.rule.group_test() == GroupTest::Chipmunk;
    let shared = scene
        .groups()
        .filter(|group| is_chipmunk && group[0].group > 0 && group.len() > 1);
    let found = scene.gather(shared.flatten())?;
    let cause = format!(
        "in Chipmunk the shapes of group {} never collide; in Box2D a positive group always does",
        found.first.group,
    );
    let fix = "if they should collide, use group 0 and masks that accept each other";
    found.report(Problem::GroupMeaning, Severity::Note, cause, fix)
}

pub(super) fn newton_group_zero(scene: &Scene) -> Option<Finding> {
    let found = scene.suspects(|m| scene.is(Engine::Newton) && m.group == 0)?;
    let cause = "in Newton group 0 collides with nothing; elsewhere it means no group";
    let fix = "use the default, group 1, or a negative group to meet every other group";
    found.report(Problem::GroupMeaning, Severity::Warning, cause, fix)
}

pub(super) fn newton_masks(scene: &Scene) -> Option<Finding> {
    let defaults = [scene.rule.default_filter(), Filter::DEFAULT].map(|f| (f.category, f.mask));
    let found = scene
        .suspects(|m| scene.is(Engine::Newton) && !defaults.contains(&(m.category, m.mask)))?;
    let cause = "Newton has no category or mask, so these are never read";
    let fix = "part the shapes by groups, worlds or excluded pairs";
    found.report(Problem::IgnoredMasks, Severity::Note, cause, fix)
}

/// Groups that fit the rule's field, and yet not everything that they may be handed to.
pub(super) fn group_range(scene: &Scene) -> Option<Finding> {
    let (range, severity, why) = match scene.rule.engine() {
        Some(Engine::Matter | Engine::Planck) => (
            -(1 << 53)..=1 << 53,
            Severity::Warning,
            "is past 2^53, where JavaScript rounds neighbouring groups into one",
        ),
        Some(Engine::Chipmunk) => (
            0..=i64::from(u32::MAX),
            Severity::Note,
            "is not portable: pymunk refuses a negative group, and a 32-bit build cuts a wide one",
        ),
        None => (
            i64::from(i16::MIN)..=i64::from(i16::MAX),
            Severity::Note,
            "would change its sign, merge or vanish in Box2D 2's 16 bits",
        ),
        Some(_) => return None,
    };
    let found = scene.suspects(|m| !range.contains(&m.group))?;
    let cause = format!("group {} of {} {why}", found.first.group, found.example());
    let fix = format!(
        "number the groups from {} to {}",
        range.start(),
        range.end()
    );
    found.report(Problem::GroupRange, severity, cause, fix)
}

pub(super) fn group_without_category(scene: &Scene) -> Option<Finding> {
    let forced = scene.forcing_groups().flatten();
    let found = scene.gather(forced.filter(|m| scene.is(Engine::Box2d3) && m.category == 0))?;
    let cause = format!(
        "Box2D 3's filter lets group {} collide, but its tree skips a shape of category 0, \
         so the contact is missed or depends on creation order",
        found.first.group,
    );
    let fix = "give it a category bit, if need be one that no mask has";
    found.report(Problem::GroupWithoutCategory, Severity::Warning, cause, fix)
}

pub(super) fn narrow_mask(scene: &Scene) -> Option<Finding> {
    [0xffff, 0xffff_ffff].into_iter().find_map(|narrow: u64| {
        let missed = scene
            .members
            .iter()
            .find(|m| m.category != 0 && m.category & narrow == 0)?;
        let found = scene.typed_suspects(|m| m.mask == narrow)?;
        // Elsewhere somebody chose that mask, perhaps to leave the high bits out.
        let is_default = narrow == scene.rule.default_filter().mask;
        let cause = format!(
            "the {} {narrow:#x} is only {} bits of {}, and misses the category {:#x} of {}",
            if is_default { "default mask" } else { "mask" },
            narrow.count_ones(),
            scene.rule.bits(),
            missed.category,
            scene.labels.shape(missed.index),
        );
        let fix = format!("to accept everything, write {:#x}", scene.all_bits);
        found.report(Problem::NarrowMask, warning_if(is_default), cause, fix)
    })
}

pub(super) fn sign_extended(scene: &Scene) -> Option<Finding> {
    let extension = !0 << 31;
    // A category that has most low bits too is "all", or "all but these".
    let found = scene.typed_suspects(|m| {
        m.category & extension == extension && (m.category as u32).count_ones() <= 16
    })?;
    let cause = format!(
        "the category of {} looks like the 32-bit {}, whose sign has set 32 more bits",
        found.example(),
        found.first.category as i64,
    );
    let fix = format!(
        "write {:#x}, or choose a 32-bit engine",
        found.first.category as u32
    );
    let extra_bits_match = scene
        .members
        .iter()
        .any(|m| m.mask & extension != 0 && m.mask & BIT_31 == 0);
    found.report(Problem::SignBit, warning_if(extra_bits_match), cause, fix)
}

pub(super) fn mujoco_sign_bit(scene: &Scene) -> Option<Finding> {
    let found =
        scene.suspects(|m| scene.is(Engine::MuJoCo) && (m.category | m.mask) & BIT_31 != 0)?;
    let value = found.first.category.max(found.first.mask) as u32;
    let cause = format!("MuJoCo's fields are signed, and its XML refuses {value}");
    let fix = format!("spell it {} there", value as i32);
    found.report(Problem::SignBit, Severity::Note, cause, fix)
}

pub(super) fn default_category(scene: &Scene) -> Option<Finding> {
    let all = scene.all_bits;
    let is_default = scene.rule.default_filter().category == all;
    let choosy = scene
        .members
        .iter()
        .find(|m| is_default && m.mask != 0 && m.mask != all)?;
    let found = scene.suspects(|m| m.category == all)?;
    let cause = format!(
        "this engine's default category is every bit, not 1, so even the mask {:#x} accepts {}",
        choosy.mask,
        found.example(),
    );
    let fix = "give it a category of its own if some mask should leave it out";
    found.report(Problem::EngineDefault, Severity::Note, cause, fix)
}

pub(super) fn default_mask(scene: &Scene) -> Option<Finding> {
    let default = Some(scene.rule.default_filter()).filter(|default| default.mask == 1)?;
    let missed = scene
        .members
        .iter()
        .find(|m| m.category != 0 && m.category & 1 == 0)?;
    let found = scene.typed_suspects(|m| m.mask == default.mask)?;
    let cause = format!(
        "this engine's default mask is 1, not every bit, so {} does not accept {}",
        found.example(),
        scene.labels.shape(missed.index),
    );
    let fix = format!(
        "if it should, add {} to its mask",
        scene.labels.bits(missed.category, "or")
    );
    found.report(Problem::EngineDefault, Severity::Note, cause, fix)
}

pub(super) fn zero_mask_under_or(scene: &Scene) -> Option<Finding> {
    let accepted = scene.union(|m| if scene.is_under_or(m) { m.mask } else { 0 });
    let found = scene
        .typed_suspects(|m| scene.is_under_or(m) && m.mask == 0 && m.category & accepted != 0)?;
    let cause = format!(
        "under OR a mask of 0 does not switch {} off: other masks still accept its category",
        found.example(),
    );
    // These two use it for scenery, which is hit but hits nothing.
    let is_idiom = scene.is(Engine::Godot) || scene.is(Engine::MuJoCo);
    let fix = "to switch it off, set its category to 0 as well";
    found.report(Problem::ZeroMaskUnderOr, warning_if(!is_idiom), cause, fix)
}

pub(super) fn mixed_modes(scene: &Scene) -> Option<Finding> {
    let found = scene.suspects(|m| scene.is(Engine::Rapier) && m.shape.mode == Mode::Or)?;
    let strict = scene.members.iter().find(|m| m.shape.mode == Mode::And)?;
    let cause = format!(
        "mode Or counts only when both shapes have it, so {} meets {} under AND",
        found.example(),
        scene.labels.shape(strict.index),
    );
    let fix = "put both in mode Or where one direction should be enough";
    found.report(Problem::MixedModes, Severity::Note, cause, fix)
}
