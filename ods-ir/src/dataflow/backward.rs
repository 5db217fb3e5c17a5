//! Carries facts from uses to definitions.
//!
//! Invariant: a value's fact covers what each of its uses asks of it.

use super::facts::{Facts, Lattice, Solution};
use super::graph::{Graph, Node};
use super::queue::Queue;
use crate::{Ir, OpId, Order, Value};

/// An analysis that works out operands from results.
pub trait Backward {
    /// What it knows about the uses of one value.
    type Fact: Lattice;

    /// The fact about a value that nothing uses, which every other fact covers.
    fn unused(&mut self, ir: &Ir, value: Value) -> Self::Fact;

    /// The fact about a value that goes where the solver cannot see, as when a public function
    /// returns it.
    fn unknown(&mut self, ir: &Ir, value: Value) -> Self::Fact;

    /// Sets what the op asks of its operands, whose facts start as [`Backward::unknown`].
    ///
    /// What it says of an operand that is handed to a successor, a region or a callee is ignored:
    /// that gets the facts of the values that it becomes.
    fn transfer(&mut self, ir: &Ir, op: OpId, results: &[Self::Fact], operands: &mut [Self::Fact]);
}

/// Solves a backward analysis for all that is nested in `root`, which should be valid.
pub fn backward<A: Backward>(ir: &Ir, root: OpId, analysis: &mut A) -> Solution<A::Fact> {
    let graph = Graph::of(ir, root);
    Solution::new(&graph, solve(ir, root, &graph, analysis, &[], &[]), None)
}

/// The fact of each node. The two nodes of a tie share one fact, and the `escaping` values are unknown.
pub(crate) fn solve<A: Backward>(
    ir: &Ir,
    root: OpId,
    graph: &Graph,
    analysis: &mut A,
    ties: &[(Node, Node)],
    escaping: &[Value],
) -> Vec<Option<A::Fact>> {
    let (mut facts, mut queue) = (Facts::new(graph), Queue::default());
    for &value in graph.values.iter().flatten() {
        facts.raise(graph.nodes[value], analysis.unused(ir, value));
    }
    let open = graph
        .calls
        .functions
        .iter()
        .filter(|function| !function.is_closed);
    let ends = open
        .filter_map(|function| function.body)
        .flat_map(|body| ir.returns(body));
    for &value in ends.flat_map(|end| ir.operands(end)).chain(escaping) {
        facts.raise(graph.nodes[value], analysis.unknown(ir, value));
    }
    for &(a, b) in ties {
        facts.link(a, b);
        facts.link(b, a);
    }
    let ops = Vec::from_iter(ir.walk(root, Order::Pre).skip(1));
    for &op in ops.iter().rev() {
        queue.push(ir, op);
        for handover in graph.jumps(op).iter().flat_map(|jump| &jump.handovers) {
            facts.link(handover.to, handover.from);
        }
    }
    loop {
        while let Some(node) = facts.next_risen() {
            // A value from outside the root has its definition there.
            let inner = graph.values[node].filter(|_| !graph.is_captured(node));
            if let Some(op) = inner.and_then(|value| ir.defining_op(value)) {
                queue.push(ir, op);
            }
        }
        let Some(op) = queue.pop() else {
            return facts.finish();
        };
        let results = ir
            .results(op)
            .iter()
            .filter_map(|&value| facts.get(graph.nodes[value]).cloned());
        let mut operands = Vec::from_iter(
            ir.operands(op)
                .iter()
                .map(|&value| analysis.unknown(ir, value)),
        );
        analysis.transfer(ir, op, &Vec::from_iter(results), &mut operands);
        let mut asked = Vec::from_iter(operands.into_iter().map(Some));
        let handovers = graph.jumps(op).iter().flat_map(|jump| &jump.handovers);
        handovers
            .filter_map(|handover| handover.operand)
            .for_each(|index| asked[index] = None);
        for (&value, fact) in ir.operands(op).iter().zip(asked) {
            fact.into_iter()
                .for_each(|fact| facts.raise(graph.nodes[value], fact));
        }
    }
}
