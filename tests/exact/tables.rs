//! The ways to build a table, and the keys that it ends up with.

use std::collections::{BTreeSet, HashSet};

use pairsieve::{Engine, Filter, FilterTable, LayerMatrix, Mode, Rule, Shape};
use proptest::prelude::*;

use crate::boundaries::{check_every_style, one_of_each_key};
use crate::effort::{cases, rng};
use crate::properties::recipes;
use crate::support::*;

/// The width of a table's keys, or `None` if it holds whole records. Only `Debug` tells.
pub fn key_bits(table: &FilterTable) -> Option<u32> {
    let text = format!("{table:?}");
    let (_, keys) = text.split_once("keys: ").expect(&text);
    let bits = || keys.split_once("-bit").expect(&text).0.parse().unwrap();
    (!keys.starts_with("records")).then(bits)
}

#[test]
fn the_sweeps_reach_every_kind_of_key() {
    let scenes = one_of_each_key(2000);
    let reached: BTreeSet<_> = scenes.iter().map(|scene| key_bits(&scene.table)).collect();
    assert_eq!(reached, [None, Some(8), Some(16), Some(32)].into());
}

#[test]
fn the_sweeps_have_the_classes_and_groups_that_they_name() {
    for classes in [1, 2, 3, 16, 17, 257] {
        for groups in [0, 1, 2, 15, 256] {
            let scene = Recipe::sized(classes, groups).scene();
            let filters = scene.shapes.iter().flatten().map(|shape| shape.filter);
            let class = |filter: Filter| (filter.category, filter.mask);
            let found_classes: HashSet<_> = filters.clone().map(class).collect();
            let found_groups: HashSet<_> = filters.map(|f| f.group).filter(|&g| g != 0).collect();
            assert_eq!((found_classes.len(), found_groups.len()), (classes, groups));
        }
    }
}

#[test]
fn keys_are_no_wider_than_the_scene_needs() {
    for (classes, groups, bits) in [(4, 0, 8), (8, 15, 8), (12, 1000, 16), (200, 100, 16)] {
        let found = key_bits(&Recipe::sized(classes, groups).scene().table);
        assert!(
            found.is_some_and(|found| found <= bits),
            "{classes}, {groups}: {found:?}"
        );
    }
}

#[test]
fn fields_that_the_rule_does_not_read_make_no_classes() {
    let mut matrix = LayerMatrix::new(1).unwrap();
    matrix.set(0, 0, true).unwrap();
    let layered = Rule::default().with_layer_matrix(matrix).unwrap();
    let (masks, modes) = ([1, 2, 3], [Mode::And, Mode::Or, Mode::And]);
    for builder in [
        FilterTable::builder().rule(Engine::Newton).masks(&masks),
        FilterTable::builder().rule(layered).masks(&masks),
        FilterTable::builder().modes(&modes),
    ] {
        let table = format!("{:?}", builder.build().unwrap());
        assert!(table.contains(" 1 classes"), "{table}");
    }
}

fn column<T>(shapes: &[Shape], field: fn(&Shape) -> T) -> Vec<T> {
    shapes.iter().map(field).collect()
}

