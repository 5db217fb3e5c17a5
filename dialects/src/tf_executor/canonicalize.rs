//! Removes the graphs, islands and triggers that order nothing.

use std::collections::HashSet;

use ods_ir::hooks::{Canonicalize, Fold};
use ods_ir::rewrite::Rewriter;
use ods_ir::{Folded, Ir, OpId};

use super::edit::{dissolve_graph, erase_nodes, require_inlinable};
use super::{ControlTriggerOp, GraphOp, IslandOp};

/// The triggers and empty islands that give only a control, and wait at most for each other.
fn idle_nodes(ir: &Ir, graph: GraphOp) -> Vec<OpId> {
    let mut idle_controls = HashSet::new();
    let is_idle = |&node: &OpId| {
        let &[control] = ir.results(node) else {
            return false;
        };
        let does_nothing = match ir.cast::<IslandOp>(node) {
            Some(island) => island.is_empty(ir),
            None => ir.is::<ControlTriggerOp>(node),
        };
        let mut inputs = ir.operands(node).iter();
        does_nothing
            && inputs.all(|input| idle_controls.contains(input))
            && idle_controls.insert(control)
    };
    graph.nodes(ir).filter(is_idle).collect()
}

impl Canonicalize for GraphOp {
    /// Idle nodes hold nothing back, and a graph of at most one island runs in sequence anyway.
    fn canonicalize(self, rewriter: &mut Rewriter<'_>) -> bool {
        let idle = idle_nodes(rewriter, self);
        erase_nodes(rewriter, idle.iter().copied());
        let nodes: Vec<_> = self.nodes(rewriter).take(2).collect();
        let sequential = match nodes[..] {
            [] => true,
            [node] => rewriter.is::<IslandOp>(node),
            _ => false,
        };
        if !sequential || require_inlinable(rewriter, self.id()).is_err() {
            return !idle.is_empty();
        }
        dissolve_graph(rewriter, self);
        true
    }
}

impl Fold for IslandOp {
    /// An empty island that only passes on one control is that control.
    fn fold(self, ir: &Ir) -> Option<Folded> {
        match (self.control_inputs(ir), self.outputs(ir)) {
            (&[input], []) if self.is_empty(ir) => Some(input.into()),
            _ => None,
        }
    }
}

impl Canonicalize for IslandOp {
    /// An empty island that waits for nothing is the value that it yields, unless its control is used.
    fn canonicalize(self, rewriter: &mut Rewriter<'_>) -> bool {
        let (&[output], &[value]) = (self.outputs(rewriter), self.yielded(rewriter)) else {
            return false;
        };
        let orders_nothing = self.is_empty(rewriter)
            && self.control_inputs(rewriter).is_empty()
            && !rewriter.is_used(self.control(rewriter));
        if orders_nothing {
            rewriter.replace_all_uses(output, value);
            rewriter.erase_op(self.id());
        }
        orders_nothing
    }
}
