//! Small numbers for large values.

use std::hash::Hash;

use foldhash::HashMap;

use crate::rule::class::Class;

/// The values that [`Numbering::acquire_all`] remembers.
const RECENT: usize = 1 << 9;

/// A value that can be numbered.
pub(crate) trait Value: Copy + Eq + Hash {
    /// A very cheap hash. A bad one costs only time.
    fn digest(self) -> u64;
}

impl Value for i64 {
    #[inline(always)]
    fn digest(self) -> u64 {
        self.cast_unsigned()
    }
}

impl Value for Class {
    #[inline(always)]
    fn digest(self) -> u64 {
        // The rotation keeps a bit of the mask from cancelling the same bit of the category.
        self.category ^ self.mask.rotate_left(23) ^ u64::from(self.flags)
    }
}

/// Numbers the distinct values in use from 0, counts their users, and recycles a number when its
/// last user has gone. So the numbers stay below the most values that were ever in use at once.
#[derive(Clone, Debug)]
pub(crate) struct Numbering<T> {
    numbers: HashMap<T, u32>,
    values: Vec<T>,
    users: Vec<u32>,
    free: Vec<u32>,
}

#[derive(Clone, Copy)]
struct Recent<T> {
    value: T,
    number: u32,
    /// The users that the numbering has yet to count.
    new_users: u32,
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

impl<T: Value> Numbering<T> {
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

    /// Acquires each of `values` and writes its number. Shapes repeat a few values, so a small cache
    /// saves most searches. It gives up with `false` at a number that is too large for `N`, after which
    /// the counts of users are wrong.
    #[inline(always)]
    pub fn acquire_all<N: TryFrom<u32>>(
        &mut self,
        values: impl Iterator<Item = T> + Clone,
        numbers: &mut [N],
    ) -> bool {
        let Some(first) = values.clone().next() else {
            return true;
        };
        let number = self.acquire(first);
        self.users[number as usize] -= 1;
        let mut recent = [Recent {
            value: first,
            number,
            new_users: 0,
        }; RECENT];
        for (number, value) in numbers.iter_mut().zip(values) {
            // Multiplying by the golden ratio spreads nearby digests over the highest bits.
            let spread = value.digest().wrapping_mul(0x9e37_79b9_7f4a_7c15);
            let slot = &mut recent[(spread >> (u64::BITS - RECENT.ilog2())) as usize];
            if slot.value == value {
                slot.new_users += 1;
            } else {
                self.replace(slot, value);
            }
            match N::try_from(slot.number) {
                Ok(narrow) => *number = narrow,
                Err(_) => return false,
            }
        }
        for slot in &recent {
            self.users[slot.number as usize] += slot.new_users;
        }
        true
    }

    #[inline(never)]
    fn replace(&mut self, slot: &mut Recent<T>, value: T) {
        self.users[slot.number as usize] += slot.new_users;
        *slot = Recent {
            value,
            number: self.acquire(value),
            new_users: 0,
        };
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
    #[inline]
    pub fn live(&self) -> usize {
        self.numbers.len()
    }
}
