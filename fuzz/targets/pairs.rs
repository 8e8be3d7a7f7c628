//! Pairs files and exclusions in every format. Every index must be in range, by the fast path as by the general one.
#![no_main]

use pairsieve_cli::input::pairs::{self, Options};
use pairsieve_cli::input::{Source, filters};
use pairsieve_cli::scene::{self, Excluded};

const SHAPES: u32 = 1000;

fn read(bytes: &[u8]) -> Result<Vec<[u32; 2]>, String> {
    let (mut all, mut options) = (Vec::new(), Options::default());
    options.shapes = SHAPES;
    let outcome = pairs::read(Source::stream(bytes), options, &mut |block, _| {
        all.extend(block);
        Ok(())
    });
    outcome.map(|()| all).map_err(|error| format!("{error:#}"))
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let pairs = read(bytes);
    assert!(
        pairs
            .iter()
            .flatten()
            .flatten()
            .all(|&index| index < SHAPES)
    );

    let file = filters::parse(&b"name,body\na,arm\nb,arm\nc,leg\n"[..], None, None).unwrap();
    if let Ok(excluded) = Excluded::read(Source::stream(bytes), "", (0, false), &file) {
        scene::table(&file, excluded).expect("the reader has checked every value");
    }

    // The fast path takes no line that ends in a lone carriage return.
    if let Ok(text) = str::from_utf8(bytes)
        && !text.contains(['\r', '<'])
        && !text.contains("\nITEM: ")
        && !text.starts_with("PK")
    {
        assert_eq!(pairs, read(text.replace('\n', "\r").as_bytes()));
    }
});
