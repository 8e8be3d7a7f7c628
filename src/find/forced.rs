//! The jobs that find forced pairs, at a cost that follows the shapes in them.

use super::jobs::{Job, Jobs};
use super::system::System;
use crate::error::reserve;
use crate::{FilterTable, Result};

/// Replaces `pairs` with each forced pair of bodies in both orders, sorted.
pub(super) fn list_bodies(table: Option<&FilterTable>, pairs: &mut Vec<[i64; 2]>) -> Result<()> {
    pairs.clear();
    for [a, b] in table
        .iter()
        .flat_map(|table| table.forced.bodies.unordered())
    {
        reserve(pairs, pairs.len() + 2, "the search")?;
        pairs.extend(&[[a, b], [b, a]][..1 + usize::from(a != b)]);
    }
    pairs.sort_unstable();
    Ok(())
}

impl Jobs {
    pub fn add_forced(
        &mut self,
        system: &System,
        table: &FilterTable,
        bodies: &[[i64; 2]],
    ) -> Result<()> {
        if table.forced.shapes.are_in_use() {
            (0..system.own.len() as u32)
                .try_for_each(|local| self.add_partners(system, table, local))?;
        }
        let mut listed = std::mem::take(&mut self.listed);
        listed.clear();
        for local in system.live().take_while(|_| !bodies.is_empty()) {
            let body = table.ids.body(system.shape(local) as usize);
            if table.forced.bodies.lists(body) {
                reserve(&mut listed, system.len(), "the search")?;
                listed.push((body, local as usize >= system.own.len(), local));
            }
        }
        listed.sort_unstable();
        let mut groups = listed.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1));
        let result = groups.try_for_each(|group| self.add_body(system, &listed, group, bodies));
        self.listed = listed;
        result
    }

    /// A job for one shape and its later partners, except those that its body is forced against.
    fn add_partners(&mut self, system: &System, table: &FilterTable, local: u32) -> Result<()> {
        let shape = system.shape(local);
        if !table.forced.shapes.lists(shape) {
            return Ok(());
        }
        let body = |shape: u32| table.ids.body(shape as usize);
        let least = if system.has_own_pairs() {
            local
        } else {
            system.own.len() as u32
        };
        let partners = (table.forced.shapes.partners_of(shape))
            .filter(|&other| !table.forced.bodies.contains(body(shape), body(other)))
            .filter_map(|other| system.local(other).filter(|&other| other >= least));
        let (own, mut has_own_pairs) = (self.extend([local])?, false);
        let others = self.extend(partners.filter(|&other| {
            has_own_pairs |= other == local;
            other != local
        }))?;
        self.members[others.clone()].sort_unstable();
        if others.is_empty() && !has_own_pairs {
            self.members.truncate(own.start);
        }
        self.push(Job {
            own,
            others,
            has_own_pairs,
            is_forced: true,
        })
    }

    /// A job for the shapes that one body has in one set, and those of its smaller partners. So a large body
    /// is loaded once, however many partners it has.
    fn add_body(
        &mut self,
        system: &System,
        listed: &[(i64, bool, u32)],
        group: &[(i64, bool, u32)],
        bodies: &[[i64; 2]],
    ) -> Result<()> {
        let (body, is_other, _) = group[0];
        let partners = bodies[bodies.partition_point(|pair| pair[0] < body)..].iter();
        let partners = partners
            .take_while(|pair| pair[0] == body)
            .map(|pair| pair[1]);
        let sets = [false, true]
            .into_iter()
            .filter(|&set| set != is_other || !set && system.has_own_pairs());
        let smaller = (partners.clone())
            .flat_map(|partner| sets.clone().map(move |set| (partner, set)))
            .flat_map(|key| {
                let rest = &listed[listed.partition_point(|shape| (shape.0, shape.1) < key)..];
                let len = rest.partition_point(|shape| (shape.0, shape.1) == key);
                &rest[..if (len, key) < (group.len(), (body, is_other)) {
                    len
                } else {
                    0
                }]
            });
        let (group, smaller) = (
            group.iter().map(|shape| shape.2),
            smaller.map(|shape| shape.2),
        );
        let (own, others) = match is_other {
            true => (self.extend(smaller)?, self.extend(group)?),
            false => (self.extend(group)?, self.extend(smaller)?),
        };
        let has_own_pairs =
            !is_other && system.has_own_pairs() && { partners }.any(|partner| partner == body);
        self.add(
            system,
            Job {
                own,
                others,
                has_own_pairs,
                is_forced: true,
            },
        )
    }

    /// Appends a list to the members.
    fn extend(&mut self, locals: impl IntoIterator<Item = u32>) -> Result<std::ops::Range<usize>> {
        let start = self.members.len();
        for local in locals {
            let len = self.members.len() + 1;
            reserve(&mut self.members, len, "the search")?;
            self.members.push(local);
        }
        Ok(start..self.members.len())
    }
}
