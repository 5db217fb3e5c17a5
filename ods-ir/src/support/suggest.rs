//! Finds the name that a misspelt one was meant to be.
//!
//! Invariant: the time spent depends on the candidates, and not on the length of what was written.

/// The candidate that is nearest to `written`, if it is near enough to be a slip.
pub(crate) fn closest<'a>(
    written: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    let reach = |candidate: &str| (candidate.len() / 3).max(1);
    candidates
        .into_iter()
        .filter(|candidate| candidate.len().abs_diff(written.len()) <= reach(candidate))
        .map(|candidate| (strsim::osa_distance(written, candidate), candidate))
        .filter(|&(distance, candidate)| distance <= reach(candidate))
        .min_by_key(|&(distance, _)| distance)
        .map(|(_, candidate)| candidate)
}
