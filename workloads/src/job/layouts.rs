//! Pair lists as other programs hold them, under the default rule.

use std::sync::Arc;

use anyhow::{Context, Result};
use pairsieve::layout::{Interleaved, Split};

use super::{BAD_INDEX, Entry, Threads, both_forms, numbers, rows, with_records, work};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Layout {
    Interleaved64,
    OneBased,
    Split32,
    Split64,
    Offsets,
    Padded,
    Pointers,
    OneToMany,
}

impl Layout {
    pub const ALL: [(Self, &str); 8] = [
        (Self::Interleaved64, "interleaved-i64"),
        (Self::OneBased, "one-based-i32"),
        (Self::Split32, "split-u32"),
        (Self::Split64, "split-i64"),
        (Self::Offsets, "offsets"),
        (Self::Padded, "padded"),
        (Self::Pointers, "pointers"),
        (Self::OneToMany, "one-to-many"),
    ];

    /// Whether the scene's pairs must be ordered by their first index.
    pub fn has_rows(self) -> bool {
        matches!(
            self,
            Self::Offsets | Self::Padded | Self::Pointers | Self::OneToMany
        )
    }

    pub(super) fn enter(self, entry: &mut Entry) -> Result<()> {
        match self {
            Self::Interleaved64 => interleaved::<i64, 0>(entry),
            Self::OneBased => interleaved::<i32, 1>(entry),
            Self::Split32 => split::<u32>(entry),
            Self::Split64 => split::<i64>(entry),
            Self::Offsets => rows::offsets(entry),
            Self::Padded => rows::padded(entry),
            Self::Pointers => rows::pointers(entry),
            Self::OneToMany => rows::one_to_many(entry),
        }
    }
}

trait Index: pairsieve::layout::Index + bytemuck::Pod + Into<i64> + Send + Sync {
    fn new(index: u32) -> Self;

    /// A negative index becomes one past any table.
    fn slot(self) -> usize;
}

macro_rules! indices {
    ($($int:ty),*) => {$(
        impl Index for $int {
            fn new(index: u32) -> Self {
                index as Self
            }

            fn slot(self) -> usize {
                self as usize
            }
        }
    )*};
}
indices!(u32, i32, i64);

fn interleaved<I: Index, const BASE: u32>(entry: &mut Entry) -> Result<()> {
    let table = entry.table.clone();
    let convert = |pair: &[u32; 2]| pair.map(|index| <I as Index>::new(index + BASE));
    let pairs: Arc<[[I; 2]]> = entry.scene.pairs.iter().map(convert).collect();
    entry.expected = entry
        .kept_of(pairs.iter())
        .flat_map(|pair| numbers(pair))
        .collect();

    let slot = |index: I| Index::slot(index).wrapping_sub(BASE as usize);
    entry.baselines(with_records!(&entry.scene, |records| both_forms!(
        |BRANCH| {
            let mut out = pairs.to_vec();
            work!(
                [records, pairs] | answer | {
                    let kept = records
                        .pairs::<BRANCH, _>(&pairs, slot, &mut out)
                        .context(BAD_INDEX)?;
                    answer.record(|| numbers(out[..kept].as_flattened()));
                }
            )
        }
    )))?;
    entry.backends(Threads::One, &|mut sieve| {
        let mut out: Vec<[I; 2]> = Vec::new();
        work!(
            [table, pairs] | answer | {
                let list = Interleaved::new(&pairs[..]);
                sieve.filter_into(
                    &table,
                    &if BASE == 1 { list.one_based() } else { list },
                    &mut out,
                )?;
                answer.record(|| numbers(out.as_flattened()));
            }
        )
    })?;
    entry.floor_of(size_of_val(&*pairs), entry.kept * size_of::<[I; 2]>());
    Ok(())
}

fn split<I: Index>(entry: &mut Entry) -> Result<()> {
    let table = entry.table.clone();
    let column = |side: usize| {
        entry
            .scene
            .pairs
            .iter()
            .map(|pair| <I as Index>::new(pair[side]))
            .collect()
    };
    let [first, second]: [Arc<[I]>; 2] = [0, 1].map(column);
    entry.expected = entry
        .kept_of(numbers(&first))
        .chain(entry.kept_of(numbers(&second)))
        .collect();

    entry.baselines(with_records!(&entry.scene, |records| both_forms!(
        |BRANCH| {
            let (mut first_out, mut second_out) = (first.to_vec(), second.to_vec());
            work!(
                [records, first, second] | answer | {
                    let kept = records.split::<BRANCH, _>(
                        [&first, &second],
                        Index::slot,
                        [&mut first_out, &mut second_out],
                    );
                    let kept = kept.context(BAD_INDEX)?;
                    answer
                        .record(|| numbers(&first_out[..kept]).chain(numbers(&second_out[..kept])));
                }
            )
        }
    )))?;
    entry.backends(Threads::One, &|mut sieve| {
        let (mut first_out, mut second_out) = (Vec::<I>::new(), Vec::<I>::new());
        work!(
            [table, first, second] | answer | {
                sieve.filter_split_into(
                    &table,
                    &Split::new(&first[..], &second[..]),
                    &mut first_out,
                    &mut second_out,
                )?;
                answer.record(|| numbers(&first_out).chain(numbers(&second_out)));
            }
        )
    })?;
    entry.floor_of(2 * size_of_val(&*first), entry.kept * size_of::<[I; 2]>());
    Ok(())
}
