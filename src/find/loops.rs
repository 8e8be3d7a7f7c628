//! The search's hot loops, each written once over [`arch`](crate::arch).
//!
//! All keep shapes in order and round alike, so the width of a vector changes no result.

use std::marker::PhantomData;

use bytemuck::{Pod, cast_slice};

use super::candidates::Candidates;
use super::real::Real;
use super::stack::{Bounds, List, MAX_COLUMNS, PAD, Stack};
use crate::Result;
use crate::arch::{Arch, Floats, dispatch};
use crate::bitmask::low_bits;
use crate::table::keys::packed::KeySlice;

/// Two bounds on a squared distance. Points beyond `outer` are surely too far apart, and those within
/// `inner` surely near enough. They differ if the search's coordinates are not the caller's own.
#[derive(Clone, Copy)]
pub(super) struct Cutoff<T> {
    pub outer: T,
    pub inner: T,
}

/// The loops for one backend, one type of coordinate and one kind of shape.
pub(super) trait Loops<T>: Sync {
    /// The shapes that each entry of [`Stack::marks`] covers.
    fn lanes(&self) -> usize;

    fn bounds(&self, stack: &mut Stack, list: List) -> Bounds<T>;

    /// Marks the shapes whose value in `column` is at most `pivot`.
    fn mark(&self, stack: &mut Stack, list: List, column: usize, pivot: T);

    /// Parts a list into the marked shapes and the others. The smaller part becomes a new list, and the
    /// larger one stays. Returns them in that order, and whether the smaller is the marked one.
    fn partition(&self, stack: &mut Stack, list: List) -> Result<([List; 2], bool)>;

    /// Writes to `to` those shapes of `from` that may meet one within `bounds`. It may be the first of them.
    fn select(
        &self,
        stack: &mut Stack,
        from: &[List],
        to: List,
        bounds: &Bounds<T>,
        cutoff: T,
    ) -> List;

    /// Tests each of `shapes` from `next` on against the later ones, unless they are inert, and against
    /// `near`. It stops early when `found` is full, or after a shape with a distance between the two
    /// cutoffs: then it returns where that shape's candidates begin.
    fn scan(
        &self,
        stack: &mut Stack,
        leaf: &mut Leaf<'_>,
        cutoff: Cutoff<T>,
        found: &mut Candidates,
    ) -> Option<usize>;
}

/// A node that is not split further, and how far it has been scanned.
#[derive(Clone, Copy)]
pub(super) struct Leaf<'a> {
    pub keys: KeySlice<'a>,
    pub shapes: List,
    pub near: List,
    pub is_inert: bool,
    pub next: usize,
}

/// A type of coordinate that the loops are compiled for.
pub(super) trait Searchable: Real {
    /// The loops for shapes of so many axes and coordinates. They have no size, so nothing is allocated.
    fn loops(arch: Arch, axes: usize, columns: usize) -> Box<dyn Loops<Self>>;
}

macro_rules! searchable {
    ($($type:ty),+) => {$(
        impl Searchable for $type {
            fn loops(arch: Arch, axes: usize, columns: usize) -> Box<dyn Loops<Self>> {
                dispatch!(arch, simd => match (axes, columns) {
                    (2, 2) => Box::new(Vectors::<_, Self, 2, 2>(simd, PhantomData)),
                    (2, _) => Box::new(Vectors::<_, Self, 2, 4>(simd, PhantomData)),
                    (_, 3) => Box::new(Vectors::<_, Self, 3, 3>(simd, PhantomData)),
                    (_, _) => Box::new(Vectors::<_, Self, 3, 6>(simd, PhantomData)),
                })
            }
        }
    )+};
}

searchable!(f32, f64);

/// Shapes with `D` axes and `N` coordinates: a point, or a box's lower bounds and then its upper ones.
#[derive(Clone, Copy)]
struct Vectors<S, T, const D: usize, const N: usize>(S, PhantomData<T>);

impl<S: Floats<T>, T: Real, const D: usize, const N: usize> Loops<T> for Vectors<S, T, D, N> {
    fn lanes(&self) -> usize {
        S::LANES
    }

