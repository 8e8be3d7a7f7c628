//! Finds the shape or the body that a user means.

use std::cell::OnceCell;
use std::collections::{BTreeSet, HashMap};

use anyhow::{Error, Result, anyhow, bail, ensure};
use pairsieve::Shape;

use crate::input::filters::Shapes;
use crate::input::number;
use crate::message::{self, shown};

/// The first index with each name, and the second if there is one.
type Index<'a> = HashMap<&'a str, (usize, Option<usize>)>;

/// The names of a filters file. Each index is built when it is first needed.
pub struct Directory<'a> {
    file: &'a Shapes,
    shapes: OnceCell<Index<'a>>,
    bodies: OnceCell<Index<'a>>,
    body_ids: OnceCell<BTreeSet<i64>>,
}

impl<'a> Directory<'a> {
    pub fn new(file: &'a Shapes) -> Self {
        Self {
            file,
            shapes: OnceCell::new(),
            bodies: OnceCell::new(),
            body_ids: OnceCell::new(),
        }
    }

    /// The names of the bodies, or else of the shapes.
    pub fn names(&self, of_bodies: bool) -> &'a [String] {
        if of_bodies {
            &self.file.bodies.names
        } else {
            &self.file.names
        }
    }

    pub fn has_shape(&self, name: &str) -> bool {
        self.shapes().contains_key(name)
    }

    /// The only shape called `name`.
    pub fn shape(&self, name: &str) -> Result<usize> {
        match self.shapes().get(name) {
            Some(&(shape, None)) => Ok(shape),
            Some((a, Some(b))) => bail!(
                "shapes {a} and {b} are both called {}; give an index",
                shown(name)
            ),
            None if self.has_body_named(name) => bail!(
                "{} is a body, not a shape; head the columns `body1,body2`",
                shown(name)
            ),
            None => Err(unknown("shape", name, self.file.names.iter())),
        }
    }

    /// The shape that an argument means: by its index, its name, or the name of its body.
    pub fn argument(&self, wanted: &str) -> Result<usize> {
        let (shapes, quoted) = (&self.file.shapes, shown(wanted));
        let named = (0..self.file.names.len())
            .filter(|&shape| self.file.names[shape] == wanted && !wanted.is_empty());
        let mut candidates = Vec::from_iter(named);
        // An index comes first, so that every shape can be reached.
        if let Some(index) = wanted.parse().ok().filter(|&index| index < shapes.len()) {
            if let Some(other) = candidates.iter().find(|&&other| other != index) {
                message::note(format_args!(
                    "note: {quoted} is taken as an index, not as the name of shape {other}"
                ));
            }
            return Ok(index);
        }
        if candidates.is_empty() {
            let len = shapes.len();
            ensure!(
                wanted.parse::<i128>().is_err(),
                "index {wanted} is outside the table of {len} shapes, which count from 0"
            );
            let is_part = |&shape: &usize| {
                !wanted.is_empty() && self.file.bodies.name(shapes[shape].body) == wanted
            };
            candidates.extend((0..len).filter(is_part));
        }
        let Some((&first, others)) = candidates.split_first() else {
            return Err(unknown(
                "shape",
                wanted,
                self.file.names.iter().chain(&self.file.bodies.names),
            ));
        };
        // The parts of one body often have one filter, and then any of them gives the verdict.
        match others
            .iter()
            .find(|&&other| shapes[other] != shapes[first] || shapes[other].body == Shape::NO_BODY)
        {
            Some(other) => {
                bail!("shapes {first} and {other} are both called {quoted}; give an index")
            }
            None => Ok(first),
        }
    }

    /// The bodies that have a shape.
    pub fn bodies(&self) -> &BTreeSet<i64> {
        let ids = self.file.shapes.iter().map(|shape| shape.body);
        self.body_ids
            .get_or_init(|| ids.filter(|&id| id != Shape::NO_BODY).collect())
    }

    pub fn has_body_named(&self, name: &str) -> bool {
        self.body_names().contains_key(name)
    }

    /// The only body called `text`, or else the one with that number.
    pub fn body(&self, text: &str) -> Result<i64> {
        let (names, are_positions) = (self.names(true), self.file.bodies.are_positions);
        match (self.body_names().get(text), number::signed(text.trim())) {
            (Some(&(body, None)), _) => Ok(body as i64),
            (Some((a, Some(b))), _) => bail!(
                "bodies {a} and {b} are both called {}; give a number",
                shown(text)
            ),
            (None, Ok(Shape::NO_BODY)) => bail!("-1 stands for no body"),
            (None, Ok(id)) if names.is_empty() || are_positions => Ok(id),
            _ => Err(unknown("body", text, names.iter())),
        }
    }

    fn shapes(&self) -> &Index<'a> {
        self.shapes.get_or_init(|| index(&self.file.names))
    }

    fn body_names(&self) -> &Index<'a> {
        self.bodies.get_or_init(|| index(&self.file.bodies.names))
    }
}

fn index(names: &[String]) -> Index<'_> {
    let mut index = Index::new();
    for (position, name) in names
        .iter()
        .enumerate()
        .filter(|(_, name)| !name.is_empty())
    {
        let entry = index
            .entry(name)
            .and_modify(|(_, second)| _ = second.get_or_insert(position));
        entry.or_insert((position, None));
    }
    index
}

fn unknown<'a>(kind: &str, name: &str, known: impl Iterator<Item = &'a String> + Clone) -> Error {
    // A name with an accent may be there, in another encoding.
    let is_damaged =
        |known: &&String| !name.is_ascii() && known.contains(char::REPLACEMENT_CHARACTER);
    let damaged = known.clone().find(is_damaged);
    let near = damaged.or_else(|| pairsieve::closest(name, known));
    let hint = near.map_or(String::new(), |near| {
        format!("; did you mean {}?", shown(near))
    });
    anyhow!("no {kind} is called {}{hint}", shown(name))
}
