//! Why one pair is kept or dropped.

use std::fmt;

use crate::advice::names::{Labels, Names};
use crate::oracle::{self, Line, Verdict};
use crate::{Engine, FilterTable, GroupTest, MaskTest, Mode, Result, Rule, Shape};

/// The verdict on one pair and the reason for it. `Display` gives the whole report, verdict first.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Explanation {
    verdict: Verdict,
    reason: String,
    directions: Vec<Direction>,
    details: String,
}

/// What one shape's mask makes of the other shape's category.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Direction {
    /// The shape whose mask is read.
    pub shape: usize,
    /// The shape whose category is read.
    pub other: usize,
    /// The bits of the category that the mask has. One is enough to accept.
    pub shared: u64,
    /// The bits of the category that the mask lacks.
    pub lacking: u64,
}

impl Explanation {
    /// Whether the pair is kept, and which line of the rule decided.
    pub fn verdict(&self) -> Verdict {
        self.verdict
    }

    /// Why that line applies, in a sentence.
    pub fn reason(&self) -> &str {
        &self.reason
    }

    /// Both directions, the first shape's mask first, even if an earlier line decided.
    ///
    /// Empty where masks have no part: under a layer matrix, under the rules of Newton and Isaac Gym, or
    /// for a removed shape.
    pub fn directions(&self) -> &[Direction] {
        &self.directions
    }
}

impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", if self.verdict.keep { "keep" } else { "drop" })?;
        writeln!(
            f,
            "Decided by {}: {}.",
            place(self.verdict.line),
            self.reason
        )?;
        f.write_str(&self.details)
    }
}

/// Explains the verdict on shapes `a` and `b`.
///
/// ```
/// use pairsieve::{Filter, FilterTable, Names, explain};
///
/// let table = FilterTable::from_filters(&[Filter::new(4, 2, 0), Filter::new(1, !0, 0)])?;
/// let names = ["ship", "wall"].map(String::from);
/// let why = explain(&table, 0, 1, Names::default().with_shapes(&names))?;
/// assert!(!why.verdict().keep);
/// assert_eq!(why.directions()[0].lacking, 0x1);
/// assert!(why.to_string().contains("wall (shape 1) accepts ship (shape 0)"));
/// # Ok::<(), pairsieve::Error>(())
/// ```
///
/// # Errors
/// `a` or `b` is past the table.
pub fn explain(table: &FilterTable, a: usize, b: usize, names: Names<'_>) -> Result<Explanation> {
    let verdict = oracle::judge_pair(table, a, b)?;
    let labels = Labels::new(table, names);
    let rule = table.rule();
    let (Some(first), Some(second)) = (table.shape(a), table.shape(b)) else {
        let removed = if table.shape(a).is_none() { a } else { b };
        return Ok(Explanation {
            verdict,
            reason: format!("{} has been removed", labels.shape(removed)),
            directions: Vec::new(),
            details: format!("Rule: {rule}"),
        });
    };
    let pair = Pair {
        table,
        rule,
        labels,
        verdict,
        indices: [a, b],
        shapes: [first, second],
    };
    Ok(Explanation {
        verdict,
        reason: pair.reason(),
        directions: pair.directions(),
        details: pair.details(),
    })
}

/// Where a line stands in the rule as the documentation numbers it.
fn place(line: Line) -> String {
    let number = match line {
        Line::Removed => return "a removed shape".to_owned(),
        Line::Forced => return "a forced pair".to_owned(),
        Line::World => 1,
        Line::Body => 2,
        Line::Static => 3,
        Line::Excluded => 4,
        Line::Group => 5,
        Line::Masks | Line::Layers => 6,
    };
    format!("line {number} ({})", line.name())
}

struct Pair<'a> {
    table: &'a FilterTable,
    rule: &'a Rule,
    labels: Labels<'a>,
    verdict: Verdict,
    indices: [usize; 2],
    shapes: [Shape; 2],
}

