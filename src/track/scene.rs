//! The scene as it was at the last step, and what has changed since.
//!
//! It holds a clone of the table, which gives the old verdict on any pair. That costs less than storing the pairs.

use std::collections::BTreeSet;

use super::loops::{Loops, WORD};
use super::node::Aabb;
use super::push;
use crate::error::reserve;
use crate::find::query::Set;
use crate::find::real::Real;
use crate::table::journal::{Edit, Version};
use crate::{FilterTable, Result, Shape};

pub(super) struct Scene<T, const N: usize> {
    pub table: FilterTable,
    /// That of the caller's table.
    pub version: Option<Version>,
    /// The lower and the upper bounds.
    boxes: [Vec<T>; 2],
    /// Each shape under its body. It is made when a pair of bodies is first edited.
    bodies: Option<BTreeSet<(i64, u32)>>,
}

/// How the caller's scene differs. Both lists are sorted.
#[derive(Default)]
pub(super) struct Delta {
    /// The live shapes whose boxes are to be read from the caller: those that have moved, and new ones.
    pub movers: Vec<u32>,
    /// Whether all boxes are to be read instead. They have not been checked.
    pub reads_all: bool,
    /// Every pair whose verdict may have changed has one of these shapes.
    pub edited: Vec<u32>,
    /// Whether any verdict may have changed instead.
    pub has_new_rule: bool,
}

impl<T: Real, const N: usize> Scene<T, N> {
    const AXES: usize = N / 2;

    pub fn boxes(&self) -> [&[T]; 2] {
        [&self.boxes[0], &self.boxes[1]]
    }

    pub fn aabb(&self, shape: u32) -> Aabb<T, N> {
        Aabb::read(self.boxes(), shape)
    }

    pub fn has(&self, shape: u32) -> bool {
        (shape as usize) < self.table.len() && !self.table.is_removed(shape as usize)
    }

    /// Whether a slot of the caller's table has got another shape.
    #[inline]
    pub fn is_new(&self, table: &FilterTable, shape: u32) -> bool {
        (self.version).is_some_and(|version| table.journal.is_born_since(version, shape))
    }

    /// Finds what differs, and checks the movers' boxes. It stops looking for movers past `most`.
    pub fn compare(
        &mut self,
        loops: &dyn Loops<T, N>,
        table: &FilterTable,
        boxes: [&[T]; 2],
        moved: Option<&[u32]>,
        most: usize,
        delta: &mut Delta,
    ) -> Result<()> {
        (moved.and_then(|moved| moved.iter().copied().max()))
            .map_or(Ok(()), |shape| table.check_index(shape as usize))?;
        let version = self
            .version
            .filter(|&version| table.journal.has_had(version));
        let edits = version.and_then(|version| table.journal.since(version));
        let Delta { movers, edited, .. } = delta;
        movers.clear();
        edited.clear();
        (delta.reads_all, delta.has_new_rule) = (version.is_none(), edits.is_none());
        if delta.reads_all {
            return Ok(());
        }
        match moved {
            Some(moved) => {
                reserve(movers, moved.len(), "the tracker")?;
                let (old, known) = (self.boxes(), self.table.len());
                for &shape in moved {
                    // A new shape is added below in any case.
                    if (shape as usize) < known
                        && Aabb::<T, N>::read(old, shape) != Aabb::read(boxes, shape)
                    {
                        movers.push(shape);
                    }
                }
            }
            None => delta.reads_all = !self.find_movers(loops, boxes, most, movers)?,
        }
        let mut add_if_new = |shape| {
            if self.is_new(table, shape) {
                push(movers, shape)
            } else {
                Ok(())
            }
        };
        match edits.clone() {
            Some(mut edits) => edits.try_for_each(|edit| {
                if let Edit::Insert(shape) = edit {
                    add_if_new(shape)
                } else {
                    Ok(())
                }
            })?,
            None => (0..table.len() as u32).try_for_each(add_if_new)?,
        }
        (edits.into_iter().flatten()).try_for_each(|edit| self.add_edited(edit, edited))?;
        for list in [&mut *movers, edited]
            .into_iter()
            .filter(|list| !list.is_sorted_by(|a, b| a < b))
        {
            list.sort_unstable();
            list.dedup();
        }
        if table.vacancies().next().is_some() {
            movers.retain(|&shape| !table.is_removed(shape as usize));
        }
        let is_sound = |aabb: Aabb<T, N>| aabb.overlaps(aabb);
        // Otherwise the finder checks them.
        let followed = if delta.reads_all || movers.len() > most {
            &[]
        } else {
            &movers[..]
        };
        match followed
            .iter()
            .find(|&&shape| !is_sound(Aabb::read(boxes, shape)))
        {
            Some(&shape) => set::<T, N>(boxes).check_shape(shape as usize),
            None => Ok(()),
        }
    }

