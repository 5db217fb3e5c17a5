//! Folds casts of constants, and casts that undo the one before.
//!
//! Invariant: a cast does not fold to a number that only stands in for one that its type lacks.

use ods_ir::hooks::Fold;
use ods_ir::{Float, FloatKind, Folded, Integer, Ir, Value};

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

/// Whether `wide` has every value of `narrow`. More bits are not enough among the smallest formats:
/// `f8E3M4` ends at 15.5, and `f6E3M2FN` at 28.
fn holds_all(wide: FloatKind, narrow: FloatKind) -> bool {
    let is_kept = |value: Float| match value.is_nan() {
        true => value.convert(wide).is_nan(),
        false => value.convert_exactly(wide).is_some(),
    };
    narrow.width() > 8
        || (0..1 << narrow.width()).all(|bits| is_kept(Float::from_bits(narrow, bits)))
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
    SIToFPOp: Integer => Float, |value, kind| rounded(value, kind, Float::from_signed);
    UIToFPOp: Integer => Float, |value, kind| rounded(value, kind, Float::from_unsigned);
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
            Some(widened) => {
                let kind = |value| element(ir, ir.type_of(value)).as_float(ir);
                let original = forward(ir, widened.r#in(ir), to)?;
                holds_all(kind(from)?, kind(to)?).then_some(original)
            }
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
