//! One frame as the library searches it.

use std::borrow::Cow;

use anyhow::{Result, anyhow};
use pairsieve::{Cell, Error, FilterTable, Float, Query};

use super::args::{AXES, Args};
use super::found::{Entry, Found, checkable};
use super::place::Place;
use super::selection::Chosen;
use crate::input::coordinates::{Frame, Kind, Values};

pub struct Search<'a> {
    args: &'a Args,
    frame: &'a Frame,
    whole_table: Option<&'a FilterTable>,
    cell: Option<Cell>,
    chosen: Option<Chosen>,
    /// The values and the table of the shapes that take part, where they are not the frame's own.
    values: Option<Values>,
    table: Option<Cow<'a, FilterTable>>,
}

impl<'a> Search<'a> {
    pub fn new(
        args: &'a Args,
        frame: &'a Frame,
        whole_table: Option<&'a FilterTable>,
        cell: Option<Cell>,
        chosen: Option<Chosen>,
    ) -> Result<Self> {
        let shapes = chosen.as_ref().map(|chosen| &chosen.shapes[..]);
        let are_diameters = args.diameters.is_some();
        let values = (shapes.is_some() || are_diameters).then(|| match &frame.values {
            Values::F32(values) => Values::F32(gather(values, frame, shapes, |size| {
                if are_diameters { size / 2.0 } else { size }
            })),
            Values::F64(values) => Values::F64(gather(values, frame, shapes, |size| {
                if are_diameters { size / 2.0 } else { size }
            })),
        });
        let table = match whole_table.zip(shapes) {
            Some((table, shapes)) => Some(Cow::Owned(part_of(table, shapes)?)),
            None => whole_table.map(Cow::Borrowed),
        };
        Ok(Self {
            args,
            frame,
            whole_table,
            cell,
            chosen,
            values,
            table,
        })
    }

    pub fn table(&self) -> Option<&FilterTable> {
        self.table.as_deref()
    }

    /// The shapes that may come first in a pair.
    pub fn firsts(&self) -> usize {
        self.args.owned.or(self.split()).unwrap_or(self.len())
    }

