//! The three ways in which a query gives its cells.

use std::array::from_fn;

use pairsieve::{Cell, Error};

use crate::caller::Caller;
use crate::query::Query;
use crate::status::{Result, fail};

pub(crate) enum Cells<const D: usize> {
    Open,
    Shared(Cell),
    Each(Vec<Cell>),
}

impl<const D: usize> Cells<D> {
    pub fn read(caller: &Caller, query: &Query) -> Result<Self> {
        let periodic = flags::<D>(query.periodic);
        let has_each = !query.cells.is_null() || !query.cells_periodic.is_null();
        let forms = (
            !query.cell.is_null(),
            !query.cell_lengths.is_null(),
            has_each,
        );
        let cell = match forms {
            (false, false, true) => return Self::read_each(caller, query),
            (true, true, _) | (.., true) => fail!(
                BAD_ARGUMENT,
                "a query has only one of `cell`, `cell_lengths` and `cells`"
            ),
            (false, false, _) if !periodic.contains(&true) => return Ok(Self::Open),
            _ if !periodic.contains(&true) => {
                fail!(BAD_ARGUMENT, "there is a cell, but no axis is `periodic`")
            }
            (_, true, _) => Self::read_lengths(caller, query)?,
            _ => caller.inspect("query.cell", query.cell.cast(), 1, |cell| {
                Cell::new(cell[0], periodic)
            })?,
        };
        Ok(Self::Shared(cell))
    }

    fn read_lengths(caller: &Caller, query: &Query) -> Result<Cell> {
        let (name, data) = ("query.cell_lengths", query.cell_lengths);
        let lengths: [f64; D] = caller.inspect(name, data.cast(), 1, |lengths| lengths[0])?;
        match Cell::from_numbers(&lengths, &flags::<D>(query.periodic)) {
            Err(Error::BadCellLength { axis, length, .. }) => fail!(
                BAD_ARGUMENT,
                "`{name}[{}]` is {length}, but a `periodic` axis needs a positive length",
                axis + query.base as usize
            ),
            cell => Ok(cell?),
        }
    }

    fn read_each(caller: &Caller, query: &Query) -> Result<Self> {
        let (len, own_flags) = (query.systems_len, query.cells_periodic.cast::<[u8; 3]>());
        if !query.systems.is_given() {
            fail!(BAD_ARGUMENT, "`query.cells` needs `systems`");
        }
        if own_flags.is_null() && !flags::<D>(query.periodic).contains(&true) {
            fail!(BAD_ARGUMENT, "there are `cells`, but no axis is `periodic`");
        }
        let mut cells = Vec::new();
        if cells.try_reserve_exact(len as usize).is_err() {
            fail!(
                UNAVAILABLE,
                "there is no memory for a copy of `query.cells`"
            );
        }
        let flags_len = if own_flags.is_null() { 0 } else { len };
        caller.inspect("query.cells_periodic", own_flags, flags_len, |own| {
            caller.inspect("query.cells", query.cells.cast(), len, |all| {
                cells.extend(all.iter().enumerate().map(|(system, &vectors)| {
                    Cell::new::<D>(vectors, flags(*own.get(system).unwrap_or(&query.periodic)))
                }));
            })
        })??;
        Ok(Self::Each(cells))
    }

    pub fn apply<'q>(&'q self, query: pairsieve::Query<'q>) -> pairsieve::Query<'q> {
        match self {
            Self::Open => query,
            Self::Shared(cell) => query.with_cell(*cell),
            Self::Each(cells) => query.in_cells(cells),
        }
    }
}

fn flags<const D: usize>(periodic: [u8; 3]) -> [bool; D] {
    from_fn(|axis| periodic[axis] != 0)
}
