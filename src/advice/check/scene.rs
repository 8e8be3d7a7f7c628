//! A table as the lints see it.

use std::collections::BTreeSet;

use super::{Finding, Problem, Severity};
use crate::advice::explain::reads_masks;
use crate::advice::names::{Labels, Names, list};
use crate::{
    Engine, Filter, FilterTable, GroupTest, LayerMatrix, Layers, MaskTest, Mode, Rule, Shape,
};

/// A shape that has not been removed.
#[derive(Clone, Copy)]
pub(super) struct Member {
    pub index: usize,
    pub shape: Shape,
    /// Whether a layer decides for it, so that nobody typed its category and mask.
    pub has_layer: bool,
    /// Whether that layer is declared to collide with nothing.
    pub is_inert: bool,
    /// Whether it, or its body, is in a forced pair.
    pub is_forced: bool,
}

impl std::ops::Deref for Member {
    type Target = Filter;

    fn deref(&self) -> &Filter {
        &self.shape.filter
    }
}

pub(super) struct Scene<'a> {
    pub rule: &'a Rule,
    pub labels: Labels<'a>,
    /// In the table's order.
    pub members: Vec<Member>,
    /// Positions in `members`, sorted by group.
    by_group: Vec<usize>,
    /// The distinct categories that somebody typed.
    pub categories: BTreeSet<u64>,
    /// Every bit of the rule's fields.
    pub all_bits: u64,
}

impl<'a> Scene<'a> {
    pub fn new(table: &'a FilterTable, names: Names<'a>) -> Self {
        let labels = Labels::new(table, names);
        let matrix = table
            .rule()
            .layer_matrix()
            .or(names.layers.map(Layers::matrix));
        let inert = matrix.map(inert_layers).unwrap_or_default();
        let member = |index| {
            let shape = table.shape(index)?;
            let layer = labels.layer_of(&shape);
            Some(Member {
                index,
                shape,
                has_layer: layer.is_some(),
                is_inert: layer.is_some_and(|layer| inert[layer as usize]),
                is_forced: table.forced.lists(&table.ids, index),
            })
        };
        let members: Vec<Member> = (0..table.len()).filter_map(member).collect();
        let mut by_group = Vec::from_iter(0..members.len());
        by_group.sort_by_cached_key(|&position| members[position].group);
        Self {
            rule: table.rule(),
            labels,
            categories: members
                .iter()
                .filter(|m| !m.has_layer)
                .map(|m| m.category)
                .collect(),
            all_bits: u64::MAX.unbounded_shr(64 - table.rule().bits()),
            members,
            by_group,
        }
    }

    pub fn is(&self, engine: Engine) -> bool {
        self.rule.engine() == Some(engine)
    }

    pub fn has_masks(&self) -> bool {
        reads_masks(self.rule)
    }

    /// Whether one direction is enough between two shapes like this one.
    pub fn is_under_or(&self, member: &Member) -> bool {
        match self.rule.mask_test() {
            MaskTest::ByMode => member.shape.mode == Mode::Or,
            test => test == MaskTest::Or,
        }
    }

    /// The members of each group, group 0 included, in the table's order.
    pub fn groups(&self) -> impl Iterator<Item = Vec<&Member>> {
        let same_group = |&a: &usize, &b: &usize| self.members[a].group == self.members[b].group;
        let groups = self.by_group.chunk_by(same_group);
        groups.map(|group| group.iter().map(|&at| &self.members[at]).collect())
    }

    /// The groups whose members collide whatever their masks.
    pub fn forcing_groups(&self) -> impl Iterator<Item = Vec<&Member>> {
        let forces = matches!(
            self.rule.group_test(),
            GroupTest::Signed | GroupTest::Newton
        );
        let groups = self.groups();
        groups.filter(move |group| forces && group[0].group > 0 && group.len() > 1)
    }

    /// The union of a field over all shapes.
    pub fn union(&self, field: impl Fn(&Member) -> u64) -> u64 {
        self.members
            .iter()
            .fold(0, |union, member| union | field(member))
    }

    /// The shapes that pass `test`, if any does.
    pub fn suspects(&self, test: impl Fn(&Member) -> bool) -> Option<Suspects<'_>> {
        self.gather(self.members.iter().filter(|member| test(member)))
    }

    /// The same, among the shapes whose category and mask somebody typed.
    pub fn typed_suspects(&self, test: impl Fn(&Member) -> bool) -> Option<Suspects<'_>> {
        self.suspects(|member| !member.has_layer && test(member))
    }

    /// The given shapes in the table's order, if there are any.
    pub fn gather<'s>(
        &'s self,
        members: impl IntoIterator<Item = &'s Member>,
    ) -> Option<Suspects<'s>> {
        self.in_order(Vec::from_iter(members))
    }

    /// Not generic, as each of some twenty callers would compile a sort of its own.
    fn in_order<'s>(&'s self, mut members: Vec<&'s Member>) -> Option<Suspects<'s>> {
        members.sort_by_key(|member| member.index);
        Some(Suspects {
            first: members.first()?,
            labels: &self.labels,
            members,
        })
    }
}

fn inert_layers(matrix: &LayerMatrix) -> Vec<bool> {
    let layers = 0..matrix.len() as u32;
    let is_inert = |a| !layers.clone().any(|b| matrix.collides(a, b));
    layers.clone().map(is_inert).collect()
}

/// The shapes that show one problem.
pub(super) struct Suspects<'a> {
    pub first: &'a Member,
    pub members: Vec<&'a Member>,
    labels: &'a Labels<'a>,
}

impl Suspects<'_> {
    /// The label of the first, which serves as the example.
    pub fn example(&self) -> String {
        self.labels.shape(self.first.index)
    }

    pub fn report(
        &self,
        problem: Problem,
        severity: Severity,
        cause: impl Into<String>,
        fix: impl Into<String>,
    ) -> Option<Finding> {
        let shapes: Vec<usize> = self.members.iter().map(|member| member.index).collect();
        let labels = shapes.iter().map(|&index| self.labels.shape(index));
        Some(Finding {
            problem,
            severity,
            place: list(labels, shapes.len(), "and"),
            shapes,
            cause: cause.into(),
            fix: fix.into(),
        })
    }
}

pub(super) fn warning_if(likely_mistake: bool) -> Severity {
    match likely_mistake {
        true => Severity::Warning,
        false => Severity::Note,
    }
}
