//! Notices a file that was written for another engine than the one in use.

use std::collections::HashSet;

use anyhow::{Result, bail, ensure};
use pairsieve::{Engine, GroupTest, MaskTest, Mode, Rule, Shape, oracle};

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
        // Bullet's groups are bits, or -1 for all of them.
        ensure!(
            groups().all(|group| group <= 0) || groups().any(|group| group < -1),
            "{doubt}; if not, add --engine matter"
        );
        collector.file.warnings.push(doubt.into());
    }
    let has_or = collector
        .file
        .shapes
        .iter()
        .any(|shape| shape.mode == Mode::Or);
    let hints = given.iter().map(|&(name, spelling)| match spelling.field {
        Field::Mode if has_or => (name, &[Engine::Rapier][..]),
        _ => (name, spelling.engines),
    });
    let hints = Vec::from_iter(hints.filter(|(_, engines)| !engines.is_empty()));
    let (used, mut warning, mut seen) = (&collector.file.rule, None, HashSet::new());
    for (name, engines) in &hints {
        // Other names may single out one of the engines that share this one.
        let is_common = |engine: &Engine| hints.iter().all(|(_, others)| others.contains(engine));
        let engines = preferring(engines, is_common);
        if !seen.insert(engines.clone()) {
            continue;
        }
        let options = Vec::from_iter(engines.iter().map(|engine| format!("--engine {engine}")));
        let doubt = format!(
            "{} suggests {}, but the rule in use is {used}",
            shown(name),
            options.join(" or ")
        );
        // Values that an engine would refuse were not written for it, unless it is the only one.
        let admits = |engine: &Engine| {
            let rule = Rule::from(*engine);
            let mut shapes = collector.file.shapes.iter();
            shapes.all(|shape| {
                rule.narrow(as_meant(shape, &rule, collector).filter)
                    .is_ok()
            })
        };
        let agrees = |engine: Engine| gives_same_verdicts(&engine.into(), collector);
        ensure!(
            engine.is_some() || preferring(&engines, admits).into_iter().all(agrees),
            "{doubt}, and the verdicts differ"
        );
        let alike = engines
            .iter()
            .filter(|&&engine| decide_alike(&engine.into(), used));
        if alike.count() < if engine.is_some() { 1 } else { engines.len() } {
            warning.get_or_insert(doubt);
        }
    }
    collector.file.warnings.extend(warning);
    Ok(())
}

/// The `engines` that pass `test`, or all of them if none does.
fn preferring(engines: &[Engine], test: impl Fn(&Engine) -> bool) -> Vec<Engine> {
    let passed = Vec::from_iter(engines.iter().copied().filter(test));
    if passed.is_empty() {
        engines.into()
    } else {
        passed
    }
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

/// The filter and mode of `shape`, with the defaults of `suggested`. A value that equals our default may be one.
fn as_meant(shape: &Shape, suggested: &Rule, collector: &Collector) -> Shape {
    let (
        own,
        Collector {
            default, defaulted, ..
        },
    ) = (suggested.default_filter(), collector);
    let mut meant = Shape::new(shape.filter).with_mode(shape.mode);
    if defaulted[0] > 0 && meant.filter.category == default.category {
        meant.filter.category = own.category;
    }
    if defaulted[1] > 0 && meant.filter.mask == default.mask {
        meant.filter.mask = own.mask;
    }
    meant
}

fn gives_same_verdicts(suggested: &Rule, collector: &Collector) -> bool {
    let (file, mut kinds) = (&collector.file, HashSet::new());
    for shape in &file.shapes {
        // Groups are many, and only their sign matters.
        let mut used = Shape::new(shape.filter).with_mode(shape.mode);
        used.filter.group = used.filter.group.signum();
        if kinds.insert((used, as_meant(&used, suggested, collector))) && kinds.len() > MAX_KINDS {
            return decide_alike(suggested, &file.rule);
        }
    }
    // Two shapes whose groups have one sign may be in the same group or not.
    let verdicts = |rule, a: &Shape, mut b: Shape| {
        [1, 2].map(|factor| {
            b.filter.group *= factor;
            oracle::judge(rule, a, &b, false).keep
        })
    };
    kinds.iter().all(|a| {
        let agree =
            |b: &(Shape, Shape)| verdicts(&file.rule, &a.0, b.0) == verdicts(suggested, &a.1, b.1);
        kinds.iter().all(agree)
    })
}
