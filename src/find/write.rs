//! Writes the hits of one system as entries, a block at a time and every column from front to back.

use bytemuck::{Pod, cast_slice, cast_slice_mut};

use super::block::{BLOCK, Block, narrow_square};
use super::budget::Budget;
use super::candidates::spread;
use super::hits::Segment;
use super::images::Images;
use super::lattice::{Vector, square};
use super::outputs::{Columns, Listing, Quantity};
use super::real::{Real, with_layout};
use super::stack::PAD;
use super::system::System;
use crate::Result;
use crate::arch::Arch;
use crate::arch::Stream;
use crate::arch::hint::{prefetch, prefetch_ahead};

/// The caller may interrupt after every so many pairs.
const POLL: usize = 1024 * BLOCK;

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
        let mut rest = segment.seconds;
        let read = |ids: &mut [u32]| {
            prefetch_ahead(rest.as_ptr(), ids.len());
            ids.copy_from_slice(rest.split_off(..ids.len()).unwrap_or_default());
        };
        self.write(runs, (segment.seconds.len(), read), direction, columns)
    }

    /// Writes `len` pairs. Each run says how many have one first shape, and `read` gives the next ids.
    pub fn write(
        &self,
        mut runs: impl Iterator<Item = (u32, usize)>,
        (len, mut read): (usize, impl FnMut(&mut [u32])),
        direction: Direction,
        columns: &mut Columns,
    ) -> Result<()> {
        // Neither is cleared unless it is needed, which a small call would feel.
        let (mut memory, mut buffer);
        let mut block = None;
        if [Quantity::Shifts, Quantity::Vectors, Quantity::Distances]
            .into_iter()
            .any(|quantity| columns.wants(quantity))
        {
            memory = Block::new();
            block = Some(&mut memory);
        }
        let mut sink = Sink {
            is_mirrored: direction == Direction::Both,
            buffer: None,
            stream: Stream::default(),
            columns,
        };
        if sink.columns.are_huge {
            buffer = [[[0.0; 3]; 2]; BLOCK];
            sink.buffer = Some(&mut buffer);
        }
        let (mut firsts, mut ids, mut run) = ([0; BLOCK + PAD], [0; BLOCK], (0, 0));
        let step = if direction == Direction::FromOwn {
            BLOCK / 2
        } else {
            BLOCK
        };
        // The first block is short, so that the later ones are aligned as the array is.
        let skipped = (sink.columns.start >> usize::from(sink.is_mirrored)) % PAD;
        let end = skipped + len;
        for start in (0..end).step_by(step).filter(|_| len > 0) {
            if (start + step) % POLL == 0 {
                self.budget.poll()?;
            }
            let len = end.min(start + step) - start.max(skipped);
            read(&mut ids[..len]);
            self.arch.vectorize(
                #[inline(always)]
                || {
                    let ((mut first, mut left), mut filled) = (run, 0);
                    while filled + left < len {
                        spread(&mut firsts, filled, filled + left, first);
                        filled += left;
                        (first, left) = runs.next().expect("the runs cover the ids");
                    }
                    spread(&mut firsts, filled, len, first);
                    run = (first, filled + left - len);
                },
            );
            self.write_block(
                block.as_deref_mut(),
                &firsts[..len],
                &ids[..len],
                direction,
                &mut sink,
            )?;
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
        block: Option<&mut Block>,
        firsts: &[u32],
        ids: &[u32],
        direction: Direction,
        sink: &mut Sink,
    ) -> Result<()> {
        let (system, images, packing) = (self.system, self.images, self.images.packing);
        if direction == Direction::FromOwn {
            let ([mut all_firsts, mut all_ids], mut len) = ([[0; BLOCK]; 2], 0);
            for (&first, &id) in firsts.iter().zip(ids) {
                (all_firsts[len], all_ids[len]) = (first, id);
                (all_firsts[len + 1], all_ids[len + 1]) =
                    (packing.local(id), packing.mirror(first, id));
                len += 1 + usize::from((packing.local(id) as usize) < system.own.len());
            }
            return self.write_block(
                block,
                &all_firsts[..len],
                &all_ids[..len],
                Direction::AsGiven,
                sink,
            );
        }
        let pairs = firsts.iter().zip(ids).map(move |(&first, &id)| {
            let is_swapped = (direction == Direction::LowerFirst) & (packing.local(id) < first);
            match is_swapped {
                true => [packing.local(id), packing.mirror(first, id)],
                false => [first, id],
            }
        });
        let has_measures =
            sink.columns.wants(Quantity::Vectors) || sink.columns.wants(Quantity::Distances);
        if has_measures {
            system.prefetch_points(ids.iter().map(|&id| packing.local(id)));
        }
        self.arch.vectorize(
            #[inline(always)]
            || self.write_indices(pairs.clone(), sink),
        );
        let Some(block) = block else {
            return Ok(());
        };
        self.arch.vectorize(
            #[inline(always)]
            || block.fill(images, pairs),
        );
        block.unwrap(system, images, sink.columns.wants(Quantity::Shifts))?;
        match sink.columns.get(Quantity::Shifts).item.numbers {
            0 => {}
            2 => write_shifts::<2>(block, images, sink),
            _ => write_shifts::<3>(block, images, sink),
        }
        if has_measures {
            block.measure(system, images);
            self.write_vectors(block, sink);
            self.arch.vectorize(
                #[inline(always)]
                || self.write_distances(block, sink),
            );
        }
        Ok(())
    }

    #[inline(always)]
    fn write_indices(
        &self,
        pairs: impl ExactSizeIterator<Item = [u32; 2]> + Clone,
        sink: &mut Sink,
    ) {
        let ([first_base, second_base], packing) =
            (self.index_bases(sink.columns), self.images.packing);
        let pairs = pairs.map(move |[first, id]| {
            [
                first.wrapping_add(first_base),
                packing.local(id).wrapping_add(second_base),
            ]
        });
        let wide = pairs.clone().map(|[i, j]| [u64::from(i), u64::from(j)]);
        macro_rules! write {
            ($quantity:expr, |$i:ident, $j:ident| $entry:expr, $mirror:expr) => {
                match sink.columns.get($quantity).item.size {
                    0 => {}
                    4 => sink.fill($quantity, pairs.clone().map(|[$i, $j]| [$entry, $mirror])),
                    _ => sink.fill($quantity, wide.clone().map(|[$i, $j]| [$entry, $mirror])),
                }
            };
        }
        write!(Quantity::Pairs, |i, j| [i, j], [j, i]);
        write!(Quantity::I, |i, j| i, j);
        write!(Quantity::J, |i, j| j, i);
    }

    fn write_vectors(&self, block: &Block, sink: &mut Sink) {
        let axes = sink.columns.get(Quantity::Vectors).item.numbers;
        if axes == 0 {
            return;
        }
        with_layout!(self.system.is_f32(), axes, |T, D| {
            let vectors = block.vectors[..block.len].iter().map(|vector| {
                let mut both = [[T::of(0.0); D]; 2];
                for axis in 0..D {
                    // Subtracting from 0 never gives -0.
                    (both[0][axis], both[1][axis]) =
                        (T::of(vector[axis]), T::of(0.0 - vector[axis]));
                }
                both
            });
            sink.fill(Quantity::Vectors, vectors);
        });
    }

    #[inline(always)]
    fn write_distances(&self, block: &Block, sink: &mut Sink) {
        let (vectors, quantity) = (block.vectors[..block.len].iter(), Quantity::Distances);
        match sink.columns.get(quantity).item.size {
            0 => {}
            4 if self.system.is_narrow() => sink.fill(
                quantity,
                vectors.map(|&vector| [narrow_square(vector).sqrt(); 2]),
            ),
            4 => sink.fill(
                quantity,
                vectors.map(|&vector| [square(vector).sqrt() as f32; 2]),
            ),
            _ => sink.fill(quantity, vectors.map(|&vector| [square(vector).sqrt(); 2])),
        }
    }
}

