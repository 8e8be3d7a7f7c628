//! What callers do with a bitmask: compact other arrays by it, and compare it with an earlier one.

use std::fmt::Debug;

use bytemuck::Pod;
use fastrand::Rng;
use pairsieve::{Change, Error, Sieve, changes};

use crate::effort::{around_powers, rng, sample};
use crate::support::*;

/// Stretches that are empty, sparse, mixed, dense or full.
fn verdicts(len: usize, rng: &mut Rng) -> Vec<bool> {
    let stretch = rng.choice([8, 64, 200, usize::MAX]).unwrap();
    let mut kept_in_64 = 0;
    let verdicts = (0..len).map(|position| {
        if position % stretch == 0 {
            kept_in_64 = rng.choice([0, 1, 8, 32, 32, 56, 63, 64]).unwrap();
        }
        rng.u8(..64) < kept_in_64
    });
    verdicts.collect()
}

/// Checks items of `width` values, written out and in place.
pub fn check_compaction<T>(model: &Sieve, len: usize, width: usize, rng: &mut Rng)
where
    T: Pod + PartialEq + Debug + Send + Sync,
{
    let verdicts = verdicts(len, rng);
    let mut mask = bitmask(&verdicts);
    if !len.is_multiple_of(64) {
        mask[len / 64] |= rng.u64(..) << (len % 64);
    }
    let mut values = vec![T::zeroed(); len * width];
    rng.fill(bytemuck::cast_slice_mut(&mut values));
    let kept = selected(&values.chunks(width).collect::<Vec<_>>(), &verdicts).concat();
    let count = kept.len() / width;

    for sieve in &mut sieves(model) {
        let case = format!("{sieve:?}: {len} items of {width} x {}", size_of::<T>());
        for room in Room::ALL {
            let mut out = Output::new(room, kept.len());
            let result = lend!(room, out => sieve.compact_wide_into(&mask, &values, width, out));
            if room == Room::Short && count > 0 {
                let is_refused = matches!(result, Err(Error::OutputTooSmall { needed, .. }) if needed == kept.len());
                assert!(is_refused, "{case}: {result:?}");
            } else {
                assert_eq!(result, Ok(count), "{case}");
                assert!(out.result(kept.len()) == kept, "{case}, {room:?}");
            }
        }
        let mut retained = values.clone();
        assert_eq!(sieve.compact_wide(&mask, &mut retained, width), Ok(count));
        assert!(retained == kept, "{case}, in place");
    }
}

pub fn check_every_item_size(len: usize, rng: &mut Rng) {
    let sieve = &Sieve::serial();
    for width in [1, 2, 3, 4, 8, 12, 16, 33] {
        check_compaction::<u8>(sieve, len, width, rng);
    }
    check_compaction::<u16>(sieve, len, 1, rng);
    check_compaction::<u32>(sieve, len, rng.usize(1..=4), rng);
    check_compaction::<u64>(sieve, len, rng.usize(1..=4), rng);
    check_compaction::<[i32; 3]>(sieve, len, 1, rng);
    check_compaction::<[i64; 3]>(sieve, len, 1, rng);
}

#[test]
fn items_of_any_size_follow_the_bitmask() {
    let rng = &mut rng();
    for len in sample((0..=130).chain(around_powers(8, 12))) {
        check_every_item_size(len, rng);
    }
}

/// Backends look a shuffle up by a byte or less of the bitmask, so this meets every entry.
#[test]
fn every_byte_of_a_bitmask() {
    let verdicts: Vec<bool> = (0..2048)
        .map(|bit| (bit / 8) >> (bit % 8) & 1 == 1)
        .collect();
    for sieve in &mut sieves(&Sieve::serial()) {
        for width in 1..=4 {
            let values: Vec<u32> = (0..2048 * width as u32).collect();
            let mut kept = Vec::new();
            let result = sieve.compact_wide_into(&bitmask(&verdicts), &values, width, &mut kept);
            assert_eq!(result, Ok(1024));
            let items: Vec<_> = values.chunks(width).collect();
            assert!(kept == selected(&items, &verdicts).concat(), "{sieve:?}");
        }
    }
}

#[test]
fn distances_and_shifts_follow_their_pairs() {
    let (scene, rng) = (Recipe::sized(6, 4).scene(), &mut rng());
    let mut pairs = Style::Random.pairs(&scene, 1000, rng);
    let distance = |&[a, b]: &[i64; 2]| a as f64 + b as f64 / 128.0;
    let shift = |&[a, b]: &[i64; 2]| [a as i8, b as i8, -1];
    let distances: Vec<_> = pairs.iter().map(distance).collect();
    let mut shifts: Vec<_> = pairs.iter().map(shift).collect();

    let (mut sieve, mut mask, mut kept_distances) = (Sieve::serial(), Vec::new(), Vec::new());
    let kept = sieve.mask_into(&scene.table, &pairs, &mut mask);
    assert_eq!(sieve.retain(&scene.table, &mut pairs), kept);
    assert_eq!(
        sieve.compact_into(&mask, &distances, &mut kept_distances),
        kept
    );
    assert_eq!(sieve.compact(&mask, &mut shifts[..]), kept);
    assert!(pairs.iter().map(distance).eq(kept_distances));
    assert!(pairs.iter().map(shift).eq(shifts.drain(..kept.unwrap())));
}

#[test]
fn changes_are_listed_in_order() {
    let rng = &mut rng();
    for len in 0..300 {
        let (before, after) = (verdicts(len, rng), verdicts(len, rng));
        let wanted = (0..len).filter_map(|at| match (before[at], after[at]) {
            (false, true) => Some(Change::Began(at)),
            (true, false) => Some(Change::Ended(at)),
            _ => None,
        });
        let (before, after) = (bitmask(&before), bitmask(&after));
        assert!(changes(&before, &after).unwrap().eq(wanted), "{len} pairs");
    }
}
