//! Named layers, and the masks made from them.

use pairsieve::{Engine, Error, Filter, FilterTable, Layers, Mode, Rule, Shape, oracle};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// `count` layers, in which `a` lists each `b` up to itself that `collide(a, b)` holds for.
fn layers_where(count: usize, collide: impl Fn(usize, usize) -> bool) -> Layers {
    let names: Vec<String> = (0..count).map(|layer| format!("layer{layer}")).collect();
    let list = |a| Vec::from_iter((0..=a).filter(|&b| collide(a, b)).map(|b| &names[b]));
    Layers::new((0..count).map(|a| (&names[a], list(a)))).unwrap()
}

/// The layers' filters, after checking that the engine takes them and that they give the matrix.
fn exact_filters(layers: &Layers, rule: impl Into<Rule>) -> Result<Vec<Filter>, Error> {
    let rule = rule.into();
    let filters = layers.filters(&rule)?;
    for (a, &first) in (0..).zip(&filters) {
        assert_eq!(rule.narrow(first), Ok(first));
        for (b, &second) in (0..).zip(&filters) {
            for mode in [Mode::And, Mode::Or] {
                let [first, second] =
                    [first, second].map(|filter| Shape::new(filter).with_mode(mode));
                let verdict = oracle::judge(&rule, &first, &second, false);
                assert_eq!(
                    verdict.keep,
                    layers.matrix().collides(a, b),
                    "{a} and {b}, {rule}"
                );
            }
        }
    }
    Ok(filters)
}

fn bits_used(filters: &[Filter]) -> u32 {
    let used = filters
        .iter()
        .fold(0, |used, filter| used | filter.category);
    used.count_ones()
}

fn engines_with_masks() -> impl Iterator<Item = Engine> {
    Engine::ALL
        .iter()
        .copied()
        .filter(|engine| ![Engine::Newton, Engine::IsaacGym].contains(engine))
}

#[test]
fn matrix_to_masks() {
    let layers = Layers::new([("a", vec!["b"]), ("b", vec![]), ("c", vec![])]).unwrap();
    let expected = [
        Filter::new(1, 2, 0),
        Filter::new(2, 1, 0),
        Filter::new(4, 0, 0),
    ];
    for engine in engines_with_masks() {
        assert_eq!(exact_filters(&layers, engine).unwrap(), expected);
    }
}

#[test]
fn layers_keep_a_bit_each_while_they_fit() {
    let filters = exact_filters(&layers_where(64, |_, _| true), Rule::default()).unwrap();
    assert!((0..64).all(|layer| filters[layer] == Filter::new(1 << layer, !0, 0)));
}

#[test]
fn forty_layers_of_eleven_kinds_fit_sixteen_bits() {
    let layers = layers_where(40, |a, b| (a % 11 + b % 11) % 11 < 4);
    let filters = exact_filters(&layers, Engine::Box2d2).unwrap();
    assert!((0..40).all(|layer| filters[layer].category == 1 << (layer % 11)));
}

#[test]
fn layers_that_differ_only_towards_themselves_are_not_alike() {
    let layers = layers_where(20, |a, b| a != b || a % 5 != 0);
    assert_eq!(
        bits_used(&exact_filters(&layers, Engine::Box2d2).unwrap()),
        5
    );
}

#[test]
fn layers_that_hit_nothing_get_a_bit_only_if_one_is_left() {
    let full = layers_where(20, |a, b| a == b && a < 16);
    assert_eq!(
        exact_filters(&full, Engine::Box2d2).unwrap()[19],
        Filter::new(0, 0, 0)
    );

    let roomy = layers_where(41, |a, b| a != b && a < 40);
    let inert = exact_filters(&roomy, Engine::Box2d2).unwrap()[40];
    assert_eq!((inert.category.count_ones(), inert.mask), (1, 0));
}

#[test]
fn more_kinds_than_bits_can_still_fit() {
    let teams = layers_where(100, |a, b| a != b);
    let unions = layers_where(256, |a, b| a & b != 0);
    for engine in engines_with_masks() {
        exact_filters(&teams, engine).unwrap();
        assert!(bits_used(&exact_filters(&unions, engine).unwrap()) <= 9);
    }
}

#[test]
fn or_engines_halve_the_bits_but_godot_keeps_its_masks_mutual() {
    let couples = layers_where(60, |a, b| a == b ^ 1);
    assert!(exact_filters(&couples, Engine::MuJoCo).is_ok());
    for engine in [Engine::Godot, Engine::Rapier, Engine::Bullet] {
        assert!(matches!(
            couples.filters(&engine.into()),
            Err(Error::OutOfBits { .. })
        ));
    }
}

