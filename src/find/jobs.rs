//! The trees that a system is searched in.
//!
//! Some shapes are known not to meet before any coordinate is read: those of different worlds, and static
//! ones. And a forced pair overrules all that [pruning](super::prune) knows. So a system's pairs are dealt
//! out among *jobs*, each of two lists of shapes, such that every pair belongs to just one.

use std::ops::Range;

use super::geometry::Kind;
use super::spread::median;
use super::system::System;
use crate::error::reserve;
use crate::table::columns::flag;
use crate::{FilterTable, Result};

/// Fewer shapes than this are searched faster than they are sorted into jobs.
const FEW: usize = 64;
/// A sphere with this many times the usual radius would give the usual ones too many periodic images.
const HUGE: f64 = 4.0;

/// The pairs of a shape of `own` and one of `others`. Both are places in [`Jobs::members`].
#[derive(Clone)]
pub(super) struct Job {
    pub own: Range<usize>,
    pub others: Range<usize>,
    /// Whether it also has the pairs of two of `own`.
    pub has_own_pairs: bool,
    /// Whether it has only forced pairs. Any other job has none.
    pub is_forced: bool,
}

#[derive(Default)]
pub(super) struct Jobs {
    pub list: Vec<Job>,
    /// Local indices.
    pub members: Vec<u32>,
    spare: Vec<u32>,
    /// The shapes whose bodies are in forced pairs, each with its body and whether it is among the others.
    pub listed: Vec<(i64, bool, u32)>,
}

impl Job {
    pub fn len(&self) -> usize {
        self.own.len() + self.others.len()
    }

    fn with(&self, own: Range<usize>, others: Range<usize>, has_own_pairs: bool) -> Self {
        Self {
            own,
            others,
            has_own_pairs,
            ..*self
        }
    }
}

impl Jobs {
    /// `forced_bodies` has each forced pair of bodies in both orders, sorted.
    pub fn plan(&mut self, system: &System, forced_bodies: &[[i64; 2]]) -> Result<()> {
        self.list.clear();
        self.members.clear();
        reserve(&mut self.members, system.len(), "the search")?;
        match system.has_vacancies() {
            true => self.members.extend(system.live()),
            false => self.members.extend(0..system.len() as u32),
        }
        let own = (self.members).partition_point(|&local| (local as usize) < system.own.len());
        let all = Job {
            own: 0..own,
            others: own..self.members.len(),
            has_own_pairs: system.has_own_pairs(),
            is_forced: false,
        };
        self.add(system, all)?;
        match system.input.table {
            Some(table) if table.forced.is_in_use() => {
                self.add_forced(system, table, forced_bodies)
            }
            _ => Ok(()),
        }
    }

    /// Adds the pairs of a job whose two lists are adjacent.
    pub fn add(&mut self, system: &System, job: Job) -> Result<()> {
        match system.input.table {
            Some(table) if job.len() >= FEW && table.ids.has_worlds() => {
                self.add_worlds(system, table, job)
            }
            _ => self.add_one_world(system, job),
        }
    }

    /// One job for the shapes that all worlds share, and one for each world.
    fn add_worlds(&mut self, system: &System, table: &FilterTable, job: Job) -> Result<()> {
        let codes = table.ids.codes().unwrap_or_default();
        let world = |local: u32| codes[system.shape(local) as usize][0];
        let mut sort = |list: &Range<usize>| -> Result<_> {
            let (mut last, mut is_sorted) = (0, true);
            let [shared, rest] = self.partition(list, |local| {
                let world = world(local);
                is_sorted &= (world == 0) | (world >= last);
                last = last.max(world);
                world == 0
            })?;
            if !is_sorted {
                self.members[rest.clone()].sort_unstable_by_key(|&local| (world(local), local));
            }
            Ok([shared, rest])
        };
        let ([shared, mut own], [shared_others, mut others]) =
            (sort(&job.own)?, sort(&job.others)?);
        let met = if job.has_own_pairs {
            own.start
        } else {
            own.end
        };
        self.add_one_world(system, job.with(shared, met..others.end, job.has_own_pairs))?;
        self.add_one_world(system, job.with(own.clone(), shared_others, false))?;
        while !own.is_empty() {
            let current = world(self.members[own.start]);
            let take = |list: &mut Range<usize>, test: fn(u32, u32) -> bool| {
                let members = self.members[list.clone()].iter();
                let start = list.start;
                list.start += members
                    .take_while(|&&local| test(world(local), current))
                    .count();
                start..list.start
            };
            take(&mut others, |a, b| a < b);
            let one = job.with(
                take(&mut own, |a, b| a == b),
                take(&mut others, |a, b| a == b),
                job.has_own_pairs,
            );
            self.add_one_world(system, one)?;
        }
        Ok(())
    }

