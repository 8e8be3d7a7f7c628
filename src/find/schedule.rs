//! Deals a search out among tasks, whose hits, one after another, are in the order of a serial search.
//!
//! Small systems are grouped, and a task searches its group alone. A large system is *shared*: its jobs are
//! grouped likewise, and a large job's tree is split, a level at a time, as one thread would split it.

use std::cmp::Reverse;
use std::ops::Range;

use super::hits::Count;
use super::rows::RowScratch;
use super::search::{Call, Plan, Scratch, Search};
use super::stack::Stack;
use super::system::System;
use super::tree::Node;
use crate::Result;
use crate::threads::Threads;

/// A task of less weight does not repay handing it over. A unit is about the work for one shape.
const MIN_WEIGHT: usize = 2048;
/// With fewer shapes than this, not even a heap weighs enough for two tasks.
const MIN_SHAPES: usize = 256;
/// Tasks differ in cost, so each thread gets several.
const TASKS_PER_THREAD: usize = 4;
/// So many pairs cost as much as a shape.
const PAIRS_PER_SHAPE: f64 = 16.0;

#[derive(Default)]
pub(super) struct Task {
    /// Tasks are reused in the order in which they were made, so each keeps the size of its memory.
    age: usize,
    work: Work,
    pub scratch: Scratch,
    pub plan: Plan,
    pub rows: RowScratch,
}

/// What a task has yet to do.
#[derive(Clone, Default)]
enum Work {
    #[default]
    Nothing,
    Systems(Range<usize>),
    Jobs(Range<usize>),
    Node {
        node: Node,
        weight: usize,
        is_forced: bool,
    },
}

/// Systems that are worked on at the same time.
pub(super) struct Stage {
    pub systems: Range<usize>,
    pub tasks: Range<usize>,
    /// Whether it has one system, of which each task has a part.
    pub is_shared: bool,
}

#[derive(Default)]
pub(super) struct Schedule {
    pub stages: Vec<Stage>,
    #[expect(clippy::vec_box, reason = "tasks are large, and are reordered")]
    pub tasks: Vec<Box<Task>>,
    #[expect(clippy::vec_box, reason = "as above")]
    spares: Vec<Box<Task>>,
    made: usize,
    /// That of the last shared system.
    pub shared: Plan,
    pub rows: RowScratch,
}

impl Schedule {
    pub fn search(&mut self, threads: &Threads, call: &Call) -> Result<()> {
        self.stages.clear();
        self.spares.append(&mut self.tasks);
        self.spares.sort_unstable_by_key(|task| Reverse(task.age));
        let (query, size) = (call.input.query, |number| call.input.system(number).len());
        let systems = query.system_count();
        if threads.is_caller() || query.len() < MIN_SHAPES {
            return self.search_alone(&Threads::CALLER, call, 0..systems, usize::MAX);
        }
        let most = (query.len() / tasks_for(threads, query.len())).max(MIN_WEIGHT / 2);
        let mut start = 0;
        for large in (0..systems).filter(|&number| systems == 1 || size(number) > 2 * most) {
            if start < large {
                self.search_alone(threads, call, start..large, most)?;
            }
            self.search_shared(threads, call, &call.input.system(large))?;
            start = large + 1;
        }
        self.search_alone(threads, call, start..systems, most)
    }

    pub fn count(&self) -> Count {
        self.tasks.iter().map(|task| task.scratch.hits.count).sum()
    }

    /// Gives each task systems of about `most` shapes.
    fn search_alone(
        &mut self,
        threads: &Threads,
        call: &Call,
        systems: Range<usize>,
        most: usize,
    ) -> Result<()> {
        let first = self.tasks.len();
        for group in groups(systems.clone(), most, |number| {
            call.input.system(number).len()
        }) {
            let task = self.task(Work::Systems(group));
            self.tasks.push(task);
        }
        let tasks = first..self.tasks.len();
        self.stages.push(Stage {
            systems,
            tasks,
            is_shared: false,
        });
        let search = |task: &mut Box<Task>| {
            let (systems, Task { scratch, plan, .. }) = (task.systems(), &mut **task);
            for system in systems.map(|number| call.input.system(number)) {
                plan.prepare(call, &system)?;
                plan.run(call, &system, &plan.jobs.list, scratch)?;
                scratch.hits.end_system()?;
            }
            Ok(())
        };
        threads.try_for_each_watching(self.tasks[first..].iter_mut(), search, &|| {
            call.budget.watch()
        })
    }

    fn search_shared(&mut self, threads: &Threads, call: &Call, system: &System) -> Result<()> {
        let mut plan = std::mem::take(&mut self.shared);
        let first = self.tasks.len();
        let result = plan
            .prepare(call, system)
            .and_then(|()| self.share(threads, call, system, &plan));
        self.shared = plan;
        self.stages.push(Stage {
            systems: system.number..system.number + 1,
            tasks: first..self.tasks.len(),
            is_shared: true,
        });
        result
    }

