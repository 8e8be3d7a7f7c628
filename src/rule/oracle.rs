//! The rule in plain code, one pair at a time.
//!
//! This is the definition that every backend is tested against. It shares nothing with the kernel,
//! and is written to be read, not to be fast.
//!
//! ```
//! use pairsieve::oracle::{Line, judge};
//! use pairsieve::{Filter, Rule, Shape};
//!
//! let limb = Shape::new(Filter::new(1, u64::MAX, -8));
//! let verdict = judge(&Rule::default(), &limb, &limb, false);
//! assert_eq!((verdict.keep, verdict.line), (false, Line::Group));
//! ```

use crate::named::named_enum;
use crate::{Filter, FilterTable, GroupTest, MaskTest, Mode, Result, Rule, Shape};

/// Whether two filters collide under the default rule, that of Matter.js and Box2D.
#[must_use]
pub fn collides(a: Filter, b: Filter) -> bool {
    if a.group == b.group && a.group != 0 {
        return a.group > 0;
    }
    accepts(a, b) && accepts(b, a)
}

/// Decides two shapes under `rule`. `excluded` says whether they are an excluded pair. Only
/// [`judge_pair`] knows of forced pairs.
///
/// The shapes are taken as they are; [`Rule::narrow`] gives a filter as a table would hold it.
#[must_use]
pub fn judge(rule: &Rule, a: &Shape, b: &Shape, excluded: bool) -> Verdict {
    if a.world != b.world && a.world != Shape::EVERY_WORLD && b.world != Shape::EVERY_WORLD {
        return Verdict::drop(Line::World);
    }
    if a.body == b.body && a.body != Shape::NO_BODY {
        return Verdict::drop(Line::Body);
    }
    if a.is_static && b.is_static {
        return Verdict::drop(Line::Static);
    }
    if excluded {
        return Verdict::drop(Line::Excluded);
    }
    if let Some(keep) = by_groups(rule.group_test(), a.filter.group, b.filter.group) {
        return Verdict {
            keep,
            line: Line::Group,
        };
    }
    match rule.layer_matrix() {
        Some(matrix) => Verdict {
            keep: matrix.collides(a.layer, b.layer),
            line: Line::Layers,
        },
        None => Verdict {
            keep: by_masks(rule.mask_test(), a, b),
            line: Line::Masks,
        },
    }
}

/// Decides shapes `a` and `b` of a table.
///
/// ```
/// use pairsieve::FilterTable;
/// use pairsieve::oracle::{Line, judge_pair};
///
/// let table = FilterTable::builder().bodies(&[7, 7]).build()?;
/// let verdict = judge_pair(&table, 0, 1)?;
/// assert_eq!((verdict.keep, verdict.line), (false, Line::Body));
/// # Ok::<(), pairsieve::Error>(())
/// ```
///
/// # Errors
/// [`Error::NoSuchShape`](crate::Error::NoSuchShape) for an index past the table.
pub fn judge_pair(table: &FilterTable, a: usize, b: usize) -> Result<Verdict> {
    table.check_index(a)?;
    table.check_index(b)?;
    Ok(match (table.shape(a), table.shape(b)) {
        (Some(first), Some(second)) => judge_in(table, [a, b], [first, second], true),
        _ => Verdict::drop(Line::Removed),
    })
}

/// Decides two shapes of a table. Bodies and exclusions count only if they are `bonded`.
pub(crate) fn judge_in(
    table: &FilterTable,
    [a, b]: [usize; 2],
    [mut first, second]: [Shape; 2],
    bonded: bool,
) -> Verdict {
    let forced = table.is_forced(a, b) || table.are_bodies_forced(first.body, second.body);
    let excluded = table.is_excluded(a, b) || table.are_bodies_excluded(first.body, second.body);
    if !bonded {
        first.body = Shape::NO_BODY;
    }
    let verdict = judge(table.rule(), &first, &second, excluded && bonded);
    if forced && verdict.line != Line::World {
        return Verdict {
            keep: true,
            line: Line::Forced,
        };
    }
    verdict
}

/// The groups' verdict, or `None` where they leave the pair to the masks.
fn by_groups(test: GroupTest, a: i64, b: i64) -> Option<bool> {
    match test {
        GroupTest::Signed if a == b && a != 0 => Some(a > 0),
        GroupTest::Chipmunk if a == b && a != 0 => Some(false),
        GroupTest::Newton if a == 0 || b == 0 => Some(false),
        GroupTest::Newton if a > 0 && b > 0 => Some(a == b),
        GroupTest::Newton => Some(a != b),
        GroupTest::None | GroupTest::Signed | GroupTest::Chipmunk => None,
    }
}

fn by_masks(test: MaskTest, a: &Shape, b: &Shape) -> bool {
    let (a_accepts, b_accepts) = (accepts(a.filter, b.filter), accepts(b.filter, a.filter));
    match test {
        MaskTest::Or => a_accepts || b_accepts,
        MaskTest::ByMode if a.mode == Mode::Or && b.mode == Mode::Or => a_accepts || b_accepts,
        MaskTest::And | MaskTest::ByMode => a_accepts && b_accepts,
        MaskTest::Ignored => true,
        MaskTest::Disjoint => a.filter.mask & b.filter.mask == 0,
    }
}

fn accepts(this: Filter, other: Filter) -> bool {
    this.mask & other.category != 0
}

/// Whether a pair is kept, and why.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Verdict {
    /// Whether the two shapes may collide.
    pub keep: bool,
    /// The line of the rule that decided.
    pub line: Line,
}

impl Verdict {
    fn drop(line: Line) -> Self {
        Self { keep: false, line }
    }
}

named_enum! {
    /// A line of the rule. The first that applies decides. They are tried in this order, except that
    /// `Forced` follows `World`.
    pub enum Line {
        /// One of the shapes was removed from the table.
        Removed = "removed",
        /// They are in different worlds.
        World = "world",
        /// They belong to one body.
        Body = "body",
        /// Both are static.
        Static = "static",
        /// They, or their bodies, are an excluded pair.
        Excluded = "excluded",
        /// Their groups decide.
        Group = "group",
        /// Their categories and masks decide.
        Masks = "masks",
        /// The layer matrix decides.
        Layers = "layers",
        /// They, or their bodies, are a forced pair. It only ever keeps.
        Forced = "forced",
    }
}
