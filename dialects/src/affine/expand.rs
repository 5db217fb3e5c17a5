//! Builds the `arith` ops that compute an affine expression.

use ods_ir::{AffineExpr, AffineOperator, Attribute, Builder, Type, Value};

use super::evaluate::{Part, evaluate};
use crate::arith;
use crate::support::postfix;

pub(super) fn index(b: &mut Builder<'_>, value: i64) -> Value {
    let value = Attribute::integer(b, Type::INDEX, value);
    arith::ConstantOp::new(b, value).result(b)
}

pub(super) fn build_binary(
    b: &mut Builder<'_>,
    operator: AffineOperator,
    lhs: Value,
    rhs: Value,
) -> Option<Value> {
    Some(match operator {
        AffineOperator::Add => arith::AddIOp::new(b, lhs, rhs).result(b),
        AffineOperator::Mul => arith::MulIOp::new(b, lhs, rhs).result(b),
        AffineOperator::FloorDiv => arith::FloorDivSIOp::new(b, lhs, rhs).result(b),
        AffineOperator::CeilDiv => arith::CeilDivSIOp::new(b, lhs, rhs).result(b),
        AffineOperator::Mod => {
            let (rest, zero) = (arith::RemSIOp::new(b, lhs, rhs).result(b), index(b, 0));
            let is_negative =
                arith::CmpIOp::new(b, arith::CmpIPredicate::Slt, rest, zero).result(b);
            let raised = arith::AddIOp::new(b, rest, rhs).result(b);
            arith::SelectOp::new(b, is_negative, raised, rest).result(b)
        }
        _ => return None,
    })
}

/// Builds the ops that compute each expression, whose first inputs are so many dimensions.
pub(super) fn build(
    b: &mut Builder<'_>,
    exprs: &[AffineExpr],
    dimensions: u32,
    operands: &[Value],
) -> Option<Vec<Value>> {
    let result = |&expr: &AffineExpr| {
        evaluate(postfix(b, expr), dimensions, operands, |part| match part {
            Part::Constant(value) => Some(index(b, value)),
            Part::Input(value) => Some(value),
            Part::Binary(operator, lhs, rhs) => build_binary(b, operator, lhs, rhs),
        })
    };
    exprs.iter().map(result).collect()
}
