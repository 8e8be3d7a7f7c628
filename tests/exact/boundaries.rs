//! Sizes on and beside every threshold, swept rather than drawn.

use fastrand::Rng;
use pairsieve::{Engine, Filter, FilterTable, Shape, Sieve};

use crate::effort::{around_powers, rng, sample};
use crate::formats::force;
use crate::properties::check;
use crate::support::*;
use crate::tables::key_bits;

/// One table for each kind of key, with and without the options.
pub fn one_of_each_key(shapes: usize) -> Vec<Scene> {
    let sizes = [(4, 0), (7, 9), (12, 300), (40, 0), (200, 600), (700, 50)];
    let plain = sizes.map(|(classes, groups)| Recipe {
        shapes,
        ..Recipe::sized(classes, groups)
    });
    let with_options = |recipe: &Recipe| Recipe {
        worlds: Ids::Few,
        bodies: Ids::Runs,
        statics: true,
        exclusions: Exclusions::Far,
        ..*recipe
    };
    let layered = Recipe {
        layers: 4096,
        ..plain[5]
    };
    let by_mode = Recipe {
        engine: Some(Engine::Rapier),
        exclusions: Exclusions::Hubs,
        ..plain[5]
    };
    let others = [
        with_options(&plain[0]),
        with_options(&plain[5]),
        layered,
        by_mode,
        Recipe {
            exclusions: Exclusions::Unused,
            ..with_options(&plain[2])
        },
    ];
    plain.iter().chain(&others).map(Recipe::scene).collect()
}

pub fn check_every_style(scene: &Scene, len: usize, rng: &mut Rng) {
    let lists = Style::ALL.map(|style| style.pairs(scene, len, rng));
    check(scene, &lists.concat(), LAYOUTS[0], rng);
}

/// It is never sampled, so the least effort still reaches each stage.
#[test]
fn every_kind_of_key_in_every_style() {
    let rng = &mut rng();
    for (scene, &layout) in one_of_each_key(600).iter().zip(LAYOUTS.iter().cycle()) {
        check_every_style(scene, 96, rng);
        check(scene, &Style::Runs.pairs(scene, 600, rng), layout, rng);
    }
}

/// Its scratch space still holds indices of the earlier table.
#[test]
fn a_sieve_goes_from_a_large_table_to_a_small_one() {
    let table = |shapes| FilterTable::from_filters(&vec![Filter::DEFAULT; shapes]).unwrap();
    for sieve in &mut sieves(&Sieve::serial()) {
        for len in [1, 63, 64, 65, 257, 319, 321] {
            assert_eq!(sieve.count(&table(100), &[[99u32; 2]; 512]), Ok(512));
            assert_eq!(sieve.count(&table(1), &vec![[0u32; 2]; len]), Ok(len));
        }
    }
}

#[test]
fn list_lengths() {
    let (scenes, rng) = (one_of_each_key(2000), &mut rng());
    for len in sample((0..=130).chain(513..576).chain(around_powers(8, 12))) {
        for &layout in LAYOUTS {
            let (scene, style) = (rng.choice(&scenes).unwrap(), Style::any(rng));
            println!("{len} pairs, {style:?}, {layout:?}");
            check(scene, &style.pairs(scene, len, rng), layout, rng);
        }
    }
}

/// Each kind of table has a loop of its own for short lists, and a length from which the kernel takes over.
#[test]
fn short_lists_of_every_layout_and_kind_of_key() {
    let rng = &mut rng();
    for scene in &one_of_each_key(600) {
        for &layout in LAYOUTS {
            for len in [31, 111, 255] {
                check(scene, &Style::Related.pairs(scene, len, rng), layout, rng);
            }
        }
    }
}

/// Its rows cross many batches.
#[test]
fn a_long_neighbor_list() {
    let (scene, rng) = (Recipe::sized(6, 4).scene(), &mut rng());
    let layout = LAYOUTS
        .iter()
        .find(|layout| format!("{layout:?}").contains("offsets"));
    check(
        &scene,
        &Style::Random.pairs(&scene, 8400, rng),
        *layout.unwrap(),
        rng,
    );
}

