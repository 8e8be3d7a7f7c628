//! The layers as a table to read.

use super::Masks;
use crate::escape;

pub fn table(masks: &Masks) -> String {
    let (layers, used) = (masks.layers.len(), masks.bits_used());
    let sharing = match layers > used as usize {
        true => "; layers share bits",
        false => "",
    };
    let mut text = format!(
        "Rule: {}\nBits: {used} of {}{sharing}\n\n",
        masks.rule,
        masks.rule.bits()
    );
    for (fields, matrix) in aligned(&fields(masks)).zip(matrix(masks)) {
        text += &format!("{fields}|{matrix}\n");
    }
    text + "\nAn x marks two layers that collide.\n"
}

/// A heading, then each layer's number, name and fields.
fn fields(masks: &Masks) -> Vec<[String; 6]> {
    let hex_width = "0x".len() + masks.bits_used().div_ceil(4) as usize;
    let heading = ["#", "layer", "category", "decimal", "mask", "decimal"].map(String::from);
    let rows = masks.iter().enumerate().map(|(layer, (name, filter))| {
        [
            layer.to_string(),
            escape::terminal(name).into_owned(),
            format!("{:#0hex_width$x}", filter.category),
            masks.decimal(filter.category),
            format!("{:#0hex_width$x}", filter.mask),
            masks.decimal(filter.mask),
        ]
    });
    std::iter::once(heading).chain(rows).collect()
}

fn aligned(rows: &[[String; 6]]) -> impl Iterator<Item = String> {
    // One very long name should push only its own row out of line.
    const WIDEST: usize = 40;
    let widths: [usize; 6] = std::array::from_fn(|column| {
        let widths = rows.iter().map(|row| row[column].chars().count());
        widths.max().unwrap_or(0).min(WIDEST)
    });
    rows.iter().map(move |row| {
        let cells = row.iter().zip(widths);
        cells
            .map(|(cell, width)| format!("{cell:width$}  "))
            .collect()
    })
}

/// A heading of layer numbers, then each layer's row of marks.
fn matrix(masks: &Masks) -> impl Iterator<Item = String> {
    let matrix = masks.layers.matrix();
    let layers = 0..matrix.len() as u32;
    let width = 1 + layers.end.saturating_sub(1).to_string().len();
    let marks = [".", "x"].map(|mark| format!("{mark:>width$}"));
    let heading = layers
        .clone()
        .map(|layer| format!("{layer:width$}"))
        .collect();
    let rows = layers.clone().map(move |a| {
        let mark = |b| marks[usize::from(matrix.collides(a, b))].as_str();
        layers.clone().map(mark).collect()
    });
    std::iter::once(heading).chain(rows)
}
