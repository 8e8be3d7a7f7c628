//! The same search over the threads of the current rayon pool.
//!
//! The top of the tree is split as on one thread. Each subtree below it writes a part of its own, and the
//! parts are then joined in the order in which one thread would have found them.

use std::sync::atomic::{AtomicUsize, Ordering::*};
use std::sync::{Mutex, MutexGuard, PoisonError};

use bytemuck::Pod;

use super::output::{Buffers, Output, Targets, in_shifts};
use super::real::Real;
use super::search::{Node, Search};
use super::stack::Stack;
use crate::Result;
use crate::array::Target;

/// A subtree of fewer shapes does not repay handing it over.
const MIN_SHAPES: usize = 2048;
/// Subtrees differ in cost, so each thread gets several.
const TASKS_PER_THREAD: usize = 6;

/// Whether threads pay for so many shapes. A small search does not even start the pool.
pub(super) fn pay_for(shapes: usize) -> bool {
    shapes >= 2 * MIN_SHAPES && rayon::current_num_threads() > 1
}

/// The memory of earlier tasks, for later ones.
#[derive(Default)]
pub(super) struct Pool {
    stacks: Spares<Stack>,
    parts: Spares<Part>,
}

/// Buffers, each with the number of shapes that it last served. A task takes the nearest in size, or else
/// all would grow to that of the largest.
#[derive(Default)]
struct Spares<I>(Mutex<Vec<(usize, I)>>);

impl<I: Default> Spares<I> {
    fn take(&self, shapes: usize) -> I {
        let mut spares = lock(&self.0);
        let nearest = (0..spares.len()).min_by_key(|&place| spares[place].0.abs_diff(shapes));
        nearest
            .map(|place| spares.swap_remove(place).1)
            .unwrap_or_default()
    }

    fn put(&self, shapes: usize, buffer: I) {
        lock(&self.0).push((shapes, buffer));
    }
}

impl Clone for Pool {
    fn clone(&self) -> Self {
        Self::default()
    }
}

/// The pairs of one subtree.
#[derive(Default)]
struct Part {
    shapes: usize,
    buffers: Buffers,
    pairs: Vec<[u32; 2]>,
    shifts: Vec<[i32; 3]>,
}

/// A subtree that waits for a thread.
struct Task<T> {
    /// How many shapes one thread would have finished before it.
    place: usize,
    stack: Stack,
    node: Node<T>,
}

struct Team<'a, T> {
    search: &'a Search<'a, T>,
    pool: &'a Pool,
    has_shifts: bool,
    /// The most shapes that a thread searches without handing some over.
    most: usize,
    waiting: Mutex<Vec<Task<T>>>,
    /// The tasks that wait or run.
    unfinished: AtomicUsize,
    results: Mutex<Result<Vec<(usize, Part)>>>,
}

pub(super) fn run<T: Real>(
    search: &Search<T>,
    pool: &Pool,
    stack: &mut Stack,
    root: Node<T>,
    targets: Targets,
) -> Result<usize> {
    let threads = rayon::current_num_threads().min(root.shapes.len / MIN_SHAPES);
    let team = Team {
        search,
        pool,
        has_shifts: targets.shifts.is_some(),
        most: MIN_SHAPES.max(root.shapes.len / (TASKS_PER_THREAD * threads)),
        waiting: Mutex::default(),
        unfinished: AtomicUsize::new(1),
        results: Mutex::new(Ok(Vec::new())),
    };
    // The calling thread works too, so the search starts before any other has woken.
    rayon::in_place_scope(|scope| {
        (1..threads).for_each(|_| scope.spawn(|_| team.help()));
        team.work(0, stack, root);
        team.help();
    });
    let mut parts = team
        .results
        .into_inner()
        .unwrap_or_else(PoisonError::into_inner)?;
    parts.sort_unstable_by_key(|&(place, _)| place);
    let kept = concatenate(
        threads,
        parts.iter().map(|(_, part)| &part.pairs[..]),
        targets.pairs,
    )?;
    if let Some(shifts) = targets.shifts {
        concatenate(
            threads,
            parts.iter().map(|(_, part)| &part.shifts[..]),
            shifts,
        )
        .map_err(in_shifts)?;
    }
    parts
        .into_iter()
        .for_each(|(_, part)| pool.parts.put(part.shapes, part));
    Ok(kept)
}

