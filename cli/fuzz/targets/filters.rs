//! Filters files: tables, JSON and numbers. Whatever is read must make a table.
#![no_main]

use std::sync::LazyLock;

use pairsieve::{Engine, Layers, Rule};
use pairsieve_cli::input::filters;

static LAYERS: LazyLock<Layers> =
    LazyLock::new(|| Layers::new([("tank", ["tank"]), ("wall", ["tank"])]).unwrap());

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // The length picks the options, so that every input is also a plain file to try by hand.
    let engine = Engine::ALL.get(bytes.len() / 2 % (Engine::ALL.len() + 1));
    let rule = engine.map(|&engine| Rule::from(engine)).unwrap_or_default();
    let layers = bytes.len().is_multiple_of(2).then(|| &*LAYERS);

    if let Ok(shapes) = filters::parse(bytes, &rule, layers) {
        let table = shapes
            .table(&[])
            .expect("the reader has checked every value");
        assert_eq!(table.len(), shapes.lines.len());
        assert!([0, table.len()].contains(&shapes.names.len()));
        assert!(shapes.lines.is_sorted());
    }
});
