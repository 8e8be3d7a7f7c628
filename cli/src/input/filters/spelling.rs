//! What each engine calls the fields of a shape, and what a name that is none of these may mean.

use std::sync::LazyLock;

use pairsieve::Engine::{self, *};

use crate::input::bare;
use crate::input::row::Content;
use Field::*;

/// What a column or key holds. The fields of a filter come first, in their order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Field {
    Category,
    Mask,
    Group,
    Name,
    /// A name, where `Name` gives none.
    Label,
    Body,
    World,
    Static,
    /// Matter.js pairs a sleeping body as it does a static one.
    Sleeping,
    Mode,
    Layer,
}

impl Field {
    /// The field that `name` is a spelling of.
    pub fn named(name: &str) -> Option<Self> {
        exact(&forms(name)).map(|&(_, field, _)| field)
    }

    /// Whether the field can make up a filter.
    pub fn is_of_filter(self) -> bool {
        matches!(self, Category | Mask | Group | Layer)
    }

    pub fn content(self) -> Content {
        match self {
            Name | Label | Layer => Content::Text,
            Body | World => Content::Either,
            _ => Content::Number,
        }
    }
}

/// A name, its field, and the engines that it suggests.
pub type Spelling = (&'static str, Field, &'static [Engine]);

const BOX2D: &[Engine] = &[Box2d2, Box2d3, Planck];
const BULLET: &[Engine] = &[Bullet, PyBullet];

/// The plain name of each field comes first.
static SPELLINGS: [Spelling; 38] = [
    ("category", Category, &[]),
    ("mask", Mask, &[]),
    ("group", Group, &[]),
    ("name", Name, &[]),
    ("label", Label, &[]),
    ("body", Body, &[]),
    ("world", World, &[]),
    ("static", Static, &[]),
    ("mode", Mode, &[]),
    ("layer", Layer, &[]),
    ("body_id", Body, &[]),
    ("world_id", World, &[]),
    ("isStatic", Static, &[]),
    // ODE's `category_bits` is this name too, so only its `collide_bits` tells the two apart.
    ("categoryBits", Category, &[]),
    ("maskBits", Mask, BOX2D),
    ("groupIndex", Group, &[Box2d2, Box2d3, Planck, Unity]),
    ("categories", Category, &[Chipmunk]),
    ("collisionFilterGroup", Category, BULLET),
    ("collisionFilterMask", Mask, BULLET),
    ("memberships", Category, &[Rapier, Avian]),
    ("filter", Mask, &[Rapier]),
    ("test_mode", Mode, &[Rapier]),
    ("filters", Mask, &[Avian]),
    ("collide_bits", Mask, &[Ode]),
    ("contype", Category, &[MuJoCo]),
    ("conaffinity", Mask, &[MuJoCo]),
    ("collision_layer", Category, &[Godot]),
    ("collision_mask", Mask, &[Godot, P2, Arcade]),
    ("collisionCategory", Category, &[Arcade]),
    ("familyGroup", Category, &[Chrono]),
    ("familyMask", Mask, &[Chrono]),
    ("collision_filter", Mask, &[IsaacGym]),
    ("isSleeping", Sleeping, &[]),
    ("BelongsTo", Category, &[Unity]),
    ("CollidesWith", Mask, &[Unity]),
    ("collision_group", Group, &[Newton, P2, IsaacGym]),
    ("body_index", Body, &[]),
    ("world_index", World, &[]),
];

static BARE_NAMES: LazyLock<Vec<String>> =
    LazyLock::new(|| SPELLINGS.iter().map(|(name, ..)| bare(name)).collect());

/// What engines put before those names, as in `filterMaskBits` and `geom_contype`.
const PREFIXES: [&str; 5] = ["m_filter", "m_", "filter", "geom", "shape"];

/// Words that scenes use in their own right, though each is one letter from a field's name.
const NOT_TYPOS: [&str; 9] = [
    "mass", "mark", "model", "move", "more", "word", "later", "level", "filler",
];

/// Longer names are not compared with the fields' names.
const MAX_NAME: usize = 64;

/// What a name in a file stands for.
#[derive(Clone, Copy)]
pub enum Meaning {
    Exact(&'static Spelling),
    /// A slip of a letter or two.
    Typo(&'static Spelling),
    /// Holds the name of a filter's field or the start of it, as `cat` and `hit_mask` do.
    Resembles(&'static Spelling),
    Unknown,
}

impl Meaning {
    pub fn of(name: &str) -> Self {
        let forms = forms(name);
        // MuJoCo's `geom_group` serves drawing, not contacts.
        if forms.first().is_some_and(|form| form == "geomgroup") {
            return Self::Unknown;
        } else if let Some(spelling) = exact(&forms) {
            return Self::Exact(spelling);
        }
        let slips = |target| forms.iter().filter_map(|form| slips(form, target)).min();
        let targets = BARE_NAMES.iter().zip(&SPELLINGS);
        let near = targets.filter_map(|(target, spelling)| Some((slips(target)?, spelling)));
        match (near.min_by_key(|near| near.0), forms.first()) {
            (Some((_, spelling)), _) => Self::Typo(spelling),
            (None, name) => resembled(name.map_or("", String::as_str)),
        }
    }

    pub fn exact(self) -> Option<&'static Spelling> {
        match self {
            Self::Exact(spelling) => Some(spelling),
            _ => None,
        }
    }

    pub fn field(self) -> Option<Field> {
        self.exact().map(|&(_, field, _)| field)
    }

    /// p2.js calls its category a group, and Isaac Gym its world.
    pub fn field_under(self, engine: Option<Engine>) -> Option<Field> {
        Some(match (*self.exact()?, engine) {
            (("collision_group", ..), Some(P2)) => Category,
            ((_, Group, _), Some(IsaacGym)) => World,
            ((_, field, _), _) => field,
        })
    }
}

/// What `name` is compared as: without letter case and punctuation, without a path as in
/// `collisionFilter.mask`, and also without a prefix.
fn forms(name: &str) -> Vec<String> {
    if name.len() > MAX_NAME {
        return Vec::new();
    }
    let last = name.trim_end_matches('.').rsplit('.').next();
    let name = last.unwrap_or_default().to_lowercase();
    let unprefixed = PREFIXES.iter().flat_map(|start| name.strip_prefix(start));
    [&*name].into_iter().chain(unprefixed).map(bare).collect()
}

fn exact(forms: &[String]) -> Option<&'static Spelling> {
    let place = BARE_NAMES.iter().position(|name| forms.contains(name));
    place.map(|place| &SPELLINGS[place])
}

/// The edits that turn `name` into `target`, if they are few enough for a slip of the hand.
fn slips(name: &str, target: &str) -> Option<usize> {
    let most = match target.len() {
        _ if NOT_TYPOS.contains(&name) || target == "label" => 0,
        8.. => 2,
        // With another first letter, a short name is another word: task, node, player.
        _ => usize::from(name.get(..1) == target.get(..1)),
    };
    let is_near = name.len().abs_diff(target.len()) <= 2 * most;
    let distance = is_near.then(|| strsim::osa_distance(name, target));
    distance.filter(|&distance| distance <= most)
}

fn resembled(name: &str) -> Meaning {
    let [category, mask, group, ..] = &SPELLINGS;
    Meaning::Resembles(match name {
        _ if name.contains("categ") || ["cat", "cats", "catbits"].contains(&name) => category,
        _ if name.contains("mask") => mask,
        _ if name.contains("group") || name == "grp" => group,
        _ => return Meaning::Unknown,
    })
}
