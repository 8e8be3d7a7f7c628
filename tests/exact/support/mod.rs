//! What the tests and the fuzz targets share. It uses the public API only.
//!
//! A [`Recipe`] makes a [`Scene`], a [`Style`] makes a list of pairs, and each of [`LAYOUTS`] checks
//! every output for that list against the oracle.

mod backends;
mod layouts;
mod lists;
mod neighbors;
mod output;
mod recipe;
mod scene;
mod trial;

pub use backends::sieves;
pub use layouts::{LAYOUTS, Layout};
pub use lists::{Style, bad_indices};
pub(crate) use output::lend;
pub use output::{Output, Room, bitmask, selected};
pub use recipe::{Exclusions, Ids, Recipe};
pub use scene::{Edit, Scene};
pub use trial::{Spelling, Trial};
