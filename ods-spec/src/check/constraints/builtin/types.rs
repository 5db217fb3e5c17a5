//! The built-in constraints on types.
//!
//! Invariant: each comes with ODS's description of it.

use crate::model::{Boxed, Container, Signedness, TypeTest as Type};

/// Floats by their name in a spec. In MLIR's text the letters before the first digit are small.
pub(crate) const FLOATS: [&str; 18] = [
    "F16",
    "F32",
    "F64",
    "F80",
    "F128",
    "BF16",
    "TF32",
    "F8E4M3FN",
    "F8E5M2",
    "F8E4M3",
    "F8E4M3FNUZ",
    "F8E4M3B11FNUZ",
    "F8E5M2FNUZ",
    "F8E3M4",
    "F4E2M1FN",
    "F6E2M3FN",
    "F6E3M2FN",
    "F8E8M0FNU",
];

/// The integer that `I`, `SI`, `UI` or `AnyI` means with this width.
pub(crate) fn integer(prefix: &str, width: u32) -> Option<(Type, String)> {
    let (signedness, word) = match prefix {
        "I" => (Some(Signedness::Signless), "signless "),
        "SI" => (Some(Signedness::Signed), "signed "),
        "UI" => (Some(Signedness::Unsigned), "unsigned "),
        "AnyI" => (None, ""),
        _ => return None,
    };
    Some((
        Type::Integer(Some(width), signedness),
        format!("{width}-bit {word}integer"),
    ))
}

/// `I32`, `UI8` and the like. Other widths are written `I<23>`, so that a slip is not a type.
pub(crate) fn usual_integer(name: &str) -> Option<(Type, String)> {
    let (prefix, digits) = name.split_at(name.find(|c: char| c.is_ascii_digit())?);
    matches!(digits, "1" | "2" | "4" | "8" | "16" | "32" | "64" | "128")
        .then(|| integer(prefix, digits.parse().ok()?))?
}

pub(crate) fn container(name: &str, element: Type, description: &str) -> Option<(Type, String)> {
    let ranked = || Type::Rank(0, None);
    let unranked = || Type::Not(Boxed::new(ranked()));
    let (kind, shape, word) = match name {
        "ShapedOf" => (Container::Any, None, "shaped"),
        "TensorOf" => (Container::Tensor, None, "tensor"),
        "RankedTensorOf" => (Container::Tensor, Some(ranked()), "ranked tensor"),
        "UnrankedTensorOf" => (Container::Tensor, Some(unranked()), "unranked tensor"),
        "StaticShapeTensorOf" => (
            Container::Tensor,
            Some(Type::StaticShape),
            "statically shaped tensor",
        ),
        "VectorOf" => (Container::Vector, Some(Type::Rank(1, None)), "vector"),
        "VectorOfAnyRankOf" => (Container::Vector, None, "vector"),
        "MemRefOf" => (Container::MemRef, Some(ranked()), "memref"),
        "UnrankedMemRefOf" => (Container::MemRef, Some(unranked()), "unranked.memref"),
        _ => return None,
    };
    let shaped = Type::Shaped(kind, Boxed::new(element));
    let test = match shape {
        Some(shape) => Type::AllOf([shaped, shape].into()),
        None => shaped,
    };
    Some((test, format!("{word} of {description} values")))
}

pub(crate) fn plain_type(name: &str) -> Option<(Type, String)> {
    let signless = || Type::Integer(None, Some(Signedness::Signless));
    let signless_or_index = || Type::AnyOf([signless(), Type::Index].into());
    let like = |test: Type| {
        let [vector, tensor] = [Container::Vector, Container::Tensor]
            .map(|kind| Type::Shaped(kind, Boxed::new(test.clone())));
        Type::AnyOf([test, vector, tensor].into())
    };
    let (test, description) = match name {
        "AnyType" => (Type::Any, "any type"),
        "AnyInteger" => (Type::Integer(None, None), "integer"),
        "AnySignlessInteger" => (signless(), "signless integer"),
        "AnySignedInteger" => (
            Type::Integer(None, Some(Signedness::Signed)),
            "signed integer",
        ),
        "AnyUnsignedInteger" => (
            Type::Integer(None, Some(Signedness::Unsigned)),
            "unsigned integer",
        ),
        "Index" => (Type::Index, "index"),
        "AnySignlessIntegerOrIndex" => (signless_or_index(), "signless integer or index"),
        "AnyFloat" => (Type::Float(None), "floating-point"),
        "NoneType" => (Type::None, "none type"),
        "FunctionType" => (Type::Function, "function type"),
        "AnyComplex" => (Type::Complex(Boxed::new(Type::Any)), "complex-type"),
        "AnyTuple" => (Type::Tuple(Boxed::new(Type::Any)), "tuple"),
        "BoolLike" => (
            like(Type::Integer(Some(1), Some(Signedness::Signless))),
            "bool-like",
        ),
        "SignlessIntegerLike" => (like(signless()), "signless-integer"),
        "SignlessIntegerOrIndexLike" => (like(signless_or_index()), "signless-integer-like"),
        "FloatLike" => (like(Type::Float(None)), "floating-point-like"),
        "Ranked" => (Type::Rank(0, None), "ranked"),
        "StaticShape" => (Type::StaticShape, "statically shaped"),
        "Scalable" => (Type::Scalable, "scalable"),
        _ => {
            return usual_integer(name).or_else(|| float(name)).or_else(|| {
                container(
                    &format!("{}Of", name.strip_prefix("Any")?),
                    Type::Any,
                    "any type",
                )
            });
        }
    };
    Some((test, description.to_owned()))
}

pub(crate) fn float(name: &str) -> Option<(Type, String)> {
    let (letters, rest) = name.split_at(
        FLOATS
            .contains(&name)
            .then(|| name.find(|c: char| c.is_ascii_digit()))??,
    );
    let text = letters.to_lowercase() + rest;
    let description = match letters {
        "BF" => "bfloat16 type".to_owned(),
        "F" if !rest.contains('E') => format!("{rest}-bit float"),
        _ => format!("{text} type"),
    };
    Some((Type::Float(Some(text.into())), description))
}
