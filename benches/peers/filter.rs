//! pairsieve, and Rapier's own `InteractionGroups::test` over a dense array. See measure.py.

use std::hint::black_box;
use std::path::{Path, PathBuf};
use std::time::Instant;
use std::{env, fs, io};

use anyhow::{Context, Result, bail};
use pairsieve::{FilterTable, Sieve};
use rapier2d::geometry::{InteractionGroups, InteractionTestMode};

type Pair = [u32; 2];

fn main() -> Result<()> {
    let [_, peer, folder] = &env::args().collect::<Vec<_>>()[..] else {
        bail!("usage: filter-peers pairsieve|rapier FOLDER")
    };
    let folder = &PathBuf::from(folder);
    let (categories, masks): (Vec<u64>, Vec<u64>) =
        (read(folder, "category")?, read(folder, "mask")?);
    let pairs: Vec<Pair> = read(folder, "pairs")?;

    if peer == "pairsieve" {
        let table = FilterTable::from_columns(&categories, &masks, &read(folder, "group")?)?;
        let mut sieve = Sieve::serial();
        let backend = sieve.backend().name();
        return serve(
            folder,
            "(default build)",
            &[backend],
            pairs.len(),
            |_, out| Ok(sieve.filter_into(&table, &pairs[..], out)?),
        );
    }
    let groups = |(&category, &mask): (&u64, &u64)| {
        InteractionGroups::new(
            (category as u32).into(),
            (mask as u32).into(),
            InteractionTestMode::And,
        )
    };
    let groups: Vec<_> = categories.iter().zip(&masks).map(groups).collect();
    serve(
        folder,
        rapier2d::VERSION,
        &["branching", "branch-free"],
        pairs.len(),
        |form, out| {
            Ok(if form == "branching" {
                rapier::<true>(&groups, &pairs, out)
            } else {
                rapier::<false>(&groups, &pairs, out)
            })
        },
    )
}

#[inline(never)]
fn rapier<const BRANCH: bool>(
    groups: &[InteractionGroups],
    pairs: &[Pair],
    out: &mut [Pair],
) -> usize {
    let mut kept = 0;
    for &[a, b] in pairs {
        let keep = groups[a as usize].test(groups[b as usize]);
        if !BRANCH || keep {
            out[kept] = [a, b];
        }
        kept += usize::from(keep);
    }
    kept
}

fn read<T: bytemuck::Pod>(folder: &Path, name: &str) -> Result<Vec<T>> {
    Ok(bytemuck::pod_collect_to_vec(
        &fs::read(folder.join(name)).with_context(|| format!("cannot read {name}"))?,
    ))
}

fn serve(
    folder: &Path,
    version: &str,
    forms: &[&str],
    pairs: usize,
    mut run: impl FnMut(&str, &mut [Pair]) -> Result<usize>,
) -> Result<()> {
    let mut out = vec![[0; 2]; pairs];
    for form in forms {
        let kept = run(form, &mut out)?;
        fs::write(
            folder.join(format!("{form}.kept")),
            bytemuck::cast_slice(&out[..kept]),
        )?;
    }
    println!("{version}\t{}", forms.join("\t"));
    for form in io::stdin().lines() {
        let form = form?;
        let start = Instant::now();
        run(&form, black_box(&mut out))?;
        println!("{}", start.elapsed().as_nanos());
    }
    Ok(())
}
