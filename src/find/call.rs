//! One call: from a query, through the search for its kind of shape, to the output.

use std::array::from_fn;
use std::sync::atomic::AtomicUsize;

use super::Finder;
use super::load::load;
use super::loops::{Cutoff, Searchable};
use super::output::{Judge, Output, Targets};
use super::query::{Query, Shapes, check_interval, check_position};
use super::real::Reals;
use super::search::Search;
use super::stack::List;
use crate::{FilterTable, Result};

pub(super) struct Call<'a> {
    pub finder: &'a mut Finder,
    pub table: &'a FilterTable,
    pub query: &'a Query<'a>,
    pub owned: usize,
    pub targets: Targets<'a>,
}

impl Call<'_> {
    /// Returns the number of pairs.
    pub fn run(self) -> Result<usize> {
        match self.query.axes {
            2 => self.in_axes::<2, 4>(),
            _ => self.in_axes::<3, 6>(),
        }
    }

    /// A box in `D` dimensions has `N` coordinates.
    fn in_axes<const D: usize, const N: usize>(self) -> Result<usize> {
        use Reals::{F32, F64};
        match self.query.shapes {
            Shapes::Boxes { lower, upper } => match (lower, upper) {
                (F32(lower), F32(upper)) => self.boxes::<_, D, N>(lower, upper),
                (F64(lower), F64(upper)) => self.boxes::<_, D, N>(lower, upper),
                _ => unreachable!("both bounds have one type"),
            },
            Shapes::Points { points, cutoff } => match points {
                F32(points) if self.query.is_narrow() => self.narrow_points::<D>(points, cutoff),
                _ => self.wide_points::<D>(points, cutoff),
            },
        }
    }

    fn boxes<T: Searchable, const D: usize, const N: usize>(
        self,
        lower: &[T],
        upper: &[T],
    ) -> Result<usize> {
        let (lower, upper) = (lower.as_chunks::<D>().0, upper.as_chunks::<D>().0);
        self.finder.space.clear(0.0);
        let lists = load(&mut self.finder.stack, self.table, self.owned, 0, |shape| {
            let (lower, upper) = (lower[shape], upper[shape]);
            (0..D).try_for_each(|axis| {
                check_interval(shape, axis, lower[axis].into(), upper[axis].into())
            })?;
            Ok(from_fn::<_, N, _>(|column| {
                if column < D {
                    lower[column]
                } else {
                    upper[column - D]
                }
            }))
        })?;
        self.search(
            lists,
            N,
            Cutoff {
                outer: T::of(0.0),
                inner: T::of(0.0),
            },
        )
    }

    /// Points whose distances are defined in `f32`.
    fn narrow_points<const D: usize>(self, points: &[f32], cutoff: f64) -> Result<usize> {
        let (points, square) = (points.as_chunks::<D>().0, cutoff as f32 * cutoff as f32);
        self.finder.space.clear(cutoff);
        let lists = load(&mut self.finder.stack, self.table, self.owned, 0, |shape| {
            let point = points[shape];
            (0..D).try_for_each(|axis| check_position(shape, axis, point[axis].into()))?;
            Ok(point)
        })?;
        self.search(
            lists,
            D,
            Cutoff {
                outer: square,
                inner: square,
            },
        )
    }

    /// Points whose distances are defined in `f64`.
    fn wide_points<const D: usize>(self, points: Reals, cutoff: f64) -> Result<usize> {
        let Finder { space, arch, .. } = &mut *self.finder;
        space.clear(cutoff);
        // Rounding down is one instruction only from SSE4.1 on.
        arch.vectorize(
            #[inline(always)]
            || space.fill(self.table, self.query, points, self.owned),
        )?;
        match (space.narrowed(), space.wide()) {
            (Some((origin, cutoff)), _) => self.in_space::<_, D>(origin, cutoff),
            (None, cutoff) => self.in_space::<_, D>([0.0; 3], cutoff),
        }
    }

    fn in_space<T: Searchable, const D: usize>(
        self,
        origin: [f64; 3],
        cutoff: Cutoff<T>,
    ) -> Result<usize> {
        let Finder { stack, space, .. } = &mut *self.finder;
        let lists = load(stack, self.table, self.owned, space.images(), |id| {
            let position = space.position(id as u32);
            Ok(from_fn::<_, D, _>(|axis| {
                T::of(position[axis] - origin[axis])
            }))
        })?;
        self.search(lists, D, cutoff)
    }

    fn search<T: Searchable>(
        self,
        [shapes, near]: [List; 2],
        columns: usize,
        cutoff: Cutoff<T>,
    ) -> Result<usize> {
        let Self {
            finder,
            table,
            query,
            targets,
            ..
        } = self;
        let judge = &Judge {
            arch: finder.arch,
            view: table.view(),
            space: &finder.space,
            bonds_are_nearest: query.bonds_are_nearest && finder.space.has_repeats(),
            max_pairs: query.max_pairs,
            kept: AtomicUsize::new(0),
        };
        let loops = &*T::loops(finder.arch, query.axes, columns);
        let search = Search {
            loops,
            axes: query.axes,
            columns,
            cutoff,
            judge,
        };
        let root = search.root(&mut finder.stack, shapes, near);
        #[cfg(feature = "rayon")]
        if let Some(pool) = &finder.pool
            && super::threads::pay_for(shapes.len)
        {
            return super::threads::run(&search, pool, &mut finder.stack, root, targets);
        }
        let mut out = Output::new(&mut finder.buffers, targets);
        search.run(&mut finder.stack, root, &mut out)?;
        out.finish::<T>(judge)
    }
}
