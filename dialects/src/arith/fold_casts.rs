//! Folds casts of constants.
//!
//! Invariant: a cast does not fold to a number that only stands in for one that its type lacks.

use ods_ir::hooks::Fold;
use ods_ir::{Float, FloatKind, Folded, Integer, Ir, Value};

use super::constant::{Constant, Number};
use super::fold_floats::is_arithmetic;
use super::fold_integers::{Extend, keeps_promises};

use super::{BitcastOp, TruncIOp, element};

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

/// The float nearest to `value`, unless that lies beyond a format that has no infinity.
fn rounded(
    value: &Integer,
    kind: FloatKind,
    convert: fn(FloatKind, &Integer) -> Float,
) -> Option<Float> {
    let result = convert(kind, value);
    // A format with neither an infinity nor a NaN gives its largest number instead.
    let largest = Float::from_f64(kind, f64::INFINITY).to_f64();
    let is_beyond = result.is_nan() || convert(FloatKind::F64, value).to_f64().abs() > largest;
    (is_arithmetic(kind) && !is_beyond).then_some(result)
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
    TruncFOp: Float => Float, |value, kind| value.convert_exactly(kind);
    SIToFPOp: Integer => Float, |value, kind| rounded(value, kind, Float::from_signed);
    UIToFPOp: Integer => Float, |value, kind| rounded(value, kind, Float::from_unsigned);
    FPToSIOp: Float => Integer, |value, width| value.to_signed(width);
    FPToUIOp: Float => Integer, |value, width| value.to_unsigned(width);
}

impl Fold for TruncIOp {
    fn fold(self, ir: &Ir) -> Option<Folded> {
        let (from, to) = (self.r#in(ir), self.out(ir));

        convert(ir, (from, to), |value: &Integer, width| {
            let low = value.truncate(width);
            let fits = |extend: Extend| extend(&low, value.width()) == *value;
            keeps_promises(ir, self.overflow_flags(ir), fits).then_some(low)
        })
    }
}

impl Fold for BitcastOp {
    fn fold(self, ir: &Ir) -> Option<Folded> {
        let (from, to) = (self.r#in(ir), self.out(ir));
        Some(Constant::of(ir, from)?.reinterpret(to)?.into())
    }
}
