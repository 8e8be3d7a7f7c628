//! Reading a bitmask from any bit on, as the rows of a neighbour list need.

use crate::bitmask::WORD;

/// The words whose running counts [`rank`] holds at once.
const RANKED: usize = 128;

/// A reader of a bitmask. Past the end, every bit is 0.
pub(super) struct Bits<'a> {
    words: &'a [u64],
    next: usize,
}

impl<'a> Bits<'a> {
    #[inline(always)]
    pub(super) fn new(words: &'a [u64], next: usize) -> Self {
        Self { words, next }
    }

    /// Takes `len` bits, which must be no more than 56.
    #[inline(always)]
    pub(super) fn take(&mut self, len: usize) -> u64 {
        let (bytes, first) = (bytemuck::cast_slice(self.words), self.next / 8);
        let bits = match bytes.get(first..first + 8) {
            Some(eight) if cfg!(target_endian = "little") => {
                bytemuck::pod_read_unaligned::<u64>(eight) >> (self.next % 8)
            }
            _ => word_at(self.words, self.next),
        };
        self.next = self.next.wrapping_add(len);
        bits & ((1 << len) - 1)
    }
}

/// See [`Selection::rank`](super::Selection::rank).
#[inline(always)]
pub(super) fn rank<T: Copy>(
    words: &[u64],
    mut items: &mut [T],
    place: impl Fn(T) -> usize,
    counted: impl Fn(usize) -> T,
) {
    let (mut total, mut before) = (0, [0; RANKED]);
    for (number, words) in words.chunks(RANKED).enumerate() {
        for (before, word) in before.iter_mut().zip(words) {
            *before = total;
            total += word.count_ones() as usize;
        }
        let mut done = 0;
        for item in &mut *items {
            let bit = place(*item).wrapping_sub(number * RANKED * WORD);
            let Some(word) = words.get(bit / WORD) else {
                break;
            };
            let earlier = word & ((1 << (bit % WORD)) - 1);
            *item = counted(before[bit / WORD] + earlier.count_ones() as usize);
            done += 1;
        }
        items = &mut items[done..];
    }
    items.fill(counted(total));
}

/// The 64 bits from number `first` on.
#[inline(always)]
pub(super) fn word_at(words: &[u64], first: usize) -> u64 {
    let word = |index| u128::from(words.get(index).copied().unwrap_or(0));
    ((word(first / WORD + 1) << WORD | word(first / WORD)) >> (first % WORD)) as u64
}
