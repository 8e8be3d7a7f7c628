//! Finds likely mistakes in a table of filters.
//!
//! Each lint is a function of the [`Scene`] that yields at most one [`Finding`]. None compares
//! every shape with every other.

mod consent;
mod finding;
mod numbers;
mod reach;
mod scene;
mod traps;

use std::cmp::Reverse;

pub use finding::{Finding, Problem, Severity};
use scene::Scene;

use crate::{FilterTable, Names};

type Lint = fn(&Scene) -> Option<Finding>;

/// Lints of categories and masks, causes before their effects.
const MASK_LINTS: &[Lint] = &[
    numbers::zero_category,
    numbers::layer_numbers,
    numbers::decimal_as_hex,
    traps::group_without_category,
    traps::narrow_mask,
    traps::sign_extended,
    traps::mujoco_sign_bit,
    traps::zero_mask_under_or,
    traps::default_category,
    traps::default_mask,
    traps::mixed_modes,
    consent::one_way,
    numbers::unused_mask_bits,
];

/// Lints that also hold under a layer matrix, and without masks.
const GENERAL_LINTS: &[Lint] = &[
    traps::newton_group_zero,
    traps::newton_masks,
    traps::chipmunk_positive_group,
    traps::group_range,
    consent::group_overrides_masks,
    reach::hits_nothing,
    reach::switched_off,
];

/// Finds likely mistakes in `table` under its rule, warnings first, in time near linear in shapes.
///
/// ```
/// use pairsieve::{Filter, FilterTable, Names, Problem, check};
///
/// let table = FilterTable::from_filters(&[Filter::DEFAULT, Filter::new(0, !0, 0)])?;
/// let findings = check(&table, Names::default());
/// assert_eq!(findings[0].problem(), Problem::ZeroCategory);
/// assert_eq!(findings[0].shapes(), [1]);
/// # Ok::<(), pairsieve::Error>(())
/// ```
pub fn check(table: &FilterTable, names: Names<'_>) -> Vec<Finding> {
    let scene = Scene::new(table, names);
    let mask_lints = if scene.has_masks() { MASK_LINTS } else { &[] };
    let lints = mask_lints.iter().chain(GENERAL_LINTS);
    let mut findings: Vec<Finding> = lints.filter_map(|lint| lint(&scene)).collect();
    findings.sort_by_key(|finding| Reverse(finding.severity));
    findings
}
