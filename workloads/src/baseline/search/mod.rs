//! The plain searches that an engine's author would write, with the rule inside.
//! They share nothing with the finder.

mod boxes;
mod points;

use anyhow::{Result, ensure};
use pairsieve::{Rule, Shape};

use super::rules::{Signed, Worlds};
use super::{Records, Test, has_groups, needs_wide_bits, needs_wide_groups};
use crate::{Boxes, Geometry, Pair, Search};

/// A sweep that tests each box against more than this many is far behind a grid.
const MANY_TESTS: usize = 256;

/// Gives every pair of shapes that meet to [`Hits`], once.
pub(crate) type Method = Box<dyn FnMut(&mut Hits) + Send>;

/// The searches that take a sensible time on a scene, by name.
pub(crate) fn methods(search: &Search) -> Vec<(&'static str, Method)> {
    fn of_boxes<const D: usize>(boxes: &Boxes<D>, search: &Search) -> Vec<(&'static str, Method)> {
        let worlds = search.worlds();
        let grid = boxes::grid(boxes).filter(|_| worlds.len() == 1);
        let (sweep, tests) = boxes::sweep(boxes, worlds);
        let mut methods = Vec::new();
        if grid.is_none() || tests <= MANY_TESTS {
            methods.push(("sort and sweep", sweep));
        }
        methods.extend(grid.map(|grid| ("hashed grid", grid)));
        methods
    }
    match &search.geometry {
        Geometry::Flat(boxes) => of_boxes(boxes, search),
        Geometry::Solid(boxes) => of_boxes(boxes, search),
        Geometry::Open(points) => vec![("cell list", points::cell_list(points, false))],
        Geometry::Periodic(points) => vec![("cell list", points::cell_list(points, true))],
    }
}

/// Makes a search that appends the pairs which `keeps` accepts.
pub(crate) fn with_rule(
    mut method: Method,
    keeps: impl Fn(u32, u32) -> bool,
) -> impl FnMut(&mut Vec<Pair>) {
    let retain = move |pairs: &mut [Pair]| {
        let mut kept = 0;
        for place in 0..pairs.len() {
            let [a, b] = pairs[place];
            pairs[kept] = [a.min(b), a.max(b)];
            kept += usize::from(keeps(a, b));
        }
        kept
    };
    let mut buffer = vec![[0; 2]; 1_024];
    move |output| {
        let mut hits = Hits {
            buffer: &mut buffer,
            len: 0,
            retain: &retain,
            output,
        };
        method(&mut hits);
        hits.flush();
    }
}

/// Holds pairs that meet until the rule is applied to a bufferful, so that neither test needs a branch.
pub(crate) struct Hits<'a> {
    buffer: &'a mut Vec<Pair>,
    len: usize,
    retain: &'a dyn Fn(&mut [Pair]) -> usize,
    output: &'a mut Vec<Pair>,
}

impl Hits<'_> {
    /// Pairs `shape` with each of `others` for which `test` gives an index and `true`.
    #[inline(always)]
    fn scan<T>(&mut self, shape: u32, others: &[T], test: impl Fn(&T) -> (u32, bool)) {
        if self.len + others.len() > self.buffer.len() {
            self.flush();
            self.buffer
                .resize(self.buffer.len().max(others.len()), [0; 2]);
        }
        let (buffer, mut len) = (&mut self.buffer[..], self.len);
        for other in others {
            let (index, meets) = test(other);
            buffer[len] = [shape, index];
            len += usize::from(meets);
        }
        self.len = len;
    }

    fn flush(&mut self) {
        let kept = (self.retain)(&mut self.buffer[..self.len]);
        self.output.extend_from_slice(&self.buffer[..kept]);
        self.len = 0;
    }
}

/// Items in the order of their buckets.
struct Buckets<T> {
    starts: Vec<u32>,
    items: Vec<T>,
}

impl<T: Copy> Buckets<T> {
    fn new() -> Self {
        Self {
            starts: Vec::new(),
            items: Vec::new(),
        }
    }

    /// A counting sort.
    fn fill(&mut self, count: usize, items: &[T], bucket: impl Fn(&T) -> usize) {
        self.starts.clear();
        self.starts.resize(count + 1, 0);
        items.iter().for_each(|item| self.starts[bucket(item)] += 1);
        for next in 1..=count {
            self.starts[next] += self.starts[next - 1];
        }
        if self.items.len() != items.len() {
            self.items = items.to_vec();
        }
        for item in items {
            let start = &mut self.starts[bucket(item)];
            *start -= 1;
            self.items[*start as usize] = *item;
        }
    }

    fn get(&self, bucket: usize) -> &[T] {
        &self.items[self.starts[bucket] as usize..self.starts[bucket + 1] as usize]
    }
}

/// The default rule as a branch-free test of plain records, for a search that is not the library's.
pub struct PlainRule(Fields);

enum Fields {
    Filters(Records<Signed<u32, i32>>),
    Placed(Records<Worlds>),
}

impl PlainRule {
    /// Fails unless the scene has 32-bit filters, with either groups or else worlds, bodies and static shapes.
    pub fn new(Search { scene, .. }: &Search) -> Result<Self> {
        let is_plain = scene.shapes().all(|one| one == Shape::new(one.filter));
        ensure!(
            scene.rule == Rule::default()
                && !(needs_wide_bits(scene) || needs_wide_groups(scene))
                && (is_plain || !has_groups(scene)),
            "no plain record fits the scene"
        );
        Ok(Self(match is_plain {
            true => Fields::Filters(Records::new(Signed::default(), scene)),
            false => Fields::Placed(Records::new(Worlds, scene)),
        }))
    }

    /// Whether shapes `a` and `b` may collide.
    #[inline(always)]
    pub fn keeps(&self, a: u32, b: u32) -> bool {
        #[inline(always)]
        fn by(Records { test, rows }: &Records<impl Test>, [a, b]: [usize; 2]) -> bool {
            test.keeps::<false>(&rows[a], &rows[b], [a, b])
        }
        match &self.0 {
            Fields::Filters(records) => by(records, [a as usize, b as usize]),
            Fields::Placed(records) => by(records, [a as usize, b as usize]),
        }
    }
}