    fn bounds(&self, stack: &mut Stack, list: List) -> Bounds<T> {
        let (simd, [start]) = (self.0, stack.pointers(N, [list]));
        simd.vectorize(
            #[inline(always)]
            move || {
                let [mut low, mut high] = [
                    [simd.splat(T::of(f64::INFINITY)); N],
                    [simd.splat(T::of(-f64::INFINITY)); N],
                ];
                for at in vectors::<S, T>(0, list) {
                    // SAFETY: the list has a vector at each of these places.
                    let values = unsafe { Self::load(start, list, at) };
                    for column in 0..N {
                        low[column] = simd.min(values[column], low[column]);
                        high[column] = simd.max(values[column], high[column]);
                    }
                }
                let mut bounds = Bounds {
                    low: [T::of(0.0); MAX_COLUMNS],
                    high: [T::of(0.0); MAX_COLUMNS],
                };
                for column in 0..N {
                    bounds.low[column] = reduce(low[column], |a, b| if a < b { a } else { b });
                    bounds.high[column] = reduce(high[column], |a, b| if a > b { a } else { b });
                }
                bounds
            },
        )
    }

    fn mark(&self, stack: &mut Stack, list: List, column: usize, pivot: T) {
        stack
            .marks
            .resize(stack.marks.len().max(list.len.div_ceil(S::LANES)), 0);
        let (simd, [start]) = (self.0, stack.pointers::<T, 1>(N, [list]));
        let marks = &mut stack.marks[..list.len.div_ceil(S::LANES)];
        assert!(column < N);
        simd.vectorize(
            #[inline(always)]
            move || {
                for (vector, mark) in marks.iter_mut().enumerate() {
                    // SAFETY: the list has that column, and a vector for each mark.
                    let values =
                        unsafe { read(start.add(column * list.stride + vector * S::LANES)) };
                    *mark = simd.all_le([[values, simd.splat(pivot)]]) as u16;
                }
            },
        );
    }

    fn partition(&self, stack: &mut Stack, list: List) -> Result<([List; 2], bool)> {
        let this = *self;
        this.0.vectorize(
            #[inline(always)]
            move || {
                let (count, all) = (list.len.div_ceil(S::LANES), low_bits(S::LANES));
                let marked: usize = stack.marks[..count]
                    .iter()
                    .map(|mark| mark.count_ones() as usize)
                    .sum();
                let unmarked = list.len.checked_sub(marked).expect("no NaN is marked");
                let (small, flip) = (
                    stack.push::<T>(marked.min(unmarked))?,
                    if marked <= unmarked { 0 } else { all },
                );
                let large = List {
                    len: list.len - small.len,
                    ..list
                };
                let [start, small_start] = stack.pointers::<T, 2>(N, [list, small]);
                let mut moved = 0;
                for (vector, &mark) in stack.marks[..count].iter().enumerate() {
                    let (at, chosen) = (vector * S::LANES, (u64::from(mark) ^ flip) & all);
                    assert!(moved <= small.len);
                    // SAFETY: each list has a vector's room after its shapes, and the larger part is written
                    // no further than it has been read.
                    unsafe {
                        this.compress(
                            chosen,
                            (start.add(at), list),
                            (small_start.add(moved), small),
                        );
                        this.compress(
                            chosen ^ all,
                            (start.add(at), list),
                            (start.add(at - moved), list),
                        );
                    }
                    moved += chosen.count_ones() as usize;
                }
                // SAFETY: as above.
                unsafe { (Self::seal(small_start, small), Self::seal(start, large)) };
                Ok(([small, large], flip == 0))
            },
        )
    }

    fn select(
        &self,
        stack: &mut Stack,
        from: &[List],
        mut to: List,
        bounds: &Bounds<T>,
        cutoff: T,
    ) -> List {
        assert!(from.iter().map(|list| list.len).sum::<usize>() <= to.len);
        let this = *self;
        this.0.vectorize(
            #[inline(always)]
            move || {
                let (simd, mut kept) = (this.0, 0);
                let [mut low, mut high] = [[simd.splat(cutoff); D]; 2];
                for axis in 0..D {
                    (low[axis], high[axis]) = (
                        simd.splat(bounds.low[axis]),
                        simd.splat(bounds.high[N - D + axis]),
                    );
                }
                for &list in from {
                    let [start, target] = stack.pointers::<T, 2>(N, [list, to]);
                    for at in vectors::<S, T>(0, list) {
                        // SAFETY: the list has a vector at each of these places. `to` has room for all shapes,
                        // and a vector more.
                        unsafe {
                            let values = Self::load(start, list, at);
                            let chosen = match N == D {
                                true => simd
                                    .all_le([[this.gaps(values, low, high), simd.splat(cutoff)]]),
                                false => this.overlap(values, low, high),
                            };
                            let chosen = chosen & low_bits(S::LANES.min(list.len - at));
                            this.compress(chosen, (start.add(at), list), (target.add(kept), to));
                            kept += chosen.count_ones() as usize;
                        }
                    }
                }
                to.len = kept;
                let [target] = stack.pointers(N, [to]);
                // SAFETY: that has checked the list.
                unsafe { Self::seal(target, to) };
                to
            },
        )
    }

