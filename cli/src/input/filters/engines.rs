//! Notices a file that was written for another engine than the one in use.

use std::collections::HashSet;

use anyhow::{Result, bail, ensure};
use pairsieve::{Engine, GroupTest, MaskTest, Mode, Rule, Shape, oracle};

use super::shapes::Shapes;
use super::spelling::{Field, Spelling};
use crate::message::shown;

/// The most distinct filters whose verdicts are compared under two rules. More are taken to differ.
const MAX_KINDS: usize = 2048;

/// The fields that a file gives, with its name for each.
type Given<'a> = [(&'a str, &'static Spelling)];

/// Whether the file has a category, a mask and a group.
fn fields(given: &Given) -> [bool; 3] {
    let has = |field| given.iter().any(|(_, spelling)| spelling.1 == field);
    [Field::Category, Field::Mask, Field::Group].map(has)
}

/// Refuses the names whose very field depends on the engine.
pub fn check_names(given: &Given, engine: Option<Engine>) -> Result<()> {
    let [has_category, has_mask, has_group] = fields(given);
    for &(name, &(spelling, ..)) in given {
        let name = shown(name);
        match (spelling, engine) {
            (_, Some(Engine::IsaacGym)) if has_category => {
                bail!("Isaac Gym has no category, only `group` and `filter`")
            }
            _ if has_category || matches!(engine, Some(Engine::P2 | Engine::IsaacGym)) => {}
            ("filter" | "collision_filter", _) if has_group => bail!(
                "a group and {name} without a category are Isaac Gym's, where a shared bit drops a pair; use --engine isaacgym"
            ),
            ("collision_group", _) if engine != Some(Engine::Newton) || has_mask => bail!(
                "{name} is a category under --engine p2, a group under --engine newton, and a world under --engine isaacgym; choose one, or rename the field"
            ),
            _ => {}
        }
    }
    Ok(())
}

/// Names never select an engine. Without one, they are an error if its verdicts would differ.
pub fn check_rule(given: &Given, engine: Option<Engine>, file: &mut Shapes) -> Result<()> {
    if engine == Some(Engine::IsaacGym) {
        return Ok(());
    } else if engine.is_none() && fields(given) == [false, true, true] {
        let doubt = "there is a group and a mask but no category; if the group is Bullet's, call it `category`";
        let groups = || file.shapes.iter().map(|shape| shape.filter.group);
        // Bullet's groups are bits, or -1 for all of them.
        let could_be_bits = groups().max() > Some(0) && groups().min() >= Some(-1);
        ensure!(!could_be_bits, "{doubt}; if not, add --engine matter");
        file.warnings.push(doubt.into());
    }
    let has_or = file.shapes.iter().any(|shape| shape.mode == Mode::Or);
    let hints = given.iter().filter_map(|&(name, spelling)| match spelling {
        (_, Field::Mode, _) if has_or => Some((name, &[Engine::Rapier][..])),
        &(.., engines) => (!engines.is_empty()).then_some((name, engines)),
    });
    let (hints, mut warning, mut seen) = (Vec::from_iter(hints), None, HashSet::new());
    for (name, engines) in hints.iter().filter(|hint| seen.insert(hint.1)) {
        // Other names may single out one of the engines that share this one.
        let is_common = |engine| hints.iter().all(|(_, others)| others.contains(&engine));
        let (engines, used) = (preferring(engines, is_common), &file.rule);
        let options = Vec::from_iter(engines.iter().map(|engine| format!("--engine {engine}")));
        let (name, options) = (shown(name), options.join(" or "));
        let doubt = format!("{name} suggests {options}, but the rule in use is {used}");
        let is_alike = |&engine: &Engine| decide_alike(&engine.into(), used);
        let is_right = if engine.is_some() {
            engines.iter().any(is_alike)
        } else {
            // Values that an engine would refuse were not written for it, unless it is the only one.
            let likely = preferring(&engines, |engine| admits(&engine.into(), file));
            let agrees = |engine: Engine| gives_same_verdicts(&engine.into(), file);
            let all_agree = likely.into_iter().all(agrees);
            ensure!(all_agree, "{doubt}, and the verdicts differ");
            engines.iter().all(is_alike)
        };
        warning = warning.or((!is_right).then_some(doubt));
    }
    file.warnings.extend(warning);
    Ok(())
}

/// The `engines` that pass `test`, or all of them if none does.
fn preferring(engines: &[Engine], test: impl Fn(Engine) -> bool) -> Vec<Engine> {
    let (passed, failed): (Vec<_>, _) = engines.iter().partition(|&&engine| test(engine));
    if passed.is_empty() { failed } else { passed }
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

/// The filter and mode of each shape, with the defaults of `rule`.
fn under(rule: &Rule, file: &Shapes) -> impl Iterator<Item = Shape> {
    let default = rule.default_filter();
    std::iter::zip(&file.shapes, &file.given).map(move |(shape, given)| {
        let mut filter = shape.filter;
        filter.category = [default, filter][usize::from(given[0])].category;
        filter.mask = [default, filter][usize::from(given[1])].mask;
        Shape::new(filter).with_mode(shape.mode)
    })
}

fn admits(rule: &Rule, file: &Shapes) -> bool {
    under(rule, file).all(|shape| rule.narrow(shape.filter).is_ok())
}

fn gives_same_verdicts(suggested: &Rule, file: &Shapes) -> bool {
    let mut kinds = HashSet::new();
    for (mut used, mut meant) in under(&file.rule, file).zip(under(suggested, file)) {
        // Groups are many, and only their sign matters.
        used.filter.group = used.filter.group.signum();
        meant.filter.group = used.filter.group;
        if kinds.insert((used, meant)) && kinds.len() > MAX_KINDS {
            return decide_alike(suggested, &file.rule);
        }
    }
    // Two shapes whose groups have one sign may be in the same group or not.
    let verdicts = |rule, a: Shape, mut b: Shape| {
        [1, 2].map(|factor| {
            b.filter.group *= factor;
            oracle::judge(rule, &a, &b, false).keep
        })
    };
    let mut pairs = kinds.iter().flat_map(|a| kinds.iter().map(move |b| (a, b)));
    pairs.all(|(a, b)| verdicts(&file.rule, a.0, b.0) == verdicts(suggested, a.1, b.1))
}
