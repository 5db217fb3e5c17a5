//! The rules of the loops whose turns have no order.

use ods_ir::hooks::{Verify, VerifyRegions};
use ods_ir::{Ir, Value};

use super::{ForallOp, InParallelOp, ParallelOp, ReduceOp, ReduceReturnOp};
use crate::support::{Verdict, constant, ensure};

impl Verify for ParallelOp {
    fn verify(self, ir: &Ir) -> Verdict {
        let mut known = self.step(ir).iter().filter_map(|&step| constant(ir, step));
        ensure!(
            ir,
            self,
            known.all(|step| step > 0),
            "constant step operand must be positive"
        );
        Ok(())
    }
}

impl VerifyRegions for ReduceOp {
    fn verify_regions(self, ir: &Ir) -> Verdict {
        let blocks = self
            .reductions(ir)
            .iter()
            .flat_map(|&region| ir.blocks(region));
        for (at, (block, ty)) in blocks.zip(ir.types_of(self.operands(ir))).enumerate() {
            let end = ir
                .last_op(block)
                .and_then(|end| ir.cast::<ReduceReturnOp>(end));
            ensure!(
                ir,
                self,
                ir.types_of(ir.arguments(block)) == [ty; 2]
                    && end.is_some_and(|end| ir.type_of(end.result(ir)) == ty),
                "needs region #{at} to take two '{}' and to give one to 'scf.reduce.return'",
                ty.display(ir)
            );
        }
        Ok(())
    }
}

impl ForallOp {
    /// The lower bounds, the upper bounds and the steps: the constants, and the operands among them.
    pub(super) fn ranges(self, ir: &Ir) -> [(&[i64], &[Value]); 3] {
        [
            (self.static_lower_bound(ir), self.dynamic_lower_bound(ir)),
            (self.static_upper_bound(ir), self.dynamic_upper_bound(ir)),
            (self.static_step(ir), self.dynamic_step(ir)),
        ]
    }
}

impl VerifyRegions for InParallelOp {
    fn verify_regions(self, ir: &Ir) -> Verdict {
        let body = ir.parent_block(self.id());
        for op in ir.blocks(self.region(ir)).flat_map(|block| ir.ops(block)) {
            ensure!(
                ir,
                self,
                ir.name(op) == "tensor.parallel_insert_slice",
                "cannot hold a '{}'",
                ir.name(op)
            );
            let is_shared =
                |&dest: &Value| ir.defining_op(dest).is_none() && ir.defining_block(dest) == body;
            ensure!(
                ir,
                op,
                ir.operands(op).get(1).is_some_and(is_shared),
                "must insert into a shared tensor of its loop"
            );
        }
        Ok(())
    }
}