    fn share(
        &mut self,
        threads: &Threads,
        call: &Call,
        system: &System,
        plan: &Plan,
    ) -> Result<()> {
        let (first, jobs) = (self.tasks.len(), &plan.jobs.list);
        let shapes = jobs.iter().map(|job| job.len()).sum();
        let most = (shapes / tasks_for(threads, shapes)).max(MIN_WEIGHT);
        for group in groups(0..jobs.len(), most, |job| jobs[job].len()) {
            let task = self.task(Work::Jobs(group));
            self.tasks.push(task);
        }
        let start = |threads: &Threads, task: &mut Task| {
            let Work::Jobs(group) = std::mem::take(&mut task.work) else {
                return Ok(());
            };
            let [job] = &jobs[group.clone()] else {
                return plan.run(call, system, &jobs[group], &mut task.scratch);
            };
            let search = plan.search(call, system, job.is_forced);
            let root = search.load(threads, &mut task.scratch, job)?;
            task.work = Work::node(&search, &task.scratch, root);
            Ok(())
        };
        match &mut self.tasks[first..] {
            [only] => start(threads, only)?,
            tasks => {
                threads.try_for_each(tasks.iter_mut(), |task| start(&Threads::CALLER, task))?
            }
        }

        let weight = self.tasks[first..]
            .iter()
            .map(|task| task.work.weight())
            .fold(0, usize::saturating_add);
        let most = (weight / tasks_for(threads, weight)).max(2 * MIN_WEIGHT);
        let is_heavy = |task: &Task| task.work.weight() > most;
        while self.tasks[first..].iter().any(|task| is_heavy(task)) {
            // Each heavy task gets a new one before it, for its smaller part.
            for at in (first..self.tasks.len()).rev() {
                if is_heavy(&self.tasks[at]) {
                    let task = self.task(Work::Nothing);
                    self.tasks.insert(at, task);
                }
            }
            let groups = self.tasks[first..].chunk_by_mut(|_, next| is_heavy(next));
            let pairs = Vec::from_iter(groups.filter(|group| group.len() == 2));
            threads.try_for_each(pairs.into_iter(), |pair| {
                let [before, task] = pair else { return Ok(()) };
                let Work::Node {
                    node, is_forced, ..
                } = task.work
                else {
                    return Ok(());
                };
                task.split(&plan.search(call, system, is_forced), node, before, most)
            })?;
        }

        let mut order = Vec::from_iter(&mut self.tasks[first..]);
        let is_frugal = call.is_frugal && order.len() > 1;
        order.sort_by_key(|task| Reverse(task.work.weight()));
        let threads = if weight > 2 * MIN_WEIGHT {
            threads
        } else {
            &Threads::CALLER
        };
        let walk = |task: &mut Box<Task>| {
            if let Work::Node {
                node, is_forced, ..
            } = task.work
            {
                let search = plan.search(call, system, is_forced);
                search.walk(&mut task.scratch, &mut { node })?;
                search.flush(&mut task.scratch)?;
            }
            if is_frugal {
                task.scratch.stack = Stack::default();
            }
            task.scratch.hits.end_system()
        };
        threads.try_for_each_watching(order.into_iter(), walk, &|| call.budget.watch())
    }

    fn task(&mut self, work: Work) -> Box<Task> {
        let mut task = self.spares.pop().unwrap_or_else(|| {
            self.made += 1;
            // So that a later call can take back all tasks without allocating.
            self.spares.reserve(self.made);
            Box::new(Task {
                age: self.made,
                ..Task::default()
            })
        });
        task.work = work;
        task.scratch.clear();
        task
    }
}

impl Task {
    /// The systems that it has searched alone.
    pub fn systems(&self) -> Range<usize> {
        match &self.work {
            Work::Systems(systems) => systems.clone(),
            _ => 0..0,
        }
    }

    /// Hands the smaller part of its node to the task `before` it. Parts that are too light for a task of their
    /// own are searched at once, into that task's hits.
    fn split(
        &mut self,
        search: &Search,
        mut node: Node,
        before: &mut Self,
        most: usize,
    ) -> Result<()> {
        std::mem::swap(&mut self.scratch.hits, &mut before.scratch.hits);
        loop {
            let Some(mut small) = search.split_off(&mut self.scratch, &mut node)? else {
                self.work = Work::Nothing;
                search.scan(&mut self.scratch, &node)?;
                return search.flush(&mut self.scratch);
            };
            let top = small.shapes.start;
            [small.shapes, small.near] = (before.scratch.stack)
                .copy_from(&self.scratch.stack, [small.shapes, small.near])?;
            self.scratch.stack.top = top;
            self.work = Work::node(search, &self.scratch, node);
            before.work = Work::node(search, &before.scratch, small);
            if before.work.weight() > most / 8 || self.work.weight() <= most {
                return Ok(());
            }
            before.work = Work::Nothing;
            search.walk(&mut before.scratch, &mut small)?;
            search.flush(&mut before.scratch)?;
        }
    }
}

impl Work {
    fn node(search: &Search, scratch: &Scratch, node: Node) -> Self {
        let shapes = node.shapes.len as f64;
        let pairs =
            shapes * node.tests_per_shape() as f64 * search.spread(&scratch.stack, &node).overlap;
        Self::Node {
            node,
            weight: (shapes + pairs / PAIRS_PER_SHAPE) as usize,
            is_forced: search.is_forced,
        }
    }

    fn weight(&self) -> usize {
        match self {
            Self::Node { weight, .. } => *weight,
            _ => 0,
        }
    }
}

/// Into how many tasks to cut so much work. A small search does not even start the pool.
fn tasks_for(threads: &Threads, weight: usize) -> usize {
    match if weight > 2 * MIN_WEIGHT {
        threads.count()
    } else {
        1
    } {
        1 => 1,
        count => TASKS_PER_THREAD * count,
    }
}

/// Cuts `items` into groups of at most that `size` in all. A larger item is a group of its own.
fn groups(
    mut items: Range<usize>,
    most: usize,
    size: impl Fn(usize) -> usize,
) -> impl Iterator<Item = Range<usize>> {
    std::iter::from_fn(move || {
        let start = items.next()?;
        let mut total = size(start);
        while !items.is_empty() && total + size(items.start) <= most {
            (total, items.start) = (total + size(items.start), items.start + 1);
        }
        Some(start..items.start)
    })
}
