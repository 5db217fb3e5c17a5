//! The built-in constraints.
//!
//! Invariant: one that ODS also has keeps ODS's name and description, since the verifier quotes it.

use std::sync::LazyLock;

use super::constraint::{Constraint, OfType, Resolver, Tested, inside};
use super::expand::check_arity;
use super::facts::{self, Step};
use crate::limits::MAX_INTEGER_WIDTH;
use crate::model::{
    AttributeKind as Kind, AttributeTest as Attr, Container, Repr, Signedness, Term,
    TypeTest as Type,
};
use crate::syntax::ast::{Expr, ExprKind, Path, Span};

/// Floats by their name in a spec. In MLIR's text the letters before the first digit are small.
const FLOATS: [&str; 18] = [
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

/// The constraints that take arguments, with what those are.
const GENERIC: &[(&str, &[&str])] = &[
    ("I", &["width"]),
    ("SI", &["width"]),
    ("UI", &["width"]),
    ("AnyI", &["width"]),
    ("Complex", &["C"]),
    ("TupleOf", &["C"]),
    ("ShapedOf", &["C"]),
    ("TensorOf", &["C"]),
    ("RankedTensorOf", &["C"]),
    ("UnrankedTensorOf", &["C"]),
    ("StaticShapeTensorOf", &["C"]),
    ("VectorOf", &["C"]),
    ("VectorOfAnyRankOf", &["C"]),
    ("MemRefOf", &["C"]),
    ("UnrankedMemRefOf", &["C"]),
    ("RankedTensor", &["[2, ?]", "C"]),
    ("Vector", &["[4]", "C"]),
    ("MemRef", &["[2, ?]", "C"]),
    ("Rank", &["n"]),
    ("MinRank", &["n"]),
    ("MaxRank", &["n"]),
    ("ElementCount", &["n"]),
    ("DialectType", &["\"dialect.name\""]),
    ("DialectAttr", &["\"dialect.name\""]),
    ("IntegerAttrOf", &["C"]),
    ("FloatAttrOf", &["C"]),
    ("TypeAttrOf", &["C"]),
    ("TypedAttrOf", &["C"]),
    ("ElementsOf", &["C"]),
    ("ArrayOf", &["A"]),
    ("Each", &["A"]),
    ("Is", &["value"]),
    ("IntMinValue", &["n"]),
    ("IntMaxValue", &["n"]),
    ("ArrayMinCount", &["n"]),
    ("ArrayMaxCount", &["n"]),
    ("ArrayCount", &["n"]),
];

const PLAIN: &str = "
    AnyType I1 I8 I16 I32 I64 I128 SI1 SI8 SI16 SI32 SI64 UI1 UI8 UI16 UI32 UI64 AnyI1 AnyI8 AnyI16 AnyI32 AnyI64
    AnyInteger AnySignlessInteger AnySignedInteger AnyUnsignedInteger Index AnySignlessIntegerOrIndex AnyFloat
    NoneType FunctionType AnyComplex AnyTuple AnyShaped AnyTensor AnyRankedTensor AnyUnrankedTensor
    AnyStaticShapeTensor AnyVector AnyVectorOfAnyRank AnyMemRef AnyUnrankedMemRef BoolLike SignlessIntegerLike
    SignlessIntegerOrIndexLike FloatLike Ranked StaticShape Scalable
    AnyAttr UnitAttr BoolAttr IntegerAttr I1Attr I8Attr I16Attr I32Attr I64Attr SI1Attr SI8Attr SI16Attr SI32Attr
    SI64Attr UI1Attr UI8Attr UI16Attr UI32Attr UI64Attr AnyI1Attr AnyI8Attr AnyI16Attr AnyI32Attr AnyI64Attr
    IndexAttr FloatAttr F32Attr F64Attr StrAttr BytesAttr SymbolNameAttr SymbolRefAttr FlatSymbolRefAttr TypeAttr
    TypedAttr ArrayAttr DictionaryAttr DenseBoolArrayAttr DenseI8ArrayAttr DenseI16ArrayAttr DenseI32ArrayAttr
    DenseI64ArrayAttr DenseF32ArrayAttr DenseF64ArrayAttr ElementsAttr DenseElementsAttr AnyIntElementsAttr
    IndexElementsAttr I32ElementsAttr I64ElementsAttr F64ElementsAttr AffineMapAttr IntegerSetAttr StridedLayoutAttr
    LocationAttr IntPositive IntNonNegative";

/// Arrays of one kind of attribute: the name, that of a member, and the description.
const ARRAYS: [(&str, &str, &str); 12] = [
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

/// The names of the built-in constraints, with integers of the usual widths only.
pub(super) fn names() -> &'static [&'static str] {
    static NAMES: LazyLock<Vec<&str>> = LazyLock::new(|| {
        let listed = GENERIC
            .iter()
            .map(|(name, _)| *name)
            .chain(ARRAYS.map(|(name, ..)| name));
        PLAIN
            .split_whitespace()
            .chain(FLOATS)
            .chain(listed)
            .collect()
    });
    &NAMES
}

/// The integer that `I`, `SI`, `UI` or `AnyI` means with this width.
fn integer(prefix: &str, width: u32) -> Option<(Type, String)> {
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
fn usual_integer(name: &str) -> Option<(Type, String)> {
    let (prefix, digits) = name.split_at(name.find(|c: char| c.is_ascii_digit())?);
    matches!(digits, "1" | "2" | "4" | "8" | "16" | "32" | "64" | "128")
        .then(|| integer(prefix, digits.parse().ok()?))?
}

fn container(name: &str, element: Type, description: &str) -> Option<(Type, String)> {
    let ranked = || Type::Rank(0, None);
    let unranked = || Type::Not(Box::new(ranked()));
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
    let shaped = Type::Shaped(kind, Box::new(element));
    let test = match shape {
        Some(shape) => Type::AllOf(vec![shaped, shape]),
        None => shaped,
    };
    Some((test, format!("{word} of {description} values")))
}

fn plain_type(name: &str) -> Option<(Type, String)> {
    let signless = || Type::Integer(None, Some(Signedness::Signless));
    let signless_or_index = || Type::AnyOf(vec![signless(), Type::Index]);
    let like = |test: Type| {
        let [vector, tensor] = [Container::Vector, Container::Tensor]
            .map(|kind| Type::Shaped(kind, Box::new(test.clone())));
        Type::AnyOf(vec![test, vector, tensor])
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
        "AnyComplex" => (Type::Complex(Box::new(Type::Any)), "complex-type"),
        "AnyTuple" => (Type::Tuple(Box::new(Type::Any)), "tuple"),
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

fn float(name: &str) -> Option<(Type, String)> {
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
    Some((Type::Float(Some(text)), description))
}

/// An integer or float attribute of such a type.
fn number(kind: Kind, test: Type, description: String) -> Constraint {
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
        Attr::AllOf(vec![Attr::Kind(kind), Attr::Typed(test)]),
        Attr::Kind(kind),
        repr,
        description,
    )
}

fn elements(element: Type, description: String) -> Constraint {
    let typed = Attr::Typed(Type::Shaped(Container::Any, Box::new(element)));
    let dense = Attr::Kind(Kind::DenseElements);
    Constraint::of_attribute(
        Attr::AllOf(vec![dense.clone(), typed]),
        dense,
        Repr::Attribute,
        description,
    )
}

fn array(member: Attr, description: String) -> Constraint {
    let test = Attr::AllOf(vec![
        Attr::Kind(Kind::Array),
        Attr::Members(Box::new(member)),
    ]);
    Constraint::of_attribute(test, Attr::Kind(Kind::Array), Repr::Array, description)
}

fn bound(test: Attr, description: String) -> Constraint {
    Constraint {
        tested: Tested::Attribute(test, None),
        description,
        carried: Vec::new(),
    }
}

fn plain_attribute(name: &str) -> Option<Constraint> {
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
            Kind::DenseArray("i1"),
            Repr::Attribute,
            "i1 dense array attribute",
        ),
        "DenseI8ArrayAttr" => (
            Kind::DenseArray("i8"),
            Repr::Attribute,
            "i8 dense array attribute",
        ),
        "DenseI16ArrayAttr" => (
            Kind::DenseArray("i16"),
            Repr::Attribute,
            "i16 dense array attribute",
        ),
        "DenseI32ArrayAttr" => (
            Kind::DenseArray("i32"),
            Repr::I32Array,
            "i32 dense array attribute",
        ),
        "DenseI64ArrayAttr" => (
            Kind::DenseArray("i64"),
            Repr::I64Array,
            "i64 dense array attribute",
        ),
        "DenseF32ArrayAttr" => (
            Kind::DenseArray("f32"),
            Repr::Attribute,
            "f32 dense array attribute",
        ),
        "DenseF64ArrayAttr" => (
            Kind::DenseArray("f64"),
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
                Type::AnyOf(vec![Type::Integer(None, None), Type::Index]),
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

fn plain(name: &str) -> Option<Constraint> {
    if name.ends_with("Attr") || name.starts_with("Int") {
        plain_attribute(name)
    } else {
        plain_type(name).map(|(test, description)| Constraint::of_type(test, description))
    }
}

/// The container that `RankedTensor`, `Vector` or `MemRef` builds.
pub(super) fn shaped_container(name: &str) -> Option<Container> {
    match name {
        "RankedTensor" => Some(Container::Tensor),
        "Vector" => Some(Container::Vector),
        "MemRef" => Some(Container::MemRef),
        _ => None,
    }
}

/// A constraint whose argument is a type constraint.
fn over_type(name: &str, inner: OfType) -> Option<Constraint> {
    let OfType {
        test,
        description: what,
        mut carried,
    } = inner;
    let constraint = match name {
        "IntegerAttrOf" => number(Kind::Integer, test, format!("{what} attribute")),
        "FloatAttrOf" => number(Kind::Float, test, format!("{what} attribute")),
        "TypeAttrOf" => Constraint::of_attribute(
            Attr::Type(test),
            Attr::Type(Type::Any),
            Repr::Type,
            format!("type attribute of {what}"),
        ),
        "TypedAttrOf" => Constraint::of_attribute(
            Attr::Typed(test),
            Attr::Typed(Type::Any),
            Repr::Attribute,
            format!("attribute of {what}"),
        ),
        _ => {
            carried = inside(carried, &Step::Element);
            match name {
                "ElementsOf" => elements(test, format!("{what} elements attribute")),
                "Complex" => Constraint::of_type(
                    Type::Complex(Box::new(test)),
                    format!("complex type with {what} elements"),
                ),
                "TupleOf" => Constraint::of_type(
                    Type::Tuple(Box::new(test)),
                    format!("tuple with any combination of {what} values"),
                ),
                _ => container(name, test, &what)
                    .map(|(test, description)| Constraint::of_type(test, description))?,
            }
        }
    };
    Some(Constraint {
        carried,
        ..constraint
    })
}

impl Resolver<'_> {
    pub fn builtin(&mut self, path: &Path, arguments: &[Expr], span: Span) -> Option<Constraint> {
        let name = path.name.text.as_str();
        if let Some(constraint) = plain(name) {
            if !arguments.is_empty() {
                let report = self
                    .sink
                    .error(span, format!("`{name}` takes no arguments"));
                let generic = format!("{}Of", name.trim_start_matches("Any"));
                if names().contains(&generic.as_str()) {
                    report.help(format!("did you mean `{generic}`?"));
                }
                return None;
            }
            return Some(constraint);
        }
        let Some((_, parameters)) = GENERIC.iter().find(|(known, _)| *known == name) else {
            return self.unknown_constraint(path);
        };
        check_arity(self.sink, span, name, parameters, arguments.len())?;
        let argument = &arguments[0];
        match (parameters[0], shaped_container(name)) {
            (_, Some(container)) => self.shaped(name, container, argument, &arguments[1]),
            ("C", _) => self.over_type(name, argument),
            ("A", _) => self.over_attribute(name, argument),
            ("n" | "width", _) => self.over_number(name, argument),
            ("value", _) => self.exactly(argument),
            _ => self.of_dialect(name, argument),
        }
    }

    fn over_type(&mut self, name: &str, argument: &Expr) -> Option<Constraint> {
        let inner = self.type_constraint(argument)?;
        let demanded = match name {
            "TupleOf" => {
                return self
                    .refuse_variables(&inner.carried, "in a tuple")
                    .and(over_type(name, inner));
            }
            "IntegerAttrOf" => (
                Type::AnyOf(vec![Type::Integer(None, None), Type::Index]),
                "an integer type or `Index`",
            ),
            "FloatAttrOf" => (Type::Float(None), "a float type"),
            "Complex" => (
                Type::AnyOf(vec![Type::Integer(None, None), Type::Float(None)]),
                "an integer or float type",
            ),
            _ => return over_type(name, inner),
        };
        if facts::only_type(self.world, &inner.test, &[])
            .is_some_and(|term| facts::accepts(&demanded.0, &term) == Some(false))
        {
            return self.expected(demanded.1, argument);
        }
        over_type(name, inner)
    }

    fn over_attribute(&mut self, name: &str, argument: &Expr) -> Option<Constraint> {
        let member = self.attribute_constraint(argument)?;
        self.refuse_variables(&member.carried, "in an array")?;
        let member = member.into_attribute();
        let what = member.description;
        Some(match (name, what.strip_prefix("whose value is ")) {
            ("ArrayOf", _) => array(member.test, format!("array of {what}")),
            (_, Some(_)) => bound(Attr::Members(Box::new(member.test)), what),
            (_, None) => bound(
                Attr::Members(Box::new(member.test)),
                format!("with each element {what}"),
            ),
        })
    }

    fn exactly(&mut self, argument: &Expr) -> Option<Constraint> {
        let literal = self.literal(&Attr::Any, argument)?;
        Some(bound(
            Attr::Is(literal),
            format!("constant attribute {argument}"),
        ))
    }

    fn of_dialect(&mut self, name: &str, argument: &Expr) -> Option<Constraint> {
        let text = match &argument.kind {
            ExprKind::String(text) if super::names::is_bare_word(text) => text.clone(),
            _ => {
                return self.expected(
                    "a name in quotes, such as \"quant\" or \"quant.uniform\"",
                    argument,
                );
            }
        };
        Some(if name == "DialectType" {
            Constraint::of_type(Type::Named(text.clone()), format!("{text} type"))
        } else {
            Constraint::of_attribute(
                Attr::Named(text.clone()),
                Attr::Named(text.clone()),
                Repr::Attribute,
                format!("{text} attribute"),
            )
        })
    }

    /// A constant between two bounds.
    pub fn integer(&mut self, expr: &Expr, least: i64, most: i64) -> Option<i64> {
        match expr.kind {
            ExprKind::Integer(value) if (least.into()..=most.into()).contains(&value) => {
                Some(value as i64)
            }
            ExprKind::Integer(_) => {
                self.expected(&format!("an integer from {least} to {most}"), expr)
            }
            _ => self.expected("an integer", expr),
        }
    }

    fn over_number(&mut self, name: &str, argument: &Expr) -> Option<Constraint> {
        let (least, most) = match name {
            "IntMinValue" | "IntMaxValue" => (i64::MIN, i64::MAX),
            "ElementCount" => (0, i64::MAX),
            "I" | "SI" | "UI" | "AnyI" => (0, MAX_INTEGER_WIDTH.into()),
            _ => (0, u32::MAX.into()),
        };
        let n = self.integer(argument, least, most)?;
        let small = n as u32;
        Some(match name {
            "IntMinValue" => bound(
                Attr::Range(Some(n), None),
                format!("whose minimum value is {n}"),
            ),
            "IntMaxValue" => bound(
                Attr::Range(None, Some(n)),
                format!("whose maximum value is {n}"),
            ),
            "ArrayMinCount" => bound(
                Attr::Length(small, None),
                format!("with at least {n} elements"),
            ),
            "ArrayMaxCount" => bound(
                Attr::Length(0, Some(small)),
                format!("with at most {n} elements"),
            ),
            "ArrayCount" => bound(
                Attr::Length(small, Some(small)),
                format!("with exactly {n} elements"),
            ),
            "Rank" => Constraint::of_type(Type::Rank(small, Some(small)), format!("of rank {n}")),
            "MinRank" => {
                Constraint::of_type(Type::Rank(small, None), format!("of rank {n} or more"))
            }
            "MaxRank" => {
                Constraint::of_type(Type::Rank(0, Some(small)), format!("of rank {n} or less"))
            }
            "ElementCount" => {
                Constraint::of_type(Type::ElementCount(n as u64), format!("of {n} elements"))
            }
            _ => integer(name, small)
                .map(|(test, description)| Constraint::of_type(test, description))?,
        })
    }

    /// The dimensions of a shape, with `size` resolving each that is not a constant or `?`.
    pub fn dimensions<T>(
        &mut self,
        container: Container,
        shape: &Expr,
        fixed: fn(i64) -> T,
        size: fn(&mut Self, &Expr) -> Option<T>,
    ) -> Option<Vec<Option<T>>> {
        let ExprKind::List(sizes) = &shape.kind else {
            return self.expected("a shape such as `[2, 4]`", shape);
        };
        let is_vector = container == Container::Vector;
        self.each(sizes, |this, _, expr| match expr.kind {
            ExprKind::Dynamic if is_vector => {
                this.expected("the size of a vector, which is never dynamic", expr)
            }
            ExprKind::Dynamic => Some(None),
            ExprKind::Integer(_) => Some(Some(fixed(this.integer(
                expr,
                is_vector.into(),
                i64::MAX,
            )?))),
            _ => size(this, expr).map(Some),
        })
    }

    fn shaped(
        &mut self,
        name: &str,
        container: Container,
        shape: &Expr,
        element: &Expr,
    ) -> Option<Constraint> {
        let sizes = self.dimensions(
            container,
            shape,
            |size| size,
            |this, size| this.expected("a size or `?`", size),
        );
        let (element, sizes) = (self.type_constraint(element)?, sizes?);
        let word = name.trim_start_matches("Ranked").to_lowercase();
        let description = format!("{word} of shape {shape} of {} values", element.description);
        let mut tests = vec![
            Type::Shaped(container, Box::new(element.test)),
            Type::Shape(sizes),
        ];
        if container == Container::Vector {
            tests.push(Type::Not(Box::new(Type::Scalable)));
        }
        Some(Constraint {
            carried: inside(element.carried, &Step::Element),
            ..Constraint::of_type(Type::AllOf(tests), description)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::{GENERIC, names, plain};

    #[test]
    fn every_suggested_name_is_a_constraint() {
        for name in names() {
            assert_ne!(
                plain(name).is_some(),
                GENERIC.iter().any(|(known, _)| known == name),
                "{name}"
            );
        }
    }
}
