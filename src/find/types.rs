//! Points with a cutoff for each pair of types are searched as spheres that cover those cutoffs. Each pair
//! of spheres that touch is then measured against its own cutoff.

use super::query::{Query, Reach};
use crate::Result;
use crate::error::resize;

#[derive(Default)]
pub(super) struct TypeRadii {
    /// The types that occur, each with its number of points, the commonest first.
    counts: Vec<(usize, usize)>,
    /// Two choices of radii, the better one first.
    candidates: [Vec<f64>; 2],
}

impl TypeRadii {
    /// Chooses a radius for each type, such that two radii add up to their types' cutoff or more.
    pub fn cover(&mut self, query: &Query) -> Result<()> {
        let Reach::Types { types, cutoffs } = query.reach else {
            return Ok(());
        };
        let Self {
            counts,
            candidates: [even, greedy],
        } = self;
        resize(counts, cutoffs.types, "the search")?;
        resize(even, cutoffs.types, "the search")?;
        resize(greedy, cutoffs.types, "the search")?;
        (counts.iter_mut().enumerate()).for_each(|(kind, count)| *count = (kind, 0));
        // A removed slot may have any type.
        for &kind in types {
            if let Some((_, count)) = counts.get_mut(kind as usize) {
                *count += 1;
            }
        }
        counts.retain(|&(_, count)| count > 0);
        counts.sort_unstable_by_key(|&(kind, count)| (usize::MAX - count, kind));

        for (rank, &(a, _)) in counts.iter().enumerate() {
            // Both types of a pair take half of its cutoff.
            even[a] =
                (counts.iter()).fold(0.0, |radius, &(b, _)| (cutoffs.get(a, b) / 2.0).max(radius));
            // Or the rarer one takes what is left, so that a few colloids do not inflate their solvent.
            let rests = counts[..rank]
                .iter()
                .map(|&(b, _)| cutoffs.get(a, b) - greedy[b]);
            greedy[a] = rests.fold(cutoffs.get(a, a) / 2.0, f64::max);
        }

        if volume(counts, greedy) < volume(counts, even) {
            std::mem::swap(even, greedy);
        }
        Ok(())
    }

    pub fn get(&self) -> &[f64] {
        &self.candidates[0]
    }
}

/// A measure of how many pairs of these spheres touch.
fn volume(counts: &[(usize, usize)], radii: &[f64]) -> f64 {
    let pairs = counts
        .iter()
        .flat_map(|a| counts.iter().map(move |b| (a, b)));
    pairs
        .map(|(&(a, m), &(b, n))| m as f64 * n as f64 * (radii[a] + radii[b]).powi(3))
        .sum()
}
