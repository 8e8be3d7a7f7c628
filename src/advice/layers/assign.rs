//! Turns a layer matrix into a category and a mask for each layer.

use foldhash::HashMap;

use super::cover::{Bit, Consent, cover};
use super::set::Set;
use crate::{Engine, Error, Filter, LayerMatrix, MaskTest, Result, Rule, Shape, oracle};

/// Filters that make exactly the collisions of `matrix` under `rule`, which has no matrix itself.
pub(super) fn filters(matrix: &LayerMatrix, rule: &Rule) -> Result<Vec<Filter>> {
    let available = rule.bits() as usize;
    let layers = rows_of(matrix, &Vec::from_iter(0..matrix.len()));
    let filters = if layers.len() <= available {
        a_bit_each(&layers)
    } else {
        let (kind_of_layer, first_of_kind) = kinds_of(&layers);
        let kinds = rows_of(matrix, &first_of_kind);
        let of_kind = if kinds.len() <= available {
            a_bit_each(&kinds)
        } else {
            packed(&kinds, rule)?
        };
        kind_of_layer.iter().map(|&kind| of_kind[kind]).collect()
    };
    assert!(
        agree(&filters, matrix, rule),
        "pairsieve has a bug: the masks that it made disagree with the layer matrix"
    );
    Ok(filters)
}

/// The matrix among `layers` alone.
fn rows_of(matrix: &LayerMatrix, layers: &[usize]) -> Vec<Set> {
    let row = |&layer: &usize| {
        let collides = |&other: &usize| matrix.collides(layer as u32, layers[other] as u32);
        Set::new(layers.len(), (0..layers.len()).filter(collides))
    };
    layers.iter().map(row).collect()
}

/// Numbers the distinct rows, and gives each layer's kind and each kind's first layer.
///
/// A row includes the layer itself, so two layers of a kind treat each other as each treats itself.
fn kinds_of(rows: &[Set]) -> (Vec<usize>, Vec<usize>) {
    let mut kind_of_row = HashMap::default();
    let mut first_of_kind = Vec::new();
    let kind_of_layer = rows.iter().enumerate().map(|(layer, row)| {
        *kind_of_row.entry(row).or_insert_with(|| {
            first_of_kind.push(layer);
            first_of_kind.len() - 1
        })
    });
    (kind_of_layer.collect(), first_of_kind)
}

fn a_bit_each(rows: &[Set]) -> Vec<Filter> {
    let mask = |row: &Set| row.iter().map(|other| 1_u64 << other).sum();
    let filter = |(own, row)| Filter::new(1_u64 << own, mask(row), 0);
    rows.iter().enumerate().map(filter).collect()
}

fn packed(kinds: &[Set], rule: &Rule) -> Result<Vec<Filter>> {
    let available = rule.bits() as usize;
    // Mutual masks mean the same under AND and OR, so they are worth any bits that there are.
    let mut bits = cover(kinds, Consent::Both);
    // Godot pairs under OR, but pushes only the body whose own mask accepts.
    let one_way_will_do = rule.mask_test() == MaskTest::Or && rule.engine() != Some(Engine::Godot);
    if bits.len() > available && one_way_will_do {
        bits = std::cmp::min_by_key(bits, cover(kinds, Consent::Either), Vec::len);
    }
    if bits.len() > available {
        return Err(Error::OutOfBits {
            kinds: kinds.len(),
            needed: bits.len(),
            available,
        });
    }
    // Queries skip a shape of category 0, so such kinds share a bit that no mask has, if one is left.
    let spare = if bits.len() < available {
        1 << bits.len()
    } else {
        0
    };
    let mut filters = spell_out(&bits, kinds.len());
    for filter in filters.iter_mut().filter(|filter| filter.category == 0) {
        filter.category = spare;
    }
    Ok(filters)
}

fn spell_out(bits: &[Bit], kinds: usize) -> Vec<Filter> {
    let mut filters = vec![Filter::new(0, 0, 0); kinds];
    for (number, bit) in bits.iter().enumerate() {
        for kind in bit.holders.iter() {
            filters[kind].category |= 1 << number;
        }
        for kind in bit.accepters.iter() {
            filters[kind].mask |= 1 << number;
        }
    }
    filters
}

/// Whether the oracle gives every pair of layers the verdict that the matrix holds.
fn agree(filters: &[Filter], matrix: &LayerMatrix, rule: &Rule) -> bool {
    let shapes: Vec<Shape> = filters.iter().copied().map(Shape::new).collect();
    (0..shapes.len()).all(|a| {
        (a..shapes.len()).all(|b| {
            let verdict = oracle::judge(rule, &shapes[a], &shapes[b], false);
            verdict.keep == matrix.collides(a as u32, b as u32)
        })
    })
}
