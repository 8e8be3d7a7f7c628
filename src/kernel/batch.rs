//! The kernel's input: a stretch of any layout and index type, described so that the kernel is compiled
//! once for all of them.

use bytemuck::cast_slice;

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

    #[inline(always)]
    pub(super) fn as_narrow_pairs(&'a self) -> Option<NarrowPairs<'a>> {
        match *self {
            Self::Interleaved(Column {
                indices: Indices::Narrow(both),
                base: 0,
                ..
            }) => Some(NarrowPairs {
                words: both.as_chunks().0,
                batch: self,
            }),
            _ => None,
        }
    }

    /// Copies the pairs of one word.
    #[inline(always)]
    pub fn load(&self, word: usize, columns: &mut Columns) {
        match self.len() - word * WORD {
            WORD.. => self.load_first(WORD, word, columns),
            _ => self.load_last(word, columns),
        }
    }

    #[inline(never)]
    fn load_last(&self, word: usize, columns: &mut Columns) {
        *columns = Columns::ZERO;
        self.load_first(self.len() % WORD, word, columns);
    }

    #[inline(always)]
    fn load_first(&self, len: usize, word: usize, Columns([firsts, seconds]): &mut Columns) {
        let (firsts, seconds, start) = (&mut firsts[..len], &mut seconds[..len], word * WORD);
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
}

/// A [`Batch`] that is known to be of interleaved 32-bit pairs that count from 0.
#[derive(Clone, Copy)]
pub(super) struct NarrowPairs<'a> {
    words: &'a [[u32; 2 * WORD]],
    batch: &'a Batch<'a>,
}

impl NarrowPairs<'_> {
    #[inline(always)]
    pub fn load(self, word: usize, columns: &mut Columns) {
        match (self.words.get(word), &mut columns.0) {
            (Some(both), [firsts, seconds]) => unzip(both, 0, firsts, seconds),
            _ => self.batch.load_last(word, columns),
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
        let indices = &indices[..shapes.len()];
        prefetch_ahead(indices.as_ptr(), indices.len());
        for (shape, index) in shapes.iter_mut().zip(indices) {
            *shape = index.shape(self.base, self.mask);
        }
    }
}

#[inline(always)]
fn unzip(both: &[impl Integer], base: u32, firsts: &mut [u32], seconds: &mut [u32]) {
    let pairs = &both.as_chunks::<2>().0[..firsts.len()];
    prefetch_ahead(pairs.as_ptr(), pairs.len());
    for ((first, second), [a, b]) in firsts.iter_mut().zip(seconds).zip(pairs) {
        (*first, *second) = (a.shape(base, NO_FLAGS), b.shape(base, NO_FLAGS));
    }
}
