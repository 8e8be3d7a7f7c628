//! Pairs files: text and `.npy`. Every index must be in range, by the fast path as by the general one.
#![no_main]

use pairsieve_cli::input::pairs::PairReader;

const SHAPES: u32 = 1000;

fn read(bytes: &[u8]) -> Result<Vec<[u32; 2]>, String> {
    let reader = PairReader::from_stream("pairs", bytes, SHAPES as usize);
    reader
        .and_then(PairReader::into_vec)
        .map_err(|error| format!("{error:#}"))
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

    // The fast path takes no line that ends in a lone carriage return.
    if let Ok(text) = str::from_utf8(bytes)
        && !text.contains('\r')
    {
        assert_eq!(pairs, read(text.replace('\n', "\r").as_bytes()));
    }
});
