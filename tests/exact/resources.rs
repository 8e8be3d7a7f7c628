//! What a call and a table take: memory, allocations and threads.

use pairsieve::layout::{Neighbors, OneToMany, Split};
use pairsieve::{Backend, Error, FilterTable, Result, Sieve};

use crate::allocator::{Usage, measure, peak, with_limit};
use crate::boundaries::one_of_each_key;
use crate::effort::{rng, scaled};
use crate::support::*;

/// A caller's lists, and the buffers that it keeps between calls.
#[derive(Default)]
struct Caller {
    pairs: Vec<[u32; 2]>,
    columns: [Vec<u32>; 2],
    offsets: Vec<u32>,
    kept: Vec<[u32; 2]>,
    kept_columns: [Vec<u32>; 2],
    words: Vec<u64>,
    positions: Vec<usize>,
}

impl Caller {
    fn new(scene: &Scene, len: usize) -> Self {
        let pairs = Style::Changing.pairs(scene, len, &mut rng());
        let pairs: Vec<_> = pairs.iter().map(|pair| pair.map(|i| i as u32)).collect();
        Self {
            columns: [0, 1].map(|side| pairs.iter().map(|pair| pair[side]).collect()),
            offsets: (0..=100).map(|row| (row * len / 100) as u32).collect(),
            pairs,
            ..Self::default()
        }
    }

    fn make_every_call(&mut self, sieve: &mut Sieve, table: &FilterTable) -> Result<usize> {
        let ([first, second], [one, other]) = (&self.columns, &mut self.kept_columns);
        sieve.filter_into(table, &self.pairs[..], &mut self.kept)?;
        sieve.mask_into(table, &self.pairs[..], &mut self.words)?;
        sieve.positions_into(table, &self.pairs[..], &mut self.positions)?;
        sieve.compact_into(&self.words, first, one)?;
        sieve.filter_split_into(table, &Split::new(first, second), one, other)?;
        sieve.filter_into(table, &OneToMany::new(0, second), other)?;
        let list = Neighbors::from_offsets(&self.offsets, second);
        sieve.filter_neighbors_into(table, &list, one, other)?;
        self.kept.clone_from(&self.pairs);
        sieve.retain(table, &mut self.kept)?;
        sieve.count(table, &self.pairs[..])
    }
}

fn check_reuse(model: &Sieve, scene: &Scene, len: usize, rounds: usize) {
    for sieve in &mut sieves(model) {
        let mut caller = Caller::new(scene, len);
        let mut round = || _ = caller.make_every_call(sieve, &scene.table).unwrap();
        assert!(measure(&mut round).taken > 0);
        let usage = measure(|| (0..rounds).for_each(|_| round()));
        assert_eq!(usage, Usage::default(), "{sieve:?} on {:?}", scene.table);
    }
}

#[test]
fn a_serial_call_with_reused_buffers_allocates_nothing() {
    for scene in one_of_each_key(2000) {
        check_reuse(&Sieve::serial(), &scene, 5000, 1);
    }
}

/// Nine calls a round make 20,000 in all.
#[test]
fn small_batches_allocate_nothing_even_on_a_parallel_sieve() {
    #[cfg(feature = "rayon")]
    let sieve = Sieve::parallel();
    #[cfg(not(feature = "rayon"))]
    let sieve = Sieve::serial();
    check_reuse(&sieve, &Recipe::sized(12, 70).scene(), 700, scaled(2223));
}

#[test]
fn memory_is_linear_in_shapes_and_exclusions() {
    const SHAPES: usize = 20_000;
    let one_body = vec![i64::MAX; SHAPES];
    let one_hub: Vec<_> = (0..SHAPES as u32).map(|shape| [0, shape]).collect();
    let builder = FilterTable::builder().bodies(&one_body).worlds(&one_body);
    for (builder, bytes_a_shape) in [(builder.clone(), 100), (builder.exclusions(&one_hub), 400)] {
        let mut table = None;
        let usage = measure(|| table = Some(builder.build().unwrap()));
        assert!(usage.held < (bytes_a_shape * SHAPES) as isize, "{usage:?}");
    }
}

/// Most of a build's allocations abort if they are refused. So the one that may fail must cover them all.
#[test]
fn a_large_table_asks_for_its_peak_of_memory_in_one_block() {
    const SHAPES: usize = 1 << 19;
    let bits = Vec::from_iter(0..SHAPES as u64);
    let ids = Vec::from_iter((0..SHAPES as i64).map(|shape| shape << 33));
    let chain = Vec::from_iter((1..SHAPES as u32).map(|shape| [shape - 1, shape]));
    let hubs = Vec::from_iter((16..SHAPES as u32).map(|shape| [shape % 16, shape]));
    let (zeros, builder) = (vec![0; SHAPES], FilterTable::builder);
    for (name, builder) in [
        ("plain", builder().groups(&zeros)),
        ("classes", builder().categories(&bits).masks(&bits)),
        ("groups", builder().groups(&ids)),
        ("ids", builder().worlds(&ids).bodies(&ids)),
        ("chain", builder().groups(&zeros).exclusions(&chain)),
        ("hubs", builder().groups(&zeros).forced_pairs(&hubs)),
    ] {
        let most = peak(|| _ = builder.clone().build().unwrap());
        // The categories, masks and groups have been asked for, and are held by then.
        let rest = most - 24 * SHAPES;
        let refused = with_limit(rest - 1, || builder.build()).err();
        assert!(
            matches!(refused, Some(Error::OutOfMemory { .. })),
            "{name}: {most} bytes"
        );
    }
}

#[test]
fn the_default_backend_is_the_best_for_the_cpu() {
    #[cfg(target_arch = "x86_64")]
    let best = match () {
        // Zen 4, Ice Lake and their successors.
        () if is_x86_feature_detected!("avx512vbmi2") => Backend::Avx512,
        () if is_x86_feature_detected!("avx2") => Backend::Avx2,
        () => Backend::Portable,
    };
    #[cfg(not(target_arch = "x86_64"))]
    let best = match cfg!(target_arch = "aarch64") {
        true => Backend::Neon,
        false => Backend::Portable,
    };
    assert_eq!(Sieve::default().backend(), best);
}

/// No other test may use rayon's global pool, as this one waits to see it start.
#[cfg(all(feature = "rayon", target_os = "linux"))]
#[test]
fn only_a_large_parallel_call_starts_threads() {
    // A thread inherits the name of the one that starts it, which tells it from other tests'.
    const NAME: &str = "thread-probe";
    let family = || {
        let tasks = std::fs::read_dir("/proc/self/task").unwrap().flatten();
        let names = tasks.flat_map(|task| std::fs::read_to_string(task.path().join("comm")));
        names.filter(|name| name.trim() == NAME).count()
    };
    let probe = move || {
        let table = Recipe::sized(4, 4).scene().table;
        let pairs = vec![[0u32, 1]; 1_000_000];
        Sieve::default()
            .filter_into(&table, &pairs[..], &mut Vec::new())
            .unwrap();
        Sieve::parallel().count(&table, &pairs[..700]).unwrap();
        assert_eq!(family(), 1);
        Sieve::parallel()
            .count(&table, &pairs[..crate::threads::LARGE])
            .unwrap();
        assert!(family() > 1, "`LARGE` is too small to test threads");
    };
    let thread = std::thread::Builder::new().name(NAME.into()).spawn(probe);
    thread.unwrap().join().unwrap();
}
