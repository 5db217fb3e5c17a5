//! Decides which islands of a graph merge. It sees nodes only as numbers, in graph order.
//!
//! Each island starts as a group that stands at its own place. Two sweeps alternate: one moves
//! each group forward into its earliest consumer, the other back into its latest producer, if that
//! is an island. Most graphs are done in a round or two of sweeps over all edges. Some need as many
//! rounds as they have nodes, and go on with the costlier but incremental [`super::sweep`].
//!
//! Invariant: a group stands after all its producers and before all its consumers.

use super::groups::{Direction, Group, Groups};

/// The groups of two or more, in order of their anchors. `is_island` has an entry for each node,
/// and an edge leads from a producer to a later consumer.
pub(super) fn group_islands(is_island: &[bool], mut edges: Vec<(usize, usize)>) -> Vec<Group> {
    let mut groups = Groups::new(is_island.len());
    let mut before = usize::MAX;
    while edges.len() < before / 2 {
        before = edges.len();
        for direction in Direction::BOTH {
            sweep_all(direction, is_island, &mut edges, &mut groups);
        }
    }
    super::sweep::finish(is_island, &edges, &mut groups);
    groups.merged()
}

/// Moves every group that can move, farthest first. The edges join anchors, before and after.
fn sweep_all(
    direction: Direction,
    is_island: &[bool],
    edges: &mut Vec<(usize, usize)>,
    groups: &mut Groups,
) {
    let mut nearest: Vec<Option<usize>> = vec![None; is_island.len()];
    let receiver = |nearest: &[Option<usize>], anchor: usize| {
        nearest[anchor].filter(|&node| is_island[anchor] && is_island[node])
    };
    // So all edges from a group come before any that leads to it.
    edges.sort_unstable_by_key(|&edge| direction.place(direction.orient(edge).1));
    for (from, to) in edges.iter().rev().map(|&edge| direction.orient(edge)) {
        let to = receiver(&nearest, to).unwrap_or(to);
        if nearest[from].is_none_or(|known| direction.place(to) < direction.place(known)) {
            nearest[from] = Some(to);
        }
    }
    for turn in 0..is_island.len() {
        let anchor = match direction {
            Direction::Forward => is_island.len() - 1 - turn,
            Direction::Backward => turn,
        };
        if let Some(receiver) = receiver(&nearest, anchor) {
            groups.join(anchor, receiver);
        }
    }
    edges.retain_mut(|(producer, consumer)| {
        (*producer, *consumer) = (groups.anchor(*producer), groups.anchor(*consumer));
        producer != consumer
    });
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::super::sweep;
    use super::{Group, Groups, group_islands};

    /// The rule as it is stated: every sweep tries every group against every edge.
    fn group_naively(is_island: &[bool], edges: &[(usize, usize)]) -> Vec<Group> {
        let count = is_island.len();
        let mut anchors: Vec<_> = (0..count).collect();
        let mut members: Vec<_> = (0..count).map(|node| vec![node]).collect();
        for _round in 0..count {
            let turns = (0..count).rev().map(|group| (group, true));
            for (group, forward) in turns.chain((0..count).map(|group| (group, false))) {
                let crossing = edges
                    .iter()
                    .map(|&(a, b)| (anchors[a], anchors[b]))
                    .filter(|(a, b)| a != b);
                let nearest = if forward {
                    crossing.filter(|&(a, _)| a == group).map(|(_, b)| b).min()
                } else {
                    crossing.filter(|&(_, b)| b == group).map(|(a, _)| a).max()
                };
                if let Some(receiver) = nearest.filter(|&node| is_island[node] && is_island[group])
                {
                    let moved = std::mem::take(&mut members[group]);
                    moved.iter().for_each(|&member| anchors[member] = receiver);
                    let at = if forward { 0 } else { members[receiver].len() };
                    members[receiver].splice(at..at, moved);
                }
            }
        }
        let groups = members
            .into_iter()
            .enumerate()
            .map(|(anchor, members)| Group { anchor, members });
        groups.filter(|group| group.members.len() > 1).collect()
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 400,
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn both_kinds_of_sweep_follow_the_rule(
            is_island in prop::collection::vec(prop::bool::weighted(0.65), 24),
            pairs in prop::collection::vec((0..24usize, 0..24usize), 0..60),
        ) {
            let pairs = pairs.into_iter().filter(|(a, b)| a != b);
            let edges: Vec<_> = pairs.map(|(a, b)| (a.min(b), a.max(b))).collect();
            let expected = group_naively(&is_island, &edges);
            let mut groups = Groups::new(is_island.len());
            sweep::finish(&is_island, &edges, &mut groups);
            prop_assert_eq!(&groups.merged(), &expected);
            prop_assert_eq!(&group_islands(&is_island, edges), &expected);
        }
    }
}