fn write_shifts<const D: usize>(block: &Block, images: &Images, sink: &mut Sink) {
    let steps = block.steps(images);
    let shifts = block.codes[..block.len].iter().map(|&code| {
        let (shift, mut both) = (steps[code as usize].shift, [[0; D]; 2]);
        for axis in 0..D {
            (both[0][axis], both[1][axis]) = (shift[axis], shift[axis].wrapping_neg());
        }
        both
    });
    sink.fill(Quantity::Shifts, shifts);
}

/// Where blocks go.
struct Sink<'a, 'c> {
    columns: &'a mut Columns<'c>,
    is_mirrored: bool,
    /// For outputs that are too large for the cache: where a block is put together, to be streamed out.
    buffer: Option<&'a mut Buffer>,
    stream: Stream<'c>,
}

/// The largest column of a block.
type Buffer = [[Vector; 2]; BLOCK];

impl Sink<'_, '_> {
    /// Takes the item of each pair, and that of its mirror.
    #[inline(always)]
    fn fill<T: Pod>(&mut self, quantity: Quantity, items: impl ExactSizeIterator<Item = [T; 2]>) {
        let column = self.columns.get(quantity);
        let target = column
            .take(items.len() << usize::from(self.is_mirrored))
            .bytes;
        let room = match &mut self.buffer {
            Some(buffer) => &mut cast_slice_mut(&mut buffer[..])[..target.len()],
            None => {
                // The next block then need not wait for its memory.
                prefetch(column.bytes.as_ptr(), target.len().min(column.bytes.len()));
                &mut *target
            }
        };
        if self.is_mirrored {
            for (slot, both) in cast_slice_mut::<_, [T; 2]>(room).iter_mut().zip(items) {
                *slot = both;
            }
        } else {
            for (slot, [item, _]) in cast_slice_mut::<_, T>(room).iter_mut().zip(items) {
                *slot = item;
            }
        }
        if let Some(buffer) = &self.buffer {
            self.stream.copy(cast_slice(&buffer[..]), target);
        }
    }
}
