//! The jobs that can be done on a scene, and the contenders for each.

mod edits;
mod layouts;
mod outputs;
mod pairs;
mod rows;

use std::collections::BTreeSet;
use std::sync::Arc;

use anyhow::{Context, Result};
use pairsieve::{Backend, FilterTable, Sieve};

use crate::benchmark::{Answer, Work};
use crate::{Benchmark, Contender, Measurement, Role, Scene, floor};

pub(crate) use layouts::Layout;

/// What to do with a scene.
#[derive(Clone, Copy)]
pub(crate) enum Job {
    /// Kept pairs in one call, beside the time to build the table.
    Pairs,
    /// Kept pairs in one call, beside the same scene under the default rule.
    Rule,
    /// Kept pairs, in calls of so many pairs each.
    Batches(usize, Threads),
    Mask(Threads),
    /// Kept pairs by a loop of the caller's own over a `View`.
    View,
    Positions,
    Count,
    Retain,
    Layout(Layout),
    /// Changing one shape in a hundred and then filtering, beside filtering alone.
    Set,
}

/// The thread counts that run beside the serial contenders.
#[derive(Clone, Copy)]
pub(crate) enum Threads {
    One,
    /// The most of the lineup.
    All,
    Each,
}

/// The backends and the numbers of threads to measure.
#[derive(Clone)]
pub struct Lineup {
    pub(crate) backends: Vec<Backend>,
    /// The one that runs the references and the threads.
    pub(crate) leader: Backend,
    /// Rising, and above one.
    threads: Vec<usize>,
    pub(crate) has_baselines: bool,
}

impl Lineup {
    /// The given backends, or every usable one if `backends` is empty.
    pub fn new(backends: &[Backend]) -> Result<Self> {
        for &backend in backends {
            Sieve::serial().with_backend(backend)?;
        }
        let backends: Vec<_> = Backend::available()
            .filter(|one| backends.is_empty() || backends.contains(one))
            .collect();
        let selected = backends
            .iter()
            .find(|&&backend| backend == Backend::selected());
        let leader = *selected
            .or(backends.last())
            .context("no backend is usable")?;
        let (threads, has_baselines) = (Vec::new(), true);
        Ok(Self {
            backends,
            leader,
            threads,
            has_baselines,
        }
        .with_threads([]))
    }

    /// Runs on each of `counts` beside one thread. With none: on two, four and so on, and on all.
    pub fn with_threads(mut self, counts: impl IntoIterator<Item = usize>) -> Self {
        let mut counts = BTreeSet::from_iter(counts);
        if counts.is_empty() {
            let all = rayon::current_num_threads();
            counts.extend((1..=all.ilog2()).map(|power| 1 << power).chain([all]));
        }
        self.threads = counts.range(2..).copied().collect();
        self
    }

    /// The leader with no rivals, as the score has it.
    pub(crate) fn alone(&self) -> Self {
        Self {
            backends: vec![self.leader],
            has_baselines: false,
            ..self.clone()
        }
    }

    pub(crate) fn above_one(&self, threads: Threads) -> &[usize] {
        match threads {
            Threads::One => &[],
            Threads::All => &self.threads[self.threads.len().saturating_sub(1)..],
            Threads::Each => &self.threads,
        }
    }
}

impl Job {
    /// Lines up the contenders for this job. `plain` is `scene` as it was before a rule was applied.
    pub fn prepare(
        self,
        name: &str,
        scene: Arc<Scene>,
        plain: Arc<Scene>,
        lineup: &Lineup,
    ) -> Result<Benchmark> {
        let mut entry = Entry::new(scene, lineup)?;
        match self {
            Self::Pairs => pairs::with_table_building(&mut entry),
            Self::Rule => pairs::with_default_rule(&mut entry, plain),
            Self::Batches(batch, threads) => pairs::in_batches(&mut entry, batch, threads),
            Self::Mask(threads) => outputs::mask(&mut entry, threads),
            Self::View => pairs::through_view(&mut entry),
            Self::Positions => outputs::positions(&mut entry),
            Self::Count => outputs::count(&mut entry),
            Self::Retain => outputs::retain(&mut entry),
            Self::Layout(layout) => layout.enter(&mut entry),
            Self::Set => edits::set(&mut entry),
        }?;
        Ok(entry.close(name))
    }
}

