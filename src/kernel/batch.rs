//! The kernel's input: a stretch of any layout and index type, described so that the kernel is compiled
//! once for all of them.

use bytemuck::{cast_slice, cast_slice_mut, pod_read_unaligned};

use crate::arch::Bytes;
use crate::arch::hint::prefetch_ahead;
use crate::bitmask::WORD;
use crate::index::{Index, Integer, NO_FLAGS};

/// Pairs that are decided together.
#[derive(Clone, Copy)]
pub enum Batch<'a> {
    Interleaved(Column<'a>),
    Split(Column<'a>, Column<'a>),
    /// Keys in place of the first shapes. Only for a table whose keys decide a pair alone.
    Keyed(Column<'a>, Column<'a>),
}

/// An array of indices as the caller wrote them.
#[derive(Clone, Copy)]
pub struct Column<'a> {
    indices: Indices<'a>,
    base: u32,
    mask: u64,
}

#[derive(Clone, Copy)]
enum Indices<'a> {
    Narrow(&'a [u32]),
    Wide(&'a [u64]),
}

/// A word's worth of pairs: the first shapes and the second, counting from 0 and filled up with zeros.
///
/// They are copies. A C or Python thread may change a list during a call, but not these, so an index
/// that has been checked stays so.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Columns(pub [[u32; WORD]; 2]);

impl Columns {
    pub const ZERO: Self = Self([[0; WORD]; 2]);
}

impl<'a> Batch<'a> {
    /// Entries, each beside the shape or the key of its row.
    #[inline(always)]
    pub fn of_rows(are_keys: bool, rows: &'a [u32], entries: Column<'a>) -> Self {
        match are_keys {
            true => Self::Keyed(Column::new(rows, 0), entries),
            false => Self::Split(Column::new(rows, 0), entries),
        }
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        match self {
            Self::Interleaved(both) => both.len() / 2,
            Self::Split(_, seconds) | Self::Keyed(_, seconds) => seconds.len(),
        }
    }

    #[inline(always)]
    pub(super) fn firsts_are_keys(&self) -> bool {
        matches!(self, Self::Keyed(..))
    }

    /// The indices, if they are interleaved, have 32 bits and count from 0.
    #[inline(always)]
    pub(super) fn as_narrow_pairs(&self) -> Option<&'a [u32]> {
        match *self {
            Self::Interleaved(Column {
                indices: Indices::Narrow(both),
                base: 0,
                ..
            }) => Some(both),
            _ => None,
        }
    }

    /// Copies the pairs of one word, which may be the last and short.
    #[inline(never)]
    pub fn load(&self, word: usize, columns: &mut Columns) {
        let start = word * WORD;
        if self.len() - start < WORD {
            *columns = Columns::ZERO;
        }
        let Columns([firsts, seconds]) = columns;
        match self {
            Self::Interleaved(Column { indices, base, .. }) => match indices {
                Indices::Narrow(both) => unzip(&both[2 * start..], *base, firsts, seconds),
                Indices::Wide(both) => unzip(&both[2 * start..], *base, firsts, seconds),
            },
            Self::Split(first, second) | Self::Keyed(first, second) => {
                first.load(start, firsts);
                second.load(start, seconds);
            }
        }
    }

    /// [`load`](Self::load) for a whole word, a vector at a time.
    #[inline(always)]
    pub(super) fn load_whole<S: Bytes>(self, simd: S, word: usize, columns: &mut Columns) {
        let (Columns([firsts, seconds]), start) = (columns, word * WORD);
        let (firsts, seconds) = (cast_slice_mut(firsts), cast_slice_mut(seconds));
        match self {
            Self::Interleaved(both) => both.vectors::<S, { 2 * WORD }>(
                simd,
                2 * start,
                #[inline(always)]
                |nth, [a, b]| [firsts[nth], seconds[nth]] = simd.deinterleave(a, b),
            ),
            Self::Split(first, second) | Self::Keyed(first, second) => {
                first.vectors::<S, WORD>(
                    simd,
                    start,
                    #[inline(always)]
                    |nth, two| [firsts[2 * nth], firsts[2 * nth + 1]] = two,
                );
                second.vectors::<S, WORD>(
                    simd,
                    start,
                    #[inline(always)]
                    |nth, two| [seconds[2 * nth], seconds[2 * nth + 1]] = two,
                );
            }
        }
    }
}

