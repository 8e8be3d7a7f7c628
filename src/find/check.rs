//! The checks of a query, which come before any search. Only a cell's shape is checked later, by its
//! [`Lattice`](super::lattice::Lattice).

use super::query::{Cells, Cutoffs, Query, Reach, Set};
use super::real::{Real, Reals};
use crate::{Error, FilterTable, Result};

impl Query<'_> {
    pub(super) fn check(&self, table: Option<&FilterTable>) -> Result<()> {
        let is_live = |shape: usize| table.is_none_or(|table| !table.is_removed(shape));
        self.check_lengths(table)?;
        self.check_settings()?;
        let largest = self.check_reach(&is_live)?;
        self.check_scale(largest, &is_live)?;
        self.shapes.check(&is_live)?;
        let first = self.shapes.len();
        (self.others.iter())
            .try_for_each(|others| others.check(&|index| is_live(first + index)))
            .map_err(Error::in_second_set)
    }

    fn check_lengths(&self, table: Option<&FilterTable>) -> Result<()> {
        let shapes = self.shapes;
        if let Some(table) = table {
            let name = match (self.others, shapes.upper) {
                (Some(_), _) => "the list of both sets",
                (_, Some(_)) => "lower",
                _ => "points",
            };
            Error::check_len(name, self.len(), table.len())?;
        }
        shapes.check_upper("upper")?;
        if let Some(others) = self.others {
            let kind = |set: Set| (set.axes, set.lower.is_f32(), set.upper.is_some());
            require(
                kind(others) == kind(shapes),
                "others",
                "must be like the first set: boxes or points, of the same dimensions and type",
            )?;
            others.check_upper("the others' upper")?;
        }
        Error::check_count("shapes", self.len(), FilterTable::MAX_SHAPES)
    }

    fn check_settings(&self) -> Result<()> {
        if let Some(owned) = self.owned {
            require(
                owned <= self.len(),
                "owned",
                "is more than the number of shapes",
            )?;
            let is_alone = self.others.is_none() && self.systems.is_none();
            require(
                is_alone,
                "owned",
                "cannot go with a second set or with systems",
            )?;
        }
        if let Some(offsets) = self.systems {
            check_offsets("systems", offsets, self.shapes.len())?;
        }
        match (self.systems, self.others, self.other_systems) {
            (Some(offsets), Some(others), Some(other_offsets)) => {
                Error::check_len("other_systems", other_offsets.len(), offsets.len())?;
                check_offsets("other_systems", other_offsets, others.len())?;
            }
            (Some(_), Some(_), None) => {
                require(false, "systems", "needs offsets for the second set too")?
            }
            (.., Some(_)) => require(false, "other_systems", "needs systems and a second set")?,
            _ => {}
        }
        let cells = match &self.cells {
            Cells::Open => return Ok(()),
            Cells::Shared(cell) => std::slice::from_ref(cell),
            Cells::Each(cells) => {
                Error::check_len("cells", cells.len(), self.system_count())?;
                cells
            }
        };
        require(self.shapes.upper.is_none(), "cell", "is only for points")?;
        require(
            cells.iter().all(|cell| cell.axes == self.shapes.axes),
            "cell",
            "must have as many dimensions as the points",
        )
    }

    /// Returns the largest cutoff.
    fn check_reach(&self, is_live: &impl Fn(usize) -> bool) -> Result<f64> {
        let live = (0..self.len()).filter(|&shape| is_live(shape));
        match self.reach {
            Reach::Overlap => Ok(0.0),
            Reach::Cutoff(cutoff) => {
                let is_good = cutoff > 0.0 && cutoff.is_finite();
                require(is_good, "cutoff", "must be positive and finite").map(|()| cutoff)
            }
            Reach::Radii(radii) => {
                Error::check_len("radii", radii.len(), self.len())?;
                let mut largest = 0.0;
                for shape in live {
                    let radius = radii.get(shape);
                    if !(0.0..=largest).contains(&radius) {
                        largest = check_length("radii", shape, None, radius)?;
                    }
                }
                Ok(2.0 * largest)
            }
            Reach::Types { types, cutoffs } => {
                Error::check_len("types", types.len(), self.len())?;
                let largest = cutoffs.check()?;
                let mut outside = live.filter(|&shape| types[shape] as usize >= cutoffs.types);
                outside.next().map_or(Ok(largest), |shape| {
                    Err(Error::bad_item(
                        "types",
                        shape,
                        None,
                        "lies outside the matrix of cutoffs",
                    ))
                })
            }
        }
    }

    /// Where the cutoff's square overflows or underflows, no distance's may, or far points would be neighbours.
    fn check_scale(&self, cutoff: f64, is_live: &impl Fn(usize) -> bool) -> Result<()> {
        let extremes = match cutoff {
            _ if self.shapes.upper.is_some() => return Ok(()),
            ..1e-150 => f64::from_bits(1)..1e-130,
            1e150.. => 1e149..f64::INFINITY,
            _ => return Ok(()),
        };
        let is_extreme = |shape: usize| {
            let (set, index) = self.locate(shape);
            let values = (0..set.axes).map(|axis| set.lower.get(index * set.axes + axis));
            is_live(shape) && values.map(f64::abs).any(|value| extremes.contains(&value))
        };
        require(
            !(0..self.len()).any(is_extreme),
            "cutoff",
            "and the points are too large or too small to be squared; change their unit",
        )
    }
}

