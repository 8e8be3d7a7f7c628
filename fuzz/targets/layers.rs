//! Layers files. Whatever is read must give masks that make exactly its matrix, or too few bits.
#![no_main]

use pairsieve::{Engine, Error, oracle};
use pairsieve_cli::input::layers;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(layers) = layers::parse(&String::from_utf8_lossy(bytes)) else {
        return;
    };
    let filters = match layers.filters(&Engine::Box2d2.into()) {
        Err(Error::OutOfBits { .. }) => return,
        filters => filters.unwrap(),
    };
    for (a, &first) in (0..).zip(&filters) {
        for (b, &second) in (0..).zip(&filters) {
            assert_eq!(
                oracle::collides(first, second),
                layers.matrix().collides(a, b)
            );
        }
    }
});
