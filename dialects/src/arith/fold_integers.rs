//! Folds integer arithmetic.
//!
//! Invariant: a broken `overflow` or `exact` promise makes a result undefined, so it does not fold.

use std::cmp::{max_by, min_by};

use ods_ir::hooks::Fold;
use ods_ir::{Folded, Integer, Ir, Value};

use super::constant::{Constant, binary_folds, bit};
use super::{AddUIExtendedOp, MulSIExtendedOp, MulUIExtendedOp, OverflowAttr, OverflowFlags};

/// Reads an integer as signed or as unsigned, into a width.
pub(super) type Extend = fn(&Integer, u32) -> Integer;

binary_folds! { |op, ir| Integer;
    AddIOp: |a, b| wrapping(ir, op.overflow_flags(ir), a, b, Integer::wrapping_add);
    SubIOp: |a, b| wrapping(ir, op.overflow_flags(ir), a, b, Integer::wrapping_sub);
    MulIOp: |a, b| wrapping(ir, op.overflow_flags(ir), a, b, Integer::wrapping_mul);

    DivSIOp: |a, b| exactly(op.is_exact(ir), a, a.signed_div(b)?, |q| Some(q.wrapping_mul(b)));
    DivUIOp: |a, b| exactly(op.is_exact(ir), a, a.unsigned_div(b)?, |q| Some(q.wrapping_mul(b)));
    CeilDivSIOp: |a, b| signed_quotient(a, b, 1);
    FloorDivSIOp: |a, b| signed_quotient(a, b, -1);
    CeilDivUIOp: |a, b| Some(rounded(a.unsigned_div(b)?, &a.unsigned_rem(b)?, 1));
    RemSIOp: Integer::signed_rem;
    RemUIOp: Integer::unsigned_rem;

    MaxSIOp: |a, b| Some(max_by(a.clone(), b.clone(), Integer::signed_cmp));
    MinSIOp: |a, b| Some(min_by(a.clone(), b.clone(), Integer::signed_cmp));
    MaxUIOp: |a, b| Some(max_by(a.clone(), b.clone(), Integer::unsigned_cmp));
    MinUIOp: |a, b| Some(min_by(a.clone(), b.clone(), Integer::unsigned_cmp));

    AndIOp: |a, b| Some(a.and(b));
    OrIOp: |a, b| Some(a.or(b));
    XOrIOp: |a, b| Some(a.xor(b));

    ShLIOp: |a, b| shift_left(ir, op.overflow_flags(ir), a, b);
    ShRSIOp: |a, b| exactly(op.is_exact(ir), a, a.signed_shift_right(b)?, |q| q.shift_left(b));
    ShRUIOp: |a, b| exactly(op.is_exact(ir), a, a.unsigned_shift_right(b)?, |q| q.shift_left(b));
}

/// Whether nothing wrapped that `overflow` says would not. `fits` tests one way of reading integers.
pub(super) fn keeps_promises(
    ir: &Ir,
    overflow: OverflowAttr,
    fits: impl Fn(Extend) -> bool,
) -> bool {
    let promises = overflow.value(ir);
    (!promises.contains(OverflowFlags::NSW) || fits(Integer::sign_extend))
        && (!promises.contains(OverflowFlags::NUW) || fits(Integer::zero_extend))
}

fn wrapping(
    ir: &Ir,
    overflow: OverflowAttr,
    a: &Integer,
    b: &Integer,
    compute: impl Fn(&Integer, &Integer) -> Integer,
) -> Option<Integer> {
    let (result, wide) = (compute(a, b), 2 * a.width());
    let fits =
        |extend: Extend| compute(&extend(a, wide), &extend(b, wide)) == extend(&result, wide);
    keeps_promises(ir, overflow, fits).then_some(result)
}

fn shift_left(ir: &Ir, overflow: OverflowAttr, a: &Integer, amount: &Integer) -> Option<Integer> {
    let (result, wide) = (a.shift_left(amount)?, 2 * a.width());
    let fits = |extend: Extend| extend(a, wide).shift_left(amount) == Some(extend(&result, wide));
    keeps_promises(ir, overflow, fits).then_some(result)
}

/// `quotient`, unless it is promised to be `exact` and `undo` does not give the dividend back.
fn exactly(
    exact: bool,
    dividend: &Integer,
    quotient: Integer,
    undo: impl Fn(&Integer) -> Option<Integer>,
) -> Option<Integer> {
    (!exact || undo(&quotient).as_ref() == Some(dividend)).then_some(quotient)
}

/// `quotient`, moved by `step` if there was a remainder.
fn rounded(quotient: Integer, remainder: &Integer, step: i64) -> Integer {
    let step = if remainder.is_zero() { 0 } else { step };
    quotient.wrapping_add(&Integer::from_i64(quotient.width(), step))
}

/// Rounds up if `direction` is 1, and down if it is -1.
fn signed_quotient(a: &Integer, b: &Integer, direction: i64) -> Option<Integer> {
    let sign = if a.is_negative() == b.is_negative() {
        1
    } else {
        -1
    };
    // Division rounds toward zero, which is already right on the other side of it.
    let step = if sign == direction { direction } else { 0 };
    Some(rounded(a.signed_div(b)?, &a.signed_rem(b)?, step))
}

/// Folds an op with two results, given what `compute` makes of constants.
fn fold_extended(
    ir: &Ir,
    [lhs, rhs, first, second]: [Value; 4],
    compute: impl Fn(&Integer, &Integer) -> [Integer; 2],
) -> Option<Folded> {
    let (right, left) = (Constant::of(ir, rhs)?, Constant::of(ir, lhs)?);
    let part =
        |result, index: usize| left.zip(&right, result, |a, b| Some(compute(a, b)[index].clone()));
    Some([part(first, 0)?, part(second, 1)?].into_iter().collect())
}

/// The low and the high half of the product.
fn full_product(a: &Integer, b: &Integer, extend: Extend) -> [Integer; 2] {
    let (width, wide) = (a.width(), 2 * a.width());
    let product = extend(a, wide).wrapping_mul(&extend(b, wide));
    // Only `i0` has no high half to shift down.
    let high = product.unsigned_shift_right(&Integer::from_u64(wide, width.into()));
    [
        product.truncate(width),
        high.unwrap_or(product).truncate(width),
    ]
}

impl Fold for AddUIExtendedOp {
    fn fold(self, ir: &Ir) -> Option<Folded> {
        let values = [self.lhs(ir), self.rhs(ir), self.sum(ir), self.overflow(ir)];
        fold_extended(ir, values, |a, b| {
            let sum = a.wrapping_add(b);
            let carry = bit(sum.unsigned_cmp(a).is_lt());
            [sum, carry]
        })
    }
}

impl Fold for MulSIExtendedOp {
    fn fold(self, ir: &Ir) -> Option<Folded> {
        let values = [self.lhs(ir), self.rhs(ir), self.low(ir), self.high(ir)];
        fold_extended(ir, values, |a, b| full_product(a, b, Integer::sign_extend))
    }
}

impl Fold for MulUIExtendedOp {
    fn fold(self, ir: &Ir) -> Option<Folded> {
        let values = [self.lhs(ir), self.rhs(ir), self.low(ir), self.high(ir)];
        fold_extended(ir, values, |a, b| full_product(a, b, Integer::zero_extend))
    }
}
