//! Results that are known without running an op.

use ods_ir::hooks::Fold;
use ods_ir::{Attribute, Folded, Ir, Value};

use crate::{AddOp, ElementsAttr, PowerOp};

/// The elements of `tensor`, if it is a constant.
pub fn constant(ir: &Ir, tensor: Value) -> Option<ElementsAttr> {
    ElementsAttr::cast(ir, ir.constant(tensor)?)
}

impl Fold for AddOp {
    fn fold(self, ir: &Ir) -> Option<Folded> {
        // `Commutative` has moved a lone constant to the right.
        let rhs = constant(ir, self.rhs(ir))?;
        if rhs.values(ir).iter().all(|&value| value == 0) {
            return Some(self.lhs(ir).into());
        }
        let lhs = constant(ir, self.lhs(ir))?;
        let pairs = std::iter::zip(lhs.values(ir), rhs.values(ir));
        let sums: Vec<i32> = pairs.map(|(a, b)| a.wrapping_add(b)).collect();
        let sum = ElementsAttr::new(ir, lhs.ty(ir), &sums).ok()?;
        Some(Attribute::from(sum).into())
    }
}

impl Fold for PowerOp {
    fn fold(self, ir: &Ir) -> Option<Folded> {
        let exponent = ir.constant(self.exponent(ir))?.as_i64(ir)?;
        (exponent == 1).then(|| self.base(ir).into())
    }
}
