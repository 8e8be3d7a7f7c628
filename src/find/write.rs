//! Writes the hits of one system as entries, a block at a time and every column from front to back.

use bytemuck::{Pod, cast_slice_mut};

use super::block::{BLOCK, Block, narrow_square};
use super::budget::Budget;
use super::candidates::spread;
use super::hits::Segment;
use super::images::Images;
use super::lattice::square;
use super::outputs::{Column, Columns, Listing, Quantity};
use super::real::{Real, with_layout};
use super::stack::PAD;
use super::system::System;
use crate::Result;
use crate::arch::Arch;

/// The caller may interrupt after every so many blocks.
const POLL: usize = 1024;

pub(super) struct Writer<'a> {
    pub arch: Arch,
    pub system: &'a System<'a>,
    pub images: &'a Images,
    pub budget: &'a Budget<'a>,
}

/// Which entries a pair gives.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Direction {
    AsGiven,
    LowerFirst,
    /// It and then its mirror.
    Both,
    /// Likewise, except that a ghost has no entry.
    FromOwn,
}

impl Writer<'_> {
    /// Writes pairs in the order in which they were found.
    pub fn write_flat(&self, segment: Segment, columns: &mut Columns) -> Result<()> {
        let direction = match columns.listing {
            Listing::Full if self.system.others.is_empty() => Direction::Both,
            Listing::Full if self.system.has_own_pairs() => Direction::FromOwn,
            _ => Direction::LowerFirst,
        };
        let runs = segment
            .tallies
            .iter()
            .map(|tally| (tally.first, tally.len as usize));
        self.write(runs, segment.seconds, direction, columns)
    }

    /// Writes `ids`, of which each run has so many beside one first shape.
    pub fn write(
        &self,
        mut runs: impl Iterator<Item = (u32, usize)>,
        ids: &[u32],
        direction: Direction,
        columns: &mut Columns,
    ) -> Result<()> {
        let (mut block, mut firsts, mut run) = (Block::new(), [0; BLOCK + PAD], (0, 0));
        let step = if direction == Direction::FromOwn {
            BLOCK / 2
        } else {
            BLOCK
        };
        for (number, ids) in ids.chunks(step).enumerate() {
            if number % POLL == POLL - 1 {
                self.budget.poll()?;
            }
            self.arch.vectorize(
                #[inline(always)]
                || {
                    let ((mut first, mut left), mut filled) = (run, 0);
                    while filled + left < ids.len() {
                        spread(&mut firsts, filled, filled + left, first);
                        filled += left;
                        (first, left) = runs.next().expect("the runs cover the ids");
                    }
                    spread(&mut firsts, filled, ids.len(), first);
                    run = (first, filled + left - ids.len());
                },
            );
            self.write_block(&mut block, &firsts[..ids.len()], ids, direction, columns)?;
        }
        Ok(())
    }

    /// What is added to a local index to give the caller's, for the first shape of an entry and for the second.
    pub fn index_bases(&self, columns: &Columns) -> [u32; 2] {
        let (system, own) = (self.system, self.system.own.len() as u32);
        let second = match system.has_own_pairs() {
            true => system.own.start as u32,
            false => {
                ((system.others.start - system.input.query.shapes.len()) as u32).wrapping_sub(own)
            }
        };
        [system.own.start as u32, second].map(|base| base.wrapping_add(columns.base))
    }

    fn write_block(
        &self,
        block: &mut Block,
        firsts: &[u32],
        ids: &[u32],
        direction: Direction,
        columns: &mut Columns,
    ) -> Result<()> {
        let (system, images) = (self.system, self.images);
        let is_mirrored = direction == Direction::Both;
        self.arch.vectorize(
            #[inline(always)]
            || {
                self.orient(block, firsts, ids, direction);
                self.write_indices(block, is_mirrored, columns);
            },
        );
        let [has_shifts, has_vectors, has_distances] =
            [Quantity::Shifts, Quantity::Vectors, Quantity::Distances]
                .map(|quantity| columns.wants(quantity));
        if has_shifts | has_vectors | has_distances {
            block.unwrap(system, images, has_shifts)?;
        }
        let mut next = |quantity| Output::next(columns.get(quantity), block.len, is_mirrored);
        let [shifts, vectors, distances] =
            [Quantity::Shifts, Quantity::Vectors, Quantity::Distances].map(&mut next);
        match shifts.column.item.numbers {
            0 => {}
            2 => write_shifts::<2>(block, images, shifts),
            _ => write_shifts::<3>(block, images, shifts),
        }
        if has_vectors | has_distances {
            block.measure(system, images);
            self.arch.vectorize(
                #[inline(always)]
                || self.write_measures(block, vectors, distances),
            );
        }
        Ok(())
    }

    #[inline(always)]
    fn orient(&self, block: &mut Block, firsts: &[u32], ids: &[u32], direction: Direction) {
        let (images, packing) = (self.images, self.images.packing);
        let pairs = firsts.iter().zip(ids).map(|(&first, &id)| [first, id]);
        let mirror = |[first, id]: [u32; 2]| [packing.local(id), packing.mirror(first, id)];
        match direction {
            Direction::AsGiven | Direction::Both => block.fill(images, pairs),
            Direction::LowerFirst => block.fill(
                images,
                pairs.map(|pair @ [first, id]| {
                    let ([other, mirrored], is_swapped) = (mirror(pair), packing.local(id) < first);
                    [other.min(first), if is_swapped { mirrored } else { id }]
                }),
            ),
            Direction::FromOwn => {
                let (mut entries, mut len) = ([[0; 2]; BLOCK], 0);
                for pair in pairs {
                    (entries[len], entries[len + 1]) = (pair, mirror(pair));
                    len +=
                        1 + usize::from((packing.local(pair[1]) as usize) < self.system.own.len());
                }
                block.fill(images, entries[..len].iter().copied());
            }
        }
    }

    #[inline(always)]
    fn write_indices(&self, block: &Block, is_mirrored: bool, columns: &mut Columns) {
        let [first_base, second_base] = self.index_bases(columns);
        let pairs = block.firsts[..block.len].iter().zip(&block.seconds);
        let pairs = pairs.map(|(first, second)| {
            [
                first.wrapping_add(first_base),
                second.wrapping_add(second_base),
            ]
        });
        macro_rules! write {
            ($quantity:ident, |$i:ident, $j:ident| $entry:expr, $mirror:expr) => {
                let output = Output::next(columns.get(Quantity::$quantity), block.len, is_mirrored);
                match output.column.item.size {
                    0 => {}
                    4 => output.fill(pairs.clone().map(|[$i, $j]| [$entry, $mirror])),
                    _ => output.fill(
                        pairs
                            .clone()
                            .map(|[i, j]| [u64::from(i), u64::from(j)])
                            .map(|[$i, $j]| [$entry, $mirror]),
                    ),
                }
            };
        }
        write!(Pairs, |i, j| [i, j], [j, i]);
        write!(I, |i, j| i, j);
        write!(J, |i, j| j, i);
    }

    #[inline(always)]
    fn write_measures(&self, block: &Block, vectors: Output, distances: Output) {
        let measured = block.vectors[..block.len].iter();
        if vectors.column.is_wanted() {
            with_layout!(self.system.is_f32(), vectors.column.item.numbers, |T, D| {
                vectors.fill(measured.clone().map(|vector| {
                    let mut both = [[T::of(0.0); D]; 2];
                    for axis in 0..D {
                        // Subtracting from 0 never gives -0.
                        (both[0][axis], both[1][axis]) =
                            (T::of(vector[axis]), T::of(0.0 - vector[axis]));
                    }
                    both
                }));
            });
        }
        match distances.column.item.size {
            0 => {}
            4 if self.system.is_narrow() => {
                distances.fill(measured.map(|&vector| [narrow_square(vector).sqrt(); 2]))
            }
            4 => distances.fill(measured.map(|&vector| [square(vector).sqrt() as f32; 2])),
            _ => distances.fill(measured.map(|&vector| [square(vector).sqrt(); 2])),
        }
    }
}

