//! The rules of `arith` that compare the widths and shapes of types.

use ods_ir::hooks::{Predicate, Verify, VerifyTrait};
use ods_ir::{AttributeKind, DYNAMIC, Diagnostic, Ir, OpId, Signedness, Type, TypeKind, Value};

use super::{
    Chooses, ConstantOp, CrossesIndex, KeepsWidth, Narrows, SameDimensions, SelectOp, Widens,
    element,
};

impl Verify for ConstantOp {
    fn verify(self, ir: &Ir) -> Result<(), Diagnostic> {
        let (value, ty) = (self.value(ir), ir.type_of(self.result(ir)));
        let signed = ty
            .as_integer(ir)
            .is_some_and(|(_, signedness)| signedness != Signedness::Signless);
        let scalable =
            matches!(ty.kind(ir), TypeKind::Vector { scalable, .. } if scalable.contains(&true));
        let problem = match value.kind(ir) {
            _ if signed => "integer return type must be signless",
            AttributeKind::Integer { .. } | AttributeKind::Float(_) => return Ok(()),
            AttributeKind::DenseElements(dense) if dense.is_splat() => return Ok(()),
            AttributeKind::DenseElements(_)
            | AttributeKind::SparseElements { .. }
            | AttributeKind::DenseResource { .. } => match scalable {
                // The misspelling is MLIR's, and tests of the message expect it.
                true => {
                    "intializing scalable vectors with elements attribute is not supported unless \
                     it's a vector splat"
                }
                false => return Ok(()),
            },
            _ => "value must be an integer, float, or elements attribute",
        };
        Err(ir.op_error(self.id(), problem))
    }
}

impl Predicate for Chooses {
    fn holds(self, ir: &Ir, _: OpId) -> Result<bool, Diagnostic> {
        let (condition, result) = (ir.type_of(self.condition), ir.type_of(self.result));
        Ok(
            condition == Type::I1
                || result.is_shaped(ir) && condition.shape(ir) == result.shape(ir),
        )
    }
}

impl Verify for SelectOp {
    fn verify(self, ir: &Ir) -> Result<(), Diagnostic> {
        let condition = ir.type_of(self.condition(ir));
        let wanted = ir.type_of(self.result(ir)).with_element_type(ir, Type::I1);
        if condition == Type::I1 || condition == wanted {
            return Ok(());
        }
        let (wanted, condition) = (wanted.display(ir), condition.display(ir));
        let message = format!(
            "expected condition type to have the same shape as the result type, expected '{wanted}', \
             but got '{condition}'"
        );
        Err(ir.op_error(self.id(), message))
    }
}

impl Predicate for SameDimensions {
    fn holds(self, ir: &Ir, _: OpId) -> Result<bool, Diagnostic> {
        let dimensions = |value: Value| {
            let ty = ir.type_of(value);
            if ty.is_tensor(ir) {
                ty.shape(ir)
            } else {
                Some(&[][..])
            }
        };
        Ok(dimensions(self.from).is_some_and(|from| Some(from) == dimensions(self.to)))
    }
}

/// Whether both types are scalars, or both are shaped and may have the same shape at run time.
fn shapes_agree(ir: &Ir, a: Type, b: Type) -> bool {
    match (a.shape(ir), b.shape(ir)) {
        (Some(a), Some(b)) => {
            a.len() == b.len()
                && a.iter()
                    .zip(b)
                    .all(|(&a, &b)| a == b || a == DYNAMIC || b == DYNAMIC)
        }
        _ => a.is_shaped(ir) == b.is_shaped(ir),
    }
}

/// Checks that `allowed` takes the elements of a cast's first operand to those of its result.
fn verify_cast(ir: &Ir, op: OpId, allowed: impl Fn(Type, Type) -> bool) -> Result<(), Diagnostic> {
    let (operands @ [from, ..], [to]) = (ir.operands(op), ir.results(op)) else {
        return Err(ir.op_error(op, "expected an operand and one result for cast operation"));
    };
    let (from, to) = (ir.type_of(*from), ir.type_of(*to));
    if shapes_agree(ir, from, to) && allowed(element(ir, from), element(ir, to)) {
        return Ok(());
    }
    let quoted = operands
        .iter()
        .map(|&value| format!("'{}'", ir.type_of(value).display(ir)));
    let (from, to) = (quoted.collect::<Vec<_>>().join(", "), to.display(ir));
    let plural = if operands.len() == 1 { "" } else { "s" };
    Err(ir.op_error(
        op,
        format!("operand type{plural} {from} and result type '{to}' are cast incompatible"),
    ))
}

impl VerifyTrait for Widens {
    fn verify(self, ir: &Ir, op: OpId) -> Result<(), Diagnostic> {
        verify_cast(ir, op, |from, to| from.bit_width(ir) < to.bit_width(ir))
    }
}

impl VerifyTrait for Narrows {
    fn verify(self, ir: &Ir, op: OpId) -> Result<(), Diagnostic> {
        verify_cast(ir, op, |from, to| from.bit_width(ir) > to.bit_width(ir))
    }
}

impl VerifyTrait for KeepsWidth {
    fn verify(self, ir: &Ir, op: OpId) -> Result<(), Diagnostic> {
        verify_cast(ir, op, |from, to| from.bit_width(ir) == to.bit_width(ir))
    }
}

impl VerifyTrait for CrossesIndex {
    fn verify(self, ir: &Ir, op: OpId) -> Result<(), Diagnostic> {
        verify_cast(ir, op, |from, to| {
            (from == Type::INDEX) != (to == Type::INDEX)
        })
    }
}
