//! Queries against the index: the shapes that a box overlaps, and those that it meets on its way along a segment.

use std::ops::ControlFlow::{self, Break, Continue};

use bytemuck::{bytes_of, cast_slice_mut};

use super::index::{Index, LEAF, MAX_PENDING, Seeker};
use super::node::{Aabb, WIDTH, lanes};
use crate::arch::Floats;
use crate::bitmask::set_bits;
use crate::find::real::Real;

/// A box that moves by `path`. A ray's has no size.
#[derive(Clone, Copy)]
pub(super) struct Sweep {
    pub lower: [f64; 3],
    pub upper: [f64; 3],
    pub path: [f64; 3],
}

impl Sweep {
    /// The share of its path after which it first touches a box. This is the definition: the tests of the
    /// nodes only bound it.
    fn entry<T: Real, const N: usize>(&self, aabb: Aabb<T, N>) -> Option<f64> {
        let (mut entry, mut exit) = (0.0_f64, 1.0_f64);
        for axis in 0..N / 2 {
            let (low, high) = (
                aabb.0[axis].into() - self.upper[axis],
                aabb.0[N / 2 + axis].into() - self.lower[axis],
            );
            let (near, far) = match self.path[axis] {
                0.0 if low <= 0.0 && high >= 0.0 => continue,
                0.0 => return None,
                path @ ..0.0 => (high / path, low / path),
                path => (low / path, high / path),
            };
            (entry, exit) = (if near > entry { near } else { entry }, exit.min(far));
        }
        (entry <= exit).then_some(entry)
    }
}

impl<T: Real, const N: usize> Index<T, N> {
    /// Returns the number of its tests.
    #[inline(always)]
    pub fn overlap<S: Floats<T>>(
        &self,
        simd: S,
        aabb: Aabb<T, N>,
        seeker: Seeker,
        visit: &mut dyn FnMut(u32) -> ControlFlow<()>,
    ) -> usize {
        self.descend(
            simd,
            aabb,
            seeker,
            &mut [0; MAX_PENDING],
            #[inline(always)]
            |leaf| {
                let leaf = &self.nodes[leaf];
                for lane in set_bits(leaf.boxes.overlapping(simd, aabb.splat(simd))) {
                    visit(leaf.children[lane % WIDTH])?;
                }
                Continue(())
            },
        )
    }

    /// Visits nearer nodes first. `visit` is shown each shape and its entry, and says how far the sweep still goes.
    #[inline(always)]
    pub fn cast<S: Floats<T>>(
        &self,
        simd: S,
        sweep: &Sweep,
        visit: &mut dyn FnMut(u32, f64) -> ControlFlow<(), f64>,
    ) {
        // Covers the rounding of the reciprocals and products, and their underflow.
        let loosen = |share: f64| share * (1.0 + 1e-6) + 1e-30;
        let zero = simd.splat(T::of(0.0));
        // For each axis: the columns of the near and the far side, their origins, and the reciprocal of the path.
        let mut axes = [([0; 2], [zero; 3]); 3];
        for (axis, (columns, values)) in axes.iter_mut().enumerate().take(N / 2) {
            let (path, mut origins) = (
                sweep.path[axis] + 0.0,
                [sweep.upper[axis], sweep.lower[axis]],
            );
            *columns = [axis, N / 2 + axis];
            if path < 0.0 {
                columns.reverse();
                origins.reverse();
            }
            // With a NaN, the axis holds back nothing.
            let is_usable = path == 0.0 || (1e-30..1e30).contains(&path.abs());
            let reciprocal = if is_usable { path.recip() } else { f64::NAN };
            *values = [
                simd.splat(T::of(origins[0])),
                simd.splat(T::of(origins[1])),
                simd.splat(T::of(reciprocal)),
            ];
        }
        let (slack, tiny) = (simd.splat(T::of(1.0 + 1e-6)), simd.splat(T::of(1e-30)));

        let (mut pending, mut len, mut limit) = ([(0.0_f32, 0_u32); MAX_PENDING], 1, 1.0);
        pending[0].1 = self.root;
        while len > 0 {
            len -= 1;
            let (entry, child) = pending[len];
            if f64::from(entry) > loosen(limit) {
                continue;
            }
            let (node, mut entries, mut hits) = (
                &self.nodes[(child & !LEAF) as usize],
                [T::of(0.0); WIDTH],
                0,
            );
            for lane in lanes::<S, T>() {
                let (mut entry, mut exit) = (zero, simd.splat(T::of(limit)));
                for &([near, far], [near_origin, far_origin, reciprocal]) in &axes[..N / 2] {
                    let near = simd.sub(node.boxes.load::<S>(near, lane), near_origin);
                    let far = simd.sub(node.boxes.load::<S>(far, lane), far_origin);
                    (entry, exit) = (
                        simd.max(simd.mul(near, reciprocal), entry),
                        simd.min(simd.mul(far, reciprocal), exit),
                    );
                }
                // Only the NaN of an unused lane is not at most itself.
                let used = [node.boxes.load::<S>(0, lane); 2];
                hits |= simd.all_le([[entry, simd.add(simd.mul(exit, slack), tiny)], used]) << lane;
                cast_slice_mut(&mut entries[lane..lane + S::LANES])
                    .copy_from_slice(bytes_of(&entry));
            }
            let start = len;
            for lane in set_bits(hits).map(|lane| lane % WIDTH) {
                if child & LEAF == 0 {
                    self.prefetch(node.children[lane]);
                    let (next, mut at) = ((entries[lane].into() as f32, node.children[lane]), len);
                    while at > start && pending[at - 1].0 < next.0 {
                        (pending[at], at) = (pending[at - 1], at - 1);
                    }
                    (pending[at], len) = (next, len + 1);
                } else if let Some(entry) = sweep
                    .entry(node.boxes.get(lane))
                    .filter(|&entry| T::of(entry).into() <= limit)
                {
                    match visit(node.children[lane], entry) {
                        Continue(share) => limit = share.min(limit),
                        Break(()) => return,
                    }
                }
            }
        }
    }
}
