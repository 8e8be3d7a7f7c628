//! Shapes and candidate pairs, and the seeded generators that make them.
//!
//! The generators use integers alone, so a seed gives the same scene on every platform.

mod broad_phase;
pub(crate) mod games;
mod geometry;
mod rng;
pub(crate) mod simulations;
pub(crate) mod synthetic;
pub(crate) mod variants;

use std::collections::HashSet;

use pairsieve::{Filter, FilterTable, Rule, Shape, oracle};

pub(crate) use rng::Rng;

/// A table's contents and the candidate pairs to filter with it.
#[derive(Clone, Default)]
pub struct Scene {
    pub(crate) rule: Rule,
    pub(crate) shapes: Shapes,
    pub(crate) exclusions: Vec<[u32; 2]>,
    pub(crate) pairs: Vec<[u32; 2]>,
}

/// Plain filters, unless the scene needs worlds, bodies, modes or layers.
#[derive(Clone)]
pub(crate) enum Shapes {
    Filters(Vec<Filter>),
    Whole(Vec<Shape>),
}

impl Default for Shapes {
    fn default() -> Self {
        Self::Filters(Vec::new())
    }
}

impl Scene {
    /// A scene under the default rule. Every index in `pairs` must be below `filters.len()`.
    pub fn new(filters: Vec<Filter>, pairs: Vec<[u32; 2]>) -> Self {
        Self {
            shapes: Shapes::Filters(filters),
            pairs,
            ..Self::default()
        }
    }

    pub(crate) fn shape_count(&self) -> usize {
        match &self.shapes {
            Shapes::Filters(filters) => filters.len(),
            Shapes::Whole(shapes) => shapes.len(),
        }
    }

    pub(crate) fn shape(&self, index: usize) -> Shape {
        match &self.shapes {
            Shapes::Filters(filters) => Shape::new(filters[index]),
            Shapes::Whole(shapes) => shapes[index],
        }
    }

    pub(crate) fn shapes(&self) -> impl Iterator<Item = Shape> {
        (0..self.shape_count()).map(|index| self.shape(index))
    }

    pub(crate) fn filters(&self) -> impl Iterator<Item = Filter> {
        self.shapes().map(|shape| shape.filter)
    }

    pub(crate) fn table(&self) -> pairsieve::Result<FilterTable> {
        let mut builder = FilterTable::builder().rule(self.rule.clone());
        if !self.exclusions.is_empty() {
            builder = builder.exclusions(&self.exclusions);
        }
        match &self.shapes {
            Shapes::Filters(filters) => builder.filters(filters).build(),
            Shapes::Whole(shapes) => builder.shapes(shapes).build(),
        }
    }

    /// The oracle's verdict on each pair, reached without a table.
    pub(crate) fn verdicts(&self) -> Vec<bool> {
        let excluded: HashSet<_> = self
            .exclusions
            .iter()
            .flat_map(|&[a, b]| [[a, b], [b, a]])
            .collect();
        let keeps = |pair: &[u32; 2]| {
            let [a, b] = pair.map(|index| self.shape(index as usize));
            oracle::judge(&self.rule, &a, &b, excluded.contains(pair)).keep
        };
        self.pairs.iter().map(keeps).collect()
    }

    /// A checksum of the contents, which tells apart two traces that share a name.
    pub(crate) fn fingerprint(&self) -> String {
        checksum(self.words())
    }

    pub(crate) fn words(&self) -> impl Iterator<Item = u64> {
        let shapes = self.shapes().flat_map(|shape| {
            let Filter {
                category,
                mask,
                group,
            } = shape.filter;
            let flags = u64::from(shape.layer) << 1 | u64::from(shape.is_static);
            [
                category,
                mask,
                group as u64,
                shape.world as u64,
                shape.body as u64,
                flags,
            ]
        });
        let pairs = self
            .exclusions
            .iter()
            .chain(&self.pairs)
            .map(|&[a, b]| u64::from(a) << 32 | u64::from(b));
        shapes.chain(pairs)
    }
}

/// The fingerprint of a workload that is made of `words`.
pub fn checksum(words: impl Iterator<Item = u64>) -> String {
    let mix = |sum: u64, word: u64| {
        (sum ^ word)
            .wrapping_mul(0x9e37_79b9_7f4a_7c15)
            .rotate_left(29)
    };
    format!("{:016x}", words.fold(1, mix))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn scenes_are_the_same_everywhere_until_the_version_rises() {
        let scenes = [
            games::convoy(),
            games::brawl(),
            games::armies(),
            games::silo(),
            games::swarm(),
            games::frames(),
            simulations::cloned_worlds(),
            simulations::polymers(true),
            synthetic::all_distinct(),
            synthetic::keeping(50),
            synthetic::random(256, 1_000_000),
            simulations::fluid(),
            games::brawl().layered(32).unwrap(),
        ];
        let pinned = [
            "f9ff2505589e5895",
            "0c05344542f5e6df",
            "6789aab97dd2970e",
            "eec4fe949b63c067",
            "c59d949979387128",
            "d639daebea467c7d",
            "594a25a0940d96f4",
            "16dfffd6a853b523",
            "e3b3eecd2952ecc9",
            "98e07fb2ec526a67",
            "fdb862e84c9c674f",
            "26fb782c2b765e69",
            "0e4a8672c2ba57ce",
        ];
        assert_eq!(
            (crate::VERSION, scenes.map(|scene| scene.fingerprint())),
            (1, pinned.map(String::from))
        );
    }
}
