//! The edits of graphs that canonicalization and several passes share.
//!
//! Invariant: each takes a verified graph to one in which no use dangles.

use std::collections::{BTreeSet, HashSet};

use ods_ir::{Builder, Diagnostic, Ir, Op, OpId, Order, Value};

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

/// The ops of type `T` in `root`, each after those in it and those whose results it uses.
///
/// To replace a chain of ops by what they pass on, this order moves each use once, however the
/// blocks are written.
pub(crate) fn producers_first<T: Op>(ir: &Ir, root: OpId) -> Vec<T> {
    let (mut ordered, mut seen) = (Vec::new(), HashSet::new());
    // An op that has been seen comes up a second time, as `true`, when what it needs is done.
    let all = ir.walk(root, Order::Post).filter(|&op| ir.is::<T>(op));
    let mut pending = Vec::from_iter(all.map(|op| (op, false)));
    pending.reverse();
    while let Some((op, is_ready)) = pending.pop() {
        if is_ready {
            ordered.extend(ir.cast::<T>(op));
        } else if seen.insert(op) {
            pending.push((op, true));
            let mut walk = ir.walk(op, Order::Pre);
            while let Some(part) = walk.next() {
                let producers = ir
                    .operands(part)
                    .iter()
                    .filter_map(|&value| ir.defining_op(value));
                let needed = producers.chain([part]).filter(|&other| ir.is::<T>(other));
                pending.extend(needed.map(|other| (other, false)));
                if part != op && ir.is::<T>(part) {
                    walk.skip_nested();
                }
            }
        }
    }
    ordered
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
    erase_nodes(ir, islands.iter().map(|island| island.id()));
    ir.replace_op(graph.id(), &results);
}

/// Erases nodes, given in order, whose data is no longer used. Nothing waits for them afterwards.
pub(super) fn erase_nodes(ir: &mut Ir, nodes: impl DoubleEndedIterator<Item = OpId>) {
    let (mut awaited, mut controls) = (Vec::new(), HashSet::new());
    // From the last, so that controls among the nodes themselves cost nothing.
    for node in nodes.rev() {
        match ir.results(node).last() {
            Some(&control) if ir.is_used(control) => {
                awaited.push(node);
                controls.insert(control);
            }
            _ => ir.erase_op(node),
        }
    }
    // Each list of operands is shortened once, however many of the controls it has.
    for user in BTreeSet::from_iter(controls.iter().flat_map(|&control| ir.users(control))) {
        ir.retain_operands(user, |_, operand| !controls.contains(&operand));
    }
    awaited.into_iter().for_each(|node| ir.erase_op(node));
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