/// Evaluates `$body` with the scene's `Records` under the default rule: of 32-bit fields if those do,
/// and with no group if the scene has none.
macro_rules! with_records {
    ($scene:expr, |$records:ident| $body:expr) => {{
        use $crate::baseline::rules::{BothMasks, Signed};
        use $crate::baseline::{Records, has_groups, needs_wide_bits, needs_wide_groups};
        macro_rules! with {
            ($test:ty) => {{
                let $records = &std::sync::Arc::new(Records::new(<$test>::default(), $scene));
                $body
            }};
        }
        match (has_groups($scene), needs_wide_bits($scene)) {
            (true, _) if needs_wide_groups($scene) => with!(Signed<u64, i64>),
            (true, true) => with!(Signed<u64, i32>),
            (true, false) => with!(Signed<u32, i32>),
            (false, true) => with!(BothMasks<u64>),
            (false, false) => with!(BothMasks<u32>),
        }
    }};
}

/// [`with_records`] for a scene that may also have layers, exclusions or worlds.
macro_rules! with_any_records {
    ($scene:expr, |$records:ident| $body:expr) => {{
        use $crate::baseline::{Records, has_worlds, rules};
        macro_rules! with {
            ($test:expr) => {{
                let $records = &std::sync::Arc::new(Records::new($test, $scene));
                $body
            }};
        }
        match $scene.rule.layer_matrix() {
            Some(matrix) => with!(rules::Layers::new(matrix)),
            None if !$scene.exclusions.is_empty() => {
                with!(rules::Exclusions::new(&$scene.exclusions))
            }
            None if has_worlds($scene) => with!(rules::Worlds),
            None => $crate::job::with_records!($scene, |$records| $body),
        }
    }};
}

/// Evaluates `$body` in the branching and the branch-free form.
macro_rules! both_forms {
    (|$branch:ident| $body:expr) => {
        [
            {
                const $branch: bool = true;
                $body
            },
            {
                const $branch: bool = false;
                $body
            },
        ]
    };
}
use {both_forms, with_any_records, with_records};

/// Makes a contender of `$body`, which gets its own clone of each name in brackets.
macro_rules! work {
    ([$($shared:ident),*] |$answer:ident| $body:block) => {{
        $(let $shared = $shared.clone();)*
        Box::new(move |$answer: &mut $crate::benchmark::Answer| {
            $body
            Ok(())
        }) as $crate::benchmark::Work
    }};
}
use work;

const BAD_INDEX: &str = "an index is past the table";

/// A benchmark that is being filled. A contender gets in only with the expected answer.
struct Entry<'a> {
    scene: Arc<Scene>,
    table: Arc<FilterTable>,
    verdicts: Vec<bool>,
    kept: usize,
    expected: Vec<u64>,
    /// The pairs that one run filters.
    items: usize,
    lineup: &'a Lineup,
    contenders: Vec<Contender>,
}

impl<'a> Entry<'a> {
    fn new(scene: Arc<Scene>, lineup: &'a Lineup) -> Result<Self> {
        let (table, verdicts) = (Arc::new(scene.table()?), scene.verdicts());
        let (items, kept) = (
            verdicts.len(),
            verdicts.iter().filter(|&&keep| keep).count(),
        );
        Ok(Self {
            scene,
            table,
            verdicts,
            kept,
            expected: Vec::new(),
            items,
            lineup,
            contenders: Vec::new(),
        })
    }

    /// Those of `items`, one for each pair, that the oracle keeps.
    fn kept_of<T>(&self, items: impl IntoIterator<Item = T>) -> impl Iterator<Item = T> {
        items
            .into_iter()
            .zip(&self.verdicts)
            .filter_map(|(item, keep)| keep.then_some(item))
    }

