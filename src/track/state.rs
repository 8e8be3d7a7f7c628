//! A tracker of one type of coordinate and number of dimensions, and the choice between its two kinds of step.

use std::ops::ControlFlow::{self, Continue};
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::{Mutex, OnceLock};

use super::Pair;
use super::afresh::{Afresh, find_pairs};
use super::build::Workspace;
use super::follow::{Effort, Follower, Step};
use super::index::Index;
use super::loops::Loops;
use super::node::{Aabb, WIDTH};
use super::policy::Policy;
use super::query::Sweep;
use super::scene::{Delta, Scene};
use crate::arch::{Arch, dispatch};
use crate::find::query::Set;
use crate::find::real::{Real, with_layout};
use crate::threads::lock;
use crate::{Error, FilterTable, Outputs, Query, Result, Threads};

/// A [`State`] of any type, so that it is compiled in this crate and not in each caller.
pub(super) trait Track: Send + Sync + UnwindSafe + RefUnwindSafe {
    fn set_arch(&mut self, arch: Arch) -> Result<()>;
    fn set_threads(&mut self, threads: Threads);
    fn set_max_pairs(&mut self, limit: usize);
    fn max_pairs(&self) -> usize;
    fn update(&mut self, table: &FilterTable, boxes: Set, moved: Option<&[u32]>) -> Result<()>;
    fn report(&self) -> &Report;
    fn pairs(&mut self, outputs: Outputs) -> Result<usize>;
    fn overlap(
        &self,
        corners: [[f64; 3]; 2],
        mask: Option<u64>,
        visit: &mut dyn FnMut(u32) -> ControlFlow<()>,
    ) -> Result<()>;
    fn cast(
        &self,
        sweep: &Sweep,
        mask: Option<u64>,
        visit: &mut dyn FnMut(u32, f64) -> ControlFlow<(), f64>,
    ) -> Result<()>;
}

/// What the last step has found.
#[derive(Default)]
pub(super) struct Report {
    /// The pairs that ended, and those that began.
    pub changes: [Vec<Pair>; 2],
    pub pairs: usize,
    pub comparisons: u64,
}

struct State<T, const N: usize> {
    arch: Arch,
    loops: Box<dyn Loops<T, N>>,
    scene: Scene<T, N>,
    /// After a search from nothing, it is built only when a query or a later step needs it.
    index: OnceLock<Index<T, N>>,
    /// The memory for the next build.
    spare: Mutex<(Index<T, N>, Workspace)>,
    policy: Policy,
    delta: Delta,
    follower: Follower<T, N>,
    afresh: Afresh<T, N>,
    report: Report,
}

pub(super) fn new(is_f32: bool, axes: usize) -> Box<dyn Track> {
    with_layout!(is_f32, axes, |T, D| Box::new(State::<T, { 2 * D }>::new()))
}

/// A type of coordinate that the loops are compiled for.
trait Trackable: Real + UnwindSafe + RefUnwindSafe {
    fn loops<const N: usize>(arch: Arch) -> Box<dyn Loops<Self, N>>;
}

macro_rules! trackable {
    ($($type:ty),+) => {$(
        impl Trackable for $type {
            fn loops<const N: usize>(arch: Arch) -> Box<dyn Loops<Self, N>> {
                dispatch!(arch, simd => Box::new(simd))
            }
        }
    )+};
}

trackable!(f32, f64);

impl<T: Trackable, const N: usize> State<T, N> {
    fn new() -> Self {
        Self {
            arch: Arch::selected(),
            loops: T::loops(Arch::selected()),
            scene: Scene::default(),
            index: OnceLock::new(),
            spare: Mutex::default(),
            policy: Policy::default(),
            delta: Delta::default(),
            follower: Follower::default(),
            afresh: Afresh::new(),
            report: Report::default(),
        }
    }

    fn index(&self) -> Result<&Index<T, N>> {
        if let Some(index) = self.index.get() {
            return Ok(index);
        }
        let (spare, workspace) = &mut *lock(&self.spare);
        // Another query may have built it meanwhile.
        if self.index.get().is_none() {
            spare.build(self.arch, &self.scene.table, self.scene.boxes(), workspace)?;
        }
        Ok(self.index.get_or_init(|| std::mem::take(spare)))
    }

    fn discard_index(&mut self) {
        if let Some(index) = self.index.take() {
            lock(&self.spare).0 = index;
        }
        self.policy.has_built();
    }

    /// Returns the effort, unless it has given up.
    fn follow(&mut self, table: &FilterTable, boxes: [&[T]; 2]) -> Result<Option<Effort>> {
        self.index()?;
        let mut step = Step {
            loops: &*self.loops,
            index: self.index.get_mut().expect("it has just been built"),
            scene: &self.scene,
            table,
            boxes,
            delta: &self.delta,
            budget: Policy::budget(table.len(), self.report.pairs),
            effort: Effort::default(),
        };
        let is_done = self.follower.step(&mut step, &mut self.report.changes)?;
        let effort = step.effort;
        let (limit, [ended, began]) = (self.max_pairs(), &self.report.changes);
        if is_done && self.report.pairs + began.len() - ended.len() > limit {
            return Err(Error::TooManyPairs { limit });
        }
        self.report.comparisons += (WIDTH * effort.tests) as u64;
        Ok(is_done.then_some(effort))
    }

