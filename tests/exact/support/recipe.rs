//! Seeded scenes with a chosen number of classes and groups, which is what decides a table's keys.

use std::collections::HashSet;

use fastrand::Rng;
use pairsieve::{Engine, Filter, LayerMatrix, MaskTest, Mode, Rule, Shape};

use super::{Edit, Scene};

#[derive(Clone, Debug, Default)]
pub struct Recipe {
    /// `None` for the default rule.
    pub engine: Option<Engine>,
    /// The size of the layer matrix, or 0 for masks.
    pub layers: usize,
    pub shapes: usize,
    /// How many shapes differ in more than their group. There are fewer if
    /// the rule cannot tell so many apart, or if the shapes run out.
    pub classes: usize,
    /// The distinct non-zero groups, with the same proviso.
    pub groups: usize,
    pub worlds: Ids,
    pub bodies: Ids,
    pub statics: bool,
    pub exclusions: Exclusions,
    /// How many pairs of shapes are forced, and about how many of bodies are forced and excluded.
    pub listed: usize,
    pub seed: u64,
}

#[derive(Clone, Copy, Debug, Default)]
pub enum Ids {
    #[default]
    Unused,
    /// Three, in no order.
    Few,
    /// Counting up, each for some shapes in a row.
    Runs,
    /// As `Runs`, but beside the limits of every integer type, or alike in their low bits.
    Extreme,
}

#[derive(Clone, Copy, Debug, Default)]
pub enum Exclusions {
    #[default]
    Unused,
    /// A few for each shape among its neighbours, as in a molecule.
    Near,
    /// As `Near`, but some partners are any power of two away.
    Far,
    /// Many for a few shapes.
    Hubs,
}

impl Recipe {
    /// A scene with no option in use, and enough shapes for every class and group to appear.
    pub fn sized(classes: usize, groups: usize) -> Self {
        Self {
            shapes: 8 * classes + 3 * groups,
            classes,
            groups,
            seed: (classes * 1_000_003 + groups) as u64,
            ..Self::default()
        }
    }

    pub fn scene(&self) -> Scene {
        let mut rng = Rng::with_seed(self.seed);
        let rule = self.rule(&mut rng);
        let shapes = self.shapes(&rule, &mut rng);
        let mut scene = Scene::new(rule, &shapes, &self.exclusions.pairs(self.shapes, &mut rng));
        // Among the first shapes alone, the bodies fit a matrix.
        let among = rng.choice([8, 60, 300, usize::MAX]).unwrap();
        for _ in 0..self.listed.min(self.shapes * self.shapes) {
            let a = rng.usize(..self.shapes.min(among));
            let [b, c] = [(); 2].map(|()| (a + rng.usize(..12)) % self.shapes);
            scene.apply(Edit::Force(a, b));
            scene.apply(Edit::Bodies {
                bodies: [shapes[a].body, shapes[c].body],
                listed: true,
                forced: rng.u8(..3) == 0,
            });
        }
        scene
    }

    /// Shapes for any `rule` with as many layers as the recipe's own.
    pub fn shapes(&self, rule: &Rule, rng: &mut Rng) -> Vec<Shape> {
        let groups = self.group_cycle(rule, rng);
        let palette = self.palette(rule, self.classes.max(1), rng);

        let (world_run, body_run) = (rng.usize(1..100), rng.usize(1..6));
        let shapes = (0..self.shapes).map(|index| {
            // Every class appears once before any appears again.
            let next = palette.get(index);
            let mut shape = *next.unwrap_or_else(|| &palette[rng.usize(..palette.len())]);
            // Two neighbours share each group, so that lists of near pairs meet equal groups.
            shape.filter.group = groups[index / 2 % groups.len()];
            shape.world = self.worlds.id(index / world_run, rng);
            shape.body = self.bodies.id(index / body_run, rng);
            shape
        });
        shapes.collect()
    }

    /// An edit of `scene` with one of the shapes `donors`. A few are invalid on purpose.
    pub fn edit(scene: &Scene, donors: &[Shape], rng: &mut Rng) -> Edit {
        let index = rng.usize(..=scene.len());
        let mut shape = donors[rng.usize(..donors.len())];
        match rng.u8(..100) {
            0 => shape.filter.category = 1 << 62,
            1 => shape.filter.group = i64::MIN,
            2 => shape.layer = 4096,
            _ => {}
        }
        let body = |index: usize| {
            scene
                .shapes
                .get(index)
                .copied()
                .flatten()
                .map_or(0, |shape| shape.body)
        };
        let forced = rng.bool();
        let has_lists =
            !scene.forced.is_empty() || scene.body_pairs.iter().any(|pairs| !pairs.is_empty());
        match rng.u8(..if has_lists { 20 } else { 16 }) {
            16 => Edit::Force(index, index + rng.usize(..4)),
            17 => match scene.forced.range([index, 0]..).next() {
                Some(&[a, b]) => Edit::Unforce(a, b),
                None => Edit::Unforce(index, 0),
            },
            kind @ 18.. => Edit::Bodies {
                bodies: match scene.body_pairs[usize::from(forced)].last() {
                    Some(&bodies) if kind == 19 => bodies,
                    _ => [body(index), body(index + rng.usize(..8))],
                },
                listed: kind == 18,
                forced,
            },
            0..4 => Edit::Set(index, shape.filter),
            4..8 => Edit::SetShape(index, shape),
            8..10 => Edit::Insert(shape),
            10..12 => Edit::Remove(index),
            12 => Edit::Exclude(index, index + rng.usize(..4)),
            13 => Edit::Exclude(index, rng.usize(..2)),
            _ => match scene.exclusions.range([index, 0]..).next() {
                Some(&[a, b]) => Edit::Unexclude(a, b),
                None => Edit::Unexclude(index, 0),
            },
        }
    }

