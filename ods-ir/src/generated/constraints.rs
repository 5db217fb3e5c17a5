//! Tests of types and attributes, as the constant data that specs compile to.

use super::{Cases, Form, Literal, Term};
use crate::attributes::{Opaque, Parametric};
use crate::{Attribute, AttributeKind, Context, DYNAMIC, Signedness, Type, TypeKind};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Container {
    Any,
    Tensor,
    Vector,
    MemRef,
}

#[derive(Debug)]
pub enum TypeTest {
    Any,
    Integer(Option<u32>, Option<Signedness>),
    Index,
    Float(Option<&'static str>),
    None,
    Function,
    Complex(&'static TypeTest),
    Tuple(&'static TypeTest),
    Shaped(Container, &'static TypeTest),
    Rank(u32, Option<u32>),
    StaticShape,
    Shape(&'static [Option<i64>]),
    Dimensions(&'static [Option<i64>]),
    ElementCount(u64),
    Scalable,
    Dialect(Form, &'static [AttributeTest]),
    /// By `dialect` or `dialect.mnemonic`, registered or not.
    Named(&'static str),
    AnyOf(&'static [TypeTest]),
    AllOf(&'static [TypeTest]),
    Not(&'static TypeTest),
    Hook(fn(&Context, Type) -> bool),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Unit,
    Bool,
    Integer,
    Float,
    String,
    Symbol,
    FlatSymbol,
    Array,
    Dictionary,
    DenseElements,
    Elements,
    AffineMap,
    IntegerSet,
    Strided,
    Location,
}

#[derive(Debug)]
pub enum AttributeTest {
    Any,
    Kind(Kind),
    DenseArray(&'static Term),
    Typed(&'static TypeTest),
    Type(&'static TypeTest),
    Range(Option<i64>, Option<i64>),
    Length(u32, Option<u32>),
    Members(&'static AttributeTest),
    Enum(&'static Cases),
    Dialect(Form, &'static [AttributeTest]),
    Named(&'static str),
    Is(&'static Literal),
    AnyOf(&'static [AttributeTest]),
    AllOf(&'static [AttributeTest]),
    Not(&'static AttributeTest),
    Hook(fn(&Context, Attribute) -> bool),
}

pub(crate) fn is_within(count: usize, least: u32, most: Option<u32>) -> bool {
    count >= least as usize && most.is_none_or(|most| count <= most as usize)
}

pub(crate) fn is_scalable(ctx: &Context, ty: Type) -> bool {
    matches!(ty.kind(ctx), TypeKind::Vector { scalable, .. } if scalable.contains(&true))
}

/// Whether a ranked type is no more than its shape and element, so that a term can rebuild it.
fn is_plain(ctx: &Context, ty: Type) -> bool {
    match *ty.kind(ctx) {
        TypeKind::Tensor { encoding, .. } => encoding.is_none(),
        TypeKind::MemRef {
            layout,
            memory_space,
            ..
        } => layout.is_none() && memory_space.is_none(),
        _ => !is_scalable(ctx, ty),
    }
}

impl TypeTest {
    /// The first option of a choice is usually a scalar, and usually the one that passes.
    #[inline]
    pub fn accepts(&self, ctx: &Context, ty: Type) -> bool {
        let mut first = self;
        while let Self::AnyOf([option, ..]) = first {
            first = option;
        }
        let is_obvious = match *first {
            Self::Any => true,
            Self::Integer(None, None | Some(Signedness::Signless)) => {
                matches!(ty, Type::I1 | Type::I8 | Type::I16 | Type::I32 | Type::I64)
            }
            Self::Float(None) => matches!(ty, Type::F32 | Type::F64),
            _ => false,
        };
        is_obvious || self.evaluate(ctx, ty)
    }

    fn evaluate(&self, ctx: &Context, ty: Type) -> bool {
        let element_passes =
            |test: &Self| ty.element_type(ctx).is_some_and(|e| test.accepts(ctx, e));
        match *self {
            Self::Any => true,
            Self::Integer(width, signedness) => ty.as_integer(ctx).is_some_and(|found| {
                width.is_none_or(|w| w == found.0) && signedness.is_none_or(|s| s == found.1)
            }),
            Self::Index => ty == Type::INDEX,
            Self::Float(name) => ty
                .as_float(ctx)
                .is_some_and(|kind| name.is_none_or(|name| name == kind.name())),
            Self::None => ty == Type::NONE,
            Self::Function => ty.as_function(ctx).is_some(),
            Self::Complex(part) => {
                matches!(ty.kind(ctx), TypeKind::Complex(_)) && element_passes(part)
            }
            Self::Tuple(member) => ty
                .as_tuple(ctx)
                .is_some_and(|members| members.iter().all(|&m| member.accepts(ctx, m))),
            Self::Shaped(container, element) => {
                let is_container = match container {
                    Container::Any => ty.is_shaped(ctx),
                    Container::Tensor => ty.is_tensor(ctx),
                    Container::Vector => ty.is_vector(ctx),
                    Container::MemRef => ty.is_memref(ctx),
                };
                is_container && element_passes(element)
            }
            Self::Rank(least, most) => ty
                .shape(ctx)
                .is_some_and(|s| is_within(s.len(), least, most)),
            Self::StaticShape => ty.shape(ctx).is_some_and(|shape| !shape.contains(&DYNAMIC)),
            Self::Shape(sizes) => Self::Dimensions(sizes).accepts(ctx, ty) && is_plain(ctx, ty),
            Self::Dimensions(sizes) => ty.shape(ctx).is_some_and(|shape| {
                let sizes = sizes.iter().map(|size| size.unwrap_or(DYNAMIC));
                sizes.eq(shape.iter().copied())
            }),
            Self::ElementCount(count) => ty.element_count(ctx) == Some(count),
            Self::Scalable => is_scalable(ctx, ty),
            Self::Dialect(form, tests) => {
                parameters_pass(ctx, form().type_parameters(ctx, ty), tests)
            }
            Self::Named(name) => match ty.kind(ctx) {
                TypeKind::Dialect(item) => is_named(item, name),
                TypeKind::Opaque(item) => is_opaque_named(ctx, item, name),
                _ => name == "builtin",
            },
            Self::AnyOf(tests) => tests.iter().any(|test| test.accepts(ctx, ty)),
            Self::AllOf(tests) => tests.iter().all(|test| test.accepts(ctx, ty)),
            Self::Not(test) => !test.accepts(ctx, ty),
            Self::Hook(accepts) => accepts(ctx, ty),
        }
    }
}

impl AttributeTest {
    pub fn accepts(&self, ctx: &Context, value: Attribute) -> bool {
        match *self {
            Self::Any => true,
            Self::Kind(kind) => kind.accepts(ctx, value),
            Self::DenseArray(element) => matches!(
                value.kind(ctx),
                AttributeKind::DenseArray(array) if array.element_type() == element.fixed(ctx)
            ),
            Self::Typed(test) => value.ty(ctx).is_some_and(|ty| test.accepts(ctx, ty)),
            Self::Type(test) => value.as_type(ctx).is_some_and(|ty| test.accepts(ctx, ty)),
            Self::Range(least, most) => value.as_number(ctx).is_some_and(|value| {
                least.is_none_or(|l| value >= l.into()) && most.is_none_or(|m| value <= m.into())
            }),
            Self::Length(least, most) => {
                member_count(ctx, value).is_some_and(|count| is_within(count, least, most))
            }
            Self::Members(test) => member_count(ctx, value).is_some_and(|count| {
                (0..count).all(|at| member(ctx, value, at).is_some_and(|m| test.accepts(ctx, m)))
            }),
            Self::Enum(cases) => cases.accepts(ctx, value),
            Self::Dialect(form, tests) => {
                parameters_pass(ctx, form().attribute_parameters(ctx, value), tests)
            }
            Self::Named(name) => match value.kind(ctx) {
                AttributeKind::Dialect(item) => is_named(item, name),
                AttributeKind::Opaque { opaque, .. } => is_opaque_named(ctx, opaque, name),
                _ => name == "builtin",
            },
            Self::Is(literal) => literal.build(ctx) == value,
            Self::AnyOf(tests) => tests.iter().any(|test| test.accepts(ctx, value)),
            Self::AllOf(tests) => tests.iter().all(|test| test.accepts(ctx, value)),
            Self::Not(test) => !test.accepts(ctx, value),
            Self::Hook(accepts) => accepts(ctx, value),
        }
    }

    /// The list attribute of these members, if this test asks for an array or a dense array.
    pub(crate) fn collect(&self, ctx: &Context, members: &[Attribute]) -> Option<Attribute> {
        match *self {
            Self::Kind(Kind::Array) => Some(Attribute::array(ctx, members)),
            Self::DenseArray(element) => {
                let array = crate::DenseArray::new(ctx, element.fixed(ctx), members)?;
                Some(Attribute::dense_array(ctx, array))
            }
            Self::AllOf(tests) => tests.iter().find_map(|test| test.collect(ctx, members)),
            _ => None,
        }
    }
}

impl Kind {
    fn accepts(self, ctx: &Context, value: Attribute) -> bool {
        use AttributeKind as Is;
        match (self, value.kind(ctx)) {
            (Self::Bool, _) => value.as_bool(ctx).is_some(),
            (Self::FlatSymbol, Is::SymbolRef { nested, .. }) => nested.is_empty(),
            (Self::Unit, Is::Unit)
            | (Self::Integer, Is::Integer { .. })
            | (Self::Float, Is::Float(_))
            | (Self::String, Is::String { .. } | Is::Body(_))
            | (Self::Symbol, Is::SymbolRef { .. })
            | (Self::Array, Is::Array(_))
            | (Self::Dictionary, Is::Dictionary(_))
            | (Self::DenseElements | Self::Elements, Is::DenseElements(_))
            | (Self::Elements, Is::SparseElements { .. } | Is::DenseResource { .. })
            | (Self::AffineMap, Is::AffineMap(_))
            | (Self::IntegerSet, Is::AffineSet(_))
            | (Self::Strided, Is::StridedLayout(_))
            | (Self::Location, Is::Location(_)) => true,
            _ => false,
        }
    }
}

/// The length of an array, a dense array or dense elements.
pub(crate) fn member_count(ctx: &Context, list: Attribute) -> Option<usize> {
    match list.kind(ctx) {
        AttributeKind::Array(members) => Some(members.len()),
        AttributeKind::DenseArray(array) => Some(array.len()),
        AttributeKind::DenseElements(elements) => elements.len().try_into().ok(),
        _ => None,
    }
}

pub(crate) fn member(ctx: &Context, list: Attribute, index: usize) -> Option<Attribute> {
    match list.kind(ctx) {
        AttributeKind::Array(members) => members.get(index).copied(),
        AttributeKind::DenseArray(array) => array.get(ctx, index),
        AttributeKind::DenseElements(elements) => elements.get(ctx, index as u64),
        _ => None,
    }
}

fn parameters_pass(
    ctx: &Context,
    found: Option<&[Option<Attribute>]>,
    tests: &[AttributeTest],
) -> bool {
    found.is_some_and(|found| {
        tests
            .iter()
            .zip(found)
            .all(|(test, parameter)| match *parameter {
                Some(value) => test.accepts(ctx, value),
                None => matches!(test, AttributeTest::Any),
            })
    })
}

fn is_named(item: &Parametric, name: &str) -> bool {
    name == item.dialect() || name.split_once('.') == Some((item.dialect(), item.mnemonic()))
}

fn is_opaque_named(ctx: &Context, item: &Opaque, name: &str) -> bool {
    let Some((dialect, mnemonic)) = name.split_once('.') else {
        return name == item.dialect(ctx);
    };
    let continues_word = |byte: &u8| byte.is_ascii_alphanumeric() || b"_.$".contains(byte);
    let rest = item.body().strip_prefix(mnemonic.as_bytes());
    dialect == item.dialect(ctx)
        && rest.is_some_and(|rest| !rest.first().is_some_and(continues_word))
}
