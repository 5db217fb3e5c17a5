//! Decides which islands of a graph merge. It sees nodes only as numbers, in graph order.
//!
//! Each island starts as a group that stands at its own place. Two sweeps alternate: one moves
//! each group forward into its earliest consumer, the other back into its latest producer, if that
//! is an island. Some graphs need as many rounds as they have nodes, so a sweep looks only at the
//! groups that an earlier join may have freed.
//!
//! Invariant: a group stands after all its producers and before all its consumers.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, LinkedList};

/// Islands that become one.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Group {
    /// The member at whose place they stand.
    pub anchor: usize,
    /// The members, producers first.
    pub members: Vec<usize>,
}

/// The groups of two or more, in order of their anchors. `is_island` has an entry for each node,
/// and an edge leads from a producer to a later consumer.
pub(super) fn group_islands(is_island: &[bool], edges: &[(usize, usize)]) -> Vec<Group> {
    let nodes = 0..is_island.len();
    let mut anchors = Anchors(nodes.clone().collect());
    let mut members: Vec<_> = nodes.map(|node| LinkedList::from([node])).collect();
    let mut sweeps = [Direction::Forward, Direction::Backward]
        .map(|direction| Sweep::new(direction, is_island, edges, &mut anchors));

    while sweeps.iter().any(|sweep| !sweep.pending.is_empty()) {
        for turn in 0..sweeps.len() {
            for group in sweeps[turn].take_pending(&mut anchors) {
                let Some(receiver) = sweeps[turn].nearest_island(group, &mut anchors) else {
                    continue;
                };
                anchors.0[group] = receiver;
                let [mut first, mut second] = [group.min(receiver), group.max(receiver)]
                    .map(|side| std::mem::take(&mut members[side]));
                first.append(&mut second);
                members[receiver] = first;
                for sweep in &mut sweeps {
                    sweep.join(group, receiver, &mut anchors);
                }
            }
        }
    }

    let merged = members
        .into_iter()
        .enumerate()
        .filter(|(_, members)| members.len() > 1);
    merged
        .map(|(anchor, members)| Group {
            anchor,
            members: members.into_iter().collect(),
        })
        .collect()
}

/// A union-find forest whose roots are the anchors.
struct Anchors(Vec<usize>);

impl Anchors {
    fn of(&mut self, mut node: usize) -> usize {
        while self.0[node] != node {
            self.0[node] = self.0[self.0[node]];
            node = self.0[node];
        }
        node
    }
}

#[derive(Clone, Copy)]
enum Direction {
    Forward,
    Backward,
}

/// A place in the graph, counted so that a sweep moves groups to greater ones.
type Place = isize;

impl Direction {
    fn place(self, node: usize) -> Place {
        match self {
            Self::Forward => node.cast_signed(),
            Self::Backward => -node.cast_signed(),
        }
    }
}

/// An edge between two islands, pointing the way that its sweep moves.
struct Edge {
    from: usize,
    to: usize,
    /// Where the group of `to` stood when `from` last looked.
    seen: Place,
}

/// What one group sees in one direction.
struct Outlook {
    /// The nearest node that depends on the group this way and is no island.
    barrier: Place,
    /// Its edges, by where their targets were seen. A target may since have moved away, but it
    /// has not come nearer on this side of the barrier.
    ahead: BinaryHeap<Reverse<(Place, usize)>>,
    /// The edges that lead to it, by the place below which their owners must look again.
    watchers: BinaryHeap<(Place, usize)>,
}

impl Default for Outlook {
    fn default() -> Self {
        Self {
            barrier: Place::MAX,
            ahead: BinaryHeap::new(),
            watchers: BinaryHeap::new(),
        }
    }
}

/// The state of the sweeps in one direction.
struct Sweep {
    direction: Direction,
    edges: Vec<Edge>,
    /// By anchor.
    outlooks: Vec<Outlook>,
    /// A member of each group that may be able to move.
    pending: Vec<usize>,
}

