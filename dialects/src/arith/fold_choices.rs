//! Folds comparisons and `select`.

use std::cmp::Ordering;

use ods_ir::hooks::Fold;
use ods_ir::{Float, Folded, Integer, Ir};

use super::constant::{Constant, bit, build, filled};
use super::fold_floats::keeps_promises;

use super::{CmpFOp, CmpFPredicate, CmpIOp, CmpIPredicate, SelectOp};

impl CmpIPredicate {
    fn holds(self, signed: Ordering, unsigned: Ordering) -> bool {
        match self {
            Self::Eq => signed.is_eq(),
            Self::Ne => signed.is_ne(),
            Self::Slt => signed.is_lt(),
            Self::Sle => signed.is_le(),
            Self::Sgt => signed.is_gt(),
            Self::Sge => signed.is_ge(),
            Self::Ult => unsigned.is_lt(),
            Self::Ule => unsigned.is_le(),
            Self::Ugt => unsigned.is_gt(),
            Self::Uge => unsigned.is_ge(),
        }
    }
}

impl Fold for CmpIOp {
    fn fold(self, ir: &Ir) -> Option<Folded> {
        let (predicate, lhs, rhs, result) = (
            self.predicate(ir),
            self.lhs(ir),
            self.rhs(ir),
            self.result(ir),
        );

        let compare = |a: &Integer, b: &Integer| {
            Some(bit(predicate.holds(a.signed_cmp(b), a.unsigned_cmp(b))))
        };
        Some(
            Constant::of(ir, lhs)?
                .zip(&Constant::of(ir, rhs)?, result, compare)?
                .into(),
        )
    }
}

impl CmpFPredicate {
    /// `order` is `None` if an operand is a NaN.
    pub(super) fn holds(self, order: Option<Ordering>) -> bool {
        match self {
            Self::False => false,
            Self::Oeq => order.is_some_and(Ordering::is_eq),
            Self::Ogt => order.is_some_and(Ordering::is_gt),
            Self::Oge => order.is_some_and(Ordering::is_ge),
            Self::Olt => order.is_some_and(Ordering::is_lt),
            Self::Ole => order.is_some_and(Ordering::is_le),
            Self::One => order.is_some_and(Ordering::is_ne),
            Self::Ord => order.is_some(),
            Self::Ueq => order.is_none_or(Ordering::is_eq),
            Self::Ugt => order.is_none_or(Ordering::is_gt),
            Self::Uge => order.is_none_or(Ordering::is_ge),
            Self::Ult => order.is_none_or(Ordering::is_lt),
            Self::Ule => order.is_none_or(Ordering::is_le),
            Self::Une => order.is_none_or(Ordering::is_ne),
            Self::Uno => order.is_none(),
            Self::True => true,
        }
    }
}

impl Fold for CmpFOp {
    fn fold(self, ir: &Ir) -> Option<Folded> {
        let (lhs, rhs) = match [self.lhs(ir), self.rhs(ir)].map(|operand| Constant::of(ir, operand))
        {
            [Some(lhs), Some(rhs)] => (lhs, rhs),
            // A NaN decides the answer alone.
            [only, None] | [None, only] => {
                only?.uniform().filter(|&value: &Float| {
                    value.is_nan() && keeps_promises(ir, self.fastmath(ir), value)
                })?;
                return Some(
                    filled(ir, self.result(ir), self.predicate(ir).holds(None).into())?.into(),
                );
            }
        };
        let compare = |&a: &Float, &b: &Float| {
            let defined = [a, b]
                .into_iter()
                .all(|value| keeps_promises(ir, self.fastmath(ir), value));
            defined.then(|| bit(self.predicate(ir).holds(a.compare(b))))
        };
        Some(lhs.zip(&rhs, self.result(ir), compare)?.into())
    }
}

impl Fold for SelectOp {
    fn fold(self, ir: &Ir) -> Option<Folded> {
        let (yes, no, result) = (self.true_value(ir), self.false_value(ir), self.result(ir));
        let condition = Constant::of(ir, self.condition(ir))?;
        if let Some(all) = condition.uniform::<Integer>() {
            return Some(if all.is_one() { yes } else { no }.into());
        }
        let (yes, no) = (Constant::of(ir, yes)?, Constant::of(ir, no)?);
        let picked = build(ir, result, &[&condition, &yes, &no], |index, bytes| {
            let side = if condition.at::<Integer>(index)?.is_one() {
                &yes
            } else {
                &no
            };
            bytes.extend_from_slice(side.bytes_at(index));
            Some(())
        });
        Some(picked?.into())
    }
}