    fn rule(&self, rng: &mut Rng) -> Rule {
        let rule = self.engine.map(Rule::from).unwrap_or_default();
        if self.layers == 0 || rule.mask_test() == MaskTest::Ignored {
            return rule;
        }
        let mut matrix = LayerMatrix::new(self.layers).unwrap();
        let layers = self.layers_in_use();
        for (nth, &a) in layers.iter().enumerate() {
            for &b in &layers[nth..] {
                matrix.set(a, b, rng.bool()).unwrap();
            }
        }
        rule.with_layer_matrix(matrix).unwrap()
    }

    /// Both ends of the matrix: filling all of a large one would take most of a test's time.
    fn layers_in_use(&self) -> Vec<u32> {
        let layers = self.layers.max(1) as u32;
        let at_an_end = |layer: &u32| *layer < 150 || layers - layer <= 150;
        (0..layers).filter(at_an_end).collect()
    }

    /// The groups in the order in which shapes take them.
    fn group_cycle(&self, rule: &Rule, rng: &mut Rng) -> Vec<i64> {
        let Some(magnitude_bits) = rule.group_bits().checked_sub(1) else {
            return vec![0];
        };
        let highest = i64::MAX >> (63 - magnitude_bits);
        let count = (self.groups as i64).min(highest - 1);
        // Shifted up, groups are alike in all the bits that a narrowing would keep.
        let spare_bits = magnitude_bits - (64 - count.leading_zeros());
        let shift = if rng.bool() { spare_bits.min(48) } else { 0 };
        let first_sign = if rng.bool() { 1 } else { -1 };

        let mut cycle = Vec::new();
        for nth in 0..count {
            let (sign, magnitude) = (first_sign * (1 - nth % 2 * 2), nth / 2);
            cycle.push(match (magnitude, sign) {
                (0, 1) => highest,
                (0, _) => -highest - 1,
                _ => sign * (magnitude << shift),
            });
            if nth % 3 == 0 {
                cycle.push(0);
            }
        }
        cycle.resize(cycle.len().max(1), 0);
        cycle
    }

    /// Up to `count` shapes that `rule` tells apart. About half of their pairs collide.
    fn palette(&self, rule: &Rule, count: usize, rng: &mut Rng) -> Vec<Shape> {
        let mut bits: Vec<u64> = (0..rule.bits()).map(|bit| 1 << bit).collect();
        if rng.bool() {
            rng.shuffle(&mut bits);
        }
        bits.truncate(rng.choice([8, 9, 16, 17, 32, 33, 64]).unwrap());
        let all = bits.iter().sum::<u64>();
        let layers = self.layers_in_use();

        let mut seen = HashSet::new();
        let candidates = (0..4 * count + 20).map(|_| {
            let mut bit = || bits[rng.usize(..bits.len())];
            let (one, other) = (bit(), bit());
            let dense = rng.u64(..) | rng.u64(..);
            let mask = match rule.mask_test() {
                MaskTest::Or => !dense,
                MaskTest::Disjoint => !dense & !one,
                _ => dense,
            };
            let filter = match rng.u8(..32) {
                0 => Filter::new(0, mask & all, 0),
                1 => Filter::new(one, 0, 0),
                2 => Filter::new(all, !other, 0),
                3..8 => Filter::new(one | other, mask & all, 0),
                _ => Filter::new(one, mask & all, 0),
            };
            let has_mode = rule.mask_test() == MaskTest::ByMode || self.statics;
            let is_or = has_mode && rng.bool();
            Shape::new(filter)
                .with_static(self.statics && rng.u8(..3) == 0)
                .with_mode(if is_or { Mode::Or } else { Mode::And })
                .with_layer(layers[rng.usize(..layers.len())])
        });
        let distinct = candidates.filter(|shape| {
            seen.insert(match rule.layer_matrix() {
                Some(_) => (shape.layer.into(), 0, shape.is_static),
                None => (shape.filter.category, shape.filter.mask, shape.is_static),
            })
        });
        distinct.take(count).collect()
    }
}

impl Ids {
    pub const ALL: [Self; 4] = [Self::Unused, Self::Few, Self::Runs, Self::Extreme];

    fn id(self, run: usize, rng: &mut Rng) -> i64 {
        let (run, step) = (run as i64, run as i64 / 8);
        match self {
            Self::Unused => -1,
            _ if rng.u8(..4) == 0 => -1,
            Self::Few => rng.i64(0..3),
            Self::Runs => run,
            Self::Extreme => [
                step << 32,
                (step << 32) - 1,
                i64::MIN + step,
                i64::MAX - step,
                (1 << 31) - 3 + step,
                (step << 16) + 0xffff,
                (step << 8) + 0xff,
                -2 - step,
            ][run as usize % 8],
        }
    }
}

impl Exclusions {
    pub const ALL: [Self; 4] = [Self::Unused, Self::Near, Self::Far, Self::Hubs];

    fn pairs(self, shapes: usize, rng: &mut Rng) -> Vec<[u32; 2]> {
        let count = match self {
            Self::Unused => 0,
            _ => (2 * shapes).min(5000),
        };
        let pairs = (0..count).map(|_| {
            let shape = rng.usize(..shapes);
            let partner = match self {
                Self::Hubs => rng.usize(..4) * (shapes / 3),
                Self::Far if rng.bool() => shape + (1 << rng.u8(..12)) + rng.usize(..3) - 1,
                _ => shape + rng.usize(..8),
            };
            let mut pair = [shape as u32, (partner % shapes) as u32];
            rng.shuffle(&mut pair);
            pair
        });
        pairs.collect()
    }
}
