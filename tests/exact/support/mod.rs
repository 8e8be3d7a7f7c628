//! What the tests and the fuzz targets share. It uses the public API only.
//!
//! A [`Recipe`] makes a [`Scene`], a [`Style`] makes a list of pairs, and each of [`LAYOUTS`] checks
//! every output for that list against the oracle. For the finder, a [`Placement`] makes a [`Search`].
//! A [`History`] checks trackers step by step.

mod backends;
mod history;
mod layouts;
mod lists;
mod neighbors;
mod output;
mod placement;
mod recipe;
mod scene;
mod search;
mod trial;

pub use backends::{finders, sieves, threads, trackers};
pub use history::History;
pub use layouts::{LAYOUTS, Layout};
pub use lists::{Style, bad_indices};
pub(crate) use output::lend;
pub use output::{Output, Room, bitmask, selected};
pub use placement::{Cell, Placement, Spread};
pub use recipe::{Exclusions, Ids, Recipe};
pub use scene::{Edit, Scene};
pub use search::{Reach, Search, Sets, assert_same};
pub use trial::{Spelling, Trial};
