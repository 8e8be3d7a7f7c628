//! Each engine's widths and defaults, and the parts of the rule that no engine's file covers.

use pairsieve::oracle::{Line, judge};
use pairsieve::{
    Engine, Error, Filter, FilterTable, GroupTest, LayerMatrix, MaskTest, Rule, Shape,
};

use crate::cases::{ALL, keeps, table};
use crate::formats::{force, formats};

#[test]
fn presets() {
    use GroupTest::{Chipmunk, Newton, None, Signed};
    use MaskTest::{And, ByMode, Disjoint, Ignored, Or};
    const LOW: u64 = 0xffff_ffff;
    let presets = [
        ("matter", And, 32, Signed, 64, (1, LOW, 0)),
        ("planck", And, 32, Signed, 64, (1, 0xffff, 0)),
        ("box2d2", And, 16, Signed, 16, (1, 0xffff, 0)),
        ("box2d3", And, 64, Signed, 32, (1, ALL, 0)),
        ("chipmunk", And, 32, Chipmunk, 64, (LOW, LOW, 0)),
        ("bullet", And, 32, None, 0, (1, LOW, 0)),
        ("pybullet", Or, 32, None, 0, (1, LOW, 0)),
        ("rapier", ByMode, 32, None, 0, (LOW, LOW, 0)),
        ("avian", And, 32, None, 0, (1, LOW, 0)),
        ("ode", Or, 64, None, 0, (ALL, ALL, 0)),
        ("mujoco", Or, 32, None, 0, (1, 1, 0)),
        ("godot", Or, 32, None, 0, (1, 1, 0)),
        ("unity", And, 32, Signed, 32, (LOW, LOW, 0)),
        ("newton", Ignored, 64, Newton, 32, (1, ALL, 1)),
        ("p2", And, 32, None, 0, (1, 1, 0)),
        ("arcade", And, 32, None, 0, (1, 1, 0)),
        ("jolt", And, 16, None, 0, (1, 0xffff, 0)),
        ("chrono", And, 15, None, 0, (1, 0x7fff, 0)),
        ("isaacgym", Disjoint, 32, None, 0, (1, 0, 0)),
    ];
    assert_eq!(presets.len(), Engine::ALL.len());
    for (name, masks, bits, groups, group_bits, (category, mask, group)) in presets {
        let engine: Engine = name.to_uppercase().parse().unwrap();
        let rule = Rule::from(engine);
        assert_eq!(engine.to_string(), name);
        assert_eq!(rule.engine(), Some(engine));
        assert_eq!((rule.mask_test(), rule.bits()), (masks, bits), "{name}");
        assert_eq!(
            (rule.group_test(), rule.group_bits()),
            (groups, group_bits),
            "{name}"
        );

        let default = Filter::new(category, mask, group);
        let bare = FilterTable::builder().rule(engine).worlds(&[0]).build();
        assert_eq!(bare.unwrap().get(0), Some(default), "{name}");
    }
    let rule = Rule::default();
    assert_eq!(
        (rule.engine(), rule.bits(), rule.group_bits()),
        (Option::None, 64, 64)
    );
    assert_eq!(rule.default_filter(), Filter::default());
}

#[track_caller]
fn refuses(rule: &Rule, filter: Filter, named: &str, given: i128) {
    let result = rule.narrow(filter);
    let is_named = |field, value| (field, value) == (named, given);
    assert!(
        matches!(result, Err(Error::OutOfRange { field, value, .. }) if is_named(field, value)),
        "{rule}: {result:?}"
    );
}

#[test]
fn bit_fields_are_narrowed_but_never_cut() {
    for rule in Engine::ALL.iter().map(|&engine| Rule::from(engine)) {
        let (all, top) = (ALL >> (64 - rule.bits()), 1 << (rule.bits() - 1));
        let negative_top = !all | top;
        for (given, held) in [(0, 0), (all, all), (ALL, all), (negative_top, top)] {
            if rule.engine() == Some(Engine::IsaacGym) && held == all {
                refuses(&rule, Filter::new(1, given, 0), "mask", given.into());
                continue;
            }
            let narrowed = rule.narrow(Filter::new(given, given, 0));
            assert_eq!(narrowed, Ok(Filter::new(held, held, 0)), "{rule}");
        }
        let all_but_top = rule.narrow(Filter::new(1, !top, 0));
        assert_eq!(all_but_top, Ok(Filter::new(1, all ^ top, 0)));

        for bit in rule.bits()..64 {
            for value in [1 << bit, !(1 << bit)] {
                refuses(&rule, Filter::new(value, 0, 0), "category", value.into());
                refuses(&rule, Filter::new(0, value, 0), "mask", value.into());
            }
            refuses(&rule, Filter::new(!top, 0, 0), "category", (!top).into());
        }
    }
}

