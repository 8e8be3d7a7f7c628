//! Decides which field each column or key of a file holds, and remarks on the names that it met.

use std::collections::BTreeMap;

use anyhow::{Result, bail, ensure};
use pairsieve::{Engine, GroupTest, MaskTest, Rule};

use super::spelling::{Field, Meaning};
use crate::message::shown;

/// The most names that one message lists.
const MAX_LISTED: usize = 8;

/// The names met so far in one file.
pub struct Fields<'a> {
    rule: &'a Rule,
    meanings: BTreeMap<String, Meaning>,
}

impl<'a> Fields<'a> {
    pub fn new(rule: &'a Rule) -> Self {
        Self {
            rule,
            meanings: BTreeMap::new(),
        }
    }

    /// The field of each of the `names` that describe one shape, or `None` where it is not needed.
    pub fn assign(&mut self, names: &[&str]) -> Result<Vec<Option<Field>>> {
        let meanings: Vec<_> = names.iter().map(|name| self.meaning(name)).collect();
        let fields: Vec<_> = meanings.iter().map(|meaning| meaning.field()).collect();
        let name_of = |field| Some(names[fields.iter().position(|&other| other == Some(field))?]);

        for (column, (&name, meaning)) in names.iter().zip(&meanings).enumerate() {
            let suggestion = match *meaning {
                Meaning::Exact(spelling) => {
                    if let Some(earlier) = fields[..column]
                        .iter()
                        .position(|&field| field == Some(spelling.field))
                    {
                        bail!(
                            "{} and {} give the same field; keep one",
                            shown(names[earlier]),
                            shown(name)
                        );
                    }
                    (spelling.name == "categories")
                        .then(|| self.mistaken_plural(name_of(Field::Mask)))
                        .flatten()
                }
                Meaning::Typo(spelling) => Some(spelling.name),
                Meaning::Resembles(spelling) => {
                    name_of(spelling.field).is_none().then_some(spelling.name)
                }
                Meaning::Unknown => None,
            };
            if let Some(suggestion) = suggestion {
                bail!(
                    "unknown field {}; did you mean `{suggestion}`?",
                    shown(name)
                );
            }
        }
        Ok(fields)
    }

    /// `categories` is Chipmunk's own name. Away from Chipmunk's `mask`, it is a slip.
    fn mistaken_plural(&self, mask: Option<&str>) -> Option<&'static str> {
        match mask.map(str::to_lowercase) {
            Some(mask) if mask.ends_with("maskbits") => Some("categoryBits"),
            Some(mask) if mask.ends_with("mask") => None,
            None if self.rule.engine() == Some(Engine::Chipmunk) => None,
            _ => Some("category"),
        }
    }

    fn meaning(&mut self, name: &str) -> Meaning {
        if let Some(&meaning) = self.meanings.get(name) {
            return meaning;
        }
        *self
            .meanings
            .entry(name.into())
            .or_insert(Meaning::of(name))
    }

    /// Passes over the object under `name`, unless that is a field, which takes one value.
    pub fn ignore(&mut self, name: &str) -> Result<()> {
        ensure!(
            self.meaning(name).field().is_none(),
            "{} is an object, not one value",
            shown(name)
        );
        Ok(())
    }

    /// The warnings that the names deserve.
    pub fn finish(self) -> Result<Vec<String>> {
        let ignored = self
            .meanings
            .iter()
            .filter(|(_, meaning)| meaning.field().is_none());
        let ignored: Vec<_> = ignored.map(|(name, _)| name).collect();
        let mut warnings = Vec::from_iter(self.other_rule());
        if self.has(Field::Group) && self.has(Field::Mask) && !self.has(Field::Category) {
            warnings.push(
                "there is a group and a mask but no category; if the group is Bullet's, call it `category`".into(),
            );
        }
        if !ignored.is_empty() {
            let mut listed: Vec<_> = ignored
                .iter()
                .take(MAX_LISTED)
                .map(|name| shown(name))
                .collect();
            if ignored.len() > MAX_LISTED {
                listed.push(format!("and {} more", ignored.len() - MAX_LISTED));
            }
            let listed = listed.join(", ");
            let decides = |field| !matches!(field, Field::Name | Field::Label);
            ensure!(
                self.meanings
                    .values()
                    .any(|meaning| meaning.field().is_some_and(decides)),
                "no field such as `category`, `mask` or `group` was found, only {listed}"
            );
            warnings.push(format!("ignored fields: {listed}"));
        }
        Ok(warnings)
    }

    fn has(&self, field: Field) -> bool {
        let mut meanings = self.meanings.values();
        meanings.any(|meaning| meaning.field() == Some(field))
    }

    /// Names never select an engine, so this points out those that belong to another rule.
    fn other_rule(&self) -> Option<String> {
        self.meanings.iter().find_map(|(name, meaning)| {
            let Meaning::Exact(spelling) = meaning else {
                return None;
            };
            let mut agreement = spelling
                .engines
                .iter()
                .map(|&engine| decides_alike(&engine.into(), self.rule));
            let is_sound = match self.rule.engine() {
                Some(_) => spelling.engines.is_empty() || agreement.any(|agrees| agrees),
                None => agreement.all(|agrees| agrees),
            };
            let engines: Vec<_> = spelling
                .engines
                .iter()
                .map(|engine| format!("--engine {engine}"))
                .collect();
            let (name, engines, rule) = (shown(name), engines.join(" or "), self.rule);
            (!is_sound).then(|| format!("{name} suggests {engines}, but the rule in use is {rule}"))
        })
    }
}

/// Whether `used` gives the verdicts of `suggested` on filters written for the latter.
fn decides_alike(suggested: &Rule, used: &Rule) -> bool {
    let masks = |rule: &Rule| match rule.mask_test() {
        MaskTest::ByMode => MaskTest::And,
        test => test,
    };
    masks(suggested) == masks(used)
        && [GroupTest::None, used.group_test()].contains(&suggested.group_test())
}
