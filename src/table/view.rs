//! The whole rule for one pair at a time.

use std::fmt;

use super::ids;
use super::keys::matrix::PLANE_CLASSES;
use super::keys::packed::{KeySlice, load};
use crate::rule::class::ClassTest;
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
    usual: Usual<'a>,
    /// Whether no `usual` test serves the table.
    is_unusual: bool,
}

/// The keys of a table that needs nothing else and has at most 64 classes. All slices but one are empty,
/// so the check of an index also picks the test, and a caller's loop pays nothing for the choice.
#[derive(Clone, Copy, Default)]
struct Usual<'a> {
    /// Keys that hold nothing but a class.
    classes: &'a [[u8; 1]],
    keys8: &'a [[u8; 1]],
    keys16: &'a [[u8; 2]],
    keys32: &'a [[u8; 4]],
}

impl FilterTable {
    /// A [`View`], to test one pair at a time.
    #[inline]
    #[must_use]
    pub fn view(&self) -> View<'_> {
        let keys = self.keys.packed.slice();
        let is_usual = self.has_few_classes() & !self.has_ids_or_lists();
        let (is, has_groups) = (
            |shift| is_usual & (keys.format().shift == shift),
            self.keys.has_groups(),
        );
        View {
            table: self,
            keys,
            usual: Usual {
                classes: only_if(is(0) & !has_groups, keys),
                keys8: only_if(is(0) & has_groups, keys),
                keys16: only_if(is(1), keys),
                keys32: only_if(is(2), keys),
            },
            is_unusual: !is_usual,
        }
    }

    /// Runs a loop of tests. It is compiled for each usual kind of table, with no choice left in it.
    #[inline(always)]
    pub(crate) fn with_view<'a, R>(&'a self, code: impl FnOnce(View<'a>) -> R) -> R {
        #[inline(never)]
        fn unusual<'a, R>(table: &'a FilterTable, code: impl FnOnce(View<'a>) -> R) -> R {
            code(table.view())
        }
        if !self.has_few_classes() | self.has_ids_or_lists() {
            return unusual(self, code);
        }
        let (keys, none) = (self.keys.packed.slice(), Usual::default());
        let view = |usual| View {
            table: self,
            keys,
            usual,
            is_unusual: false,
        };
        match keys.format().shift {
            0 if !self.keys.has_groups() => code(view(Usual {
                classes: keys.of_width(),
                ..none
            })),
            0 => code(view(Usual {
                keys8: keys.of_width(),
                ..none
            })),
            1 => code(view(Usual {
                keys16: keys.of_width(),
                ..none
            })),
            _ => code(view(Usual {
                keys32: keys.of_width(),
                ..none
            })),
        }
    }

    #[inline(always)]
    fn has_few_classes(&self) -> bool {
        (1..=PLANE_CLASSES).contains(&self.keys.matrix.rows.len())
    }

    #[inline(always)]
    fn has_ids_or_lists(&self) -> bool {
        self.ids.codes().is_some()
            | self.excluded.shapes.are_in_use()
            | self.forced.shapes.are_in_use()
    }

    /// Whether any pair is forced, or any pair of bodies excluded.
    #[inline(always)]
    pub(crate) fn has_rare_lists(&self) -> bool {
        self.forced.is_in_use() | self.excluded.bodies.are_in_use()
    }
}

