//! Buffers in which a batch of any layout becomes 32-bit indices that count from 0.
//!
//! So the kernel is compiled once, and not for each layout and index type. A slice of `[u32; 2]` is
//! read where it lies.

use bytemuck::Pod;

use super::index::Index;
use crate::bitmask::WORD;

/// The items past a batch's end that may be scribbled on, or read.
const SLACK: usize = WORD;

#[derive(Clone, Default)]
pub struct Staging {
    pub(super) pairs: Vec<[u32; 2]>,
    pub(super) firsts: Vec<u32>,
    pub(super) seconds: Vec<u32>,
    /// A neighbour list's entries as the caller wrote them, end to end.
    pub(super) entries: Vec<u64>,
}

/// `buffer` as at least `len` items and some slack.
#[inline(always)]
pub(super) fn room<T: Pod>(buffer: &mut Vec<T>, len: usize) -> &mut [T] {
    if buffer.len() < len + SLACK {
        buffer.resize(len + SLACK, T::zeroed());
    }
    buffer
}

/// The shapes that `indices` name: themselves if they need no change, and otherwise a copy in `buffer`.
#[inline(always)]
pub(super) fn shapes<'a, I: Index>(
    indices: &'a [I],
    (base, mask): (u32, u64),
    buffer: &'a mut [u32],
) -> &'a [u32] {
    if size_of::<I>() == size_of::<u32>() && base == 0 && mask as u32 == u32::MAX {
        return bytemuck::cast_slice(indices);
    }
    let buffer = &mut buffer[..indices.len()];
    for (shape, index) in buffer.iter_mut().zip(indices) {
        *shape = index.shape(base, mask);
    }
    buffer
}

/// Two columns as pairs.
#[inline(always)]
pub(super) fn zip(
    firsts: impl Iterator<Item = u32>,
    seconds: impl ExactSizeIterator<Item = u32>,
    buffer: &mut Vec<[u32; 2]>,
) -> &[[u32; 2]] {
    let len = seconds.len();
    let pairs = &mut room(buffer, len)[..len];
    for (pair, (a, b)) in pairs.iter_mut().zip(firsts.zip(seconds)) {
        *pair = [a, b];
    }
    pairs
}
