//! What a filters file holds.

use anyhow::{Result, ensure};
use pairsieve::{Error, Filter, Layers, MaskTest, Rule, Shape};

use super::ids::Ids;
use crate::input::keys::Key;
use crate::message::shown;

#[derive(Default)]
pub struct Shapes {
    /// The rule to filter by. It holds the layer matrix where masks cannot express the layers.
    pub rule: Rule,
    pub shapes: Vec<Shape>,
    /// The line on which each shape starts, and whether it gives a category, a mask and a group.
    pub lines: Vec<u64>,
    pub given: Vec<[bool; 3]>,
    /// Each shape's name or "", and its layer if it names one, up to the last shape that has one.
    pub names: Vec<String>,
    pub layers: Vec<Option<u32>>,
    /// The columns of ids.
    pub keys: Vec<Key>,
    pub bodies: Ids,
    pub worlds: Ids,
    /// The bodies that a joint keeps from colliding.
    pub joints: Vec<[i64; 2]>,
    /// The shapes that take no part in the simulation.
    pub inactive: Vec<usize>,
    /// The parts whose own filter, given here, the engine passes over for their parent's.
    pub overruled: Vec<(usize, Filter)>,
    /// What is ordinary but worth saying once, and what may be a mistake.
    pub notes: Vec<String>,
    pub warnings: Vec<String>,
}

impl Shapes {
    /// Gives the shapes their layers' masks, or the rule a layer matrix if bits run out.
    pub(super) fn apply_layers(&mut self, layers: &Layers) -> Result<()> {
        let masks = match layers.filters(&self.rule) {
            Err(Error::OutOfBits { needed, .. }) => {
                let matrix = layers.matrix().clone();
                self.rule = self.rule.clone().with_layer_matrix(matrix)?;
                let warning = format!("masks would take {needed} bits, so a layer matrix decides");
                self.warnings.push(warning);
                None
            }
            masks => Some(masks?),
        };
        for (index, Shape { filter, .. }) in self.shapes.iter_mut().enumerate() {
            let (line, [category, mask, _]) = (self.lines[index], &mut self.given[index]);
            let Some(&Some(layer)) = self.layers.get(index) else {
                let (lack, is_own) = ("the shape has no layer", *category || *mask);
                ensure!(is_own, "line {line}: {lack}, though others have");
                ensure!(
                    masks.is_some(),
                    "line {line}: the shape needs a layer, because the layers outnumber the bits"
                );
                continue;
            };
            let own = masks.as_ref().map(|masks| masks[layer as usize]);
            ensure!(
                (!*category || own.is_some_and(|own| own.category == filter.category))
                    && (!*mask || own.is_some_and(|own| own.mask == filter.mask)),
                "line {line}: the category and mask are not those of layer {}; give the layer or the masks, not both",
                shown(&layers.names()[layer as usize])
            );
            *filter = own.map_or(*filter, |own| {
                Filter::new(own.category, own.mask, filter.group)
            });
            (*category, *mask) = (true, true);
        }
        Ok(())
    }

    /// A note on the defaults that shapes took, of those that the rule reads.
    pub(super) fn defaults(&self) -> Option<String> {
        let (default, test) = (self.rule.default_filter(), self.rule.mask_test());
        let has_masks = test != MaskTest::Ignored;
        let has_categories = has_masks && test != MaskTest::Disjoint;
        let values = [
            has_categories.then(|| format!("category {:#x}", default.category)),
            has_masks.then(|| format!("mask {:#x}", default.mask)),
            (self.rule.group_bits() > 0).then(|| format!("group {}", default.group)),
        ];
        let used = values.into_iter().enumerate().filter_map(|(field, value)| {
            let count = self.given.iter().filter(|given| !given[field]).count();
            Some(format!("{} for {count}", value.filter(|_| count > 0)?))
        });
        let (used, total) = (Vec::from_iter(used).join(", "), self.shapes.len());
        (!used.is_empty()).then(|| format!("defaults apply: {used} of {total} shapes"))
    }
}