    /// Finds the changes, and returns whether to build the index once the scene is committed.
    fn step(&mut self, table: &FilterTable, boxes: [&[T]; 2], most: usize) -> Result<bool> {
        let Delta {
            movers,
            edited,
            reads_all,
            has_new_rule,
        } = &self.delta;
        let weight = Policy::weight(movers.len(), edited.len());
        let is_listed = !reads_all && !has_new_rule;
        if is_listed && weight == 0 {
            return Ok(false);
        }
        self.policy.has_stepped();
        if is_listed && weight <= most {
            if let Some(effort) = self
                .follow(table, boxes)
                .inspect_err(|_| self.discard_index())?
            {
                self.afresh.has_pairs = false;
                return Ok(self.policy.has_followed(effort, table.len()));
            }
            self.discard_index();
            self.policy.has_given_up(weight);
            self.report.changes.iter_mut().for_each(Vec::clear);
        }
        (self.afresh).step(
            &self.scene,
            table,
            boxes,
            &self.delta,
            &mut self.report.changes,
        )?;
        self.report.comparisons += self.afresh.finder.comparisons();
        self.discard_index();
        // The first step is slow in any case, and the second should not be.
        Ok(self.scene.version.is_none())
    }

    fn accepts(&self, mask: Option<u64>, shape: u32) -> bool {
        mask.is_none_or(|mask| self.scene.table.columns.categories[shape as usize] & mask != 0)
    }
}

impl<T: Trackable, const N: usize> Track for State<T, N> {
    fn set_arch(&mut self, arch: Arch) -> Result<()> {
        self.afresh.finder = self.afresh.finder.clone().with_backend(arch.backend())?;
        (self.arch, self.loops) = (arch, T::loops(arch));
        Ok(())
    }

    fn set_threads(&mut self, threads: Threads) {
        self.afresh.finder = self.afresh.finder.clone().with_threads(threads);
    }

    fn set_max_pairs(&mut self, limit: usize) {
        self.afresh.max_pairs = Some(limit);
    }

    fn max_pairs(&self) -> usize {
        self.afresh.max_pairs.unwrap_or(Query::MAX_PAIRS)
    }

    fn update(&mut self, table: &FilterTable, set: Set, moved: Option<&[u32]>) -> Result<()> {
        Error::check_len("lower", set.len(), table.len())?;
        set.check_upper("upper")?;
        let boxes = [
            T::restore(set.lower),
            set.upper.map(T::restore).unwrap_or_default(),
        ];
        let most = self
            .policy
            .most_movers(table.len(), self.index.get().is_some());
        (self.scene).compare(&*self.loops, table, boxes, moved, most, &mut self.delta)?;
        self.scene.reserve(table.len())?;
        self.report.changes.iter_mut().for_each(Vec::clear);
        self.report.comparisons = 0;
        let rebuilds = self.step(table, boxes, most)?;

        self.scene.commit(table, boxes, &self.delta);
        let Report {
            changes: [ended, began],
            pairs,
            ..
        } = &mut self.report;
        *pairs = *pairs + began.len() - ended.len();
        if rebuilds {
            self.discard_index();
            // The step stands. If memory is short, whatever needs the index next says so.
            _ = self.index();
        }
        Ok(())
    }

    fn report(&self) -> &Report {
        &self.report
    }

    fn pairs(&mut self, outputs: Outputs) -> Result<usize> {
        find_pairs(&mut self.afresh.finder, &self.scene, outputs)
    }

    fn overlap(
        &self,
        [lower, upper]: [[f64; 3]; 2],
        mask: Option<u64>,
        visit: &mut dyn FnMut(u32) -> ControlFlow<()>,
    ) -> Result<()> {
        let aabb = Aabb(std::array::from_fn(|bound| {
            T::of(if bound < N / 2 {
                lower[bound]
            } else {
                upper[bound - N / 2]
            })
        }));
        let mut masked = |shape| {
            if self.accepts(mask, shape) {
                visit(shape)
            } else {
                Continue(())
            }
        };
        self.loops.overlap(self.index()?, aabb, None, &mut masked);
        Ok(())
    }

    fn cast(
        &self,
        sweep: &Sweep,
        mask: Option<u64>,
        visit: &mut dyn FnMut(u32, f64) -> ControlFlow<(), f64>,
    ) -> Result<()> {
        let mut masked = |shape, entry| {
            if self.accepts(mask, shape) {
                visit(shape, entry)
            } else {
                Continue(1.0)
            }
        };
        self.loops.cast(self.index()?, sweep, &mut masked);
        Ok(())
    }
}