    pub fn query(&self) -> Query<'_> {
        let args = self.args;
        let narrow = args.cutoff.map(|cutoff| cutoff as f32);
        let mut query = match (
            self.values.as_ref().unwrap_or(&self.frame.values),
            self.frame.axes,
        ) {
            (Values::F32(values), 2) => self.query_of::<_, 2>(values, narrow),
            (Values::F32(values), _) => self.query_of::<_, 3>(values, narrow),
            (Values::F64(values), 2) => self.query_of::<_, 2>(values, args.cutoff),
            (Values::F64(values), _) => self.query_of::<_, 3>(values, args.cutoff),
        };
        query = self.cell.into_iter().fold(query, Query::with_cell);
        query = args.owned.into_iter().fold(query, Query::owned);
        query = args.max_pairs.into_iter().fold(query, Query::max_pairs);
        if args.exclude_nearest_only {
            query = query.excluding_nearest_image_only();
        }
        if args.strict { query.strict() } else { query }
    }

    fn query_of<'v, T: Float, const D: usize>(
        &self,
        values: &'v [T],
        cutoff: Option<T>,
    ) -> Query<'v> {
        let (points, rest) = values.split_at(self.len() * D);
        let split = self.split().unwrap_or(self.len());
        let (own, others) = points.as_chunks::<D>().0.split_at(split);
        let (alone, against) = if self.args.shapes().1 == Kind::Boxes {
            let (upper, others_upper) = rest.as_chunks::<D>().0.split_at(split);
            let query = Query::boxes(own, upper);
            (query, query.against_boxes(others, others_upper))
        } else {
            let query = cutoff.map_or(Query::spheres(own, rest), |cutoff| {
                Query::points(own, cutoff)
            });
            (query, query.against_points(others))
        };
        self.split().map_or(alone, |_| against)
    }

    /// The entry with the frame's own indices.
    pub fn in_frame(&self, ([a, b], shift, distance): Entry) -> Entry {
        let pair = [self.shape(a as usize, false), self.shape(b as usize, true)];
        (pair.map(|shape| shape as u32), shift, distance)
    }

    /// Returns how many of the first shapes had their pairs checked.
    pub fn verify(&self, found: &Found) -> Result<usize> {
        let count = checkable(self.firsts(), self.len());
        let Some((mut chosen, split)) = self.chosen.clone().zip(self.split()) else {
            found.verify(count, self.table(), &self.query().owned(count), false)?;
            return Ok(count);
        };
        chosen.shapes.drain(count..split);
        chosen.split = Some(count);
        let part = Self::new(
            self.args,
            self.frame,
            self.whole_table,
            self.cell,
            Some(chosen),
        )?;
        found.verify(count, part.table(), &part.query(), true)?;
        Ok(count)
    }

    /// Puts the library's error in terms of the files and the options.
    pub fn explain(&self, error: Error, place: &Place) -> anyhow::Error {
        match error {
            Error::BadCoordinate {
                shape,
                is_in_second_set,
                axis,
                problem,
                ..
            } => {
                let place = place.of(self.shape(shape, is_in_second_set));
                anyhow!("{place}: in {}, {problem}", AXES[axis])
            }
            Error::BadItem {
                name: "radii",
                index,
                problem,
                ..
            } => {
                anyhow!(
                    "{}: the radius {problem}",
                    place.of(self.shape(index, false))
                )
            }
            Error::BadArgument {
                name: "cell",
                problem,
                ..
            } if self.args.cell.is_empty() => anyhow!("{place}: the cell {problem}"),
            Error::BadArgument { name, problem, .. } => anyhow!("--{name} {problem}"),
            Error::TooManyPairs { limit, .. } => {
                anyhow!(
                    "{place}: more than the limit of {limit} pairs were found; --max-pairs sets that limit"
                )
            }
            error => anyhow!("{place}: {error}"),
        }
    }

    fn len(&self) -> usize {
        (self.chosen.as_ref()).map_or(self.frame.shapes, |chosen| chosen.shapes.len())
    }

    fn split(&self) -> Option<usize> {
        self.chosen.as_ref()?.split
    }

    fn shape(&self, index: usize, is_second: bool) -> usize {
        let start = self.split().filter(|_| is_second).unwrap_or(0);
        (self.chosen.as_ref()).map_or(index, |chosen| chosen.shapes[start + index] as usize)
    }
}

/// The `values` of `shapes`, or of all, with `map` applied to what follows the points.
fn gather<T: Copy>(
    values: &[T],
    frame: &Frame,
    shapes: Option<&[u32]>,
    map: impl Fn(T) -> T,
) -> Vec<T> {
    let pick = |part: &[T]| {
        let width = part.len() / frame.shapes.max(1);
        let row = |&shape: &u32| &part[shape as usize * width..][..width];
        shapes.map_or_else(
            || part.to_vec(),
            |shapes| shapes.iter().flat_map(row).copied().collect(),
        )
    };
    let (points, rest) = values.split_at(frame.shapes * frame.axes);
    let mut gathered = pick(points);
    gathered.extend(pick(rest).into_iter().map(map));
    gathered
}

/// A table of only `shapes`, in that order.
fn part_of(table: &FilterTable, shapes: &[u32]) -> Result<FilterTable> {
    let mut places = vec![None; table.len()];
    (shapes.iter().zip(0..)).for_each(|(&shape, place)| places[shape as usize] = Some(place));
    let moved = |[a, b]: [u32; 2]| Some([places[a as usize]?, places[b as usize]?]);
    let own = || shapes.iter().map(|&shape| table.shape(shape as usize));
    let vacant = table.rule().default_filter().into();
    let mut part = FilterTable::builder()
        .rule(table.rule().clone())
        .shapes(&Vec::from_iter(own().map(|shape| shape.unwrap_or(vacant))))
        .exclusions(&Vec::from_iter(table.exclusions().filter_map(moved)))
        .body_exclusions(&Vec::from_iter(table.body_exclusions()))
        .build()?;
    for (place, _) in own().enumerate().filter(|(_, shape)| shape.is_none()) {
        part.remove(place)?;
    }
    Ok(part)
}
