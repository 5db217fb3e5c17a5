//! Computes what follows `const`, as a type does: integers wrap, and floats round.
//!
//! Invariant: a number from elsewhere is used only if the type holds it.

use ods_program::{Number, NumberOperator};

use super::{Answer, Asker};
use crate::engine::element_or_self;
use crate::{Attribute, AttributeKind, Context, DenseElements, Float, Integer, Signedness, Type};

enum Scalar {
    Integer(Integer),
    Float(Float),
}

/// The attribute itself, or the one element that a dense one has throughout.
pub(crate) fn element(ctx: &Context, constant: Attribute) -> Option<Attribute> {
    match constant.as_dense_elements(ctx) {
        Some(dense) => dense
            .get(ctx, 0)
            .filter(|_| dense.is_splat() || dense.len() == 1),
        None => Some(constant),
    }
}

/// A constant of type `ty` that has `element` throughout.
pub(crate) fn splat(ctx: &Context, ty: Type, element: Attribute) -> Option<Attribute> {
    match ty.is_shaped(ctx) {
        true => Some(Attribute::dense(
            ctx,
            DenseElements::new(ctx, ty, &[element])?,
        )),
        false => Some(element),
    }
}

fn scalar(ctx: &Context, attribute: Attribute) -> Option<Scalar> {
    match attribute.kind(ctx) {
        AttributeKind::Integer { value, .. } => Some(Scalar::Integer(value.clone())),
        AttributeKind::Float(value) => Some(Scalar::Float(*value)),
        _ => None,
    }
}

fn from_integer(ctx: &Context, ty: Type, value: i128) -> Option<Scalar> {
    if let Some(kind) = ty.as_float(ctx) {
        let float = Float::from_f64(kind, value as f64);
        return (float.to_f64() == value as f64 && value as f64 as i128 == value)
            .then_some(Scalar::Float(float));
    }
    let (width, signedness) = ty.integer_storage(ctx)?;
    let fits = |bits: u32| {
        value
            .checked_shr(bits)
            .is_none_or(|rest| rest == 0 || rest == -1)
    };
    let is_signed = width > 0 && fits(width - 1);
    let is_unsigned = value >= 0 && fits(width);
    let is_held = match signedness {
        Signedness::Signless => is_signed || is_unsigned,
        Signedness::Signed => is_signed || value == 0,
        Signedness::Unsigned => is_unsigned,
    };
    is_held.then(|| {
        Scalar::Integer(i64::try_from(value).map_or_else(
            |_| Integer::from_big(width, value.into()),
            |small| Integer::from_i64(width, small),
        ))
    })
}

/// A float that is written in the spec may round, but stays a NaN, infinite, zero or none of these.
fn from_float(ctx: &Context, ty: Type, value: f64) -> Option<Scalar> {
    let float = Float::from_f64(ty.as_float(ctx)?, value);
    let is_alike = (float.is_nan(), float.is_infinite(), float.is_zero())
        == (value.is_nan(), value.is_infinite(), value == 0.0);
    is_alike.then_some(Scalar::Float(float))
}

fn combine(
    ctx: &Context,
    ty: Type,
    left: Scalar,
    operator: NumberOperator,
    right: Scalar,
) -> Option<Scalar> {
    use NumberOperator::{Add, And, Divide, Multiply, Or, Subtract, Xor};
    Some(match (left, right) {
        (Scalar::Integer(a), Scalar::Integer(b)) => {
            Scalar::Integer(match (operator, ty.integer_storage(ctx)?.1) {
                (Add, _) => a.wrapping_add(&b),
                (Subtract, _) => a.wrapping_sub(&b),
                (Multiply, _) => a.wrapping_mul(&b),
                (Divide, Signedness::Signed) => a.signed_div(&b)?,
                (Divide, Signedness::Signless) if a.is_negative() || b.is_negative() => {
                    return None;
                }
                (Divide, _) => a.unsigned_div(&b)?,
                (And, _) => a.and(&b),
                (Or, _) => a.or(&b),
                (Xor, _) => a.xor(&b),
            })
        }
        (Scalar::Float(a), Scalar::Float(b)) => Scalar::Float(match operator {
            Add => a + b,
            Subtract => a - b,
            Multiply => a * b,
            Divide => a / b,
            And | Or | Xor => return None,
        }),
        _ => return None,
    })
}

impl Asker<'_> {
    /// The number as a scalar of type `ty`.
    fn compute(&mut self, number: &Number, ty: Type) -> Option<Scalar> {
        let ir = self.ir;
        let width = || ty.integer_storage(ir).map(|(width, _)| width);
        match *number {
            Number::Integer(value) => from_integer(ir, ty, value),
            Number::Float(bits) => from_float(ir, ty, f64::from_bits(bits)),
            Number::SignedMin => Some(Scalar::Integer(Integer::signed_min(width()?))),
            Number::SignedMax => Some(Scalar::Integer(Integer::signed_max(width()?))),
            Number::Binary(ref left, operator, ref right) => combine(
                ir,
                ty,
                self.compute(left, ty)?,
                operator,
                self.compute(right, ty)?,
            ),
            Number::Query(query) => match self
                .attribute(query)
                .and_then(|constant| element(ir, constant))
            {
                Some(own) if own.ty(ir) == Some(ty) => scalar(ir, own),
                Some(other) if other.as_float(ir).is_some() => Some(Scalar::Float(
                    other.as_float(ir)?.convert_exactly(ty.as_float(ir)?)?,
                )),
                _ => from_integer(ir, ty, self.integer(query)?),
            },
        }
    }

    /// Whether each element of a constant is the number. Every NaN is `nan`.
    pub(super) fn is_number(&mut self, constant: usize, number: &Number) -> Option<bool> {
        let found = element(self.ir, self.attribute(constant)?)?;
        Some(
            match (
                scalar(self.ir, found)?,
                self.compute(number, found.ty(self.ir)?)?,
            ) {
                (Scalar::Integer(a), Scalar::Integer(b)) => a == b,
                (Scalar::Float(a), Scalar::Float(b)) => {
                    a.to_bits() == b.to_bits() || a.is_nan() && b.is_nan()
                }
                _ => false,
            },
        )
    }

    /// The number as a constant for a value of type `ty`.
    pub(crate) fn constant(&mut self, number: &Number, ty: Type) -> Option<Attribute> {
        let (ir, element) = (self.ir, element_or_self(self.ir, ty));
        let is_numeric = element.integer_storage(ir).is_some() || element.as_float(ir).is_some();
        if let Number::Query(query) = *number
            && let Some(Answer::Attribute(whole)) = self.ask(query)
            && (whole.ty(ir) == Some(ty) || !is_numeric)
        {
            return Some(whole);
        }
        // A dialect's own type has constants of some builtin type.
        let ty = if is_numeric {
            ty
        } else {
            self.natural_type(number).unwrap_or(Type::I64)
        };
        let element = element_or_self(ir, ty);
        let computed = match self.compute(number, element)? {
            Scalar::Integer(value) => Attribute::of_integer(ir, element, value),
            Scalar::Float(value) => Attribute::of_float(ir, value),
        };
        splat(ir, ty, computed)
    }

    fn natural_type(&mut self, number: &Number) -> Option<Type> {
        match number {
            Number::Query(query) => self.attribute(*query)?.ty(self.ir),
            Number::Float(_) => Some(Type::F64),
            Number::Binary(left, _, right) => {
                self.natural_type(left).or_else(|| self.natural_type(right))
            }
            Number::Integer(_) | Number::SignedMin | Number::SignedMax => None,
        }
    }
}
