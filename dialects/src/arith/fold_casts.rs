//! Folds casts of constants, and casts that undo the one before.

use ods_ir::hooks::Fold;
use ods_ir::{Float, Folded, Integer, Ir, Value};

use super::constant::{Constant, Number};
use super::fold_floats::is_arithmetic;
use super::fold_integers::{Extend, keeps_promises};
use super::identities::forward;
use super::{BitcastOp, ExtFOp, ExtSIOp, ExtUIOp, TruncFOp, TruncIOp, element};

/// Converts each element of `from`, if that is a constant, to the format of the elements of `to`.
fn convert<A: Number, R: Number>(
    ir: &Ir,
    (from, to): (Value, Value),
    convert: impl Fn(&A, R::Format) -> Option<R>,
) -> Option<Folded> {
    let format = R::format(ir, element(ir, ir.type_of(to)))?;
    Some(
        Constant::of(ir, from)?
            .map(to, |number| convert(number, format))?
            .into(),
    )
}

macro_rules! cast_folds {
    ($($name:ident: $from:ident => $to:ident, $convert:expr;)*) => {$(
        impl Fold for super::$name {
            fn fold(self, ir: &Ir) -> Option<Folded> {
                convert::<$from, $to>(ir, (self.r#in(ir), self.out(ir)), $convert)
            }
        }
    )*};
}

cast_folds! {
    ExtSIOp: Integer => Integer, |value, width| Some(value.sign_extend(width));
    ExtUIOp: Integer => Integer, |value, width| Some(value.zero_extend(width));
    IndexCastOp: Integer => Integer, |value, width| Some(value.sign_extend(width));
    IndexCastUIOp: Integer => Integer, |value, width| Some(value.zero_extend(width));
    ExtFOp: Float => Float, |value, kind| value.convert_exactly(kind);
    SIToFPOp: Integer => Float, |value, kind| is_arithmetic(kind).then(|| Float::from_signed(kind, value));
    UIToFPOp: Integer => Float, |value, kind| is_arithmetic(kind).then(|| Float::from_unsigned(kind, value));
    FPToSIOp: Float => Integer, |value, width| value.to_signed(width);
    FPToUIOp: Float => Integer, |value, width| value.to_unsigned(width);
}

impl Fold for TruncIOp {
    fn fold(self, ir: &Ir) -> Option<Folded> {
        let (from, to) = (self.r#in(ir), self.out(ir));
        let signed = ir
            .defined_by::<ExtSIOp>(from)
            .map(|widened| widened.r#in(ir));
        if let Some(original) = signed.or_else(|| Some(ir.defined_by::<ExtUIOp>(from)?.r#in(ir))) {
            return forward(ir, original, to);
        }
        convert(ir, (from, to), |value: &Integer, width| {
            let low = value.truncate(width);
            let fits = |extend: Extend| extend(&low, value.width()) == *value;
            keeps_promises(ir, self.overflow_flags(ir), fits).then_some(low)
        })
    }
}

impl Fold for TruncFOp {
    fn fold(self, ir: &Ir) -> Option<Folded> {
        let (from, to) = (self.r#in(ir), self.out(ir));
        match ir.defined_by::<ExtFOp>(from) {
            Some(widened) => forward(ir, widened.r#in(ir), to),
            None => {
                convert::<Float, Float>(ir, (from, to), |value, kind| value.convert_exactly(kind))
            }
        }
    }
}

impl Fold for BitcastOp {
    fn fold(self, ir: &Ir) -> Option<Folded> {
        let (from, to) = (self.r#in(ir), self.out(ir));
        forward(ir, from, to)
            .or_else(|| forward(ir, ir.defined_by::<Self>(from)?.r#in(ir), to))
            .or_else(|| Some(Constant::of(ir, from)?.reinterpret(to)?.into()))
    }
}
