//! Stores that go past the cache. A plain store first reads its line from memory, which halves the speed at which
//! a large output can be written.

use std::marker::PhantomData;

/// Such stores are ordered only by a fence. So it keeps what it has written borrowed until it is dropped.
#[derive(Default)]
pub(crate) struct Stream<'a> {
    is_used: bool,
    /// A fence orders only the stores of its own thread.
    targets: PhantomData<*mut &'a mut [u8]>,
}

impl<'a> Stream<'a> {
    /// Fills `to` with the front of `from`.
    pub fn copy(&mut self, from: &[u8], to: &'a mut [u8]) {
        self.is_used = true;
        #[cfg(all(target_arch = "x86_64", not(miri)))]
        {
            use std::arch::x86_64::{__m128i, _mm_stream_si128};
            let (from, (head, vectors, tail)) = (
                &from[..to.len()],
                bytemuck::pod_align_to_mut::<_, __m128i>(to),
            );
            head.copy_from_slice(&from[..head.len()]);
            tail.copy_from_slice(&from[from.len() - tail.len()..]);
            for (vector, &bytes) in vectors
                .iter_mut()
                .zip(from[head.len()..].as_chunks::<16>().0)
            {
                // SAFETY: the reference is aligned, and nothing touches it before the fence.
                unsafe { _mm_stream_si128(vector, bytemuck::cast(bytes)) };
            }
        }
        #[cfg(not(all(target_arch = "x86_64", not(miri))))]
        to.copy_from_slice(&from[..to.len()]);
    }
}

impl Drop for Stream<'_> {
    fn drop(&mut self) {
        if self.is_used {
            #[cfg(all(target_arch = "x86_64", not(miri)))]
            // SAFETY: every x86-64 CPU has the instruction.
            unsafe {
                std::arch::x86_64::_mm_sfence();
            }
        }
    }
}
