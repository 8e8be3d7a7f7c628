//! All that the rule reads of the shapes under a node, so that a search can leave out nodes that it cannot meet.

use crate::FilterTable;
use crate::find::summary::{Bodies, Classes, Summary, Worlds};

#[derive(Clone, Copy)]
pub(super) struct Profile {
    worlds: Worlds,
    classes: Classes,
    bodies: Bodies,
    /// Whether any shape is in a forced pair, which overrules all but worlds.
    is_listed: bool,
}

/// A field of the rule by which shapes can be parted.
#[derive(Clone, Copy)]
pub(super) enum Field {
    World,
    Class,
    Group,
    Body,
}

impl Field {
    pub const ALL: [Self; 4] = [Self::World, Self::Class, Self::Group, Self::Body];

    /// Orders shapes so that those which are alike in this field lie together.
    #[inline]
    pub fn key(self, table: &FilterTable, shape: u32) -> (bool, u8, u64, u64, i64) {
        let shape = shape as usize;
        let is_listed = table.forced.lists(&table.ids, shape);
        match self {
            Self::World => {
                let (is_in_one, world) = Worlds::of(table, shape).key();
                (is_in_one, 0, 0, 0, world)
            }
            Self::Class => {
                let (flags, category, mask, group) = Classes::of(table, shape).key();
                (is_listed, flags, category, mask, group)
            }
            Self::Group => (is_listed, 0, 0, 0, table.columns.groups[shape]),
            Self::Body => (is_listed, 0, 0, 0, table.ids.body(shape)),
        }
    }
}

impl Profile {
    #[inline]
    pub fn of(table: &FilterTable, shape: u32) -> Self {
        let shape = shape as usize;
        Self {
            worlds: Worlds::of(table, shape),
            classes: Classes::of(table, shape),
            bodies: Bodies::of(table, shape),
            is_listed: table.forced.lists(&table.ids, shape),
        }
    }

    #[inline]
    pub fn merge(self, other: Self) -> Self {
        Self {
            worlds: self.worlds.merge(other.worlds),
            classes: self.classes.merge(other.classes),
            bodies: self.bodies.merge(other.bodies),
            is_listed: self.is_listed | other.is_listed,
        }
    }

    /// Whether `field` alone keeps two sets apart, where no pair is forced.
    #[inline(always)]
    pub fn differ_in(&self, other: &Self, field: Field, table: &FilterTable) -> bool {
        match field {
            Field::World => self.worlds.are_apart(&other.worlds, table),
            Field::Class => self.classes.are_apart(&other.classes, table),
            Field::Group => self.classes.groups.are_apart(&other.classes.groups, table),
            Field::Body => self.bodies.are_apart(&other.bodies, table),
        }
    }

    /// Whether the rule drops every pair of a shape from each set.
    #[inline(always)]
    pub fn are_apart(&self, other: &Self, table: &FilterTable) -> bool {
        self.differ_in(other, Field::World, table) || self.are_apart_in_one_world(other, table)
    }

    fn are_apart_in_one_world(&self, other: &Self, table: &FilterTable) -> bool {
        !(self.is_listed & other.is_listed)
            && Field::ALL[1..]
                .iter()
                .any(|&field| self.differ_in(other, field, table))
    }

    /// How much less it would say of its shapes, or of one more, with that among them.
    pub fn misfit(&self, shape: &Self, table: &FilterTable) -> u8 {
        let merged = self.merge(*shape);
        let is_aloof = |set: &Self| set.are_apart(set, table);
        4 * u8::from(merged.worlds != self.worlds)
            + 2 * u8::from((is_aloof(self) || is_aloof(shape)) && !is_aloof(&merged))
            + u8::from(merged.classes.union != self.classes.union)
    }
}
