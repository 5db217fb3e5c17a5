//! Removes the graphs, islands and triggers that order nothing.

use ods_ir::hooks::{Canonicalize, Fold};
use ods_ir::rewrite::Rewriter;
use ods_ir::{Folded, Ir};

use super::edit::{dissolve_graph, drop_control, require_inlinable};
use super::{ControlTriggerOp, GraphOp, IslandOp};

impl Canonicalize for GraphOp {
    /// A graph of at most one island runs in sequence anyway.
    fn canonicalize(self, rewriter: &mut Rewriter<'_>) -> bool {
        let nodes: Vec<_> = self.nodes(rewriter).take(2).collect();
        let sequential = match nodes[..] {
            [] => true,
            [node] => rewriter.is::<IslandOp>(node),
            _ => false,
        };
        if !sequential || require_inlinable(rewriter, self.id()).is_err() {
            return false;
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
    /// An empty island that waits for nothing goes, unless it turns a value into a control.
    fn canonicalize(self, rewriter: &mut Rewriter<'_>) -> bool {
        if !self.is_empty(rewriter) || !self.control_inputs(rewriter).is_empty() {
            return false;
        }
        let control = self.control(rewriter);
        match (self.outputs(rewriter), self.yielded(rewriter)) {
            ([], []) => drop_control(rewriter, control),
            (&[output], &[value]) if !rewriter.is_used(control) => {
                rewriter.replace_all_uses(output, value);
            }
            _ => return false,
        }
        rewriter.erase_op(self.id());
        true
    }
}

impl Canonicalize for ControlTriggerOp {
    /// A trigger that waits for nothing holds nothing back.
    fn canonicalize(self, rewriter: &mut Rewriter<'_>) -> bool {
        if !self.control_inputs(rewriter).is_empty() {
            return false;
        }
        let control = self.control(rewriter);
        drop_control(rewriter, control);
        rewriter.erase_op(self.id());
        true
    }
}
