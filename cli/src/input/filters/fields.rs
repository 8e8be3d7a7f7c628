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
    pub fn given(&self) -> Vec<(&str, &'static Spelling)> {
        let names = self.meanings.iter();
        Vec::from_iter(names.filter_map(|(name, meaning)| Some((&**name, meaning.exact()?))))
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