impl Pair<'_> {
    fn has_masks(&self) -> bool {
        reads_masks(self.rule)
    }

    fn directions(&self) -> Vec<Direction> {
        let direction = |[own, other]: [usize; 2]| {
            let (mask, category) = self.fields(own);
            Direction {
                shape: self.indices[own],
                other: self.indices[other],
                shared: category & mask,
                lacking: category & !mask,
            }
        };
        let sides = [[0, 1], [1, 0]].into_iter();
        sides.filter(|_| self.has_masks()).map(direction).collect()
    }

    /// The mask of one side, and the category that it is tested against.
    fn fields(&self, side: usize) -> (u64, u64) {
        let (own, other) = (&self.shapes[side], &self.shapes[1 - side]);
        (own.filter.mask, other.filter.category)
    }

    fn reason(&self) -> String {
        let [a, b] = &self.shapes;
        let reason = match self.verdict.line {
            Line::Masks => return self.mask_reason(),
            Line::Layers => return self.layer_reason(),
            Line::Removed => "a shape has been removed".to_owned(),
            Line::World => {
                let [a, b] = [a, b].map(|shape| self.labels.world(shape.world));
                format!("the worlds differ, {a} and {b}")
            }
            Line::Body => format!("both belong to body {}", self.labels.body(a.body)),
            Line::Static => "both are static".to_owned(),
            Line::Excluded => self.listed_reason(FilterTable::is_excluded, "excluded"),
            Line::Forced => self.listed_reason(FilterTable::is_forced, "forced"),
            Line::Group => self.group_reason(),
        };
        match (self.has_masks(), self.rule.layer_matrix()) {
            (true, _) => format!("{reason}; the masks were not read"),
            (_, Some(_)) => format!("{reason}; the layers were not read"),
            _ => reason,
        }
    }

    fn listed_reason(
        &self,
        has_shapes: fn(&FilterTable, usize, usize) -> bool,
        how: &str,
    ) -> String {
        let [a, b] = self.shapes.map(|shape| self.labels.body(shape.body));
        match has_shapes(self.table, self.indices[0], self.indices[1]) {
            true => format!("the pair is {how}"),
            false => format!("the pair of bodies {a} and {b} is {how}"),
        }
    }

    fn group_reason(&self) -> String {
        let [a, b] = self.shapes.map(|shape| shape.filter.group);
        let how = match (self.rule.group_test(), self.verdict.keep) {
            (GroupTest::Newton, _) => return newton_reason(a, b),
            (GroupTest::Chipmunk, _) => "in Chipmunk a group never collides with itself",
            (_, true) => "a positive group always collides with itself",
            (_, false) => "a negative group never collides with itself",
        };
        format!("both are in group {a}, and {how}")
    }

    fn layer_reason(&self) -> String {
        let [a, b] = self.shapes.map(|shape| shape.layer);
        let verb = match self.verdict.keep {
            true => "collides",
            false => "does not collide",
        };
        let other = match a == b {
            true => "itself".to_owned(),
            false => self.labels.layer(b),
        };
        format!("{} {verb} with {other}", self.labels.layer(a))
    }

    fn mask_reason(&self) -> String {
        if self.rule.mask_test() == MaskTest::Disjoint {
            return match self.shapes[0].filter.mask & self.shapes[1].filter.mask {
                0 => "the filters share no bit".to_owned(),
                shared => format!(
                    "both filters have {}, and in Isaac Gym a shared bit drops the pair",
                    self.labels.bits(shared, "and")
                ),
            };
        }
        let directions = self.directions();
        let mut accepting = directions.iter().filter(|direction| direction.shared != 0);
        match (accepting.next(), accepting.next()) {
            (Some(_), Some(_)) => "each mask accepts the other's category".to_owned(),
            (Some(only), None) => {
                let rule = one_way_rule(self.rule, &self.shapes);
                format!("only {} accepts, and {rule}", self.labels.shape(only.shape))
            }
            _ => "neither mask accepts the other's category".to_owned(),
        }
    }

    fn details(&self) -> String {
        let mut lines = vec![format!("Rule: {}", self.rule), String::new()];
        lines.extend([0, 1].map(|side| self.describe(side)));
        for (side, direction) in self.directions().iter().enumerate() {
            lines.extend([String::new(), self.consent(direction)]);
            let (mask, category) = self.fields(side);
            let rows = [
                ("category", category),
                ("mask", mask),
                ("in both", direction.shared),
            ];
            lines.extend(rows.map(|(title, field)| format!("  {title:8} {}", self.binary(field))));
        }
        lines.join("\n")
    }

    /// One shape, with the fields that the rule reads and that are in use.
    fn describe(&self, side: usize) -> String {
        let Shape {
            filter,
            world,
            body,
            is_static,
            mode,
            ..
        } = self.shapes[side];
        let by_mode = self.has_masks() && self.rule.mask_test() == MaskTest::ByMode;
        let fields = [
            (self.has_masks(), format!("category {:#x}", filter.category)),
            (self.has_masks(), format!("mask {:#x}", filter.mask)),
            (
                compares_masks(self.rule),
                format!("filter {:#x}", filter.mask),
            ),
            (by_mode, format!("mode {mode:?}")),
            (
                self.rule.group_test() != GroupTest::None,
                format!("group {}", filter.group),
            ),
            (
                world != Shape::EVERY_WORLD,
                format!("world {}", self.labels.world(world)),
            ),
            (
                body != Shape::NO_BODY,
                format!("body {}", self.labels.body(body)),
            ),
            (is_static, "static".to_owned()),
        ];
        let shown = fields
            .into_iter()
            .filter_map(|(shown, text)| shown.then_some(text));
        let label = self.labels.shape(self.indices[side]);
        match shown.collect::<Vec<_>>().join(", ") {
            fields if fields.is_empty() => label,
            fields => format!("{label}: {fields}"),
        }
    }

    fn consent(&self, direction: &Direction) -> String {
        let (verb, why) = match (direction.shared, direction.lacking) {
            (0, 0) => (
                "does not accept",
                "a category of 0 matches no mask".to_owned(),
            ),
            (0, lacking) => (
                "does not accept",
                format!("its mask lacks {}", self.labels.bits(lacking, "and")),
            ),
            (shared, _) => (
                "accepts",
                format!("its mask has {}", self.labels.bits(shared, "and")),
            ),
        };
        let [shape, other] =
            [direction.shape, direction.other].map(|index| self.labels.shape(index));
        format!("{shape} {verb} {other}: {why}")
    }

    /// `field` in binary, as far up as either category reaches: higher bits cannot matter.
    fn binary(&self, field: u64) -> String {
        let reach = self.shapes[0].filter.category | self.shapes[1].filter.category | 1;
        let bytes = field
            .to_le_bytes()
            .into_iter()
            .take(reach.ilog2() as usize / 8 + 1);
        let bytes: Vec<String> = bytes.rev().map(|byte| format!("{byte:08b}")).collect();
        bytes.join(" ")
    }
}

