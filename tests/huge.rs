//! More than 2^32 pairs in one call, to show that no position or count is cut to 32 bits.
//!
//! The list is one small file mapped many times over, so 34 GiB of pairs need about 1 GiB of memory.
//! `.ci/long/huge.sh` runs it.
#![cfg(all(target_os = "linux", target_pointer_width = "64", feature = "rayon"))]

use std::{ptr, slice};

use pairsieve::layout::Neighbors;
use pairsieve::{
    Change, Error, Filter, FilterTable, Finder, Listing, Outputs, Query, Sieve, changes,
};

/// The pairs in the file. It does not divide 2^32, so a cut position would find other pairs.
const TILE: usize = 3 << 20;
/// The pairs in copies of the file. Enough that more than 2^32 are kept, too.
const TILED: usize = TILE * 1450;
/// Pairs of their own at the end.
const TAIL: [[u32; 2]; 3] = [[2, 2], [0, 1], [2, 3]];

/// One pair of shapes 0 and 1 in each word, at a bit that moves along the tile.
fn odd_bit(word: usize) -> usize {
    word % (TILE / 64) / 768
}

fn map_pairs() -> &'static [[u32; 2]] {
    let mut tile = vec![[0u32, 0]; TILE];
    for (word, pairs) in tile.chunks_mut(64).enumerate() {
        pairs[odd_bit(word)] = [0, 1];
    }
    let (bytes, len) = (size_of_val(&tile[..]), TILED + TAIL.len());
    let anonymous = libc::MAP_PRIVATE | libc::MAP_ANONYMOUS | libc::MAP_NORESERVE;
    let shared = libc::MAP_SHARED | libc::MAP_FIXED;
    // SAFETY: the fixed mappings replace only parts of the new one, which is never unmapped.
    unsafe {
        let file = libc::memfd_create(c"tile".as_ptr(), 0);
        assert_eq!(
            libc::write(file, tile.as_ptr().cast(), bytes),
            bytes as isize
        );
        let start = libc::mmap(ptr::null_mut(), len * 8, libc::PROT_NONE, anonymous, -1, 0);
        assert_ne!(start, libc::MAP_FAILED);
        let start = start.cast::<[u32; 2]>();
        for first in (0..TILED).step_by(TILE) {
            let at = start.add(first).cast();
            assert_eq!(libc::mmap(at, bytes, libc::PROT_READ, shared, file, 0), at);
        }
        let (tail, writable) = (start.add(TILED), libc::PROT_READ | libc::PROT_WRITE);
        assert_eq!(libc::mprotect(tail.cast(), size_of_val(&TAIL), writable), 0);
        tail.copy_from(TAIL.as_ptr(), TAIL.len());
        slice::from_raw_parts(start, len)
    }
}

fn table(masks: &[u64]) -> FilterTable {
    let filters: Vec<_> = masks.iter().map(|&mask| Filter::new(1, mask, 0)).collect();
    FilterTable::from_filters(&filters).unwrap()
}

#[test]
#[ignore = "takes minutes"]
fn nothing_is_cut_to_32_bits() {
    let pairs = map_pairs();
    let (keeps_most, keeps_tail) = (table(&[1, 0, 1, 1]), table(&[0, 0, 1, 1]));
    let most = TILED / 64 * 63 + 2;
    assert!(most > 1 << 32);

    for mut sieve in [Sieve::serial(), Sieve::parallel()] {
        assert_eq!(sieve.count(&keeps_most, pairs), Ok(most));

        let mut words = Vec::new();
        assert_eq!(sieve.mask_into(&keeps_most, pairs, &mut words), Ok(most));
        let wanted = (0..TILED / 64).map(|word| !(1 << odd_bit(word)));
        assert!(words.iter().copied().eq(wanted.chain([0b101])));
        let mut later = words.clone();
        later[TILED / 64] = 0b111;
        assert!(
            changes(&words, &later)
                .unwrap()
                .eq([Change::Began(TILED + 1)])
        );
        drop((words, later));

        let (mut positions, mut kept) = (Vec::new(), Vec::new());
        sieve
            .positions_into(&keeps_tail, pairs, &mut positions)
            .unwrap();
        assert_eq!(positions, [TILED, TILED + 2]);
        sieve.filter_into(&keeps_tail, pairs, &mut kept).unwrap();
        assert_eq!(kept, [[2, 2], [2, 3]]);

        let result = sieve.count(&table(&[1, 1, 1]), pairs);
        assert!(
            matches!(result, Err(Error::IndexOutOfRange { position, index: 3, .. }) if position == TILED + 2)
        );

        // The same memory as a neighbour list, in which shape 2 has the tail's six entries.
        let offsets = [TILED, 2 * TILED, 2 * TILED, 2 * pairs.len()];
        let list = Neighbors::from_offsets(offsets, pairs.as_flattened());
        let (mut offsets, mut entries) = (Vec::new(), Vec::new());
        sieve
            .filter_neighbors_into(&keeps_tail, &list, &mut offsets, &mut entries)
            .unwrap();
        assert_eq!((offsets, entries), (vec![0, 0, 0, 4], vec![2, 2, 2, 3]));
    }
}

/// The search holds its pairs before it writes any, so this takes about 4 GiB.
#[test]
#[ignore = "takes gigabytes"]
fn more_entries_than_an_offset_holds_are_refused() {
    let points = vec![[0.0_f32; 2]; 46_342];
    let query = Query::points(&points, 1.0).max_pairs(usize::MAX);
    let mut offsets = vec![7_i32];
    let outputs = Outputs::new().listing(Listing::Full).offsets(&mut offsets);
    let found = Finder::serial().find(None, &query, outputs);
    let wanted = (46_342 * 46_341, i32::MAX as usize);
    assert!(matches!(found, Err(Error::TooMany { count, limit, .. }) if (count, limit) == wanted));
    assert_eq!(offsets, [7]);
}
