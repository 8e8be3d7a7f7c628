//! Found pairs as neighbour rows, by a counting sort.

use bytemuck::Pod;

use super::output::in_shifts;
use crate::Result;
use crate::array::Target;

/// Which rows of a neighbour list hold a pair.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Listing {
    /// Only that of its lower shape.
    Half,
    /// Those of both shapes. A ghost has no row.
    Full,
}

/// Found pairs and their shifts, before they are sorted.
#[derive(Clone, Default)]
pub(super) struct Found {
    pub pairs: Vec<[u32; 2]>,
    pub shifts: Vec<[i32; 3]>,
}

impl Found {
    /// Writes a row for each of the first `rows` shapes, and returns the number of entries.
    pub fn write_rows(
        &self,
        (rows, listing): (usize, Listing),
        offsets: Target<usize>,
        entries: Target<u32>,
        shifts: Option<Target<[i32; 3]>>,
    ) -> Result<usize> {
        let is_mirrored = |b: u32| listing == Listing::Full && (b as usize) < rows;
        let len = self.pairs.len() + self.pairs.iter().filter(|&&[_, b]| is_mirrored(b)).count();
        let entries = sized(entries, len)?;
        let mut shifts = shifts
            .map(|shifts| sized(shifts, len).map_err(in_shifts))
            .transpose()?;
        let offsets =
            sized(offsets, rows + 1).map_err(|error| error.in_output("the output of offsets"))?;

        // Each row's count, then its start, and after the filling its end, stand one place after the row.
        offsets.fill(0);
        let ends = &mut offsets[1..];
        for &[a, b] in &self.pairs {
            ends[a as usize] += 1;
            if is_mirrored(b) {
                ends[b as usize] += 1;
            }
        }
        ends.iter_mut()
            .fold(0, |start, end| start + std::mem::replace(end, start));
        for (pair, &[a, b]) in self.pairs.iter().enumerate() {
            let mut put = |row: u32, entry, sign: i32| {
                let end = &mut ends[row as usize];
                entries[*end] = entry;
                if let Some(shifts) = &mut shifts {
                    shifts[*end] = self.shifts[pair].map(|cells| sign * cells);
                }
                *end += 1;
            };
            put(a, b, 1);
            if is_mirrored(b) {
                put(b, a, -1);
            }
        }
        Ok(len)
    }
}

fn sized<'a, T: Pod>(mut target: Target<'a, T>, len: usize) -> Result<&'a mut [T]> {
    target.reserve(len)?;
    target.sized(len)
}
