//! Builds the index from the top down, with the finder's partition.
//!
//! Where shapes crowd and the rule drops nearly all of their pairs, they are parted by a field of the rule.

use super::index::{Index, LEAF, Link, MAX_DEPTH, NO_SLOT};
use super::node::{Aabb, WIDTH};
use super::profile::{Field, Profile};
use crate::arch::Arch;
use crate::error::{reserve, resize};
use crate::find::geometry::Kind;
use crate::find::loops::{Loops, loops};
use crate::find::partition::{Marks, Parts};
use crate::find::prune::{CROWDED, ENOUGH_KEPT, SAMPLES};
use crate::find::real::Real;
use crate::find::spread::{Cut, Spread, sample, sort_few};
use crate::find::stack::{List, Stack};
use crate::{FilterTable, Result};

/// Cuts at the middle fill a node with about this many children, which leaves room for more.
const USUAL_CHILDREN: usize = 10;
/// From this depth on, lists are halved whatever they hold. Eight more levels hold any table.
const HALVING_DEPTH: usize = MAX_DEPTH / 2;

/// The memory of a build.
#[derive(Default)]
pub(super) struct Workspace {
    stack: Stack,
    marks: Marks,
    live: Vec<u32>,
}

struct Builder<'a, T, const N: usize> {
    index: &'a mut Index<T, N>,
    table: &'a FilterTable,
    loops: Box<dyn Loops>,
    stack: &'a mut Stack,
    marks: &'a mut Marks,
    /// Whether the rule has been found to part any shapes.
    is_selective: bool,
}

#[derive(Clone, Copy, Default)]
struct Part {
    shapes: List,
    was_lopsided: bool,
    /// Whether no field is left to part it by.
    is_settled: bool,
}

impl<T: Real, const N: usize> Index<T, N> {
    /// Replaces its contents with the live shapes of a table.
    pub fn build(
        &mut self,
        arch: Arch,
        table: &FilterTable,
        boxes: [&[T]; 2],
        workspace: &mut Workspace,
    ) -> Result<()> {
        let (Workspace { stack, marks, live }, is_f32) =
            (workspace, size_of::<T>() == size_of::<f32>());
        live.clear();
        reserve(live, table.len(), "the tracker")?;
        live.extend((0..table.len() as u32).filter(|&shape| !table.is_removed(shape as usize)));
        stack.reset(N, is_f32);
        let shapes = stack.push(live.len())?;
        stack.room(shapes).write(
            0,
            live.iter()
                .map(|&shape| (shape, Aabb::<T, N>::read(boxes, shape).0)),
        );

        self.nodes.clear();
        self.links.clear();
        self.profiles.clear();
        resize(&mut self.slots, table.len(), "the tracker")?;
        (self.root, self.depth) = (0, 0);
        let loops = loops(arch, Kind::Box, N / 2, is_f32);
        let mut builder = Builder {
            index: self,
            table,
            loops,
            stack,
            marks,
            is_selective: false,
        };
        builder.branch(
            Part {
                shapes,
                ..Part::default()
            },
            1,
        )?;
        if builder.is_selective {
            self.add_profiles(table)
        } else {
            Ok(())
        }
    }

    fn add_profiles(&mut self, table: &FilterTable) -> Result<()> {
        self.links[0].is_selective = true;
        reserve(&mut self.profiles, self.nodes.len(), "the tracker")?;
        self.profiles
            .resize(self.nodes.len(), Profile::of(table, 0));
        // A node comes before its children.
        for (number, (node, link)) in self.nodes.iter().zip(&self.links).enumerate().rev() {
            let profile = |&child: &u32| match link.is_leaf {
                true => Profile::of(table, child),
                false => self.profiles[(child & !LEAF) as usize],
            };
            let children = &node.children[..link.used.count_ones() as usize];
            if let Some(all) = children.iter().map(profile).reduce(Profile::merge) {
                self.profiles[number] = all;
            }
        }
        Ok(())
    }
}

