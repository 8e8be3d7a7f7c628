//! Finds the name that a misspelt one was meant to be.

/// Longer names are compared by their start, which bounds the work.
const MOST_CHARACTERS: usize = 64;

/// The first of the nearest `candidates`, unless more than about a third of `name` would change.
pub(crate) fn closest<'a>(name: &str, candidates: &'a [String]) -> Option<&'a String> {
    let name = folded(name);
    let scored = candidates
        .iter()
        .map(|candidate| (distance(&name, &folded(candidate)), candidate));
    let (distance, nearest) = scored.min_by_key(|&(distance, _)| distance)?;
    (distance <= name.len().div_ceil(3)).then_some(nearest)
}

fn folded(name: &str) -> Vec<char> {
    let lower = name.trim().chars().flat_map(char::to_lowercase);
    lower.take(MOST_CHARACTERS).collect()
}

/// How many insertions, deletions, substitutions and swaps of neighbours turn `a` into `b`.
fn distance(a: &[char], b: &[char]) -> usize {
    let mut edits = vec![Vec::from_iter(0..=b.len()); a.len() + 1];
    for i in 1..=a.len() {
        edits[i][0] = i;
        for j in 1..=b.len() {
            let substituted = edits[i - 1][j - 1] + usize::from(a[i - 1] != b[j - 1]);
            edits[i][j] = substituted.min(edits[i - 1][j].min(edits[i][j - 1]) + 1);
            if i > 1 && j > 1 && (a[i - 1], a[i - 2]) == (b[j - 2], b[j - 1]) {
                edits[i][j] = edits[i][j].min(edits[i - 2][j - 2] + 1);
            }
        }
    }
    edits[a.len()][b.len()]
}
