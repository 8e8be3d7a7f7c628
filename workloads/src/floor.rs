//! The floor: the time to read the pairs and write as many bytes as are kept, with no look-up.

use std::hint::black_box;

use rayon::prelude::*;

/// Input words a block: 16 KiB, so that reading and writing alternate as they do in a filter.
const BLOCK: usize = 4096;

/// Reads each word of `input` once and fills `output`, which is no longer than it.
pub(crate) fn stream(input: &[u32], output: &mut [u32]) {
    let share = output
        .len()
        .div_ceil(input.len().div_ceil(BLOCK).max(1))
        .max(1)
        .next_multiple_of(16);
    let mut outputs = output.chunks_mut(share);
    let mut sum = 0;
    for block in input.chunks(BLOCK) {
        let written = outputs.next().unwrap_or_default();
        let copied = written.len().min(block.len());
        written[..copied].copy_from_slice(&block[..copied]);
        sum = block[copied..].iter().fold(sum, |sum, word| sum ^ word);
        written[copied..].fill(sum);
    }
    black_box((sum, output));
}

/// The same on every thread of the current pool.
pub(crate) fn stream_in_parallel(input: &[u32], output: &mut [u32]) {
    let parts = 4 * rayon::current_num_threads();
    let part = |len: usize| len.div_ceil(parts).max(1);
    // A short output has fewer parts, and all of the input must still be read.
    let outputs = output
        .chunks_mut(part(output.len()))
        .chain(std::iter::repeat_with(Default::default));
    let tasks = Vec::from_iter(input.chunks(part(input.len())).zip(outputs));
    tasks
        .into_par_iter()
        .for_each(|(input, output)| stream(input, output));
}
