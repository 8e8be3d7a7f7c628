//! The engines whose rules are built in.

use std::str::FromStr;

use super::{GroupTest, MaskTest};
use crate::named::named_enum;
use crate::{Error, Filter, Result};

named_enum! {
    /// A physics engine, as a preset for a [`Rule`](crate::Rule): its tests, field widths and defaults.
    ///
    /// ```
    /// use pairsieve::{Engine, MaskTest, Rule};
    ///
    /// let rule = Rule::from("mujoco".parse::<Engine>()?);
    /// assert_eq!((rule.mask_test(), rule.bits()), (MaskTest::Or, 32));
    /// # Ok::<(), pairsieve::Error>(())
    /// ```
    pub enum Engine {
        /// Matter.js.
        Matter = "matter",
        /// planck.js.
        Planck = "planck",
        /// Box2D 2.4.
        Box2d2 = "box2d2",
        /// Box2D 3.1.
        Box2d3 = "box2d3",
        /// Chipmunk2D and pymunk.
        Chipmunk = "chipmunk",
        /// Bullet.
        Bullet = "bullet",
        /// pybullet in its default filter mode.
        PyBullet = "pybullet",
        /// Rapier.
        Rapier = "rapier",
        /// Avian.
        Avian = "avian",
        /// Open Dynamics Engine.
        Ode = "ode",
        /// MuJoCo: the category is `contype` and the mask `conaffinity`.
        MuJoCo = "mujoco",
        /// Godot 4.
        Godot = "godot",
        /// Unity Physics.
        Unity = "unity",
        /// Newton, which has groups only.
        Newton = "newton",
        /// p2.js: the category is `collisionGroup`.
        P2 = "p2",
        /// Phaser's Arcade Physics.
        Arcade = "arcade",
        /// Jolt's `ObjectLayerPairFilterMask`: the category is its group.
        Jolt = "jolt",
        /// Project Chrono: the category is the family group.
        Chrono = "chrono",
        /// Isaac Gym: the mask is an actor's filter, and the [`world`](crate::Shape::world) its group.
        IsaacGym = "isaacgym",
    }
}

/// What an engine's source says of its filter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Preset {
    pub masks: MaskTest,
    pub bits: u32,
    pub groups: GroupTest,
    pub group_bits: u32,
    pub default: Filter,
}

impl Preset {
    pub const DEFAULT: Self = Self::new(MaskTest::And, 64).groups(GroupTest::Signed, 64);

    const fn new(masks: MaskTest, bits: u32) -> Self {
        let default = Filter::new(1, u64::MAX >> (64 - bits), 0);
        Self {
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
    pub(super) const fn preset(self) -> Preset {
        use GroupTest::{Chipmunk, Newton, Signed};
        use MaskTest::{And, ByMode, Disjoint, Ignored, Or};
        match self {
            Self::Matter => Preset::new(And, 32).groups(Signed, 64),
            Self::Planck => Preset::new(And, 32)
                .groups(Signed, 64)
                .default(1, 0xffff, 0),
            Self::Box2d2 => Preset::new(And, 16).groups(Signed, 16),
            Self::Box2d3 => Preset::new(And, 64).groups(Signed, 32),
            Self::Chipmunk => Preset::new(And, 32)
                .groups(Chipmunk, 64)
                .in_every_category(),
            Self::Bullet => Preset::new(And, 32),
            Self::PyBullet => Preset::new(Or, 32),
            Self::Rapier => Preset::new(ByMode, 32).in_every_category(),
            Self::Avian => Preset::new(And, 32),
            Self::Ode => Preset::new(Or, 64).in_every_category(),
            Self::MuJoCo => Preset::new(Or, 32).default(1, 1, 0),
            Self::Godot => Preset::new(Or, 32).default(1, 1, 0),
            Self::Unity => Preset::new(And, 32).groups(Signed, 32).in_every_category(),
            Self::Newton => Preset::new(Ignored, 64)
                .groups(Newton, 32)
                .default(1, u64::MAX, 1),
            Self::P2 | Self::Arcade => Preset::new(And, 32).default(1, 1, 0),
            Self::Jolt => Preset::new(And, 16),
            Self::Chrono => Preset::new(And, 15),
            Self::IsaacGym => Preset::new(Disjoint, 32).default(1, 0, 0),
        }
    }
}

impl FromStr for Engine {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        Error::look_up("engine", name, Self::ALL, Self::name)
    }
}
