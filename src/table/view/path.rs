//! The least that the test of a pair must read of a table.

use super::View;
use super::parts::LayerBits;
use crate::FilterTable;
use crate::rule::class::ClassTest;
use crate::table::keys::matrix::PLANE_CLASSES;

/// Each edit stores a table's path, so that a short call pays for one jump and no reasoning. The first five serve at most
/// 64 classes. [`View::collides`] depends on their order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd)]
pub(crate) enum Path {
    /// Keys that hold nothing but a class.
    Classes,
    Keys8,
    Keys16,
    Keys32,
    /// Worlds and bodies too.
    Ids,
    Matrix,
    /// Records without flags or groups, under a rule that asks both masks.
    Masks,
    GroupedMasks,
    /// Records without flags, under a layer matrix.
    Layers,
    General,
}

impl Path {
    pub fn of(table: &FilterTable) -> Self {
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
                None if keys.has_groups() => Self::GroupedMasks,
                None => Self::Masks,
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
    fn with_shift(mut self, shift: u32) -> Self {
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
            layers: (records.and_then(|records| records.layers.as_deref())).unwrap_or_default(),
            matrix: (self.rule.layer_matrix().map(LayerBits::of)).unwrap_or_default(),
        }
    }

    /// Runs a loop of tests, which is compiled for each path. Those that read only keys are inlined.
    #[inline(always)]
    pub(crate) fn with_view<'a, R>(&'a self, code: impl FnOnce(View<'a>) -> R) -> R {
        #[inline(never)]
        fn apart<R>(run: impl FnOnce() -> R) -> R {
            run()
        }
        macro_rules! apart {
            ($path:ident $(, $shift:literal)?) => {
                apart(#[inline(always)] move || code(self.view().by(Path::$path)$(.with_shift($shift))?))
            };
        }
        match (self.path, self.keys.packed.slice().format().shift) {
            (Path::Classes, _) => code(self.view().by(Path::Classes)),
            (Path::Keys8, _) => code(self.view().by(Path::Keys8)),
            (Path::Keys16, _) => code(self.view().by(Path::Keys16)),
            (Path::Keys32, _) => code(self.view().by(Path::Keys32)),
            (Path::Ids, 0) => apart!(Ids, 0),
            (Path::Ids, 1) => apart!(Ids, 1),
            (Path::Ids, _) => apart!(Ids, 2),
            (Path::Matrix, 0) => apart!(Matrix, 0),
            (Path::Matrix, 1) => apart!(Matrix, 1),
            (Path::Matrix, _) => apart!(Matrix, 2),
            (Path::Masks, _) => apart!(Masks),
            (Path::GroupedMasks, _) => apart!(GroupedMasks),
            (Path::Layers, _) => apart!(Layers),
            (Path::General, _) => apart!(General),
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
