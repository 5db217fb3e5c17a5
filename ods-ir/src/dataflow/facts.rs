//! Lattices, the facts that a solver holds, and those that it gives.

use smallvec::SmallVec;

use super::graph::{Graph, Node};
use crate::{BlockId, SideTable, Value};

/// How often a fact may rise before it is widened.
const EXACT_RISES: u32 = 8;

/// What an analysis knows about one value.
pub trait Lattice: Clone + PartialEq {
    /// The least fact that covers both.
    #[must_use]
    fn join(&self, other: &Self) -> Self;

    /// What a fact that has often risen becomes, in place of `joined`. A lattice with long rising
    /// chains, such as that of ranges, must give something that soon stops rising.
    #[must_use]
    fn widen(&self, joined: Self) -> Self {
        joined
    }
}

/// The facts that a solver found.
#[derive(Clone, Debug)]
pub struct Solution<F> {
    facts: SideTable<Value, F>,
    /// `None` if every block counts as reachable.
    reached: Option<SideTable<BlockId, ()>>,
}

impl<F> Solution<F> {
    pub(super) fn new(
        graph: &Graph,
        facts: Vec<Option<F>>,
        reached: Option<SideTable<BlockId, ()>>,
    ) -> Self {
        let pairs = graph.values.iter().zip(facts);
        Self {
            facts: pairs.filter_map(|(value, fact)| value.zip(fact)).collect(),
            reached,
        }
    }

    /// The fact about a value. In a forward analysis, one that is never computed has none.
    pub fn fact(&self, value: Value) -> Option<&F> {
        self.facts.get(value)
    }

    /// Whether control may reach the block. A backward analysis takes that of every block.
    pub fn is_reachable(&self, block: BlockId) -> bool {
        self.reached
            .as_ref()
            .is_none_or(|reached| reached.contains(block))
    }
}

/// The fact of each node, and the nodes that always cover it.
pub(super) struct Facts<F> {
    facts: Vec<Option<F>>,
    rises: Vec<u32>,
    followers: Vec<SmallVec<[Node; 2]>>,
    /// The nodes whose facts have risen since they were last passed on.
    risen: Vec<Node>,
}

impl<F: Lattice> Facts<F> {
    pub(super) fn new(graph: &Graph) -> Self {
        let count = graph.values.len();
        Self {
            facts: vec![None; count],
            rises: vec![0; count],
            followers: vec![SmallVec::new(); count],
            risen: Vec::new(),
        }
    }

    pub(super) fn get(&self, node: Node) -> Option<&F> {
        self.facts[node].as_ref()
    }

    /// Makes the node's fact cover `fact`.
    pub(super) fn raise(&mut self, node: Node, fact: F) {
        let new = match &self.facts[node] {
            None => fact,
            Some(old) => match old.join(&fact) {
                joined if joined == *old => return,
                joined if self.rises[node] < EXACT_RISES => joined,
                joined => old.widen(joined),
            },
        };
        self.facts[node] = Some(new);
        self.rises[node] = self.rises[node].saturating_add(1);
        self.risen.push(node);
    }

    /// Makes the fact of `to` cover that of `from`, from now on.
    pub(super) fn link(&mut self, from: Node, to: Node) {
        self.followers[from].push(to);
        if let Some(fact) = self.facts[from].clone() {
            self.raise(to, fact);
        }
    }

    /// Passes on the fact of a node that has risen, and gives that node.
    pub(super) fn next_risen(&mut self) -> Option<Node> {
        let node = self.risen.pop()?;
        for index in 0..self.followers[node].len() {
            self.raise(self.followers[node][index], self.facts[node].clone()?);
        }
        Some(node)
    }

    pub(super) fn finish(self) -> Vec<Option<F>> {
        self.facts
    }
}
