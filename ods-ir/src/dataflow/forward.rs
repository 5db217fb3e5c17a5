//! Carries facts from definitions to uses, through the code that control can reach.
//!
//! Invariant: an op is visited only once its block is reached and each operand has a fact.

use hashbrown::HashSet;

use super::facts::{Facts, Lattice, Solution};
use super::graph::Graph;
use super::queue::Queue;
use crate::{BlockId, Ir, OpId, SideTable, Value};

/// An analysis that works out results from operands.
pub trait Forward {
    /// What it knows about one value.
    type Fact: Lattice;

    /// The fact about a value that comes from where the solver cannot see, such as an argument of a
    /// public function or the counter of a loop.
    fn unknown(&mut self, ir: &Ir, value: Value) -> Self::Fact;

    /// Sets the facts of the op's results, which start as [`Forward::unknown`].
    ///
    /// It is not called for an op whose results come from its `flow`, or from the body of its callee.
    fn transfer(&mut self, ir: &Ir, op: OpId, operands: &[Self::Fact], results: &mut [Self::Fact]);
}

/// Solves a forward analysis for all that is nested in `root`, which should be valid.
///
/// Control does not go where an op's `choose` hook rules that out.
pub fn forward<A: Forward>(ir: &Ir, root: OpId, analysis: &mut A) -> Solution<A::Fact> {
    let graph = Graph::of(ir, root);
    let mut solver = Solver::new(ir, root, &graph, analysis);
    while let Some(op) = solver.next(ir) {
        solver.visit(ir, op);
    }
    solver.finish()
}

/// A forward analysis that is under way.
pub(crate) struct Solver<'a, A: Forward> {
    graph: &'a Graph,
    analysis: &'a mut A,
    facts: Facts<A::Fact>,
    queue: Queue,
    reached: SideTable<BlockId, ()>,
    /// The jumps that have been taken, by op and index.
    taken: HashSet<(OpId, usize)>,
    /// Results in graph regions, which may wait for each other.
    circular: Vec<Value>,
}

impl<'a, A: Forward> Solver<'a, A> {
    pub(crate) fn new(ir: &Ir, root: OpId, graph: &'a Graph, analysis: &'a mut A) -> Self {
        let mut solver = Self {
            graph,
            analysis,
            facts: Facts::new(graph),
            queue: Queue::default(),
            reached: SideTable::new(),
            taken: HashSet::new(),
            circular: Vec::new(),
        };
        solver.supply(ir, &graph.captured);
        solver.enter_regions(ir, root);
        // A function can be called although control never passes its definition.
        for function in graph
            .calls
            .functions
            .iter()
            .filter(|function| !function.is_closed)
        {
            solver.enter_regions(ir, function.op);
        }
        solver
    }

    pub(crate) fn fact(&self, value: Value) -> Option<&A::Fact> {
        self.facts.get(self.graph.nodes[value])
    }

    /// The next op to visit.
    pub(crate) fn next(&mut self, ir: &Ir) -> Option<OpId> {
        loop {
            while let Some(node) = self.facts.next_risen() {
                for user in self.graph.values[node]
                    .into_iter()
                    .flat_map(|value| ir.users(value))
                {
                    if ir
                        .parent_block(user)
                        .is_some_and(|block| self.reached.contains(block))
                    {
                        self.queue.push(ir, user);
                    }
                }
            }
            match self.queue.pop() {
                Some(op)
                    if ir
                        .operands(op)
                        .iter()
                        .all(|&value| self.fact(value).is_some()) =>
                {
                    return Some(op);
                }
                Some(_) => {}
                None if self.circular.is_empty() => return None,
                None => {
                    let mut stuck = std::mem::take(&mut self.circular);
                    stuck.retain(|&value| self.fact(value).is_none());
                    self.supply(ir, &stuck);
                }
            }
        }
    }

    pub(crate) fn visit(&mut self, ir: &Ir, op: OpId) {
        let graph = self.graph;
        let jumps = graph.jumps(op);
        let chosen = ir
            .chosen_destination(op)
            .filter(|&one| jumps.iter().any(|jump| jump.destination == Some(one)));
        for (index, jump) in jumps.iter().enumerate() {
            if (chosen.is_none() || jump.destination == chosen) && self.taken.insert((op, index)) {
                for handover in &jump.handovers {
                    self.facts.link(handover.from, handover.to);
                }
                self.supply(ir, &jump.supplied);
                jump.enters
                    .into_iter()
                    .for_each(|block| self.reach(ir, block));
            }
        }
        if graph.joined.contains(op) {
            return;
        }
        if !ir.regions(op).is_empty() && !graph.calls.indices.contains(op) {
            self.enter_regions(ir, op);
        }
        if ir.results(op).is_empty() {
            return;
        }
        let operands = Vec::from_iter(
            ir.operands(op)
                .iter()
                .filter_map(|&value| self.fact(value).cloned()),
        );
        let mut results = Vec::from_iter(
            ir.results(op)
                .iter()
                .map(|&value| self.analysis.unknown(ir, value)),
        );
        self.analysis.transfer(ir, op, &operands, &mut results);
        for (&value, fact) in ir.results(op).iter().zip(results) {
            self.facts.raise(graph.nodes[value], fact);
        }
    }

    pub(crate) fn finish(self) -> Solution<A::Fact> {
        Solution::new(self.graph, self.facts.finish(), Some(self.reached))
    }

    fn supply(&mut self, ir: &Ir, values: &[Value]) {
        for &value in values {
            self.facts
                .raise(self.graph.nodes[value], self.analysis.unknown(ir, value));
        }
    }

    /// Enters the regions of an op that may run them in any way.
    fn enter_regions(&mut self, ir: &Ir, op: OpId) {
        for entry in ir
            .regions(op)
            .iter()
            .filter_map(|&region| ir.entry_block(region))
        {
            if !self.reached.contains(entry) {
                self.supply(ir, ir.arguments(entry));
                self.reach(ir, entry);
            }
        }
    }

    fn reach(&mut self, ir: &Ir, block: BlockId) {
        if self.reached.insert(block, ()).is_none() {
            ir.ops(block).for_each(|op| self.queue.push(ir, op));
            if ir.is_graph_block(block) {
                self.circular
                    .extend(ir.ops(block).flat_map(|op| ir.results(op)));
            }
        }
    }
}
