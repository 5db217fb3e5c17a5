//! Folds float arithmetic, rounding to nearest.
//!
//! Invariant: nothing folds to a result that its format cannot hold, or that breaks an `nnan` or
//! `ninf` promise.

use std::cmp::Ordering;

use ods_ir::hooks::Fold;
use ods_ir::{Float, FloatKind, Folded, Ir};

use super::constant::{Constant, binary_folds};
use super::{FastMathAttr, FastMathFlags, NegFOp};

binary_folds! { |op, ir| Float;
    AddFOp: |&a, &b| defined(ir, op.fastmath(ir), [a, b], a + b);
    SubFOp: |&a, &b| defined(ir, op.fastmath(ir), [a, b], a - b);
    MulFOp: |&a, &b| defined(ir, op.fastmath(ir), [a, b], product(ir, op.fastmath(ir), a, b)?);
    DivFOp: |&a, &b| defined(ir, op.fastmath(ir), [a, b], divided(b, a / b)?);
    RemFOp: |&a, &b| defined(ir, op.fastmath(ir), [a, b], divided(b, a % b)?);

    MaximumFOp:
        |&a, &b| defined(ir, op.fastmath(ir), [a, b], extreme(a, b, Ordering::Greater));
    MinimumFOp:
        |&a, &b| defined(ir, op.fastmath(ir), [a, b], extreme(a, b, Ordering::Less));
    MaxNumFOp:
        |&a, &b| defined(ir, op.fastmath(ir), [a, b], extreme_number(a, b, Ordering::Greater));
    MinNumFOp:
        |&a, &b| defined(ir, op.fastmath(ir), [a, b], extreme_number(a, b, Ordering::Less));
}

/// Whether the format has a sign and a zero. The one that has neither only holds scales.
pub(super) fn is_arithmetic(kind: FloatKind) -> bool {
    kind != FloatKind::F8E8M0FNU
}

/// Whether `value` is none of what `fastmath` promises that there will not be.
pub(super) fn keeps_promises(ir: &Ir, fastmath: FastMathAttr, value: Float) -> bool {
    let promises = fastmath.value(ir);
    !(promises.contains(FastMathFlags::NNAN) && value.is_nan()
        || promises.contains(FastMathFlags::NINF) && value.is_infinite())
}

fn defined<const N: usize>(
    ir: &Ir,
    fastmath: FastMathAttr,
    operands: [Float; N],
    result: Float,
) -> Option<Float> {
    let kept = operands
        .into_iter()
        .chain([result])
        .all(|value| keeps_promises(ir, fastmath, value));
    (kept && is_arithmetic(result.kind())).then_some(result)
}

/// Whether a product with zero may be that zero: there is no NaN, and no sign of a zero.
pub(super) fn zero_absorbs(ir: &Ir, fastmath: FastMathAttr) -> bool {
    fastmath
        .value(ir)
        .contains(FastMathFlags::NNAN | FastMathFlags::NSZ)
}

/// Where a zero absorbs, a rule gives that zero, whatever the sign of the product would be.
fn product(ir: &Ir, fastmath: FastMathAttr, a: Float, b: Float) -> Option<Float> {
    (!((a.is_zero() || b.is_zero()) && zero_absorbs(ir, fastmath))).then(|| a * b)
}

/// A division by zero has no result in a format with only finite numbers.
fn divided(divisor: Float, result: Float) -> Option<Float> {
    (!divisor.is_zero() || result.is_nan() || result.is_infinite()).then_some(result)
}

/// The one that lies further toward `side`, or a NaN if either is one.
fn extreme(a: Float, b: Float, side: Ordering) -> Float {
    let by_sign = b.is_negative().cmp(&a.is_negative());
    match a.compare(b) {
        Some(order) if order.then(by_sign) == side => a,
        Some(_) => b,
        None => a + b,
    }
}

/// The same, but a NaN gives way to a number.
fn extreme_number(a: Float, b: Float, side: Ordering) -> Float {
    match (a.is_nan(), b.is_nan()) {
        (true, _) => b,
        (_, true) => a,
        _ => extreme(a, b, side),
    }
}

impl Fold for NegFOp {
    fn fold(self, ir: &Ir) -> Option<Folded> {
        let (operand, result) = (self.operand(ir), self.result(ir));

        let negate = |&a: &Float| defined(ir, self.fastmath(ir), [a], a.negate());
        Some(Constant::of(ir, operand)?.map(result, negate)?.into())
    }
}
