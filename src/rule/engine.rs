//! The engines whose rules are built in.

use std::fmt;
use std::str::FromStr;

use super::{GroupTest, MaskTest};
use crate::{Error, Filter, Result};

/// A physics engine, as a preset for a [`Rule`](crate::Rule): its tests, field widths and defaults.
///
/// ```
/// use pairsieve::{Engine, MaskTest, Rule};
///
/// let rule = Rule::from("mujoco".parse::<Engine>()?);
/// assert_eq!((rule.mask_test(), rule.bits()), (MaskTest::Or, 32));
/// # Ok::<(), pairsieve::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Engine {
    /// Matter.js.
    Matter,
    /// planck.js.
    Planck,
    /// Box2D 2.4.
    Box2d2,
    /// Box2D 3.1.
    Box2d3,
    /// Chipmunk2D and pymunk.
    Chipmunk,
    /// Bullet.
    Bullet,
    /// pybullet in its default filter mode.
    PyBullet,
    /// Rapier.
    Rapier,
    /// Avian.
    Avian,
    /// Open Dynamics Engine.
    Ode,
    /// MuJoCo: the category is `contype` and the mask `conaffinity`.
    MuJoCo,
    /// Godot 4.
    Godot,
    /// Unity Physics.
    Unity,
    /// Newton, which has groups only.
    Newton,
}

/// What an engine's source says of its filter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Preset {
    pub name: &'static str,
    pub masks: MaskTest,
    pub bits: u32,
    pub groups: GroupTest,
    pub group_bits: u32,
    pub default: Filter,
}

impl Preset {
    pub const DEFAULT: Self = Self::new("default", MaskTest::And, 64).groups(GroupTest::Signed, 64);

    const fn new(name: &'static str, masks: MaskTest, bits: u32) -> Self {
        let default = Filter::new(1, u64::MAX >> (64 - bits), 0);
        Self {
            name,
            masks,
            bits,
            groups: GroupTest::None,
            group_bits: 0,
            default,
        }
    }

    const fn groups(self, groups: GroupTest, group_bits: u32) -> Self {
        Self {
            groups,
            group_bits,
            ..self
        }
    }

    const fn default(self, category: u64, mask: u64, group: i64) -> Self {
        Self {
            default: Filter::new(category, mask, group),
            ..self
        }
    }

    const fn in_every_category(self) -> Self {
        self.default(self.default.mask, self.default.mask, 0)
    }
}

impl Engine {
    /// Every engine.
    pub const ALL: &'static [Self] = &[
        Self::Matter,
        Self::Planck,
        Self::Box2d2,
        Self::Box2d3,
        Self::Chipmunk,
        Self::Bullet,
        Self::PyBullet,
        Self::Rapier,
        Self::Avian,
        Self::Ode,
        Self::MuJoCo,
        Self::Godot,
        Self::Unity,
        Self::Newton,
    ];

    /// Its name, which is the same in every language and on the command line.
    #[must_use]
    pub const fn name(self) -> &'static str {
        self.preset().name
    }

    pub(super) const fn preset(self) -> Preset {
        use GroupTest::{Chipmunk, Newton, Signed};
        use MaskTest::{And, ByMode, Ignored, Or};
        match self {
            Self::Matter => Preset::new("matter", And, 32).groups(Signed, 64),
            Self::Planck => Preset::new("planck", And, 32)
                .groups(Signed, 64)
                .default(1, 0xffff, 0),
            Self::Box2d2 => Preset::new("box2d2", And, 16).groups(Signed, 16),
            Self::Box2d3 => Preset::new("box2d3", And, 64).groups(Signed, 32),
            Self::Chipmunk => Preset::new("chipmunk", And, 32)
                .groups(Chipmunk, 64)
                .in_every_category(),
            Self::Bullet => Preset::new("bullet", And, 32),
            Self::PyBullet => Preset::new("pybullet", Or, 32),
            Self::Rapier => Preset::new("rapier", ByMode, 32).in_every_category(),
            Self::Avian => Preset::new("avian", And, 32),
            Self::Ode => Preset::new("ode", Or, 64).in_every_category(),
            Self::MuJoCo => Preset::new("mujoco", Or, 32).default(1, 1, 0),
            Self::Godot => Preset::new("godot", Or, 32).default(1, 1, 0),
            Self::Unity => Preset::new("unity", And, 32)
                .groups(Signed, 32)
                .in_every_category(),
            Self::Newton => Preset::new("newton", Ignored, 64)
                .groups(Newton, 32)
                .default(1, u64::MAX, 1),
        }
    }
}

impl fmt::Display for Engine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Engine {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        Error::look_up("engine", name, Self::ALL, Self::name)
    }
}