impl<T: Real, const N: usize> Builder<'_, T, N> {
    /// Returns the new node and its box.
    fn branch(&mut self, whole: Part, depth: usize) -> Result<(u32, Aabb<T, N>)> {
        let (node, top) = (
            self.index.push_node(Link {
                parent: NO_SLOT,
                ..Link::default()
            })?,
            self.stack.top,
        );
        self.index.depth = self.index.depth.max(depth + 1);
        // The children are of one height, so that it is the nodes near the root that are not full.
        let mut most = WIDTH;
        while most * USUAL_CHILDREN < whole.shapes.len {
            most *= USUAL_CHILDREN;
        }
        let (mut parts, mut len) = ([whole; WIDTH], 1);
        while len < WIDTH
            && let Some(largest) = (0..len).max_by_key(|&at| parts[at].shapes.len)
            && parts[largest].shapes.len > most
        {
            // Neighbours in space stay neighbours in memory.
            parts.copy_within(largest..len, largest + 1);
            [parts[largest], parts[largest + 1]] = self.split(node, parts[largest], depth)?;
            len += 1;
        }
        let mut bounds = Aabb::empty();
        for (lane, &part) in parts[..len].iter().enumerate() {
            let (child, aabb) = match part.shapes.len > WIDTH {
                true => self.branch(part, depth + 1)?,
                false => self.leaf(part.shapes)?,
            };
            self.index
                .attach(node, lane, aabb, self.index.as_child(child));
            bounds = bounds.union(aabb);
        }
        self.stack.top = top;
        Ok((node, bounds))
    }

    fn leaf(&mut self, shapes: List) -> Result<(u32, Aabb<T, N>)> {
        let node = self.index.push_node(Link {
            is_leaf: true,
            ..Link::default()
        })?;
        let mut bounds = Aabb::empty();
        for lane in 0..shapes.len {
            let aabb = Aabb(std::array::from_fn(|column| {
                T::of(self.stack.value(shapes, column, lane))
            }));
            self.index
                .attach(node, lane, aabb, self.stack.id(shapes, lane));
            bounds = bounds.union(aabb);
        }
        self.index.links[node as usize].usual_size = bounds.size().into() as f32;
        Ok((node, bounds))
    }

    fn split(&mut self, node: u32, mut part: Part, depth: usize) -> Result<[Part; 2]> {
        let shapes = part.shapes;
        let bounds = self.loops.bounds(self.stack, shapes);
        let spread = Spread::of(self.stack, shapes, &bounds, (Kind::Box, N / 2), 0.0);
        let is_crowded = spread.overlap * shapes.len as f64 >= CROWDED;
        let by_field = match is_crowded && !part.is_settled && depth < HALVING_DEPTH {
            true => self.split_by_field(&mut part)?,
            false => None,
        };
        self.index.links[node as usize].is_selective |= by_field.is_some();
        let parts = match by_field {
            Some(parts) => parts,
            None => {
                let cut = match depth < HALVING_DEPTH {
                    true => spread.cut(self.stack, shapes, &bounds, part.was_lopsided),
                    false => Cut::HALVES,
                };
                self.marks.split_at(&*self.loops, self.stack, shapes, cut)?
            }
        };
        let was_lopsided = !part.was_lopsided && parts.are_lopsided();
        Ok(
            [(parts.small, false), (parts.large, was_lopsided)].map(|(shapes, was_lopsided)| {
                Part {
                    shapes,
                    was_lopsided,
                    ..part
                }
            }),
        )
    }

    fn split_by_field(&mut self, part: &mut Part) -> Result<Option<Parts>> {
        let (table, view, shapes) = (self.table, self.table.view(), part.shapes);
        let pair =
            |draw| [0, 1].map(|series| self.stack.id(shapes, sample(draw, series, shapes.len)));
        let is_kept = |&[a, b]: &[u32; 2]| view.test(a as usize, b as usize) == Some(true);
        if (0..SAMPLES)
            .map(pair)
            .filter(is_kept)
            .nth(ENOUGH_KEPT - 1)
            .is_some()
        {
            return Ok(None);
        }
        self.is_selective = true;
        let mut votes = Field::ALL.map(|field| (0, field));
        for [a, b] in (0..SAMPLES).map(|draw| pair(draw).map(|shape| Profile::of(table, shape))) {
            (votes.iter_mut())
                .for_each(|(votes, field)| *votes += usize::from(a.differ_in(&b, *field, table)));
        }
        sort_few(&mut votes, |a, b| b.0.cmp(&a.0));
        // Shapes that all ignore each other are best parted by place, for the sake of those that they meet.
        let all = self
            .stack
            .ids(shapes)
            .map(|shape| Profile::of(table, shape))
            .reduce(Profile::merge);
        if all.is_some_and(|all| !all.are_apart(&all, table)) {
            for (_, field) in votes.into_iter().filter(|&(votes, _)| votes > 0) {
                let key = |shape| field.key(table, shape);
                if let Some(parts) =
                    self.marks
                        .split_by_key(&*self.loops, self.stack, shapes, key)?
                {
                    return Ok(Some(parts));
                }
            }
        }
        part.is_settled = true;
        Ok(None)
    }
}
