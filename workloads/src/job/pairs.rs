//! Kept pairs from interleaved 32-bit pairs, under any rule.

use std::sync::Arc;

use anyhow::{Context, Result};
use pairsieve::{FilterTable, GroupTest, MaskTest, Rule, Sieve};

use super::{BAD_INDEX, Entry, Threads, both_forms, numbers, with_any_records, work};
use crate::baseline::loops::by_view;
use crate::baseline::{
    Records, Test, has_groups, has_worlds, needs_wide_bits, needs_wide_groups, rules,
};
use crate::benchmark::Work;
use crate::{Contender, Role, Scene};

pub(super) fn in_batches(entry: &mut Entry, batch: usize, threads: Threads) -> Result<()> {
    let (scene, table) = (entry.scene.clone(), entry.table.clone());
    entry.expected = expected(entry);
    entry.baselines(loops_for_rule(&scene, batch.min(scene.pairs.len())))?;
    entry.backends(threads, &|sieve| library(sieve, &table, &scene, batch))?;
    entry.floor(batch, entry.kept * size_of::<[u32; 2]>(), threads)
}

pub(super) fn with_table_building(entry: &mut Entry) -> Result<()> {
    in_batches(entry, usize::MAX, Threads::One)?;
    let scene = entry.scene.clone();
    if scene.rule == Rule::default()
        && scene.exclusions.is_empty()
        && !has_worlds(&scene)
        && !has_groups(&scene)
        && !needs_wide_bits(&scene)
    {
        // What an engine that has groups pays, even for a scene that uses none.
        let records = Arc::new(Records::new(rules::Signed::<u32, i32>::default(), &scene));
        let [_, branch_free] = loops(&records, &scene, scene.pairs.len());
        entry.admit("loop with group test", Role::Reference, 1, branch_free)?;
    }
    // The backends have just been checked on a table that was built in this way.
    let build = work!(
        [scene] | _answer | {
            std::hint::black_box(scene.table()?);
        }
    );
    entry.contenders.push(Contender::new(
        "table building",
        Role::Build,
        1,
        scene.shape_count(),
        build,
    ));
    Ok(())
}

pub(super) fn with_default_rule(entry: &mut Entry, plain: Arc<Scene>) -> Result<()> {
    in_batches(entry, usize::MAX, Threads::One)?;
    let plain = Entry::new(plain, entry.lineup)?;
    entry.expected = expected(&plain);
    // On the very array that the other contenders read, or it would find colder caches than they do.
    let work = library(entry.leader()?, &plain.table, &entry.scene, usize::MAX);
    entry.admit("default rule", Role::Reference, 1, work)
}

/// The baseline's own loop, with [`View::collides`](pairsieve::View::collides) as its test.
pub(super) fn through_view(entry: &mut Entry) -> Result<()> {
    let (scene, table) = (entry.scene.clone(), entry.table.clone());
    entry.expected = expected(entry);
    entry.baselines(loops_for_rule(&scene, scene.pairs.len()))?;
    let mut out = scene.pairs.clone();
    let work = work!(
        [table, scene] | answer | {
            let kept = by_view(&table, &scene.pairs, &mut out).context(BAD_INDEX)?;
            answer.record(|| numbers(out[..kept].as_flattened()));
        }
    );
    entry.admit("view", Role::Backend, 1, work)
}

pub(super) fn expected(entry: &Entry) -> Vec<u64> {
    entry
        .kept_of(&entry.scene.pairs)
        .flat_map(|pair| numbers(pair))
        .collect()
}

fn library(mut sieve: Sieve, table: &Arc<FilterTable>, scene: &Arc<Scene>, batch: usize) -> Work {
    let mut kept: Vec<[u32; 2]> = Vec::new();
    work!(
        [table, scene] | answer | {
            for pairs in scene.pairs.chunks(batch) {
                sieve.filter_into(&table, pairs, &mut kept)?;
                answer.record(|| numbers(kept.as_flattened()));
            }
        }
    )
}

/// Picks the loops that an engine with this scene's rule would have.
fn loops_for_rule(scene: &Arc<Scene>, batch: usize) -> [Work; 2] {
    fn with(test: impl Test, scene: &Arc<Scene>, batch: usize) -> [Work; 2] {
        loops(&Arc::new(Records::new(test, scene)), scene, batch)
    }
    match (scene.rule.group_test(), scene.rule.mask_test()) {
        (GroupTest::Newton, _) => with(rules::Newton, scene, batch),
        (GroupTest::Chipmunk, _) if needs_wide_groups(scene) => {
            with(rules::Chipmunk::<i64>::default(), scene, batch)
        }
        (GroupTest::Chipmunk, _) => with(rules::Chipmunk::<i32>::default(), scene, batch),
        (_, MaskTest::Disjoint) => with(rules::IsaacGym, scene, batch),
        (_, MaskTest::ByMode) => with(rules::Rapier, scene, batch),
        (_, MaskTest::Or) if needs_wide_bits(scene) => {
            with(rules::EitherMask::<u64>::default(), scene, batch)
        }
        (_, MaskTest::Or) => with(rules::EitherMask::<u32>::default(), scene, batch),
        _ => with_any_records!(scene, |records| loops(records, scene, batch)),
    }
}

fn loops(records: &Arc<Records<impl Test>>, scene: &Arc<Scene>, batch: usize) -> [Work; 2] {
    both_forms!(|BRANCH| {
        let mut out = vec![[0; 2]; batch];
        work!(
            [records, scene] | answer | {
                for pairs in scene.pairs.chunks(batch) {
                    let kept = records
                        .pairs::<BRANCH, _>(pairs, |index| index as usize, &mut out)
                        .context(BAD_INDEX)?;
                    answer.record(|| numbers(out[..kept].as_flattened()));
                }
            }
        )
    })
}
