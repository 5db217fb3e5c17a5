//! The `cf` dialect: control flow between the blocks of a region.
//!
//! The hooks here check weights and cases, and remove branches that have no choice to make.

use ods_ir::hooks::{Canonicalize, Choose, Verify};
use ods_ir::meaning::Destination;
use ods_ir::rewrite::Rewriter;
use ods_ir::{Attribute, BlockId, Diagnostic, Ir, OpId, Value};

/// The `cf` dialect.
#[derive(ods_ir::Dialect)]
#[ods(spec = "src/cf/cf.ods")]
pub struct Cf;

impl Verify for CondBranchOp {
    fn verify(self, ir: &Ir) -> Result<(), Diagnostic> {
        match self.branch_weights(ir).unwrap_or_default() {
            [0, 0] => Err(ir.error_at(self.id(), "branch weights cannot all be zero")),
            [] | [_, _] => Ok(()),
            weights => {
                let count = weights.len();
                let message = format!(
                    "expects number of branch weights to match number of successors: {count} vs 2"
                );
                Err(ir.error_at(self.id(), message))
            }
        }
    }
}

impl Verify for SwitchOp {
    fn verify(self, ir: &Ir) -> Result<(), Diagnostic> {
        let values = self.case_values(ir).and_then(|values| values.ty(ir));
        let flag = ir.type_of(self.flag(ir));
        if let Some(element) = values.and_then(|ty| ty.element_type(ir))
            && element != flag
        {
            let (flag, element) = (flag.display(ir), element.display(ir));
            let message =
                format!("'flag' type ('{flag}') should match case value type ('{element}')");
            return Err(ir.op_error(self.id(), message));
        }
        let count = values.and_then(|ty| ty.element_count(ir)).unwrap_or(0);
        let destinations = self.case_destinations(ir).len();
        if count != destinations as u64 {
            let message = format!(
                "number of case values ({count}) should match number of case destinations ({destinations})"
            );
            return Err(ir.op_error(self.id(), message));
        }
        Ok(())
    }
}

impl Canonicalize for AssertOp {
    fn canonicalize(self, rewriter: &mut Rewriter<'_>) -> bool {
        let holds = rewriter.constant(self.arg(rewriter)) == Some(Attribute::TRUE);
        if holds {
            rewriter.erase_op(self.id());
        }
        holds
    }
}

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

impl Canonicalize for BranchOp {
    fn canonicalize(self, rewriter: &mut Rewriter<'_>) -> bool {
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
    fn known_edge(self, ir: &Ir) -> Option<Edge> {
        let yes = (self.true_dest(ir), self.true_dest_operands(ir));
        let no = (self.false_dest(ir), self.false_dest_operands(ir));
        let holds = yes == no || ir.constant(self.condition(ir))?.as_bool(ir)?;
        let (dest, operands) = if holds { yes } else { no };
        Some((dest, operands.to_vec()))
    }
}

impl Choose for CondBranchOp {
    fn choose(self, ir: &Ir) -> Option<Destination> {
        Some(Destination::Block(self.known_edge(ir)?.0))
    }
}

impl Canonicalize for CondBranchOp {
    fn canonicalize(self, rewriter: &mut Rewriter<'_>) -> bool {
        let edge = self.known_edge(rewriter);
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
