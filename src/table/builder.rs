//! Building a table from the caller's arrays.

use super::columns::{Columns, Row};
use super::ids::Ids;
use super::optional::OptionalColumn;
use super::room;
use crate::{Error, Filter, FilterTable, Mode, Result, Rule, Shape};

/// Collects the arrays of a [`FilterTable`].
///
/// Give [`filters`](Self::filters), [`shapes`](Self::shapes) or any of the columns. A column
/// overrides that field of the filters or shapes, and a field that nothing gives has the rule's
/// default.
///
/// ```
/// use pairsieve::{Engine, FilterTable, Sieve};
///
/// let table = FilterTable::builder()
///     .rule(Engine::MuJoCo)
///     .bodies(&[7, 7, 9, 11])
///     .exclusions(&[[3, 2]])
///     .build()?;
///
/// let mut pairs = vec![[0u32, 1], [0, 2], [2, 3]];
/// Sieve::serial().retain(&table, &mut pairs)?;
/// assert_eq!(pairs, [[0, 2]]);
/// # Ok::<(), pairsieve::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct TableBuilder<'a> {
    rule: Rule,
    filters: Option<&'a [Filter]>,
    shapes: Option<&'a [Shape]>,
    categories: Option<&'a [u64]>,
    masks: Option<&'a [u64]>,
    groups: Option<&'a [i64]>,
    worlds: Option<&'a [i64]>,
    bodies: Option<&'a [i64]>,
    statics: Option<&'a [bool]>,
    modes: Option<&'a [Mode]>,
    layers: Option<&'a [u32]>,
    exclusions: &'a [[u32; 2]],
    body_exclusions: &'a [[i64; 2]],
    forced_pairs: &'a [[u32; 2]],
    forced_bodies: &'a [[i64; 2]],
}

impl<'a> TableBuilder<'a> {
    /// The rule, or an [`Engine`](crate::Engine) whose rule it is.
    pub fn rule(self, rule: impl Into<Rule>) -> Self {
        Self {
            rule: rule.into(),
            ..self
        }
    }

    /// Each shape's category, mask and group.
    pub fn filters(self, filters: &'a [Filter]) -> Self {
        Self {
            filters: Some(filters),
            ..self
        }
    }

    /// Every field of each shape.
    pub fn shapes(self, shapes: &'a [Shape]) -> Self {
        Self {
            shapes: Some(shapes),
            ..self
        }
    }

    /// Each shape's [`Filter::category`].
    pub fn categories(self, categories: &'a [u64]) -> Self {
        Self {
            categories: Some(categories),
            ..self
        }
    }

    /// Each shape's [`Filter::mask`].
    pub fn masks(self, masks: &'a [u64]) -> Self {
        Self {
            masks: Some(masks),
            ..self
        }
    }

    /// Each shape's [`Filter::group`].
    pub fn groups(self, groups: &'a [i64]) -> Self {
        Self {
            groups: Some(groups),
            ..self
        }
    }

    /// Each shape's [`Shape::world`].
    pub fn worlds(self, worlds: &'a [i64]) -> Self {
        Self {
            worlds: Some(worlds),
            ..self
        }
    }

    /// Each shape's [`Shape::body`].
    pub fn bodies(self, bodies: &'a [i64]) -> Self {
        Self {
            bodies: Some(bodies),
            ..self
        }
    }

    /// Each shape's [`Shape::is_static`].
    pub fn statics(self, statics: &'a [bool]) -> Self {
        Self {
            statics: Some(statics),
            ..self
        }
    }

    /// Each shape's [`Shape::mode`].
    pub fn modes(self, modes: &'a [Mode]) -> Self {
        Self {
            modes: Some(modes),
            ..self
        }
    }

    /// Each shape's [`Shape::layer`].
    pub fn layers(self, layers: &'a [u32]) -> Self {
        Self {
            layers: Some(layers),
            ..self
        }
    }

    /// Pairs that never collide, each in either order. Repeats do no harm.
    pub fn exclusions(self, exclusions: &'a [[u32; 2]]) -> Self {
        Self { exclusions, ..self }
    }

    /// Pairs of bodies whose shapes never collide: see [`FilterTable::exclude_bodies`].
    pub fn body_exclusions(self, body_exclusions: &'a [[i64; 2]]) -> Self {
        Self {
            body_exclusions,
            ..self
        }
    }

    /// Pairs that are always kept within a world: see [`FilterTable::force`].
    pub fn forced_pairs(self, forced_pairs: &'a [[u32; 2]]) -> Self {
        Self {
            forced_pairs,
            ..self
        }
    }

    /// The same for pairs of bodies: see [`FilterTable::force_bodies`].
    pub fn forced_bodies(self, forced_bodies: &'a [[i64; 2]]) -> Self {
        Self {
            forced_bodies,
            ..self
        }
    }

