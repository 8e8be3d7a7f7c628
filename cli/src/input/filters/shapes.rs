//! The shapes of a filters file, column by column.

use anyhow::Result;
use pairsieve::{Filter, FilterTable, Mode, Rule, Shape, TableBuilder};

/// The shapes of a file. An optional column that no shape gives is empty.
#[derive(Default)]
pub struct Shapes {
    /// The rule to filter by. It holds the layer matrix where masks cannot express the layers.
    pub rule: Rule,
    /// Each shape's name, or "".
    pub names: Vec<String>,
    /// The line on which each shape starts.
    pub lines: Vec<u64>,
    /// Each shape's layer, where it names one.
    pub layers: Vec<Option<u32>>,
    /// What is ordinary, but worth saying once.
    pub notes: Vec<String>,
    /// What may be a mistake.
    pub warnings: Vec<String>,
    pub(super) filters: Vec<Filter>,
    pub(super) worlds: Vec<i64>,
    pub(super) bodies: Vec<i64>,
    pub(super) statics: Vec<bool>,
    pub(super) modes: Vec<Mode>,
}

impl Shapes {
    /// Builds the table.
    pub fn table(&self, exclusions: &[[u32; 2]]) -> Result<FilterTable> {
        fn with<'a, T>(
            builder: TableBuilder<'a>,
            add: fn(TableBuilder<'a>, &'a [T]) -> TableBuilder<'a>,
            column: &'a [T],
        ) -> TableBuilder<'a> {
            if column.is_empty() {
                builder
            } else {
                add(builder, column)
            }
        }
        let layers: Vec<_> = self.layers.iter().map(|layer| layer.unwrap_or(0)).collect();
        let mut builder = FilterTable::builder()
            .rule(self.rule.clone())
            .filters(&self.filters);
        builder = with(builder, TableBuilder::worlds, &self.worlds);
        builder = with(builder, TableBuilder::bodies, &self.bodies);
        builder = with(builder, TableBuilder::statics, &self.statics);
        builder = with(builder, TableBuilder::modes, &self.modes);
        builder = with(builder, TableBuilder::layers, &layers);
        Ok(builder.exclusions(exclusions).build()?)
    }

    /// Gives the last shapes the defaults of the optional columns that they left out.
    pub(super) fn pad(&mut self) {
        let len = self.filters.len();
        pad(&mut self.names, len, String::new());
        pad(&mut self.layers, len, None);
        pad(&mut self.worlds, len, Shape::EVERY_WORLD);
        pad(&mut self.bodies, len, Shape::NO_BODY);
        pad(&mut self.statics, len, false);
        pad(&mut self.modes, len, Mode::And);
    }
}

/// Sets the last value of an optional column, with `default` for the shapes that gave none.
pub fn put<T: Clone>(column: &mut Vec<T>, index: usize, value: T, default: T) {
    column.resize(index, default);
    column.push(value);
}

fn pad<T: Clone>(column: &mut Vec<T>, len: usize, default: T) {
    if !column.is_empty() {
        column.resize(len, default);
    }
}
