//! One small key a shape, for tables of few classes.

use super::class::Class;
use super::format::Format;
use super::verdicts::{MAX_CLASSES, TOGETHER, Verdicts};
use crate::Rule;
use crate::columns::{Columns, Row, put};
use crate::numbering::Numbering;

/// The counts that choose a format are known only once every shape has a key, so they start in this.
const WIDEST: Format = Format {
    bits: 32,
    class_bits: MAX_CLASSES.ilog2(),
};

/// The keys, at the width of their [`Format`].
#[derive(Clone)]
pub(crate) enum KeyLane {
    Bits8(Vec<u8>),
    Bits16(Vec<u16>),
    Bits32(Vec<u32>),
}

impl KeyLane {
    fn new(format: Format, keys: impl Iterator<Item = u32>) -> Self {
        match format.bits {
            8 => Self::Bits8(keys.map(|key| key as u8).collect()),
            16 => Self::Bits16(keys.map(|key| key as u16).collect()),
            _ => Self::Bits32(keys.collect()),
        }
    }

    fn get(&self, index: usize) -> Option<u32> {
        match self {
            Self::Bits8(keys) => keys.get(index).map(|&key| key.into()),
            Self::Bits16(keys) => keys.get(index).map(|&key| key.into()),
            Self::Bits32(keys) => keys.get(index).copied(),
        }
    }

    fn put(&mut self, index: usize, key: u32) {
        match self {
            Self::Bits8(keys) => put(keys, index, key as u8),
            Self::Bits16(keys) => put(keys, index, key as u16),
            Self::Bits32(keys) => put(keys, index, key),
        }
    }
}

/// Each shape's class and group, numbered and packed into one key.
///
/// The kernel relies on two things: there is a key for every shape, and the class of each key has
/// a row in [`Self::verdicts`].
#[derive(Clone)]
pub(crate) struct PackedKeys {
    pub lane: KeyLane,
    pub verdicts: Verdicts,
    pub(super) format: Format,
    numbers: Numbers,
}

#[derive(Clone)]
struct Numbers {
    classes: Numbering<Class>,
    /// Group 0 always has number 0, so that shapes with and without a group take the same path.
    groups: Numbering<i64>,
}

impl Numbers {
    fn new() -> Self {
        let mut groups = Numbering::default();
        groups.acquire(0);
        Self {
            classes: Numbering::default(),
            groups,
        }
    }

    /// The class and group numbers of one more shape like `row`.
    #[inline]
    fn acquire(&mut self, rule: &Rule, row: &Row) -> (u32, u32) {
        (
            self.classes.acquire(Class::of(rule, row)),
            self.groups.acquire(row.filter.group),
        )
    }

    /// Acquires every shape, and returns its key in the [`WIDEST`] format, if all fit.
    fn acquire_all(&mut self, rule: &Rule, columns: &Columns) -> Option<Vec<u32>> {
        let mut keys = vec![0; columns.len()];
        let (limit, put) = (WIDEST.classes() as u32, |_, class| class);
        if Class::filters_suffice(rule, columns) {
            let classes = columns.filters().map(Class::of_filter);
            self.classes.acquire_all(classes, limit, &mut keys, put)?;
        } else {
            let classes = (0..columns.len()).map(|index| Class::of(rule, &columns.row(index)));
            self.classes.acquire_all(classes, limit, &mut keys, put)?;
        }
        let (limit, put) = (WIDEST.groups() as u32, |class, group| {
            WIDEST.pack(class, group)
        });
        self.groups
            .acquire_all(columns.groups.iter().copied(), limit, &mut keys, put)?;
        Some(keys)
    }

    fn release(&mut self, (class, group): (u32, u32)) {
        self.classes.release(class);
        self.groups.release(group);
    }

    /// How many groups other than 0 have a shape.
    #[inline]
    fn live_groups(&self) -> usize {
        self.groups.live() - 1
    }
}

impl PackedKeys {
    /// Keys with room for at least `min_classes`, or `None` if the shapes are too varied for any.
    pub(super) fn new(rule: &Rule, columns: &Columns, min_classes: usize) -> Option<Self> {
        let mut numbers = Numbers::new();
        let wide_keys = numbers.acquire_all(rule, columns)?;

        let classes = numbers.classes.values();
        let format = Format::fitting(classes.len().max(min_classes), numbers.live_groups())?;
        let repacked = wide_keys.into_iter().map(|key| {
            let (class, group) = WIDEST.unpack(key);
            format.pack(class, group)
        });
        let mut verdicts = Verdicts::default();
        for number in 0..classes.len() {
            verdicts.define(rule, &classes[..=number], number);
        }
        Some(Self {
            lane: KeyLane::new(format, repacked),
            verdicts,
            format,
            numbers,
        })
    }

    /// The bits of a key that hold its class.
    #[inline]
    pub fn class_mask(&self) -> u32 {
        self.format.classes() as u32 - 1
    }

    /// The verdict on every pair, if all shapes have one key.
    #[inline]
    pub fn uniform_verdict(&self) -> Option<bool> {
        let is_uniform = self.numbers.classes.live() == 1 && self.numbers.live_groups() == 0;
        let class = self.lane.get(0).filter(|_| is_uniform)? as usize;
        Some(self.verdicts.entries[class][class] & TOGETHER != 0)
    }

    /// Gives a changed or appended shape its key. After `false`, it did not fit the format and the
    /// keys must be built anew.
    #[must_use]
    pub(super) fn update(&mut self, rule: &Rule, index: usize, row: &Row) -> bool {
        // Releasing first lets a shape that was the last of its kind reuse its own numbers.
        if let Some(old) = self.lane.get(index) {
            self.numbers.release(self.format.unpack(old));
        }
        let (class, group) = self.numbers.acquire(rule, row);
        if !self.format.holds(class, group) {
            return false;
        }
        if self.numbers.classes.users(class) == 1 {
            self.verdicts
                .define(rule, self.numbers.classes.values(), class as usize);
        }
        self.lane.put(index, self.format.pack(class, group));
        true
    }

    /// Whether so many classes or groups have gone that new keys would be faster.
    pub(super) fn is_wasteful(&self) -> bool {
        let classes = self.numbers.classes.live();
        Format::fitting(classes, self.numbers.live_groups())
            .is_some_and(|best| best.cost(classes) < self.format.cost(self.verdicts.classes()))
    }
}
