//! Joins blocks, skips those that only pass control on, and removes branches with no choice to make.
//!
//! Invariant: a chain of blocks is shortened from its end, so no branch follows it more than a step.

use ods_ir::hooks::{Canonicalize, Choose};
use ods_ir::meaning::Destination;
use ods_ir::rewrite::Rewriter;
use ods_ir::{Attribute, BlockId, Ir, OpId, Value};

use super::{BranchOp, CondBranchOp, SwitchOp};

/// The `cf.br` that is the only way into `block`, if the block can take its place.
fn only_entrance(ir: &Ir, block: BlockId) -> Option<BranchOp> {
    let mut edges = ir.block_uses(block);
    let branch: BranchOp = ir.cast(edges.next()?.op)?;
    // Only in code that is never reached can a block be handed its own values.
    let circular = |&value: &Value| ir.defining_block(value) == Some(block);
    let separate = ir.parent_block(branch.id()) != Some(block);
    (edges.next().is_none() && separate && !branch.dest_operands(ir).iter().any(circular))
        .then_some(branch)
}

/// The `cf.br` that ends `block`, if its destination can take its place.
fn only_exit(ir: &Ir, block: BlockId) -> Option<BranchOp> {
    only_entrance(ir, ir.cast::<BranchOp>(ir.last_op(block)?)?.dest(ir))
}

/// The `cf.br` that is all that a block holds, if nothing else uses the block's arguments.
fn only_jump(ir: &Ir, block: BlockId) -> Option<BranchOp> {
    let jump: BranchOp = ir.cast(ir.first_op(block)?)?;
    let is_local = |&argument: &Value| ir.users(argument).all(|user| user == jump.id());
    (ir.discardable_attributes(jump.id()) == Attribute::EMPTY_DICTIONARY
        && ir.arguments(block).iter().all(is_local))
    .then_some(jump)
}

/// Where an edge ends up, if its block only passes control on to one that does more.
fn shortcut(ir: &Ir, block: BlockId, values: &[Value]) -> Option<Edge> {
    let jump = only_jump(ir, block).filter(|jump| only_jump(ir, jump.dest(ir)).is_none())?;
    let given = |&value: &Value| {
        if ir.defining_block(value) == Some(block) {
            values[ir.value_index(value)]
        } else {
            value
        }
    };
    Some((
        jump.dest(ir),
        jump.dest_operands(ir).iter().map(given).collect(),
    ))
}

impl Canonicalize for BranchOp {
    fn canonicalize(self, rewriter: &mut Rewriter<'_>) -> bool {
        if self.join_blocks(rewriter) {
            return true;
        }
        let Some((dest, values)) =
            shortcut(rewriter, self.dest(rewriter), self.dest_operands(rewriter))
        else {
            return false;
        };
        self.set_dest(rewriter, dest);
        self.set_dest_operands(rewriter, &values);
        true
    }
}

impl BranchOp {
    fn join_blocks(self, rewriter: &mut Rewriter<'_>) -> bool {
        // The first block of a chain takes in all the others, so that no op moves twice.
        let first = rewriter.parent_block(self.id());
        let Some(block) = first.filter(|&block| only_entrance(rewriter, block).is_none()) else {
            return false;
        };
        while let Some(branch) = only_exit(rewriter, block) {
            let (next, arguments) = (
                branch.dest(rewriter),
                branch.dest_operands(rewriter).to_vec(),
            );
            rewriter.erase_op(branch.id());
            rewriter.merge_blocks(next, block, &arguments);
        }
        rewriter.is_erased(self.id())
    }
}

/// A destination and the values for its arguments.
type Edge = (BlockId, Vec<Value>);

/// Replaces `op` with a `cf.br`, if it is known which edge it takes.
fn always_take(rewriter: &mut Rewriter<'_>, op: OpId, edge: Option<Edge>) -> bool {
    let Some((dest, operands)) = edge else {
        return false;
    };
    BranchOp::new(rewriter, dest, &operands);
    rewriter.erase_op(op);
    true
}

impl CondBranchOp {
    /// The edge that the branch takes, if the only way to it is an edge that decided the same condition.
    fn implied_edge(self, ir: &Ir) -> Option<Edge> {
        let mut entrances = ir.block_uses(ir.parent_block(self.id())?);
        let entrance = entrances.next().filter(|_| entrances.next().is_none())?;
        ir.cast::<Self>(entrance.op)
            .filter(|&earlier| earlier != self && earlier.condition(ir) == self.condition(ir))?;
        Some(match entrance.index {
            0 => (self.true_dest(ir), self.true_dest_operands(ir).to_vec()),
            _ => (self.false_dest(ir), self.false_dest_operands(ir).to_vec()),
        })
    }
}

impl Choose for CondBranchOp {
    fn choose(self, ir: &Ir) -> Option<Destination> {
        let holds = ir.constant(self.condition(ir))?.as_bool(ir)?;
        Some(Destination::Block(if holds {
            self.true_dest(ir)
        } else {
            self.false_dest(ir)
        }))
    }
}

impl Canonicalize for CondBranchOp {
    fn canonicalize(self, rewriter: &mut Rewriter<'_>) -> bool {
        if let Some((dest, values)) = shortcut(
            rewriter,
            self.true_dest(rewriter),
            self.true_dest_operands(rewriter),
        ) {
            self.set_true_dest(rewriter, dest);
            self.set_true_dest_operands(rewriter, &values);
            return true;
        }
        if let Some((dest, values)) = shortcut(
            rewriter,
            self.false_dest(rewriter),
            self.false_dest_operands(rewriter),
        ) {
            self.set_false_dest(rewriter, dest);
            self.set_false_dest_operands(rewriter, &values);
            return true;
        }
        let edge = self.implied_edge(rewriter);
        always_take(rewriter, self.id(), edge)
    }
}

impl SwitchOp {
    fn known_edge(self, ir: &Ir) -> Option<Edge> {
        let default = || {
            (
                self.default_destination(ir),
                self.default_operands(ir).to_vec(),
            )
        };
        let destinations = self.case_destinations(ir);
        if destinations.is_empty() {
            return Some(default());
        }
        let flag = ir
            .constant(self.flag(ir))
            .filter(|flag| flag.as_integer(ir).is_some())?;
        let values = self.case_values(ir)?.as_dense_elements(ir)?;
        Some(match values.iter(ir).position(|value| value == flag) {
            Some(case) => (
                *destinations.get(case)?,
                self.case_operands(ir).get(case)?.to_vec(),
            ),
            None => default(),
        })
    }
}

impl Choose for SwitchOp {
    fn choose(self, ir: &Ir) -> Option<Destination> {
        Some(Destination::Block(self.known_edge(ir)?.0))
    }
}

impl Canonicalize for SwitchOp {
    fn canonicalize(self, rewriter: &mut Rewriter<'_>) -> bool {
        let edge = self.known_edge(rewriter);
        always_take(rewriter, self.id(), edge)
    }
}
