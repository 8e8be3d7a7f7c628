//! The tree's hot loops, each written once over [`arch`](crate::arch) and [`Geometry`].
//!
//! All keep shapes in order and round alike, so the width of a vector changes no result.

use std::marker::PhantomData;

use bytemuck::{Pod, cast_slice};

use super::candidates::{Candidates, Room, Run};
use super::geometry::{Boxes, Geometry, Kind, Limits, Points, Spheres};
use super::real::Real;
use super::spread::Cut;
use super::stack::{Bounds, List, PAD, Stack};
use crate::Result;
use crate::arch::{Arch, Floats, dispatch};
use crate::bitmask::low_bits;

/// A list of so many shapes is near the root.
const LONG: usize = 2048;

/// The loops for one backend, one type of coordinate and one kind of shape.
pub(crate) trait Loops: Sync {
    fn bounds(&self, stack: &mut Stack, list: List) -> Bounds;

    /// Marks the shapes that a cut parts off. Each mark has a bit for each of [`PAD`] shapes.
    fn mark(&self, stack: &mut Stack, list: List, cut: Cut, marks: &mut [u16]);

    /// Parts a list into the marked shapes and the others, and returns them in that order. The smaller part
    /// becomes a new list, and the larger one stays.
    fn partition(&self, stack: &mut Stack, list: List, marks: &[u16]) -> Result<[List; 2]>;

    /// Writes to `to` those shapes of `from` that may meet one within `bounds`. It may be the first of them.
    fn select(
        &self,
        stack: &mut Stack,
        from: &[List],
        to: List,
        bounds: &Bounds,
        limits: &Limits,
    ) -> List;

    /// Tests the shapes of a leaf from `next` on until `found` is full, and returns where to go on.
    fn scan(
        &self,
        stack: &mut Stack,
        leaf: &Leaf,
        next: usize,
        limits: &Limits,
        found: &mut Candidates,
    ) -> usize;
}

/// Shapes that are each tested against all of `near`.
#[derive(Clone, Copy)]
pub(crate) struct Leaf {
    pub shapes: List,
    pub near: List,
    /// Whether each is also tested against the later ones.
    pub has_own_pairs: bool,
}

/// They have no size, so nothing is allocated.
pub(crate) fn loops(arch: Arch, kind: Kind, axes: usize, is_f32: bool) -> Box<dyn Loops> {
    fn of<S: Floats<T>, T: Real>(simd: S, kind: Kind, axes: usize) -> Box<dyn Loops> {
        match (kind, axes) {
            (Kind::Box, 2) => Box::new(Shapes::<S, T, Boxes, 4>(
                Vectors(simd, PhantomData),
                PhantomData,
            )),
            (Kind::Box, _) => Box::new(Shapes::<S, T, Boxes, 6>(
                Vectors(simd, PhantomData),
                PhantomData,
            )),
            (Kind::Point, 2) => Box::new(Shapes::<S, T, Points, 2>(
                Vectors(simd, PhantomData),
                PhantomData,
            )),
            (Kind::Point, _) => Box::new(Shapes::<S, T, Points, 3>(
                Vectors(simd, PhantomData),
                PhantomData,
            )),
            (Kind::Sphere, 2) => Box::new(Shapes::<S, T, Spheres, 3>(
                Vectors(simd, PhantomData),
                PhantomData,
            )),
            (Kind::Sphere, _) => Box::new(Shapes::<S, T, Spheres, 4>(
                Vectors(simd, PhantomData),
                PhantomData,
            )),
        }
    }
    dispatch!(arch, simd => match is_f32 {
        true => of::<_, f32>(simd, kind, axes),
        false => of::<_, f64>(simd, kind, axes),
    })
}

/// The loops over shapes of one geometry.
#[derive(Clone, Copy)]
struct Shapes<S, T, G, const N: usize>(Vectors<S, T, N>, PhantomData<G>);

/// The loops over `N` columns that do not depend on what they mean.
#[derive(Clone, Copy)]
struct Vectors<S, T, const N: usize>(S, PhantomData<T>);

impl<S: Floats<T>, T: Real, G: Geometry<N>, const N: usize> Loops for Shapes<S, T, G, N> {
    fn bounds(&self, stack: &mut Stack, list: List) -> Bounds {
        self.0.bounds(stack, list)
    }

