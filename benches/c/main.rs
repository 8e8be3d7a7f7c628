//! Times a C caller of the installed library against a Rust caller of the crate, in turns and on
//! the same arrays. `run.sh` builds and runs it.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Context, Result, bail, ensure};
use libloading::Library;
use pairsieve::{FilterTable, Sieve};

const ROUNDS: usize = 201;
/// A game's step, in which the cost of a call shows.
const SMALL_BATCH: usize = 700;

type Pair = [u32; 2];
type Prepare = unsafe extern "C" fn(*const u64, *const u64, *const i64, usize);
type Filter = unsafe extern "C" fn(*const Pair, usize, usize, *mut Pair) -> usize;
type Contender<'a> = &'a mut dyn FnMut(&mut [Pair]) -> Result<usize>;

fn main() -> Result<()> {
    let arguments: Vec<PathBuf> = std::env::args_os().skip(1).map(PathBuf::from).collect();
    let [caller, traces @ ..] = &arguments[..] else {
        bail!("usage: c-caller CALLER.so TRACE...");
    };
    // SAFETY: it is caller.c, whose functions have these types. It stays loaded to the end.
    let (prepare, filter, _library) = unsafe {
        let library = Library::new(caller)?;
        (
            *library.get::<Prepare>(b"prepare")?,
            *library.get::<Filter>(b"filter")?,
            library,
        )
    };
    println!("| Trace | Pairs per call | Rust, ns per pair | C, ns per pair | C / Rust |");
    println!("| --- | --- | --- | --- | --- |");
    traces.iter().try_for_each(|trace| {
        compare(trace, prepare, filter).with_context(|| trace.display().to_string())
    })
}

fn compare(trace: &Path, prepare: Prepare, filter: Filter) -> Result<()> {
    let (categories, masks, groups) = read_filters(&trace.join("filters.csv"))?;
    let pairs = read_array::<u32>(&trace.join("pairs.npy"))?
        .as_chunks()
        .0
        .to_vec();
    let keep = read_array::<bool>(&trace.join("keep.npy"))?;
    let expected: Vec<Pair> = pairs
        .iter()
        .zip(keep)
        .filter_map(|(&pair, keep)| keep.then_some(pair))
        .collect();

    let table = FilterTable::from_columns(&categories, &masks, &groups)?;
    let mut sieve = Sieve::serial();
    // SAFETY: the table has checked that the three columns have this length.
    unsafe {
        prepare(
            categories.as_ptr(),
            masks.as_ptr(),
            groups.as_ptr(),
            table.len(),
        )
    };

    for batch in [pairs.len(), SMALL_BATCH] {
        let mut in_rust = |out: &mut [Pair]| {
            pairs.chunks(batch).try_fold(0, |total, pairs| {
                Ok(total + sieve.filter_into(&table, pairs, &mut out[total..])?)
            })
        };
        let mut in_c = |out: &mut [Pair]| {
            assert_eq!(out.len(), pairs.len());
            // SAFETY: both arrays have this length.
            Ok(unsafe { filter(pairs.as_ptr(), pairs.len(), batch, out.as_mut_ptr()) })
        };
        let [rust, c] = benchmark([&mut in_rust, &mut in_c], pairs.len(), &expected)?;
        let name = trace.file_name().unwrap_or_default().display();
        println!(
            "| `{name}` | {batch} | {rust:.3} | {c:.3} | {:.3} |",
            c / rust
        );
    }
    Ok(())
}

/// Checks each contender's pairs, then gives its median nanoseconds a pair.
fn benchmark(mut contenders: [Contender; 2], len: usize, expected: &[Pair]) -> Result<[f64; 2]> {
    let mut out = vec![[0; 2]; len];
    for contender in &mut contenders {
        out.fill([u32::MAX; 2]);
        let kept = contender(&mut out)?;
        ensure!(
            out[..kept] == *expected,
            "the kept pairs are not those of keep.npy"
        );
    }
    let mut samples = [Vec::new(), Vec::new()];
    for round in 0..ROUNDS {
        for side in [round % 2, 1 - round % 2] {
            // The first run brings this side's table back into the cache.
            contenders[side](&mut out)?;
            let start = Instant::now();
            contenders[side](&mut out)?;
            samples[side].push(start.elapsed());
        }
    }
    Ok(samples
        .map(|mut times| times.select_nth_unstable(ROUNDS / 2).1.as_nanos() as f64 / len as f64))
}

fn read_array<T: npyz::Deserialize>(path: &Path) -> Result<Vec<T>> {
    let read = || npyz::NpyFile::new(&fs::read(path)?[..])?.into_vec();
    read().with_context(|| path.display().to_string())
}

fn read_filters(path: &Path) -> Result<(Vec<u64>, Vec<u64>, Vec<i64>)> {
    let bits = |text: &str| u64::from_str_radix(text.strip_prefix("0x")?, 16).ok();
    let row = |line: &str| {
        let mut fields = line.split(',');
        Some((
            bits(fields.next()?)?,
            bits(fields.next()?)?,
            fields.next()?.parse::<i64>().ok()?,
        ))
    };
    let text = fs::read_to_string(path).with_context(|| path.display().to_string())?;
    (1..)
        .zip(text.lines())
        .skip(1)
        .map(|(number, line)| {
            row(line).with_context(|| {
                format!(
                    "{}, line {number}: expected 0xCATEGORY,0xMASK,GROUP",
                    path.display()
                )
            })
        })
        .collect()
}
