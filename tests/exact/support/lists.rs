//! Seeded lists of pairs, with the patterns that a kernel might take a short cut on.

use fastrand::Rng;

use super::Scene;

#[derive(Clone, Copy, Debug)]
pub enum Style {
    Random,
    /// One side repeats in ascending runs.
    Runs,
    /// One side or both stay within a few consecutive shapes.
    Windows,
    /// As `Windows`, at the very end of the table.
    LastWindow,
    /// Shapes that are neighbours, a power of two apart, or excluded.
    Related,
    /// Whole words of the bitmask are full or empty, or one bit from it.
    Lopsided,
    /// Stretches of all the others.
    Changing,
}

impl Style {
    pub const ALL: [Self; 7] = [
        Self::Random,
        Self::Runs,
        Self::Windows,
        Self::LastWindow,
        Self::Related,
        Self::Lopsided,
        Self::Changing,
    ];

    pub fn any(rng: &mut Rng) -> Self {
        Self::ALL[rng.usize(..Self::ALL.len())]
    }

    /// `len` valid pairs, or none if the scene has no shape.
    pub fn pairs(self, scene: &Scene, len: usize, rng: &mut Rng) -> Vec<[i64; 2]> {
        if scene.is_empty() {
            return Vec::new();
        }
        let pairs = self.stretch(scene, len, rng).into_iter();
        pairs.map(|pair| pair.map(|index| index as i64)).collect()
    }

    fn stretch(self, scene: &Scene, len: usize, rng: &mut Rng) -> Vec<[usize; 2]> {
        let shapes = scene.len();
        let leading = match self {
            Self::Random => return zip(random(shapes, len, rng), random(shapes, len, rng), rng),
            Self::Related => return (0..len).map(|_| related(scene, rng)).collect(),
            Self::Lopsided => return stretches(len, rng, |len, rng| lopsided(scene, len, rng)),
            Self::Changing => {
                return stretches(len, rng, |len, rng| {
                    Self::ALL[rng.usize(..Self::ALL.len() - 1)].stretch(scene, len, rng)
                });
            }
            Self::Runs => runs(shapes, len, rng),
            Self::Windows => windows(shapes, len, false, rng),
            Self::LastWindow => windows(shapes, len, true, rng),
        };
        let other = match rng.u8(..5) {
            0 => random(shapes, len, rng),
            1 => runs(shapes, len, rng),
            2 => windows(shapes, len, rng.bool(), rng),
            _ => beside(&leading, shapes, rng),
        };
        zip(leading, other, rng)
    }
}

/// Indices that no table of `shapes` has, unless a layout cuts them short or loses their sign.
pub fn bad_indices(shapes: usize) -> [i64; 12] {
    let past = shapes as i64;
    [
        past,
        past + 1,
        past.max(1 << 8),
        past.max(1 << 16),
        -1,
        -2,
        i32::MAX.into(),
        i32::MIN.into(),
        1 << 32,
        -1 << 32,
        i64::MAX,
        i64::MIN,
    ]
}

/// Pairs two sides up, either one first.
fn zip(one: Vec<usize>, other: Vec<usize>, rng: &mut Rng) -> Vec<[usize; 2]> {
    let mut sides = [one, other];
    rng.shuffle(&mut sides);
    let [first, second] = sides;
    first.into_iter().zip(second).map(Into::into).collect()
}

/// Joins stretches that end on a power of two, or anywhere.
fn stretches(
    len: usize,
    rng: &mut Rng,
    mut stretch: impl FnMut(usize, &mut Rng) -> Vec<[usize; 2]>,
) -> Vec<[usize; 2]> {
    let mut pairs = Vec::with_capacity(len);
    while pairs.len() < len {
        let step = 1 << rng.u32(..=len.ilog2());
        let end = (pairs.len() + 1).next_multiple_of(step) + rng.usize(..2) * rng.usize(..step);
        pairs.extend(stretch(end.min(len) - pairs.len(), rng));
    }
    pairs
}

fn random(shapes: usize, len: usize, rng: &mut Rng) -> Vec<usize> {
    (0..len).map(|_| rng.usize(..shapes)).collect()
}

fn runs(shapes: usize, len: usize, rng: &mut Rng) -> Vec<usize> {
    let (mean_run, longest_step) = (1 << rng.u8(..9), 1 << rng.u8(..4));
    let mut shape = rng.usize(..shapes);
    let side = (0..len).map(|_| {
        if rng.usize(..mean_run) == 0 {
            shape = (shape + rng.usize(1..=longest_step)) % shapes;
        }
        shape
    });
    side.collect()
}

/// Every `period` indices lie in one window, which is as wide as a vector or one more or less. It
/// slides or jumps, and now and then an index may stray from it.
fn windows(shapes: usize, len: usize, at_end: bool, rng: &mut Rng) -> Vec<usize> {
    let width = ((4 << rng.u8(..6)) + rng.usize(..3) - 1).min(shapes);
    let period = 4 << rng.u8(..9);
    let longest_step = rng.choice([1, 4, width, shapes]).unwrap();
    let stray_in = rng.choice([40, 700, usize::MAX, usize::MAX]).unwrap();
    let starts = shapes - width + 1;

    let mut start = rng.usize(..starts) * rng.usize(..2);
    let side = (0..len).map(|position| {
        if at_end {
            start = starts - 1;
        } else if position % period == 0 {
            start = (start + rng.usize(..=longest_step)) % starts;
        }
        let index = start + rng.usize(..width);
        if rng.usize(..stray_in) != 0 {
            return index;
        }
        let just_before = start + shapes - 1;
        let strays = [just_before, start + width, index + 256, index + 65536];
        rng.choice(strays).unwrap() % shapes
    });
    side.collect()
}

fn beside(leading: &[usize], shapes: usize, rng: &mut Rng) -> Vec<usize> {
    let reach = 1 << rng.u8(..7);
    let behind = reach * rng.usize(..2);
    let near = |&index: &usize| (index + rng.usize(..=reach + behind)).saturating_sub(behind);
    let side = leading.iter().map(near);
    side.map(|index| index.min(shapes - 1)).collect()
}

fn related(scene: &Scene, rng: &mut Rng) -> [usize; 2] {
    let shape = rng.usize(..scene.len());
    let excluded = scene.exclusions.range([shape, shape / 2]..).next();
    let (shape, partner) = match (rng.u8(..5), excluded) {
        (0, Some(&[a, b])) => (a, b),
        (1, Some(&[a, b])) => (a, b + (1 << rng.u8(..9))),
        (2, _) => (shape, shape + rng.usize(..3)),
        // A scene's groups advance at one of two paces, and these are a power of two of them.
        (3, _) => (shape, shape + (2 << rng.u8(..17))),
        _ => (shape, shape + (8 << rng.u8(..17)) / 3),
    };
    let mut pair = [shape, partner % scene.len()];
    rng.shuffle(&mut pair);
    pair
}

fn lopsided(scene: &Scene, len: usize, rng: &mut Rng) -> Vec<[usize; 2]> {
    let usually_kept = rng.bool();
    let sample = (0..32).map(|_| related(scene, rng));
    let (usual, rare): (Vec<_>, Vec<_>) =
        sample.partition(|&[a, b]| scene.keeps(a, b) == usually_kept);
    let rare_in = rng.choice([8, 64, usize::MAX]).unwrap();
    let pairs = (0..len).map(|_| {
        let is_rare = usual.is_empty() || (!rare.is_empty() && rng.usize(..rare_in) == 0);
        *rng.choice(if is_rare { &rare } else { &usual }).unwrap()
    });
    pairs.collect()
}
