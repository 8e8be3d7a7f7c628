//! Decides which field each column or key of a file holds, and remarks on the names that it met.

use std::collections::BTreeMap;

use anyhow::{Result, bail, ensure};
use pairsieve::Engine;

use super::collector::{Collector, Shapes};
use super::engines;
use super::spelling::{Field, Meaning};
use crate::input::keys::{Key, MAX_KEYS};
use crate::message::{listed, shown};

/// The names met so far in one file.
pub struct Fields {
    engine: Option<Engine>,
    meanings: BTreeMap<String, Meaning>,
    keys: BTreeMap<String, Key>,
}

impl Fields {
    pub fn new(engine: Option<Engine>) -> Self {
        Self {
            engine,
            meanings: BTreeMap::new(),
            keys: BTreeMap::new(),
        }
    }

    /// The column of ids under `name`, if it is one.
    pub fn key(&mut self, name: &str) -> Option<&mut Key> {
        if self.keys.len() < MAX_KEYS && !self.keys.contains_key(name) {
            self.keys.insert(name.into(), Key::new(name)?);
        }
        self.keys.get_mut(name)
    }

    /// The field of each of the `names` that describe one shape, or `None` where it is not needed.
    pub fn assign(&mut self, names: &[&str]) -> Result<Vec<Option<Field>>> {
        let meanings = Vec::from_iter(names.iter().map(|name| self.meaning(name)));
        let fields = Vec::from_iter(
            meanings
                .iter()
                .map(|meaning| meaning.field_under(self.engine)),
        );
        let mut firsts = [None; Field::Layer as usize + 1];
        for (column, field) in fields.iter().enumerate().rev() {
            field
                .iter()
                .for_each(|&field| firsts[field as usize] = Some(column));
        }
        let first = |field: Field| firsts[field as usize];
        for (column, (name, meaning)) in names.iter().zip(meanings).enumerate() {
            if let Some(earlier) = fields[column]
                .and_then(first)
                .filter(|&first| first < column)
            {
                bail!(
                    "{} and {} give the same field; keep one",
                    shown(names[earlier]),
                    shown(name)
                );
            }
            let mask = || first(Field::Mask).map(|column| names[column].to_lowercase());
            let suggestion = match meaning {
                // This is Chipmunk's own name. Away from Chipmunk's `mask`, it is a slip.
                Meaning::Exact(spelling) if spelling.name == "categories" => match mask() {
                    Some(mask) if mask.ends_with("maskbits") => "categoryBits",
                    Some(mask) if mask.ends_with("mask") => continue,
                    None if self.engine == Some(Engine::Chipmunk) => continue,
                    _ => "category",
                },
                Meaning::Typo(spelling) => spelling.name,
                Meaning::Resembles(spelling) if first(spelling.field).is_none() => spelling.name,
                _ => continue,
            };
            bail!(
                "unknown field {}; did you mean `{suggestion}`?",
                shown(name)
            );
        }
        Ok(fields)
    }

    /// What `name` stands for. Unless that is a field, the name is reported as ignored.
    pub fn meaning(&mut self, name: &str) -> Meaning {
        match self.meanings.get(name) {
            Some(&meaning) => meaning,
            None => *self
                .meanings
                .entry(name.into())
                .or_insert(Meaning::of(name)),
        }
    }

    /// Ends a file whose reader gave `outcome`. A wrong engine comes first, as it may be why that failed.
    pub fn finish(self, outcome: Result<()>, mut collector: Collector) -> Result<Shapes> {
        let (mut given, mut ignored) = (Vec::new(), Vec::new());
        for (name, meaning) in &self.meanings {
            match *meaning {
                Meaning::Exact(spelling) => given.push((&**name, spelling)),
                _ => ignored.push(name),
            }
        }
        engines::check_names(&given, self.engine).and(outcome)?;
        engines::check_rule(&given, self.engine, &mut collector)?;
        if !ignored.is_empty() {
            let ignored = listed(ignored);
            let decides = given
                .iter()
                .any(|(_, spelling)| !matches!(spelling.field, Field::Name | Field::Label));
            ensure!(
                decides,
                "no field such as `category`, `mask` or `group` was found, only {ignored}"
            );
            collector
                .file
                .warnings
                .push(format!("ignored fields: {ignored}"));
        }
        collector.file.keys.extend(self.keys.into_values());
        collector.finish()
    }
}
