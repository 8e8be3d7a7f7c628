//! Settles the rule and the masks of the shapes that a file gives.

use anyhow::{Result, ensure};
use pairsieve::{Error, Filter, Layers, MaskTest, Shape};

use crate::input::filters::Shapes;
use crate::message::shown;

/// Applies the `layers` to `file`, checks it against the chosen engine, and adds what the user should know.
pub fn settle(mut file: Shapes, layers: Option<&Layers>) -> Result<Shapes> {
    if let Some(layers) = layers.filter(|_| !file.layers.is_empty()) {
        apply_layers(&mut file, layers)?;
    }
    super::engine::check(&mut file)?;
    file.warnings.extend(file.fields.ignored()?);
    file.notes.extend(defaults(&file));
    Ok(file)
}

/// Gives the shapes their layers' masks, or the rule a layer matrix if bits run out.
fn apply_layers(file: &mut Shapes, layers: &Layers) -> Result<()> {
    let masks = match layers.filters(&file.rule) {
        Err(Error::OutOfBits { needed, .. }) => {
            let matrix = layers.matrix().clone();
            file.rule = file.rule.clone().with_layer_matrix(matrix)?;
            let warning = format!("masks would take {needed} bits, so a layer matrix decides");
            file.warnings.push(warning);
            None
        }
        masks => Some(masks?),
    };
    for (index, Shape { filter, .. }) in file.shapes.iter_mut().enumerate() {
        let (line, [category, mask, _]) = (file.lines[index], &mut file.given[index]);
        let Some(&Some(layer)) = file.layers.get(index) else {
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
fn defaults(file: &Shapes) -> Option<String> {
    let (default, test) = (file.rule.default_filter(), file.rule.mask_test());
    let has_masks = test != MaskTest::Ignored;
    let has_categories = has_masks && test != MaskTest::Disjoint;
    let values = [
        has_categories.then(|| format!("category {:#x}", default.category)),
        has_masks.then(|| format!("mask {:#x}", default.mask)),
        (file.rule.group_bits() > 0).then(|| format!("group {}", default.group)),
    ];
    let used = values.into_iter().enumerate().filter_map(|(field, value)| {
        let count = file.given.iter().filter(|given| !given[field]).count();
        Some(format!("{} for {count}", value.filter(|_| count > 0)?))
    });
    let (used, total) = (Vec::from_iter(used).join(", "), file.shapes.len());
    (!used.is_empty()).then(|| format!("defaults apply: {used} of {total} shapes"))
}
