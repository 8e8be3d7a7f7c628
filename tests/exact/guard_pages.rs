//! Inputs, tables and outputs against guard pages, at both ends and every alignment.
//!
//! The checks are the usual ones; only the allocator differs. A fault shows as SIGSEGV, and with
//! `--nocapture` the last line printed names the case.

use std::os::fd::AsRawFd;

use crate::allocator::fence::{Fence, Side};
use crate::bitmasks::check_every_item_size;
use crate::boundaries::{check_every_style, one_of_each_key};
use crate::effort::{around_powers, rng, sample};
use crate::properties::{check, corrupt};
use crate::support::*;

const SIDES: [Side; 2] = [Side::Before, Side::After];

/// Arrays of each size touch the guard, and then some stand at each alignment near it.
fn placements(sizes: &[usize]) -> Vec<(Fence, usize)> {
    let rng = &mut rng();
    let touching = sizes.iter().map(|&size| (0, size));
    let apart = (1..64).map(|gap| (gap, *rng.choice(sizes).unwrap()));
    let both_sides = |(gap, size)| SIDES.map(|side| (Fence { side, gap }, size));
    sample(touching.chain(apart).flat_map(both_sides))
}

fn list_lengths() -> Vec<usize> {
    // Short lists do not reach the kernel, so each length of its last word comes again.
    (0..=66)
        .chain(514..576)
        .chain(around_powers(7, 10))
        .collect()
}

#[test]
fn lists_and_outputs() {
    let (scenes, rng) = (one_of_each_key(40), &mut rng());
    for (fence, len) in placements(&list_lengths()) {
        // Indices have at least four bytes, so other gaps would only repeat these.
        for &layout in LAYOUTS.iter().filter(|_| fence.gap % 4 == 0) {
            let (scene, style) = (rng.choice(&scenes).unwrap(), Style::any(rng));
            let mut pairs = style.pairs(scene, len, rng);
            if rng.u8(..8) == 0 {
                corrupt(&mut pairs, scene.len(), rng);
            }
            println!("{fence:?}, {len} pairs, {style:?}, {layout:?}");
            fence.around(|| check(scene, &pairs, layout, rng));
        }
    }
}

#[test]
fn tables() {
    let rng = &mut rng();
    let sizes: Vec<_> = (1..=66).chain(around_powers(7, 9)).collect();
    for (fence, shapes) in placements(&sizes) {
        for scene in one_of_each_key(shapes) {
            println!("{fence:?}, {:?}", scene.table);
            // A clone's arrays have no spare capacity to hide a stray read in.
            let scene = fence.around(|| scene.clone());
            check_every_style(&scene, 64, rng);

            let (last, past) = (shapes as i64 - 1, shapes as i64);
            for pair in [[0, 0], [last, last], [0, past], [past, last], [-1, 0]] {
                for len in [1, 257] {
                    check(&scene, &vec![pair; len], LAYOUTS[0], rng);
                }
            }
        }
    }
}

#[test]
fn payloads() {
    let rng = &mut rng();
    for (fence, len) in placements(&list_lengths()) {
        println!("{fence:?}, {len} items");
        fence.around(|| check_every_item_size(len, rng));
    }
}

#[test]
fn the_guards_are_there() {
    // The system refuses to read a guard page with an error, where the program would crash.
    let (_reader, writer) = std::io::pipe().unwrap();
    // SAFETY: `write` checks the address itself.
    let is_readable =
        |byte: *const u8| unsafe { libc::write(writer.as_raw_fd(), byte.cast(), 1) } == 1;
    for (side, wanted) in [
        (Side::Before, [false, true, true, true]),
        (Side::After, [true, true, true, false]),
    ] {
        let block = Fence { side, gap: 0 }.around(|| vec![1u8; 5]);
        let found = [-1, 0, 4, 5].map(|at| is_readable(block.as_ptr().wrapping_offset(at)));
        assert_eq!(found, wanted);
    }
}
