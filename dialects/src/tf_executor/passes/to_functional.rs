//! Turns graphs of islands back into plain sequences of ops.

use ods_ir::pass::Pass;
use ods_ir::{Diagnostics, Ir, Op, OpId};

use crate::func::FuncOp;
use crate::tf_executor::edit::{dissolve_graph, producers_first, require_inlinable};
use crate::tf_executor::{GraphOp, IslandOp};

/// `tf-executor-to-functional-conversion`: replaces each graph by the ops of its islands, in order.
///
/// It fails on a node that is not an island.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ExecutorToFunctional;

impl Pass for ExecutorToFunctional {
    fn name(&self) -> &'static str {
        "tf-executor-to-functional-conversion"
    }

    fn description(&self) -> &'static str {
        "Replace each tf_executor graph by the ops of its islands"
    }

    fn anchor(&self) -> Option<&'static str> {
        Some(FuncOp::NAME)
    }

    fn run(&mut self, ir: &mut Ir, function: OpId, _: &mut Diagnostics) -> Result<(), Diagnostics> {
        for graph in producers_first::<GraphOp>(ir, function) {
            if let Some(node) = graph.nodes(ir).find(|&node| !ir.is::<IslandOp>(node)) {
                let message = "is not supported for lifting out of tf_executor.graph, expected \
                               tf_executor.island";
                return Err(ir.op_error(node, message).into());
            }
            require_inlinable(ir, graph.id())?;
            dissolve_graph(ir, graph);
        }
        Ok(())
    }
}