impl Set<'_> {
    pub fn check_upper(self, name: &'static str) -> Result<()> {
        (self.upper.iter())
            .try_for_each(|upper| Error::check_len(name, upper.len() / self.axes, self.len()))
    }

    /// An error for the first live shape that cannot be searched.
    pub fn check(self, is_live: &impl Fn(usize) -> bool) -> Result<()> {
        /// So many shapes are cleared at once by a loop without a branch.
        const BLOCK: usize = 64;
        for start in (0..self.len()).step_by(BLOCK) {
            let shapes = start..self.len().min(start + BLOCK);
            let values = shapes.start * self.axes..shapes.end * self.axes;
            let is_sound = match self.lower {
                Reals::F32(lower) => are_sound(lower, self.upper, values),
                Reals::F64(lower) => are_sound(lower, self.upper, values),
            };
            if !is_sound {
                (shapes.filter(|&shape| is_live(shape)))
                    .try_for_each(|shape| self.check_shape(shape))?;
            }
        }
        Ok(())
    }

    pub fn check_shape(self, shape: usize) -> Result<()> {
        for axis in 0..self.axes {
            let at = shape * self.axes + axis;
            let problem = match (self.lower.get(at), self.upper.map(|upper| upper.get(at))) {
                (point, None) if point.is_finite() => continue,
                (point, None) if point.is_nan() => "the coordinate is NaN",
                (_, None) => "the coordinate is infinite",
                (lower, Some(upper)) if lower <= upper => continue,
                (lower, _) if lower.is_nan() => "the lower bound is NaN",
                (_, Some(upper)) if upper.is_nan() => "the upper bound is NaN",
                _ => "the lower bound is above the upper",
            };
            return Err(Error::bad_coordinate(shape, axis, problem));
        }
        Ok(())
    }
}

fn are_sound<T: Real>(lower: &[T], upper: Option<Reals>, values: std::ops::Range<usize>) -> bool {
    let lower = lower[values.clone()].iter();
    match upper {
        Some(upper) => {
            (lower.zip(&T::restore(upper)[values])).fold(true, |all, (a, b)| all & (a <= b))
        }
        None => lower.fold(true, |all, &value| all & (value * T::of(0.0) == T::of(0.0))),
    }
}

impl Cutoffs<'_> {
    /// Returns the largest.
    fn check(self) -> Result<f64> {
        let is_square = self.types * self.types == self.values.len();
        require(is_square, "cutoffs", "must be a square matrix")?;
        let mut largest: f64 = 0.0;
        for (a, b) in (0..self.types).flat_map(|a| (0..self.types).map(move |b| (a, b))) {
            largest = largest.max(check_length("cutoffs", a, Some(b), self.get(a, b))?);
            if b < a && self.get(a, b) != self.get(b, a) {
                let problem = "differs from its mirror, but the matrix must be symmetric";
                return Err(Error::bad_item("cutoffs", b, Some(a), problem));
            }
        }
        Ok(largest)
    }
}

fn check_length(
    name: &'static str,
    index: usize,
    column: Option<usize>,
    length: f64,
) -> Result<f64> {
    let problem = match length {
        0.0..f64::INFINITY => return Ok(length),
        ..0.0 => "is negative",
        f64::INFINITY => "is infinite",
        _ => "is NaN",
    };
    Err(Error::bad_item(name, index, column, problem))
}

fn check_offsets(name: &'static str, offsets: &[usize], shapes: usize) -> Result<()> {
    require(
        !offsets.is_empty(),
        name,
        "needs one more offset than there are systems",
    )?;
    for (index, &offset) in offsets.iter().enumerate() {
        let problem = match index {
            0 if offset != 0 => "must be 0",
            1.. if offset < offsets[index - 1] => "is below the offset before it",
            _ if offset > shapes => "is past the number of shapes",
            _ if index + 1 == offsets.len() && offset != shapes => "must be the number of shapes",
            _ => continue,
        };
        return Err(Error::bad_item(name, index, None, problem));
    }
    Ok(())
}

#[inline]
pub(crate) fn require(holds: bool, name: &'static str, problem: &'static str) -> Result<()> {
    if holds {
        Ok(())
    } else {
        Err(Error::BadArgument { name, problem })
    }
}
