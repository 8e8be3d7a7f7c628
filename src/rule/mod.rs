//! Which tests decide a pair, and which values a shape may hold.

pub(crate) mod class;
mod engine;
mod filter;
mod layer_matrix;
pub mod oracle;
mod shape;

use std::fmt;
use std::sync::Arc;

pub use engine::Engine;
use engine::Preset;
pub use filter::Filter;
pub(crate) use layer_matrix::LayerBits;
pub use layer_matrix::LayerMatrix;
pub use shape::{Mode, Shape};

use crate::{Error, Result};

/// How categories and masks decide a pair that its groups left open.
///
/// A shape *accepts* another when its mask shares a bit with the other's category.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum MaskTest {
    /// Each must accept the other.
    And,
    /// One accepting the other is enough.
    Or,
    /// `Or` if both shapes have [`Mode::Or`](crate::Mode::Or), otherwise `And`.
    ByMode,
    /// The engine has no masks.
    Ignored,
    /// The two masks must share no bit, and categories are not read.
    Disjoint,
}

/// What groups mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum GroupTest {
    /// The engine has no groups, so every group must be 0.
    None,
    /// Within one non-zero group, a positive group always collides and a negative one never.
    Signed,
    /// Shapes of one non-zero group never collide.
    Chipmunk,
    /// Group 0 collides with nothing, a positive group with itself, and a negative group with every
    /// non-zero group but itself.
    Newton,
}

/// The group and mask tests of a table, with the widths and defaults of its fields.
///
/// The default is the rule of Matter.js and Box2D at 64 bits. Any [`Engine`] converts into its own.
///
/// ```
/// use pairsieve::{Engine, Filter, Rule};
///
/// let rule = Rule::from(Engine::Box2d2);
/// assert_eq!(rule.narrow(Filter::new(2, !4, -1))?, Filter::new(2, 0xfffb, -1));
/// assert!(rule.narrow(Filter::new(1 << 24, !0, 0)).is_err());
/// # Ok::<(), pairsieve::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rule {
    engine: Option<Engine>,
    preset: Preset,
    layers: Option<Arc<LayerMatrix>>,
}

impl Rule {
    /// The same rule with `matrix` and each shape's `layer` in place of the mask test.
    ///
    /// # Errors
    /// [`Error::Conflict`] for Newton, which has no mask test to replace.
    pub fn with_layer_matrix(self, matrix: LayerMatrix) -> Result<Self> {
        if self.group_test() == GroupTest::Newton {
            let reason = "newton decides by groups alone, so it cannot use layers";
            return Err(Error::Conflict { reason });
        }
        Ok(Self {
            layers: Some(Arc::new(matrix)),
            ..self
        })
    }

    /// The engine that it was made from, if any.
    #[must_use]
    pub fn engine(&self) -> Option<Engine> {
        self.engine
    }

    /// The matrix that replaces the mask test, if any.
    #[inline]
    #[must_use]
    pub fn layer_matrix(&self) -> Option<&LayerMatrix> {
        self.layers.as_deref()
    }

    /// How categories and masks are tested, unless there is a [`layer_matrix`](Self::layer_matrix).
    #[inline]
    #[must_use]
    pub fn mask_test(&self) -> MaskTest {
        self.preset.masks
    }

    /// What groups mean.
    #[inline]
    #[must_use]
    pub fn group_test(&self) -> GroupTest {
        self.preset.groups
    }

    /// The width of a category or mask.
    #[inline]
    #[must_use]
    pub fn bits(&self) -> u32 {
        self.preset.bits
    }

    /// The width of the signed group, or 0 where there are no groups.
    #[inline]
    #[must_use]
    pub fn group_bits(&self) -> u32 {
        self.preset.group_bits
    }

    /// The filter that the engine gives a new shape.
    #[must_use]
    pub fn default_filter(&self) -> Filter {
        self.preset.default
    }

