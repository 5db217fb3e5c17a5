//! The rules of `tf_device` that its spec leaves to hooks.
//!
//! Invariant: messages, and the order in which rules are tried, are TensorFlow's.

use ods_ir::hooks::{Verify, VerifySymbols};
use ods_ir::{Diagnostic, Ir, RegionId, SymbolTables, Value};

use super::structure::block;
use super::{ClusterFuncOp, ParallelExecuteOp, ReplicateOp};
use crate::func::FuncOp;
use crate::tf_type::shape_compatible;

/// The operands of a region's last op, which is not yet known to be a return.
fn last_operands(ir: &Ir, region: RegionId) -> &[Value] {
    ir.last_op(block(ir, region))
        .map_or(&[], |op| ir.operands(op))
}

impl VerifySymbols for ClusterFuncOp {
    fn verify_symbols(self, ir: &Ir, symbols: &mut SymbolTables) -> Result<(), Diagnostic> {
        let callee = symbols.resolve(ir, self.id(), self.func_attr(ir));
        if callee.is_some_and(|callee| ir.is::<FuncOp>(callee)) {
            return Ok(());
        }
        let name = self.func(ir);
        let message = format!("'func' attribute refers to an undefined function: {name}");
        Err(ir.error_at(self.id(), message))
    }
}

impl Verify for ParallelExecuteOp {
    fn verify(self, ir: &Ir) -> Result<(), Diagnostic> {
        let fail = |message: &str| Err(ir.op_error(self.id(), message));
        let (regions, outputs) = (self.regions(ir), self.execute_outputs(ir));
        if regions.is_empty() {
            return fail("must have at least one region.");
        }
        let mut returned = 0;
        for &value in regions.iter().flat_map(|&region| last_operands(ir, region)) {
            if outputs.get(returned).map(|&output| ir.type_of(output)) != Some(ir.type_of(value)) {
                return fail(
                    "output types must be a concatenated list of output types for each regions.",
                );
            }
            returned += 1;
        }
        if outputs.len() != returned {
            return fail(&format!(
                "number of output types ({}) must match the total number of outputs from all \
                 regions ({returned}).",
                outputs.len()
            ));
        }
        Ok(())
    }
}

impl Verify for ReplicateOp {
    fn verify(self, ir: &Ir) -> Result<(), Diagnostic> {
        self.verify_devices(ir)?;
        let rules = self
            .verify_inputs(ir)
            .and_then(|()| self.verify_outputs(ir));
        rules.map_err(|message| ir.op_error(self.id(), message))
    }
}

impl ReplicateOp {
    fn verify_devices(self, ir: &Ir) -> Result<(), Diagnostic> {
        let n = self.replica_count(ir);
        let aliases = self
            .devices(ir)
            .and_then(|devices| devices.as_dictionary(ir));
        for alias in aliases.unwrap_or_default() {
            let Some(names) = alias.value.as_array(ir) else {
                let message = "expects 'devices' to be a map alias and device name list.";
                return Err(ir.error_at(self.id(), message));
            };
            if names.iter().any(|name| name.as_bytes(ir).is_none()) {
                let message = "expects 'devices' to be a consists of string list as values.";
                return Err(ir.op_error(self.id(), message));
            }
            if names.len() != n {
                let count = names.len();
                let message =
                    format!("expects number of devices ({count}) to be equal to 'n' ({n})");
                return Err(ir.op_error(self.id(), message));
            }
        }
        Ok(())
    }

    fn verify_inputs(self, ir: &Ir) -> Result<(), String> {
        let n = self.replica_count(ir);
        let (replicated, packed) = (self.replicated_inputs(ir), self.packed_inputs(ir));
        let arguments = ir.arguments(block(ir, self.body(ir)));
        if replicated.len() % n != 0 {
            return Err(format!(
                "expects number of replicated inputs ({}) to be evenly divisible by 'n' ({n})",
                replicated.len()
            ));
        }
        if arguments.len() != replicated.len() / n + packed.len() {
            return Err(format!(
                "expects number of block arguments ({}) to be equal to number of replicated inputs \
                 ({}) / 'n' ({n}) + number of packed inputs ({})",
                arguments.len(),
                replicated.len(),
                packed.len()
            ));
        }
        let runs = replicated.chunks(n).chain(packed.chunks(1)).enumerate();
        let inputs =
            runs.flat_map(|(argument, run)| run.iter().map(move |&input| (argument, input)));
        for (index, (argument, input)) in inputs.enumerate() {
            let (given, expected) = (ir.type_of(input), ir.type_of(arguments[argument]));
            if !shape_compatible(ir, given, expected) {
                let (given, expected) = (given.display(ir), expected.display(ir));
                return Err(format!(
                    "expects operand {index} ('{given}') and block argument {argument} \
                     ('{expected}') to have compatible types"
                ));
            }
        }
        Ok(())
    }

    fn verify_outputs(self, ir: &Ir) -> Result<(), String> {
        let n = self.replica_count(ir);
        let (outputs, returned) = (
            self.replicated_outputs(ir),
            last_operands(ir, self.body(ir)),
        );
        if n.checked_mul(returned.len()) != Some(outputs.len()) {
            return Err(format!(
                "expects number of results ({}) to be equal to 'n' * number of terminator operands \
                 ({n} * {})",
                outputs.len(),
                returned.len()
            ));
        }
        for (index, &output) in outputs.iter().enumerate() {
            let source = index / n;
            if !shape_compatible(ir, ir.type_of(output), ir.type_of(returned[source])) {
                return Err(format!(
                    "incompatible types for result {index} and terminator operand {source}"
                ));
            }
        }
        Ok(())
    }
}
