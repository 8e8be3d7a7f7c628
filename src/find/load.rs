//! From a query to the root of the search.

use super::real::Real;
use super::stack::{List, Stack};
use crate::table::columns::flag;
use crate::{FilterTable, Result};

/// Copies the live shapes to the stack: the owned ones as one list, and the ghosts and so many `images` as another.
/// `read` checks and gives the `N` coordinates of an id.
#[inline(always)]
pub(super) fn load<T: Real, const N: usize>(
    stack: &mut Stack,
    table: &FilterTable,
    owned: usize,
    images: usize,
    read: impl Fn(usize) -> Result<[T; N]>,
) -> Result<[List; 2]> {
    let others = owned..table.len() + images;
    stack.reset(N, others.end)?;
    let flags = table.columns.flags.in_use().unwrap_or_default();
    let mut lists = [List::default(); 2];
    for (list, ids) in lists.iter_mut().zip([0..owned, others]) {
        *list = stack.push::<T>(ids.len())?;
        let (stride, memory, mut len) = (list.stride, stack.memory(*list), 0);
        for id in ids.filter(|&id| flags.get(id).is_none_or(|flags| flags & flag::REMOVED == 0)) {
            for (column, value) in read(id)?.into_iter().enumerate() {
                memory[column * stride + len] = value;
            }
            memory[N * stride + len] = T::from_id(id as u32);
            len += 1;
        }
        list.len = len;
        stack.seal::<T>(*list);
    }
    Ok(lists)
}
