//! Every engine through every key format, forced on tables small enough to check each pair.

use pairsieve::oracle::judge_pair;
use pairsieve::{Engine, Error, Filter, FilterTable, Rule, Sieve};

use crate::cases::{ALL, keeps, table};
use crate::effort::{rng, sample};
use crate::properties::check;
use crate::support::*;
use crate::tables::key_bits;

/// The bits of a key and the rows of the class matrix, for each path that the kernel has.
pub fn formats() -> impl Iterator<Item = (u32, usize)> {
    let classes = [8, 16, 32, 64, 65, 256, RECORDS];
    classes
        .into_iter()
        .flat_map(|classes| [8, 16, 32].map(|bits| (bits, classes)))
}

/// More classes than any matrix holds.
const RECORDS: usize = 257;

/// Asserts that the table took the format. Its keys may be wider, to hold the groups as well.
pub fn force(table: &mut FilterTable, (bits, classes): (u32, usize)) {
    table.force_key_format(bits, classes);
    let text = format!("{table:?}");
    match key_bits(table) {
        Some(found) => {
            assert!(found >= bits, "{text}");
            assert!(text.contains(&format!(" {classes} classes")), "{text}");
        }
        None => assert_eq!(classes, RECORDS, "{text}"),
    }
}

#[test]
fn every_engine_in_every_format() {
    let rng = &mut rng();
    let engines = Engine::ALL.iter().copied().map(Some).chain([None]);
    let cases = engines.flat_map(|engine| formats().map(move |format| (engine, format)));
    for (engine, format) in sample(cases) {
        for (layers, statics) in [(0, false), (0, true), (5, false), (5, true)] {
            let recipe = Recipe {
                engine,
                layers,
                shapes: 24,
                statics,
                seed: rng.u64(..),
                // Under Newton, the signs of the groups multiply the classes.
                ..Recipe::sized(2 + rng.usize(..2), rng.usize(1..4))
            };
            println!("{recipe:?} in {format:?}");
            let mut scene = recipe.scene();
            force(&mut scene.table, format);
            let every_pair: Vec<_> = (0..24 * 24).map(|pair| [pair / 24, pair % 24]).collect();
            check(&scene, &every_pair, LAYOUTS[0], rng);

            let donors = recipe.shapes(&scene.rule, rng);
            for _ in 0..20 {
                scene.apply(Recipe::edit(&scene, &donors, rng));
            }
            check(&scene, &every_pair, *rng.choice(LAYOUTS).unwrap(), rng);
        }
    }
}

#[test]
fn newton_keeps_positive_groups_apart_in_every_format() {
    let groups = [1, 1, 2, -1, -1, 0].map(|group| (1, ALL, group));
    let mut table = table(Engine::Newton, &groups);
    let wanted = [[0, 1], [0, 3], [0, 4], [1, 3], [1, 4], [2, 3], [2, 4]];
    for format in formats() {
        force(&mut table, format);
        keeps(&table, &wanted);
        assert_eq!(table.view().collides(0, 0), Ok(true));
    }
}

#[test]
fn records_with_groups_take_a_category_past_32_bits() {
    const HIGH: u64 = 1 << 40;
    let filters = [
        (1, 2, -1),
        (2, 1, -1),
        (2, 1, 0),
        (4, 0, 7),
        (4, 0, 7),
        (2, HIGH, 0),
    ];
    let mut table = table(Rule::default(), &[&filters[..], &[(0, 0, 0); 10]].concat());
    force(&mut table, (32, RECORDS));
    // This edit rebuilds the keys, and the next does not.
    table.set(6, Filter::new(8, 0, 0)).unwrap();
    keeps(&table, &[[0, 2], [3, 4]]);

    table.set(0, Filter::new(HIGH, 2, -1)).unwrap();
    assert_eq!(key_bits(&table), None);
    keeps(&table, &[[0, 5], [3, 4]]);
    force(&mut table, (32, RECORDS));
    keeps(&table, &[[0, 5], [3, 4]]);
}

#[test]
fn a_table_of_one_class_still_checks_both_indices() {
    let table = table(Rule::default(), &[(1, ALL, 0); 3]);
    for bad in [[3, 0], [0, 3]] {
        let mut pairs = [[0_u32, 1]; 600];
        pairs[70] = bad;
        for sieve in &mut sieves(&Sieve::serial()) {
            let error = sieve.count(&table, &pairs[..]).unwrap_err();
            assert!(matches!(
                error,
                Error::IndexOutOfRange {
                    position: 70,
                    index: 3,
                    ..
                }
            ));
        }
    }
}

#[test]
fn a_view_names_its_bad_index_as_the_oracle_does() {
    let mut table = table(Rule::default(), &[(1, ALL, 0); 3]);
    for format in formats() {
        force(&mut table, format);
        for (a, b, bad) in [(3, 0, 3), (0, usize::MAX, usize::MAX), (9, 4, 9)] {
            let error = table.view().collides(a, b).unwrap_err();
            assert!(matches!(error, Error::NoSuchShape { index, shapes: 3, .. } if index == bad));
            assert_eq!(Err(error), judge_pair(&table, a, b));
        }
    }
}
