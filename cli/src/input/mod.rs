//! Readers of the files that users bring: a folder for each kind of input, a file for each format.
//!
//! An ordinary file gives the same result as a clean one, and an ambiguous one is an error that
//! names the cause. Parsers take bytes and name the place; their callers add the file's name.

pub mod coordinates;
pub mod exclusions;
pub mod filters;
mod foreign;
mod json;
pub mod keys;
pub mod layers;
mod lines;
pub mod number;
pub mod pairs;
mod row;
mod source;

pub use lines::read_text;
pub use source::{Source, with_file};

/// A column's name without the letter case and punctuation that people vary.
pub(crate) fn bare(name: &str) -> String {
    let letters = name.chars().filter(|character| character.is_alphanumeric());
    letters.flat_map(char::to_lowercase).collect()
}