impl<'a> Column<'a> {
    /// Indices that count from `base`.
    #[inline(always)]
    pub fn new<I: Index>(indices: &'a [I], base: u32) -> Self {
        Self::masked(indices, base, NO_FLAGS)
    }

    /// Indices of which only the bits of `mask` name the shape. They must not be interleaved.
    #[inline(always)]
    pub fn masked<I: Index>(indices: &'a [I], base: u32, mask: u64) -> Self {
        let indices = match size_of::<I>() {
            4 => Indices::Narrow(cast_slice(indices)),
            _ => Indices::Wide(cast_slice(indices)),
        };
        Self {
            indices,
            base,
            mask,
        }
    }

    #[inline(always)]
    fn len(&self) -> usize {
        match self.indices {
            Indices::Narrow(indices) => indices.len(),
            Indices::Wide(indices) => indices.len(),
        }
    }

    #[inline(always)]
    fn load(&self, start: usize, shapes: &mut [u32]) {
        match self.indices {
            Indices::Narrow(indices) => self.convert(&indices[start..], shapes),
            Indices::Wide(indices) => self.convert(&indices[start..], shapes),
        }
    }

    #[inline(always)]
    fn convert(&self, indices: &[impl Integer], shapes: &mut [u32]) {
        for (shape, index) in shapes.iter_mut().zip(indices) {
            *shape = index.shape(self.base, self.mask);
        }
    }

    /// Gives `put` the [shapes](Integer::shape) of `N` indices from `start` on, two vectors at a time.
    #[inline(always)]
    fn vectors<S: Bytes, const N: usize>(
        self,
        simd: S,
        start: usize,
        mut put: impl FnMut(usize, [S::Vector; 2]),
    ) {
        let (base, mask) = (simd.splat_u32(self.base), simd.splat_u32(self.mask as u32));
        match self.indices {
            Indices::Narrow(indices) => {
                let indices = &indices[start..][..N];
                prefetch_ahead(indices.as_ptr(), N);
                for (nth, two) in indices.chunks_exact(S::WIDTH / 2).enumerate() {
                    let mut shapes: [S::Vector; 2] = pod_read_unaligned(cast_slice(two));
                    for shapes in &mut shapes {
                        *shapes = simd.sub_u32(simd.and(*shapes, mask), base);
                    }
                    put(nth, shapes);
                }
            }
            Indices::Wide(indices) => {
                let indices = &indices[start..][..N];
                prefetch_ahead(indices.as_ptr(), N);
                let high_mask = simd.splat_u32((self.mask >> 32) as u32);
                for (nth, four) in indices.chunks_exact(S::WIDTH / 2).enumerate() {
                    let four: [[S::Vector; 2]; 2] = pod_read_unaligned(cast_slice(four));
                    let mut shapes = [base; 2];
                    for (shapes, [a, b]) in shapes.iter_mut().zip(four) {
                        let (halves, low) = (
                            simd.deinterleave(a, b),
                            usize::from(cfg!(target_endian = "big")),
                        );
                        let is_wide =
                            simd.min_u32(simd.and(halves[1 - low], high_mask), simd.splat_u32(1));
                        let shape = simd.sub_u32(simd.and(halves[low], mask), base);
                        *shapes = simd.or(shape, simd.sub_u32(simd.splat_u32(0), is_wide));
                    }
                    put(nth, shapes);
                }
            }
        }
    }
}

#[inline(always)]
fn unzip(both: &[impl Integer], base: u32, firsts: &mut [u32], seconds: &mut [u32]) {
    for ((first, second), [a, b]) in firsts.iter_mut().zip(seconds).zip(both.as_chunks().0) {
        (*first, *second) = (a.shape(base, NO_FLAGS), b.shape(base, NO_FLAGS));
    }
}
