//! Small cases whose right answers are written out: the textbook's, and the mistakes that users of
//! physics engines report. They check the oracle as well as the backends.

use pairsieve::layout::Neighbors;
use pairsieve::oracle::{Line, judge_pair};
use pairsieve::{Engine, Error, Filter, FilterTable, Rule, Sieve};

use crate::support::sieves;

pub const ALL: u64 = u64::MAX;

pub fn table(rule: impl Into<Rule>, filters: &[(u64, u64, i64)]) -> FilterTable {
    let filters: Vec<_> = filters
        .iter()
        .map(|&(c, m, g)| Filter::new(c, m, g))
        .collect();
    let builder = FilterTable::builder().rule(rule);
    builder.filters(&filters).build().unwrap()
}

fn plain(filters: &[(u64, u64, i64)]) -> FilterTable {
    table(Rule::default(), filters)
}

/// Of all pairs of two different shapes, exactly `wanted` are kept, in either order.
#[track_caller]
pub fn keeps(table: &FilterTable, wanted: &[[usize; 2]]) {
    let shapes = table.len();
    let pairs: Vec<_> = (0..shapes)
        .flat_map(|a| (a + 1..shapes).map(move |b| [a, b]))
        .collect();
    for order in [|[a, b]: [usize; 2]| [a, b], |[a, b]: [usize; 2]| [b, a]] {
        let pairs: Vec<_> = pairs.iter().copied().map(order).collect();
        let wanted: Vec<_> = wanted.iter().copied().map(order).collect();

        let mut kept = pairs.clone();
        kept.retain(|&[a, b]| judge_pair(table, a, b).unwrap().keep);
        assert_eq!(kept, wanted, "the oracle");
        for sieve in &mut sieves(&Sieve::serial()) {
            sieve.filter_into(table, &pairs[..], &mut kept).unwrap();
            assert_eq!(kept, wanted, "{sieve:?}");
            // Only a long list reaches the kernel.
            let times = 512_usize.div_ceil(pairs.len().max(1));
            sieve
                .filter_into(table, &pairs.repeat(times)[..], &mut kept)
                .unwrap();
            assert_eq!(kept, wanted.repeat(times), "{sieve:?}, repeated");
            for &[a, b] in &pairs {
                let row = pairsieve::layout::OneToMany::new(a, [b]);
                let count = sieve.count(table, &row).unwrap();
                assert_eq!(
                    count == 1,
                    wanted.contains(&[a, b]),
                    "{sieve:?}, {a} against {b}"
                );
            }
        }
    }
}

#[test]
fn each_mask_must_accept_the_other() {
    keeps(
        &plain(&[(1, 6, 0), (2, 1, 0), (4, 1, 0)]),
        &[[0, 1], [0, 2]],
    );
}

#[test]
fn a_shared_group_overrides_the_masks() {
    keeps(&plain(&[(1, 0, 2), (2, 0, 2), (2, 0, 3)]), &[[0, 1]]);
    let limbs = plain(&[(1, ALL, -8), (1, ALL, -8), (1, ALL, 8)]);
    keeps(&limbs, &[[0, 2], [1, 2]]);
}

#[test]
fn a_full_mask_accepts_every_category_and_an_empty_one_none() {
    for bit in 0..64 {
        let other = (1 << bit, ALL, 0);
        keeps(&plain(&[(1, -1i64 as u64, 0), other]), &[[0, 1]]);
        keeps(&plain(&[(1, 0, 0), other]), &[]);
    }
}

#[test]
fn a_tanks_parts_ignore_each_other_and_hit_terrain() {
    let (part, terrain) = ((2, ALL, -1), (1, ALL, 0));
    let scene = plain(&[part, part, part, terrain]);
    keeps(&scene, &[[0, 3], [1, 3], [2, 3]]);
}

#[test]
fn too_few_bits() {
    for (bit, too_narrow) in [(24, Engine::Box2d2), (40, Engine::Matter)] {
        let (a, b) = ((1 << bit, ALL, 0), (1, 1 << bit, 0));
        keeps(&plain(&[a, b]), &[[0, 1]]);
        for ((category, mask, _), named) in [(a, "category"), (b, "mask")] {
            let error = FilterTable::new(too_narrow).insert(Filter::new(category, mask, 0));
            assert!(matches!(error, Err(Error::OutOfRange { field, .. }) if field == named));
        }
    }
}

#[test]
fn bit_number_out_of_range() {
    let error = Rule::from(Engine::Godot).narrow(Filter::new(1 << 36, ALL, 0));
    let message = error.unwrap_err().to_string();
    assert!(message.contains("32 bits, numbered 0 to 31"), "{message}");
}

#[test]
fn category_ran_out() {
    keeps(&plain(&[(0, ALL, 0), (1, ALL, 0)]), &[]);
}

#[test]
fn many_self_ignoring_sets() {
    let scene = plain(&[(1, ALL, -1), (1, ALL, -1), (1, ALL, -2), (1, ALL, 0)]);
    keeps(&scene, &[[0, 2], [0, 3], [1, 2], [1, 3], [2, 3]]);
}

#[test]
fn mistaken_numbers_are_taken_as_written() {
    keeps(&plain(&[(2, ALL, 0), (1, 0x0016, 0)]), &[[0, 1]]);
    keeps(&plain(&[(5, 7, 0), (6, 7, 0)]), &[[0, 1]]);
}

