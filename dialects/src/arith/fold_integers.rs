//! Folds integer arithmetic.
//!
//! Invariant: a broken `overflow` or `exact` promise makes a result undefined, so it does not fold.

use std::cmp::{max_by, min_by};

use ods_ir::hooks::Fold;
use ods_ir::{FoldResult, Folded, Integer, Ir, Value};

use super::constant::{Constant, bit, filled};
use super::identities::Identity::{Absorbing, Cancelling, Idempotent, Neutral, Zeroing};
use super::identities::binary_folds;
use super::{AddUIExtendedOp, MulSIExtendedOp, MulUIExtendedOp, OverflowAttr, OverflowFlags};

type Test = fn(&Integer) -> bool;
/// Reads an integer as signed or as unsigned, into a width.
pub(super) type Extend = fn(&Integer, u32) -> Integer;

const ZERO: Test = Integer::is_zero;
const ONE: Test = Integer::is_one;
const ALL_ONES: Test = Integer::is_all_ones;
const LEAST: Test = |value| *value == Integer::signed_min(value.width());
const GREATEST: Test = |value| *value == Integer::signed_max(value.width());

binary_folds! { |op, ir| Integer;
    AddIOp: [Neutral(ZERO)] |a, b| wrapping(ir, op.overflow_flags(ir), a, b, Integer::wrapping_add);
    SubIOp: [Neutral(ZERO), Cancelling] |a, b| wrapping(ir, op.overflow_flags(ir), a, b, Integer::wrapping_sub);
    MulIOp: [Neutral(ONE), Absorbing(ZERO)] |a, b| wrapping(ir, op.overflow_flags(ir), a, b, Integer::wrapping_mul);

    DivSIOp: [Neutral(ONE)] |a, b| exactly(op.is_exact(ir), a, a.signed_div(b)?, |q| Some(q.wrapping_mul(b)));
    DivUIOp: [Neutral(ONE)] |a, b| exactly(op.is_exact(ir), a, a.unsigned_div(b)?, |q| Some(q.wrapping_mul(b)));
    CeilDivSIOp: [Neutral(ONE)] |a, b| signed_quotient(a, b, 1);
    FloorDivSIOp: [Neutral(ONE)] |a, b| signed_quotient(a, b, -1);
    CeilDivUIOp: [Neutral(ONE)] |a, b| Some(rounded(a.unsigned_div(b)?, &a.unsigned_rem(b)?, 1));
    RemSIOp: [Zeroing(ONE)] Integer::signed_rem;
    RemUIOp: [Zeroing(ONE)] Integer::unsigned_rem;

    MaxSIOp: [Idempotent, Neutral(LEAST), Absorbing(GREATEST)] |a, b| Some(max_by(a.clone(), b.clone(), Integer::signed_cmp));
    MinSIOp: [Idempotent, Neutral(GREATEST), Absorbing(LEAST)] |a, b| Some(min_by(a.clone(), b.clone(), Integer::signed_cmp));
    MaxUIOp: [Idempotent, Neutral(ZERO), Absorbing(ALL_ONES)] |a, b| Some(max_by(a.clone(), b.clone(), Integer::unsigned_cmp));
    MinUIOp: [Idempotent, Neutral(ALL_ONES), Absorbing(ZERO)] |a, b| Some(min_by(a.clone(), b.clone(), Integer::unsigned_cmp));

    AndIOp: [Idempotent, Neutral(ALL_ONES), Absorbing(ZERO)] |a, b| Some(a.and(b));
    OrIOp: [Idempotent, Neutral(ZERO), Absorbing(ALL_ONES)] |a, b| Some(a.or(b));
    XOrIOp: [Neutral(ZERO), Cancelling] |a, b| Some(a.xor(b));

    ShLIOp: [Neutral(ZERO)] |a, b| shift_left(ir, op.overflow_flags(ir), a, b);
    ShRSIOp: [Neutral(ZERO)] |a, b| exactly(op.is_exact(ir), a, a.signed_shift_right(b)?, |q| q.shift_left(b));
    ShRUIOp: [Neutral(ZERO)] |a, b| exactly(op.is_exact(ir), a, a.unsigned_shift_right(b)?, |q| q.shift_left(b));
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

/// Folds an op with two results, given what `compute` makes of constants, and the right operand
/// that leaves the left as it is with nothing in the second result.
fn fold_extended(
    ir: &Ir,
    [lhs, rhs, first, second]: [Value; 4],
    neutral: Test,
    compute: impl Fn(&Integer, &Integer) -> [Integer; 2],
) -> Option<Folded> {
    let right = Constant::of(ir, rhs)?;
    let results: [FoldResult; 2] = match Constant::of(ir, lhs) {
        Some(left) => {
            let part = |result, index: usize| {
                left.zip(&right, result, |a, b| Some(compute(a, b)[index].clone()))
            };
            [part(first, 0)?.into(), part(second, 1)?.into()]
        }
        None if neutral(&right.uniform()?) => [lhs.into(), filled(ir, second, 0)?.into()],
        None => return None,
    };
    Some(results.into_iter().collect())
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

/// A product with zero is zero in both halves.
fn fold_zero_product(ir: &Ir, rhs: Value) -> Option<Folded> {
    let is_zero = ZERO(&Constant::of(ir, rhs)?.uniform()?);
    is_zero.then(|| [rhs, rhs].into_iter().map(FoldResult::from).collect())
}

impl Fold for AddUIExtendedOp {
    fn fold(self, ir: &Ir) -> Option<Folded> {
        let values = [self.lhs(ir), self.rhs(ir), self.sum(ir), self.overflow(ir)];
        fold_extended(ir, values, ZERO, |a, b| {
            let sum = a.wrapping_add(b);
            let carry = bit(sum.unsigned_cmp(a).is_lt());
            [sum, carry]
        })
    }
}

impl Fold for MulSIExtendedOp {
    fn fold(self, ir: &Ir) -> Option<Folded> {
        let values = [self.lhs(ir), self.rhs(ir), self.low(ir), self.high(ir)];
        // Nothing is neutral: a product with one has the sign in its high half.
        fold_zero_product(ir, self.rhs(ir)).or_else(|| {
            fold_extended(
                ir,
                values,
                |_| false,
                |a, b| full_product(a, b, Integer::sign_extend),
            )
        })
    }
}

impl Fold for MulUIExtendedOp {
    fn fold(self, ir: &Ir) -> Option<Folded> {
        let values = [self.lhs(ir), self.rhs(ir), self.low(ir), self.high(ir)];
        fold_zero_product(ir, self.rhs(ir)).or_else(|| {
            fold_extended(ir, values, ONE, |a, b| {
                full_product(a, b, Integer::zero_extend)
            })
        })
    }
}
