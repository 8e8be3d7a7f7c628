//! World and body ids, as one column of 32-bit codes.

use super::numbering::Numbering;
use super::optional::OptionalColumn;

/// The first code that stands for a numbered id.
const NUMBERED: u32 = 1 << 31;

/// Each shape's `[world, body]`, side by side so that one load fetches both. Two codes are equal
/// exactly when their ids are, and the code of -1 is 0.
///
/// Small ids are their own code, plus one. Only the others need a hash map.
#[derive(Clone, Debug, Default)]
pub(crate) struct Ids {
    codes: OptionalColumn<[u32; 2]>,
    large: Numbering<i64>,
    /// How many shapes are in just one world.
    in_worlds: usize,
}

/// Whether two shapes with these codes are in different worlds, or of one body.
#[inline(always)]
pub(crate) fn keep_apart([world, body]: [u32; 2], [other_world, other_body]: [u32; 2]) -> bool {
    (world != other_world) & (world != 0) & (other_world != 0) | (body == other_body) & (body != 0)
}

impl Ids {
    /// Either iterator may be empty, which gives every shape an id of -1.
    pub fn new(
        mut worlds: impl Iterator<Item = i64>,
        mut bodies: impl Iterator<Item = i64>,
    ) -> Self {
        let mut ids = Self::default();
        let mut codes = Vec::with_capacity(worlds.size_hint().0.max(bodies.size_hint().0));
        while let both @ ([Some(_), _] | [_, Some(_)]) = [worlds.next(), bodies.next()] {
            codes.push(both.map(|id| id.map_or(0, |id| ids.encode(id))));
        }
        ids.in_worlds = codes.iter().filter(|[world, _]| *world != 0).count();
        ids.codes = OptionalColumn::new(codes);
        ids
    }

    #[inline]
    pub fn get(&self, index: usize) -> [i64; 2] {
        self.codes.get(index).map(|code| self.id(code))
    }

    /// The id that a shape's code stands for.
    #[inline]
    pub fn id(&self, code: u32) -> i64 {
        match code.checked_sub(NUMBERED) {
            Some(number) => self.large.values()[number as usize],
            None => i64::from(code) - 1,
        }
    }

    #[inline]
    pub fn body(&self, index: usize) -> i64 {
        self.id(self.codes.get(index)[1])
    }

    /// Whether two shapes are in different worlds.
    #[inline]
    pub fn worlds_differ(&self, a: usize, b: usize) -> bool {
        keep_apart([self.codes.get(a)[0], 0], [self.codes.get(b)[0], 0])
    }

    /// Whether `id` takes a place in the hash map.
    pub fn is_large(id: i64) -> bool {
        !(-1..i64::from(NUMBERED) - 1).contains(&id)
    }

    /// Sets the ids of one shape in a table of `shapes`, which may just have grown.
    pub fn set(&mut self, index: usize, ids: [i64; 2], shapes: usize) {
        for code in self.codes.get(index) {
            if let Some(number) = code.checked_sub(NUMBERED) {
                self.large.release(number);
            }
        }
        let codes = ids.map(|id| self.encode(id));
        self.in_worlds += usize::from(codes[0] != 0);
        self.in_worlds -= usize::from(self.codes.get(index)[0] != 0);
        self.codes.set(index, codes, shapes);
    }

    pub fn has_worlds(&self) -> bool {
        self.in_worlds > 0
    }

    /// Every shape's codes, unless all ids are -1.
    #[inline]
    pub fn codes(&self) -> Option<&[[u32; 2]]> {
        self.codes.in_use()
    }

    #[inline]
    fn encode(&mut self, id: i64) -> u32 {
        match Self::is_large(id) {
            true => NUMBERED + self.large.acquire(id),
            false => (id + 1) as u32,
        }
    }
}