/// Whether categories and masks have a part in `rule`.
pub(crate) fn reads_masks(rule: &Rule) -> bool {
    rule.layer_matrix().is_none()
        && !matches!(rule.mask_test(), MaskTest::Ignored | MaskTest::Disjoint)
}

/// Whether `rule` tests one mask against the other.
pub(crate) fn compares_masks(rule: &Rule) -> bool {
    rule.layer_matrix().is_none() && rule.mask_test() == MaskTest::Disjoint
}

/// What `rule` makes of two shapes of which only one accepts the other.
pub(crate) fn one_way_rule(rule: &Rule, shapes: &[Shape; 2]) -> &'static str {
    match (rule.mask_test(), rule.engine()) {
        (_, Some(Engine::Godot)) => "in Godot that makes a pair in which only that one is pushed",
        (_, Some(Engine::PyBullet)) => "under pybullet's OR that is enough, unlike Bullet's AND",
        (MaskTest::Or, _) => "under OR that is enough",
        (MaskTest::ByMode, _) => match shapes.map(|shape| shape.mode) {
            [Mode::Or, Mode::Or] => "that is enough, as both are in mode Or",
            [Mode::And, Mode::And] => "in mode And both must",
            _ => "both must, as mode Or counts only when both shapes have it",
        },
        _ => "under AND both must",
    }
}

fn newton_reason(a: i64, b: i64) -> String {
    let how = match (a.min(b), a.max(b)) {
        (0, _) | (_, 0) => "group 0 collides with nothing",
        (1.., _) => "positive groups collide only when equal",
        _ => "a negative group collides with every non-zero group but its own",
    };
    format!("the groups are {a} and {b}, and in Newton {how}")
}
