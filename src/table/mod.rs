//! The shapes of a scene.

mod builder;
pub(crate) mod columns;
mod edit;
pub(crate) mod ids;
pub(crate) mod journal;
pub(crate) mod keys;
pub(crate) mod listed;
mod numbering;
mod optional;
mod pairs;
mod room;
mod view;

use std::fmt;

pub use builder::TableBuilder;
use columns::{Columns, flag};
use ids::Ids;
use journal::Journal;
use keys::Keys;
use listed::Listed;
use view::Path;
pub use view::View;

use crate::{Error, Filter, Mode, Result, Rule, Shape};

/// The shapes that pairs point into, and the [`Rule`] that decides between them.
///
/// Filtering only borrows the table, so many threads may use one at a time. Edits take amortised
/// constant time and hold from the next call on.
///
/// ```
/// use pairsieve::{Filter, FilterTable, Sieve};
///
/// let mut table = FilterTable::from_filters(&[Filter::DEFAULT; 2])?;
/// let mut sieve = Sieve::serial();
/// assert_eq!(sieve.count(&table, &[[0u32, 1]])?, 1);
///
/// table.set(0, Filter::new(1, 0, 0))?;
/// assert_eq!(sieve.count(&table, &[[0u32, 1]])?, 0);
/// # Ok::<(), pairsieve::Error>(())
/// ```
#[derive(Clone)]
pub struct FilterTable {
    rule: Rule,
    pub(crate) columns: Columns,
    pub(crate) keys: Keys,
    pub(crate) ids: Ids,
    pub(crate) excluded: Listed,
    pub(crate) forced: Listed,
    /// Removed slots; the last is reused first.
    vacancies: Vec<u32>,
    pub(crate) journal: Journal,
    path: Path,
}

impl FilterTable {
    /// The most shapes that a table can hold.
    pub const MAX_SHAPES: usize = i32::MAX as usize;

    /// An empty table, to be filled by [`insert`](Self::insert).
    #[must_use]
    pub fn new(rule: impl Into<Rule>) -> Self {
        Self::assemble(rule.into(), Columns::default(), Ids::default())
    }

    /// A table of `filters` under the default rule.
    ///
    /// # Errors
    /// [`Error::TooMany`] past [`Self::MAX_SHAPES`].
    pub fn from_filters(filters: &[Filter]) -> Result<Self> {
        Self::builder().filters(filters).build()
    }

    /// A table under the default rule, from one array a field.
    ///
    /// ```
    /// # use pairsieve::{Filter, FilterTable};
    /// let table = FilterTable::from_columns(&[1, 2], &[2, 1], &[0, -3])?;
    /// assert_eq!(table.get(1), Some(Filter::new(2, 1, -3)));
    /// # Ok::<(), pairsieve::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::LengthMismatch`] for columns of unequal length, and [`Error::TooMany`].
    pub fn from_columns(categories: &[u64], masks: &[u64], groups: &[i64]) -> Result<Self> {
        Self::builder()
            .categories(categories)
            .masks(masks)
            .groups(groups)
            .build()
    }

    /// Starts a table with another rule, or with worlds, bodies or exclusions.
    pub fn builder<'a>() -> TableBuilder<'a> {
        TableBuilder::default()
    }

    fn assemble(rule: Rule, columns: Columns, ids: Ids) -> Self {
        let keys = Keys::new(&rule, &columns);
        let mut table = Self {
            rule,
            columns,
            keys,
            ids,
            excluded: Listed::default(),
            forced: Listed::default(),
            vacancies: Vec::new(),
            journal: Journal::default(),
            path: Path::General,
        };
        table.refresh_path();
        table
    }

    /// The number of slots, those of removed shapes included. Every lower index is valid in a pair.
    #[inline]
    #[must_use]
    pub fn len(&self) -> usize {
        self.columns.len()
    }

    /// Whether it has no slot.
    #[must_use]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The rule that decides its pairs.
    #[inline]
    #[must_use]
    pub fn rule(&self) -> &Rule {
        &self.rule
    }

    /// A shape's filter, [narrowed](Rule::narrow) to the rule; `None` if it is absent or removed.
    #[must_use]
    pub fn get(&self, index: usize) -> Option<Filter> {
        self.shape(index).map(|shape| shape.filter)
    }

    /// All that is known of a shape; `None` if it is absent or removed.
    #[inline]
    #[must_use]
    pub fn shape(&self, index: usize) -> Option<Shape> {
        let row = (index < self.len()).then(|| self.columns.row(index))?;
        let [world, body] = self.ids.get(index);
        (!row.has(flag::REMOVED)).then(|| Shape {
            filter: row.filter,
            world,
            body,
            is_static: row.has(flag::STATIC),
            mode: if row.has(flag::MODE_OR) {
                Mode::Or
            } else {
                Mode::And
            },
            layer: row.layer,
        })
    }

    /// The slots of removed shapes, in the order of their removal. The last is reused first.
    pub fn vacancies(&self) -> impl Iterator<Item = usize> {
        self.vacancies.iter().map(|&index| index as usize)
    }

    /// For this crate's tests, and no part of its API: from now on, keys have at least `bits`, and
    /// the class matrix at least `classes` rows. More than 256 classes are kept as records.
    #[doc(hidden)]
    pub fn force_key_format(&mut self, bits: u32, classes: usize) {
        self.keys = Keys::forced(&self.rule, &self.columns, bits, classes);
        self.refresh_path();
    }

    #[inline(always)]
    pub(crate) fn is_removed(&self, index: usize) -> bool {
        self.columns.flags.get(index) & flag::REMOVED != 0
    }

    pub(crate) fn keeps_every_pair(&self) -> bool {
        self.keys.uniform_verdict() == Some(true) && self.view().keys_suffice()
    }

    fn listed(&self, are_forced: bool) -> &Listed {
        if are_forced {
            &self.forced
        } else {
            &self.excluded
        }
    }

    fn listed_mut(&mut self, are_forced: bool) -> &mut Listed {
        if are_forced {
            &mut self.forced
        } else {
            &mut self.excluded
        }
    }

    pub(crate) fn check_index(&self, index: usize) -> Result<()> {
        if index < self.len() {
            Ok(())
        } else {
            Err(Error::NoSuchShape {
                index,
                shapes: self.len(),
            })
        }
    }
}

impl Default for FilterTable {
    fn default() -> Self {
        Self::new(Rule::default())
    }
}

impl fmt::Debug for FilterTable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("FilterTable")
            .field("len", &self.len())
            .field("rule", &format_args!("{}", self.rule))
            .field("keys", &self.keys)
            .finish_non_exhaustive()
    }
}
