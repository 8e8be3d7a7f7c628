//! A bitmask in the forms that NumPy users want.

use numpy::PyArray1;
use pairsieve::Change;
use pyo3::prelude::*;

use crate::arrays::{Array, items, items_mut};
use crate::error::exception;

type Positions<'py> = Bound<'py, PyArray1<isize>>;

/// Each byte's bits as eight bools, lowest first.
static BOOLS: [[u8; 8]; 256] = {
    let (mut bools, mut slot) = ([[0; 8]; 256], 0);
    while slot < 256 * 8 {
        bools[slot / 8][slot % 8] = ((slot / 8) >> (slot % 8)) as u8 & 1;
        slot += 1;
    }
    bools
};

#[pyfunction]
pub fn count_bits(words: Array) -> PyResult<usize> {
    let words = items::<u64>(&words)?.iter();
    Ok(words.map(|word| word.count_ones() as usize).sum())
}

/// Writes a bool for each bit while `out` has room. `numpy.unpackbits` takes no `out`.
#[pyfunction]
pub fn unpack(py: Python, words: Array, mut out: Array) -> PyResult<()> {
    let words = items::<u64>(&words)?;
    let (whole, rest) = items_mut::<u8>(&mut out)?.as_chunks_mut::<64>();
    let spread = |word: u64| -> [u8; 64] {
        bytemuck::cast(word.to_le_bytes().map(|byte| BOOLS[byte as usize]))
    };
    py.detach(|| {
        for (bools, &word) in whole.iter_mut().zip(words) {
            *bools = spread(word);
        }
        if let Some(&word) = words.get(whole.len()) {
            rest.copy_from_slice(&spread(word)[..rest.len()]);
        }
    });
    Ok(())
}

/// The positions that began, and those that ended.
#[pyfunction]
pub fn changes<'py>(
    py: Python<'py>,
    before: Array,
    after: Array,
) -> PyResult<(Positions<'py>, Positions<'py>)> {
    let (mut began, mut ended) = (Vec::new(), Vec::new());
    let changes = pairsieve::changes(items(&before)?, items(&after)?).map_err(exception)?;
    py.detach(|| {
        changes.for_each(|change| match change {
            Change::Began(position) => began.push(position.cast_signed()),
            Change::Ended(position) => ended.push(position.cast_signed()),
        });
    });
    Ok((PyArray1::from_vec(py, began), PyArray1::from_vec(py, ended)))
}