#[test]
fn running_out_of_bits_says_how_many_it_takes() {
    // No two of these kinds can share a bit, so 20 is the true minimum.
    let layers = layers_where(45, |a, b| a % 20 == b % 20);
    let error = layers.filters(&Engine::Box2d2.into()).unwrap_err();
    assert!(matches!(
        error,
        Error::OutOfBits {
            needed: 20,
            available: 16,
            ..
        }
    ));
    assert!(error.to_string().contains("20 bits"), "{error}");
    assert_eq!(
        bits_used(&exact_filters(&layers, Engine::Matter).unwrap()),
        20
    );
}

#[test]
fn the_most_layers_work_and_one_more_is_refused() {
    let few_kinds = layers_where(4096, |a, b| {
        [a % 11, b % 11] == [0, 3] || [a % 11, b % 11] == [3, 0]
    });
    assert_eq!(
        bits_used(&few_kinds.filters(&Engine::Box2d2.into()).unwrap()),
        3
    );
    let all_distinct = layers_where(4096, |a, b| a == b).filters(&Rule::default());
    assert!(matches!(
        all_distinct,
        Err(Error::OutOfBits { needed: 4096, .. })
    ));
    let too_many = Layers::new((0..4097).map(|layer| (layer.to_string(), [""; 0])));
    assert!(matches!(too_many, Err(Error::TooMany { limit: 4096, .. })));
}

#[test]
fn newton_has_no_bits() {
    let error = layers_where(2, |_, _| true).filters(&Engine::Newton.into());
    assert!(matches!(error, Err(Error::Conflict { .. })));
}

#[test]
fn the_matrix_filters_a_table_and_does_not_stand_in_for_masks() {
    let layers = layers_where(3, |a, b| (a, b) == (2, 0));
    let rule = Rule::default()
        .with_layer_matrix(layers.matrix().clone())
        .unwrap();
    let other = layers_where(2, |_, _| true);
    assert_eq!(other.filters(&rule), other.filters(&Rule::default()));

    let table = FilterTable::builder()
        .rule(rule)
        .layers(&[0, 1, 2])
        .build()
        .unwrap();
    let keeps = |a, b| oracle::judge_pair(&table, a, b).unwrap().keep;
    assert!(keeps(0, 2) && !keeps(0, 1));
}

#[test]
fn an_unknown_name_gets_a_suggestion() {
    let error = Layers::new([("terrain", vec![]), ("tank", vec!["terain"])]).unwrap_err();
    let message = r#"layer "tank" lists the unknown layer "terain"; did you mean "terrain"?"#;
    assert_eq!(error.to_string(), message);

    let layers = Layers::new(["terrain", "tank", "ui"].map(|name| (name, [""; 0]))).unwrap();
    let suggestion = |name| match layers.index_of(name) {
        Err(Error::UnknownLayer { suggestion, .. }) => suggestion,
        other => panic!("{other:?}"),
    };
    assert_eq!(layers.index_of("tank"), Ok(1));
    for near in ["TANK", "tnak", "tanks", " tank"] {
        assert_eq!(suggestion(near).as_deref(), Some("tank"));
    }
    assert_eq!(suggestion("water"), None);
}

#[test]
fn a_name_declared_twice_is_an_error() {
    let error = Layers::new([("tank", [""; 0]), ("tank", [])]).unwrap_err();
    assert!(matches!(error, Error::DuplicateLayer { name, .. } if name == "tank"));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 96, rng_seed: RngSeed::Fixed(6), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn masks_are_exact_or_the_count_is_enough(
        kinds in 1..60_usize,
        extra in 0..30_usize,
        density in any::<u8>(),
        dice in prop::collection::vec(any::<u8>(), 60 * 60),
    ) {
        let layers = layers_where(kinds + extra, |a, b| {
            let (a, b) = (a % kinds, b % kinds);
            dice[a.max(b) * 60 + a.min(b)] < density
        });
        for engine in engines_with_masks() {
            match exact_filters(&layers, engine) {
                Err(Error::OutOfBits { needed, available, .. }) => {
                    prop_assert!(available < needed && needed <= kinds);
                    if engine == Engine::Box2d2 && needed <= 32 {
                        prop_assert!(layers.filters(&Engine::Matter.into()).is_ok());
                    }
                }
                result => prop_assert!(result.is_ok()),
            }
        }
    }
}
