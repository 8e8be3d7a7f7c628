//! The buffers that a call writes to, and what they should hold afterwards.

use std::fmt::Debug;

use bytemuck::Pod;

/// The items on each side of a roomy slice, and to spare within it: more than any vector holds.
const MARGIN: usize = 67;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Room {
    /// A `Vec` with old contents.
    Vec,
    /// A slice that is a whole allocation, just long enough.
    Exact,
    /// A slice with room to spare, between sentinels.
    Roomy,
    /// A slice that is one item too short, between sentinels.
    Short,
}

impl Room {
    pub const ALL: [Self; 4] = [Self::Vec, Self::Exact, Self::Roomy, Self::Short];

    /// For the other output of a call that has two, so that only one is too short.
    pub fn enough(self) -> Self {
        match self {
            Self::Short => Self::Exact,
            _ => self,
        }
    }
}

pub struct Output<T> {
    pub buffer: Vec<T>,
    room: Room,
    margin: usize,
}

impl<T: Pod + PartialEq + Debug> Output<T> {
    /// An output for a result of `len` items.
    pub fn new(room: Room, len: usize) -> Self {
        let (len, margin) = match room {
            Room::Vec => (len % 3 * len, 0),
            Room::Exact => (len, 0),
            Room::Roomy => (len + len % MARGIN, MARGIN),
            Room::Short => (len.saturating_sub(1), MARGIN),
        };
        Self {
            buffer: vec![sentinel(); len + 2 * margin],
            room,
            margin,
        }
    }

    pub fn slice(&mut self) -> &mut [T] {
        let end = self.buffer.len() - self.margin;
        &mut self.buffer[self.margin..end]
    }

    /// The result of `len` items.
    pub fn result(&self, len: usize) -> &[T] {
        if self.room == Room::Vec {
            assert_eq!(self.buffer.len(), len, "the length of the output");
        }
        &self.buffer[self.margin..][..len]
    }

    pub fn check_sentinels(&self) {
        let after = &self.buffer[self.buffer.len() - self.margin..];
        let mut margins = self.buffer[..self.margin].iter().chain(after);
        let intact = margins.all(|&item| item == sentinel());
        assert!(intact, "a store went outside the {:?} slice", self.room);
    }
}

/// Evaluates `$call` with each named [`Output`] lent as the `Vec` or the slice that `$room` asks
/// for, and then checks their sentinels.
macro_rules! lend {
    ($room:expr, $($output:ident),+ => $call:expr) => {{
        let result = if $room == Room::Vec {
            $(let $output = &mut $output.buffer;)+
            $call
        } else {
            $(let $output = $output.slice();)+
            $call
        };
        $($output.check_sentinels();)+
        result
    }};
}
pub(crate) use lend;

/// As an index, it lies past any table.
pub fn sentinel<T: Pod>() -> T {
    let mut item = T::zeroed();
    bytemuck::bytes_of_mut(&mut item).fill(0xa5);
    item
}

pub fn bitmask(verdicts: &[bool]) -> Vec<u64> {
    let mut words = vec![0; verdicts.len().div_ceil(64)];
    for (position, &keep) in verdicts.iter().enumerate() {
        words[position / 64] |= u64::from(keep) << (position % 64);
    }
    words
}

pub fn selected<T: Copy>(items: &[T], verdicts: &[bool]) -> Vec<T> {
    let kept = items.iter().zip(verdicts).filter(|&(_, &keep)| keep);
    kept.map(|(&item, _)| item).collect()
}
