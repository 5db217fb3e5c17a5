//! Keeps nodes in groups, each of which stands at the place of one member, its anchor.

/// Islands that become one.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Group {
    /// The member at whose place they stand.
    pub anchor: usize,
    /// The members, producers first.
    pub members: Vec<usize>,
}

pub(super) struct Groups {
    /// A union-find forest whose roots are the anchors.
    parents: Vec<usize>,
    /// Each anchor's first and last member.
    ends: Vec<(usize, usize)>,
    /// The member after each node, or the node itself if it is the last.
    next: Vec<usize>,
}

impl Groups {
    /// Each of `count` nodes on its own.
    pub(super) fn new(count: usize) -> Self {
        Self {
            parents: (0..count).collect(),
            ends: (0..count).map(|node| (node, node)).collect(),
            next: (0..count).collect(),
        }
    }

    pub(super) fn anchor(&mut self, mut node: usize) -> usize {
        while self.parents[node] != node {
            self.parents[node] = self.parents[self.parents[node]];
            node = self.parents[node];
        }
        node
    }

    /// Moves the group at `anchor` to `receiver`. The members of the earlier one come first.
    pub(super) fn join(&mut self, anchor: usize, receiver: usize) {
        let (earlier, later) = (
            self.ends[anchor.min(receiver)],
            self.ends[anchor.max(receiver)],
        );
        self.parents[anchor] = receiver;
        self.next[earlier.1] = later.0;
        self.ends[receiver] = (earlier.0, later.1);
    }

    /// The groups of two or more, in order of their anchors.
    pub(super) fn merged(&self) -> Vec<Group> {
        let after = |&node: &usize| Some(self.next[node]).filter(|&next| next != node);
        let ends = self.ends.iter().enumerate();
        ends.filter(|&(node, (first, last))| self.parents[node] == node && first != last)
            .map(|(anchor, &(first, _))| Group {
                anchor,
                members: std::iter::successors(Some(first), after).collect(),
            })
            .collect()
    }
}

/// The way that a sweep moves groups.
#[derive(Clone, Copy)]
pub(super) enum Direction {
    Forward,
    Backward,
}

/// A place in the graph, counted so that a sweep moves groups to greater ones.
pub(super) type Place = isize;

impl Direction {
    pub(super) const BOTH: [Self; 2] = [Self::Forward, Self::Backward];

    pub(super) fn place(self, node: usize) -> Place {
        match self {
            Self::Forward => node.cast_signed(),
            Self::Backward => -node.cast_signed(),
        }
    }

    /// The edge from a producer to a consumer, pointing this way.
    pub(super) fn orient(self, (producer, consumer): (usize, usize)) -> (usize, usize) {
        match self {
            Self::Forward => (producer, consumer),
            Self::Backward => (consumer, producer),
        }
    }
}
