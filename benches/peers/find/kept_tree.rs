//! parry's tree, kept from step to step as an engine keeps it.

/// How the tree follows the movers and finds their pairs.
#[derive(Clone, Copy, PartialEq)]
pub enum Way {
    /// Grows the branches above each mover, and then asks for its box.
    Queried,
    /// Removes and inserts each mover, and then asks for its box, as Box2D does.
    Reinserted,
    /// Refits, and walks the branches that changed.
    Walked,
    /// The same, and rebuilds a part of the tree at each step, as Rapier does.
    Optimised,
}

/// How a ray goes through the tree.
#[derive(Clone, Copy)]
pub enum Cast {
    /// parry's own `cast_ray`, with a callback that never shortens the ray.
    Own,
    /// parry's traversal, with a slab test that divides once for each ray.
    Slabs,
}

/// parry has a crate for each number of dimensions.
macro_rules! kept_tree {
    ($module:ident, $parry:ident, $D:literal) => {
        pub mod $module {
            use anyhow::Result;
            use pairsieve_workloads::{Course, Frame, Output, Pair, PlainRule, Runner, StepJob};
            use $parry::bounding_volume::Aabb;
            use $parry::math::Vector;
            use $parry::partitioning::{Bvh, BvhBuildStrategy, BvhNode, BvhWorkspace};
            use $parry::query::Ray;

            use super::{Cast, Way};

            pub struct KeptTree {
                job: StepJob,
                way: Way,
                cast: Cast,
                tree: Bvh,
                workspace: BvhWorkspace,
                moves: Vec<bool>,
                rule: PlainRule,
                pairs: Vec<Pair>,
            }

            fn leaf(frame: &Frame<$D>, shape: u32) -> Aabb {
                let (boxes, shape) = (&frame.boxes, shape as usize);
                Aabb::new(boxes.lower[shape].into(), boxes.upper[shape].into())
            }

            impl KeptTree {
                pub fn new(course: &Course<$D>, way: Way, cast: Cast) -> Result<Self> {
                    let (start, mut workspace) = (&course.start, BvhWorkspace::default());
                    let shapes = 0..start.boxes.lower.len() as u32;
                    let leaves = Vec::from_iter(shapes.map(|shape| leaf(start, shape)));
                    let mut tree = Bvh::from_leaves(BvhBuildStrategy::Binned, &leaves);
                    // A new leaf counts as changed until the second refit.
                    (0..2).for_each(|_| tree.refit(&mut workspace));
                    let mut moves = vec![false; leaves.len()];
                    (start.movers.iter()).for_each(|&mover| moves[mover as usize] = true);
                    Ok(Self {
                        job: course.job,
                        way,
                        cast,
                        tree,
                        workspace,
                        moves,
                        rule: PlainRule::new(&course.search)?,
                        pairs: Vec::new(),
                    })
                }

                fn update(&mut self, frame: &Frame<$D>) {
                    let (tree, movers) = (&mut self.tree, &frame.movers);
                    let leaves = movers.iter().map(|&mover| (leaf(frame, mover), mover));
                    match self.way {
                        Way::Queried => leaves.for_each(|(leaf, mover)| tree.insert(leaf, mover)),
                        Way::Reinserted => leaves.for_each(|(leaf, mover)| {
                            tree.reinsert_or_update_with_change_detection(leaf, mover, 0.0);
                        }),
                        Way::Walked | Way::Optimised => {
                            // Any margin turns on the tracking of changes. This one is too small to grow a box.
                            for (leaf, mover) in leaves {
                                tree.insert_or_update_partially(leaf, mover, f32::MIN_POSITIVE);
                            }
                            if self.way == Way::Optimised {
                                tree.optimize_incremental(&mut self.workspace);
                            }
                            if self.way == Way::Walked && 16 * movers.len() < self.moves.len() {
                                tree.refit_partial(&[], movers);
                            } else {
                                tree.refit(&mut self.workspace);
                            }
                        }
                    }
                }

                fn find_pairs(&mut self, frame: &Frame<$D>) {
                    let (rule, pairs) = (&self.rule, &mut self.pairs);
                    // Without a branch on the verdict.
                    let mut keep_if = |is_new: bool, a: u32, b: u32| {
                        pairs.push([a.min(b), a.max(b)]);
                        pairs.truncate(pairs.len() - usize::from(!(is_new & rule.keeps(a, b))));
                    };
                    if matches!(self.way, Way::Walked | Way::Optimised) {
                        let mut visit = |a, b| keep_if(true, a, b);
                        (self.tree)
                            .traverse_bvtt_single_tree::<true>(&mut self.workspace, &mut visit);
                        return;
                    }
                    for &a in &frame.movers {
                        for b in self.tree.intersect_aabb(&leaf(frame, a)) {
                            keep_if(!self.moves[b as usize] | (a < b), a, b);
                        }
                    }
                }

                fn overlap(&mut self, query: u32, lower: Vector, upper: Vector) {
                    let aabb = Aabb::new(lower, upper);
                    let shapes = self.tree.intersect_aabb(&aabb);
                    self.pairs.extend(shapes.map(|shape| [query, shape]));
                }

                fn cast(&mut self, ray: u32, origin: Vector, end: Vector) {
                    match self.cast {
                        Cast::Own => {
                            let hits = std::cell::RefCell::new(&mut self.pairs);
                            (self.tree).cast_ray(
                                &Ray::new(origin, end - origin),
                                1.0,
                                |shape, _| {
                                    hits.borrow_mut().push([ray, shape]);
                                    None
                                },
                            );
                        }
                        Cast::Slabs => {
                            let reciprocal = (end - origin).recip();
                            let shapes = self.tree.leaves(|node: &BvhNode| {
                                let a = (node.mins() - origin) * reciprocal;
                                let b = (node.maxs() - origin) * reciprocal;
                                a.min(b).max_element().max(0.0) <= a.max(b).min_element().min(1.0)
                            });
                            self.pairs.extend(shapes.map(|shape| [ray, shape]));
                        }
                    }
                }
            }

            impl Runner<$D> for KeptTree {
                fn prepare(&mut self, frame: &Frame<$D>) -> Result<()> {
                    if self.job != StepJob::Update {
                        self.update(frame);
                    }
                    Ok(())
                }

                fn step(&mut self, frame: &Frame<$D>) -> Result<Output<'_>> {
                    self.pairs.clear();
                    if self.job == StepJob::Update {
                        self.update(frame);
                        self.find_pairs(frame);
                        return Ok(Output::OfMovers(&self.pairs));
                    }
                    for (query, (&from, &to)) in (0..).zip(frame.from.iter().zip(&frame.to)) {
                        match self.job {
                            StepJob::Rays => self.cast(query, from.into(), to.into()),
                            _ => self.overlap(query, from.into(), to.into()),
                        }
                    }
                    Ok(Output::All(&self.pairs))
                }
            }
        }
    };
}

kept_tree!(flat, parry2d, 2);
kept_tree!(solid, parry3d, 3);
