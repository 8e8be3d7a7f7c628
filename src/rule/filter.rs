//! The three numbers that say what a shape collides with.

/// A shape's category, mask and group.
///
/// Under the default [`Rule`](crate::Rule), two shapes in the same non-zero group collide if the
/// group is positive and never if it is negative. Any other two collide when each one's mask
/// shares a bit with the other's category.
///
/// ```
/// use pairsieve::{Filter, oracle::collides};
///
/// const TERRAIN: u64 = 1 << 0;
/// const TANK: u64 = 1 << 1;
///
/// let ground = Filter::new(TERRAIN, u64::MAX, 0);
/// let (hull, turret) = (Filter::new(TANK, TERRAIN | TANK, -1), Filter::new(TANK, TANK, -1));
/// assert!(collides(hull, ground));
/// assert!(!collides(turret, ground)); // The ground accepts it, but both must agree.
/// assert!(!collides(hull, turret)); // One negative group.
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Filter {
    /// What the shape is. Usually one bit: terrain, tank, bullet.
    pub category: u64,
    /// The categories that the shape accepts. A bullet that flies through its own team leaves that
    /// team's bit out.
    pub mask: u64,
    /// Overrides the masks between shapes that share it; 0 is no group. Give the parts of each
    /// ragdoll a negative group of their own, and they hit everything but each other.
    pub group: i64,
}

impl Filter {
    /// Category 1, every bit of the mask, no group.
    pub const DEFAULT: Self = Self::new(1, u64::MAX, 0);

    /// A filter from its three fields.
    #[must_use]
    pub const fn new(category: u64, mask: u64, group: i64) -> Self {
        Self {
            category,
            mask,
            group,
        }
    }
}

impl Default for Filter {
    fn default() -> Self {
        Self::DEFAULT
    }
}