#[test]
fn groups_must_fit_the_engines_type() {
    for rule in Engine::ALL.iter().map(|&engine| Rule::from(engine)) {
        let (lowest, highest): (i128, i128) = match rule.group_bits() {
            0 => (0, 0),
            bits => (-1 << (bits - 1), (1 << (bits - 1)) - 1),
        };
        for group in [lowest, highest].map(|group| Filter::new(1, 1, group as i64)) {
            assert_eq!(rule.narrow(group), Ok(group), "{rule}");
        }
        for group in [lowest - 1, highest + 1]
            .into_iter()
            .flat_map(i64::try_from)
        {
            refuses(&rule, Filter::new(1, 1, group), "group", group.into());
        }
    }
}

#[test]
fn a_refusal_says_what_would_fit() {
    let message = |engine, filter| Rule::from(engine).narrow(filter).unwrap_err().to_string();
    for (engine, filter, wanted) in [
        (
            Engine::Box2d2,
            Filter::new(1 << 16, 1, 0),
            "box2d2 has 16 bits, numbered 0 to 15",
        ),
        (Engine::Box2d2, Filter::new(1, 1, 32768), "-32768 to 32767"),
        (Engine::Bullet, Filter::new(1, 1, 1), "has no groups"),
        (Engine::IsaacGym, Filter::new(1, 1, 1), "acts as a world"),
    ] {
        assert!(message(engine, filter).contains(wanted), "{wanted}");
    }
}

#[test]
fn newton_decides_by_groups_alone() {
    let scene = table(
        Engine::Newton,
        &[0, 1, 1, 2, -1, -1, -2].map(|group| (0, 0, group)),
    );
    let with_negatives = |a| [[a, 4], [a, 5], [a, 6]];
    let wanted = [
        &[[1, 2]][..],
        &with_negatives(1),
        &with_negatives(2),
        &with_negatives(3),
        &[[4, 6], [5, 6]],
    ];
    keeps(&scene, &wanted.concat());
    keeps(&table(Engine::Newton, &[(1, ALL, 0); 2]), &[]);
}

#[test]
fn in_isaac_gym_a_shared_bit_drops() {
    let builder = FilterTable::builder().rule(Engine::IsaacGym);
    let builder = builder.masks(&[0, 1, 3, 2, 0]).worlds(&[-1, 0, 0, 0, 1]);
    let mut scene = builder.build().unwrap();
    keeps(&scene, &[[0, 1], [0, 2], [0, 3], [0, 4], [1, 3]]);
    scene.remove(0).unwrap();
    keeps(&scene, &[[1, 3]]);
    for format in formats() {
        force(&mut scene, format);
        keeps(&scene, &[[1, 3]]);
    }
}

#[test]
fn excluded_bodies_part_all_of_their_shapes_now_and_later() {
    for far in [9, 126, i64::MIN] {
        let (bodies, excluded) = ([7, 7, far, 8, -1], [[far, 7]]);
        let builder = FilterTable::builder().bodies(&bodies);
        let mut table = builder.body_exclusions(&excluded).build().unwrap();
        let rest = [[0, 3], [0, 4], [1, 3], [1, 4], [2, 3], [2, 4], [3, 4]];
        keeps(&table, &rest);
        assert!(table.are_bodies_excluded(7, far) && !table.is_excluded(0, 2));
        table.set_shape(4, Shape::default().with_body(far)).unwrap();
        keeps(&table, &[[0, 3], [1, 3], [2, 3], [3, 4]]);
        assert!(table.exclude_bodies(7, Shape::NO_BODY).is_err());
    }
}

