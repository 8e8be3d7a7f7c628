//! The search of one system on one thread: from its jobs, through the [tree](super::tree), to its hits.

use super::budget::Budget;
use super::candidates::Candidates;
use super::filter::Columns;
use super::frame::Frame;
use super::hits::Hits;
use super::images::Images;
use super::jobs::{Job, Jobs};
use super::load::CHUNK;
use super::loops::{Loops, loops};
use super::partition::Marks;
use super::stack::Stack;
use super::system::{Input, System};
use super::tree::Node;
use crate::arch::Arch;
use crate::error::reserve;
use crate::{Result, Threads, View};

/// The caller may interrupt after every so many comparisons.
const POLL: u64 = 1 << 20;

/// What all systems and threads of a call share.
pub(super) struct Call<'a> {
    pub input: Input<'a>,
    pub arch: Arch,
    /// Each forced pair of bodies in both orders, sorted.
    pub forced_bodies: &'a [[i64; 2]],
    pub budget: Budget<'a>,
    /// Whether each of several tasks gives back its stack as soon as it is done.
    pub is_frugal: bool,
}

/// What is worked out for a system before it is searched.
#[derive(Default)]
pub(super) struct Plan {
    pub images: Images,
    frame: Frame,
    pub jobs: Jobs,
}

/// One thread's memory.
#[derive(Default)]
pub(super) struct Scratch {
    pub stack: Stack,
    pub marks: Marks,
    /// The ids of a job's images.
    images: Vec<u32>,
    pub candidates: Candidates,
    pub columns: Columns,
    pub hits: Hits,
    pub comparisons: u64,
}

/// All that the tree reads.
pub(super) struct Search<'a> {
    pub call: &'a Call<'a>,
    pub system: &'a System<'a>,
    pub images: &'a Images,
    pub frame: &'a Frame,
    members: &'a [u32],
    pub loops: Box<dyn Loops>,
    /// The rule, unless it keeps every pair.
    pub view: Option<View<'a>>,
    /// Whether bodies and exclusions spare images other than the nearest, and there may be such.
    pub exclude_nearest_only: bool,
    /// Whether its job is one of forced pairs.
    pub is_forced: bool,
}

impl Plan {
    pub fn prepare(&mut self, call: &Call, system: &System) -> Result<()> {
        self.images.prepare(system)?;
        self.jobs.plan(system, call.forced_bodies)?;
        if !self.jobs.list.is_empty() {
            self.frame = Frame::new(system, &self.images);
        }
        Ok(())
    }

    pub fn search<'a>(&'a self, call: &'a Call, system: &'a System, is_forced: bool) -> Search<'a> {
        let table = call.input.table.filter(|table| !table.keeps_every_pair());
        Search {
            call,
            system,
            images: &self.images,
            frame: &self.frame,
            members: &self.jobs.members,
            loops: loops(call.arch, system.kind(), system.axes(), self.frame.is_f32),
            view: table.map(|table| table.view()),
            exclude_nearest_only: call.input.query.exclude_nearest_only
                && self.images.has_repeats(),
            is_forced,
        }
    }

    /// Adds the pairs of some of its jobs to the hits.
    pub fn run(
        &self,
        call: &Call,
        system: &System,
        jobs: &[Job],
        scratch: &mut Scratch,
    ) -> Result<()> {
        for jobs in jobs.chunk_by(|a, b| a.is_forced == b.is_forced) {
            let search = self.search(call, system, jobs[0].is_forced);
            for job in jobs {
                let root = &mut search.load(&Threads::CALLER, scratch, job)?;
                search.walk(scratch, root)?;
            }
            search.flush(scratch)?;
        }
        Ok(())
    }
}

impl Scratch {
    pub fn clear(&mut self) {
        self.candidates.clear();
        self.hits.clear();
        self.comparisons = 0;
    }
}

impl Search<'_> {
    /// Empties the stack, and puts a job on it.
    #[inline(always)]
    pub fn load(&self, threads: &Threads, scratch: &mut Scratch, job: &Job) -> Result<Node> {
        self.spend(scratch, job.len())?;
        let (Scratch { stack, images, .. }, system) = (scratch, self.system);
        let (own, others) = (
            &self.members[job.own.clone()],
            &self.members[job.others.clone()],
        );
        images.clear();
        if system.cell.is_some() {
            let radius = system.max_radius(own.iter().copied());
            if job.has_own_pairs {
                self.list_images(threads, own, radius, true, images)?;
            }
            self.list_images(threads, others, radius, false, images)?;
        }
        stack.reset(system.kind().columns(system.axes()), self.frame.is_f32);
        let shapes = self.load_list(threads, stack, [own, &[]])?;
        let near = self.load_list(threads, stack, [others, images])?;
        Ok(self.root(stack, [shapes, near], job.has_own_pairs))
    }

    /// [`Images::list`], a chunk at a time.
    fn list_images(
        &self,
        threads: &Threads,
        locals: &[u32],
        radius: f64,
        is_half: bool,
        ids: &mut Vec<u32>,
    ) -> Result<()> {
        let list =
            |locals, ids: &mut _| self.images.list(self.system, locals, radius, is_half, ids);
        // A chunk could not tell that all together have too many.
        if locals.len() <= 2 * CHUNK || threads.is_caller() || self.images.may_be_too_many() {
            return list(locals, ids);
        }
        let mut chunks = vec![Vec::new(); locals.len().div_ceil(CHUNK)];
        threads.try_for_each(locals.chunks(CHUNK).zip(&mut chunks), |(locals, ids)| {
            list(locals, ids)
        })?;
        reserve(
            ids,
            ids.len() + chunks.iter().map(Vec::len).sum::<usize>(),
            "the periodic images",
        )?;
        chunks.iter().for_each(|chunk| ids.extend(chunk));
        Ok(())
    }

    /// The index in the table of a shape, or of the one that an image is of.
    #[inline(always)]
    pub fn shape(&self, id: u32) -> usize {
        self.system.shape(self.images.packing.local(id)) as usize
    }

    /// Counts comparisons of one shape with another, or with a node.
    #[inline(always)]
    pub fn spend(&self, scratch: &mut Scratch, comparisons: usize) -> Result<()> {
        let before = scratch.comparisons;
        scratch.comparisons += comparisons as u64;
        match before / POLL == scratch.comparisons / POLL {
            true => Ok(()),
            false => self.call.budget.poll(),
        }
    }
}