#[inline(always)]
fn only_if<const W: usize>(is_used: bool, keys: KeySlice<'_>) -> &[[u8; W]] {
    let keys = keys.of_width();
    &keys[..if is_used { keys.len() } else { 0 }]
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
        let Usual {
            classes,
            keys8,
            keys16,
            keys32,
        } = self.usual;
        if let Some([a, b]) = both(keys16, a, b) {
            Some(self.by_words(a, b))
        } else if let Some([a, b]) = both(classes, a, b) {
            Some(self.classes_meet(a, b))
        } else if let Some([a, b]) = both(keys32, a, b) {
            Some(self.by_words(a, b))
        } else if let Some([a, b]) = both(keys8, a, b) {
            Some(self.by_words(a, b))
        } else {
            self.by_everything(a, b)
        }
    }

    /// The test of shape `a` against any other, with its key looked up once.
    #[inline(always)]
    pub(crate) fn against(self, a: usize) -> Option<impl Fn(usize) -> Option<bool> + use<'a>> {
        let (
            key,
            Usual {
                classes,
                keys8,
                keys16,
                keys32,
            },
        ) = (self.keys.get(a)?, self.usual);
        Some(
            #[inline(always)]
            move |b| match (
                load(classes, b),
                load(keys8, b).or(load(keys16, b)).or(load(keys32, b)),
            ) {
                (Some(other), _) => Some(self.classes_meet(key, other)),
                (_, Some(other)) => Some(self.by_words(key, other)),
                _ => self.by_everything(a, b),
            },
        )
    }

    /// Whether two keys decide a pair.
    #[inline(always)]
    pub(crate) fn keys_suffice(self) -> bool {
        self.table.keys.records.is_none() && !self.table.has_ids_or_lists()
    }

    /// The verdict on two keys, of a table that has a class matrix.
    #[inline(always)]
    pub(crate) fn by_keys(self, a: u32, b: u32) -> Option<bool> {
        let format = self.keys.format();
        let row = self.table.keys.matrix.rows.get(format.class(a) as usize)?;
        Some(format.decide(a, b, *row.get(format.class(b) as usize)?))
    }

    #[inline(always)]
    fn by_words(self, a: u32, b: u32) -> bool {
        self.keys
            .format()
            .overrule(a, b, self.word(a))
            .wrapping_shr(b)
            & 1
            == 1
    }

    #[inline(always)]
    fn classes_meet(self, a: u32, b: u32) -> bool {
        self.word(a).wrapping_shr(b) & 1 == 1
    }

    #[inline(always)]
    fn word(self, key: u32) -> u64 {
        self.table.keys.matrix.words[key as usize % PLANE_CLASSES]
    }

    /// [`test`](Self::test) as if the table had no bodies and no listed pairs.
    pub(crate) fn test_unbonded(self, a: usize, b: usize) -> Option<bool> {
        Some(self.by_filters(a, b)? & !self.table.ids.worlds_differ(a, b))
    }

    /// The verdict of groups, masks or layers, and static and removed shapes.
    #[inline(always)]
    fn by_filters(self, a: usize, b: usize) -> Option<bool> {
        let keys = [self.keys.get(a)?, self.keys.get(b)?];
        match self.table.has_few_classes() {
            true => Some(self.by_words(keys[0], keys[1])),
            false => by_many_classes(self.table, [a, b], keys),
        }
    }

    /// The test of an unusual table.
    #[inline(always)]
    fn by_everything(self, a: usize, b: usize) -> Option<bool> {
        let table = Some(self.table).filter(|_| self.is_unusual)?;
        let by_filters = self.by_filters(a, b)?;
        let codes = table.ids.codes().unwrap_or_default();
        let are_apart =
            (codes.get(a).zip(codes.get(b))).is_some_and(|(&a, &b)| ids::keep_apart(a, b));
        let excluded = &table.excluded.shapes;
        let is_excluded = excluded.are_in_use() && excluded.contains(a as u32, b as u32);
        let is_kept = by_filters & !are_apart & !is_excluded;
        Some(match table.has_rare_lists() {
            true => by_rare_lists(table, a, b, is_kept),
            false => is_kept,
        })
    }
}

/// The verdict on a pair, given that of everything but forced pairs and excluded bodies.
#[inline(never)]
fn by_rare_lists(table: &FilterTable, a: usize, b: usize, is_kept: bool) -> bool {
    let ids = &table.ids;
    is_kept && !table.excluded.bodies.contains(ids.body(a), ids.body(b))
        || table.forced.contains(ids, a, b) && !ids.worlds_differ(a, b)
}

#[inline(always)]
fn both<const W: usize>(keys: &[[u8; W]], a: usize, b: usize) -> Option<[u32; 2]> {
    Some([load(keys, a)?, load(keys, b)?])
}

/// [`View::by_filters`] for more than 64 classes.
#[inline(never)]
fn by_many_classes(
    table: &FilterTable,
    [a, b]: [usize; 2],
    [key, other]: [u32; 2],
) -> Option<bool> {
    let Some(records) = &table.keys.records else {
        return table.view().by_keys(key, other);
    };
    let meet = (records.get(a)?).meets(records.get(b)?, ClassTest::of(&table.rule));
    Some(table.keys.packed.slice().format().decide(key, other, meet))
}

impl fmt::Debug for View<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("View").field(self.table).finish()
    }
}
