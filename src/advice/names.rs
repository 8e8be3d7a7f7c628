//! What reports call shapes, layers and bits.

use foldhash::HashMap;

use crate::bitmask::set_bits;
use crate::{Engine, Filter, FilterTable, Layers, Shape};

/// How many items a report spells out before it counts the rest.
const MOST_LISTED: usize = 4;

/// The names that [`explain`](crate::explain) and [`check`](crate::check) use. The default has none.
///
/// ```
/// use pairsieve::{FilterTable, Layers, Names, Rule, explain};
///
/// let layers = Layers::new([("terrain", vec!["tank"]), ("tank", vec![])])?;
/// let table = FilterTable::from_filters(&layers.filters(&Rule::default())?)?;
/// let shapes = ["hill", "hull"].map(String::from);
/// let names = Names::default().with_shapes(&shapes).with_layers(&layers);
/// assert!(explain(&table, 0, 1, names)?.to_string().contains("hull (shape 1, layer tank)"));
/// # Ok::<(), pairsieve::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct Names<'a> {
    shapes: &'a [String],
    bodies: &'a [String],
    worlds: &'a [String],
    pub(crate) layers: Option<&'a Layers>,
}

impl<'a> Names<'a> {
    /// Names shapes by index. A shape with an empty name, or past the end, goes by its index alone.
    #[must_use]
    pub fn with_shapes(self, shapes: &'a [String]) -> Self {
        Self { shapes, ..self }
    }

    /// Names bodies by id, in the same way.
    #[must_use]
    pub fn with_bodies(self, bodies: &'a [String]) -> Self {
        Self { bodies, ..self }
    }

    /// Names worlds by id, in the same way.
    #[must_use]
    pub fn with_worlds(self, worlds: &'a [String]) -> Self {
        Self { worlds, ..self }
    }

    /// Names layers: those of the rule's matrix, or else the bits and filters of [`Layers::filters`].
    #[must_use]
    pub fn with_layers(self, layers: &'a Layers) -> Self {
        let layers = Some(layers);
        Self { layers, ..self }
    }
}

/// [`Names`] applied to one table.
pub(crate) struct Labels<'a> {
    table: &'a FilterTable,
    names: Names<'a>,
    layers: &'a [String],
    /// Each layer's category and mask, unless a matrix decides.
    layer_filters: Vec<Filter>,
    /// The layers that have each category and mask.
    layers_by_fields: HashMap<(u64, u64), Vec<u32>>,
}

impl<'a> Labels<'a> {
    pub fn new(table: &'a FilterTable, names: Names<'a>) -> Self {
        let rule = table.rule();
        let layers_as_bits = names.layers.filter(|_| rule.layer_matrix().is_none());
        // Layers that do not fit the rule have no bits to name.
        let layer_filters = layers_as_bits
            .and_then(|layers| layers.filters(rule).ok())
            .unwrap_or_default();
        let mut layers_by_fields = HashMap::<_, Vec<u32>>::default();
        for (layer, filter) in (0..).zip(&layer_filters) {
            layers_by_fields
                .entry((filter.category, filter.mask))
                .or_default()
                .push(layer);
        }
        Self {
            table,
            names,
            layers: names.layers.map_or(&[], Layers::names),
            layer_filters,
            layers_by_fields,
        }
    }

    /// The shape's row of the matrix, or else a layer whose category and mask it has.
    pub fn layer_of(&self, shape: &Shape) -> Option<u32> {
        if self.table.rule().layer_matrix().is_some() {
            return Some(shape.layer);
        }
        let alike = self
            .layers_by_fields
            .get(&(shape.filter.category, shape.filter.mask))?;
        Some(alike[alike.binary_search(&shape.layer).unwrap_or(0)])
    }

    /// `shape 3`, `ship (shape 3)` or `ship (shape 3, layer hull)`.
    pub fn shape(&self, index: usize) -> String {
        let name = self.names.shapes.get(index).filter(|name| !name.is_empty());
        let layer = self
            .table
            .shape(index)
            .and_then(|shape| self.layer_of(&shape));
        match (name, layer.map(|layer| self.layer(layer))) {
            (None, None) => format!("shape {index}"),
            (None, Some(layer)) => format!("shape {index} ({layer})"),
            (Some(name), None) => format!("{} (shape {index})", plain(name)),
            (Some(name), Some(layer)) => format!("{} (shape {index}, {layer})", plain(name)),
        }
    }

    /// The name of a body, or else its id.
    pub fn body(&self, body: i64) -> String {
        name_or_id(self.names.bodies, body)
    }

    /// The name of a world, or else its id.
    pub fn world(&self, world: i64) -> String {
        name_or_id(self.names.worlds, world)
    }

    /// `layer hull`, or `layer 2` if it has no name.
    pub fn layer(&self, layer: u32) -> String {
        match self.layers.get(layer as usize) {
            Some(name) => format!("layer {}", plain(name)),
            None => format!("layer {layer}"),
        }
    }

    /// `bit 1 (0x2) and bit 4 (0x10, layer hull)`, joined by `conjunction`.
    pub fn bits(&self, field: u64, conjunction: &str) -> String {
        let count = field.count_ones() as usize;
        list(set_bits(field).map(|bit| self.bit(bit)), count, conjunction)
    }

    fn bit(&self, bit: usize) -> String {
        let value = 1u64 << bit;
        let mut label = format!("bit {bit} ({value:#x}");
        if self.table.rule().engine() == Some(Engine::Godot) {
            label += &format!(", Godot's layer {}", bit + 1);
        }
        let holders: Vec<u32> = (0..)
            .zip(&self.layer_filters)
            .filter_map(|(layer, filter)| (filter.category & value != 0).then_some(layer))
            .collect();
        if !holders.is_empty() {
            let names = holders.iter().map(|&layer| self.layer(layer));
            label += &format!(", {}", list(names, holders.len(), "and"));
        }
        label + ")"
    }
}

/// `a, b and c`, or `a, b, c, d and 7 more`, of `count` items.
pub(crate) fn list(items: impl Iterator<Item = String>, count: usize, conjunction: &str) -> String {
    let mut items: Vec<String> = items.take(MOST_LISTED).collect();
    if count > items.len() {
        items.push(format!("{} more", count - items.len()));
    }
    match items.split_last() {
        Some((last, rest)) if !rest.is_empty() => {
            format!("{} {conjunction} {last}", rest.join(", "))
        }
        _ => items.concat(),
    }
}

fn name_or_id(names: &[String], id: i64) -> String {
    let name = usize::try_from(id).ok().and_then(|id| names.get(id));
    name.filter(|name| !name.is_empty())
        .map_or_else(|| id.to_string(), |name| plain(name))
}

/// Spells out whatever in a name could steer a terminal or break a line.
fn plain(name: &str) -> String {
    let escaped = name.escape_debug().to_string();
    escaped.replace("\\'", "'").replace("\\\"", "\"")
}
