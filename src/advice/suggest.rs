//! Finds the name that a misspelt one was meant to be.

/// Longer names are compared by their start, which bounds the work.
const MOST_CHARACTERS: usize = 64;

/// The first of the nearest `candidates`, unless more than about a third of `name` would change.
pub fn closest<'a>(
    name: &str,
    candidates: impl IntoIterator<Item = &'a String>,
) -> Option<&'a String> {
    let name = folded(name);
    let most = name.chars().count().div_ceil(3);
    let scored = candidates
        .into_iter()
        .filter(|candidate| !candidate.is_empty());
    let scored =
        scored.map(|candidate| (strsim::osa_distance(&name, &folded(candidate)), candidate));
    let (distance, nearest) = scored.min_by_key(|&(distance, _)| distance)?;
    (distance <= most).then_some(nearest)
}

fn folded(name: &str) -> String {
    let lower = name.trim().chars().flat_map(char::to_lowercase);
    lower.take(MOST_CHARACTERS).collect()
}