    fn admit(&mut self, name: &str, role: Role, threads: usize, work: Work) -> Result<()> {
        let mut contender = Contender::new(name, role, threads, self.items, work);
        contender.check(&self.expected)?;
        self.contenders.push(contender);
        Ok(())
    }

    fn baselines(&mut self, [branching, branch_free]: [Work; 2]) -> Result<()> {
        if !self.lineup.has_baselines {
            return Ok(());
        }
        self.admit("branching loop", Role::Baseline, 1, branching)?;
        self.admit("branch-free loop", Role::Baseline, 1, branch_free)
    }

    fn backends(&mut self, threads: Threads, work: &dyn Fn(Sieve) -> Work) -> Result<()> {
        for &backend in &self.lineup.backends {
            self.admit(
                backend.name(),
                Role::Backend,
                1,
                work(Sieve::serial().with_backend(backend)?),
            )?;
        }
        let leader = self.lineup.leader;
        for &count in self.lineup.above_one(threads) {
            let work = in_pool(count, work(Sieve::parallel().with_backend(leader)?))?;
            self.admit(leader.name(), Role::Backend, count, work)?;
        }
        Ok(())
    }

    fn leader(&self) -> Result<Sieve> {
        Ok(Sieve::serial().with_backend(self.lineup.leader)?)
    }

    /// The floor for calls of `batch` of the scene's own pairs, which write `written` bytes in all.
    fn floor(&mut self, batch: usize, written: usize, threads: Threads) -> Result<()> {
        let (scene, pairs) = (&self.scene, self.scene.pairs.len());
        let words = (written as u64 / 4 * batch.min(pairs) as u64 / pairs as u64) as usize;
        // Threads have nothing to stream in a small batch.
        let pools = if batch < pairs {
            Vec::new()
        } else {
            self.lineup.above_one(threads).to_vec()
        };
        for count in [1].into_iter().chain(pools) {
            let stream = if count == 1 {
                floor::stream
            } else {
                floor::stream_in_parallel
            };
            let mut output = vec![0; words];
            let work = work!(
                [scene] | _answer | {
                    scene
                        .pairs
                        .chunks(batch)
                        .for_each(|pairs| stream(pairs.as_flattened(), &mut output));
                }
            );
            self.contenders.push(Contender::new(
                "floor",
                Role::Floor,
                count,
                pairs,
                in_pool(count, work)?,
            ));
        }
        Ok(())
    }

    /// The floor for a layout of `read` bytes whose output has `written` bytes.
    fn floor_of(&mut self, read: usize, written: usize) {
        let (input, mut output) = (vec![1; read / 4], vec![0; written / 4]);
        let work = work!(
            [] | _answer | {
                floor::stream(&input, &mut output);
            }
        );
        self.contenders.push(Contender::new(
            "floor",
            Role::Floor,
            1,
            self.scene.pairs.len(),
            work,
        ));
    }

    fn close(self, name: &str) -> Benchmark {
        let result = Measurement {
            name: name.to_owned(),
            fingerprint: self.scene.fingerprint(),
            shapes: self.scene.shape_count() as u64,
            pairs: self.scene.pairs.len() as u64,
            kept: self.kept as u64,
            key_bytes: self
                .table
                .view()
                .raw()
                .map(|raw| self.table.len() as u64 * u64::from(raw.key_bytes)),
            series: Vec::new(),
        };
        Benchmark::new(result, self.contenders)
    }
}

/// With every thread, calls come from outside the global pool and pay for waking it, as most callers do.
pub(crate) fn in_pool(threads: usize, mut work: Work) -> Result<Work> {
    if threads == 1 || threads == rayon::current_num_threads() {
        return Ok(work);
    }
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(threads)
        .build()
        .with_context(|| format!("cannot start {threads} threads"))?;
    Ok(Box::new(move |answer: &mut Answer| {
        pool.install(|| work(answer))
    }))
}

fn numbers<I: Copy + Into<i64>>(indices: &[I]) -> impl Iterator<Item = u64> {
    indices.iter().map(|&index| index.into() as u64)
}