proptest! {
    #![proptest_config(cases(100))]

    #[test]
    fn columns_and_inserts_give_the_same_table_as_shapes(recipe in recipes()) {
        let mut scene = Recipe { shapes: recipe.shapes % 700, ..recipe }.scene();
        let shapes: Vec<Shape> = scene.shapes.iter().flatten().copied().collect();
        let exclusions: Vec<_> = scene.table.exclusions().collect();
        let forced: Vec<_> = scene.table.forced_pairs().collect();
        let body_exclusions: Vec<_> = scene.table.body_exclusions().collect();
        let forced_bodies: Vec<_> = scene.table.forced_bodies().collect();

        let from_columns = FilterTable::builder()
            .rule(scene.rule.clone())
            // Each column overrides its field of these.
            .shapes(&vec![Shape::default().with_body(1).with_static(true); shapes.len()])
            .categories(&column(&shapes, |shape| shape.filter.category))
            .masks(&column(&shapes, |shape| shape.filter.mask))
            .groups(&column(&shapes, |shape| shape.filter.group))
            .worlds(&column(&shapes, |shape| shape.world))
            .bodies(&column(&shapes, |shape| shape.body))
            .statics(&column(&shapes, |shape| shape.is_static))
            .modes(&column(&shapes, |shape| shape.mode))
            .layers(&column(&shapes, |shape| shape.layer))
            .exclusions(&exclusions)
            .forced_pairs(&forced)
            .body_exclusions(&body_exclusions)
            .forced_bodies(&forced_bodies)
            .build();
        let mut grown = FilterTable::new(scene.rule.clone());
        assert!(grown.is_empty());
        for (index, &shape) in shapes.iter().enumerate() {
            assert_eq!(grown.insert(shape), Ok(index));
        }
        for &[a, b] in &exclusions {
            assert_eq!(grown.exclude(b as usize, a as usize), Ok(true));
        }
        for &[a, b] in &forced {
            assert_eq!(grown.force(b as usize, a as usize), Ok(true));
        }
        for &[a, b] in &body_exclusions {
            assert_eq!(grown.exclude_bodies(b, a), Ok(true));
        }
        for &[a, b] in &forced_bodies {
            assert_eq!(grown.force_bodies(b, a), Ok(true));
        }

        scene.check_contents();
        for table in [from_columns.unwrap(), grown] {
            scene.table = table;
            scene.check_contents();
            check_every_style(&scene, 128, &mut rng());
        }
    }
}

#[test]
fn filters_and_three_columns_give_the_same_table() {
    let mut scene = Recipe::sized(20, 30).scene();
    let shapes: Vec<Shape> = scene.shapes.iter().flatten().copied().collect();
    let from_filters = FilterTable::from_filters(&column(&shapes, |shape| shape.filter));
    let from_columns = FilterTable::from_columns(
        &column(&shapes, |shape| shape.filter.category),
        &column(&shapes, |shape| shape.filter.mask),
        &column(&shapes, |shape| shape.filter.group),
    );
    for table in [from_filters, from_columns] {
        scene.table = table.unwrap();
        scene.check_contents();
        check_every_style(&scene, 128, &mut rng());
    }
}

/// An option may have no storage until the first shape uses it, and none again after the last.
#[test]
fn an_option_that_comes_and_goes() {
    let rng = &mut rng();
    for mut scene in one_of_each_key(600).into_iter().take(6) {
        let options: [fn(Shape) -> Shape; 3] = [
            |shape| shape.with_world(shape.filter.mask as i64),
            |shape| shape.with_body(1 << 40),
            |shape| shape.with_static(true),
        ];
        for option in options {
            let plain = [0, 1, 599].map(|index| (index, scene.shapes[index].unwrap()));
            for (index, shape) in plain
                .map(|(at, shape)| (at, option(shape)))
                .into_iter()
                .chain(plain)
            {
                scene.apply(Edit::SetShape(index, shape));
                scene.apply(Edit::Insert(Shape::default()));
                let shapes = scene.len() as i64;
                let pairs: Vec<_> = (0..shapes).map(|other| [index as i64, other]).collect();
                crate::properties::check(&scene, &pairs, LAYOUTS[0], rng);
            }
        }
    }
}

#[test]
fn a_shape_gains_and_loses_many_exclusions() {
    let (mut scene, rng) = (
        Recipe {
            shapes: 300,
            ..Recipe::default()
        }
        .scene(),
        &mut rng(),
    );
    (0..300).for_each(|index| scene.apply(Edit::Set(index, Filter::DEFAULT)));
    let pairs: Vec<_> = (0..300)
        .flat_map(|other| [[150, other], [other, 150]])
        .collect();
    let mut partners: Vec<usize> = (0..300).step_by(2).collect();
    for edit in [Edit::Exclude, Edit::Unexclude, Edit::Exclude, |_, b| {
        Edit::Remove(b)
    }] {
        rng.shuffle(&mut partners);
        for &partner in &partners {
            scene.apply(edit(150, partner));
            crate::properties::check(&scene, &pairs, LAYOUTS[0], rng);
        }
        scene.check_contents();
    }
    // Shapes in reused slots inherit no exclusion.
    partners
        .iter()
        .for_each(|_| scene.apply(Edit::Insert(Shape::default())));
    assert_eq!(
        pairsieve::Sieve::serial().count(&scene.table, &pairs),
        Ok(600)
    );
}
