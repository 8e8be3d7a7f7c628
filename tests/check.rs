//! `check`: what it finds, and what it leaves alone.

mod small_tables;

use pairsieve::Problem::*;
use pairsieve::Severity::{Note, Warning};
use pairsieve::{
    Engine, Filter, FilterTable, Finding, Layers, Mode, Names, Problem, Rule, Severity, Shape,
    check, oracle,
};
use proptest::prelude::*;
use small_tables::{ALL, table};

type Filters<'a> = &'a [(u64, u64, i64)];

fn findings(rule: impl Into<Rule>, filters: Filters) -> Vec<Finding> {
    check(&table(rule, filters), Names::default())
}

#[track_caller]
fn expect(
    rule: impl Into<Rule>,
    filters: Filters,
    expected: (Problem, Severity),
    shapes: &[usize],
) -> Finding {
    let findings = findings(rule, filters);
    let found = findings
        .iter()
        .find(|finding| (finding.problem(), finding.severity()) == expected);
    let found = found.unwrap_or_else(|| panic!("no {expected:?} in {findings:#?}"));
    assert_eq!(found.shapes(), shapes, "{found}");
    found.clone()
}

#[track_caller]
fn expect_no_warning(rule: impl Into<Rule>, filters: Filters) {
    let findings = findings(rule, filters);
    assert!(
        findings.iter().all(|finding| finding.severity() == Note),
        "{findings:#?}"
    );
}

fn plain() -> Rule {
    Rule::default()
}

/// Shapes of these categories that accept everything.
fn of_categories(categories: &[u64]) -> Vec<(u64, u64, i64)> {
    categories
        .iter()
        .map(|&category| (category, ALL, 0))
        .collect()
}

#[test]
fn category_ran_out() {
    let filters = of_categories(&[0, 1]);
    let found = expect(plain(), &filters, (ZeroCategory, Warning), &[0]);
    assert!(found.cause().contains("no mask can match"));
    let found = expect(Engine::Matter, &filters, (ZeroCategory, Warning), &[0]);
    assert!(found.cause().contains("nextCategory"));
    expect(Engine::MuJoCo, &filters, (ZeroCategory, Note), &[0]);
}

#[test]
fn decimal_typed_as_hex() {
    let filters = [(2, ALL, 0), (1, 0x0016, 0), (0x0016, ALL, 0)];
    assert!(
        oracle::judge_pair(&table(plain(), &filters), 0, 1)
            .unwrap()
            .keep
    );
    let found = expect(plain(), &filters, (DecimalAsHex, Warning), &[1, 2]);
    assert!(
        found
            .cause()
            .contains("of shape 2 has three bits and may mean 16"),
        "{found}"
    );
    expect(
        plain(),
        &[(1, 0x65535, 0), (1, ALL, 0)],
        (DecimalAsHex, Warning),
        &[0],
    );
    expect(
        plain(),
        &of_categories(&[2, 4, 16, 0x16]),
        (DecimalAsHex, Note),
        &[3],
    );
}

#[test]
fn layer_numbers_used_as_bits() {
    let filters = [(5, 7, 0), (6, 7, 0)];
    assert!(
        oracle::judge_pair(&table(plain(), &filters), 0, 1)
            .unwrap()
            .keep
    );
    let found = expect(plain(), &filters, (LayerNumbers, Warning), &[0, 1]);
    assert!(
        found.cause().contains("look like layer numbers") && found.fix().contains("0x20 for 5")
    );
    let found = expect(Engine::Godot, &filters, (LayerNumbers, Warning), &[0, 1]);
    assert!(found.fix().contains("0x10 for 5"));
    expect(
        plain(),
        &of_categories(&[1, 2, 3, 4, 5]),
        (LayerNumbers, Warning),
        &[2, 4],
    );
    expect(
        plain(),
        &of_categories(&[1, 2, 3]),
        (LayerNumbers, Note),
        &[2],
    );
}

#[test]
fn a_layer_number_past_the_engine_gets_the_valid_range() {
    let found = expect(
        Engine::Matter,
        &of_categories(&[35, 36]),
        (LayerNumbers, Warning),
        &[0, 1],
    );
    assert!(found.fix().contains("from 0 to 31"), "{found}");
}

#[test]
fn a_shape_that_hits_nothing_is_told_why() {
    let wall = (1, 0b1011, 0);
    for (shape, why) in [
        ((2, 0, 0), "its mask is 0"),
        ((2, 4, 0), "accepts no other shape's category"),
        ((4, 1, 0), "no other shape's mask accepts"),
    ] {
        let found = expect(plain(), &[wall, wall, shape], (HitsNothing, Warning), &[2]);
        assert!(found.cause().contains(why), "{found}");
    }
    let found = expect(
        plain(),
        &[(1, ALL, -1), (1, ALL, -1)],
        (HitsNothing, Warning),
        &[0, 1],
    );
    assert!(found.cause().contains("its group"));
}