/// A window is sixteen shapes, and a shuffle would wrap an index just outside it back in.
#[test]
fn one_side_within_and_beside_a_window() {
    let (scene, rng) = (Recipe::sized(12, 300).scene(), &mut rng());
    for distance in [-256, -16, -1, 1, 15, 16, 17, 32, 128, 256] {
        for side in 0..2 {
            let mut pairs = Style::Random.pairs(&scene, 128, rng);
            for (position, pair) in pairs.iter_mut().enumerate() {
                pair[side] = 300 + position as i64 / 16 + position as i64 % 2 * distance;
            }
            check(&scene, &pairs, LAYOUTS[0], rng);
        }
    }
}

/// Runs are counted in each word, and their keys fetched sixteen at a time. A batch's first word picks
/// the method for the others, whose runs are of any length and whose shapes may be bad.
#[test]
fn one_side_in_runs_of_every_length() {
    let (mut scene, rng) = (Recipe::sized(6, 9).scene(), &mut rng());
    let shapes = scene.len();
    for bits in [8, 16, 32] {
        force(&mut scene.table, (bits, 8));
        for (run, &layout) in (1..=66).zip(LAYOUTS.iter().cycle()) {
            let (side, mut shape) = (rng.usize(..2), 0);
            let mut pairs = Style::Random.pairs(&scene, 520, rng);
            for (position, pair) in pairs.iter_mut().enumerate() {
                if position % if position < 64 { 4 } else { run } == 0 {
                    shape = rng.usize(..shapes) as i64;
                }
                pair[side] = shape;
            }
            println!("runs of {run} in column {side}, {bits}-bit keys, {layout:?}");
            check(&scene, &pairs, LAYOUTS[0], rng);
            let (start, bad) = (rng.usize(..520), rng.choice(bad_indices(shapes)).unwrap());
            for pair in pairs[start..].iter_mut().take(run) {
                pair[side] = bad;
            }
            check(&scene, &pairs, layout, rng);
        }
    }
}

/// Either column may lead, and the runs of the other must not be taken for its own.
#[test]
fn both_sides_in_runs() {
    let (scene, rng) = (Recipe::sized(6, 9).scene(), &mut rng());
    let heads = Style::Random.pairs(&scene, 128, rng);
    for runs in [[4, 5], [5, 4]] {
        let pair = |at: usize| [0, 1].map(|side| heads[at / runs[side]][side]);
        check(&scene, &Vec::from_iter((0..512).map(pair)), LAYOUTS[0], rng);
    }
}

/// A window of keys may be longer than the table, or than what is left of it.
#[test]
fn table_lengths() {
    let rng = &mut rng();
    for shapes in sample((0..=70).chain(around_powers(7, 9))) {
        for scene in one_of_each_key(shapes) {
            check_every_style(&scene, 128, rng);
        }
    }
}

#[test]
fn indices_past_16_bits() {
    let rng = &mut rng();
    for (classes, groups) in sample([(4, 0), (12, 300), (200, 600), (700, 50)]) {
        let recipe = Recipe {
            shapes: 140_000,
            ..Recipe::sized(classes, groups)
        };
        let scene = recipe.scene();
        for _ in 0..10 {
            check_every_style(&scene, 1024, rng);
        }
    }
}

#[test]
fn numbers_of_classes_and_groups() {
    let rng = &mut rng();
    let mut sizes = Vec::new();
    for classes in around_powers(1, 8) {
        sizes.extend(
            around_powers(0, 9)
                .into_iter()
                .map(|groups| (classes, groups)),
        );
    }
    // Where the groups alone outgrow a 16-bit key.
    for class_bits in 0..6 {
        let groups = around_powers(16 - class_bits, 16 - class_bits);
        sizes.extend(groups.into_iter().map(|groups| (1 << class_bits, groups)));
    }
    for (classes, groups) in sample(sizes) {
        println!("{classes} classes, {groups} groups");
        check_every_style(&Recipe::sized(classes, groups).scene(), 256, rng);
    }
}

