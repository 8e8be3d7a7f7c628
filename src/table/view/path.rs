//! The least that the test of a pair must read of a table.

use super::View;

use crate::FilterTable;
use crate::rule::LayerBits;
use crate::rule::class::ClassTest;
use crate::table::keys::matrix::PLANE_CLASSES;

/// Each edit stores a table's path, so that a short call pays for one jump and no reasoning. [`View::collides`] tells
/// them apart by the bits of their numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd)]
pub(crate) enum Path {
    /// At most 64 classes, in keys of each width.
    Keys8,
    Keys16,
    Keys32,
    /// The same, in keys that hold nothing else.
    Classes,
    /// Records without flags or groups, under a rule that asks both masks.
    Masks,
    /// The same with groups, and categories of 32 bits.
    NarrowMasks,
    /// Records without flags, under a layer matrix.
    Layers,
    /// More than 64 classes in a matrix.
    Matrix,
    /// Worlds and bodies, beside at most 64 classes.
    Ids,
    /// [`NarrowMasks`](Self::NarrowMasks) with wider categories.
    WideMasks,
    General,
}

impl Path {
    fn of(table: &FilterTable) -> Self {
        let (keys, test) = (&table.keys, ClassTest::of(&table.rule));
        if table.excluded.shapes.are_in_use() || table.has_rare_lists() {
            return Self::General;
        }
        match (table.ids.codes(), &keys.records) {
            (Some(_), _) if table.has_few_classes() => Self::Ids,
            (None, None) if table.has_few_classes() => match keys.packed.slice().format().shift {
                0 if !keys.has_groups() => Self::Classes,
                0 => Self::Keys8,
                1 => Self::Keys16,
                _ => Self::Keys32,
            },
            (None, None) => Self::Matrix,
            (None, Some(records)) if records.flags.in_use().is_none() => match test.layers {
                Some(_) => Self::Layers,
                None if test.either => Self::General,
                None if !keys.has_groups() => Self::Masks,
                None if records.narrow.is_some() => Self::NarrowMasks,
                None => Self::WideMasks,
            },
            _ => Self::General,
        }
    }
}

impl View<'_> {
    /// Tells the compiler which path it has. The general one is always right.
    #[inline(always)]
    pub(super) fn by(self, path: Path) -> Self {
        Self { path, ..self }
    }

    /// Tells the compiler how wide its keys are.
    #[inline(always)]
    pub(super) fn with_shift(mut self, shift: u32) -> Self {
        self.keys.format.shift = shift;
        self
    }
}

impl FilterTable {
    /// A [`View`], to test one pair at a time.
    #[inline(always)]
    #[must_use]
    pub fn view(&self) -> View<'_> {
        debug_assert_eq!(self.path, Path::of(self));
        let records = self.keys.records.as_ref();
        View {
            table: self,
            path: self.path,
            keys: self.keys.packed.slice(),
            codes: self.ids.codes().unwrap_or_default(),
            rows: &self.keys.matrix.rows,
            bits: records.map_or(&[], |records| &records.bits),
            narrow: (records.and_then(|records| records.narrow.as_deref())).unwrap_or_default(),
            layers: (records.and_then(|records| records.layers.as_deref())).unwrap_or_default(),
            matrix: (self.rule.layer_matrix().map(LayerBits::of)).unwrap_or_default(),
        }
    }

    /// Every change of a table ends with this.
    pub(in crate::table) fn refresh_path(&mut self) {
        self.path = Path::of(self);
    }

    /// Runs a loop of tests, which is compiled for each path and width of key.
    #[inline(always)]
    pub(crate) fn with_view<'a, R>(&'a self, code: impl FnOnce(View<'a>) -> R) -> R {
        macro_rules! by {
            ($path:ident $(, $shift:literal)?) => {
                code(self.view().by(Path::$path)$(.with_shift($shift))?)
            };
        }
        match (self.path, self.keys.packed.slice().format().shift) {
            (Path::Keys8, _) => by!(Keys8),
            (Path::Keys16, _) => by!(Keys16),
            (Path::Keys32, _) => by!(Keys32),
            (Path::Classes, _) => by!(Classes),
            (Path::Masks, _) => by!(Masks),
            (Path::NarrowMasks, _) => by!(NarrowMasks),
            (Path::Layers, _) => by!(Layers),
            (Path::Matrix, 0) => by!(Matrix, 0),
            (Path::Matrix, 1) => by!(Matrix, 1),
            (Path::Matrix, _) => by!(Matrix, 2),
            (Path::Ids, 0) => by!(Ids, 0),
            (Path::Ids, 1) => by!(Ids, 1),
            (Path::Ids, _) => by!(Ids, 2),
            (Path::WideMasks, _) => by!(WideMasks),
            (Path::General, _) => by!(General),
        }
    }

    #[inline(always)]
    pub(super) fn has_few_classes(&self) -> bool {
        (1..=PLANE_CLASSES).contains(&self.keys.matrix.rows.len())
    }

    /// Whether any pair is forced, or any pair of bodies excluded.
    #[inline(always)]
    pub(crate) fn has_rare_lists(&self) -> bool {
        self.forced.is_in_use() | self.excluded.bodies.are_in_use()
    }
}
