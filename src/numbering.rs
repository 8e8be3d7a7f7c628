//! Small numbers for large values.

use std::hash::Hash;

use foldhash::HashMap;

/// Numbers the distinct values in use from 0, counts their users, and recycles a number when its
/// last user has gone. So the numbers stay below the most values that were ever in use at once.
#[derive(Clone, Debug)]
pub(crate) struct Numbering<T> {
    numbers: HashMap<T, u32>,
    values: Vec<T>,
    users: Vec<u32>,
    free: Vec<u32>,
}

impl<T> Default for Numbering<T> {
    fn default() -> Self {
        Self {
            numbers: HashMap::default(),
            values: Vec::new(),
            users: Vec::new(),
            free: Vec::new(),
        }
    }
}

impl<T: Copy + Eq + Hash> Numbering<T> {
    /// Adds a user of `value` and returns its number.
    #[inline]
    pub fn acquire(&mut self, value: T) -> u32 {
        let number = match self.numbers.get(&value) {
            Some(&number) => number,
            None => self.number_new(value),
        };
        self.users[number as usize] += 1;
        number
    }

    #[cold]
    fn number_new(&mut self, value: T) -> u32 {
        let number = self.free.pop().unwrap_or_else(|| {
            self.values.push(value);
            self.users.push(0);
            self.values.len() as u32 - 1
        });
        self.values[number as usize] = value;
        self.numbers.insert(value, number);
        number
    }

    /// Removes a user of `number`.
    #[inline]
    pub fn release(&mut self, number: u32) {
        self.users[number as usize] -= 1;
        if self.users[number as usize] == 0 {
            self.numbers.remove(&self.values[number as usize]);
            self.free.push(number);
        }
    }

    pub fn users(&self, number: u32) -> u32 {
        self.users[number as usize]
    }

    /// The value of every number given out so far. A free number keeps its last one.
    pub fn values(&self) -> &[T] {
        &self.values
    }

    /// How many values have a user.
    pub fn live(&self) -> usize {
        self.numbers.len()
    }
}
