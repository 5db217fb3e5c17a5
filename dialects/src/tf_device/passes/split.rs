//! Splits an island so that each of its ops is a node, as a `GraphDef` needs.
//!
//! Invariant: afterwards every island that is left wraps one op.

use ods_ir::{Builder, Ir, NewOp, OpId, Value};

use crate::tf_executor::edit::bypass_outputs;
use crate::tf_executor::{FetchOp, IslandOp, YieldOp};

/// Replaces an island by islands that each wrap one op.
///
/// As in TensorFlow, the control inputs of an island that is split are lost: its later passes work
/// out control edges afresh.
pub(super) fn split_island(ir: &mut Ir, island: IslandOp) {
    if island.is_empty(ir) {
        fill(ir, island);
    } else if island.wrapped_op(ir).is_none() {
        let ops: Vec<_> = island.ops(ir).collect();
        let controls: Vec<_> = ops
            .into_iter()
            .map(|op| wrap(ir, op, island).control(ir))
            .collect();
        bypass_outputs(ir, island);
        hand_over_control(ir, island, &controls);
        ir.erase_op(island.id());
    }
}

/// Gives an empty island the op that passes its values through.
fn fill(ir: &mut Ir, island: IslandOp) {
    let (terminator, values) = (island.terminator(ir), island.yielded(ir).to_vec());
    let name = ir.context().op_name(match values.len() {
        0 => "tf.NoOp",
        1 => "tf.Identity",
        _ => "tf.IdentityN",
    });
    let (types, location) = (ir.types_of(&values), ir.location(island.id()));
    let new = NewOp::new(name)
        .location(location)
        .operands(&values)
        .result_types(&types);
    let op = Builder::before(ir, terminator.id()).create(new);
    let results = ir.results(op).to_vec();
    terminator.set_fetches(ir, &results);
}

/// Moves an op into an island of its own, just before `next`.
fn wrap(ir: &mut Ir, op: OpId, next: IslandOp) -> IslandOp {
    let (results, location) = (ir.results(op).to_vec(), ir.location(op));
    let types = ir.types_of(&results);
    let builder = &mut Builder::before(ir, next.id()).with_location(location);
    let island = IslandOp::new(builder, &types, &[]);
    for (&result, output) in results.iter().zip(island.outputs(builder).to_vec()) {
        builder.replace_all_uses(result, output);
    }
    builder.insert_at_end(island.block(builder));
    builder.insert(op);
    YieldOp::new(builder, &results);
    island
}

/// Makes what waited for `island` wait for all of `controls`. The graph's fetch just stops waiting.
fn hand_over_control(ir: &mut Ir, island: IslandOp, controls: &[Value]) {
    let (control, graph) = (island.control(ir), ir.parent_block(island.id()));
    let is_fetch = |op| ir.is::<FetchOp>(op) && ir.parent_block(op) == graph;
    let fetches = ir.uses(control).filter(|operand| is_fetch(operand.op));
    if let Some(first) = fetches.min_by_key(|operand| operand.index) {
        ir.erase_operand(first.op, first.index);
    }
    let Some((&first, others)) = controls.split_first() else {
        return;
    };
    for user in ir.users(control).collect::<Vec<_>>() {
        // Controls come last in every node.
        for &other in others {
            ir.append_operand(user, other);
        }
    }
    ir.replace_all_uses(control, first);
}