    fn scan(
        &self,
        stack: &mut Stack,
        leaf: &mut Leaf<'_>,
        cutoff: Cutoff<T>,
        found: &mut Candidates,
    ) -> Option<usize> {
        let this = *self;
        this.0.vectorize(
            #[inline(always)]
            move || match N == D && cutoff.inner < cutoff.outer {
                true => this.scan_leaf::<true>(stack, leaf, cutoff, found),
                false => this.scan_leaf::<false>(stack, leaf, cutoff, found),
            },
        )
    }
}

impl<S: Floats<T>, T: Real, const D: usize, const N: usize> Vectors<S, T, D, N> {
    #[inline(always)]
    fn scan_leaf<const HAS_DOUBT: bool>(
        self,
        stack: &mut Stack,
        leaf: &mut Leaf<'_>,
        cutoff: Cutoff<T>,
        found: &mut Candidates,
    ) -> Option<usize> {
        let (simd, Leaf { shapes, near, .. }) = (self.0, *leaf);
        let [own, others] = stack.pointers::<T, 2>(N, [shapes, near]);
        let (outer, inner) = (simd.splat(cutoff.outer), simd.splat(cutoff.inner));
        let (mut len, (firsts, keys, seconds)) =
            (found.len, found.rooms::<T>(shapes.len + near.len));
        let (firsts, keys, seconds, mut doubted) = (
            firsts.as_mut_ptr(),
            keys.as_mut_ptr(),
            seconds.as_mut_ptr(),
            None,
        );
        let mut shape = leaf.next;
        // SAFETY: both lists have a vector at each place that is read. While `len` is below a batch, there is
        // room for every candidate of one more shape, and for `PAD` after them.
        unsafe {
            while shape < shapes.len && len < Candidates::BATCH && doubted.is_none() {
                let [mut low, mut high] = [[outer; D]; 2];
                for axis in 0..D {
                    low[axis] = simd.splat(*own.add(axis * shapes.stride + shape));
                    high[axis] = simd.splat(*own.add((N - D + axis) * shapes.stride + shape));
                }
                let (start, mut doubts) = (len, 0);
                macro_rules! test {
                    ($start:expr, $list:expr, $at:expr, $lanes:expr) => {
                        let values = Self::load($start, $list, $at);
                        let hits = $lanes
                            & if N == D {
                                let squares = self.distances(values, low);
                                let hits = simd.all_le([[squares, outer]]);
                                doubts |= if HAS_DOUBT {
                                    hits ^ simd.all_le([[squares, inner]])
                                } else {
                                    0
                                };
                                hits
                            } else {
                                self.overlap(values, low, high)
                            };
                        self.compress_column(
                            hits,
                            $start.add(N * $list.stride + $at),
                            seconds.add(len),
                        );
                        len += hits.count_ones() as usize;
                    };
                }
                let later = if leaf.is_inert { usize::MAX } else { shape + 1 };
                let mut lanes = u64::MAX << (later % S::LANES);
                for at in vectors::<S, T>(later - later % S::LANES, shapes) {
                    test!(own, shapes, at, std::mem::replace(&mut lanes, u64::MAX));
                }
                for at in vectors::<S, T>(0, near) {
                    test!(others, near, at, u64::MAX);
                }
                let (id, mut at) = ((*own.add(N * shapes.stride + shape)).id(), start);
                let key = leaf.keys.get(id as usize).unwrap_or(0);
                while {
                    keys.add(at).cast::<[u32; PAD]>().write([key; PAD]);
                    firsts.add(at).cast::<[u32; PAD]>().write([id; PAD]);
                    at += PAD;
                    at < len
                } {}
                (shape, doubted) = (shape + 1, (doubts != 0).then_some(start));
            }
        }
        (leaf.next, found.len) = (shape, len);
        doubted
    }

    /// Whether each box overlaps the one from `low` to `high`.
    #[inline(always)]
    fn overlap(self, boxes: [S::Reals; N], low: [S::Reals; D], high: [S::Reals; D]) -> u64 {
        let mut pairs = [[low[0]; 2]; N];
        for axis in 0..D {
            (pairs[axis], pairs[N - D + axis]) =
                ([boxes[axis], high[axis]], [low[axis], boxes[N - D + axis]]);
        }
        self.0.all_le(pairs)
    }

    /// The squared distance of each point from `other`.
    #[inline(always)]
    fn distances(self, mut points: [S::Reals; N], other: [S::Reals; D]) -> S::Reals {
        for axis in 0..D {
            points[axis] = self.0.sub(other[axis], points[axis]);
        }
        self.sum_of_squares(points)
    }

