//! Shapes that collide with no other, found exactly without trying pairs.
//!
//! Only groups, masks and layers count here: what a world, body or exclusion parts is parted on purpose.
//! A *party* is a group that never collides with itself, or else one shape. A shape needs a partner
//! from another party.

use foldhash::HashSet;

use super::scene::{Member, Scene};
use super::{Finding, Problem, Severity};
use crate::advice::explain::compares_masks;
use crate::bitmask::set_bits;
use crate::{GroupTest, LayerMatrix};

pub(super) fn hits_nothing(scene: &Scene) -> Option<Finding> {
    let lonely =
        unmatched(scene).filter(|m| !is_switched_off(scene, m) && !has_own_finding(scene, m));
    let found = scene.gather(lonely).filter(|_| scene.members.len() > 1)?;
    let (why, fix) = diagnose(scene, found.first);
    let cause = format!("{} can hit nothing: {why}", found.example());
    found.report(Problem::HitsNothing, Severity::Warning, cause, fix)
}

/// Shapes that hit nothing in the way that their rule offers for the purpose.
pub(super) fn switched_off(scene: &Scene) -> Option<Finding> {
    let forced = forced_groups(scene);
    let found = scene
        .suspects(|m| is_switched_off(scene, m) && !forced.contains(&m.group) && !m.is_forced)?;
    let why = match found.first.is_inert {
        true => "its layer collides with no layer",
        false => "its category and mask are both 0",
    };
    let cause = format!("{} can hit nothing: {why}", found.example());
    let fix = "none if it is switched off on purpose; otherwise give it something to collide with";
    found.report(Problem::HitsNothing, Severity::Note, cause, fix)
}

fn is_switched_off(scene: &Scene, member: &Member) -> bool {
    let is_blank = scene.has_masks() && member.category == 0 && member.mask == 0;
    member.is_inert || (is_blank && scene.is_under_or(member))
}

/// Whether `zero_category` has given the reason already.
fn has_own_finding(scene: &Scene, member: &Member) -> bool {
    scene.has_masks() && member.category == 0 && !scene.is_under_or(member)
}

fn forced_groups(scene: &Scene) -> HashSet<i64> {
    scene.forcing_groups().map(|group| group[0].group).collect()
}

fn unmatched<'s>(scene: &'s Scene) -> impl Iterator<Item = &'s Member> {
    let unmatched = match scene.rule.layer_matrix() {
        Some(matrix) => unmatched_by_layer(scene, matrix),
        None if scene.has_masks() => unmatched_by_masks(scene),
        None if compares_masks(scene.rule) => unmatched_by_shared_bits(scene),
        None => unmatched_in_newton(scene),
    };
    let forced = forced_groups(scene);
    unmatched
        .into_iter()
        .filter(move |m| !forced.contains(&m.group) && !m.is_forced)
}

fn diagnose(scene: &Scene, member: &Member) -> (&'static str, &'static str) {
    let others = || scene.members.iter().filter(|m| m.index != member.index);
    let accepts = |other: &Member| member.mask & other.category != 0;
    let is_accepted = |other: &Member| other.mask & member.category != 0;
    if member.has_layer {
        let why = "every layer that it collides with is empty, but for itself or its own group";
        (why, "check its layer and its group")
    } else if compares_masks(scene.rule) {
        let why = "its filter has a bit that every other shape's has too";
        (why, "in Isaac Gym a shared bit drops the pair, so clear it")
    } else if !scene.has_masks() {
        (
            "no other shape's group collides with its own",
            "check its group",
        )
    } else if member.mask == 0 {
        (
            "its mask is 0",
            "add to its mask the categories that it should hit",
        )
    } else if !others().any(accepts) {
        let why = "its mask accepts no other shape's category";
        (why, "add to its mask the categories that it should hit")
    } else if !others().any(is_accepted) {
        let why = "no other shape's mask accepts its category";
        (why, "add its category to the masks of what it should hit")
    } else if others().any(|other| accepts(other) && is_accepted(other)) {
        let why = "its group parts it from every shape that the masks allow";
        (
            why,
            "give each set of shapes that ignore each other a group of its own",
        )
    } else {
        let why = "the shapes that it accepts do not accept it";
        (why, "add its category to the masks of what it should hit")
    }
}

