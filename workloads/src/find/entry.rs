//! The contenders for a search.

use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use pairsieve::{FilterTable, Finder, oracle};

use super::{Pair, Search};
use crate::baseline::search::{PlainRule, methods, with_rule};
use crate::benchmark::Answer;
use crate::job::{Threads, in_pool};
use crate::{Benchmark, Contender, Lineup, Measurement, Role};

/// A benchmark of a search that is being filled. A contender gets in only with the expected pairs.
pub struct SearchEntry {
    search: Arc<Search>,
    table: Arc<FilterTable>,
    expected: Vec<u64>,
    result: Measurement,
    contenders: Vec<Contender>,
}

impl SearchEntry {
    /// Finds the expected pairs by a plain search, with the oracle as its rule.
    pub fn new(name: &str, search: Arc<Search>) -> Result<Self> {
        let scene = &search.scene;
        let judge = |a: u32, b: u32| {
            let [a, b] = [a, b].map(|index| scene.shape(index as usize));
            oracle::judge(&scene.rule, &a, &b, false).keep
        };
        let (_, method) = methods(&search).pop().context("no plain search fits")?;
        let mut pairs = Vec::new();
        with_rule(method, judge)(&mut pairs);
        ensure!(!pairs.is_empty(), "the scene has no pair to find");
        let result = Measurement {
            name: name.to_owned(),
            fingerprint: search.fingerprint(),
            shapes: scene.shape_count() as u64,
            pairs: pairs.len() as u64,
            kept: pairs.len() as u64,
            key_bytes: None,
            series: Vec::new(),
        };
        Ok(Self {
            table: Arc::new(scene.table()?),
            search,
            expected: sorted(&pairs),
            result,
            contenders: Vec::new(),
        })
    }

    /// The baselines, each backend of `lineup`, and its leader on several threads.
    pub(crate) fn with_lineup(mut self, lineup: &Lineup) -> Result<Benchmark> {
        if lineup.has_baselines {
            self.add_baselines()?;
        }
        for &backend in &lineup.backends {
            self.add_finder(Finder::serial().with_backend(backend)?, 1)?;
        }
        for &threads in lineup.above_one(Threads::Each) {
            self.add_finder(Finder::parallel().with_backend(lineup.leader)?, threads)?;
        }
        Ok(self.close())
    }

    /// Adds the plain searches that suit the scene, which must be under the default rule.
    pub fn add_baselines(&mut self) -> Result<()> {
        for (name, method) in methods(&self.search) {
            let rule = PlainRule::new(&self.search)?;
            self.add_rival(name, with_rule(method, move |a, b| rule.keeps(a, b)))?;
        }
        Ok(())
    }

    /// Adds the library, in a pool of so many threads.
    pub fn add_finder(&mut self, mut finder: Finder, threads: usize) -> Result<()> {
        let (search, table) = (self.search.clone(), self.table.clone());
        let name = finder.backend().name();
        self.admit(name, Role::Backend, threads, move |pairs| {
            finder.pairs_into(&table, &search.query(), pairs)?;
            Ok(())
        })
    }

    /// Adds a baseline, which appends its pairs to an empty list in any order.
    pub fn add_rival(
        &mut self,
        name: &str,
        mut find: impl FnMut(&mut Vec<Pair>) + Send + 'static,
    ) -> Result<()> {
        self.admit(name, Role::Baseline, 1, move |pairs| {
            pairs.clear();
            find(pairs);
            Ok(())
        })
    }

    /// The benchmark, ready to be measured.
    pub fn close(self) -> Benchmark {
        Benchmark::new(self.result, self.contenders)
    }

    fn admit(
        &mut self,
        name: &str,
        role: Role,
        threads: usize,
        mut find: impl FnMut(&mut Vec<Pair>) -> Result<()> + Send + 'static,
    ) -> Result<()> {
        let mut pairs = Vec::new();
        let work = move |answer: &mut Answer| {
            find(&mut pairs)?;
            answer.record(|| sorted(&pairs));
            Ok(())
        };
        let (items, work) = (self.result.kept as usize, in_pool(threads, Box::new(work))?);
        let mut contender = Contender::new(name, role, threads, items, work);
        contender.check(&self.expected)?;
        self.contenders.push(contender);
        Ok(())
    }
}

/// Each search has its own order.
pub(crate) fn sorted(pairs: &[Pair]) -> Vec<u64> {
    let number = |&[a, b]: &Pair| u64::from(a) << 32 | u64::from(b);
    let mut numbers: Vec<_> = pairs.iter().map(number).collect();
    numbers.sort_unstable();
    numbers
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::find::{Boxes, Geometry, scenes};

    fn boxes_meet<const D: usize>(boxes: &Boxes<D>, a: usize, b: usize) -> bool {
        let reaches = |a: usize, b: usize| (0..D).all(|k| boxes.lower[a][k] <= boxes.upper[b][k]);
        reaches(a, b) && reaches(b, a)
    }

    fn by_brute_force(search: &Search) -> Vec<Pair> {
        let meet = |a: usize, b: usize| match &search.geometry {
            Geometry::Flat(boxes) => boxes_meet(boxes, a, b),
            Geometry::Solid(boxes) => boxes_meet(boxes, a, b),
            Geometry::Open(points) => {
                let gaps = [0, 1, 2].map(|k| points.positions[a][k] - points.positions[b][k]);
                gaps.iter().map(|gap| gap * gap).sum::<f32>() <= points.cutoff * points.cutoff
            }
            Geometry::Periodic(points) => {
                let gaps = [0, 1, 2].map(|k| points.positions[a][k] - points.positions[b][k]);
                let gaps = gaps.map(|gap| gap.abs().min(points.side - gap.abs()));
                gaps.iter().map(|gap| gap * gap).sum::<f64>() <= points.cutoff * points.cutoff
            }
        };
        let table = search.scene.table().unwrap();
        (0..table.len())
            .flat_map(|a| (a + 1..table.len()).map(move |b| (a, b)))
            .filter(|&(a, b)| meet(a, b) && oracle::judge_pair(&table, a, b).unwrap().keep)
            .map(|(a, b)| [a as u32, b as u32])
            .collect()
    }

    #[test]
    fn the_plain_searches_and_the_finder_agree_with_brute_force() {
        for (search, baselines) in [
            (scenes::outliers(600), 2),
            (scenes::equal(600), 2),
            (scenes::solid_pile(600, 8.0), 2),
            (scenes::cloned_worlds(40), 1),
            (scenes::open_liquid(900, 12.0), 1),
            (scenes::periodic_liquid(900, 12.0), 1),
        ] {
            let expected = sorted(&by_brute_force(&search));
            let entry = SearchEntry::new("small", Arc::new(search)).unwrap();
            assert_eq!(entry.expected, expected);
            let benchmark = entry.with_lineup(&Lineup::new(&[]).unwrap()).unwrap();
            let labels = Vec::from_iter(benchmark.contenders.iter().map(Contender::label));
            assert_eq!(labels[baselines], "scalar", "{labels:?}");
        }
    }

    #[test]
    fn a_search_that_misses_or_repeats_a_pair_is_refused() {
        let search = Arc::new(scenes::pile(100));
        let right = by_brute_force(&search);
        let mut entry = SearchEntry::new("small", search).unwrap();
        let mut enter = |answer: Vec<Pair>| entry.add_rival("", move |pairs| pairs.extend(&answer));
        assert!(enter(right[1..].to_vec()).is_err());
        assert!(enter([&right, &right[..1]].concat()).is_err());
        assert!(enter(right).is_ok());
    }
}
