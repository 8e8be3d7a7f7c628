//! A table's excluded and forced pairs. Each is unordered. An error leaves the table as it was.

use super::journal::Edit;
use crate::{FilterTable, Result};

impl FilterTable {
    /// Makes `a` and `b` an excluded pair, in either order. Returns whether that is new.
    ///
    /// ```
    /// # use pairsieve::{Filter, FilterTable, Sieve};
    /// let mut table = FilterTable::from_filters(&[Filter::DEFAULT; 2])?;
    /// table.exclude(1, 0)?;
    /// assert_eq!(Sieve::serial().count(&table, &[[0u32, 1]])?, 0);
    /// # Ok::<(), pairsieve::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`NoSuchShape`](crate::Error::NoSuchShape) or [`RemovedShape`](crate::Error::RemovedShape).
    pub fn exclude(&mut self, a: usize, b: usize) -> Result<bool> {
        self.check_live(a).and(self.check_live(b))?;
        let len = self.len();
        let is_changed = self.excluded.shapes.insert(a as u32, b as u32, len);
        Ok(self.record_shapes([a, b], false, is_changed))
    }

    /// Undoes [`exclude`](Self::exclude). Returns whether the pair was excluded.
    ///
    /// # Errors
    /// [`NoSuchShape`](crate::Error::NoSuchShape).
    pub fn unexclude(&mut self, a: usize, b: usize) -> Result<bool> {
        self.check_index(a).and(self.check_index(b))?;
        let len = self.len();
        let is_changed = self.excluded.shapes.remove(a as u32, b as u32, len);
        Ok(self.record_shapes([a, b], false, is_changed))
    }

    /// Whether shapes `a` and `b` are an excluded pair. Their bodies do not count.
    #[must_use]
    pub fn is_excluded(&self, a: usize, b: usize) -> bool {
        a.max(b) < self.len() && self.excluded.shapes.contains(a as u32, b as u32)
    }

    /// Each excluded pair of shapes once, lower index first, in ascending order.
    pub fn exclusions(&self) -> impl Iterator<Item = [u32; 2]> {
        self.excluded.shapes.iter(self.len())
    }

    /// Excludes every shape of body `a` against every shape of body `b`, in every world. That holds for
    /// shapes that join them later, too. Returns whether it is new.
    ///
    /// ```
    /// # use pairsieve::{FilterTable, Sieve};
    /// let mut table = FilterTable::builder().bodies(&[7, 7, 9, 11]).build()?;
    /// table.exclude_bodies(9, 7)?;
    /// assert_eq!(Sieve::serial().count(&table, &[[0u32, 2], [1, 2], [1, 3]])?, 1);
    /// # Ok::<(), pairsieve::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`OutOfRange`](crate::Error::OutOfRange) for [`NO_BODY`](crate::Shape::NO_BODY), and
    /// [`OutOfMemory`](crate::Error::OutOfMemory).
    pub fn exclude_bodies(&mut self, a: i64, b: i64) -> Result<bool> {
        let is_changed = self.excluded.bodies.insert(a, b)?;
        Ok(self.record_bodies([a, b], false, is_changed))
    }

    /// Undoes [`exclude_bodies`](Self::exclude_bodies). Returns whether the bodies were excluded.
    pub fn unexclude_bodies(&mut self, a: i64, b: i64) -> bool {
        let is_changed = self.excluded.bodies.remove(a, b);
        self.record_bodies([a, b], false, is_changed)
    }

    /// Whether bodies `a` and `b` are an excluded pair.
    #[must_use]
    pub fn are_bodies_excluded(&self, a: i64, b: i64) -> bool {
        self.excluded.bodies.contains(a, b)
    }

    /// Each excluded pair of bodies once, lower id first, in ascending order.
    pub fn body_exclusions(&self) -> impl Iterator<Item = [i64; 2]> {
        self.excluded.bodies.iter()
    }

    /// Makes `a` and `b` a forced pair: one that is kept unless they are in different worlds. Returns
    /// whether that is new.
    ///
    /// ```
    /// # use pairsieve::FilterTable;
    /// let mut table = FilterTable::builder().bodies(&[7, 7]).masks(&[0, 0]).build()?;
    /// table.force(0, 1)?;
    /// assert!(table.view().collides(1, 0)?);
    /// # Ok::<(), pairsieve::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`exclude`](Self::exclude).
    pub fn force(&mut self, a: usize, b: usize) -> Result<bool> {
        self.check_live(a).and(self.check_live(b))?;
        let len = self.len();
        let is_changed = self.forced.shapes.insert(a as u32, b as u32, len);
        Ok(self.record_shapes([a, b], true, is_changed))
    }

    /// Undoes [`force`](Self::force). Returns whether the pair was forced.
    ///
    /// # Errors
    /// [`NoSuchShape`](crate::Error::NoSuchShape).
    pub fn unforce(&mut self, a: usize, b: usize) -> Result<bool> {
        self.check_index(a).and(self.check_index(b))?;
        let len = self.len();
        let is_changed = self.forced.shapes.remove(a as u32, b as u32, len);
        Ok(self.record_shapes([a, b], true, is_changed))
    }

    /// Whether shapes `a` and `b` are a forced pair. Their bodies do not count.
    #[must_use]
    pub fn is_forced(&self, a: usize, b: usize) -> bool {
        a.max(b) < self.len() && self.forced.shapes.contains(a as u32, b as u32)
    }

    /// Each forced pair of shapes once, lower index first, in ascending order.
    pub fn forced_pairs(&self) -> impl Iterator<Item = [u32; 2]> {
        self.forced.shapes.iter(self.len())
    }

    /// Forces every shape of body `a` against every shape of body `b` in its world. Cloned worlds that
    /// repeat their body ids share the pair. Returns whether it is new.
    ///
    /// # Errors
    /// As for [`exclude_bodies`](Self::exclude_bodies).
    pub fn force_bodies(&mut self, a: i64, b: i64) -> Result<bool> {
        let is_changed = self.forced.bodies.insert(a, b)?;
        Ok(self.record_bodies([a, b], true, is_changed))
    }

    /// Undoes [`force_bodies`](Self::force_bodies). Returns whether the bodies were forced.
    pub fn unforce_bodies(&mut self, a: i64, b: i64) -> bool {
        let is_changed = self.forced.bodies.remove(a, b);
        self.record_bodies([a, b], true, is_changed)
    }

    /// Whether bodies `a` and `b` are a forced pair.
    #[must_use]
    pub fn are_bodies_forced(&self, a: i64, b: i64) -> bool {
        self.forced.bodies.contains(a, b)
    }

    /// Each forced pair of bodies once, lower id first, in ascending order.
    pub fn forced_bodies(&self) -> impl Iterator<Item = [i64; 2]> {
        self.forced.bodies.iter()
    }

    fn record_shapes(&mut self, pair: [usize; 2], are_forced: bool, is_changed: bool) -> bool {
        if is_changed {
            let pair = pair.map(|shape| shape as u32);
            self.record(Edit::Shapes { pair, are_forced });
        }
        is_changed
    }

    fn record_bodies(&mut self, pair: [i64; 2], are_forced: bool, is_changed: bool) -> bool {
        if is_changed {
            self.record(Edit::Bodies { pair, are_forced });
        }
        is_changed
    }
}