    /// The squared distance of each point from the box from `low` to `high`. Rounding is monotonic, so it is
    /// at most the computed distance from any point in the box.
    #[inline(always)]
    fn gaps(self, mut points: [S::Reals; N], low: [S::Reals; D], high: [S::Reals; D]) -> S::Reals {
        for axis in 0..D {
            let nearest = self.0.min(self.0.max(points[axis], low[axis]), high[axis]);
            points[axis] = self.0.sub(nearest, points[axis]);
        }
        self.sum_of_squares(points)
    }

    #[inline(always)]
    fn sum_of_squares(self, offsets: [S::Reals; N]) -> S::Reals {
        let mut sum = self.0.mul(offsets[0], offsets[0]);
        for &offset in &offsets[1..D] {
            sum = self.0.add(sum, self.0.mul(offset, offset));
        }
        sum
    }

    /// The coordinates of a vector of shapes.
    ///
    /// # Safety
    /// `start` must come from [`Stack::pointers`] for `list`, and `at` be at most its length.
    #[inline(always)]
    unsafe fn load(start: *const T, list: List, at: usize) -> [S::Reals; N] {
        let mut values = [bytemuck::Zeroable::zeroed(); N];
        for (column, value) in values.iter_mut().enumerate() {
            // SAFETY: each column has a vector's room after its shapes.
            *value = unsafe { read(start.add(column * list.stride + at)) };
        }
        values
    }

    /// Writes the NaNs after a list's shapes.
    ///
    /// # Safety
    /// `start` must come from [`Stack::pointers`] for a list with this stride and at least this length.
    #[inline(always)]
    unsafe fn seal(start: *mut T, list: List) {
        for column in 0..N {
            // SAFETY: each column has room for its padding.
            unsafe {
                start
                    .add(column * list.stride + list.len)
                    .cast::<[T; PAD]>()
                    .write([T::of(f64::NAN); PAD])
            };
        }
    }

    /// Copies the `chosen` of a vector of shapes, and scribbles on the rest of a vector's room.
    ///
    /// # Safety
    /// Each pointer must lead to a vector's room in the first column of its list.
    #[inline(always)]
    unsafe fn compress(
        self,
        chosen: u64,
        (from, source): (*const T, List),
        (to, target): (*mut T, List),
    ) {
        for column in 0..N + 1 {
            // SAFETY: each column has the same room.
            unsafe {
                self.compress_column(
                    chosen,
                    from.add(column * source.stride),
                    to.add(column * target.stride),
                )
            };
        }
    }

    /// # Safety
    /// Each pointer must lead to a vector's room. If they overlap, `to` must not be past `from`.
    #[inline(always)]
    unsafe fn compress_column(self, chosen: u64, from: *const T, to: *mut T) {
        let lanes = S::compress_lanes(size_of::<T>()).min(S::LANES);
        for first in (0..S::LANES / lanes).map(|part| part * lanes) {
            let before = (chosen & ((1 << first) - 1)).count_ones() as usize;
            // SAFETY: each part lies within the vector, on both sides.
            unsafe {
                let (from, to) = (from.add(first).cast(), to.add(before).cast());
                match size_of::<T>() {
                    4 => self.0.compress::<4>(chosen >> first, from, to),
                    _ => self.0.compress::<8>(chosen >> first, from, to),
                }
            }
        }
    }
}

/// Where each vector of a list begins, from `first` on.
#[inline(always)]
fn vectors<S: Floats<T>, T>(first: usize, list: List) -> impl Iterator<Item = usize> {
    let mut next = first;
    std::iter::from_fn(move || {
        (next < list.len).then(|| {
            next += S::LANES;
            next - S::LANES
        })
    })
}

/// # Safety
/// `values` must lead to as many as fill a `V`.
#[inline(always)]
unsafe fn read<V: Pod, T>(values: *const T) -> V {
    // SAFETY: the caller vouches for the memory, and any bits are valid.
    unsafe { values.cast::<V>().read_unaligned() }
}

/// Folds the lanes of a vector, half against half.
#[inline(always)]
fn reduce<V: Pod, T: Real>(vector: V, fold: impl Fn(T, T) -> T) -> T {
    let mut lanes = [T::of(0.0); PAD];
    let mut len = size_of::<V>() / size_of::<T>();
    lanes[..len].copy_from_slice(cast_slice(std::slice::from_ref(&vector)));
    while len > 1 {
        len /= 2;
        for lane in 0..len {
            lanes[lane] = fold(lanes[lane], lanes[len + lane]);
        }
    }
    lanes[0]
}