    /// Returns whether there are at most `most`.
    fn find_movers(
        &self,
        loops: &dyn Loops<T, N>,
        boxes: [&[T]; 2],
        most: usize,
        movers: &mut Vec<u32>,
    ) -> Result<bool> {
        let mut next = 0;
        while let Some((word, mut bits)) = loops.next_difference(self.boxes(), boxes, next) {
            while bits != 0 {
                let shape = (word * WORD + bits.trailing_zeros() as usize) / Self::AXES;
                bits &= u64::MAX.unbounded_shl(((shape + 1) * Self::AXES - word * WORD) as u32);
                if self.has(shape as u32) && movers.last() != Some(&(shape as u32)) {
                    push(movers, shape as u32)?;
                }
            }
            if movers.len() > most {
                return Ok(false);
            }
            next = word + 1;
        }
        let rest = (self.boxes[0].len() / WORD * WORD / Self::AXES) as u32..self.table.len() as u32;
        let mut moved = rest.filter(|&shape| self.aabb(shape) != Aabb::read(boxes, shape));
        moved
            .try_for_each(|shape| push(movers, shape))
            .map(|()| true)
    }

    /// One side of a listed pair is enough, and the smaller has fewer overlaps. But the index must know of all
    /// shapes in forced pairs.
    fn add_edited(&mut self, edit: Edit, edited: &mut Vec<u32>) -> Result<()> {
        match edit {
            Edit::Set(shape) | Edit::Insert(shape) | Edit::Remove(shape) => push(edited, shape),
            Edit::Shapes {
                pair,
                are_forced: true,
            } => pair.into_iter().try_for_each(|shape| push(edited, shape)),
            Edit::Shapes { pair: [a, b], .. } => {
                let size = |shape| {
                    if self.has(shape) {
                        self.aabb(shape).size().into()
                    } else {
                        0.0
                    }
                };
                push(edited, if size(a) <= size(b) { a } else { b })
            }
            Edit::Bodies { pair, are_forced } => {
                let table = &self.table;
                let bodies = self.bodies.get_or_insert_with(|| {
                    let shapes =
                        (0..table.len()).map(|shape| (table.ids.body(shape), shape as u32));
                    shapes.filter(|&(body, _)| body != Shape::NO_BODY).collect()
                });
                let [a, b] = pair.map(|body| bodies.range((body, 0)..=(body, u32::MAX)));
                let fewest = if are_forced {
                    usize::MAX
                } else {
                    a.clone().zip(b.clone()).count()
                };
                let sides = [a, b]
                    .into_iter()
                    .filter(|side| are_forced || side.clone().nth(fewest).is_none());
                sides
                    .flatten()
                    .try_for_each(|&(_, shape)| push(edited, shape))
            }
        }
    }

    /// Lets [`commit`](Self::commit) grow its boxes.
    pub fn reserve(&mut self, shapes: usize) -> Result<()> {
        (self.boxes.iter_mut())
            .try_for_each(|values| reserve(values, shapes * Self::AXES, "the tracker"))
    }

    /// Replaces `copy` with its own boxes, but the movers' from `boxes`.
    pub fn merge_into(
        &self,
        boxes: [&[T]; 2],
        movers: &[u32],
        copy: &mut [Vec<T>; 2],
    ) -> Result<()> {
        for ((copy, own), new) in copy.iter_mut().zip(&self.boxes).zip(boxes) {
            copy.clear();
            reserve(copy, new.len(), "the tracker")?;
            copy.extend_from_slice(own);
            Self::patch(copy, new, movers);
        }
        Ok(())
    }

    fn patch(own: &mut Vec<T>, new: &[T], movers: &[u32]) {
        own.resize(new.len(), T::of(0.0));
        // Many movers come in runs, and most often in one.
        for run in movers.chunk_by(|a, b| a + 1 == *b) {
            let start = run[0] as usize * Self::AXES;
            match run.len() {
                1 => own[start..][..Self::AXES].copy_from_slice(&new[start..][..Self::AXES]),
                len => own[start..][..len * Self::AXES]
                    .copy_from_slice(&new[start..][..len * Self::AXES]),
            }
        }
    }

    /// Becomes the caller's scene.
    pub fn commit(&mut self, table: &FilterTable, boxes: [&[T]; 2], delta: &Delta) {
        for (own, new) in self.boxes.iter_mut().zip(boxes) {
            match delta.reads_all {
                true => new.clone_into(own),
                false => Self::patch(own, new, &delta.movers),
            }
        }
        let edits = self
            .version
            .and_then(|version| table.journal.since(version));
        if edits.is_none_or(|mut edits| edits.any(|edit| self.replay(table, edit).is_err())) {
            (self.table, self.bodies) = (table.clone(), None);
        }
        self.version = Some(table.journal.watch());
    }

    fn replay(&mut self, table: &FilterTable, edit: Edit) -> Result<()> {
        if let (Some(bodies), Edit::Set(shape) | Edit::Insert(shape) | Edit::Remove(shape)) =
            (&mut self.bodies, edit)
        {
            let [old, new] = [&self.table, table].map(|table| table.ids.body(shape as usize));
            if old != new {
                bodies.remove(&(old, shape));
                bodies.extend((new != Shape::NO_BODY).then_some((new, shape)));
            }
        }
        self.table.replay(table, edit)
    }
}

pub(super) fn set<'a, T: Real, const N: usize>([lower, upper]: [&'a [T]; 2]) -> Set<'a> {
    Set {
        lower: T::erase(lower),
        upper: Some(T::erase(upper)),
        axes: N / 2,
    }
}

impl<T, const N: usize> Default for Scene<T, N> {
    fn default() -> Self {
        Self {
            table: FilterTable::default(),
            version: None,
            boxes: Default::default(),
            bodies: None,
        }
    }
}
