//! Changes to a table. Each checks its input first, so an error leaves the table as it was.

use super::columns::Row;
use super::journal::Edit;
use crate::{Error, Filter, FilterTable, Result, Shape};

impl FilterTable {
    /// Changes a shape's filter. Its world, body and other properties stay.
    ///
    /// # Errors
    /// [`Error::NoSuchShape`], [`Error::RemovedShape`], or [`Error::OutOfRange`] for a value that is
    /// too wide for the rule.
    pub fn set(&mut self, index: usize, filter: Filter) -> Result<()> {
        self.check_live(index)?;
        let filter = self
            .rule
            .narrow(filter)
            .map_err(|error| error.in_shape(index))?;
        self.put_row(
            index,
            Row {
                filter,
                flags: self.columns.flags.get(index),
                layer: self.columns.layers.get(index),
            },
        );
        self.record(Edit::Set(index as u32));
        Ok(())
    }

    /// Changes all of a shape. Its excluded and forced pairs stay.
    ///
    /// ```
    /// # use pairsieve::{Filter, FilterTable, Shape, Sieve};
    /// let mut table = FilterTable::builder().bodies(&[7, 9]).build()?;
    /// table.set_shape(1, Shape::new(Filter::DEFAULT).with_body(7))?;
    /// assert_eq!(Sieve::serial().count(&table, &[[0u32, 1]])?, 0);
    /// # Ok::<(), pairsieve::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`set`](Self::set).
    pub fn set_shape(&mut self, index: usize, shape: Shape) -> Result<()> {
        self.check_live(index)?;
        let shape = self
            .rule
            .admit(shape)
            .map_err(|error| error.in_shape(index))?;
        self.put(index, Row::of(&shape), shape.world, shape.body);
        self.record(Edit::Set(index as u32));
        Ok(())
    }

    /// Adds a shape and returns its index: the slot last removed, or else a new one at the end.
    ///
    /// ```
    /// use pairsieve::{Filter, FilterTable};
    ///
    /// let mut table = FilterTable::from_filters(&[Filter::DEFAULT; 3])?;
    /// table.remove(1)?;
    /// assert_eq!(table.insert(Filter::DEFAULT)?, 1);
    /// assert_eq!(table.insert(Filter::DEFAULT)?, 3);
    /// # Ok::<(), pairsieve::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::OutOfRange`] for a value that is too wide for the rule, and [`Error::TooMany`].
    pub fn insert(&mut self, shape: impl Into<Shape>) -> Result<usize> {
        let shape = self.rule.admit(shape.into())?;
        let index = self
            .vacancies
            .pop()
            .map_or(self.len(), |index| index as usize);
        Error::check_count("shapes", index + 1, Self::MAX_SHAPES)?;
        self.put(index, Row::of(&shape), shape.world, shape.body);
        self.unlist(index);
        self.record(Edit::Insert(index as u32));
        Ok(index)
    }

    /// Takes out a shape with its excluded and forced pairs. Other indices stay valid, and pairs may still
    /// name the slot: it collides with nothing until [`insert`](Self::insert) reuses it.
    ///
    /// # Errors
    /// [`Error::NoSuchShape`] or [`Error::RemovedShape`].
    pub fn remove(&mut self, index: usize) -> Result<Shape> {
        self.check_index(index)?;
        let shape = self.shape(index).ok_or(Error::RemovedShape { index })?;
        self.put(index, Row::REMOVED, Shape::EVERY_WORLD, Shape::NO_BODY);
        self.unlist(index);
        self.vacancies.push(index as u32);
        self.record(Edit::Remove(index as u32));
        Ok(shape)
    }

    /// The last step of every edit.
    pub(super) fn record(&mut self, edit: Edit) {
        self.journal.record(edit, self.len());
        self.refresh_path();
    }

    /// Forgets the listed pairs of a slot, which may be new.
    pub(super) fn unlist(&mut self, index: usize) {
        let len = self.len();
        for listed in [&mut self.excluded, &mut self.forced] {
            listed.shapes.clear_shape(index as u32, len);
        }
    }

    pub(super) fn check_live(&self, index: usize) -> Result<()> {
        self.check_index(index)?;
        match self.is_removed(index) {
            false => Ok(()),
            true => Err(Error::RemovedShape { index }),
        }
    }

    pub(super) fn put(&mut self, index: usize, row: Row, world: i64, body: i64) {
        self.put_row(index, row);
        self.ids.set(index, [world, body], self.len());
    }

    fn put_row(&mut self, index: usize, row: Row) {
        self.columns.put(index, row);
        self.keys.update(&self.rule, &self.columns, index, &row);
    }
}
