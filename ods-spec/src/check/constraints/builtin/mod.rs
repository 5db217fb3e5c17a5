//! The built-in constraints.
//!
//! Invariant: one that ODS also has keeps ODS's name and description, since the verifier quotes it.

mod attributes;
mod types;

use std::sync::LazyLock;

use self::attributes::{ARRAYS, array, bound, elements, number, plain_attribute};
use self::types::{FLOATS, container, integer, plain_type};
use super::{Constraint, OfType, inside};
use crate::check::facts::{self, Step};
use crate::check::resolver::Resolver;
use crate::check::scope::OwnerKind;
use crate::limits::MAX_INTEGER_WIDTH;
use crate::model::{
    AttributeKind as Kind, AttributeTest as Attr, Boxed, Container, Repr, TypeTest as Type,
};
use crate::resolve::arity::check_arity;
use crate::syntax::ast::{Expr, ExprKind, Path, Span};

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
    ("HasShape", &["[2, ?]"]),
    ("Rank", &["n"]),
    ("MinRank", &["n"]),
    ("MaxRank", &["n"]),
    ("ElementCount", &["n"]),
    ("DialectType", &["\"dialect.name\""]),
    ("DialectAttr", &["\"dialect.name\""]),
    ("TypeWith", &["Trait"]),
    ("AttrWith", &["Trait"]),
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

/// The names of the built-in constraints, with integers of the usual widths only.
pub(crate) fn names() -> &'static [&'static str] {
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

fn plain(name: &str) -> Option<Constraint> {
    if name.ends_with("Attr") || name.starts_with("Int") {
        plain_attribute(name)
    } else {
        plain_type(name).map(|(test, description)| Constraint::of_type(test, description))
    }
}

/// The container that `RankedTensor`, `Vector` or `MemRef` builds.
pub(crate) fn shaped_container(name: &str) -> Option<Container> {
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
                    Type::Complex(Boxed::new(test)),
                    format!("complex type with {what} elements"),
                ),
                "TupleOf" => Constraint::of_type(
                    Type::Tuple(Boxed::new(test)),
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
        if self.is_sized(name, argument) {
            return self.sized(name, arguments);
        }
        match (parameters[0], shaped_container(name)) {
            (_, Some(container)) => self.shaped(name, container, argument, &arguments[1]),
            ("C", _) => self.over_type(name, argument),
            ("A", _) => self.over_attribute(name, argument),
            ("n" | "width", _) => self.over_number(name, argument),
            ("value", _) => self.exactly(argument),
            ("Trait", _) if name == "TypeWith" => self.with_trait(OwnerKind::Type, argument),
            ("Trait", _) => self.with_trait(OwnerKind::Attribute, argument),
            ("[2, ?]", _) => self.of_shape(argument),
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
                Type::AnyOf([Type::Integer(None, None), Type::Index].into()),
                "an integer type or `Index`",
            ),
            "FloatAttrOf" => (Type::Float(None), "a float type"),
            "Complex" => (
                Type::AnyOf([Type::Integer(None, None), Type::Float(None)].into()),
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
            (_, Some(_)) => bound(Attr::Members(Boxed::new(member.test)), what),
            (_, None) => bound(
                Attr::Members(Boxed::new(member.test)),
                format!("with each element {what}"),
            ),
        })
    }

    fn of_shape(&mut self, shape: &Expr) -> Option<Constraint> {
        let sizes = self.dimensions(
            Container::Any,
            shape,
            |size| size,
            |this, size| this.expected("a size or `?`", size),
        )?;
        Some(Constraint::of_type(
            Type::Dimensions(sizes.into()),
            format!("of shape {shape}"),
        ))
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
            ExprKind::String(text) if crate::resolve::names::is_bare_word(text) => text.clone(),
            _ => {
                return self.expected(
                    "a name in quotes, such as \"quant\" or \"quant.uniform\"",
                    argument,
                );
            }
        };
        Some(if name == "DialectType" {
            Constraint::of_type(Type::Named(text.clone().into()), format!("{text} type"))
        } else {
            Constraint::of_attribute(
                Attr::Named(text.clone().into()),
                Attr::Named(text.clone().into()),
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
            Type::Shaped(container, Boxed::new(element.test)),
            Type::Shape(sizes.into()),
        ];
        if container == Container::Vector {
            tests.push(Type::Not(Boxed::new(Type::Scalable)));
        }
        Some(Constraint {
            carried: inside(element.carried, &Step::Element),
            ..Constraint::of_type(Type::AllOf(tests.into()), description)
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
