//! Constant attributes of a spec: defaults, and the values that a `where` fixes.

use ods_program::{Literal, Scalar};

use super::terms::EvaluateTerm;
use crate::core::links::Env;
use crate::{Attribute, Context, DenseArray, Integer, Signedness, Type};

/// A constant of a spec.
pub(crate) trait Build {
    /// The constant as an attribute.
    fn build(&self, env: &Env<'_>) -> Attribute;
}

impl Build for Literal {
    fn build(&self, env: &Env<'_>) -> Attribute {
        let ctx = env.ctx;
        match self {
            Self::Unit => Attribute::UNIT,
            Self::Integer(value, ty) => integer(ctx, ty.fixed(env), *value),
            Self::Float(bits, ty) => Attribute::float(ctx, ty.fixed(env), f64::from_bits(*bits)),
            Self::String(text) => Attribute::string(ctx, &**text),
            Self::Symbol(name) => Attribute::symbol_ref(ctx, name, &[]),
            Self::Type(ty) => Attribute::of_type(ctx, ty.fixed(env)),
            Self::Array(members) => {
                let members: Vec<_> = members.iter().map(|member| member.build(env)).collect();
                Attribute::array(ctx, &members)
            }
            Self::DenseArray(element, members) => {
                let element = scalar_type(ctx, *element);
                let members = members.iter().map(|&member| match element.as_float(ctx) {
                    Some(_) => Attribute::float(ctx, element, member as f64),
                    None => Attribute::integer(ctx, element, member),
                });
                let array = DenseArray::new(ctx, element, &members.collect::<Vec<_>>());
                Attribute::dense_array(ctx, array.expect("the members have the array's type"))
            }
            Self::EmptyDictionary => Attribute::EMPTY_DICTIONARY,
            Self::Dialect(form, parameters) => {
                let parameters = parameters.iter().map(|p| p.as_ref().map(|p| p.build(env)));
                env.form(*form)
                    .intern_attribute(ctx, &parameters.collect::<Vec<_>>())
            }
        }
    }
}

pub(crate) fn scalar_type(ctx: &Context, scalar: Scalar) -> Type {
    match scalar {
        Scalar::Integer(width) => Type::integer(ctx, width, Signedness::Signless),
        Scalar::F32 => Type::F32,
        Scalar::F64 => Type::F64,
    }
}

fn width(ctx: &Context, ty: Type) -> u32 {
    ty.as_integer(ctx).map_or(64, |(width, _)| width)
}

/// The integer attribute of type `ty` with the low bits of `value`.
pub(crate) fn integer(ctx: &Context, ty: Type, value: i128) -> Attribute {
    match width(ctx, ty) {
        ..=64 => Attribute::integer(ctx, ty, value as i64),
        wide => {
            let value = Integer::from_le_bytes(128, &value.to_le_bytes());
            let value = if wide < 128 {
                value.truncate(wide)
            } else {
                value.sign_extend(wide)
            };
            Attribute::of_integer(ctx, ty, value)
        }
    }
}

/// The same, unless `value` fits `ty` neither as a signed nor as an unsigned number.
pub(crate) fn checked_integer(ctx: &Context, ty: Type, value: i128) -> Option<Attribute> {
    let width = width(ctx, ty);
    let fits = match width {
        0 => value == 0,
        127.. => true,
        _ => (-(1 << (width - 1))..1 << width).contains(&value),
    };
    fits.then(|| integer(ctx, ty, value))
}
