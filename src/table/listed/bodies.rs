//! A set of pairs of bodies. Its memory does not depend on how many shapes they have.

use foldhash::{HashMap, HashSet};

use crate::table::keys::matrix::Matrix;
use crate::{Error, Result, Shape};

/// The last row that the matrix may have: the highest code that the kernel can narrow to a byte.
pub(crate) const LAST_ROW: u32 = i8::MAX as u32;

/// Pairs in either order. It takes no memory while it is empty.
#[derive(Clone, Debug, Default)]
pub(crate) struct BodyPairs(Option<Box<Pairs>>);

#[derive(Clone, Debug, Default)]
struct Pairs {
    /// Lower id first.
    all: HashSet<[i64; 2]>,
    /// How often each body occurs in them.
    uses: HashMap<i64, usize>,
    /// The pairs of low ids again, by their [codes](crate::table::ids::Ids). The last row is empty.
    matrix: Matrix,
    outside_matrix: usize,
}

impl BodyPairs {
    #[inline]
    pub fn are_in_use(&self) -> bool {
        self.0.is_some()
    }

    /// A matrix that has every pair, if there is one.
    #[inline]
    pub fn matrix(&self) -> Option<&Matrix> {
        let pairs = self.0.as_ref().filter(|pairs| pairs.outside_matrix == 0)?;
        Some(&pairs.matrix).filter(|matrix| !matrix.rows.is_empty())
    }

    #[inline]
    pub fn contains(&self, a: i64, b: i64) -> bool {
        self.0.as_ref().is_some_and(|pairs| match rows(a, b) {
            Some([a, b]) => pairs.matrix.rows.get(a).is_some_and(|row| row[b]),
            None => pairs.outside_matrix > 0 && pairs.all.contains(&ordered(a, b)),
        })
    }

    /// Whether any pair has `body`.
    pub fn lists(&self, body: i64) -> bool {
        (self.0.as_ref()).is_some_and(|pairs| pairs.uses.contains_key(&body))
    }

    /// Each pair once, in no fixed order.
    pub fn unordered(&self) -> impl Iterator<Item = [i64; 2]> {
        self.0.iter().flat_map(|pairs| &pairs.all).copied()
    }

    /// Each pair once, lower id first, in ascending order.
    pub fn iter(&self) -> impl Iterator<Item = [i64; 2]> + use<> {
        let mut all = Vec::from_iter(self.unordered());
        all.sort_unstable();
        all.into_iter()
    }

    /// Returns whether the pair is new.
    pub fn insert(&mut self, a: i64, b: i64) -> Result<bool> {
        if [a, b].contains(&Shape::NO_BODY) {
            return Err(Error::OutOfRange {
                field: "body",
                shape: None,
                value: Shape::NO_BODY.into(),
                allowed: "it stands for no body, so it cannot be in a pair of bodies".to_owned(),
            });
        }
        let pairs = self.0.get_or_insert_default();
        let no_room = |_| Error::OutOfMemory {
            what: "the pairs of bodies",
        };
        pairs.all.try_reserve(1).map_err(no_room)?;
        pairs.uses.try_reserve(2).map_err(no_room)?;
        if !pairs.all.insert(ordered(a, b)) {
            return Ok(false);
        }
        for body in [a, b] {
            *pairs.uses.entry(body).or_default() += 1;
        }
        match rows(a, b) {
            Some([a, b]) => {
                pairs.matrix.grow(a.max(b) + 2);
                pairs.matrix.set(a, b, true);
            }
            None => pairs.outside_matrix += 1,
        }
        Ok(true)
    }

    /// Returns whether the pair was there.
    pub fn remove(&mut self, a: i64, b: i64) -> bool {
        let Some(pairs) = &mut self.0 else {
            return false;
        };
        if !pairs.all.remove(&ordered(a, b)) {
            return false;
        }
        for body in [a, b] {
            if let Some(uses @ 2..) = pairs.uses.remove(&body) {
                pairs.uses.insert(body, uses - 1);
            }
        }
        match rows(a, b) {
            Some([a, b]) => pairs.matrix.set(a, b, false),
            None => pairs.outside_matrix -= 1,
        }
        if pairs.all.is_empty() {
            self.0 = None;
        }
        true
    }
}

#[inline]
fn ordered(a: i64, b: i64) -> [i64; 2] {
    [a.min(b), a.max(b)]
}

/// The rows of two bodies, if the matrix can hold both.
#[inline]
fn rows(a: i64, b: i64) -> Option<[usize; 2]> {
    let codes = [a, b].map(|id| id.wrapping_add(1).cast_unsigned());
    (codes[0].max(codes[1]) < LAST_ROW.into()).then_some(codes.map(|code| code as usize))
}