    fn mark(
        &self,
        stack: &mut Stack,
        list: List,
        Cut {
            column,
            pivot,
            high,
        }: Cut,
        marks: &mut [u16],
    ) {
        let (pivot, high) = (T::of(pivot), T::of(high));
        let [start] = stack.pointers::<T, 1>(N, [list]);
        assert!(column < N && marks.len() == list.len.div_ceil(PAD));
        // SAFETY: the list has that column, and its padding completes the last mark.
        unsafe {
            let values = start.add(column * list.stride);
            mark(
                self.0.0,
                values,
                if pivot < high { pivot } else { high.before() },
                marks,
            );
        }
    }

    fn partition(&self, stack: &mut Stack, list: List, marks: &[u16]) -> Result<[List; 2]> {
        self.0.partition(stack, list, marks)
    }

    fn select(
        &self,
        stack: &mut Stack,
        from: &[List],
        mut to: List,
        bounds: &Bounds,
        limits: &Limits,
    ) -> List {
        assert!(from.iter().map(|list| list.len).sum::<usize>() <= to.len);
        let (this, simd) = (self.0, self.0.0);
        simd.vectorize(
            #[inline(always)]
            move || {
                let (limits, mut kept) = (limits.splat(simd), 0);
                let [mut low, mut high] = [[limits.outer; N]; 2];
                for column in 0..N {
                    low[column] = simd.splat(T::of(bounds.low[column]));
                    high[column] = simd.splat(T::of(bounds.high[column]));
                }
                for &list in from {
                    let [start, target] = stack.pointers::<T, 2>(N, [list, to]);
                    for at in vectors::<S, T>(0, list) {
                        // SAFETY: the list has a vector at each of these places. `to` has room for all shapes,
                        // and a vector more.
                        unsafe {
                            let chosen =
                                G::may_meet(simd, [low, high], this.load(start, list, at), limits);
                            let chosen = chosen & low_bits(S::LANES.min(list.len - at));
                            // Of a long list few are near, and the branch is foreseen.
                            if chosen != 0 || list.len < LONG {
                                this.compress(
                                    chosen,
                                    (start.add(at), list),
                                    (target.add(kept), to),
                                );
                            }
                            kept += chosen.count_ones() as usize;
                        }
                    }
                }
                to.len = kept;
                let [target] = stack.pointers(N, [to]);
                // SAFETY: that has checked the list.
                unsafe { this.seal(target, to) };
                to
            },
        )
    }

    fn scan(
        &self,
        stack: &mut Stack,
        leaf: &Leaf,
        next: usize,
        limits: &Limits,
        found: &mut Candidates,
    ) -> usize {
        if const { matches!(G::KIND, Kind::Point) } && limits.outer == limits.inner {
            return self.scan_leaf::<false>(stack, leaf, next, limits, found);
        }
        self.scan_leaf::<true>(stack, leaf, next, limits, found)
    }
}

impl<S: Floats<T>, T: Real, G: Geometry<N>, const N: usize> Shapes<S, T, G, N> {
    #[inline(always)]
    fn scan_leaf<const HAS_CLOSE_CALLS: bool>(
        self,
        stack: &mut Stack,
        leaf: &Leaf,
        next: usize,
        limits: &Limits,
        found: &mut Candidates,
    ) -> usize {
        let (this, simd, leaf) = (self.0, self.0.0, *leaf);
        let Leaf {
            shapes,
            near,
            has_own_pairs,
        } = leaf;
        simd.vectorize(
            #[inline(always)]
            move || {
                let [own, others] = stack.pointers::<T, 2>(N, [shapes, near]);
                let (limits, mut shape) = (limits.splat(simd), next);
                let mut room: Room<T> = found.room(shapes.len + near.len);
                let seconds = room.seconds.as_mut_ptr();
                while shape < shapes.len && room.len < Candidates::BATCH {
                    let (mut len, mut close_calls, mut probe) = (room.len, 0, [limits.outer; N]);
                    // SAFETY: both lists have a vector at each place that is read. Below a full batch, there is
                    // room for every candidate of one more shape, and for `PAD` after them.
                    let first = unsafe {
                        for (column, value) in probe.iter_mut().enumerate() {
                            *value = simd.splat(*own.add(column * shapes.stride + shape));
                        }
                        macro_rules! test {
                            ($start:expr, $list:expr, $at:expr, $lanes:expr) => {
                                let [hits, sure] =
                                    G::meet(simd, probe, this.load($start, $list, $at), limits);
                                let (hits, ids) =
                                    (hits & $lanes, $start.add(N * $list.stride + $at));
                                close_calls |= hits & !sure;
                                this.compress_column(hits, ids, seconds.add(len));
                                len += hits.count_ones() as usize;
                            };
                        }
                        if has_own_pairs {
                            let at = (shape + 1) / S::LANES * S::LANES;
                            test!(own, shapes, at, u64::MAX << ((shape + 1) % S::LANES));
                            for at in vectors::<S, T>(at + S::LANES, shapes) {
                                test!(own, shapes, at, u64::MAX);
                            }
                        }
                        for at in vectors::<S, T>(0, near) {
                            test!(others, near, at, u64::MAX);
                        }
                        (*own.add(N * shapes.stride + shape)).id()
                    };
                    let end = len as u32;
                    room.close(Run { first, end }, HAS_CLOSE_CALLS && close_calls != 0);
                    shape += 1;
                }
                let counts = room.counts();
                found.commit::<T>(counts);
                shape
            },
        )
    }
}