    /// Checks the arrays and copies them into a table.
    ///
    /// # Errors
    /// [`Error::LengthMismatch`] for arrays of unequal length, [`Error::OutOfRange`] for the first
    /// value that does not fit the rule, [`Error::IndexOutOfRange`] for the first listed pair that
    /// lies past the table, [`Error::TooMany`] and [`Error::OutOfMemory`].
    pub fn build(self) -> Result<FilterTable> {
        let len = self.common_len()?;
        room::expect(len as u64 * room::FILTER)?;
        let (categories, masks, groups) = self.filter_columns(len);
        room::expect(self.bytes_beside_filters(&groups))?;
        let mut columns = Columns {
            categories,
            masks,
            groups,
            flags: OptionalColumn::new(self.flags()),
            layers: OptionalColumn::new(
                self.shape_field(self.layers, |shape| shape.layer).collect(),
            ),
        };
        fit_to_rule(&self.rule, &mut columns)?;
        let ids = Ids::new(
            self.shape_field(self.worlds, |shape| shape.world),
            self.shape_field(self.bodies, |shape| shape.body),
        );

        let mut table = FilterTable::assemble(self.rule, columns, ids);
        for (listed, shapes, bodies) in [
            (&mut table.excluded, self.exclusions, self.body_exclusions),
            (&mut table.forced, self.forced_pairs, self.forced_bodies),
        ] {
            for (position, &[a, b]) in shapes.iter().enumerate() {
                if let Some(index) = [a, b].into_iter().find(|&index| index as usize >= len) {
                    return Err(Error::IndexOutOfRange {
                        position,
                        index: index.into(),
                        shapes: len,
                    });
                }
                listed.shapes.insert(a, b, len);
            }
            for &[a, b] in bodies {
                listed.bodies.insert(a, b)?;
            }
        }
        table.refresh_path();
        Ok(table)
    }

    /// The most memory that the rest of a build can take.
    fn bytes_beside_filters(&self, groups: &[i64]) -> u64 {
        let len = groups.len();
        let lists = [self.exclusions, self.forced_pairs];
        let listed: u64 = lists
            .map(|pairs| room::listed(len, pairs.len()))
            .iter()
            .sum();
        if len < room::MANY {
            return listed;
        }
        let worlds = self.shape_field(self.worlds, |shape| shape.world);
        let ids = worlds.chain(self.shape_field(self.bodies, |shape| shape.body));
        len as u64 * room::SHAPE
            + room::numbered(groups.iter().copied())
            + room::numbered(ids.filter(|&id| Ids::is_large(id)))
            + listed
    }

    fn common_len(&self) -> Result<usize> {
        let lens = [
            ("shapes", self.shapes.map(<[_]>::len)),
            ("filters", self.filters.map(<[_]>::len)),
            ("category", self.categories.map(<[_]>::len)),
            ("mask", self.masks.map(<[_]>::len)),
            ("group", self.groups.map(<[_]>::len)),
            ("world", self.worlds.map(<[_]>::len)),
            ("body", self.bodies.map(<[_]>::len)),
            ("static", self.statics.map(<[_]>::len)),
            ("mode", self.modes.map(<[_]>::len)),
            ("layer", self.layers.map(<[_]>::len)),
        ];
        let expected = lens.iter().find_map(|&(_, len)| len).unwrap_or(0);
        for (field, len) in lens {
            Error::check_len(field, len.unwrap_or(expected), expected)?;
        }
        Error::check_count("shapes", expected, FilterTable::MAX_SHAPES)?;
        Ok(expected)
    }

    fn filter_columns(&self, len: usize) -> (Vec<u64>, Vec<u64>, Vec<i64>) {
        // The usual case takes one pass over the filters in place of three.
        if let (Some(filters), None, None, None) =
            (self.filters, self.categories, self.masks, self.groups)
        {
            return filters
                .iter()
                .map(|filter| (filter.category, filter.mask, filter.group))
                .collect();
        }
        (
            self.filter_field(len, self.categories, |filter| filter.category),
            self.filter_field(len, self.masks, |filter| filter.mask),
            self.filter_field(len, self.groups, |filter| filter.group),
        )
    }

    fn filter_field<T: Copy>(
        &self,
        len: usize,
        column: Option<&[T]>,
        field: impl Fn(&Filter) -> T,
    ) -> Vec<T> {
        match (column, self.filters, self.shapes) {
            (Some(column), _, _) => column.to_vec(),
            (_, Some(filters), _) => filters.iter().map(field).collect(),
            (_, _, Some(shapes)) => shapes.iter().map(|shape| field(&shape.filter)).collect(),
            _ => vec![field(&self.rule.default_filter()); len],
        }
    }

    /// One value a shape, or none at all if nothing gives the field.
    fn shape_field<T: Copy>(
        &self,
        column: Option<&[T]>,
        field: impl Fn(&Shape) -> T,
    ) -> impl Iterator<Item = T> {
        let shapes = self.shapes.filter(|_| column.is_none()).unwrap_or_default();
        column
            .unwrap_or_default()
            .iter()
            .copied()
            .chain(shapes.iter().map(field))
    }

    fn flags(&self) -> Vec<u8> {
        let mut statics = self.shape_field(self.statics, |shape| shape.is_static);
        let mut modes = self.shape_field(self.modes, |shape| shape.mode);
        std::iter::from_fn(|| match (statics.next(), modes.next()) {
            (None, None) => None,
            (is_static, mode) => Some(Row::flags(
                is_static.unwrap_or_default(),
                mode.unwrap_or_default(),
            )),
        })
        .collect()
    }
}

/// Narrows every filter and checks every layer.
fn fit_to_rule(rule: &Rule, columns: &mut Columns) -> Result<()> {
    if *rule == Rule::default() {
        return Ok(());
    }
    for index in 0..columns.len() {
        let row = columns.row(index);
        let shape = Shape::new(row.filter).with_layer(row.layer);
        let filter = rule
            .admit(shape)
            .map_err(|error| error.in_shape(index))?
            .filter;
        (columns.categories[index], columns.masks[index]) = (filter.category, filter.mask);
    }
    Ok(())
}
