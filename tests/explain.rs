//! `explain`, held to the oracle and to what people ask of it.

mod small_tables;

use pairsieve::oracle::{self, Line};
use pairsieve::{Engine, Error, Filter, FilterTable, Layers, Names, Rule, explain};
use proptest::prelude::*;
use small_tables::{ALL, table};

fn report(table: &FilterTable, names: Names) -> String {
    explain(table, 0, 1, names).unwrap().to_string()
}

#[test]
fn one_way_mask() {
    let names = ["ship", "wall"].map(String::from);
    let table = table(Rule::default(), &[(4, 2, 0), (1, ALL, 0)]);
    let expected = "\
drop
Decided by line 6 (masks): only wall (shape 1) accepts, and under AND both must.
Rule: default: masks AND, signed groups

ship (shape 0): category 0x4, mask 0x2, group 0
wall (shape 1): category 0x1, mask 0xffffffffffffffff, group 0

ship (shape 0) does not accept wall (shape 1): its mask lacks bit 0 (0x1)
  category 00000001
  mask     00000010
  in both  00000000

wall (shape 1) accepts ship (shape 0): its mask has bit 2 (0x4)
  category 00000100
  mask     11111111
  in both  00000100";
    assert_eq!(
        report(&table, Names::default().with_shapes(&names)),
        expected
    );
}

#[test]
fn group_beats_masks() {
    let table = table(Rule::default(), &[(1, 0, 1), (2, 0, 1)]);
    let why = explain(&table, 0, 1, Names::default()).unwrap();
    assert_eq!(
        (why.verdict().keep, why.verdict().line),
        (true, Line::Group)
    );
    assert!(why.reason().contains("group 1") && why.reason().contains("the masks were not read"));
}

#[test]
fn and_against_or() {
    let report = |engine| report(&table(engine, &[(1, 0, 0), (2, 1, 0)]), Names::default());
    assert!(report(Engine::Bullet).starts_with("drop\n"));
    assert!(report(Engine::PyBullet).starts_with("keep\n"));
    assert!(report(Engine::PyBullet).contains("pybullet: masks OR"));
    assert!(report(Engine::Godot).contains("bit 1 (0x2, Godot's layer 2)"));
}

#[test]
fn layers_name_bits_or_rows_of_the_matrix() {
    let layers = Layers::new([("ground", vec!["ground"]), ("ghost", vec![])]).unwrap();
    let names = Names::default().with_layers(&layers);
    let by_masks = FilterTable::from_filters(&layers.filters(&Rule::default()).unwrap()).unwrap();
    assert!(report(&by_masks, names).contains("lacks bit 1 (0x2, layer ghost)"));

    let rule = Rule::default()
        .with_layer_matrix(layers.matrix().clone())
        .unwrap();
    let by_matrix = FilterTable::builder()
        .rule(rule)
        .layers(&[0, 1])
        .build()
        .unwrap();
    assert!(report(&by_matrix, names).contains("layer ground does not collide with layer ghost"));
}

#[test]
fn a_name_stays_text() {
    let names = ["o'clock\n\x1b[2J\u{202e}".to_owned()];
    let table = FilterTable::from_filters(&[Filter::DEFAULT; 2]).unwrap();
    let report = report(&table, Names::default().with_shapes(&names));
    assert!(
        report.contains(r"o'clock\n\u{1b}[2J\u{202e} (shape 0) accepts shape 1"),
        "{report}"
    );
}

#[test]
fn an_index_past_the_table_is_an_error() {
    let error = explain(
        &table(Rule::default(), &[(1, 1, 0)]),
        0,
        1,
        Names::default(),
    );
    assert!(matches!(error, Err(Error::NoSuchShape { index: 1, .. })));
}

proptest! {
    #![proptest_config(small_tables::config())]

    #[test]
    fn every_explanation_agrees_with_the_oracle(table in small_tables::any_table()) {
        for (a, b) in (0..table.len()).flat_map(|a| (0..table.len()).map(move |b| (a, b))) {
            let verdict = oracle::judge_pair(&table, a, b).unwrap();
            let why = explain(&table, a, b, Names::default()).unwrap();
            let text = why.to_string();
            prop_assert_eq!(why.verdict(), verdict);
            prop_assert_eq!(text.lines().next(), Some(if verdict.keep { "keep" } else { "drop" }));
            prop_assert!(text.lines().nth(1).unwrap().contains(verdict.line.name()));

            for direction in why.directions() {
                let (shape, other) = (direction.shape, direction.other);
                let (mask, category) = (table.get(shape).unwrap().mask, table.get(other).unwrap().category);
                prop_assert_eq!((direction.shared, direction.lacking), (category & mask, category & !mask));
                let accepts = format!("shape {shape} accepts shape {other}:");
                prop_assert_eq!(text.contains(&accepts), direction.shared != 0);
            }
            if verdict.line == Line::Masks {
                // The words are worked out from the bits, apart from the verdict.
                let says_keep = ["each mask accepts", "is enough", "makes a pair", "filters share no bit"].map(|words| why.reason().contains(words));
                prop_assert_eq!(says_keep.contains(&true), verdict.keep, "{}", text);
                let has_directions = table.rule().engine() != Some(pairsieve::Engine::IsaacGym);
                prop_assert_eq!(why.directions().len(), 2 * usize::from(has_directions));
            }
        }
    }
}
