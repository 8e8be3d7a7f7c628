//! Everything that the rule may read of one shape.

use crate::Filter;

/// A [`Filter`] and the optional properties that also keep shapes apart.
///
/// ```
/// use pairsieve::{Filter, Shape};
///
/// let ground = Shape::new(Filter::DEFAULT).with_static(true);
/// let wheel = Shape::new(Filter::DEFAULT).with_world(12).with_body(3);
/// assert_eq!((ground.world, wheel.world), (Shape::EVERY_WORLD, 12));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Shape {
    /// Category, mask and group.
    pub filter: Filter,
    /// Shapes in different worlds never collide, unless one is in [`Shape::EVERY_WORLD`].
    pub world: i64,
    /// Shapes of one body never collide, unless it is [`Shape::NO_BODY`].
    pub body: i64,
    /// Two static shapes never collide.
    pub is_static: bool,
    /// Read only by Rapier's rule.
    pub mode: Mode,
    /// Read only by a rule that has a [`LayerMatrix`](crate::LayerMatrix).
    pub layer: u32,
}

impl Shape {
    /// The world of a shape that all worlds share, such as the ground. It is the default.
    pub const EVERY_WORLD: i64 = -1;
    /// The body of a shape that has none. It is the default.
    pub const NO_BODY: i64 = -1;

    /// A moving shape on layer 0, in every world and of no body.
    #[must_use]
    pub const fn new(filter: Filter) -> Self {
        Self {
            filter,
            world: Self::EVERY_WORLD,
            body: Self::NO_BODY,
            is_static: false,
            mode: Mode::And,
            layer: 0,
        }
    }

    /// The same shape in `world`.
    #[must_use]
    pub const fn with_world(self, world: i64) -> Self {
        Self { world, ..self }
    }

    /// The same shape as a part of `body`.
    #[must_use]
    pub const fn with_body(self, body: i64) -> Self {
        Self { body, ..self }
    }

    /// The same shape, static or not.
    #[must_use]
    pub const fn with_static(self, is_static: bool) -> Self {
        Self { is_static, ..self }
    }

    /// The same shape with Rapier's test `mode`.
    #[must_use]
    pub const fn with_mode(self, mode: Mode) -> Self {
        Self { mode, ..self }
    }

    /// The same shape on `layer`.
    #[must_use]
    pub const fn with_layer(self, layer: u32) -> Self {
        Self { layer, ..self }
    }
}

impl Default for Shape {
    fn default() -> Self {
        Self::new(Filter::DEFAULT)
    }
}

impl From<Filter> for Shape {
    fn from(filter: Filter) -> Self {
        Self::new(filter)
    }
}

/// How much consent a shape asks for under Rapier's rule.
///
/// ```
/// use pairsieve::{Engine, Filter, FilterTable, Mode, Sieve};
///
/// let one_way = [Filter::new(1, 0, 0), Filter::new(2, 1, 0), Filter::new(2, 1, 0)];
/// let builder = FilterTable::builder().rule(Engine::Rapier).filters(&one_way);
/// let table = builder.modes(&[Mode::Or, Mode::Or, Mode::And]).build()?;
/// let mut pairs = vec![[0u32, 1], [0, 2]];
/// Sieve::serial().retain(&table, &mut pairs)?;
/// assert_eq!(pairs, [[0, 1]]);
/// # Ok::<(), pairsieve::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Mode {
    /// Each mask must accept the other's category.
    #[default]
    And,
    /// One mask is enough, provided that the other shape is `Or` too.
    Or,
}
