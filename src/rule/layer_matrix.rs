//! A table of which layers collide.

use std::fmt;

use crate::{Error, Result};

/// A symmetric table of which layers collide, as an alternative to categories and masks.
///
/// ```
/// use pairsieve::{LayerMatrix, Rule};
///
/// let mut matrix = LayerMatrix::new(3)?;
/// matrix.set(0, 2, true)?;
/// assert!(matrix.collides(2, 0) && !matrix.collides(0, 1));
/// let rule = Rule::default().with_layer_matrix(matrix)?;
/// # Ok::<(), pairsieve::Error>(())
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct LayerMatrix {
    layers: usize,
    /// Bit `a * layers + b`, least significant first.
    bits: Vec<u8>,
}

impl LayerMatrix {
    /// The most layers that a matrix can have.
    pub const MAX_LAYERS: usize = 4096;

    /// A matrix of `layers` layers, none of which collide.
    ///
    /// # Errors
    /// [`Error::TooMany`] past [`Self::MAX_LAYERS`].
    pub fn new(layers: usize) -> Result<Self> {
        Error::check_count("layers", layers, Self::MAX_LAYERS)?;
        Ok(Self {
            layers,
            bits: vec![0; (layers * layers).div_ceil(8)],
        })
    }

    /// The number of layers.
    #[inline]
    #[must_use]
    pub fn len(&self) -> usize {
        self.layers
    }

    /// Whether it has no layer.
    #[must_use]
    pub fn is_empty(&self) -> bool {
        self.layers == 0
    }

    /// Says whether layers `a` and `b` collide, in both directions.
    ///
    /// # Errors
    /// [`Error::OutOfRange`] for a layer past the matrix.
    pub fn set(&mut self, a: u32, b: u32, collides: bool) -> Result<()> {
        self.check(a)?;
        self.check(b)?;
        for bit in [self.bit(a, b), self.bit(b, a)] {
            let byte = &mut self.bits[bit / 8];
            *byte = *byte & !(1 << (bit % 8)) | u8::from(collides) << (bit % 8);
        }
        Ok(())
    }

    /// Whether layers `a` and `b` collide. A layer past the matrix collides with nothing.
    #[inline]
    #[must_use]
    pub fn collides(&self, a: u32, b: u32) -> bool {
        (a.max(b) as usize) < self.layers && {
            let bit = self.bit(a, b);
            self.bits[bit / 8] >> (bit % 8) & 1 == 1
        }
    }

    pub(crate) fn check(&self, layer: u32) -> Result<()> {
        if (layer as usize) < self.layers {
            return Ok(());
        }
        let allowed = format!("the matrix has {} layers, numbered from 0", self.layers);
        Err(Error::OutOfRange {
            field: "layer",
            shape: None,
            value: layer.into(),
            allowed,
        })
    }

    /// Bit `a * len + b`, least significant first, says whether layers `a` and `b` collide.
    #[inline]
    pub(crate) fn bits(&self) -> &[u8] {
        &self.bits
    }

    #[inline]
    fn bit(&self, a: u32, b: u32) -> usize {
        a as usize * self.layers + b as usize
    }
}

/// A [`LayerMatrix`] that a loop can keep in registers.
#[derive(Clone, Copy, Default)]
pub(crate) struct LayerBits<'a> {
    bits: &'a [u8],
    layers: u32,
}

impl<'a> LayerBits<'a> {
    #[inline(always)]
    pub fn of(matrix: &'a LayerMatrix) -> Self {
        Self {
            bits: &matrix.bits,
            layers: matrix.layers as u32,
        }
    }

    /// A layer is in the matrix, or is `u32::MAX` for a removed shape, whose bits lie past any matrix.
    #[inline(always)]
    pub fn collides(self, a: u32, b: u32) -> bool {
        let bit = u64::from(a) * u64::from(self.layers) + u64::from(b);
        let byte = usize::try_from(bit / 8)
            .ok()
            .and_then(|at| self.bits.get(at));
        byte.is_some_and(|&byte| u32::from(byte) >> (bit % 8) & 1 == 1)
    }
}

impl fmt::Debug for LayerMatrix {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("LayerMatrix")
            .field("layers", &self.layers)
            .finish_non_exhaustive()
    }
}
