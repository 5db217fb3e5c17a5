//! Checks that each operand's definition dominates it.
//!
//! Invariant: isolated ops are left out, because each gets a check of its own.

use crate::{BlockId, Diagnostic, Dominance, Ir, OpId, Traits, Value};

pub(super) fn check_dominance(ir: &Ir, root: OpId) -> Result<(), Diagnostic> {
    let mut dominance = Dominance::new();
    let mut holders = vec![root];
    while let Some(holder) = holders.pop() {
        for block in ir
            .regions(holder)
            .iter()
            .flat_map(|&region| ir.blocks(region))
        {
            let is_reachable = dominance.is_reachable(ir, block);
            for op in ir.ops_that_reach_out(block) {
                let mut operands = ir.operands(op).iter();
                let faulty = match is_reachable {
                    true => operands.position(|&value| !dominance.value_dominates(ir, value, op)),
                    false => operands.position(|&value| !is_in_scope(ir, value, block)),
                };
                if let Some(index) = faulty {
                    return Err(undominated(ir, block, op, index));
                }
                if !ir.regions(op).is_empty() && !ir.has_traits(op, Traits::ISOLATED_FROM_ABOVE) {
                    holders.push(op);
                }
            }
        }
    }
    Ok(())
}

/// Whether `block` is in the region that defines `value`. Elsewhere its name may mean another value.
fn is_in_scope(ir: &Ir, value: Value, block: BlockId) -> bool {
    let home = ir.defining_block(value);
    home.and_then(|home| ir.block_parent_region(home))
        .is_some_and(|region| ir.is_block_in(block, region))
}

#[cold]
fn undominated(ir: &Ir, block: BlockId, op: OpId, index: usize) -> Diagnostic {
    let error = ir.error_at(
        op,
        format_args!("operand #{index} does not dominate this use"),
    );
    let value = ir.operands(op)[index];
    let home = ir.defining_block(value);
    let Some((home, region)) = home.and_then(|home| Some((home, ir.block_parent_region(home)?)))
    else {
        return error.with_note(
            ir.value_location(value),
            "operand defined here (in no region)",
        );
    };
    let relation = if home == block {
        "in the same block"
    } else if ir.block_parent_region(block) == Some(region) {
        "in the same region"
    } else if ir.is_block_in(block, region) {
        "in a parent region"
    } else if ir
        .block_parent_region(block)
        .is_some_and(|outer| ir.is_block_in(home, outer))
    {
        "in a child region"
    } else {
        "neither in a parent nor in a child region"
    };
    if let Some(definition) = ir.defining_op(value) {
        let verb = if relation.starts_with("neither") {
            "is "
        } else {
            ""
        };
        let note = format_args!("operand defined here (op {verb}{relation})");
        return error.with_note(ir.location(definition), note);
    }
    let number = ir.blocks(region).take_while(|&other| other != home).count();
    let holder = ir
        .region_parent_op(region)
        .map(|holder| ir.location(holder));
    let note = format_args!("operand defined as a block argument (block #{number} {relation})");
    error.with_note(holder.unwrap_or_default(), note)
}