#[test]
fn what_sound_scenes_have_is_a_note() {
    let wall = (1, ALL, 0);
    let filters = [wall, (2, ALL, 0), (4, 0b1001, 0), (16, 0, 7), (16, 0, 7)];
    expect_no_warning(plain(), &filters);
    expect(plain(), &filters, (OneWay, Note), &[2, 3, 4]);
    expect(plain(), &filters, (UnusedMaskBits, Note), &[2]);
    expect(plain(), &filters, (GroupOverridesMasks, Note), &[3, 4]);
}

#[test]
fn sound_scenes_raise_no_alarm() {
    assert_eq!(findings(plain(), &[]), []);
    assert_eq!(findings(plain(), &[(1, ALL, 0)]), []);
    assert_eq!(
        findings(plain(), &[(1, 0xffff, 3), (2, 0xfffd, 3), (4, !4, -1)]),
        []
    );
    // All but a category that no shape has at the moment.
    assert_eq!(
        findings(Engine::Box2d2, &[(1, 0xffff, 0), (2, 0xfff7, 0)]),
        []
    );
    for &engine in Engine::ALL {
        let Filter {
            category,
            mask,
            group,
        } = Rule::from(engine).default_filter();
        assert_eq!(
            findings(engine, &[(category, mask, group); 3]),
            [],
            "{engine}"
        );
    }
    for categories in [
        &[1, 2, 4, 8, 3, 6][..],
        &[1, 2, 4, 8, 16, 3, 5, 6, 7],
        &[3, 12, 48],
        &[1, !1, 1 << 63],
    ] {
        expect_no_warning(plain(), &of_categories(categories));
    }
    expect_no_warning(plain(), &[(1, 0x16, 0), (2, ALL, 0), (16, ALL, 0)]);
    expect_no_warning(
        Engine::MuJoCo,
        &[(1, 1, 0), (1, 0, 0), (0, 1, 0), (0, 0, 0)],
    );
}

#[test]
fn groups_mean_different_things() {
    expect(
        Engine::Chipmunk,
        &[(1, ALL, 4), (1, ALL, 4), (1, ALL, 5)],
        (GroupMeaning, Note),
        &[0, 1],
    );
    let filters = [(1, ALL, 1), (2, ALL, 1), (1, ALL, 0)];
    expect(Engine::Newton, &filters, (GroupMeaning, Warning), &[2]);
    expect(Engine::Newton, &filters, (IgnoredMasks, Note), &[1]);
}

#[test]
fn groups_that_do_not_travel() {
    let with_group = |group| [(1, ALL, 0), (1, ALL, group)];
    expect(plain(), &with_group(32768), (GroupRange, Note), &[1]);
    expect(Engine::Chipmunk, &with_group(-1), (GroupRange, Note), &[1]);
    expect(
        Engine::Chipmunk,
        &with_group(1 << 32),
        (GroupRange, Note),
        &[1],
    );
    expect(
        Engine::Matter,
        &with_group((1 << 53) + 1),
        (GroupRange, Warning),
        &[1],
    );
    assert_eq!(findings(Engine::Matter, &with_group(1 << 32)), []);
}

#[test]
fn box2d3_skips_category_zero_despite_its_group() {
    let filters = [(0, ALL, 2), (1, ALL, 2)];
    expect(
        Engine::Box2d3,
        &filters,
        (GroupWithoutCategory, Warning),
        &[0],
    );
    assert!(
        findings(Engine::Box2d2, &filters)
            .iter()
            .all(|f| f.problem() != GroupWithoutCategory)
    );
}

#[test]
fn plancks_default_mask_is_narrower_than_its_categories() {
    let filters = [(1, 0xffff, 0), (0x10000, ALL, 0), (2, ALL, 0)];
    expect(Engine::Planck, &filters, (NarrowMask, Warning), &[0]);
    expect(Engine::Matter, &filters, (NarrowMask, Note), &[0]);
}

#[test]
fn bit_31_has_two_spellings() {
    let negative = i64::from(i32::MIN) as u64;
    expect(
        plain(),
        &of_categories(&[1, negative]),
        (SignBit, Note),
        &[1],
    );
    expect(
        plain(),
        &[(1 << 40, 1 << 40, 0), (negative, ALL, 0)],
        (SignBit, Warning),
        &[1],
    );
    assert_eq!(findings(Engine::Matter, &of_categories(&[1, negative])), []);
    let found = expect(
        Engine::MuJoCo,
        &[(1, 1, 0), (1, ALL, 0)],
        (SignBit, Note),
        &[1],
    );
    assert!(found.cause().contains("4294967295") && found.fix().contains("-1"));
}

#[test]
fn engines_differ_in_their_defaults() {
    expect(
        Engine::Unity,
        &[(ALL, ALL, 0), (2, 4, 0)],
        (EngineDefault, Note),
        &[0],
    );
    expect(
        Engine::Godot,
        &[(1, 1, 0), (2, 3, 0)],
        (EngineDefault, Note),
        &[0],
    );
}

