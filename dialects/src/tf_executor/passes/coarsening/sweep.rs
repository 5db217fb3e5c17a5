//! Sweeps that look only at the groups that an earlier join may have freed.
//!
//! Invariant: a group that is not pending cannot move.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::groups::{Direction, Groups, Place};

/// Alternates sweeps until no group moves. An edge leads from a producer to a later consumer.
pub(super) fn finish(is_island: &[bool], edges: &[(usize, usize)], groups: &mut Groups) {
    let mut sweeps =
        Direction::BOTH.map(|direction| Sweep::new(direction, is_island, edges, groups));
    while sweeps.iter().any(|sweep| !sweep.pending.is_empty()) {
        for turn in 0..sweeps.len() {
            for group in sweeps[turn].take_pending(groups) {
                let Some(receiver) = sweeps[turn].nearest_island(group, groups) else {
                    continue;
                };
                groups.join(group, receiver);
                for sweep in &mut sweeps {
                    sweep.join(group, receiver, groups);
                }
            }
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
        groups: &mut Groups,
    ) -> Self {
        let mut sweep = Self {
            direction,
            edges: Vec::with_capacity(edges.len()),
            outlooks: is_island.iter().map(|_| Outlook::default()).collect(),
            pending: Vec::new(),
        };
        for (from, to) in edges.iter().map(|&edge| direction.orient(edge)) {
            if !is_island[to] {
                let barrier = &mut sweep.outlooks[from].barrier;
                *barrier = direction.place(to).min(*barrier);
            } else if is_island[from] {
                sweep.pending.push(from);
                sweep.edges.push(Edge {
                    from,
                    to,
                    seen: Place::MAX,
                });
            }
        }
        for edge in 0..sweep.edges.len() {
            sweep.look(edge, groups);
        }
        sweep
    }

    /// Notes where an edge's target stands now. Gives the group that looked, if that is news to it.
    fn look(&mut self, index: usize, groups: &mut Groups) -> Option<usize> {
        let edge = &mut self.edges[index];
        let (from, to) = (groups.anchor(edge.from), groups.anchor(edge.to));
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
    fn take_pending(&mut self, groups: &mut Groups) -> Vec<usize> {
        let mut anchors: Vec<_> = self
            .pending
            .drain(..)
            .map(|node| groups.anchor(node))
            .collect();
        anchors.sort_unstable_by_key(|&group| Reverse(self.direction.place(group)));
        anchors.dedup();
        anchors
    }

    /// The anchor of the nearest node that `group` has an edge to, if that is an island.
    fn nearest_island(&mut self, group: usize, groups: &mut Groups) -> Option<usize> {
        loop {
            let outlook = &mut self.outlooks[group];
            let &Reverse((place, edge)) = outlook.ahead.peek()?;
            if place > outlook.barrier {
                return None;
            }
            let target = groups.anchor(self.edges[edge].to);
            if target != group && self.direction.place(target) == place {
                return Some(target);
            }
            outlook.ahead.pop();
            self.look(edge, groups);
        }
    }

    /// Gives `receiver` what `group` saw, and tells those to whom `group` has come nearer.
    fn join(&mut self, group: usize, receiver: usize, groups: &mut Groups) {
        let mut moved = std::mem::take(&mut self.outlooks[group]);
        let place = self.direction.place(receiver);
        while let Some(&(threshold, edge)) = moved.watchers.peek()
            && place < threshold
        {
            moved.watchers.pop();
            let watcher = self.look(edge, groups);
            self.pending.extend(watcher);
        }
        let outlook = &mut self.outlooks[receiver];
        outlook.barrier = outlook.barrier.min(moved.barrier);
        outlook.ahead.append(&mut moved.ahead);
        outlook.watchers.append(&mut moved.watchers);
        self.pending.push(receiver);
    }
}
