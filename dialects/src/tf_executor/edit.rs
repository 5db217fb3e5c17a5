//! The edits of graphs that canonicalization and several passes share.
//!
//! Invariant: each takes a verified graph to one in which no use dangles.

use std::cmp::Reverse;

use ods_ir::{Builder, Diagnostic, Ir, OpId, Value};

use super::{GraphOp, IslandOp, YieldOp};

/// Builds an island that yields `values`. Ops that define them can be moved in afterwards.
pub(crate) fn build_island(
    builder: &mut Builder<'_>,
    controls: &[Value],
    values: &[Value],
) -> IslandOp {
    let types = builder.types_of(values);
    let island = IslandOp::new(builder, &types, controls);
    builder.within(island.block(builder), |body| YieldOp::new(body, values));
    island
}

/// Takes a control out of the operands of all its users.
pub(super) fn drop_control(ir: &mut Ir, control: Value) {
    let mut uses: Vec<_> = ir.uses(control).collect();
    // Erasing an operand shifts those after it.
    uses.sort_unstable_by_key(|operand| Reverse(operand.index));
    for operand in uses {
        ir.erase_operand(operand.op, operand.index);
    }
}

/// Moves an island's ops to just before `anchor`.
pub(super) fn move_ops_before(ir: &mut Ir, island: IslandOp, anchor: OpId) {
    let first = |ir: &Ir| island.ops(ir).next();
    while let Some(op) = first(ir) {
        ir.move_op_before(op, anchor);
    }
}

/// Makes the users of an island's outputs take the values that it yields.
pub(crate) fn bypass_outputs(ir: &mut Ir, island: IslandOp) {
    for index in 0..island.outputs(ir).len() {
        ir.replace_all_uses(island.outputs(ir)[index], island.yielded(ir)[index]);
    }
}

/// Replaces a graph by the ops of its islands, in order. It must have no other nodes, and must
/// pass [`require_inlinable`].
pub(super) fn dissolve_graph(ir: &mut Ir, graph: GraphOp) {
    let islands: Vec<_> = graph.islands(ir).collect();
    for &island in &islands {
        move_ops_before(ir, island, graph.id());
        bypass_outputs(ir, island);
    }
    let fetch = graph.fetch(ir);
    let results = fetch.data(ir).to_vec();
    ir.erase_op(fetch.id());
    erase_islands(ir, &islands);
    ir.replace_op(graph.id(), &results);
}

/// Erases islands, given in order, whose ops now run in that order elsewhere.
pub(super) fn erase_islands(ir: &mut Ir, islands: &[IslandOp]) {
    // From the last, so that only graphs nested in those ops still use a control.
    for island in islands.iter().rev() {
        drop_control(ir, island.control(ir));
        ir.erase_op(island.id());
    }
}

/// Fails if the ops in `op` use a value that would go with it: an argument of its blocks, or one
/// of its results. Both can pass the verifier, though nothing ever computes them.
pub(crate) fn require_inlinable(ir: &Ir, op: OpId) -> Result<(), Diagnostic> {
    let blocks = ir.regions(op).iter().flat_map(|&region| ir.blocks(region));
    let mut arguments = blocks.flat_map(|block| ir.arguments(block));
    if let Some(&argument) = arguments.find(|&&argument| ir.is_used(argument)) {
        let index = ir.value_index(argument);
        return Err(ir.op_error(
            op,
            format!("uses block argument #{index}, which has no value"),
        ));
    }
    let is_inside = |user| ir.ancestors(user).any(|holder| holder == op);
    match ir
        .results(op)
        .iter()
        .position(|&result| ir.users(result).any(is_inside))
    {
        Some(index) => Err(ir.op_error(op, format!("uses its own result #{index}"))),
        None => Ok(()),
    }
}