    /// The filter as the engine would hold it: the low [`bits`](Self::bits) of category and mask.
    ///
    /// A category may be a negative number of that width, and a mask may have all ones above it, so
    /// that `-1` and `!bit` work for any engine.
    ///
    /// # Errors
    /// [`Error::OutOfRange`] for a field that narrowing would change in any other way.
    #[inline]
    pub fn narrow(&self, filter: Filter) -> Result<Filter> {
        let Filter {
            category,
            mask,
            group,
        } = filter;
        let field = u64::MAX >> (64 - self.bits());
        if category > field && category | field >> 1 != u64::MAX {
            return Err(self.too_wide("category", category.into()));
        }
        if mask > field && mask | field != u64::MAX {
            return Err(self.too_wide("mask", mask.into()));
        }
        if self.mask_test() == MaskTest::Disjoint && mask & field == field {
            return Err(asset_filter(mask));
        }
        let (lowest, highest) = self.group_range();
        if group < lowest || group > highest {
            return Err(self.bad_group(group));
        }
        Ok(Filter::new(category & field, mask & field, group))
    }

    /// [`narrow`](Self::narrow) for a whole shape, whose layer must also be in the matrix.
    pub(crate) fn admit(&self, shape: Shape) -> Result<Shape> {
        if let Some(matrix) = self.layer_matrix() {
            matrix.check(shape.layer)?;
        }
        Ok(Shape {
            filter: self.narrow(shape.filter)?,
            ..shape
        })
    }

    fn name(&self) -> &'static str {
        self.engine.map_or("default", Engine::name)
    }

    #[inline]
    fn group_range(&self) -> (i64, i64) {
        match self.group_bits() {
            0 => (0, 0),
            bits => (i64::MIN >> (64 - bits), i64::MAX >> (64 - bits)),
        }
    }

    #[cold]
    fn too_wide(&self, field: &'static str, value: i128) -> Error {
        let (name, bits) = (self.name(), self.bits());
        let allowed = format!("{name} has {bits} bits, numbered 0 to {}", bits - 1);
        Error::OutOfRange {
            field,
            shape: None,
            value,
            allowed,
        }
    }

    #[cold]
    fn bad_group(&self, group: i64) -> Error {
        let name = self.name();
        let allowed = match self.group_range() {
            _ if self.engine == Some(Engine::IsaacGym) => {
                format!("the group of {name} acts as a world, so give it as the world")
            }
            (0, 0) => format!("{name} has no groups, so it takes only 0"),
            (lowest, highest) => format!("{name} takes {lowest} to {highest}"),
        };
        Error::OutOfRange {
            field: "group",
            shape: None,
            value: group.into(),
            allowed,
        }
    }
}

#[cold]
fn asset_filter(mask: u64) -> Error {
    Error::OutOfRange {
        field: "mask",
        shape: None,
        value: mask.into(),
        allowed:
            "in isaacgym -1 keeps the asset's own filters, so give those, or 0 to hit everything"
                .to_owned(),
    }
}

impl Default for Rule {
    fn default() -> Self {
        Self {
            engine: None,
            preset: Preset::DEFAULT,
            layers: None,
        }
    }
}

impl From<Engine> for Rule {
    fn from(engine: Engine) -> Self {
        Self {
            engine: Some(engine),
            preset: engine.preset(),
            layers: None,
        }
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let masks = match self.mask_test() {
            _ if self.layers.is_some() => "layer matrix",
            MaskTest::And => "masks AND",
            MaskTest::Or => "masks OR",
            MaskTest::ByMode => "masks AND or OR by mode",
            MaskTest::Ignored => "no masks",
            MaskTest::Disjoint => "a shared mask bit drops",
        };
        let groups = match self.group_test() {
            GroupTest::None => "no groups",
            GroupTest::Signed => "signed groups",
            GroupTest::Chipmunk => "equal groups never collide",
            GroupTest::Newton => "Newton's groups",
        };
        write!(f, "{}: {masks}, {groups}", self.name())
    }
}
