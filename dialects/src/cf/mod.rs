//! The `cf` dialect: control flow between the blocks of a region.
//!
//! The hooks here check weights and cases.

mod simplify;

use ods_ir::hooks::Verify;
use ods_ir::{Diagnostic, Ir};

/// The `cf` dialect.
#[derive(ods_ir::Dialect)]
#[ods(spec = "src/cf/cf.ods", local_hooks)]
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
