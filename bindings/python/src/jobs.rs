//! The library's calls, each for a list of any layout.

use pairsieve::Breakdown;
use pairsieve::layout::{FlatPairs, Neighbors, Pairs, RowForm};
use pyo3::prelude::*;

use crate::arrays::{Array, items_mut};
use crate::list::{Job, unsupported};
use crate::runner::Call;

/// An output that does not depend on the layout.
pub enum Verdicts<'a> {
    Count,
    Bitmask(&'a mut [u64]),
    Positions(&'a mut [usize]),
}

pub struct Decide<'a>(pub Call<'a>, pub Verdicts<'a>);

impl Job for Decide<'_> {
    type Output = usize;

    fn any<P: Pairs>(self, pairs: &P) -> PyResult<usize> {
        let Self(call, mut verdicts) = self;
        call.filter(|sieve, table| match &mut verdicts {
            Verdicts::Count => sieve.count(table, pairs),
            Verdicts::Bitmask(out) => sieve.mask_into(table, pairs, *out),
            Verdicts::Positions(out) => sieve.positions_into(table, pairs, *out),
        })
    }
}

pub struct Filter<'a, 'py> {
    pub call: Call<'a>,
    pub out: Array<'py>,
    pub bounds: Option<Array<'py>>,
}

impl Job for Filter<'_, '_> {
    type Output = usize;

    fn any<P: Pairs>(self, _: &P) -> PyResult<usize> {
        Err(unsupported())
    }

    fn flat<P: FlatPairs>(mut self, pairs: &P) -> PyResult<usize> {
        let out = items_mut::<P::Item>(&mut self.out)?;
        self.call
            .filter(|sieve, table| sieve.filter_into(table, pairs, out))
    }

    fn neighbors<F: RowForm>(mut self, list: &Neighbors<F>) -> PyResult<usize> {
        let bounds = items_mut::<F::Bound>(self.bounds.as_mut().ok_or_else(unsupported)?)?;
        let entries = items_mut::<F::Entry>(&mut self.out)?;
        self.call
            .filter(|sieve, table| sieve.filter_neighbors_into(table, list, bounds, entries))
    }
}

pub struct BreakDown<'a>(pub Call<'a>);

impl Job for BreakDown<'_> {
    type Output = Breakdown;

    fn any<P: Pairs>(self, pairs: &P) -> PyResult<Breakdown> {
        let mut signal = Ok(());
        let breakdown = self.0.filter(|sieve, table| {
            sieve.breakdown_while(table, pairs, &mut || {
                signal = Python::attach(|py| py.check_signals());
                signal.is_ok()
            })
        });
        signal.and(breakdown)
    }
}
