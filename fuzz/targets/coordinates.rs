//! Files of boxes and points. Whatever is read must give each shape every coordinate.
#![no_main]

use pairsieve_cli::input::coordinates::{self, Kind, Values};
use pairsieve_cli::input::{Source, keys};

const SHAPES: usize = 2;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let chosen = ["2", "x", "1", "4"].map(String::from);
    for (kind, columns) in [
        (Kind::Points, &chosen[..0]),
        (Kind::Points, &chosen[..2]),
        (Kind::Boxes, &chosen[..0]),
        (Kind::Boxes, &chosen[..]),
    ] {
        let Ok(read) = coordinates::parse(Source::stream(bytes), kind, SHAPES, columns) else {
            continue;
        };
        let len = match &read.values {
            Values::F32(values) => values.len(),
            Values::F64(values) => values.len(),
        };
        assert!((2..=3).contains(&read.axes));
        assert_eq!(len, SHAPES * read.axes * kind as usize);
        let place = |shape| {
            assert!(shape < SHAPES);
            read.place(shape)
        };
        _ = keys::expect_same_order((&read.keys, &place), (&read.keys, &place));
    }
});