fn for_each_party<'s>(scene: &'s Scene, mut visit: impl FnMut(&[&'s Member])) {
    for group in scene.groups() {
        let shuns_itself = match scene.rule.group_test() {
            GroupTest::Chipmunk => group[0].group != 0,
            _ => group[0].group < 0,
        };
        let party_len = if shuns_itself { group.len() } else { 1 };
        group.chunks(party_len).for_each(&mut visit);
    }
}

/// The bits that at least one party has, and those that at least two have.
#[derive(Clone, Copy, Default)]
struct Tally {
    once: u64,
    twice: u64,
}

impl Tally {
    fn add(&mut self, party: u64) {
        self.twice |= self.once & party;
        self.once |= party;
    }

    /// The bits that the other parties have, given those of one that was added.
    fn without(self, party: u64) -> u64 {
        self.twice | (self.once & !party)
    }
}

/// For each category bit, all that the party's shapes with that bit accept.
fn accepted_by_bit(party: &[&Member]) -> [u64; 64] {
    let mut accepted = [0; 64];
    for member in party {
        for bit in set_bits(member.category) {
            accepted[bit] |= member.mask;
        }
    }
    accepted
}

/// A shape has a mutual partner just when, for some bit of its mask, some holder of that bit accepts it.
fn unmatched_by_masks<'s>(scene: &'s Scene) -> Vec<&'s Member> {
    let mut accepted = [Tally::default(); 64];
    for_each_party(scene, |party| {
        for (tally, own) in accepted.iter_mut().zip(accepted_by_bit(party)) {
            tally.add(own);
        }
    });
    // Engines with OR have no groups, so there each shape is a party.
    let (mut or_categories, mut or_masks) = (Tally::default(), Tally::default());
    for member in scene.members.iter().filter(|m| scene.is_under_or(m)) {
        or_categories.add(member.category);
        or_masks.add(member.mask);
    }
    let mut unmatched = Vec::new();
    for_each_party(scene, |party| {
        let own = accepted_by_bit(party);
        unmatched.extend(party.iter().filter(|m| {
            let mutual =
                set_bits(m.mask).any(|bit| accepted[bit].without(own[bit]) & m.category != 0);
            let one_way = (or_categories.without(m.category) & m.mask)
                | (or_masks.without(m.mask) & m.category);
            !(mutual || (scene.is_under_or(m) && one_way != 0))
        }));
    });
    unmatched
}

fn unmatched_by_layer<'s>(scene: &'s Scene, matrix: &LayerMatrix) -> Vec<&'s Member> {
    // A party goes by its first shape. Two parties are enough to know, as one is then foreign.
    fn admit(parties: &mut Vec<usize>, party: usize) {
        if parties.len() < 2 && !parties.contains(&party) {
            parties.push(party);
        }
    }
    let mut occupants = vec![Vec::new(); matrix.len()];
    for_each_party(scene, |party| {
        for member in party {
            admit(&mut occupants[member.shape.layer as usize], party[0].index);
        }
    });
    let mut partners = vec![Vec::new(); matrix.len()];
    for (a, partners) in (0..).zip(&mut partners) {
        let reached = (0..)
            .zip(&occupants)
            .filter(|&(b, _)| matrix.collides(a, b));
        reached
            .flat_map(|(_, parties)| parties)
            .for_each(|&party| admit(partners, party));
    }
    let mut unmatched = Vec::new();
    for_each_party(scene, |party| {
        unmatched.extend(party.iter().filter(|member| {
            let partners = &partners[member.shape.layer as usize];
            partners.iter().all(|&other| other == party[0].index)
        }));
    });
    unmatched
}

/// Isaac Gym's filters are few, so the distinct ones are tried in pairs. Of very many, only a bit that all share is found.
fn unmatched_by_shared_bits<'s>(scene: &'s Scene) -> Vec<&'s Member> {
    const MOST_FILTERS: usize = 1 << 13;
    let masks = HashSet::from_iter(scene.members.iter().map(|m| m.mask));
    let everywhere = !scene.union(|m| !m.mask);
    let is_unmatched = |mask: &u64| {
        everywhere != 0
            || masks.len() <= MOST_FILTERS && masks.iter().all(|other| mask & other != 0)
    };
    let unmatched = HashSet::from_iter(masks.iter().copied().filter(is_unmatched));
    let members = scene.members.iter();
    members.filter(|m| unmatched.contains(&m.mask)).collect()
}

/// A negative group meets every other non-zero group. Group 0 has a finding of its own.
fn unmatched_in_newton<'s>(scene: &'s Scene) -> Vec<&'s Member> {
    let groups: Vec<_> = scene.groups().filter(|group| group[0].group != 0).collect();
    let all_meet = groups.len() > 1 && groups[0][0].group < 0;
    if all_meet {
        Vec::new()
    } else {
        groups.concat()
    }
}