#[test]
fn under_or_one_mask_is_enough() {
    let filters = [(1, 0, 0), (2, 1, 0)];
    expect(Engine::PyBullet, &filters, (ZeroMaskUnderOr, Warning), &[0]);
    expect(Engine::Godot, &filters, (ZeroMaskUnderOr, Note), &[0]);
    let one_way = expect(Engine::PyBullet, &filters, (OneWay, Note), &[0]);
    assert!(one_way.cause().contains("unlike Bullet"));
    assert!(one_way.fix().contains("collide already"));
    assert!(
        expect(Engine::Godot, &filters, (OneWay, Note), &[0])
            .cause()
            .contains("pushed")
    );
}

#[test]
fn rapiers_or_needs_both_shapes() {
    let builder = FilterTable::builder().rule(Engine::Rapier);
    let table = builder.modes(&[Mode::And, Mode::Or]).build().unwrap();
    let findings = check(&table, Names::default());
    assert_eq!(
        (findings[0].problem(), findings[0].shapes()),
        (MixedModes, &[1][..])
    );
}

#[test]
fn like_findings_are_merged_and_named() {
    let table = table(plain(), &of_categories(&[1, 1, 0, 0, 0, 0, 0, 0]));
    let names = ["", "", "ghost"].map(String::from);
    let findings = check(&table, Names::default().with_shapes(&names));
    assert_eq!(findings.len(), 1);
    assert_eq!(
        findings[0].place(),
        "ghost (shape 2), shape 3, shape 4, shape 5 and 2 more"
    );
}

#[test]
fn masks_made_from_layers_raise_no_alarm() {
    // More kinds than bits, so categories have several bits, and one layer that hits nothing.
    let names: Vec<String> = (0..70).map(|layer| format!("layer{layer}")).collect();
    let list = |a: usize| {
        Vec::from_iter(
            (0..a)
                .filter(|b| a & b != 0)
                .map(|b| &names[b])
                .chain((a > 0).then(|| &names[a])),
        )
    };
    let layers = Layers::new((0..70).map(|a| (&names[a], list(a)))).unwrap();
    for engine in [
        Engine::Box2d2,
        Engine::Planck,
        Engine::PyBullet,
        Engine::Godot,
    ] {
        let filters = layers.filters(&engine.into()).unwrap();
        let table = FilterTable::builder()
            .rule(engine)
            .filters(&filters)
            .build()
            .unwrap();
        let findings = check(&table, Names::default().with_layers(&layers));
        assert_eq!(findings.len(), 1, "{findings:#?}");
        assert_eq!(
            (findings[0].severity(), findings[0].place()),
            (Note, "shape 0 (layer layer0)")
        );
    }
}

/// Quadratic work would keep this from finishing.
#[test]
fn one_mistake_is_found_among_many_distinct_filters() {
    let scrambled = |seed: u64| seed.wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29) | 1;
    let filter = |shape: u64| (scrambled(shape), scrambled(!shape), (shape % 3) as i64 - 1);
    let mut filters: Vec<_> = (1..=200_000).map(filter).collect();
    filters.push((1, 0, 0));
    expect(plain(), &filters, (HitsNothing, Warning), &[200_000]);
}

fn shapes_with(findings: &[Finding], problems: &[Problem]) -> Vec<usize> {
    let matching = findings
        .iter()
        .filter(|finding| problems.contains(&finding.problem()));
    matching.flat_map(Finding::shapes).copied().collect()
}

/// The shapes that are left, without the worlds, bodies and static flags that `check` ignores.
fn bare_shapes(table: &FilterTable) -> Vec<(usize, Shape)> {
    let bare = |shape: Shape| shape.with_world(-1).with_body(-1).with_static(false);
    (0..table.len())
        .filter_map(|index| Some((index, bare(table.shape(index)?))))
        .collect()
}

proptest! {
    #![proptest_config(small_tables::config())]

    #[test]
    fn hitting_nothing_is_what_trying_every_pair_finds(table in small_tables::any_table()) {
        let findings = check(&table, Names::default());
        let named = shapes_with(&findings, &[HitsNothing]);
        let covered = shapes_with(&findings, &[HitsNothing, ZeroCategory, GroupMeaning]);
        let shapes = bare_shapes(&table);
        for (a, first) in &shapes {
            let hits = shapes.iter().any(|(b, second)| a != b && oracle::judge(table.rule(), first, second, false).keep);
            prop_assert!(!(hits && named.contains(a)), "a false alarm for {a}: {findings:#?}");
            prop_assert!(hits || shapes.len() == 1 || covered.contains(a), "{a} is missed: {findings:#?}");
        }
    }

    #[test]
    fn one_way_consent_is_what_trying_every_pair_finds(table in small_tables::any_table()) {
        let has_masks = table.rule().layer_matrix().is_none() && !matches!(table.rule().engine(), Some(Engine::Newton | Engine::IsaacGym));
        let shapes = bare_shapes(&table);
        let refuses = |a: Filter, b: Filter| b.category != 0 && a.mask & b.category == 0 && b.mask & a.category != 0;
        let refusers = shapes.iter().filter(|(_, a)| has_masks && shapes.iter().any(|(_, b)| refuses(a.filter, b.filter)));
        let refusers: Vec<usize> = refusers.map(|&(index, _)| index).collect();
        prop_assert_eq!(shapes_with(&check(&table, Names::default()), &[OneWay]), refusers);
    }
}
