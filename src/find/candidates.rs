//! Pairs that are near enough, and wait for the rule.

use bytemuck::cast_slice_mut;

use super::real::Real;
use super::stack::PAD;
use crate::Result;
use crate::error::reserve;

/// Room for the last vector of two lists, and for a store past them.
const SLACK: usize = 3 * PAD;

/// The ids of both shapes, and the first one's key. The second ids are in the bits of a coordinate, as the
/// stack holds them.
#[derive(Clone, Default)]
pub(super) struct Candidates {
    firsts: Vec<u32>,
    keys: Vec<u32>,
    seconds: Vec<u64>,
    pub len: usize,
}

impl Candidates {
    /// So many are filtered at once: enough to repay the kernel, and few enough for the first-level cache.
    pub const BATCH: usize = 1024;

    /// Makes room for a batch, and for a shape with `more` candidates after it.
    #[inline]
    pub fn reserve(&mut self, more: usize) -> Result<()> {
        let room = Self::BATCH + more + SLACK;
        if room > self.firsts.len() {
            reserve(&mut self.seconds, room, "the search")?;
            reserve(&mut self.firsts, room, "the search")?;
            reserve(&mut self.keys, room, "the search")?;
            self.keys.resize(room, 0);
            self.seconds.resize(room, 0);
            self.firsts.resize(room, 0);
        }
        Ok(())
    }

    /// The first ids, their keys and the second ids, as long as [`reserve`](Self::reserve) has made them
    /// for `more`.
    #[inline(always)]
    pub fn rooms<T: Real>(&mut self, more: usize) -> (&mut [u32], &mut [u32], &mut [T]) {
        self.columns(Self::BATCH + more + SLACK)
    }

    /// The first `len` items of each column.
    #[inline(always)]
    pub fn columns<T: Real>(&mut self, len: usize) -> (&mut [u32], &mut [u32], &mut [T]) {
        (
            &mut self.firsts[..len],
            &mut self.keys[..len],
            &mut cast_slice_mut(&mut self.seconds)[..len],
        )
    }

    /// Keeps those of one shape, from `start` on, that pass `test`.
    pub fn retain_from<T: Real>(&mut self, start: usize, test: impl Fn(u32, u32) -> bool) {
        let (mut kept, (firsts, _, seconds)) = (start, self.columns::<T>(self.len));
        for at in start..firsts.len() {
            seconds[kept] = seconds[at];
            kept += usize::from(test(firsts[at], seconds[at].id()));
        }
        self.len = kept;
    }
}
