//! Chooses how an attribute or a type is written, from its constraint and its directive.
//!
//! Invariant: a plain `$field` is written as ODS writes it, but where that would lose something.

use crate::format::lookahead::body;
use crate::format::owner::Owner;
use crate::model::{
    AttributeField, AttributeKind, AttributeTest, Link, Repr, Scalar, Signedness, Spelling, Term,
    Token, TypeTest,
};

const I64: Term = Term::Integer(64, Signedness::Signless);

/// The directive around an attribute.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Style {
    Plain,
    Qualified,
    Unsigned,
    Keyword,
    Hex,
    Dimensions,
    Inner,
    Quoted,
}

/// Each style's directive, and what its argument must be.
const STYLES: &[(Style, &str, &str)] = &[
    (Style::Qualified, "qualified", "an attribute"),
    (Style::Unsigned, "unsigned", "an integer of one fixed type"),
    (Style::Keyword, "keyword", "a string"),
    (Style::Quoted, "quoted", "flags or an enum"),
    (Style::Hex, "hex", "a string or bytes"),
    (
        Style::Dimensions,
        "dimensions",
        "a `List<I64Attr>` or `DenseI64ArrayAttr`",
    ),
    (
        Style::Inner,
        "inner",
        "an affine map, or a dialect's attribute whose format is in `<` and `>`, or is one parameter",
    ),
];

impl Style {
    pub fn named(word: &str) -> Option<Style> {
        STYLES
            .iter()
            .find(|style| style.1 == word)
            .map(|style| style.0)
    }

    /// The directive's name, and what its argument must be.
    pub fn requirement(self) -> (&'static str, &'static str) {
        let style = STYLES
            .iter()
            .find(|style| style.0 == self)
            .unwrap_or(&STYLES[0]);
        (style.1, style.2)
    }
}

/// The first answer that `pick` gives for the test or for a test that it implies.
fn implied<'t, T>(
    test: &'t AttributeTest,
    pick: &impl Fn(&'t AttributeTest) -> Option<T>,
) -> Option<T> {
    match test {
        AttributeTest::AllOf(tests) => tests.iter().find_map(|test| implied(test, pick)),
        _ => pick(test),
    }
}

pub(crate) fn is_kind(test: &AttributeTest, kinds: &[AttributeKind]) -> bool {
    let pick = |test: &_| matches!(test, AttributeTest::Kind(kind) if kinds.contains(kind));
    implied(test, &|test| pick(test).then_some(())).is_some()
}

pub(crate) fn dense_array(test: &AttributeTest) -> Option<Scalar> {
    implied(test, &|test| match test {
        AttributeTest::Kind(AttributeKind::DenseArray(element)) => Some(*element),
        _ => None,
    })
}

/// What the type in a type attribute must be.
pub(crate) fn held_type(test: &AttributeTest) -> Option<&TypeTest> {
    implied(test, &|test| match test {
        AttributeTest::Type(held) => Some(held),
        _ => None,
    })
}

/// What each member of a list or array must be.
pub(crate) fn member_test(test: &AttributeTest) -> &AttributeTest {
    let members = implied(test, &|test| match test {
        AttributeTest::Members(member) => Some(&**member),
        _ => None,
    });
    members.unwrap_or(&AttributeTest::Any)
}

pub(crate) fn is_integer(attribute: &AttributeField) -> bool {
    matches!(attribute.constraint.repr, Repr::Integer(_))
        || is_kind(&attribute.constraint.test, &[AttributeKind::Integer])
}

pub(crate) fn is_array(attribute: &AttributeField) -> bool {
    matches!(attribute.constraint.repr, Repr::Array | Repr::List(_))
        || is_kind(&attribute.constraint.test, &[AttributeKind::Array])
}

/// Whether it is `dense<...>`, whose members do not give its type.
pub(crate) fn is_elements(attribute: &AttributeField) -> bool {
    is_kind(
        &attribute.constraint.test,
        &[AttributeKind::DenseElements, AttributeKind::Elements],
    )
}

/// Whether `each` can go through it.
pub(crate) fn has_members(attribute: &AttributeField) -> bool {
    is_array(attribute)
        || is_elements(attribute)
        || dense_array(&attribute.constraint.test).is_some()
}

/// The dialect type that the test asks for, if it can be written without its name.
pub(crate) fn stripped_type(owner: &Owner<'_>, test: &TypeTest) -> Option<Link> {
    match test {
        TypeTest::AllOf(tests) => tests.iter().find_map(|test| stripped_type(owner, test)),
        TypeTest::Dialect(item, _) if body::can_strip(owner, *item, &Token::Bang) => Some(*item),
        _ => None,
    }
}

