//! The built-in constraints on attributes.
//!
//! Invariant: each comes with ODS's description of it, and stores the kind of attribute that ODS stores.

use super::types::{float, plain_type, usual_integer};
use crate::check::constraints::{Constraint, Tested};
use crate::model::{
    AttributeKind as Kind, AttributeTest as Attr, Boxed, Container, Repr, Scalar, Signedness, Term,
    TypeTest as Type,
};

/// Arrays of one kind of attribute: the name, that of a member, and the description.
pub(crate) const ARRAYS: [(&str, &str, &str); 12] = [
    ("BoolArrayAttr", "BoolAttr", "1-bit boolean array attribute"),
    ("I32ArrayAttr", "I32Attr", "32-bit integer array attribute"),
    ("I64ArrayAttr", "I64Attr", "64-bit integer array attribute"),
    ("F32ArrayAttr", "F32Attr", "32-bit float array attribute"),
    ("F64ArrayAttr", "F64Attr", "64-bit float array attribute"),
    ("StrArrayAttr", "StrAttr", "string array attribute"),
    ("TypeArrayAttr", "TypeAttr", "type array attribute"),
    (
        "DictArrayAttr",
        "DictionaryAttr",
        "Array of dictionary attributes",
    ),
    (
        "AffineMapArrayAttr",
        "AffineMapAttr",
        "AffineMap array attribute",
    ),
    (
        "LocationArrayAttr",
        "LocationAttr",
        "location array attribute",
    ),
    (
        "SymbolRefArrayAttr",
        "SymbolRefAttr",
        "symbol ref array attribute",
    ),
    (
        "FlatSymbolRefArrayAttr",
        "FlatSymbolRefAttr",
        "flat symbol ref array attribute",
    ),
];

/// An integer or float attribute of such a type.
pub(crate) fn number(kind: Kind, test: Type, description: String) -> Constraint {
    let repr = match (kind, &test) {
        (Kind::Integer, Type::Integer(Some(1), Some(Signedness::Signless))) => Repr::Bool,
        (Kind::Integer, Type::Integer(Some(width @ 1..=64), Some(sign))) => {
            Repr::Integer(Term::Integer(*width, *sign))
        }
        (Kind::Integer, Type::Index) => Repr::Integer(Term::Index),
        (Kind::Float, Type::Float(Some(name))) if name == "f32" => Repr::F32,
        (Kind::Float, Type::Float(Some(name))) if name == "f64" => Repr::F64,
        _ => Repr::Attribute,
    };
    Constraint::of_attribute(
        Attr::AllOf([Attr::Kind(kind), Attr::Typed(test)].into()),
        Attr::Kind(kind),
        repr,
        description,
    )
}

pub(crate) fn elements(element: Type, description: String) -> Constraint {
    let typed = Attr::Typed(Type::Shaped(Container::Any, Boxed::new(element)));
    let dense = Attr::Kind(Kind::DenseElements);
    Constraint::of_attribute(
        Attr::AllOf([dense.clone(), typed].into()),
        dense,
        Repr::Attribute,
        description,
    )
}

pub(crate) fn array(member: Attr, description: String) -> Constraint {
    let test = Attr::AllOf([Attr::Kind(Kind::Array), Attr::Members(Boxed::new(member))].into());
    Constraint::of_attribute(test, Attr::Kind(Kind::Array), Repr::Array, description)
}

pub(crate) fn bound(test: Attr, description: String) -> Constraint {
    Constraint {
        tested: Tested::Attribute(test, None),
        description,
        carried: Vec::new(),
    }
}

