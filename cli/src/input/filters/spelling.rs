//! What each engine calls the fields of a shape, and what a name that is none of these may mean.

use std::sync::LazyLock;

use pairsieve::Engine::{self, *};

use crate::input::bare;
use Field::*;

/// What a column or key holds. The fields of a filter come first, in their order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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
        exact(&forms(name)).map(|spelling| spelling.field)
    }

    /// Whether the field can make up a filter.
    pub fn is_of_filter(self) -> bool {
        matches!(self, Category | Mask | Group | Layer)
    }

    pub fn is_text(self) -> bool {
        matches!(self, Name | Label | Layer)
    }

    /// Whether it holds a number or a name.
    pub fn is_id(self) -> bool {
        matches!(self, Body | World)
    }
}

/// One name of a field.
pub struct Spelling {
    pub name: &'static str,
    pub field: Field,
    /// The engines that the name suggests.
    pub engines: &'static [Engine],
}

const fn spelt(name: &'static str, field: Field, engines: &'static [Engine]) -> Spelling {
    Spelling {
        name,
        field,
        engines,
    }
}

const BOX2D: &[Engine] = &[Box2d2, Box2d3, Planck];
const BULLET: &[Engine] = &[Bullet, PyBullet];

/// The plain name of each field comes first.
static SPELLINGS: [Spelling; 38] = [
    spelt("category", Category, &[]),
    spelt("mask", Mask, &[]),
    spelt("group", Group, &[]),
    spelt("name", Name, &[]),
    spelt("label", Label, &[]),
    spelt("body", Body, &[]),
    spelt("world", World, &[]),
    spelt("static", Static, &[]),
    spelt("mode", Mode, &[]),
    spelt("layer", Layer, &[]),
    spelt("body_id", Body, &[]),
    spelt("world_id", World, &[]),
    spelt("isStatic", Static, &[]),
    // ODE's `category_bits` is this name too, so only its `collide_bits` tells the two apart.
    spelt("categoryBits", Category, &[]),
    spelt("maskBits", Mask, BOX2D),
    spelt("groupIndex", Group, &[Box2d2, Box2d3, Planck, Unity]),
    spelt("categories", Category, &[Chipmunk]),
    spelt("collisionFilterGroup", Category, BULLET),
    spelt("collisionFilterMask", Mask, BULLET),
    spelt("memberships", Category, &[Rapier, Avian]),
    spelt("filter", Mask, &[Rapier]),
    spelt("test_mode", Mode, &[Rapier]),
    spelt("filters", Mask, &[Avian]),
    spelt("collide_bits", Mask, &[Ode]),
    spelt("contype", Category, &[MuJoCo]),
    spelt("conaffinity", Mask, &[MuJoCo]),
    spelt("collision_layer", Category, &[Godot]),
    spelt("collision_mask", Mask, &[Godot, P2, Arcade]),
    spelt("collisionCategory", Category, &[Arcade]),
    spelt("familyGroup", Category, &[Chrono]),
    spelt("familyMask", Mask, &[Chrono]),
    spelt("collision_filter", Mask, &[IsaacGym]),
    spelt("isSleeping", Sleeping, &[]),
    spelt("BelongsTo", Category, &[Unity]),
    spelt("CollidesWith", Mask, &[Unity]),
    spelt("collision_group", Group, &[Newton, P2, IsaacGym]),
    spelt("body_index", Body, &[]),
    spelt("world_index", World, &[]),
];

static BARE_SPELLINGS: LazyLock<[(String, &Spelling); SPELLINGS.len()]> = LazyLock::new(|| {
    SPELLINGS
        .each_ref()
        .map(|spelling| (bare(spelling.name), spelling))
});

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
        let distances = BARE_SPELLINGS.iter().flat_map(|(target, spelling)| {
            forms
                .iter()
                .filter_map(move |form| Some((slips(form, target)?, *spelling)))
        });
        match distances.min_by_key(|&(distance, _)| distance) {
            Some((_, spelling)) => Self::Typo(spelling),
            None => forms
                .first()
                .and_then(|form| resembled(form))
                .map_or(Self::Unknown, Self::Resembles),
        }
    }

    pub fn field(self) -> Option<Field> {
        match self {
            Self::Exact(spelling) => Some(spelling.field),
            _ => None,
        }
    }

    /// p2.js calls its category a group, and Isaac Gym its world.
    pub fn field_under(self, engine: Option<Engine>) -> Option<Field> {
        match (self, engine) {
            (Self::Exact(spelling), Some(P2)) if spelling.name == "collision_group" => {
                Some(Category)
            }
            (_, Some(IsaacGym)) if self.field() == Some(Group) => Some(World),
            _ => self.field(),
        }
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
    let unprefixed = PREFIXES
        .iter()
        .filter_map(|prefix| name.strip_prefix(prefix));
    [&*name].into_iter().chain(unprefixed).map(bare).collect()
}

fn exact(forms: &[String]) -> Option<&'static Spelling> {
    let mut known = BARE_SPELLINGS.iter();
    known.find_map(|(target, spelling)| forms.contains(target).then_some(*spelling))
}

/// The edits that turn `name` into `target`, if they are few enough for a slip of the hand.
fn slips(name: &str, target: &str) -> Option<usize> {
    let most = match target.len() {
        _ if NOT_TYPOS.contains(&name) || target == "label" => 0,
        8.. => 2,
        // With another first letter, a short name is another word: task, node, player.
        _ => usize::from(name.get(..1) == target.get(..1)),
    };
    if name.len().abs_diff(target.len()) > 2 * most {
        return None;
    }
    Some(strsim::osa_distance(name, target)).filter(|&distance| distance <= most)
}

fn resembled(name: &str) -> Option<&'static Spelling> {
    let [category, mask, group, ..] = &SPELLINGS;
    match name {
        "cat" | "cats" | "catbits" => Some(category),
        "grp" => Some(group),
        _ => [("categ", category), ("mask", mask), ("group", group)]
            .into_iter()
            .find_map(|(part, spelling)| name.contains(part).then_some(spelling)),
    }
}