impl<T: Real> Team<'_, T> {
    /// Takes tasks until all are finished.
    fn help(&self) {
        while self.unfinished.load(Acquire) > 0 {
            let task = lock(&self.waiting).pop();
            match task {
                Some(Task {
                    place,
                    mut stack,
                    node,
                }) => {
                    self.work(place, &mut stack, node);
                    self.pool.stacks.put(node.shapes.len, stack);
                }
                None => std::thread::yield_now(),
            }
        }
    }

    fn work(&self, place: usize, stack: &mut Stack, node: Node<T>) {
        let _finished = Countdown(&self.unfinished);
        if lock(&self.results).is_err() {
            return;
        }
        let result = self.search(place, stack, node);
        match (&mut *lock(&self.results), result) {
            (Ok(parts), Ok(part)) => parts.push(part),
            (results @ Ok(_), Err(error)) => *results = Err(error),
            (Err(_), _) => {}
        }
    }

    /// Hands over the smaller parts of a node until the rest is small, and searches that.
    fn search(
        &self,
        mut place: usize,
        stack: &mut Stack,
        mut node: Node<T>,
    ) -> Result<(usize, Part)> {
        while node.shapes.len > self.most
            && let Some(mut first) = self.search.split(stack, &mut node)?
        {
            let (mut other, top) = (self.pool.stacks.take(first.shapes.len), first.shapes.start);
            other.reset(self.search.columns, first.shapes.len + first.near.len)?;
            first.shapes = other.push_copy::<T>(stack, first.shapes)?;
            first.near = other.push_copy::<T>(stack, first.near)?;
            self.unfinished.fetch_add(1, Relaxed);
            lock(&self.waiting).push(Task {
                place,
                stack: other,
                node: first,
            });
            (stack.top, place) = (top, place + first.shapes.len);
        }
        let mut part = self.pool.parts.take(node.shapes.len);
        part.shapes = node.shapes.len;
        let shifts = self.has_shifts.then_some(Target::Vec(&mut part.shifts));
        let mut out = Output::new(
            &mut part.buffers,
            Targets {
                pairs: Target::Vec(&mut part.pairs),
                shifts,
            },
        );
        self.search.run(stack, node, &mut out)?;
        out.finish::<T>(self.search.judge)?;
        Ok((place, part))
    }
}

/// Counts a task as finished, even after a panic, so that no thread waits for it.
struct Countdown<'a>(&'a AtomicUsize);

impl Drop for Countdown<'_> {
    fn drop(&mut self) {
        self.0.fetch_sub(1, Release);
    }
}

/// Replaces the contents of `target` with the parts, and returns how many items they have.
fn concatenate<'a, I: Pod + Send + Sync>(
    threads: usize,
    parts: impl Iterator<Item = &'a [I]> + Clone + Send,
    mut target: Target<I>,
) -> Result<usize> {
    let len = parts.clone().map(<[I]>::len).sum();
    target.reserve(len)?;
    let mut rest = target.sized(len)?;
    let copies =
        Mutex::new(parts.filter_map(|part| Some((part, rest.split_off_mut(..part.len())?))));
    let copy = || {
        std::iter::from_fn(|| lock(&copies).next())
            .for_each(|(part, room)| room.copy_from_slice(part))
    };
    rayon::in_place_scope(|scope| {
        (1..threads).for_each(|_| scope.spawn(|_| copy()));
        copy();
    });
    Ok(len)
}

/// A panic is reported by rayon, so a poisoned lock adds nothing.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
