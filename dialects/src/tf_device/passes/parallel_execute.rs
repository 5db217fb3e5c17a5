//! Turns the regions of a `parallel_execute` into islands.

use ods_ir::pass::{Pass, PassOption};
use ods_ir::{Diagnostics, Ir, Op, OpId};

use super::branches::{Branches, islands, islands_wrapping};
use super::legacy_option;
use crate::func::FuncOp;
use crate::tf_device::ParallelExecuteOp;
use crate::tf_device::structure::block;
use crate::tf_executor::edit::require_inlinable;

/// `tf-parallel-execute-to-islands`: replaces each island that wraps a `parallel_execute` by an
/// island for each region.
///
/// It fails if any island does not wrap exactly one op.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ParallelExecuteToIslands {
    /// If true, the default, each region stays one island, which the graph fetches if nothing
    /// else uses it. If false, its ops get `_parallel_execution_ids` and an island each.
    pub legacy_graph_export: bool,
}

impl Default for ParallelExecuteToIslands {
    fn default() -> Self {
        Self {
            legacy_graph_export: true,
        }
    }
}

impl Pass for ParallelExecuteToIslands {
    fn name(&self) -> &'static str {
        "tf-parallel-execute-to-islands"
    }

    fn description(&self) -> &'static str {
        "Make an island of each region of a tf_device.parallel_execute"
    }

    fn anchor(&self) -> Option<&'static str> {
        Some(FuncOp::NAME)
    }

    fn options(&mut self) -> Vec<PassOption<'_>> {
        vec![legacy_option(&mut self.legacy_graph_export)]
    }

    fn run(&mut self, ir: &mut Ir, function: OpId, _: &mut Diagnostics) -> Result<(), Diagnostics> {
        let message = "tf_executor.island must perfectly wrap a single op";
        let faulty = islands(ir, function).filter(|island| island.wrapped_op(ir).is_none());
        faulty
            .map(|island| ir.error_at(island.id(), message))
            .collect::<Diagnostics>()
            .into_result()?;

        for (island, parallel) in islands_wrapping::<ParallelExecuteOp>(ir, function) {
            require_inlinable(ir, parallel.id())?;
            let mut branches = Branches::new(ir, island, parallel.id(), "p0");
            let mut outputs = Vec::new();
            for region in parallel.regions(ir).to_vec() {
                let ops: Vec<_> = ir.ops(block(ir, region)).collect();
                let branch = branches.add(ir, region, |body| {
                    ops.iter().for_each(|&op| body.insert(op))
                });
                outputs.extend_from_slice(branch.outputs(ir));
            }
            for (old, new) in island.outputs(ir).to_vec().into_iter().zip(outputs) {
                ir.replace_all_uses(old, new);
            }
            branches.finish(ir, self.legacy_graph_export);
        }
        Ok(())
    }
}