/// How the attribute, or each of its `members`, is written. `None` if the style does not fit.
pub(crate) fn choose(
    owner: &Owner<'_>,
    attribute: &AttributeField,
    style: Style,
    members: bool,
) -> Option<Spelling> {
    let (mut repr, mut test) = (&attribute.constraint.repr, &attribute.constraint.test);
    let mut number = None;
    if members && has_members(attribute) {
        number = dense_array(test)
            .map(Scalar::term)
            .or(is_elements(attribute).then_some(I64));
        test = member_test(test);
        repr = if let Repr::List(member) = repr {
            member
        } else if is_kind(test, &[AttributeKind::String]) {
            &Repr::String
        } else {
            &Repr::Attribute
        };
    }
    let plain = match number {
        Some(ty) => Spelling::Untyped(ty),
        None => plain(owner, repr, test),
    };
    match (style, plain) {
        (Style::Qualified, Spelling::Type(_)) => Some(Spelling::Type(None)),
        (
            Style::Qualified,
            Spelling::Stripped(_) | Spelling::StrippedNamed(_) | Spelling::DenseArray(_),
        ) => Some(Spelling::Full),
        (Style::Plain | Style::Qualified, plain) | (Style::Keyword, plain @ Spelling::Enum(_)) => {
            Some(plain)
        }
        (Style::Unsigned, Spelling::Untyped(ty @ (Term::Integer(..) | Term::Index))) => {
            Some(Spelling::Unsigned(ty))
        }
        (Style::Keyword, Spelling::String | Spelling::SymbolName) => Some(Spelling::Keyword),
        (Style::Quoted, Spelling::Enum(item)) => Some(Spelling::Quoted(item, owner.is_op())),
        (Style::Hex, Spelling::String) => Some(Spelling::Hex),
        (Style::Dimensions, _)
            if [Repr::I64Array, Repr::List(Box::new(Repr::Integer(I64)))].contains(repr) =>
        {
            Some(Spelling::Dimensions)
        }
        (Style::Inner, _) if is_kind(test, &[AttributeKind::AffineMap]) => Some(Spelling::InnerMap),
        (Style::Inner, _) => match repr {
            Repr::Dialect(item) if body::has_inner(owner, item.link) => {
                Some(Spelling::Inner(item.link))
            }
            _ => None,
        },
        _ => None,
    }
}

fn plain(owner: &Owner<'_>, repr: &Repr, test: &AttributeTest) -> Spelling {
    match repr {
        Repr::Bool => return Spelling::Untyped(Scalar::Integer(1).term()),
        Repr::Integer(ty) => return Spelling::Untyped(ty.clone()),
        Repr::F32 => return Spelling::Untyped(Scalar::F32.term()),
        Repr::F64 => return Spelling::Untyped(Scalar::F64.term()),
        Repr::String | Repr::Bytes => return Spelling::String,
        Repr::SymbolName => return Spelling::SymbolName,
        _ => {}
    }
    let is_number = is_kind(test, &[AttributeKind::Integer, AttributeKind::Float]);
    let spelling = implied(test, &|part| match part {
        AttributeTest::Enum(item) => Some(Spelling::Enum(*item)),
        _ => None,
    });
    let spelling = spelling.or_else(|| {
        implied(test, &|part| match part {
            AttributeTest::Kind(AttributeKind::DenseArray(ty)) => Some(Spelling::DenseArray(*ty)),
            AttributeTest::Typed(ty) if is_number => fixed_number(ty).map(Spelling::Untyped),
            // An op's type attribute is never stripped.
            AttributeTest::Type(_) if owner.is_op() => Some(Spelling::Type(None)),
            AttributeTest::Type(ty) => Some(Spelling::Type(stripped_type(owner, ty))),
            AttributeTest::Dialect(item, _) if body::can_strip(owner, *item, &Token::Hash) => {
                Some(Spelling::Stripped(*item))
            }
            AttributeTest::Named(name) if name.contains('.') => {
                Some(Spelling::StrippedNamed(name.clone()))
            }
            _ => None,
        })
    });
    spelling.unwrap_or(Spelling::Full)
}

fn fixed_number(test: &TypeTest) -> Option<Term> {
    match test {
        TypeTest::Integer(Some(width), Some(sign)) => Some(Term::Integer(*width, *sign)),
        TypeTest::Index => Some(Term::Index),
        TypeTest::Float(Some(name)) => Some(Term::Float(name.clone())),
        TypeTest::AllOf(tests) => tests.iter().find_map(fixed_number),
        _ => None,
    }
}
