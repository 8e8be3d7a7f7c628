//! The ids of bodies or worlds, which a file gives as numbers or as names.

use std::collections::HashMap;

use anyhow::Result;

use crate::input::number;

/// The id of no body, and of every world.
const NONE: i64 = -1;

/// Numbers stand for themselves until a name appears. From then on, each value is a name.
#[derive(Default)]
pub struct Ids {
    /// The name of each id, if there are names.
    pub names: Vec<String>,
    /// Whether the ids are positions in a saved scene, by which a user may know them too.
    pub are_positions: bool,
    by_name: HashMap<String, i64>,
}

impl Ids {
    /// The id that `text` stands for. The first name renumbers the `earlier` ids.
    pub fn id<'a>(
        &mut self,
        text: &str,
        earlier: impl Iterator<Item = &'a mut i64>,
    ) -> Result<i64> {
        if let Some(&id) = self.by_name.get(text) {
            return Ok(id);
        }
        match number::signed(text.trim()) {
            Ok(id) if id == NONE || self.names.is_empty() => Ok(id),
            Ok(id) => Ok(self.intern(&id.to_string())),
            Err(_) if is_name(text.trim()) => {
                if self.names.is_empty() {
                    let numbered = earlier.filter(|id| **id != NONE);
                    numbered.for_each(|id| *id = self.intern(&id.to_string()));
                }
                Ok(self.intern(text))
            }
            refused => refused,
        }
    }

    /// Adds the next body of a saved scene, whose name others may have too.
    pub fn push(&mut self, name: &str) -> i64 {
        self.are_positions = true;
        self.names.push(name.into());
        self.names.len() as i64 - 1
    }

    /// The name of `id`, or "".
    pub fn name(&self, id: i64) -> &str {
        let name = usize::try_from(id).ok().and_then(|id| self.names.get(id));
        name.map_or("", String::as_str)
    }

    fn intern(&mut self, name: &str) -> i64 {
        *self.by_name.entry(name.into()).or_insert_with(|| {
            self.names.push(name.into());
            self.names.len() as i64 - 1
        })
    }
}

fn is_name(text: &str) -> bool {
    let is_number = text.replace(',', ".").parse::<f64>().is_ok() || text.starts_with("0x");
    text.contains(char::is_alphabetic) && !is_number && !number::is_placeholder(text)
}
