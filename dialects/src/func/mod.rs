//! The `func` dialect: functions, calls and returns.
//!
//! The hooks here check declarations and functions as values.

use ods_ir::hooks::{Canonicalize, NameValues, VerifySymbols, VerifyTrait};
use ods_ir::rewrite::Rewriter;
use ods_ir::{Attribute, Diagnostic, Ir, Names, OpId, SymbolTables, Traits, Type};

/// The `func` dialect.
#[derive(ods_ir::Dialect)]
#[ods(spec = "src/func/func.ods", local_hooks)]
pub struct Func;

impl FuncOp {
    /// The types of the function's arguments, and those of its results.
    pub fn signature(self, ir: &Ir) -> (&[Type], &[Type]) {
        self.function_type(ir).as_function(ir).unwrap_or_default()
    }
}

impl VerifyTrait for NoPublicDeclaration {
    fn verify(self, ir: &Ir, op: OpId) -> Result<(), Diagnostic> {
        let declared = ir
            .regions(op)
            .iter()
            .all(|&body| ir.entry_block(body).is_none());
        let visibility = ir.attribute(op, "sym_visibility");
        if declared && visibility.is_none_or(|visibility| visibility.as_str(ir) == Some("public")) {
            return Err(ir.op_error(op, "symbol declaration cannot have public visibility"));
        }
        Ok(())
    }
}

/// The function that `reference` means at `op`.
fn lookup(ir: &Ir, symbols: &mut SymbolTables, op: OpId, reference: Attribute) -> Option<FuncOp> {
    ir.cast(symbols.resolve(ir, op, reference)?)
}

/// Whether a name may mean another symbol at `user` than at `definition`, which dominates it.
fn may_change_table(ir: &Ir, definition: OpId, user: OpId) -> bool {
    let outer = ir.parent_op(definition);
    let mut between = ir.ancestors(user).take_while(|&op| Some(op) != outer);
    between.any(|op| !ir.is_registered(op) || ir.has_traits(op, Traits::SYMBOL_TABLE))
}

impl Canonicalize for CallIndirectOp {
    fn canonicalize(self, rewriter: &mut Rewriter<'_>) -> bool {
        let Some(constant) = rewriter.defined_by::<ConstantOp>(self.callee(rewriter)) else {
            return false;
        };
        if may_change_table(rewriter, constant.id(), self.id()) {
            return false;
        }
        let name = constant.value(rewriter).into_owned();
        let operands = self.callee_operands(rewriter).to_vec();
        let types = rewriter.types_of(self.results(rewriter));
        let attributes: Vec<_> = rewriter.attributes(self.id()).collect();
        let call = CallOp::new(rewriter, &name, &operands, &types);
        // The name need not be UTF-8.
        let callee = constant.value_attr(rewriter);
        call.set_callee_attr(rewriter, callee);
        for attribute in attributes {
            let name = attribute.name.as_str(rewriter).to_owned();
            if rewriter.attribute(call.id(), &name).is_none() {
                rewriter.set_attribute(call.id(), &name, attribute.value);
            }
        }
        rewriter.replace_with(call);
        true
    }
}

impl VerifySymbols for ConstantOp {
    fn verify_symbols(self, ir: &Ir, symbols: &mut SymbolTables) -> Result<(), Diagnostic> {
        let (op, name) = (self.id(), self.value(ir));
        match lookup(ir, symbols, op, self.value_attr(ir)) {
            None => Err(ir.op_error(op, format!("reference to undefined function '{name}'"))),
            Some(function) if function.function_type(ir) != ir.type_of(self.result(ir)) => {
                Err(ir.op_error(op, "reference to function with mismatched type"))
            }
            Some(_) => Ok(()),
        }
    }
}

impl NameValues for ConstantOp {
    fn name_values(self, ir: &Ir, names: &mut Names) {
        names.set(self.result(ir), "f");
    }
}