/// Group 0 takes a number too, and positive groups a bit, so these counts need two bits more than
/// they seem to.
#[test]
fn groups_that_just_overflow_a_key() {
    let rng = &mut rng();
    for (classes, groups) in [(4, 32), (16, 8), (256, 128)] {
        let mut edited = Recipe::sized(classes, groups - 1).scene();
        let full = key_bits(&edited.table);
        let mut grouped = edited
            .shapes
            .iter()
            .flatten()
            .filter(|shape| shape.filter.group > 0);
        let mut newcomer = *grouped.next().unwrap();
        newcomer.filter.group = 123_456_789;
        edited.apply(Edit::Insert(newcomer));

        for scene in [edited, Recipe::sized(classes, groups).scene()] {
            assert!(key_bits(&scene.table) > full);
            let last = scene.len() as i64 - 1;
            let pairs = Vec::from_iter((0..=last).map(|shape| [shape, last]));
            check(&scene, &pairs, LAYOUTS[0], rng);
        }
    }
}

#[test]
fn numbers_of_classes_under_every_rule() {
    let rng = &mut rng();
    for classes in sample(around_powers(1, 9)) {
        for &engine in Engine::ALL {
            for layers in [0, 300] {
                let recipe = Recipe {
                    engine: Some(engine),
                    layers,
                    statics: rng.bool(),
                    ..Recipe::sized(classes, rng.usize(..2) * 5)
                };
                println!("{recipe:?}");
                check_every_style(&recipe.scene(), 64, rng);
            }
        }
    }
}

/// A table crosses each threshold by a single edit, on the way up and on the way down.
#[test]
fn thresholds_crossed_one_edit_at_a_time() {
    let rng = &mut rng();
    for (classes, groups) in sample([(300, 0), (2, 300), (16, 300), (300, 300)]) {
        let mut scene = Recipe {
            shapes: 400,
            ..Recipe::sized(1, 0)
        }
        .scene();
        let plain = scene.shapes[0].unwrap();
        let varied = Recipe::sized(classes, groups).shapes(&scene.rule, rng);
        // Neighbours share a group, so every second shape has a new one.
        let varied = varied.into_iter().step_by(if groups > 0 { 2 } else { 1 });
        let steps: Vec<(usize, Shape)> = (0..400).zip(varied).collect();
        let undone = (0..400).map(|index| (index, plain));
        for (index, shape) in steps.into_iter().chain(undone) {
            scene.apply(Edit::Set(index, shape.filter));
            let pairs: Vec<_> = (0..400).map(|other| [index as i64, other]).collect();
            check(&scene, &pairs, LAYOUTS[0], rng);
        }
    }
}

#[test]
fn a_bad_index_at_every_position() {
    let (scenes, rng) = (one_of_each_key(300), &mut rng());
    for position in sample((0..=130).chain(513..576).chain(around_powers(8, 12))) {
        for &layout in LAYOUTS {
            let (scene, style) = (rng.choice(&scenes).unwrap(), Style::any(rng));
            let len = position + rng.choice([1, 2, 64, 600]).unwrap();
            let mut pairs = style.pairs(scene, len, rng);
            for position in [position, len - 1] {
                pairs[position][rng.usize(..2)] = rng.choice(bad_indices(300)).unwrap();
            }
            println!("pair {position} of {len}, {style:?}, {layout:?}");
            check(scene, &pairs, layout, rng);
        }
    }
}

#[test]
fn every_index_is_bad_in_an_empty_table() {
    let (scene, rng) = (Recipe::default().scene(), &mut rng());
    for &layout in LAYOUTS {
        for len in [0, 1, 64, 513] {
            check(&scene, &vec![[0, 0]; len], layout, rng);
        }
    }
}