/// # Safety
/// `values` must lead to [`PAD`] values for each mark.
#[inline(never)]
unsafe fn mark<S: Floats<T>, T: Real>(simd: S, values: *const T, pivot: T, marks: &mut [u16]) {
    simd.vectorize(
        #[inline(always)]
        move || {
            for (block, mark) in marks.iter_mut().enumerate() {
                let mut bits = 0;
                for lane in (0..PAD / S::LANES).map(|vector| vector * S::LANES) {
                    // SAFETY: the caller vouches for the block.
                    let values = unsafe { read(values.add(block * PAD + lane)) };
                    bits |= simd.all_le([[values, simd.splat(pivot)]]) << lane;
                }
                *mark = bits as u16;
            }
        },
    );
}

impl<S: Floats<T>, T: Real, const N: usize> Vectors<S, T, N> {
    fn bounds(self, stack: &mut Stack, list: List) -> Bounds {
        let (simd, [start]) = (self.0, stack.pointers(N, [list]));
        simd.vectorize(
            #[inline(always)]
            move || {
                let mut low = [simd.splat(T::of(f64::INFINITY)); N];
                let mut high = [simd.splat(T::of(f64::NEG_INFINITY)); N];
                for at in vectors::<S, T>(0, list) {
                    // SAFETY: the list has a vector at each of these places.
                    let values = unsafe { self.load(start, list, at) };
                    for column in 0..N {
                        low[column] = simd.min(values[column], low[column]);
                        high[column] = simd.max(values[column], high[column]);
                    }
                }
                let mut bounds = Bounds::default();
                for column in 0..N {
                    bounds.low[column] =
                        reduce(low[column], |a: T, b| if a < b { a } else { b }).into();
                    bounds.high[column] =
                        reduce(high[column], |a: T, b| if a > b { a } else { b }).into();
                }
                bounds
            },
        )
    }

    fn partition(self, stack: &mut Stack, list: List, marks: &[u16]) -> Result<[List; 2]> {
        assert!(marks.len() == list.len.div_ceil(PAD));
        self.0.vectorize(
            #[inline(always)]
            move || {
                let marked: usize = marks.iter().map(|mark| mark.count_ones() as usize).sum();
                let unmarked = list.len.checked_sub(marked).expect("no padding is marked");
                let small = stack.push(marked.min(unmarked))?;
                let large = List {
                    len: list.len - small.len,
                    ..list
                };
                let all = low_bits(S::LANES);
                let flip = if marked <= unmarked { 0 } else { all };
                let [start, small_start] = stack.pointers::<T, 2>(N, [list, small]);
                let mut moved = 0;
                for at in vectors::<S, T>(0, list) {
                    let chosen = (u64::from(marks[at / PAD]) >> (at % PAD) ^ flip) & all;
                    assert!(moved <= small.len);
                    // SAFETY: each list has a vector's room after its shapes, and the larger part is written
                    // no further than it has been read.
                    unsafe {
                        self.compress(
                            chosen,
                            (start.add(at), list),
                            (small_start.add(moved), small),
                        );
                        self.compress(
                            chosen ^ all,
                            (start.add(at), list),
                            (start.add(at - moved), list),
                        );
                    }
                    moved += chosen.count_ones() as usize;
                }
                // SAFETY: as above.
                unsafe { (self.seal(small_start, small), self.seal(start, large)) };
                Ok(if flip == 0 {
                    [small, large]
                } else {
                    [large, small]
                })
            },
        )
    }

    /// The coordinates of a vector of shapes.
    ///
    /// # Safety
    /// `start` must come from [`Stack::pointers`] for `list`, and `at` be at most its length.
    #[inline(always)]
    unsafe fn load(self, start: *const T, list: List, at: usize) -> [S::Reals; N] {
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
    unsafe fn seal(self, start: *mut T, list: List) {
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
pub(crate) fn reduce<V: Pod, T: Real>(vector: V, fold: impl Fn(T, T) -> T) -> T {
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
