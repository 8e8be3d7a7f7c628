//! The outputs other than kept pairs, under the default rule.

use anyhow::{Context, Result};

use super::{BAD_INDEX, Entry, Threads, both_forms, numbers, pairs, with_records, work};

pub(super) fn mask(entry: &mut Entry, threads: Threads) -> Result<()> {
    let (scene, table) = (&entry.scene.clone(), entry.table.clone());
    let word = |verdicts: &[bool]| {
        (0..)
            .zip(verdicts)
            .map(|(bit, &keep)| u64::from(keep) << bit)
            .sum()
    };
    entry.expected = entry.verdicts.chunks(64).map(word).collect();
    let words = entry.expected.len();

    entry.baselines(with_records!(scene, |records| both_forms!(|BRANCH| {
        let mut out = vec![0; words];
        work!(
            [records, scene] | answer | {
                records
                    .mask::<BRANCH>(&scene.pairs, &mut out)
                    .context(BAD_INDEX)?;
                answer.record(|| out.iter().copied());
            }
        )
    })))?;
    entry.backends(threads, &|mut sieve| {
        let mut out: Vec<u64> = Vec::new();
        work!(
            [table, scene] | answer | {
                sieve.mask_into(&table, &scene.pairs[..], &mut out)?;
                answer.record(|| out.iter().copied());
            }
        )
    })?;
    entry.floor(usize::MAX, words * size_of::<u64>(), threads)
}

pub(super) fn positions(entry: &mut Entry) -> Result<()> {
    let (scene, table) = (&entry.scene.clone(), entry.table.clone());
    entry.expected = entry.kept_of(0..scene.pairs.len() as u64).collect();

    entry.baselines(with_records!(scene, |records| both_forms!(|BRANCH| {
        let mut out = vec![0; scene.pairs.len()];
        work!(
            [records, scene] | answer | {
                let kept = records
                    .positions::<BRANCH>(&scene.pairs, &mut out)
                    .context(BAD_INDEX)?;
                answer.record(|| out[..kept].iter().map(|&position| position as u64));
            }
        )
    })))?;
    entry.backends(Threads::One, &|mut sieve| {
        let mut out: Vec<usize> = Vec::new();
        work!(
            [table, scene] | answer | {
                sieve.positions_into(&table, &scene.pairs[..], &mut out)?;
                answer.record(|| out.iter().map(|&position| position as u64));
            }
        )
    })?;
    entry.floor(usize::MAX, entry.kept * size_of::<usize>(), Threads::One)
}

pub(super) fn count(entry: &mut Entry) -> Result<()> {
    let (scene, table) = (&entry.scene.clone(), entry.table.clone());
    entry.expected = vec![entry.kept as u64];

    entry.baselines(with_records!(scene, |records| both_forms!(|BRANCH| {
        work!(
            [records, scene] | answer | {
                let kept = records.count::<BRANCH>(&scene.pairs).context(BAD_INDEX)?;
                answer.record(|| [kept as u64]);
            }
        )
    })))?;
    entry.backends(Threads::One, &|mut sieve| {
        work!(
            [table, scene] | answer | {
                let kept = sieve.count(&table, &scene.pairs[..])?;
                answer.record(|| [kept as u64]);
            }
        )
    })?;
    entry.floor(usize::MAX, 0, Threads::One)
}

/// Every contender but the floor pays for the copy that gives it a fresh list.
pub(super) fn retain(entry: &mut Entry) -> Result<()> {
    let (scene, table) = (&entry.scene.clone(), entry.table.clone());
    entry.expected = pairs::expected(entry);

    entry.baselines(with_records!(scene, |records| both_forms!(|BRANCH| {
        let mut list = Vec::new();
        work!(
            [records, scene] | answer | {
                list.clone_from(&scene.pairs);
                let kept = records.retain::<BRANCH>(&mut list).context(BAD_INDEX)?;
                answer.record(|| numbers(list[..kept].as_flattened()));
            }
        )
    })))?;
    entry.backends(Threads::One, &|mut sieve| {
        let mut list = Vec::new();
        work!(
            [table, scene] | answer | {
                list.clone_from(&scene.pairs);
                sieve.retain(&table, &mut list)?;
                answer.record(|| numbers(list.as_flattened()));
            }
        )
    })?;
    entry.floor(usize::MAX, entry.kept * size_of::<[u32; 2]>(), Threads::One)
}
