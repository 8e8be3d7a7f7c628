//! A search's outputs, in the caller's integer type and base.

use std::ffi::c_void;

use bytemuck::{cast_slice, cast_slice_mut};

use crate::caller::Caller;
use crate::column::{I32, U32};
use crate::status::{Result, fail};

/// The caller's array of items that have `N` integers each.
pub(crate) enum Indices<'a, const N: usize> {
    Narrow { values: &'a mut [u32], max: u32 },
    Wide(&'a mut [u64]),
}

impl<'a, const N: usize> Indices<'a, N> {
    /// `index_type` has 32 or 64 bits.
    pub fn borrow(
        caller: &mut Caller<'a>,
        name: &'static str,
        data: *mut c_void,
        index_type: u32,
        capacity: u64,
    ) -> Result<Self> {
        let max = match index_type {
            U32 => u32::MAX,
            I32 => i32::MAX as u32,
            _ => {
                let items = caller.slice_mut(name, data.cast::<[u64; N]>(), capacity)?;
                return Ok(Self::Wide(items.as_flattened_mut()));
            }
        };
        let items = caller.slice_mut(name, data.cast::<[u32; N]>(), capacity)?;
        let values = items.as_flattened_mut();
        Ok(Self::Narrow { values, max })
    }

    /// Room for as many items of 32 bits, at its front.
    pub fn narrow(&mut self) -> &mut [[u32; N]] {
        let values = match self {
            Self::Narrow { values, .. } => &mut **values,
            Self::Wide(values) => {
                let len = values.len();
                &mut cast_slice_mut(values)[..len]
            }
        };
        values.as_chunks_mut().0
    }

    /// Converts the first `len` items of [`narrow`](Self::narrow). A shape's index fits every type and base.
    pub fn finish(self, len: usize, base: u32) {
        match self {
            Self::Narrow { .. } if base == 0 => {}
            Self::Narrow { values, .. } => values[..len * N]
                .iter_mut()
                .for_each(|index| *index += base),
            // Backwards, as an index that grows to 64 bits covers later ones.
            Self::Wide(values) => {
                for place in (0..len * N).rev() {
                    values[place] = (cast_slice::<_, u32>(values)[place] + base).into();
                }
            }
        }
    }

    pub fn fill_with_offsets(self, offsets: &[usize], base: u32) -> Result<()> {
        let offsets = offsets
            .iter()
            .map(|&offset| offset as u64 + u64::from(base));
        match (self, offsets.clone().next_back()) {
            (Self::Narrow { max, .. }, Some(last)) if last > max.into() => fail!(
                OUT_OF_RANGE,
                "the last offset is {last}, which needs offsets of 64 bits"
            ),
            (Self::Narrow { values, .. }, _) => {
                (values.iter_mut().zip(offsets)).for_each(|(slot, offset)| *slot = offset as u32);
            }
            (Self::Wide(values), _) => {
                (values.iter_mut().zip(offsets)).for_each(|(slot, offset)| *slot = offset);
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_offset_is_never_cut_short() {
        let (values, max) = (&mut [0; 2], i32::MAX as u32);
        let mut fits = |base| {
            let offsets: Indices<1> = Indices::Narrow { values, max };
            offsets.fill_with_offsets(&[0, max as usize], base).is_ok()
        };
        assert!(fits(0) && !fits(1));
        assert_eq!(*values, [0, max]);
    }
}
