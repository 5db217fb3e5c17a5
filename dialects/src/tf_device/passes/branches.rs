//! Replaces an island by *branches*: islands that may run at the same time, one for each replica
//! or region of the op that it wraps.
//!
//! Invariant: whatever waited for the island waits for every branch.

use ods_ir::{Attribute, Builder, Ir, Op, OpId, Order, RegionId};

use super::BRANCH_IDS;
use super::split::split_islands;
use crate::tf_device::structure::{returned, terminator};
use crate::tf_executor::edit::build_island;
use crate::tf_executor::{GraphOp, IslandOp, YieldOp};

/// The islands in a function, graph by graph, inner graphs first.
pub(super) fn islands(ir: &Ir, function: OpId) -> impl Iterator<Item = IslandOp> {
    let graphs = ir.find_all::<GraphOp>(function, Order::Post);
    graphs.into_iter().flat_map(|graph| graph.islands(ir))
}

/// The islands in a function that wrap a `T`, each with its op.
pub(super) fn islands_wrapping<T: Op>(ir: &Ir, function: OpId) -> Vec<(IslandOp, T)> {
    let with_op = |island: IslandOp| Some((island, ir.cast(island.wrapped_op(ir)?)?));
    islands(ir, function).filter_map(with_op).collect()
}

/// The branches that are to replace one island.
pub(super) struct Branches {
    island: IslandOp,
    /// What the id of each branch starts with.
    id_prefix: Vec<u8>,
    branches: Vec<IslandOp>,
}

impl Branches {
    /// Starts on an island that wraps `op`. `group` names the branches within the function.
    pub(super) fn new(ir: &Ir, island: IslandOp, op: OpId, group: &str) -> Self {
        let outer = ir
            .attribute(op, BRANCH_IDS)
            .and_then(|ids| ids.as_bytes(ir));
        let outer = outer.map(|ids| [ids, b","].concat()).unwrap_or_default();
        let id_prefix = [&outer, group.as_bytes(), b":"].concat();
        Self {
            island,
            id_prefix,
            branches: Vec::new(),
        }
    }

    /// Adds a branch with the outputs of `region`. `fill` puts in its ops, which end in a return.
    pub(super) fn add(
        &mut self,
        ir: &mut Ir,
        region: RegionId,
        fill: impl FnOnce(&mut Builder<'_>),
    ) -> IslandOp {
        let types = ir.types_of(returned(ir, region));
        let controls = self.island.control_inputs(ir).to_vec();
        let builder = &mut Builder::before(ir, self.island.id());
        let branch = IslandOp::new(builder, &types, &controls);
        builder.within(branch.block(builder), fill);

        let end = terminator(ir, branch.body(ir));
        let values = end.results(ir).to_vec();
        YieldOp::new(&mut Builder::before(ir, end.id()), &values);
        ir.erase_op(end.id());
        self.branches.push(branch);
        branch
    }

    /// Erases the island, whose outputs must be out of use by now.
    pub(super) fn finish(self, ir: &mut Ir, legacy_graph_export: bool) {
        let control = self.island.control(ir);
        if ir.is_used(control) {
            let controls: Vec<_> = self
                .branches
                .iter()
                .map(|branch| branch.control(ir))
                .collect();
            let sink = build_island(&mut Builder::before(ir, self.island.id()), &controls, &[]);
            ir.replace_all_uses(control, sink.control(ir));
        }
        ir.erase_op(self.island.id());

        for (index, &branch) in self.branches.iter().enumerate() {
            if legacy_graph_export {
                fetch_if_unused(ir, branch);
                continue;
            }
            let ids =
                Attribute::string(ir, [&self.id_prefix, index.to_string().as_bytes()].concat());
            for op in ir.ops(branch.block(ir)).collect::<Vec<_>>() {
                ir.set_attribute(op, BRANCH_IDS, ids);
            }
            if !branch.is_empty(ir) {
                split_islands(ir, &[branch]);
            }
        }
    }
}

/// Keeps a branch that nothing depends on from being pruned.
fn fetch_if_unused(ir: &mut Ir, branch: IslandOp) {
    let control = branch.control(ir);
    if let Some(graph) = ir.ancestor::<GraphOp>(branch.id())
        && !ir.is_used(control)
        && !branch.outputs(ir).iter().any(|&output| ir.is_used(output))
    {
        let fetch = graph.fetch(ir).id();
        ir.append_operand(fetch, control);
        ir.set_discardable_attributes(fetch, Attribute::EMPTY_DICTIONARY);
    }
}
