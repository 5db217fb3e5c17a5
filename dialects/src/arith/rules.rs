//! The Rust that the rules of `arith.ods` call.
//!
//! Invariant: each answer is exact, so a rule never changes a defined result.

use std::cmp::Ordering;

use ods_ir::hooks::{Function, Rewrite};
use ods_ir::rewrite::Rewriter;
use ods_ir::{Float, FloatKind, Integer, Ir, Value};

use super::constant::{Constant, filled};
use super::fold_floats::{is_arithmetic, zero_absorbs};
use super::{
    CmpFOp, CmpIOp, CmpIPredicate, CompareAsInteger, ConvertsExactly, FastMathAttr, HoldsAll,
    SIToFPOp, ZeroAbsorbs, element,
};

impl Function<bool> for ZeroAbsorbs {
    fn call(self, ir: &Ir) -> Option<bool> {
        Some(zero_absorbs(ir, FastMathAttr::cast(ir, self.flags)?))
    }
}

impl Function<bool> for HoldsAll {
    /// More bits are not enough among the smallest formats: `f8E3M4` ends at 15.5, and `f6E3M2FN` at 28.
    fn call(self, ir: &Ir) -> Option<bool> {
        let (wide, narrow) = (
            element(ir, self.wide).as_float(ir)?,
            element(ir, self.narrow).as_float(ir)?,
        );
        let is_kept = |value: Float| match value.is_nan() {
            true => value.convert(wide).is_nan(),
            false => value.convert_exactly(wide).is_some(),
        };
        Some(
            narrow.width() > 8
                || (0..1 << narrow.width()).all(|bits| is_kept(Float::from_bits(narrow, bits))),
        )
    }
}

impl Function<bool> for ConvertsExactly {
    /// No integer of a width needs more digits, or is further from zero, than the one with all bits set.
    fn call(self, ir: &Ir) -> Option<bool> {
        let (width, kind) = (
            element(ir, self.from).bit_width(ir)?,
            element(ir, self.to).as_float(ir)?,
        );
        let ones = Integer::from_i64(width, -1);
        Some(
            (1..=64).contains(&width)
                && is_arithmetic(kind)
                && Float::from_unsigned(kind, &ones).to_unsigned(width) == Some(ones),
        )
    }
}

/// How an integer compares with a bound.
enum Comparison {
    Always(bool),
    With(CmpIPredicate, i128),
}

impl CompareAsInteger {
    fn comparison(&self, ir: &Ir) -> Option<Comparison> {
        use CmpIPredicate::{Eq, Ne, Sge, Sgt, Sle, Slt, Uge, Ugt, Ule, Ult};
        let op: CmpFOp = ir.cast(self.op)?;
        let bound: Float = Constant::of(ir, op.rhs(ir))?.uniform()?;
        let bound = bound
            .convert_exactly(FloatKind::F64)
            .filter(|bound| !bound.is_nan())?
            .to_f64();
        let (width, is_signed) = (
            element(ir, ir.type_of(self.x)).bit_width(ir)?,
            ir.defined_by::<SIToFPOp>(self.float).is_some(),
        );
        let least = if is_signed {
            -(1i128 << (width - 1))
        } else {
            0
        };
        let [below, at, above] = [Ordering::Less, Ordering::Equal, Ordering::Greater]
            .map(|order| op.predicate(ir).holds(Some(order)));
        // Nothing equals a fraction, and its floor is below it.
        let (floor, at) = (
            bound.floor() as i128,
            if bound.fract() == 0.0 { at } else { below },
        );
        let pick =
            |signed, unsigned| Comparison::With(if is_signed { signed } else { unsigned }, floor);
        Some(match (below, at, above) {
            _ if floor < least => Comparison::Always(above),
            _ if floor >= least + (1 << width) => Comparison::Always(below),
            (true, true, true) | (false, false, false) => Comparison::Always(at),
            (true, false, false) => pick(Slt, Ult),
            (true, true, false) => pick(Sle, Ule),
            (false, false, true) => pick(Sgt, Ugt),
            (false, true, true) => pick(Sge, Uge),
            (false, true, false) => pick(Eq, Eq),
            (true, false, true) => pick(Ne, Ne),
        })
    }

    fn replacement(&self, rewriter: &mut Rewriter<'_>) -> Option<Value> {
        let (like, number, predicate) = match self.comparison(rewriter)? {
            Comparison::Always(holds) => (rewriter.results(self.op)[0], holds.into(), None),
            Comparison::With(predicate, bound) => (self.x, bound as i64, Some(predicate)),
        };
        let (value, ty) = (filled(rewriter, like, number)?, rewriter.type_of(like));
        let constant = rewriter.create_constant(value, ty)?;
        Some(predicate.map_or(constant, |predicate| {
            CmpIOp::new(rewriter, predicate, self.x, constant).result(rewriter)
        }))
    }
}

impl Rewrite for CompareAsInteger {
    fn rewrite(self, rewriter: &mut Rewriter<'_>) -> bool {
        self.replacement(rewriter)
            .map(|value| rewriter.replace_with_value(value))
            .is_some()
    }
}
