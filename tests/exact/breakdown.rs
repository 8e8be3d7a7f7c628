//! Why pairs were dropped, against a count made one pair at a time.

use std::collections::HashMap;

use fastrand::Rng;
use pairsieve::oracle::{Line, judge};
use pairsieve::{Breakdown, Filter, FilterTable, Kind, Shape, Sieve};
use proptest::prelude::*;

use crate::effort::{cases, rng};
use crate::properties::recipes;
use crate::support::*;

type Kinds = HashMap<[(u64, u64, u32); 2], u64>;

fn kinds_in(breakdown: &Breakdown) -> Kinds {
    let listed = breakdown.kinds();
    assert!(listed.is_sorted_by(|a, b| a.dropped >= b.dropped));
    let fields = |kind: Kind| (kind.category, kind.mask, kind.layer);
    let listed = listed.iter();
    listed
        .map(|kinds| ([kinds.first, kinds.second].map(fields), kinds.dropped))
        .collect()
}

/// The dropped pairs, by line and by kinds.
fn count_by_hand(scene: &Scene, pairs: &[[i64; 2]]) -> (HashMap<Line, u64>, Kinds) {
    let (mut lines, mut kinds) = (HashMap::new(), Kinds::new());
    for pair in pairs.iter().map(|pair| pair.map(|index| index as usize)) {
        let [Some(a), Some(b)] = pair.map(|index| scene.shapes[index]) else {
            *lines.entry(Line::Removed).or_default() += 1;
            continue;
        };
        let is_excluded =
            scene.exclusions.contains(&pair) || scene.body_pairs[0].contains(&[a.body, b.body]);
        let verdict = judge(&scene.rule, &a, &b, is_excluded);
        if !scene.keeps(pair[0], pair[1]) {
            let kind = |shape: Shape| (shape.filter.category, shape.filter.mask, shape.layer);
            *lines.entry(verdict.line).or_default() += 1;
            *kinds
                .entry([kind(a).min(kind(b)), kind(a).max(kind(b))])
                .or_default() += 1;
        }
    }
    (lines, kinds)
}

proptest! {
    #![proptest_config(cases(100))]

    #[test]
    fn two_merged_batches_count_every_dropped_pair(recipe in recipes(), cut in 0..=1200usize) {
        let (mut scene, rng) = (recipe.scene(), &mut Rng::with_seed(recipe.seed));
        scene.apply(Edit::Remove(rng.usize(..scene.len())));
        let pairs = Style::Changing.pairs(&scene, 1200, rng);
        let (lines, kinds) = count_by_hand(&scene, &pairs);

        for sieve in &mut sieves(&Sieve::serial()) {
            let mut breakdown = sieve.breakdown(&scene.table, &pairs[..cut]).unwrap();
            breakdown.merge(&sieve.breakdown(&scene.table, &pairs[cut..]).unwrap());
            assert_eq!(breakdown.pairs(), 1200);
            assert_eq!(breakdown.kept(), 1200 - lines.values().sum::<u64>());
            for line in Line::ALL {
                assert_eq!(breakdown.dropped_by(*line), *lines.get(line).unwrap_or(&0), "{line}");
            }
            assert!(breakdown.is_exact());
            assert_eq!(kinds_in(&breakdown), kinds);
        }
    }
}

#[test]
fn among_too_many_kinds_the_commonest_is_still_found() {
    let filters: Vec<_> = (0..2000).map(|bits| Filter::new(bits, 0, 0)).collect();
    let (table, rng) = (FilterTable::from_filters(&filters).unwrap(), &mut rng());
    let mut pairs: Vec<_> = (0..100_000)
        .map(|_| [rng.u32(10..2000), rng.u32(10..2000)])
        .collect();
    pairs
        .iter_mut()
        .step_by(100)
        .for_each(|pair| *pair = [7, 3]);

    let breakdown = Sieve::serial().breakdown(&table, &pairs).unwrap();
    assert!(!breakdown.is_exact());
    assert_eq!(breakdown.dropped_by(Line::Masks), 100_000);
    let kinds = breakdown.kinds();
    assert!(kinds.len() <= 1 << 16);
    assert_eq!([kinds[0].first.category, kinds[0].second.category], [3, 7]);
    assert!((990..=1000).contains(&kinds[0].dropped));
}
