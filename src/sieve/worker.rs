//! The steps that calls are made of, each on one thread or many.

use bytemuck::Pod;

use super::scan::{Decided, Scan};
#[cfg(feature = "rayon")]
use super::threads;
use crate::Result;
use crate::array::Target;
use crate::bitmask::WORD;
use crate::kernel::{Block, Kernel, Selection};
use crate::layout::{Cursor, Source};

#[derive(Clone)]
pub(super) struct Worker {
    pub kernel: Kernel,
    pub may_use_threads: bool,
    block: Box<Block>,
}

impl Worker {
    pub fn new() -> Self {
        Self {
            kernel: Kernel::selected(),
            may_use_threads: false,
            block: Box::new(Block::new()),
        }
    }

    #[cfg(feature = "rayon")]
    pub fn uses_threads(&self, len: usize) -> bool {
        self.may_use_threads && threads::pay_for(len)
    }

    #[cfg(not(feature = "rayon"))]
    pub fn uses_threads(&self, _len: usize) -> bool {
        false
    }

    /// Shows `visit` every block, in order, on the calling thread.
    pub fn each_block<P: Source + ?Sized>(
        &mut self,
        scan: &Scan<P>,
        visit: impl FnMut(Decided),
    ) -> Result<usize> {
        scan.each_block(&mut self.block, Cursor::default(), scan.len, visit)
    }

    pub fn count<P: Source + ?Sized>(&mut self, scan: &Scan<P>) -> Result<usize> {
        #[cfg(feature = "rayon")]
        if self.uses_threads(scan.len) {
            return threads::count(scan);
        }
        self.each_block(scan, |_| {})
    }

    /// Fills `words`, which has a bit for each pair. Returns how many are set.
    pub fn mask<P: Source + ?Sized>(&mut self, scan: &Scan<P>, words: &mut [u64]) -> Result<usize> {
        #[cfg(feature = "rayon")]
        if self.uses_threads(scan.len) {
            return threads::mask(scan, words);
        }
        scan.mask(&mut self.block, Cursor::default(), words)
    }

    /// Decides every pair into `words`. Returns the selection and how many it keeps.
    pub fn select<'a, P: Source + ?Sized>(
        &mut self,
        scan: &Scan<P>,
        words: &'a mut Vec<u64>,
    ) -> Result<(Selection<'a>, usize)> {
        words.resize(scan.len.div_ceil(WORD), 0);
        let kept = self.mask(scan, words)?;
        Ok((Selection::new(self.kernel, words, scan.len, kept), kept))
    }

    /// Writes the `kept` items of `selection`, each being `width` of `values`, to `out`.
    #[expect(unsafe_code, reason = "the output is not cleared first")]
    pub fn copy<T: Pod + Send + Sync>(
        &self,
        selection: Selection,
        kept: usize,
        values: &[T],
        width: usize,
        out: Target<T>,
    ) -> Result<usize> {
        assert_eq!(values.len(), selection.len() * width);
        let mut out = out.appender();
        let write = |room: &mut _| {
            #[cfg(feature = "rayon")]
            if self.uses_threads(selection.len()) {
                return threads::copy(selection, values, width, room);
            }
            selection.copy(values, width, room);
        };
        // SAFETY: there is an item for each bit, so all the kept ones are written.
        unsafe { out.append(kept * width, write) };
        out.finish().map(|_| kept)
    }
}
