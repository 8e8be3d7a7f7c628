//! The whole rule for one pair at a time.

use std::fmt;

use super::ids;
use super::keys::matrix::MAX_CLASSES;
use super::keys::packed::KeySlice;
use crate::rule::class::ClassTest;
use crate::{Error, FilterTable, Result};

/// A borrowed look at a [`FilterTable`] that decides one pair at a time, for a caller that has its own
/// tree walk and no list of pairs.
///
/// It is `Copy` and free to make. Its test is inlined into the caller, and reads worlds, bodies and
/// exclusions only if the table has any.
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
    rows: &'a [[bool; MAX_CLASSES]],
    path: Path,
}

/// What a table's test reads. It is the first thing that a test branches on, so the compiler moves
/// that branch out of a caller's loop.
#[derive(Clone, Copy, PartialEq)]
enum Path {
    /// Keys of one byte that hold nothing but a class.
    Classes,
    Keys8,
    Keys16,
    Keys32,
    /// Records, worlds, bodies or exclusions as well.
    All,
}

impl FilterTable {
    /// A [`View`], to test one pair at a time.
    #[inline]
    #[must_use]
    pub fn view(&self) -> View<'_> {
        let keys = self.keys.packed.slice();
        let has_more =
            self.keys.records.is_some() | self.ids.codes().is_some() | self.exclusions.are_in_use();
        View {
            table: self,
            keys,
            rows: &self.keys.matrix.rows,
            path: match keys.format().shift {
                _ if has_more => Path::All,
                0 if !self.keys.has_groups() => Path::Classes,
                0 => Path::Keys8,
                1 => Path::Keys16,
                _ => Path::Keys32,
            },
        }
    }
}

impl View<'_> {
    /// Whether shapes `a` and `b` may collide, by the whole rule.
    ///
    /// # Errors
    /// [`Error::NoSuchShape`] for an index past the table.
    #[inline(always)]
    pub fn collides(&self, a: usize, b: usize) -> Result<bool> {
        let shapes = self.keys.len();
        match self.test(a, b) {
            Some(verdict) => Ok(verdict),
            None => Err(Error::NoSuchShape {
                index: if a < shapes { b } else { a },
                shapes,
            }),
        }
    }

    /// [`collides`](Self::collides), with `None` for a bad index.
    #[inline(always)]
    pub(crate) fn test(self, a: usize, b: usize) -> Option<bool> {
        let keys = self.keys;
        match self.path {
            Path::Classes => self.by_classes(keys.load::<1>(a)?, keys.load::<1>(b)?),
            Path::Keys8 => self.by_keys(keys.load::<1>(a)?, keys.load::<1>(b)?),
            Path::Keys16 => self.by_keys(keys.load::<2>(a)?, keys.load::<2>(b)?),
            Path::Keys32 => self.by_keys(keys.load::<4>(a)?, keys.load::<4>(b)?),
            Path::All => Some(self.by_filters(a, b)? & !self.are_kept_apart(a, b)),
        }
    }

    /// The test of shape `a` against any other, with its key looked up once.
    #[inline(always)]
    pub(crate) fn against(self, a: usize) -> Option<impl Fn(usize) -> Option<bool>> {
        let (keys, key) = (self.keys, self.keys.get(a)?);
        Some(
            #[inline(always)]
            move |b| match self.path {
                Path::Classes => self.by_classes(key, keys.load::<1>(b)?),
                Path::Keys8 => self.by_keys(key, keys.load::<1>(b)?),
                Path::Keys16 => self.by_keys(key, keys.load::<2>(b)?),
                Path::Keys32 | Path::All => self.test(a, b),
            },
        )
    }

    /// Whether two keys decide a pair.
    #[inline(always)]
    pub(crate) fn keys_suffice(self) -> bool {
        self.path != Path::All
    }

    /// The verdict on two keys, of a table that has a class matrix.
    #[inline(always)]
    pub(crate) fn by_keys(self, a: u32, b: u32) -> Option<bool> {
        let format = self.keys.format();
        Some(format.decide(a, b, self.by_classes(format.class(a), format.class(b))?))
    }

    #[inline(always)]
    fn by_classes(self, a: u32, b: u32) -> Option<bool> {
        Some(self.rows.get(a as usize)?[b as usize % MAX_CLASSES])
    }

    /// The verdict of groups, masks or layers, and static and removed shapes.
    #[inline(always)]
    fn by_filters(self, a: usize, b: usize) -> Option<bool> {
        let (key, other) = (self.keys.get(a)?, self.keys.get(b)?);
        let Some(records) = &self.table.keys.records else {
            return self.by_keys(key, other);
        };
        let meet = (records.get(a)?).meets(records.get(b)?, ClassTest::of(&self.table.rule));
        Some(self.keys.format().decide(key, other, meet))
    }

    /// Whether worlds, bodies or an exclusion drop the pair.
    #[inline(always)]
    fn are_kept_apart(self, a: usize, b: usize) -> bool {
        let codes = self.table.ids.codes().unwrap_or_default();
        let by_ids = codes.get(a).zip(codes.get(b));
        let exclusions = &self.table.exclusions;
        by_ids.is_some_and(|(&a, &b)| ids::keep_apart(a, b))
            | (exclusions.are_in_use() && exclusions.contains(a as u32, b as u32))
    }
}

impl fmt::Debug for View<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("View").field(self.table).finish()
    }
}
