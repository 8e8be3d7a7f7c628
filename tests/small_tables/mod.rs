//! Tables small enough to try every pair of, for the tests of `explain` and `check`.

use pairsieve::{Engine, Filter, FilterTable, LayerMatrix, Mode, Rule, Shape};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

pub const ALL: u64 = u64::MAX;

pub fn table(rule: impl Into<Rule>, filters: &[(u64, u64, i64)]) -> FilterTable {
    let filter = |&(category, mask, group)| Filter::new(category, mask, group);
    let filters: Vec<Filter> = filters.iter().map(filter).collect();
    FilterTable::builder()
        .rule(rule)
        .filters(&filters)
        .build()
        .unwrap()
}

pub fn config() -> ProptestConfig {
    ProptestConfig {
        cases: 3000,
        rng_seed: RngSeed::Fixed(6),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

/// Any rule, and values so few that every line of it gets to decide.
pub fn any_table() -> impl Strategy<Value = FilterTable> {
    let shapes = prop::collection::vec(any_shape(), 1..7);
    (any_rule(), shapes, [0..12_usize, 0..6, 0..6]).prop_map(|(rule, shapes, [removed, a, b])| {
        let mut table = FilterTable::new(rule.clone());
        for mut shape in shapes {
            shape.filter.group *= i64::from(rule.group_bits() > 0);
            if rule.engine() == Some(Engine::IsaacGym) {
                // It refuses a filter of all ones.
                shape.filter.mask &= 0xffff;
            }
            table.insert(shape).unwrap();
        }
        if a.max(b) < table.len() {
            table.exclude(a, b).unwrap();
        }
        if removed < table.len() {
            table.remove(removed).unwrap();
        }
        table
    })
}

fn any_rule() -> impl Strategy<Value = Rule> {
    let engine = prop::option::weighted(0.9, select(Engine::ALL));
    let collisions = prop::option::weighted(0.2, prop::collection::vec([0..3_u32, 0..3], 0..5));
    (engine, collisions).prop_map(|(engine, collisions)| {
        let rule = engine.map(Rule::from).unwrap_or_default();
        let Some(collisions) =
            collisions.filter(|_| !matches!(engine, Some(Engine::Newton | Engine::IsaacGym)))
        else {
            return rule;
        };
        let mut matrix = LayerMatrix::new(3).unwrap();
        for [a, b] in collisions {
            matrix.set(a, b, true).unwrap();
        }
        rule.with_layer_matrix(matrix).unwrap()
    })
}

fn any_shape() -> impl Strategy<Value = Shape> {
    let field = || select(&[0, 1, 2, 3, 4, 5, 6, 0x16, 1 << 14, !1, ALL][..]);
    let id = || select(&[-1, -1, -1, 0, 1][..]);
    let mode = select(&[Mode::And, Mode::Or][..]);
    let extras = (id(), id(), prop::bool::weighted(0.2), mode, 0..3_u32);
    (field(), field(), -2..=2_i64, extras).prop_map(
        |(category, mask, group, (world, body, is_static, mode, layer))| {
            let shape = Shape::new(Filter::new(category, mask, group));
            let shape = shape
                .with_world(world)
                .with_body(body)
                .with_static(is_static);
            shape.with_mode(mode).with_layer(layer)
        },
    )
}
