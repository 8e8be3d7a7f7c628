//! The verdict on one pair, by each path.

use super::View;
use super::parts::{Group, bit, by_equal_keys, masks_meet, meets, zipped};
use super::path::Path;
use crate::FilterTable;
use crate::rule::class::ClassTest;
use crate::table::ids;
use crate::table::keys::format::MAX_CLASSES;
use crate::table::keys::matrix::PLANE_CLASSES;
use crate::table::keys::packed::load;

/// What a path reads of one shape. It leaves the rest at 0.
#[derive(Clone, Copy, Default)]
struct Fields {
    key: u32,
    bits: [u64; 2],
    layer: u32,
    codes: [u32; 2],
}

impl<'a> View<'a> {
    /// [`collides`](Self::collides), with `None` for a bad index.
    #[inline(always)]
    pub(crate) fn test(self, a: usize, b: usize) -> Option<bool> {
        Some(match self.path {
            Path::Keys8 | Path::Keys16 | Path::Keys32 => self.by_words(self.key(a)?, self.key(b)?),
            Path::Ids => {
                let [key, other] = self.keys.get_both(a, b)?;
                self.by_words(key, other)
                    & !ids::keep_apart(*self.codes.get(a)?, *self.codes.get(b)?)
            }
            Path::Matrix => {
                let [key, other] = self.keys.get_both(a, b)?;
                self.by_keys(key, other)?
            }
            Path::General => self.by_everything(a, b)?,
            _ => self.against(a)?(b)?,
        })
    }

    /// The test of shape `a` against any other, with all that depends on `a` alone done once.
    #[inline(always)]
    pub(crate) fn against(self, a: usize) -> Option<impl Fn(usize) -> Option<bool> + use<'a>> {
        let (format, one) = (self.keys.format(), self.read(a)?);
        let (word, group) = (self.word(one.key), Group::of(format, one.key));
        let by_groups = by_equal_keys(one.key);
        let row = match self.path {
            Path::Matrix => self.rows.get(format.class(one.key) as usize)?,
            _ => &[false; MAX_CLASSES],
        };
        Some(
            #[inline(always)]
            move |b| {
                let Fields {
                    key,
                    bits,
                    layer,
                    codes,
                } = self.read(b)?;
                let by_word = bit(group.overrule(key, word), key);
                Some(match self.path {
                    Path::Keys8 | Path::Keys16 | Path::Keys32 => by_word,
                    Path::Classes => bit(word, key),
                    Path::Masks => masks_meet(one.bits, bits),
                    Path::NarrowMasks | Path::WideMasks => {
                        by_groups(key, masks_meet(one.bits, bits))
                    }
                    Path::Layers => by_groups(key, self.matrix.collides(one.layer, layer)),
                    Path::Matrix => group.overrule(key, meets(row, format, key).into()) != 0,
                    Path::Ids => by_word & !ids::keep_apart(one.codes, codes),
                    Path::General => self.by_everything(a, b)?,
                })
            },
        )
    }

    #[inline(always)]
    fn read(self, index: usize) -> Option<Fields> {
        let (mut fields, keys) = (Fields::default(), self.keys.of_width::<4>());
        match self.path {
            Path::Masks => fields.bits = *self.bits.get(index)?,
            Path::NarrowMasks => {
                let &[category, mask, key] = self.narrow.get(index)?;
                (fields.bits, fields.key) = ([category.into(), mask.into()], key);
            }
            Path::WideMasks => {
                let (keys, bits) = zipped(keys, self.bits);
                (fields.key, fields.bits) = (load(keys, index)?, bits[index]);
            }
            Path::Layers => {
                let (keys, layers) = zipped(keys, self.layers);
                (fields.key, fields.layer) = (load(keys, index)?, layers[index]);
            }
            Path::Ids => (fields.key, fields.codes) = (self.key(index)?, *self.codes.get(index)?),
            _ => fields.key = self.key(index)?,
        }
        Some(fields)
    }

    /// Below this many pairs, its tests take less time than the kernel does with its set-up.
    #[inline(always)]
    pub(crate) fn break_even(self) -> usize {
        match self.path {
            Path::Classes | Path::Matrix | Path::Masks | Path::Layers => 256,
            Path::Keys8 | Path::Keys16 | Path::Keys32 | Path::NarrowMasks | Path::WideMasks => 112,
            Path::Ids => 64,
            Path::General => 32,
        }
    }

    #[inline(always)]
    fn key(self, index: usize) -> Option<u32> {
        match self.path {
            Path::Classes | Path::Keys8 => load::<1>(self.keys.of_width(), index),
            Path::Keys16 => load::<2>(self.keys.of_width(), index),
            Path::Keys32 => load::<4>(self.keys.of_width(), index),
            _ => self.keys.get(index),
        }
    }

    /// Whether two keys decide a pair.
    #[inline(always)]
    pub(crate) fn keys_suffice(self) -> bool {
        self.path <= Path::Classes || self.path == Path::Matrix
    }

    /// The verdict on two keys, of a table that has a class matrix.
    #[inline(always)]
    pub(crate) fn by_keys(self, a: u32, b: u32) -> Option<bool> {
        let format = self.keys.format();
        let row = self.rows.get(format.class(a) as usize)?;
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
        let keys = self.keys.get_both(a, b)?;
        match self.table.has_few_classes() {
            true => Some(self.by_words(keys[0], keys[1])),
            false => by_many_classes(self.table, [a, b], keys),
        }
    }

    /// The test that serves any table.
    #[inline(always)]
    pub(super) fn by_everything(self, a: usize, b: usize) -> Option<bool> {
        let table = self.table;
        let by_filters = self.by_filters(a, b)?;
        let codes = self.codes;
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
