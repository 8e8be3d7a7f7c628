//! Notices, by their ids and names, files that disagree on the order of the shapes.

use std::collections::HashSet;
use std::fmt;

use anyhow::{Result, bail, ensure};

use crate::input::bare;
use crate::input::keys::{Key, Role};
use crate::message::shown;

/// The keys of a file, and how a message names one of its rows.
pub type Keyed<'a> = (&'a [Key], &'a dyn Fn(usize) -> String);

/// Fails if the keys show, or leave in doubt, that coordinates are in another order than the filters.
pub fn expect_same_order(coordinates: Keyed, filters: Keyed) -> Result<()> {
    let [own, others] = [coordinates.0, filters.0].map(|keys| {
        let has_ids = keys.iter().any(|key| key.role == Role::Id && key.len > 0);
        let counts = |key: &&Key| key.len > 0 && !(has_ids && key.role == Role::RowNumber);
        Vec::from_iter(keys.iter().filter(counts))
    });
    let pairs = || own.iter().flat_map(|a| others.iter().map(move |b| (a, b)));
    // Numbers that rise prove nothing, as each file may only count its own rows.
    if pairs().any(|(a, b)| a.values == b.values && !a.rises() && a.is_distinct()) {
        return Ok(());
    }
    for (key, other) in pairs() {
        if let Some((row, (a, b))) = key.first_conflict(other) {
            let (place, a, b) = (coordinates.1(row), shown(a), shown(b));
            let advice = "sort the rows of both files alike";
            bail!("{place}: the {key} is {a}, but the filters' {other} is {b}; {advice}");
        }
    }
    for (keys, place) in [(own, coordinates.1), (others, filters.1)] {
        let is_id = |key: &&Key| key.role != Role::Name && !key.has_text && key.is_distinct();
        let mut ids = keys.into_iter().filter(is_id);
        if let Some((key, place)) = ids.find_map(|key| Some((key, place(key.first_fall()?)))) {
            bail!(
                "{place}: the {key} does not rise, and the other file has no such ids; sort the rows, or remove that column if they are in order"
            );
        }
    }
    Ok(())
}

impl Key {
    /// Refuses `indices` that count the rows from `base`, if they could as well be these ids.
    ///
    /// `base_option` is what makes them count from 1, unless the user has chosen the base.
    pub fn expect_rows(&self, indices: &[u32], base: u32, base_option: Option<&str>) -> Result<()> {
        let is_from_1 = self.counts_from(1);
        let is_count = self.counts_from(0) || is_from_1 && (base == 1 || base_option.is_none());
        if is_count || self.has_text || !self.is_distinct() {
            return Ok(());
        }
        let ids = Vec::from_iter(self.values.lines().map(|id| id.parse::<usize>().ok()));
        let known = HashSet::<usize>::from_iter(ids.iter().flatten().copied());
        let (rows, base) = (|| indices.iter().map(|&row| row as usize), base as usize);
        let is_moved = |row| ids.get(row) != Some(&Some(row + base));
        let could_be_ids = rows().any(is_moved) && rows().all(|row| known.contains(&(row + base)));
        let is_small = |id: &Option<usize>| id.is_some_and(|id| id <= self.len);
        let advice = match base_option {
            Some(option) if is_from_1 => format!("add {option}"),
            _ => "sort the rows and number them without gaps".into(),
        };
        ensure!(
            !could_be_ids && (self.rises() || !ids.iter().all(is_small)),
            "a number could mean a row of the filters or a value of their {self}; for the values, {advice}; for the rows, remove that column"
        );
        Ok(())
    }

    /// The first row whose number is not above the one before.
    fn first_fall(&self) -> Option<usize> {
        let (mut ids, mut last) = (self.values.lines().map(str::parse::<i128>), None);
        ids.position(|id| id.is_ok_and(|id| last.replace(id) >= Some(id)))
    }

    fn rises(&self) -> bool {
        !self.has_text && self.first_fall().is_none()
    }

    fn counts_from(&self, first: usize) -> bool {
        let mut ids = self.values.lines().zip(first..);
        ids.all(|(id, count)| id.parse() == Ok(count))
    }

    fn is_distinct(&self) -> bool {
        let mut seen = HashSet::new();
        let mut values = self.values.lines().filter(|value| !value.is_empty());
        self.rises() || values.all(|value| seen.insert(value))
    }

    /// The first row that `other` shows to be of another shape, with its value in each.
    fn first_conflict<'a>(&'a self, other: &'a Self) -> Option<(usize, (&'a str, &'a str))> {
        let rows = self.values.lines().zip(other.values.lines()).enumerate();
        let mut unlike = rows.filter(|(_, (a, b))| a != b && !a.is_empty() && !b.is_empty());
        if self.rises() && other.rises() {
            // Two numberings of one order, unless both claim to be the same ids.
            let counts = |key: &Self| key.counts_from(0) || key.counts_from(1);
            let are_same = self.role == Role::Id && bare(&self.heading) == bare(&other.heading);
            let must_match = are_same && !(counts(self) && counts(other));
            return unlike.next().filter(|_| must_match);
        }
        // Numbers that repeat are classes, which match ids only by chance.
        let is_class = |key: &Self| !key.has_text && !key.is_distinct();
        let is_chance = self.role != other.role && (is_class(self) || is_class(other));
        let known = HashSet::<&str>::from_iter(other.values.lines());
        unlike.find(|(_, (value, _))| !is_chance && known.contains(value))
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match &*self.heading {
            "" => f.write_str("first column"),
            heading => f.write_str(&shown(heading)),
        }
    }
}
