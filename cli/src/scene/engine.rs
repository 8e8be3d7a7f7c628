//! Notices a file that was written for another engine than the one in use.

use std::collections::HashSet;

use anyhow::{Result, ensure};
use pairsieve::{Engine, Mode, Rule, Shape, oracle};

use crate::input::filters::{Field, Shapes, decide_alike};
use crate::message::shown;

/// The most distinct filters whose verdicts are compared under two rules. More are taken to differ.
const MAX_KINDS: usize = 2048;

/// Names never select an engine. Without one, they are an error if its verdicts would differ.
pub fn check(file: &mut Shapes) -> Result<()> {
    let engine = file.fields.engine;
    if engine == Some(Engine::IsaacGym) {
        return Ok(());
    } else if engine.is_none() && file.fields.of_filter() == [false, true, true] {
        let doubt = "there is a group and a mask but no category; if the group is Bullet's, call it `category`";
        let groups = || file.shapes.iter().map(|shape| shape.filter.group);
        // Bullet's groups are bits, or -1 for all of them.
        let could_be_bits = groups().max() > Some(0) && groups().min() >= Some(-1);
        ensure!(!could_be_bits, "{doubt}; if not, add --engine matter");
        file.warnings.push(doubt.into());
    }
    let has_or = file.shapes.iter().any(|shape| shape.mode == Mode::Or);
    let hints = file
        .fields
        .given()
        .filter_map(|(name, spelling)| match spelling {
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
