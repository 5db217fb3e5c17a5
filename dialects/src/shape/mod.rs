//! The part of the `shape` dialect that `tfr` uses. MLIR's other `shape` ops are not defined.
//!
//! The hooks here check that a result can hold the error that an operand may be.

mod constants;

use ods_ir::hooks::{Fold, Verify};
use ods_ir::{DYNAMIC, Diagnostic, Folded, Ir, OpId, Type, Value};

/// The `shape` dialect.
#[derive(ods_ir::Dialect)]
#[ods(spec = "src/shape/shape.ods", local_hooks)]
pub struct Shape;

/// Checks that `result` is of the type called `wanted` if an operand of `op` can be an error.
fn verify_propagates(ir: &Ir, op: OpId, result: Value, wanted: &str) -> Result<(), Diagnostic> {
    let fallible = |value: Value| ir.type_of(value).dialect(ir) == "shape";
    if ir.operands(op).iter().copied().any(fallible) && !fallible(result) {
        let message = format!(
            "if at least one of the operands can hold error values then the result must be of type \
             `{wanted}` to propagate them"
        );
        return Err(ir.op_error(op, message));
    }
    Ok(())
}

impl Verify for ShapeOfOp {
    fn verify(self, ir: &Ir) -> Result<(), Diagnostic> {
        verify_propagates(ir, self.id(), self.result(ir), "shape")?;
        let result = ir.type_of(self.result(ir));
        let rank = ir
            .type_of(self.arg(ir))
            .shape(ir)
            .map(|shape| shape.len() as i64);
        if let (Some(rank), Some(&[length])) = (rank, result.shape(ir))
            && ![rank, DYNAMIC].contains(&length)
        {
            let (inferred, result) = (
                Type::tensor(ir, &[rank], Type::INDEX).display(ir),
                result.display(ir),
            );
            let message = format!(
                "inferred type(s) '{inferred}' are incompatible with return type(s) of operation '{result}'"
            );
            return Err(ir.op_error(self.id(), message));
        }
        Ok(())
    }
}

impl Verify for GetExtentOp {
    fn verify(self, ir: &Ir) -> Result<(), Diagnostic> {
        verify_propagates(ir, self.id(), self.extent(ir), "size")
    }
}

/// A conversion to the type that a value already has gives that value.
fn fold_conversion(ir: &Ir, from: Value, to: Value) -> Option<Folded> {
    (ir.type_of(from) == ir.type_of(to)).then(|| from.into())
}

impl Fold for ToExtentTensorOp {
    fn fold(self, ir: &Ir) -> Option<Folded> {
        fold_conversion(ir, self.input(ir), self.result(ir))
    }
}

impl Fold for SizeToIndexOp {
    fn fold(self, ir: &Ir) -> Option<Folded> {
        let extent = || ir.defined_by::<GetExtentOp>(self.arg(ir))?.known_extent(ir);
        extent()
            .map(Folded::from)
            .or_else(|| fold_conversion(ir, self.arg(ir), self.result(ir)))
    }
}