#[test]
fn and_against_or() {
    let filters = [(1, 0, 0), (2, 1, 0)];
    let (bullet, pybullet) = (
        table(Engine::Bullet, &filters),
        table(Engine::PyBullet, &filters),
    );
    keeps(&bullet, &[]);
    keeps(&pybullet, &[[0, 1]]);
    assert!(bullet.rule().to_string().contains("masks AND"));
    assert!(pybullet.rule().to_string().contains("masks OR"));
}

#[test]
fn one_way_mask() {
    keeps(&plain(&[(4, 2, 0), (1, ALL, 0)]), &[]);
}

#[test]
fn missing_fields() {
    let table = FilterTable::builder().categories(&[2, 1]).build().unwrap();
    assert_eq!(table.get(0), Some(Filter::new(2, ALL, 0)));
    keeps(&table, &[[0, 1]]);
}

#[test]
fn change_at_run_time() {
    let mut table = plain(&[(1, ALL, 0); 2]);
    keeps(&table, &[[0, 1]]);
    table.set(0, Filter::new(1, 0, 0)).unwrap();
    keeps(&table, &[]);
    table.set(0, Filter::new(1, ALL, 0)).unwrap();
    keeps(&table, &[[0, 1]]);
}

#[test]
fn same_body() {
    let table = FilterTable::builder().groups(&[5; 3]).bodies(&[0, 0, 1]);
    keeps(&table.build().unwrap(), &[[0, 2], [1, 2]]);
}

#[test]
fn flooded_broad_phase() {
    let mut filters = vec![(2, 1, 0); 1000];
    filters.push((1, 2, 0));
    let table = plain(&filters);
    let pairs: Vec<_> = (0..1000u32)
        .flat_map(|a| (a + 1..=1000).map(move |b| [a, b]))
        .collect();
    assert_eq!(pairs.len(), 500_500);

    let mut kept = Vec::new();
    for sieve in &mut sieves(&Sieve::serial()) {
        sieve.filter_into(&table, &pairs[..], &mut kept).unwrap();
        assert!(kept.iter().copied().eq((0..1000).map(|ball| [ball, 1000])));
    }
    let breakdown = Sieve::serial().breakdown(&table, &pairs).unwrap();
    assert_eq!(breakdown.dropped_by(Line::Masks), 499_500);
    let [balls] = breakdown.kinds()[..] else {
        panic!("{breakdown:?}");
    };
    let found = (balls.first.category, balls.second.category, balls.dropped);
    assert_eq!(found, (2, 2, 499_500));
}

#[test]
fn one_exclusion() {
    let filters = [Filter::new(1, 1, 0); 4];
    let builder = FilterTable::builder()
        .rule(Engine::MuJoCo)
        .filters(&filters);
    let table = builder.exclusions(&[[2, 3]]).build().unwrap();
    keeps(&table, &[[0, 1], [0, 2], [0, 3], [1, 2], [1, 3]]);
    assert!((0..4).all(|index| table.get(index) == Some(filters[index])));
}

#[test]
fn cloned_worlds() {
    let table = FilterTable::builder().worlds(&[0, 0, 4095, -1]).build();
    keeps(&table.unwrap(), &[[0, 1], [0, 3], [1, 3], [2, 3]]);
}

#[test]
fn molecule_ids() {
    let molecules = [7, 7, 9];
    let as_bodies = FilterTable::builder().bodies(&molecules).build();
    keeps(&as_bodies.unwrap(), &[[0, 2], [1, 2]]);
    let as_worlds = FilterTable::builder().worlds(&molecules).build();
    keeps(&as_worlds.unwrap(), &[[0, 1]]);
}

#[test]
fn flags_in_neighbour_entries() {
    let table = FilterTable::builder()
        .bodies(&[0, 1, 0, 3, 4, 5])
        .build()
        .unwrap();
    for sieve in &mut sieves(&Sieve::serial()) {
        let (mut offsets, mut entries) = (vec![0, 2], vec![0x4000_0005, 2]);
        let mut list = Neighbors::from_offsets(&mut offsets, &mut entries);
        let message = sieve.retain(&table, &mut list).unwrap_err().to_string();
        assert!(message.contains("pair 0: index 1073741829"), "{message}");

        assert_eq!(
            sieve.retain(&table, &mut list.with_index_mask(0x1fff_ffff)),
            Ok(1)
        );
        assert_eq!((offsets, entries), (vec![0, 1], vec![0x4000_0005]));
    }
}

#[test]
fn offsets_overflowed() {
    let (table, mut sieve) = (plain(&[(1, ALL, 0); 2]), Sieve::serial());
    let overflowed = Neighbors::from_offsets([0, 2, i32::MIN], [0, 1, 1]);
    let message = sieve.count(&table, &overflowed).unwrap_err().to_string();
    assert_eq!(message, "offset 2 is -2147483648, which is negative");

    let wide = Neighbors::from_offsets([0i64, 2, 3], [0, 1, 1]);
    assert_eq!(sieve.count(&table, &wide), Ok(3));
}

#[test]
fn a_shape_with_itself_and_repeats_are_ordinary_pairs() {
    let builder = FilterTable::builder().groups(&[0, -1, 0]);
    let table = builder.exclusions(&[[2, 2], [2, 2]]).build().unwrap();
    for sieve in &mut sieves(&Sieve::serial()) {
        let mut pairs = vec![[0u32, 0], [1, 1], [2, 2], [0, 2], [0, 2], [0, 0]];
        sieve.retain(&table, &mut pairs).unwrap();
        assert_eq!(pairs, [[0, 0], [0, 2], [0, 2], [0, 0]]);
    }
}
