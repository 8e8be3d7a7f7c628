//! What `check` reports.

use std::fmt;

use crate::named::named_enum;

/// One kind of likely mistake, merged over all the shapes that show it.
///
/// `Display` gives a headline with the place, then the cause and the fix.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    pub(super) problem: Problem,
    pub(super) severity: Severity,
    pub(super) shapes: Vec<usize>,
    pub(super) place: String,
    pub(super) cause: String,
    pub(super) fix: String,
}

impl Finding {
    /// The kind of mistake.
    pub fn problem(&self) -> Problem {
        self.problem
    }

    /// Whether sound scenes have it too.
    pub fn severity(&self) -> Severity {
        self.severity
    }

    /// The shapes that show it, in order. There is at least one.
    pub fn shapes(&self) -> &[usize] {
        &self.shapes
    }

    /// The first few of those shapes by name, and how many more there are.
    pub fn place(&self) -> &str {
        &self.place
    }

    /// What is amiss, with the first shape as the example.
    pub fn cause(&self) -> &str {
        &self.cause
    }

    /// What to change.
    pub fn fix(&self) -> &str {
        &self.fix
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}: {}: {}", self.severity, self.problem, self.place)?;
        writeln!(f, "  cause: {}", self.cause)?;
        write!(f, "  fix:   {}", self.fix)
    }
}

/// How likely a [`Finding`] is to be a mistake.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Severity {
    /// Sound scenes have it too.
    Note,
    /// Probably a mistake.
    Warning,
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Note => "note",
            Self::Warning => "warning",
        })
    }
}

named_enum! {
    /// The kinds of [`Finding`].
    pub enum Problem {
        /// A category of 0, which no mask can match.
        ZeroCategory = "zero-category",
        /// A shape that collides with no other.
        HitsNothing = "hits-nothing",
        /// A mask that refuses a shape whose own mask accepts.
        OneWay = "one-way",
        /// Mask bits that no category has.
        UnusedMaskBits = "unused-mask-bits",
        /// Categories that count 1, 2, 3 instead of 1, 2, 4.
        LayerNumbers = "layer-numbers",
        /// A value such as `0x16` where 16 was meant.
        DecimalAsHex = "decimal-as-hex",
        /// A positive group that keeps a pair which the masks would drop.
        GroupOverridesMasks = "group-overrides-masks",
        /// A group whose meaning in this engine is not Box2D's: positive in Chipmunk, 0 in Newton.
        GroupMeaning = "group-meaning",
        /// A group that the engine, or a binding of it, cannot hold.
        GroupRange = "group-range",
        /// A category of 0 in a positive group, on which Box2D 3's worlds and filter function disagree.
        GroupWithoutCategory = "group-without-category",
        /// A mask of `0xffff` or `0xffffffff` beside categories above those bits.
        NarrowMask = "narrow-mask",
        /// Bit 31 of a signed 32-bit field, widened to 64 bits or spelt unsigned.
        SignBit = "sign-bit",
        /// An engine's default, all category bits or a mask of 1, among shapes that set their own.
        EngineDefault = "engine-default",
        /// A mask of 0 under OR, where it does not switch a shape off.
        ZeroMaskUnderOr = "zero-mask-under-or",
        /// Rapier's mode Or beside shapes in mode And.
        MixedModes = "mixed-modes",
        /// A category or mask for an engine that has none.
        IgnoredMasks = "ignored-masks",
    }
}
