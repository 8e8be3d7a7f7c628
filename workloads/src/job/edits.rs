//! Changing filters between calls.

use std::sync::Arc;

use anyhow::{Context, Result};
use pairsieve::{Filter, FilterTable, Shape, Sieve};

use super::{BAD_INDEX, Entry, Threads, both_forms, numbers, pairs, with_records, work};
use crate::baseline::Test;
use crate::benchmark::Work;
use crate::scene::Rng;
use crate::{Role, Scene};

/// The edits before each of a run's two calls. The second undoes the first, so every run does the same.
type Steps = Arc<[Vec<(usize, Filter)>; 2]>;

pub(super) fn set(entry: &mut Entry) -> Result<()> {
    let (scene, table) = (&entry.scene.clone(), entry.table.clone());
    let steps = steps(scene);
    let mut filters: Vec<_> = scene.filters().collect();
    steps[0]
        .iter()
        .for_each(|&(index, filter)| filters[index] = filter);
    let edited = Entry::new(
        Arc::new(Scene::new(filters, scene.pairs.clone())),
        entry.lineup,
    )?;
    let unedited = pairs::expected(entry);
    entry.expected = [&pairs::expected(&edited)[..], &unedited].concat();
    entry.items *= steps.len();

    entry.baselines(with_records!(scene, |records| both_forms!(|BRANCH| {
        let (mut records, mut out) = ((**records).clone(), vec![[0; 2]; scene.pairs.len()]);
        work!(
            [scene, steps] | answer | {
                for edits in steps.iter() {
                    edits.iter().for_each(|&(index, filter)| {
                        records.rows[index] = records.test.record(&Shape::new(filter))
                    });
                    let kept = records
                        .pairs::<BRANCH, _>(&scene.pairs, |index| index as usize, &mut out)
                        .context(BAD_INDEX)?;
                    answer.record(|| numbers(out[..kept].as_flattened()));
                }
            }
        )
    })))?;
    entry.backends(Threads::One, &|sieve| library(sieve, &table, scene, &steps))?;
    entry.expected = unedited.repeat(steps.len());
    entry.admit(
        "filtering alone",
        Role::Reference,
        1,
        library(entry.leader()?, &table, scene, &Steps::default()),
    )?;
    entry.floor(usize::MAX, entry.kept * size_of::<[u32; 2]>(), Threads::One)
}

/// One shape in a hundred, picked at random, takes the filter of another and then gets its own back.
fn steps(scene: &Scene) -> Steps {
    let mut order: Vec<_> = (0..scene.shape_count()).collect();
    Rng::new(15).shuffle(&mut order);
    let changed = &order[..order.len().div_ceil(100)];
    let take = |(&index, &donor): (&usize, &usize)| (index, scene.shape(donor).filter);
    Arc::new([
        changed.iter().zip(order.iter().rev()).map(take).collect(),
        changed.iter().zip(changed).map(take).collect(),
    ])
}

fn library(mut sieve: Sieve, table: &FilterTable, scene: &Arc<Scene>, steps: &Steps) -> Work {
    let (mut table, mut kept) = (table.clone(), Vec::<[u32; 2]>::new());
    work!(
        [scene, steps] | answer | {
            for edits in steps.iter() {
                for &(index, filter) in edits {
                    table.set(index, filter)?;
                }
                sieve.filter_into(&table, &scene.pairs[..], &mut kept)?;
                answer.record(|| numbers(kept.as_flattened()));
            }
        }
    )
}
