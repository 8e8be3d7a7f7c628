//! Filters files: tables, JSON and numbers. Whatever is read must make a table.
#![no_main]

use std::sync::LazyLock;

use pairsieve::{Engine, Layers};
use pairsieve_cli::input::filters;
use pairsieve_cli::scene;

static LAYERS: LazyLock<Layers> =
    LazyLock::new(|| Layers::new([("tank", ["tank"]), ("wall", ["tank"])]).unwrap());

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // The length picks the options, so that every input is also a plain file to try by hand.
    let engine = Engine::ALL.get(bytes.len() / 2 % (Engine::ALL.len() + 1));
    let layers = bytes.len().is_multiple_of(2).then(|| &*LAYERS);

    let file = filters::parse(bytes, engine.copied(), layers);
    if let Ok(file) = file.and_then(|file| scene::settle(file, layers)) {
        let table =
            scene::table(&file, Default::default()).expect("the reader has checked every value");
        assert_eq!(table.len(), file.lines.len());
        assert!(file.names.len() <= table.len());
    }
});
