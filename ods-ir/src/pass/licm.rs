//! The pass `loop-invariant-code-motion`.
//!
//! Invariant: inner loops come first, and definitions before their uses, so one sweep is enough.

use super::Pass;
use crate::{Diagnostics, Dominance, Ir, OpId, Order, Traits};

/// Hoists out of each loop the [speculatable](Ir::is_speculatable) ops that use nothing of the loop's.
/// A loop is an op whose `flow` leads a region back to itself.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct LoopInvariantCodeMotion;

impl Pass for LoopInvariantCodeMotion {
    fn name(&self) -> &'static str {
        "loop-invariant-code-motion"
    }

    fn description(&self) -> &'static str {
        "Move ops that are the same in each turn out of their loops"
    }

    fn fork(&self) -> Option<Box<dyn Pass>> {
        Some(Box::new(*self))
    }

    fn run(&mut self, ir: &mut Ir, root: OpId, _: &mut Diagnostics) -> Result<(), Diagnostics> {
        let mut dominance = Dominance::new();
        let ops = ir
            .walk(root, Order::Post)
            .filter(|&op| op != root && !ir.regions(op).is_empty());
        for holder in Vec::from_iter(ops) {
            let barriers = [
                Traits::ISOLATED_FROM_ABOVE,
                Traits::SYMBOL_TABLE,
                Traits::CONSTANT_SCOPE,
            ];
            if barriers
                .iter()
                .any(|&barrier| ir.has_traits(holder, barrier))
            {
                continue;
            }
            for region in ir.loop_regions(holder) {
                let blocks = dominance.tree_order(ir, region);
                for op in Vec::from_iter(blocks.into_iter().flat_map(|block| ir.ops(block))) {
                    if is_invariant(ir, op, holder) {
                        hoist(ir, op, holder);
                    }
                }
            }
        }
        Ok(())
    }
}

fn is_invariant(ir: &Ir, op: OpId, holder: OpId) -> bool {
    // What `op` uses is defined in itself, directly in the loop, or outside.
    let mut used = ir.walk(op, Order::Pre).flat_map(|inner| ir.operands(inner));
    !ir.has_traits(op, Traits::TERMINATOR)
        && !ir.has_traits(op, Traits::SYMBOL)
        && used.all(|&value| {
            let home = ir
                .defining_block(value)
                .and_then(|block| ir.block_parent_op(block));
            home != Some(holder) && ir.defining_op(value) != Some(holder)
        })
        && ir.is_speculatable(op)
}

/// Moves the op before the loop, unless it is valid only where it stands.
fn hoist(ir: &mut Ir, op: OpId, holder: OpId) {
    let (block, next) = (ir.parent_block(op), ir.next_op(op));
    ir.move_op_before(op, holder);
    match (ir.passes_own_checks(op), block, next) {
        (false, _, Some(next)) => ir.move_op_before(op, next),
        (false, Some(block), None) => ir.append_op(block, op),
        _ => {}
    }
}
