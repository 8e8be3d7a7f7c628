//! A table in a long simulation: it must not grow, slow down, or spend long on an edit.

use pairsieve::{Filter, FilterTable, Rule, Shape};

use crate::allocator::measure;
use crate::boundaries::check_every_style;
use crate::cases::{keeps, table};
use crate::effort::{rng, scaled};
use crate::support::*;
use crate::tables::key_bits;

const SHAPES: usize = 1000;

fn key_bits_if_built_anew(scene: &Scene) -> Option<u32> {
    let shapes: Vec<_> = scene.shapes.iter().flatten().copied().collect();
    key_bits(&FilterTable::builder().shapes(&shapes).build().unwrap())
}

/// No category, group, world or body ever comes back, but few are alive at once.
fn newcomer(step: usize) -> Shape {
    let step = step as i64;
    let filter = Filter::new((step / 400) as u64, !(1 << (step % 2)), -1 - step / 8);
    let shape = Shape::new(filter).with_world((step / 500) << 33);
    shape.with_body(i64::MAX - step / 3)
}

#[test]
fn a_million_steps_leave_it_no_larger_and_no_slower() {
    let rng = &mut rng();
    let first: Vec<_> = (0..SHAPES).map(newcomer).collect();
    let mut scene = None;
    let mut held = measure(|| scene = Some(Scene::new(Default::default(), &first, &[]))).held;
    let (mut scene, mut early) = (scene.unwrap(), None);

    for round in 0..scaled(100) {
        let steps = SHAPES + round * 10_000..SHAPES + (round + 1) * 10_000;
        let usage = measure(|| {
            for step in steps {
                let oldest = step % SHAPES;
                if rng.bool() {
                    scene.apply(Edit::Remove(oldest));
                    scene.apply(Edit::Insert(newcomer(step)));
                } else {
                    scene.apply(Edit::SetShape(oldest, newcomer(step)));
                }
                scene.apply(Edit::Exclude(oldest, rng.usize(..SHAPES)));
            }
        });
        held += usage.held;
        let early = *early.get_or_insert(held);
        assert!(held < early * 3 / 2, "{early} bytes grew to {held}");
        assert_eq!(key_bits(&scene.table), key_bits_if_built_anew(&scene));
        scene.check_contents();
        check_every_style(&scene, 256, rng);
    }
    assert_eq!(scene.table.len(), SHAPES);
}

#[test]
fn keys_narrow_again_after_a_varied_spell() {
    let rng = &mut rng();
    let sized = |classes, groups| Recipe {
        shapes: SHAPES,
        ..Recipe::sized(classes, groups)
    };
    let mut scene = sized(3, 0).scene();
    let (calm, varied) = ((3, 0), (900, 0));
    for (classes, groups) in [
        (3, 300),
        calm,
        (200, 300),
        (3, 300),
        varied,
        (200, 300),
        varied,
        calm,
    ] {
        let shapes = sized(classes, groups).shapes(&scene.rule, rng);
        // One round brings the new shapes in, and the table has the next to notice.
        for (index, shape) in (0..SHAPES).zip(shapes).cycle().take(2 * SHAPES) {
            scene.apply(Edit::SetShape(index, shape));
        }
        let wanted = key_bits_if_built_anew(&scene);
        assert_eq!(
            key_bits(&scene.table),
            wanted,
            "{classes} classes, {groups} groups"
        );
        check_every_style(&scene, 256, rng);
    }
}

/// Both counts fit one byte, but only sixteen classes fit the registers.
#[test]
fn classes_are_renumbered_when_sixteen_are_left() {
    let filters = Vec::from_iter((0..17).map(|mask| Filter::new(1, mask, 0)));
    let mut table = FilterTable::from_filters(&filters).unwrap();
    table.set(0, filters[1]).unwrap();
    assert!(
        format!("{table:?}").contains("8-bit, 16 classes"),
        "{table:?}"
    );
}

#[test]
fn a_recycled_class_number_keeps_no_verdict() {
    let mut table = table(Rule::default(), &[(1, 2, 0), (2, 1, 0)]);
    keeps(&table, &[[0, 1]]);
    table.set(1, Filter::new(4, 1, 0)).unwrap();
    keeps(&table, &[]);
}

#[test]
fn edits_among_the_same_filters_never_rebuild() {
    for (classes, groups) in [(3, 0), (16, 7), (17, 0), (200, 300)] {
        let mut table = Recipe::sized(classes, groups).scene().table;
        let last = table.len() - 1;
        let filters = [0, last].map(|index| table.get(index).unwrap());
        let usage = measure(|| {
            for _ in 0..table.len() {
                filters
                    .into_iter()
                    .for_each(|filter| table.set(last, filter).unwrap());
            }
        });
        assert!(usage.taken < table.len(), "{classes}, {groups}: {usage:?}");
    }
}

/// Rebuilding the keys allocates for every shape, so the bytes taken count rebuilds without a clock.
#[test]
fn wavering_on_a_threshold_does_not_rebuild_at_every_edit() {
    const LARGE: usize = 20_000;
    let thresholds = [
        (16, 0),
        (256, 0),
        (400, 0),
        (4, 31),
        (16, 7),
        (16, 2047),
        (256, 127),
    ];
    for (classes, groups) in thresholds {
        let recipe = Recipe {
            shapes: LARGE,
            ..Recipe::sized(classes, groups)
        };
        let mut table = recipe.scene().table;
        let usual = table.get(LARGE - 1).unwrap();
        let new_class = Filter::new(0x5555, 0x3333, 0);
        let new_group = Filter {
            group: 123_456_789,
            ..usual
        };
        let edits = [new_class, usual, new_group, usual].into_iter().cycle();
        let usage = measure(|| {
            edits
                .take(LARGE)
                .for_each(|filter| table.set(LARGE - 1, filter).unwrap());
        });
        assert!(usage.taken < 500 * LARGE, "{classes}, {groups}: {usage:?}");
    }
}
