//! Scenes made from other scenes.

use pairsieve::{Engine, Filter, LayerMatrix, Mode, Rule, Shape};

use super::{Rng, Scene, Shapes};

impl Scene {
    /// The scene under an engine's rule, or `None` if a value does not fit the engine's fields.
    pub(crate) fn under(&self, engine: Engine) -> Option<Self> {
        let rule = Rule::from(engine);
        let translate = |filter: Filter| match engine {
            Engine::Newton => Some(newton_filter(&rule, filter)),
            _ => rule.narrow(filter).ok(),
        };
        let filters: Vec<_> = self.filters().map(translate).collect::<Option<_>>()?;
        let shapes = match engine {
            Engine::Rapier => Shapes::Whole(filters.into_iter().map(rapier_shape).collect()),
            _ => Shapes::Filters(filters),
        };
        Some(Self {
            rule,
            shapes,
            ..self.clone()
        })
    }

    /// The scene with shapes spread over `layers` layers, of whose pairs half collide.
    pub(crate) fn layered(&self, layers: u32) -> pairsieve::Result<Self> {
        let mut rng = Rng::new(14);
        let mut matrix = LayerMatrix::new(layers as usize)?;
        for a in 0..layers {
            (a..layers).try_for_each(|b| matrix.set(a, b, rng.percent(50)))?;
        }
        let in_layer = |Filter { group, .. }| {
            Shape::new(Filter {
                group,
                ..Filter::DEFAULT
            })
            .with_layer(rng.below(layers))
        };
        let shapes = Shapes::Whole(self.filters().map(in_layer).collect());
        Ok(Self {
            rule: Rule::default().with_layer_matrix(matrix)?,
            shapes,
            ..self.clone()
        })
    }

    /// The scene with `count` random classes, of whose pairs about half collide. Its groups stay.
    pub(crate) fn with_classes(&self, count: u32) -> Self {
        let mut rng = Rng::new(15);
        let mut bits = || u64::from((rng.bits() & rng.bits()) as u32 >> 8);
        let classes: Vec<_> = (0..count).map(|_| Filter::new(bits(), bits(), 0)).collect();
        let filter = |Filter { group, .. }| Filter {
            group,
            ..rng.pick(&classes)
        };
        Self {
            shapes: Shapes::Filters(self.filters().map(filter).collect()),
            ..self.clone()
        }
    }

    /// The scene with its pair list cut or repeated to `pairs` pairs.
    pub(crate) fn resized(&self, pairs: usize) -> Self {
        let mut list = self.pairs.repeat(pairs.div_ceil(self.pairs.len()));
        list.truncate(pairs);
        Self {
            pairs: list,
            ..self.clone()
        }
    }

    /// The scene with pairs ordered by first index, as the rows of a neighbour list hold them.
    pub(crate) fn in_rows(&self) -> Self {
        let mut scene = self.clone();
        scene.pairs.sort_by_key(|&[row, _]| row);
        scene
    }
}

/// Newton has groups alone, so a shape with no group gets the one of its lowest category bit.
fn newton_filter(rule: &Rule, filter: Filter) -> Filter {
    let group = match filter.group as i32 {
        0 => filter.category.trailing_zeros() as i32 + 1,
        group => group,
    };
    Filter {
        group: group.into(),
        ..rule.default_filter()
    }
}

/// Gives every other category the OR mode, so that both of Rapier's tests are at work.
fn rapier_shape(filter: Filter) -> Shape {
    let mode = if filter.category.trailing_zeros().is_multiple_of(2) {
        Mode::And
    } else {
        Mode::Or
    };
    Shape::new(filter).with_mode(mode)
}