impl Sweep {
    fn new(
        direction: Direction,
        is_island: &[bool],
        edges: &[(usize, usize)],
        anchors: &mut Anchors,
    ) -> Self {
        let mut sweep = Self {
            direction,
            edges: Vec::with_capacity(edges.len()),
            outlooks: is_island.iter().map(|_| Outlook::default()).collect(),
            pending: (0..is_island.len())
                .filter(|&node| is_island[node])
                .collect(),
        };
        for &(producer, consumer) in edges {
            let (from, to) = match direction {
                Direction::Forward => (producer, consumer),
                Direction::Backward => (consumer, producer),
            };
            if !is_island[to] {
                let barrier = &mut sweep.outlooks[from].barrier;
                *barrier = direction.place(to).min(*barrier);
            } else if is_island[from] {
                sweep.edges.push(Edge {
                    from,
                    to,
                    seen: Place::MAX,
                });
            }
        }
        for edge in 0..sweep.edges.len() {
            sweep.look(edge, anchors);
        }
        sweep
    }

    /// Notes where an edge's target stands now. Gives the group that looked, if that is news to it.
    fn look(&mut self, index: usize, anchors: &mut Anchors) -> Option<usize> {
        let edge = &mut self.edges[index];
        let (from, to) = (anchors.of(edge.from), anchors.of(edge.to));
        let place = self.direction.place(to);
        if from == to || edge.seen == place {
            return None;
        }
        edge.seen = place;
        self.outlooks[from].ahead.push(Reverse((place, index)));
        let threshold = place.min(self.outlooks[from].barrier);
        self.outlooks[to].watchers.push((threshold, index));
        Some(from)
    }

    /// The groups to try, farthest first. So none of them gains a member before its turn.
    fn take_pending(&mut self, anchors: &mut Anchors) -> Vec<usize> {
        let mut groups: Vec<_> = self
            .pending
            .drain(..)
            .map(|node| anchors.of(node))
            .collect();
        groups.sort_unstable_by_key(|&group| Reverse(self.direction.place(group)));
        groups.dedup();
        groups
    }

    /// The anchor of the nearest node that `group` has an edge to, if that is an island.
    fn nearest_island(&mut self, group: usize, anchors: &mut Anchors) -> Option<usize> {
        loop {
            let outlook = &mut self.outlooks[group];
            let &Reverse((place, edge)) = outlook.ahead.peek()?;
            if place > outlook.barrier {
                return None;
            }
            let target = anchors.of(self.edges[edge].to);
            if target != group && self.direction.place(target) == place {
                return Some(target);
            }
            outlook.ahead.pop();
            self.look(edge, anchors);
        }
    }

    /// Gives `receiver` what `group` saw, and tells those to whom `group` has come nearer.
    fn join(&mut self, group: usize, receiver: usize, anchors: &mut Anchors) {
        let mut moved = std::mem::take(&mut self.outlooks[group]);
        let place = self.direction.place(receiver);
        while let Some(&(threshold, edge)) = moved.watchers.peek()
            && place < threshold
        {
            moved.watchers.pop();
            let watcher = self.look(edge, anchors);
            self.pending.extend(watcher);
        }
        let outlook = &mut self.outlooks[receiver];
        outlook.barrier = outlook.barrier.min(moved.barrier);
        outlook.ahead.append(&mut moved.ahead);
        outlook.watchers.append(&mut moved.watchers);
        self.pending.push(receiver);
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::{Group, group_islands};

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
        fn skipping_groups_changes_nothing(
            is_island in prop::collection::vec(prop::bool::weighted(0.65), 24),
            pairs in prop::collection::vec((0..24usize, 0..24usize), 0..60),
        ) {
            let pairs = pairs.into_iter().filter(|(a, b)| a != b);
            let edges: Vec<_> = pairs.map(|(a, b)| (a.min(b), a.max(b))).collect();
            prop_assert_eq!(group_islands(&is_island, &edges), group_naively(&is_island, &edges));
        }
    }
}
