//! The whole rule for one pair at a time.

mod parts;
mod path;
mod verdict;

use std::fmt;

pub(super) use path::Path;

use super::keys::format::MAX_CLASSES;
use super::keys::matrix::PLANE_CLASSES;
use super::keys::packed::KeySlice;
use crate::arch::hint::read_once;
use crate::rule::LayerBits;
use crate::{Error, FilterTable, Result};

/// A borrowed look at a [`FilterTable`] that decides one pair at a time, for a caller that has its own
/// tree walk and no list of pairs.
///
/// It is `Copy` and free to make. Its test is inlined into the caller, and reads worlds, bodies and
/// listed pairs only if the table has any.
///
/// ```
/// use pairsieve::FilterTable;
///
/// let table = FilterTable::builder().bodies(&[7, 7, 9]).build()?;
/// let view = table.view();
/// assert!(!view.collides(0, 1)? && view.collides(0, 2)?);
/// assert!(view.collides(0, 3).is_err());
/// # Ok::<(), pairsieve::Error>(())
/// ```
#[derive(Clone, Copy)]
pub struct View<'a> {
    pub(crate) table: &'a FilterTable,
    pub(crate) keys: KeySlice<'a>,
    path: Path,
    // What each path reads beside the keys. A caller's loop keeps these at hand, whatever it stores.
    codes: &'a [[u32; 2]],
    rows: &'a [[bool; MAX_CLASSES]],
    bits: &'a [[u64; 2]],
    narrow: &'a [[u32; 3]],
    layers: &'a [u32],
    matrix: LayerBits<'a>,
}

/// What the inline test of the C header reads. It is no part of this crate's API.
#[doc(hidden)]
pub struct RawView<'a> {
    pub keys: &'a [u8],
    pub key_bytes: u32,
    pub group_mask: u32,
    pub join_mask: u32,
    pub words: &'a [u64; PLANE_CLASSES],
    pub ids: Option<&'a [[u32; 2]]>,
    pub has_exclusions: bool,
}

impl<'a> View<'a> {
    /// For the C header, and no part of this crate's API. `None` if keys and ids cannot even say which
    /// pairs are dropped.
    #[doc(hidden)]
    pub fn raw(&self) -> Option<RawView<'a>> {
        let (table, format) = (self.table, self.keys.format());
        (table.has_few_classes() && !table.forced.is_in_use()).then(|| RawView {
            keys: self.keys.of_width::<1>().as_flattened(),
            key_bytes: 1 << format.shift,
            group_mask: format.group_mask,
            join_mask: format.join_mask,
            words: &table.keys.matrix.words,
            ids: table.ids.codes(),
            has_exclusions: table.excluded.is_in_use(),
        })
    }

    /// Whether shapes `a` and `b` may collide, by the whole rule.
    ///
    /// # Errors
    /// [`Error::NoSuchShape`] for an index past the table.
    #[inline(always)]
    pub fn collides(&self, a: usize, b: usize) -> Result<bool> {
        let shapes = self.keys.len();
        // Out of line, the general test leaves the registers of the caller's loop to the others.
        #[cold]
        #[inline(never)]
        fn general(table: &FilterTable, a: usize, b: usize) -> Option<bool> {
            table.view().by_everything(a, b)
        }
        // LLVM gives each side of a two-way choice a loop of its own, up to about nine, and gives up on all if there are
        // more choices than these. So the rarest are read anew for each pair, which hides them from it.
        let (table, bit) = (self.table, |bit: u8| self.path as u8 >> bit & 1 == 1);
        macro_rules! by {
            ($path:ident) => {
                self.by(Path::$path).test(a, b)
            };
            ($path:ident of any width) => {
                self.by(Path::$path)
                    .with_shift(table.keys.packed.read_shift())
                    .test(a, b)
            };
        }
        let verdict = if self.path <= Path::Classes {
            match (bit(1), bit(0)) {
                (false, false) => by!(Keys8),
                (false, true) => by!(Keys16),
                (true, false) => by!(Keys32),
                (true, true) => by!(Classes),
            }
        } else if bit(2) {
            match (bit(1), bit(0)) {
                (false, false) => by!(Masks),
                (false, true) => by!(NarrowMasks),
                (true, false) => by!(Layers),
                (true, true) => by!(Matrix of any width),
            }
        } else if self.path == Path::Ids {
            by!(Ids of any width)
        } else if read_once(&table.path) == Path::WideMasks {
            by!(WideMasks)
        } else {
            general(table, a, b)
        };
        match verdict {
            Some(verdict) => Ok(verdict),
            None => {
                rarely();
                let index = if a < shapes { b } else { a };
                Err(Error::NoSuchShape { index, shapes })
            }
        }
    }
}

/// Marks the branch that calls it as unlikely.
#[cold]
#[inline(always)]
fn rarely() {}

impl fmt::Debug for View<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("View").field(self.table).finish()
    }
}