pub(crate) fn plain_attribute(name: &str) -> Option<Constraint> {
    let stored = |test: Attr, repr, description| {
        Some(Constraint::of_attribute(
            test.clone(),
            test,
            repr,
            description,
        ))
    };
    let (kind, repr, description) = match name {
        "AnyAttr" => return Some(bound(Attr::Any, "any attribute".to_owned())),
        "TypeAttr" => return stored(Attr::Type(Type::Any), Repr::Type, "any type attribute"),
        "TypedAttr" => {
            return stored(
                Attr::Typed(Type::Any),
                Repr::Attribute,
                "TypedAttr instance",
            );
        }
        "IntPositive" => {
            return Some(bound(
                Attr::Range(Some(1), None),
                "whose value is positive".to_owned(),
            ));
        }
        "IntNonNegative" => {
            return Some(bound(
                Attr::Range(Some(0), None),
                "whose value is non-negative".to_owned(),
            ));
        }
        "UnitAttr" => (Kind::Unit, Repr::Unit, "unit attribute"),
        "BoolAttr" => (Kind::Bool, Repr::Bool, "bool attribute"),
        "IntegerAttr" => (
            Kind::Integer,
            Repr::Attribute,
            "arbitrary integer attribute",
        ),
        "FloatAttr" => (Kind::Float, Repr::Attribute, "arbitrary float attribute"),
        "StrAttr" => (Kind::String, Repr::String, "string attribute"),
        "BytesAttr" => (Kind::String, Repr::Bytes, "string attribute"),
        "SymbolNameAttr" => (Kind::String, Repr::SymbolName, "string attribute"),
        "SymbolRefAttr" => (Kind::Symbol, Repr::Attribute, "symbol reference attribute"),
        "FlatSymbolRefAttr" => (
            Kind::FlatSymbol,
            Repr::FlatSymbol,
            "flat symbol reference attribute",
        ),
        "ArrayAttr" => (Kind::Array, Repr::Array, "array attribute"),
        "DictionaryAttr" => (
            Kind::Dictionary,
            Repr::Attribute,
            "dictionary of named attribute values",
        ),
        "DenseBoolArrayAttr" => (
            Kind::DenseArray(Scalar::Integer(1)),
            Repr::Attribute,
            "i1 dense array attribute",
        ),
        "DenseI8ArrayAttr" => (
            Kind::DenseArray(Scalar::Integer(8)),
            Repr::Attribute,
            "i8 dense array attribute",
        ),
        "DenseI16ArrayAttr" => (
            Kind::DenseArray(Scalar::Integer(16)),
            Repr::Attribute,
            "i16 dense array attribute",
        ),
        "DenseI32ArrayAttr" => (
            Kind::DenseArray(Scalar::Integer(32)),
            Repr::I32Array,
            "i32 dense array attribute",
        ),
        "DenseI64ArrayAttr" => (
            Kind::DenseArray(Scalar::Integer(64)),
            Repr::I64Array,
            "i64 dense array attribute",
        ),
        "DenseF32ArrayAttr" => (
            Kind::DenseArray(Scalar::F32),
            Repr::Attribute,
            "f32 dense array attribute",
        ),
        "DenseF64ArrayAttr" => (
            Kind::DenseArray(Scalar::F64),
            Repr::Attribute,
            "f64 dense array attribute",
        ),
        "ElementsAttr" => (
            Kind::Elements,
            Repr::Attribute,
            "constant vector/tensor attribute",
        ),
        "DenseElementsAttr" => (
            Kind::DenseElements,
            Repr::Attribute,
            "dense elements attribute",
        ),
        "AffineMapAttr" => (Kind::AffineMap, Repr::Attribute, "AffineMap attribute"),
        "IntegerSetAttr" => (Kind::IntegerSet, Repr::Attribute, "IntegerSet attribute"),
        "StridedLayoutAttr" => (
            Kind::Strided,
            Repr::Attribute,
            "An Attribute representing a strided layout of a shaped type",
        ),
        "LocationAttr" => (Kind::Location, Repr::Attribute, "location attribute"),
        _ => return typed_attribute(name),
    };
    stored(Attr::Kind(kind), repr, description)
}

/// An attribute whose name starts with that of a type or of another attribute.
fn typed_attribute(name: &str) -> Option<Constraint> {
    if let Some((_, member, description)) = ARRAYS.iter().find(|(known, ..)| *known == name) {
        return Some(array(
            plain_attribute(member)?.into_attribute().test,
            (*description).to_owned(),
        ));
    }
    let stem = name.strip_suffix("Attr")?;
    let (stem, dense) = stem
        .strip_suffix("Elements")
        .map_or((stem, false), |stem| (stem, true));
    let (kind, (test, description)) = match stem {
        "AnyInt" if dense => (
            Kind::Integer,
            (
                Type::AnyOf([Type::Integer(None, None), Type::Index].into()),
                "integer".to_owned(),
            ),
        ),
        "Index" => (Kind::Integer, plain_type(stem)?),
        "F32" | "F64" => (Kind::Float, float(stem)?),
        _ => (Kind::Integer, usual_integer(stem)?),
    };
    Some(if dense {
        elements(test, format!("{description} elements attribute"))
    } else {
        number(kind, test, format!("{description} attribute"))
    })
}