#[test]
fn a_forced_pair_overrides_every_line_but_the_worlds() {
    let builder = FilterTable::builder()
        .masks(&[0; 6])
        .groups(&[-1; 6])
        .statics(&[true; 6])
        .worlds(&[0, 0, 0, 1, 1, 1])
        .bodies(&[1, 1, 2, 1, 1, 2])
        .exclusions(&[[0, 1]])
        .body_exclusions(&[[1, 2]])
        .forced_pairs(&[[1, 0], [0, 3]]);
    let mut table = builder.build().unwrap();
    keeps(&table, &[[0, 1]]);
    table.force_bodies(2, 1).unwrap();
    keeps(&table, &[[0, 1], [0, 2], [1, 2], [3, 5], [4, 5]]);
    table.force(0, 2).unwrap();
    keeps(&table, &[[0, 1], [0, 2], [1, 2], [3, 5], [4, 5]]);
    table.remove(0).unwrap();
    assert_eq!(table.insert(Filter::new(1, 0, 0)), Ok(0));
    keeps(&table, &[[1, 2], [3, 5], [4, 5]]);
}

#[test]
fn the_first_line_that_applies_decides() {
    let mut a = Shape::new(Filter::new(1, 0, -1))
        .with_world(0)
        .with_body(0)
        .with_static(true);
    let b = a.with_world(1);
    let line = |a: Shape, excluded| {
        let verdict = judge(&Rule::default(), &a, &b, excluded);
        assert!(!verdict.keep);
        verdict.line
    };
    assert_eq!(line(a, true), Line::World);
    a.world = Shape::EVERY_WORLD;
    assert_eq!(line(a, true), Line::Body);
    a.body = Shape::NO_BODY;
    assert_eq!(line(a, true), Line::Static);
    a.is_static = false;
    assert_eq!(line(a, true), Line::Excluded);
    assert_eq!(line(a, false), Line::Group);
    a.filter.group = 0;
    assert_eq!(line(a, false), Line::Masks);
}

#[test]
fn a_positive_group_overrides_none_of_the_lines_before_it() {
    let builder = FilterTable::builder()
        .groups(&[5; 5])
        .statics(&[true, true, false, false, false])
        .worlds(&[-1, -1, -1, i64::MIN, i64::MAX])
        .bodies(&[i64::MIN, -1, i64::MIN, -1, -1])
        .exclusions(&[[4, 1]]);
    let wanted = [[0, 3], [0, 4], [1, 2], [1, 3], [2, 3], [2, 4]];
    keeps(&builder.build().unwrap(), &wanted);
}

#[test]
fn a_layer_matrix_replaces_the_masks_but_not_the_groups() {
    let mut matrix = LayerMatrix::new(4096).unwrap();
    matrix.set(4095, 0, true).unwrap();
    let builder = FilterTable::builder()
        .rule(Rule::default().with_layer_matrix(matrix).unwrap())
        .layers(&[0, 4095, 4095, 7, 7])
        .groups(&[-1, 0, -1, 2, 2])
        .masks(&[0; 5]);
    let table = builder.build().unwrap();
    keeps(&table, &[[0, 1], [3, 4]]);
    assert!(table.rule().to_string().contains("layer matrix"));
}

#[test]
fn a_matrix_entry_is_symmetric_and_disturbs_no_other() {
    assert!(LayerMatrix::new(0).unwrap().is_empty());
    let mut matrix = LayerMatrix::new(5).unwrap();
    assert_eq!((matrix.len(), matrix.is_empty()), (5, false));
    assert!(format!("{matrix:?}").contains("layers: 5"));

    let mut wanted = [[false; 6]; 6];
    let rng = &mut crate::effort::rng();
    for _ in 0..300 {
        let (a, b, collides) = (rng.usize(..5), rng.usize(..5), rng.bool());
        matrix.set(a as u32, b as u32, collides).unwrap();
        (wanted[a][b], wanted[b][a]) = (collides, collides);
        let row = |a: usize| std::array::from_fn(|b| matrix.collides(a as u32, b as u32));
        assert_eq!(std::array::from_fn(row), wanted);
    }
}

/// Its masks are 0, but those are not read. 300 layers are too many for classes.
#[test]
fn a_removed_shape_collides_with_nothing_under_a_layer_matrix() {
    for len in [4, 300] {
        let mut matrix = LayerMatrix::new(len).unwrap();
        matrix.set(0, 0, true).unwrap();
        matrix.set(0, 3, true).unwrap();
        let rule = Rule::default().with_layer_matrix(matrix).unwrap();
        let layers = Vec::from_iter(0..len as u32);
        let mut table = FilterTable::builder()
            .rule(rule)
            .layers(&layers)
            .build()
            .unwrap();
        table.remove(1).unwrap();
        table.remove(2).unwrap();
        keeps(&table, &[[0, 3]]);
    }
}
