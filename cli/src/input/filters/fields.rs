//! Decides which field each column or key of a file holds, and remembers the names that it met.

use std::collections::BTreeMap;

use anyhow::{Result, bail, ensure};
use pairsieve::Engine;

use super::spelling::{Field, Meaning, Spelling};
use crate::message::{listed, shown};

pub const NO_FIELD: &str = "no field such as `category`, `mask` or `group` was found";

#[derive(Default)]
pub struct Fields {
    /// The engine that the user chose.
    pub engine: Option<Engine>,
    meanings: BTreeMap<String, Meaning>,
}

impl Fields {
    /// The field of each of the `names` that describe one shape, if it has one.
    pub fn assign(&mut self, names: &[&str]) -> Result<Vec<Option<Field>>> {
        let (mut fields, mut taken) = (Vec::new(), BTreeMap::new());
        for name in names {
            let field = self.meaning(name).field_under(self.engine);
            if let Some(first) = field.and_then(|field| taken.insert(field, name)) {
                let (first, second) = (shown(first), shown(name));
                bail!("{first} and {second} give the same field; keep one");
            }
            fields.push(field);
        }
        let mask = || taken.get(&Field::Mask).map(|name| name.to_lowercase());
        for name in names {
            let meant = match self.meaning(name) {
                // This is Chipmunk's own name. Away from Chipmunk's `mask`, it is a slip.
                Meaning::Exact(&("categories", ..)) => match mask() {
                    Some(mask) if mask.ends_with("maskbits") => "categoryBits",
                    Some(mask) if mask.ends_with("mask") => continue,
                    None if self.engine == Some(Engine::Chipmunk) => continue,
                    _ => "category",
                },
                Meaning::Typo(&(meant, ..)) => meant,
                Meaning::Resembles(&(meant, field, _)) if !taken.contains_key(&field) => meant,
                _ => continue,
            };
            bail!("unknown field {}; did you mean `{meant}`?", shown(name));
        }
        Ok(fields)
    }

    pub fn meaning(&mut self, name: &str) -> Meaning {
        self.meanings.get(name).copied().unwrap_or_else(|| {
            let entry = self.meanings.entry(name.into());
            *entry.or_insert(Meaning::of(name))
        })
    }

    /// The file's names of fields.
    pub fn given(&self) -> impl Iterator<Item = (&str, &'static Spelling)> {
        let names = self.meanings.iter();
        names.filter_map(|(name, meaning)| Some((&**name, meaning.exact()?)))
    }

    /// Whether the file has a category, a mask and a group.
    pub fn of_filter(&self) -> [bool; 3] {
        let has = |field| self.given().any(|(_, spelling)| spelling.1 == field);
        [Field::Category, Field::Mask, Field::Group].map(has)
    }

    /// Refuses the names whose very field depends on the engine.
    pub fn check_engine(&self) -> Result<()> {
        let [has_category, has_mask, has_group] = self.of_filter();
        let engine = self.engine;
        for (name, &(spelling, ..)) in self.given() {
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

    /// A warning of its other names. They are an error if no field decides anything.
    pub fn ignored(&self) -> Result<Option<String>> {
        let ignored = self.meanings.iter().filter(|met| met.1.exact().is_none());
        let ignored = listed(ignored.map(|(name, _)| name));
        let mut fields = self.meanings.values().filter_map(|meaning| meaning.field());
        let decides = fields.any(|field| !matches!(field, Field::Name | Field::Label));
        ensure!(decides || ignored.is_empty(), "{NO_FIELD}, only {ignored}");
        Ok((!ignored.is_empty()).then(|| format!("ignored fields: {ignored}")))
    }
}
