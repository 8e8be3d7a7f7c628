//! Finds the shapes and bodies that a file of exclusions means.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result, bail, ensure};

use super::directory::Directory;
use super::near_miss;
use crate::input::exclusions::{self, Entry, Exclusions, Tag};
use crate::input::filters::Shapes;
use crate::input::keys::Key;
use crate::input::pairs::Options;
use crate::input::{Source, number};
use crate::message::{listed, shown};

#[derive(Default)]
pub struct Excluded {
    pub shapes: Vec<[u32; 2]>,
    pub bodies: Vec<[i64; 2]>,
    /// Whether shapes were given by numbers that could as well count from 1.
    pub has_unsure_base: bool,
    pub notes: Vec<String>,
}

impl Excluded {
    /// Reads the file called `name`, whose numbers count from `base` unless its format says otherwise.
    pub fn read(
        source: Source,
        name: &str,
        (base, is_base_chosen): (u32, bool),
        file: &Shapes,
    ) -> Result<Self> {
        let directory = &Directory::new(file);
        let options = Options {
            shapes: file.shapes.len().try_into()?,
            base,
            columns: &[],
            name,
        };
        let is_shape = |name: &str| directory.has_shape(name);
        let is_body = |name: &str| directory.has_body_named(name);
        let read = exclusions::parse(source, options, [&is_shape, &is_body])?;
        expect_no_lost_pair(&read, directory)?;
        let mut new = Self::default();
        let numbers = read.numbered.as_flattened();
        if !numbers.is_empty() {
            // Exclusions may give names, and those may be numbers too.
            let option = (!is_base_chosen).then_some("--exclude-base 1");
            for key in file.keys.iter().chain(&Key::of_names(&file.names)) {
                key.expect_rows(numbers, read.base, option)?;
            }
            new.has_unsure_base = read.base == 0 && !numbers.contains(&0);
        }
        (new.shapes, new.notes) = (read.numbered, Vec::from_iter(read.note));
        ensure!(
            !read.are_bodies || !directory.bodies().is_empty(),
            "the header speaks of bodies, but the filters give none; add a `body` column to them, or head these columns `a` and `b` if they hold shapes"
        );
        let shape = |cell: &str| match number::whole(cell.trim()) {
            Ok(number) => {
                let index = u32::try_from(number.saturating_sub(base.into())).ok();
                let index = index.filter(|&index| index < options.shapes);
                index.with_context(|| format!("index {number} is outside the table of shapes"))
            }
            Err(error) if number::is_meant(cell.trim()) && !is_shape(cell) => Err(error),
            Err(_) => Ok(directory.shape(cell)? as u32),
        };
        for (line, [a, b]) in &read.named {
            let mut add = || {
                match read.are_bodies {
                    true => new.bodies.push([directory.body(a)?, directory.body(b)?]),
                    false => new.shapes.push([shape(a)?, shape(b)?]),
                }
                anyhow::Ok(())
            };
            add().with_context(|| format!("line {line}"))?;
        }
        let mut bodies = new.bodies.as_flattened().iter();
        if let Some(body) = bodies.find(|body| !directory.bodies().contains(body)) {
            new.notes.push(format!("no shape belongs to body {body}"));
        }
        if new.shapes.is_empty() && new.bodies.is_empty() && read.srdf.is_empty() {
            new.notes.push("there are no exclusions".into());
        }
        new.add_links(&read.srdf, directory)?;
        Ok(new)
    }

    fn add_links(&mut self, srdf: &[Entry], directory: &Directory) -> Result<()> {
        let (mut by_default, mut enabled) = (BTreeSet::new(), BTreeSet::new());
        let (mut unknown, mut knows_a_link) = (BTreeMap::new(), false);
        for (line, tag, links) in srdf {
            let [a, b] = links.each_ref().map(|link| {
                if !directory.has_body_named(link) {
                    unknown.entry(&**link).or_insert(line);
                    return None;
                }
                knows_a_link = true;
                Some(directory.body(link).with_context(|| format!("line {line}")))
            });
            match (tag, a.transpose()?.zip(b.transpose()?)) {
                (_, None) => {}
                (Tag::Disable, Some((a, b))) => self.bodies.push([a, b]),
                (Tag::Enable, Some((a, b))) => enabled.extend([[a, b], [b, a]]),
                (Tag::DisableDefault, Some((body, _))) => _ = by_default.insert(body),
            }
        }
        let misses = near_miss::find(unknown.keys().copied(), directory.names(true)).into_iter();
        if let Some((line, name, meant)) = misses.map(|(a, b)| (unknown[a], a, b)).min() {
            let (name, meant) = (shown(name), shown(meant));
            bail!("line {line}: no body is called {name}; did you mean {meant}?");
        }
        // Whatever their order, `disable_collisions` beats `enable_collisions`, which beats the default.
        for a in by_default {
            let pairs = directory.bodies().iter().map(|&b| [a, b]);
            self.bodies
                .extend(pairs.filter(|pair| !enabled.contains(pair)));
        }
        if !unknown.is_empty() {
            let links = listed(unknown.keys());
            ensure!(
                knows_a_link,
                "no shape has any of its links as its `body`: {links}"
            );
            self.notes
                .push(format!("no shape belongs to the links {links}"));
        }
        Ok(())
    }
}

/// A first pair of misspelt names looks like a header or a title, and would be lost.
fn expect_no_lost_pair(read: &Exclusions, directory: &Directory) -> Result<()> {
    let cells = read.skipped.iter().flat_map(|(_, pair)| pair);
    // Single letters head columns, whatever the shapes are called.
    let cells = cells.map(String::as_str).filter(|name| name.len() > 1);
    let misses = near_miss::find(cells, directory.names(read.are_bodies));
    for (line, pair) in &read.skipped {
        if let [Some(a), Some(b)] = pair.each_ref().map(|name| misses.get(&**name)) {
            let (a, b, written) = (shown(a), shown(b), shown(&pair.join(",")));
            bail!(
                "line {line}: {written} could be a header, or the pair of {a} and {b}; spell the names as the filters do, under a header such as `a,b`"
            );
        }
    }
    Ok(())
}
