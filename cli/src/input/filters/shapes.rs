//! What a filters file holds.

use pairsieve::{Filter, Rule, Shape};

use super::fields::Fields;
use super::ids::Ids;
use crate::input::keys::Key;

#[derive(Default)]
pub struct Shapes {
    /// The rule to filter by. It holds the layer matrix where masks cannot express the layers.
    pub rule: Rule,
    pub shapes: Vec<Shape>,
    /// The line on which each shape starts, and whether it gives a category, a mask and a group.
    pub lines: Vec<u64>,
    pub given: Vec<[bool; 3]>,
    /// Each shape's name or "", and its layer if it names one, up to the last shape that has one.
    pub names: Vec<String>,
    pub layers: Vec<Option<u32>>,
    /// What the file calls its fields.
    pub fields: Fields,
    /// The columns of ids.
    pub keys: Vec<Key>,
    pub bodies: Ids,
    pub worlds: Ids,
    /// The bodies that a joint keeps from colliding.
    pub joints: Vec<[i64; 2]>,
    /// The shapes that take no part in the simulation.
    pub inactive: Vec<usize>,
    /// The parts whose own filter, given here, the engine passes over for their parent's.
    pub overruled: Vec<(usize, Filter)>,
    /// What is ordinary but worth saying once, and what may be a mistake.
    pub notes: Vec<String>,
    pub warnings: Vec<String>,
}