    /// Static shapes meet only the moving ones, as a second set does.
    fn add_one_world(&mut self, system: &System, job: Job) -> Result<()> {
        let flags = (system.input.table).and_then(|table| table.columns.flags.in_use());
        let Some(flags) =
            flags.filter(|_| job.has_own_pairs && !job.is_forced && job.own.len() >= FEW)
        else {
            return self.add_by_size(system, job);
        };
        let is_static = |local: u32| flags[system.shape(local) as usize] & flag::STATIC != 0;
        let statics = self.members[job.own.clone()]
            .iter()
            .filter(|&&local| is_static(local));
        // With others, the own shapes would be loaded twice.
        if statics.count()
            <= if job.others.is_empty() {
                0
            } else {
                job.own.len() / 8
            }
        {
            return self.add_by_size(system, job);
        }
        let [moving, statics] = self.partition(&job.own, |local| !is_static(local))?;
        self.add_by_size(system, job.with(moving, statics, true))?;
        self.push(Job {
            has_own_pairs: false,
            ..job
        })
    }

    /// A shape needs the images that the largest own sphere can reach. So huge spheres come to the small ones
    /// as others, and meet each other in a job of their own.
    fn add_by_size(&mut self, system: &System, job: Job) -> Result<()> {
        if system.cell.is_none()
            || system.kind() != Kind::Sphere
            || !job.has_own_pairs
            || job.own.len() < FEW
        {
            return self.push(job);
        }
        let own = &self.members[job.own.clone()];
        let limit = HUGE * median(own.len(), |at| system.radius(own[at]));
        let [small, huge] = self.partition(&job.own, |local| system.radius(local) <= limit)?;
        if huge.is_empty() || huge.len() > small.len() {
            return self.push(job);
        }
        self.push(job.with(small, huge.clone(), true))?;
        self.add_by_size(system, job.with(huge, 0..0, true))?;
        self.push(Job {
            has_own_pairs: false,
            ..job
        })
    }

    pub fn push(&mut self, job: Job) -> Result<()> {
        if !job.own.is_empty() && (job.has_own_pairs || !job.others.is_empty()) {
            let len = self.list.len() + 1;
            reserve(&mut self.list, len, "the search")?;
            self.list.push(job);
        }
        Ok(())
    }

    /// Moves the members of a list that pass `test` to its front, in order, and returns both parts.
    fn partition(
        &mut self,
        list: &Range<usize>,
        mut test: impl FnMut(u32) -> bool,
    ) -> Result<[Range<usize>; 2]> {
        let (members, mut passed) = (&mut self.members[list.clone()], 0);
        if self.spare.len() < members.len() {
            crate::error::resize(&mut self.spare, members.len(), "the search")?;
        }
        for at in 0..members.len() {
            let local = members[at];
            (members[passed], self.spare[at - passed]) = (local, local);
            passed += usize::from(test(local));
        }
        members[passed..].copy_from_slice(&self.spare[..list.len() - passed]);
        Ok([
            list.start..list.start + passed,
            list.start + passed..list.end,
        ])
    }
}
