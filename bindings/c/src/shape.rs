//! One shape, as C holds it.

use pairsieve::{Filter, Mode, Rule};

use crate::status::{Result, fail};

pub const MODE_AND: u32 = 0;
pub const MODE_OR: u32 = 1;

#[repr(C)]
#[derive(Clone, Copy)]
pub struct Shape {
    category: u64,
    mask: u64,
    group: i64,
    world: i64,
    body: i64,
    layer: u32,
    is_static: u8,
    mode: u8,
}

impl Shape {
    pub(crate) fn from_rust(shape: pairsieve::Shape, base: u32) -> Self {
        Self {
            category: shape.filter.category,
            mask: shape.filter.mask,
            group: shape.filter.group,
            world: shape.world,
            body: shape.body,
            layer: shape.layer + base,
            is_static: shape.is_static.into(),
            mode: if shape.mode == Mode::Or {
                MODE_OR
            } else {
                MODE_AND
            } as u8,
        }
    }

    pub(crate) fn to_rust(self, base: u32, rule: &Rule) -> Result<pairsieve::Shape> {
        Ok(
            pairsieve::Shape::new(Filter::new(self.category, self.mask, self.group))
                .with_world(self.world)
                .with_body(self.body)
                .with_layer(layer_from(self.layer.into(), base, rule)?)
                .with_static(self.is_static != 0)
                .with_mode(mode_from(self.mode.into())?),
        )
    }
}

pub(crate) fn mode_from(mode: i128) -> Result<Mode> {
    match u32::try_from(mode) {
        Ok(MODE_AND) => Ok(Mode::And),
        Ok(MODE_OR) => Ok(Mode::Or),
        _ => fail!(
            BAD_ARGUMENT,
            "mode {mode} is neither {MODE_AND} (and) nor {MODE_OR} (or)"
        ),
    }
}

/// A layer that counts from `base`, counted from 0.
pub(crate) fn layer_from(layer: i128, base: u32, rule: &Rule) -> Result<u32> {
    let last = rule
        .layer_matrix()
        .map_or(u32::MAX, |matrix| matrix.len() as u32 - 1 + base);
    if !(base.into()..=last.into()).contains(&layer) {
        fail!(
            OUT_OF_RANGE,
            "layer {layer} is out of range: the layers are {base} to {last}"
        );
    }
    Ok(layer as u32 - base)
}
