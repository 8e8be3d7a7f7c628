//! The one place where a lane is read without a bounds check for each pair.

/// Which shape of each pair.
#[derive(Clone, Copy)]
pub(crate) enum Side {
    A,
    B,
}

impl Side {
    #[inline(always)]
    pub fn other(self) -> Self {
        match self {
            Self::A => Self::B,
            Self::B => Self::A,
        }
    }
}

/// Some pairs of a block, which look shapes up with one bounds check for all.
#[derive(Clone, Copy)]
pub(crate) struct Lot<'a> {
    pairs: &'a [[u32; 2]],
    shapes: u32,
    /// The side on which a [`window`](super::window) is worth trying.
    pub creeping: Option<Side>,
}

impl<'a> Lot<'a> {
    /// # Safety
    /// Every index in `pairs` must be below `shapes`, and they must be aligned to 8 bytes.
    #[inline(always)]
    pub unsafe fn new(pairs: &'a [[u32; 2]], shapes: u32, creeping: Option<Side>) -> Self {
        Self {
            pairs,
            shapes,
            creeping,
        }
    }

    /// The `len` pairs from `first` on.
    #[inline(always)]
    pub fn part(self, first: usize, len: usize) -> Self {
        Self {
            pairs: &self.pairs[first..][..len],
            ..self
        }
    }

    #[inline(always)]
    pub fn pairs(self) -> &'a [[u32; 2]] {
        self.pairs
    }

    /// Both indices of a pair. Loads limit the kernel, so they are fetched as one.
    #[inline(always)]
    pub fn pair(self, pair: usize) -> [u32; 2] {
        // SAFETY: the pair is aligned. The read is volatile only so that it stays a single load.
        let both = unsafe {
            std::ptr::from_ref(&self.pairs[pair])
                .cast::<u64>()
                .read_volatile()
        };
        let (low, high) = (both as u32, (both >> u32::BITS) as u32);
        if cfg!(target_endian = "little") {
            [low, high]
        } else {
            [high, low]
        }
    }

    /// What `lane` holds for both shapes of a pair.
    #[inline(always)]
    pub fn both<T>(self, lane: &[T], pair: usize) -> [&T; 2] {
        self.check(lane);
        let [a, b] = self.pair(pair);
        // SAFETY: every index is below `shapes`.
        unsafe {
            [
                lane.get_unchecked(a as usize),
                lane.get_unchecked(b as usize),
            ]
        }
    }

    /// What `lane` holds for one shape of a pair.
    #[inline(always)]
    pub fn one<T>(self, lane: &[T], pair: usize, side: Side) -> &T {
        self.check(lane);
        let index = &self.pairs[pair][side as usize];
        // SAFETY: every index is below `shapes`. The read is volatile only so that it stays a load,
        // which is cheaper than taking the index out of a vector that happens to hold it.
        unsafe { lane.get_unchecked(std::ptr::read_volatile(index) as usize) }
    }

    /// It is the same for every pair, so the compiler hoists it out of the loop.
    #[inline(always)]
    fn check<T>(self, lane: &[T]) {
        assert!(self.shapes as usize <= lane.len());
    }
}
