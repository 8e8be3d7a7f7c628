//! Small numbers for large values.

use std::hash::Hash;

use foldhash::HashMap;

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

    /// Acquires each of `values`, and lets `put` add its number to its key. Shapes repeat a few values,
    /// so a small cache saves most searches. It gives up at a number of `limit` or more, after which
    /// the counts of users are wrong.
    #[inline(always)]
    pub fn acquire_all(
        &mut self,
        values: impl Iterator<Item = T> + Clone,
        limit: u32,
        keys: &mut [u32],
        put: impl Fn(u32, u32) -> u32,
    ) -> Option<()> {
        let Some(first) = values.clone().next() else {
            return Some(());
        };
        let number = self.acquire(first);
        self.users[number as usize] -= 1;
        let mut recent = [Recent {
            value: first,
            number,
            new_users: 0,
        }; RECENT];
        for (key, value) in keys.iter_mut().zip(values) {
            // Multiplying by the golden ratio spreads nearby digests over the highest bits.
            let spread = value.digest().wrapping_mul(0x9e37_79b9_7f4a_7c15);
            let slot = &mut recent[(spread >> (u64::BITS - RECENT.ilog2())) as usize];
            if slot.value == value {
                slot.new_users += 1;
            } else if self.replace(slot, value) >= limit {
                return None;
            }
            *key = put(*key, slot.number);
        }
        for slot in &recent {
            self.users[slot.number as usize] += slot.new_users;
        }
        Some(())
    }

    #[inline(never)]
    fn replace(&mut self, slot: &mut Recent<T>, value: T) -> u32 {
        self.users[slot.number as usize] += slot.new_users;
        *slot = Recent {
            value,
            number: self.acquire(value),
            new_users: 0,
        };
        slot.number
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
