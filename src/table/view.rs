//! The whole rule for one pair at a time.

use std::fmt;
use std::hint::select_unpredictable;

use super::ids;
use super::keys::format::{Format, MAX_CLASSES};
use super::keys::matrix::PLANE_CLASSES;
use super::keys::packed::{KeySlice, load};
use crate::rule::class::{Class, ClassTest};
use crate::{Error, FilterTable, LayerMatrix, Result};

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
    path: Path<'a>,
    shortcut: Option<Shortcut<'a>>,
}

/// The keys of the first four [`Path`]s again, for a caller's loop, which is not compiled for each path. All slices
/// but one are empty, so the check of an index also picks the test.
#[derive(Clone, Copy)]
struct Shortcut<'a> {
    classes: &'a [[u8; 1]],
    keys8: &'a [[u8; 1]],
    keys16: &'a [[u8; 2]],
    keys32: &'a [[u8; 4]],
}

/// The least that a test must read of a table. The first five serve tables of at most 64 classes.
#[derive(Clone, Copy)]
enum Path<'a> {
    /// Keys that hold nothing but a class.
    Classes(&'a [[u8; 1]]),
    Keys8(&'a [[u8; 1]]),
    Keys16(&'a [[u8; 2]]),
    Keys32(&'a [[u8; 4]]),
    /// Worlds and bodies too.
    Ids(&'a [[u32; 2]]),
    Matrix(&'a [[bool; MAX_CLASSES]]),
    /// Records without flags, under a rule that asks both masks.
    Masks(&'a [[u64; 2]]),
    /// Records without flags, under a layer matrix.
    Layers(&'a [u32], LayerBits<'a>),
    General,
}

/// Runs `$code` on a view whose path is a constant if it is one of those listed, so that no choice is left in its loop.
macro_rules! specialize {
    ($code:ident($view:expr) for $($path:ident($($field:ident),+)),+ else $other:expr) => {{
        let view = $view;
        match view.path {
            $(Path::$path($($field),+) => $code(View { path: Path::$path($($field),+), ..view }),)+
            _ => $other,
        }
    }};
}

impl FilterTable {
    /// A [`View`], to test one pair at a time.
    #[inline]
    #[must_use]
    pub fn view(&self) -> View<'_> {
        let view = self.view_without_shortcut();
        let shortcut = Shortcut {
            classes: only_if(matches!(view.path, Path::Classes(_)), view.keys),
            keys8: only_if(matches!(view.path, Path::Keys8(_)), view.keys),
            keys16: only_if(matches!(view.path, Path::Keys16(_)), view.keys),
            keys32: only_if(matches!(view.path, Path::Keys32(_)), view.keys),
        };
        let shortcut = self.key_path().map(|_| shortcut);
        View { shortcut, ..view }
    }

    #[inline(always)]
    pub(crate) fn view_without_shortcut(&self) -> View<'_> {
        self.view_by(match self.key_path() {
            Some(path) => path,
            None => self.other_path(),
        })
    }

    /// Runs a loop of tests, which is compiled for each path. Those that read only keys are inlined.
    #[inline(always)]
    pub(crate) fn with_view<'a, R>(&'a self, code: impl FnOnce(View<'a>) -> R) -> R {
        #[inline(never)]
        fn other<'a, R>(table: &'a FilterTable, code: impl FnOnce(View<'a>) -> R) -> R {
            specialize!(code(table.view_by(table.other_path()))
                for Ids(codes), Matrix(rows), Masks(bits), Layers(layers, matrix)
                else code(table.view_by(Path::General)))
        }
        specialize!(code(self.view_by(self.key_path().unwrap_or(Path::General)))
            for Classes(keys), Keys8(keys), Keys16(keys), Keys32(keys)
            else other(self, code))
    }

    #[inline(always)]
    fn view_by<'a>(&'a self, path: Path<'a>) -> View<'a> {
        View {
            table: self,
            keys: self.keys.packed.slice(),
            path,
            shortcut: None,
        }
    }

    #[inline(always)]
    fn key_path(&self) -> Option<Path<'_>> {
        if !self.has_few_classes() | self.has_ids_or_lists() {
            return None;
        }
        let keys = self.keys.packed.slice();
        Some(match keys.format().shift {
            0 if !self.keys.has_groups() => Path::Classes(keys.of_width()),
            0 => Path::Keys8(keys.of_width()),
            1 => Path::Keys16(keys.of_width()),
            _ => Path::Keys32(keys.of_width()),
        })
    }

    /// The path of a table that has no [`key_path`](Self::key_path).
    #[inline(always)]
    fn other_path(&self) -> Path<'_> {
        if self.has_lists() {
            return Path::General;
        }
        match (self.ids.codes(), &self.keys.records) {
            (Some(codes), _) if self.has_few_classes() => Path::Ids(codes),
            (None, None) => Path::Matrix(&self.keys.matrix.rows),
            (None, Some(records)) if records.flags.in_use().is_none() => {
                let test = ClassTest::of(&self.rule);
                match (&records.layers, test.layers) {
                    (Some(layers), Some(matrix)) => Path::Layers(layers, LayerBits::of(matrix)),
                    (_, None) if !test.either => Path::Masks(&records.bits),
                    _ => Path::General,
                }
            }
            _ => Path::General,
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

    #[inline(always)]
    fn has_lists(&self) -> bool {
        self.excluded.shapes.are_in_use() | self.has_rare_lists()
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
        // Out of line, the general test leaves the registers of the caller's loop to the others.
        #[cold]
        #[inline(never)]
        fn general(table: &FilterTable, a: usize, b: usize) -> Option<bool> {
            table.view_by(Path::General).by_everything(a, b)
        }
        // Compilers give each side of this choice a loop of its own.
        let verdict = match (self.shortcut, self.path) {
            (Some(shortcut), _) => self.by_shortcut(shortcut, a, b),
            (_, Path::Ids(_) | Path::Matrix(_) | Path::Masks(_) | Path::Layers(..)) => {
                self.test(a, b)
            }
            _ => general(self.table, a, b),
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

    /// [`collides`](Self::collides), with `None` for a bad index.
    #[inline(always)]
    pub(crate) fn test(self, a: usize, b: usize) -> Option<bool> {
        let format = self.keys.format();
        Some(match self.path {
            Path::Classes(keys) => bit(self.word(load(keys, a)?), load(keys, b)?),
            Path::Keys8(keys) => self.by_words(load(keys, a)?, load(keys, b)?),
            Path::Keys16(keys) => self.by_words(load(keys, a)?, load(keys, b)?),
            Path::Keys32(keys) => self.by_words(load(keys, a)?, load(keys, b)?),
            Path::Ids(codes) => {
                let [key, other] = self.both_keys(a, b)?;
                self.by_words(key, other) & !ids::keep_apart(*codes.get(a)?, *codes.get(b)?)
            }
            Path::Matrix(rows) => {
                let [key, other] = self.both_keys(a, b)?;
                let row = rows.get(format.class(key) as usize)?;
                format.decide(key, other, meets(row, format, other))
            }
            Path::Masks(bits) => {
                let [key, other] = self.both_keys(a, b)?;
                format.decide(key, other, masks_meet(*bits.get(a)?, *bits.get(b)?))
            }
            Path::Layers(layers, matrix) => {
                let [key, other] = self.both_keys(a, b)?;
                format.decide(
                    key,
                    other,
                    matrix.collides(*layers.get(a)?, *layers.get(b)?),
                )
            }
            Path::General => self.by_everything(a, b)?,
        })
    }

    #[inline(always)]
    fn by_shortcut(self, keys: Shortcut, a: usize, b: usize) -> Option<bool> {
        Some(if let Some(key) = load(keys.keys16, a) {
            self.by_words(key, load(keys.keys16, b)?)
        } else if let Some(key) = load(keys.keys32, a) {
            self.by_words(key, load(keys.keys32, b)?)
        } else if let Some(key) = load(keys.classes, a) {
            bit(self.word(key), load(keys.classes, b)?)
        } else {
            self.by_words(load(keys.keys8, a)?, load(keys.keys8, b)?)
        })
    }

    /// The test of shape `a` against any other, with all that depends on `a` alone done once.
    #[inline(always)]
    pub(crate) fn against(self, a: usize) -> Option<impl Fn(usize) -> Option<bool> + use<'a>> {
        let (key, format) = (self.key(a)?, self.keys.format());
        let (word, group) = (self.word(key), Group::of(format, key));
        let (mut codes, mut row, mut bits, mut layer) = ([0; 2], &[false; MAX_CLASSES], [0; 2], 0);
        match self.path {
            Path::Ids(all) => codes = *all.get(a)?,
            Path::Matrix(rows) => row = rows.get(format.class(key) as usize)?,
            Path::Masks(all) => bits = *all.get(a)?,
            Path::Layers(all, _) => layer = *all.get(a)?,
            _ => {}
        }
        Some(
            #[inline(always)]
            move |b| {
                let other = self.key(b)?;
                let by_word = bit(group.overrule(other, word), other);
                let decide = |meet: bool| group.overrule(other, meet.into()) != 0;
                Some(match self.path {
                    Path::Classes(_) => bit(word, other),
                    Path::Keys8(_) | Path::Keys16(_) | Path::Keys32(_) => by_word,
                    Path::Ids(all) => by_word & !ids::keep_apart(codes, *all.get(b)?),
                    Path::Matrix(_) => decide(meets(row, format, other)),
                    Path::Masks(all) => decide(masks_meet(bits, *all.get(b)?)),
                    Path::Layers(all, matrix) => decide(matrix.collides(layer, *all.get(b)?)),
                    Path::General => self.by_everything(a, b)?,
                })
            },
        )
    }

    /// Below this many pairs, its tests take less time than the kernel does with its set-up.
    #[inline(always)]
    pub(crate) fn break_even(self) -> usize {
        match self.path {
            Path::Classes(_) | Path::Matrix(_) | Path::Layers(..) => 256,
            Path::Keys8(_) | Path::Keys16(_) | Path::Keys32(_) | Path::Masks(_) => 112,
            Path::Ids(_) => 64,
            Path::General => 32,
        }
    }

    #[inline(always)]
    fn key(self, index: usize) -> Option<u32> {
        match self.path {
            Path::Classes(keys) | Path::Keys8(keys) => load(keys, index),
            Path::Keys16(keys) => load(keys, index),
            Path::Keys32(keys) => load(keys, index),
            _ => self.keys.get(index),
        }
    }

    #[inline(always)]
    fn both_keys(self, a: usize, b: usize) -> Option<[u32; 2]> {
        Some([self.keys.get(a)?, self.keys.get(b)?])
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
        Some(format.decide(a, b, meets(row, format, b)))
    }

    #[inline(always)]
    fn by_words(self, a: u32, b: u32) -> bool {
        bit(self.keys.format().overrule(a, b, self.word(a)), b)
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
        let keys = self.both_keys(a, b)?;
        match self.table.has_few_classes() {
            true => Some(self.by_words(keys[0], keys[1])),
            false => by_many_classes(self.table, [a, b], keys),
        }
    }

    /// The test that serves any table.
    #[inline(always)]
    fn by_everything(self, a: usize, b: usize) -> Option<bool> {
        let table = self.table;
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

/// [`Format::overrule`] for one key against many: two comparisons for each.
#[derive(Clone, Copy)]
struct Group {
    mask: u32,
    /// What `mask` leaves of a key of this group that does not join it, and of one that does. Where there
    /// can be no such key, it is wider than any.
    members: [u64; 2],
    /// All ones if the one key joins its group.
    joins: u64,
}

impl Group {
    #[inline(always)]
    fn of(format: Format, key: u32) -> Self {
        let or_none = |bits: u32| select_unpredictable(bits == 0, u64::MAX, bits.into());
        let group = or_none(key & format.group_mask);
        Self {
            mask: format.group_mask | format.join_mask,
            members: [group, group | or_none(format.join_mask)],
            joins: u64::from(key & format.join_mask != 0).wrapping_neg(),
        }
    }

    #[inline(always)]
    fn overrule(self, other: u32, verdicts: u64) -> u64 {
        let other = u64::from(other & self.mask);
        let verdicts = select_unpredictable(other == self.members[0], self.joins, verdicts);
        select_unpredictable(other == self.members[1], u64::MAX, verdicts)
    }
}

/// A [`LayerMatrix`] that a loop can keep in registers.
#[derive(Clone, Copy)]
struct LayerBits<'a> {
    bits: &'a [u8],
    layers: u32,
}

impl<'a> LayerBits<'a> {
    #[inline(always)]
    fn of(matrix: &'a LayerMatrix) -> Self {
        Self {
            bits: matrix.bits(),
            layers: matrix.len() as u32,
        }
    }

    /// A layer is in the matrix, or is `u32::MAX` for a removed shape, whose bits lie past any matrix.
    #[inline(always)]
    fn collides(self, a: u32, b: u32) -> bool {
        let bit = u64::from(a) * u64::from(self.layers) + u64::from(b);
        let byte = usize::try_from(bit / 8)
            .ok()
            .and_then(|at| self.bits.get(at));
        byte.is_some_and(|&byte| u32::from(byte) >> (bit % 8) & 1 == 1)
    }
}

/// Marks the branch that calls it as unlikely.
#[cold]
#[inline(always)]
fn rarely() {}

/// The verdict on `key` in a word of the class matrix.
#[inline(always)]
fn bit(word: u64, key: u32) -> bool {
    word.wrapping_shr(key) & 1 == 1
}

/// The verdict on `key` in a row of the class matrix.
#[inline(always)]
fn meets(row: &[bool; MAX_CLASSES], format: Format, key: u32) -> bool {
    row[format.class(key) as usize % MAX_CLASSES]
}

#[inline(always)]
fn masks_meet(a: [u64; 2], b: [u64; 2]) -> bool {
    let both_masks = ClassTest {
        layers: None,
        either: false,
        inverted: false,
    };
    Class::of_bits(a).meets(Class::of_bits(b), both_masks)
}

/// [`View::by_filters`] for more than 64 classes.
#[inline(never)]
fn by_many_classes(
    table: &FilterTable,
    [a, b]: [usize; 2],
    [key, other]: [u32; 2],
) -> Option<bool> {
    let Some(records) = &table.keys.records else {
        return table.view_by(Path::General).by_keys(key, other);
    };
    let meet = (records.get(a)?).meets(records.get(b)?, ClassTest::of(&table.rule));
    Some(table.keys.packed.slice().format().decide(key, other, meet))
}

impl fmt::Debug for View<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("View").field(self.table).finish()
    }
}
