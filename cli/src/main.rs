//! The `pairsieve` program.

fn main() {}