fn write_shifts<const D: usize>(block: &Block, images: &Images, output: Output) {
    let steps = block.steps(images);
    output.fill(block.codes[..block.len].iter().map(|&code| {
        let (shift, mut both) = (steps[code as usize].shift, [[0; D]; 2]);
        for axis in 0..D {
            (both[0][axis], both[1][axis]) = (shift[axis], shift[axis].wrapping_neg());
        }
        both
    }));
}

/// The part of a column that one block fills.
struct Output<'a> {
    column: Column<'a>,
    is_mirrored: bool,
}

impl<'a> Output<'a> {
    #[inline(always)]
    fn next(column: &mut Column<'a>, pairs: usize, is_mirrored: bool) -> Self {
        Self {
            column: column.take(pairs << usize::from(is_mirrored)),
            is_mirrored,
        }
    }

    /// Takes the item of each pair, and that of its mirror.
    #[inline(always)]
    fn fill<T: Pod>(self, items: impl Iterator<Item = [T; 2]>) {
        if self.is_mirrored {
            for (slot, both) in cast_slice_mut::<_, [T; 2]>(self.column.bytes)
                .iter_mut()
                .zip(items)
            {
                *slot = both;
            }
        } else {
            for (slot, [item, _]) in cast_slice_mut::<_, T>(self.column.bytes)
                .iter_mut()
                .zip(items)
            {
                *slot = item;
            }
        }
    }
}
