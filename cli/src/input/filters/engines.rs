//! Notices a file that was written for another engine than the one in use.

use std::collections::HashSet;

use anyhow::{Result, bail, ensure};
use pairsieve::{Engine, GroupTest, MaskTest, Rule, Shape, oracle};

use super::collector::Collector;
use super::spelling::{Field, Spelling};
use crate::message::shown;

/// The most distinct filters whose verdicts are compared under two rules. More are taken to differ.
const MAX_KINDS: usize = 2048;

/// The fields that a file gives, with its name for each.
pub type Given<'a> = [(&'a str, &'static Spelling)];

/// Refuses the names whose very field depends on the engine.
pub fn check_names(given: &Given, engine: Option<Engine>) -> Result<()> {
    let named = |wanted: &str| {
        given
            .iter()
            .find(|(_, spelling)| spelling.name == wanted)
            .map(|(name, _)| shown(name))
    };
    let has = |field| given.iter().any(|(_, spelling)| spelling.field == field);
    if has(Field::Category) || matches!(engine, Some(Engine::P2 | Engine::IsaacGym)) {
        return Ok(());
    }
    if let Some(filter) = named("filter")
        .or(named("collision_filter"))
        .filter(|_| has(Field::Group))
    {
        bail!(
            "a group and {filter} without a category are Isaac Gym's, where a shared bit drops a pair; use --engine isaacgym"
        );
    }
    if let Some(group) =
        named("collision_group").filter(|_| engine != Some(Engine::Newton) || has(Field::Mask))
    {
        bail!(
            "{group} is a category under --engine p2, and a group under --engine newton; choose one, or rename the field"
        );
    }
    Ok(())
}

/// Names never select an engine. Without one, they are an error if its verdicts would differ.
pub fn check_rule(given: &Given, engine: Option<Engine>, collector: &mut Collector) -> Result<()> {
    let has = |field| given.iter().any(|(_, spelling)| spelling.field == field);
    if engine == Some(Engine::IsaacGym) {
        ensure!(
            !has(Field::Category),
            "Isaac Gym has no category, only `group` and `filter`"
        );
        return Ok(());
    }
    if has(Field::Group) && has(Field::Mask) && !has(Field::Category) && engine.is_none() {
        let doubt = "there is a group and a mask but no category; if the group is Bullet's, call it `category`";
        let groups = || collector.file.shapes.iter().map(|shape| shape.filter.group);
        ensure!(
            !groups().all(|group| group > 0),
            "{doubt}; if not, add --engine matter"
        );
        collector.file.warnings.push(doubt.into());
    }
    for (name, Spelling { engines, .. }) in given
        .iter()
        .filter(|(_, spelling)| !spelling.engines.is_empty())
    {
        let used = &collector.file.rule;
        let options = Vec::from_iter(engines.iter().map(|engine| format!("--engine {engine}")));
        let doubt = format!(
            "{} suggests {}, but the rule in use is {used}",
            shown(name),
            options.join(" or ")
        );
        let rules = || engines.iter().map(|&engine| Rule::from(engine));
        let is_harmless = || rules().any(|suggested| gives_same_verdicts(&suggested, collector));
        ensure!(
            engine.is_some() || is_harmless(),
            "{doubt}, and the verdicts differ"
        );
        let alike = rules()
            .filter(|suggested| decide_alike(suggested, used))
            .count();
        let is_sound = alike >= if engine.is_some() { 1 } else { engines.len() };
        if !is_sound
            && !collector
                .file
                .warnings
                .iter()
                .any(|warning| warning.contains(" suggests "))
        {
            collector.file.warnings.push(doubt);
        }
    }
    Ok(())
}

/// Whether `used` gives the verdicts of `suggested` on any whole filters written for the latter.
pub fn decide_alike(suggested: &Rule, used: &Rule) -> bool {
    let masks = |rule: &Rule| match rule.mask_test() {
        MaskTest::ByMode => MaskTest::And,
        test => test,
    };
    masks(suggested) == masks(used)
        && [GroupTest::None, used.group_test()].contains(&suggested.group_test())
}

fn gives_same_verdicts(
    suggested: &Rule,
    Collector {
        file,
        default,
        defaulted,
        ..
    }: &Collector,
) -> bool {
    let own = suggested.default_filter();
    let mut kinds = HashSet::new();
    for shape in &file.shapes {
        // Groups are many, and only their sign matters. A value that equals our default may be one.
        let mut used = Shape::new(shape.filter).with_mode(shape.mode);
        used.filter.group = used.filter.group.signum();
        let mut meant = used;
        if defaulted[0] > 0 && used.filter.category == default.category {
            meant.filter.category = own.category;
        }
        if defaulted[1] > 0 && used.filter.mask == default.mask {
            meant.filter.mask = own.mask;
        }
        // Values that the engine would refuse were not written for it.
        if suggested.narrow(meant.filter).is_err() {
            return true;
        }
        if kinds.insert((used, meant)) && kinds.len() > MAX_KINDS {
            return decide_alike(suggested, &file.rule);
        }
    }
    let keeps = |rule, a, b| oracle::judge(rule, a, b, false).keep;
    kinds.iter().all(|a| {
        kinds
            .iter()
            .all(|b| keeps(&file.rule, &a.0, &b.0) == keeps(suggested, &a.1, &b.1))
    })
}
