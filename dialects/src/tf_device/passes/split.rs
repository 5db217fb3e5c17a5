//! Splits an island so that each of its ops is a node, as a `GraphDef` needs.
//!
//! Invariant: afterwards every island that is left wraps one op.

use hashbrown::{HashMap, HashSet};
use ods_ir::{Builder, Ir, NewOp, OpId, OpName, Value};

use crate::tf_executor::edit::bypass_outputs;
use crate::tf_executor::{GraphOp, IslandOp, YieldOp};

/// Replaces each of `islands`, inner ones first, by islands that each wrap one op.
///
/// As in TensorFlow, an island that is split loses its control inputs and its place in the fetch:
/// later passes there work out control edges afresh.
pub(super) fn split_islands(ir: &mut Ir, islands: &[IslandOp]) {
    let mut emptied = Vec::new();
    for &island in islands {
        if island.is_empty(ir) {
            fill(ir, island);
        } else if island.wrapped_op(ir).is_none() {
            let ops: Vec<_> = island.ops(ir).collect();
            let controls: Vec<_> = ops
                .into_iter()
                .map(|op| wrap(ir, op, island).control(ir))
                .collect();
            bypass_outputs(ir, island);
            emptied.push((island, controls));
        }
    }
    stop_fetching(ir, emptied.iter().map(|&(island, _)| island));
    // From the last, so that none is handed controls only to go itself.
    for (island, controls) in emptied.into_iter().rev() {
        replace_control(ir, island.control(ir), &controls);
        ir.erase_op(island.id());
    }
}

/// Gives an empty island the op that passes its values through.
fn fill(ir: &mut Ir, island: IslandOp) {
    let (terminator, values) = (island.terminator(ir), island.yielded(ir).to_vec());
    let name = OpName::new(
        ir,
        match values.len() {
            0 => "tf.NoOp",
            1 => "tf.Identity",
            _ => "tf.IdentityN",
        },
    );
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
    builder.set_point_at_end(island.block(builder));
    builder.insert(op);
    YieldOp::new(builder, &results);
    island
}

/// Takes the first use of each island's control out of its graph's fetch, in one pass over each.
fn stop_fetching(ir: &mut Ir, islands: impl Iterator<Item = IslandOp>) {
    let mut dropped: HashMap<OpId, HashSet<Value>> = HashMap::new();
    for island in islands {
        let control = island.control(ir);
        if let Some(graph) = ir.ancestor::<GraphOp>(island.id())
            && let fetch = graph.fetch(ir).id()
            && ir.users(control).any(|user| user == fetch)
        {
            dropped.entry(fetch).or_default().insert(control);
        }
    }
    for (fetch, mut controls) in dropped {
        ir.retain_operands(fetch, |_, operand| !controls.remove(&operand));
    }
}

/// Makes what waited for `control` wait for all of `controls`.
fn replace_control(ir: &mut Ir, control: Value, controls: &[Value]) {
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
