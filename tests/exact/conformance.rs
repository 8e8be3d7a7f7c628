//! The verdicts that engines gave when they were run; see `tests/conformance/README.md`.

use pairsieve::oracle::{collides, judge};
use pairsieve::{Engine, Filter, FilterTable, Mode, Rule, Shape, Sieve};

use crate::effort::sample;
use crate::support::{bitmask, sieves};

/// Built in, because an emulated machine has none of the project's files.
macro_rules! files {
    ($($engine:ident),*) => {$(
        #[test]
        fn $engine() {
            let text = include_str!(concat!("../conformance/", stringify!($engine), ".csv"));
            check(stringify!($engine).parse().unwrap(), text);
        }
    )*};
}
files!(
    matter, planck, box2d2, box2d3, chipmunk, bullet, pybullet, rapier, ode, mujoco, p2, arcade,
    jolt, chrono
);

fn parse(line: &str) -> ([Shape; 2], bool) {
    let fields: Vec<_> = line.split(',').collect();
    let bits = |at: usize| u64::from_str_radix(&fields[at][2..], 16).unwrap();
    let shapes = [0, 1].map(|side| {
        let group = fields[3 * side + 2].parse().unwrap();
        let shape = Shape::new(Filter::new(bits(3 * side), bits(3 * side + 1), group));
        match fields.get(7 + side) {
            Some(&"or") => shape.with_mode(Mode::Or),
            _ => shape,
        }
    });
    (shapes, fields[6] == "1")
}

fn check(engine: Engine, text: &str) {
    let (rows, verdicts): (Vec<_>, Vec<_>) = text.lines().skip(1).map(parse).unzip();
    assert_eq!(rows.len(), 2000);
    assert_eq!(verdicts.iter().filter(|&&keep| keep).count(), 1000);

    let mut rules = vec![Rule::from(engine)];
    if [
        Engine::Matter,
        Engine::Planck,
        Engine::Box2d2,
        Engine::Box2d3,
    ]
    .contains(&engine)
    {
        rules.push(Rule::default());
        let found = rows.iter().map(|[a, b]| collides(a.filter, b.filter));
        assert!(found.eq(verdicts.iter().copied()));
    }
    for rule in rules {
        for ([a, b], &keep) in rows.iter().zip(&verdicts) {
            assert_eq!(judge(&rule, a, b, false).keep, keep, "{a:?} and {b:?}");
        }
        // Tables of these sizes have different kinds of key.
        for size in [2, 8, 100, 2000] {
            for (rows, verdicts) in sample(rows.chunks(size).zip(verdicts.chunks(size))) {
                check_backends(&rule, rows, verdicts);
            }
        }
    }
}

fn check_backends(rule: &Rule, rows: &[[Shape; 2]], verdicts: &[bool]) {
    let builder = FilterTable::builder().rule(rule.clone());
    let table = builder.shapes(rows.as_flattened()).build().unwrap();
    let mut words = Vec::new();
    for sieve in &mut sieves(&Sieve::serial()) {
        for order in [[0, 1], [1, 0]] {
            let pair = |row: u32| order.map(|side| 2 * row + side);
            let pairs: Vec<_> = (0..rows.len() as u32).map(pair).collect();
            sieve.mask_into(&table, &pairs[..], &mut words).unwrap();
            assert_eq!(words, bitmask(verdicts), "{sieve:?} from {:?} on", rows[0]);
        }
    }
}
