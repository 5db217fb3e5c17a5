//! Tests types and attributes against constraints.
//!
//! Invariant: a hook that is missing refuses nothing, also under a `!`.

use ods_program::{AttributeKind as Kind, AttributeTest, Container, Link, TypeTest};

use super::literal::{Build, scalar_type};
use crate::core::attributes::{Opaque, Parametric};
use crate::core::item::Item;
use crate::core::links::{Env, Target};
use crate::engine::syntax::cases::is_case;
use crate::{Attribute, AttributeKind, Context, DYNAMIC, Signedness, Type, TypeKind};

/// A test of a type or of an attribute.
pub(crate) trait Accepts<T> {
    /// Whether the value passes.
    fn accepts(&self, env: &Env<'_>, value: T) -> bool;

    /// Whether the answer rests on a hook that is missing.
    fn is_uncertain(&self, env: &Env<'_>) -> bool;
}

pub(crate) fn is_within(count: usize, least: u32, most: Option<u32>) -> bool {
    count >= least as usize && most.is_none_or(|most| count <= most as usize)
}

pub(crate) fn is_scalable(ctx: &Context, ty: Type) -> bool {
    matches!(ty.kind(ctx), TypeKind::Vector { scalable, .. } if scalable.contains(&true))
}

fn has_sizes(ctx: &Context, ty: Type, sizes: &[Option<i64>]) -> bool {
    let sizes = sizes.iter().map(|size| size.unwrap_or(DYNAMIC));
    ty.shape(ctx)
        .is_some_and(|shape| sizes.eq(shape.iter().copied()))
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

impl Accepts<Type> for TypeTest {
    /// The first option of a choice is usually a scalar, and usually the one that passes.
    #[inline]
    fn accepts(&self, env: &Env<'_>, ty: Type) -> bool {
        let mut first = self;
        while let Self::AnyOf(options) = first
            && let [option, ..] = &**options
        {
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
        is_obvious || accepts_type(self, env, ty)
    }

    fn is_uncertain(&self, env: &Env<'_>) -> bool {
        match self {
            Self::Hook(hook) => type_hook(env, *hook).is_none(),
            Self::Complex(inner)
            | Self::Tuple(inner)
            | Self::Shaped(_, inner)
            | Self::Not(inner) => inner.is_uncertain(env),
            Self::AnyOf(tests) | Self::AllOf(tests) => {
                tests.iter().any(|test| test.is_uncertain(env))
            }
            Self::Dialect(_, tests) => tests.iter().any(|test| test.is_uncertain(env)),
            Self::Any
            | Self::Integer(..)
            | Self::Index
            | Self::Float(_)
            | Self::None
            | Self::Function
            | Self::Rank(..)
            | Self::StaticShape
            | Self::Shape(_)
            | Self::Dimensions(_)
            | Self::ElementCount(_)
            | Self::Scalable
            | Self::With(_)
            | Self::Named(_) => false,
        }
    }
}

fn type_hook(env: &Env<'_>, hook: Link) -> Option<fn(&Context, Type) -> bool> {
    match *env.target(hook) {
        Target::Constraint(of_type, _) => of_type,
        _ => None,
    }
}

fn attribute_hook(env: &Env<'_>, hook: Link) -> Option<fn(&Context, Attribute) -> bool> {
    match *env.target(hook) {
        Target::Constraint(_, of_attribute) => of_attribute,
        _ => None,
    }
}

fn accepts_type(test: &TypeTest, env: &Env<'_>, ty: Type) -> bool {
    use TypeTest as Is;
    let ctx = env.ctx;
    let element_passes =
        |test: &TypeTest| ty.element_type(ctx).is_some_and(|e| test.accepts(env, e));
    match *test {
        Is::Any => true,
        Is::Integer(width, signedness) => ty.as_integer(ctx).is_some_and(|found| {
            width.is_none_or(|w| w == found.0) && signedness.is_none_or(|s| s == found.1)
        }),
        Is::Index => ty == Type::INDEX,
        Is::Float(ref name) => ty
            .as_float(ctx)
            .is_some_and(|kind| name.as_ref().is_none_or(|name| name == kind.name())),
        Is::None => ty == Type::NONE,
        Is::Function => ty.as_function(ctx).is_some(),
        Is::Complex(ref part) => {
            matches!(ty.kind(ctx), TypeKind::Complex(_)) && element_passes(part)
        }
        Is::Tuple(ref member) => ty
            .as_tuple(ctx)
            .is_some_and(|members| members.iter().all(|&m| member.accepts(env, m))),
        Is::Shaped(container, ref element) => {
            let is_container = match container {
                Container::Any => ty.is_shaped(ctx),
                Container::Tensor => ty.is_tensor(ctx),
                Container::Vector => ty.is_vector(ctx),
                Container::MemRef => ty.is_memref(ctx),
            };
            is_container && element_passes(element)
        }
        Is::Rank(least, most) => ty
            .shape(ctx)
            .is_some_and(|s| is_within(s.len(), least, most)),
        Is::StaticShape => ty.shape(ctx).is_some_and(|shape| !shape.contains(&DYNAMIC)),
        Is::Shape(ref sizes) => has_sizes(ctx, ty, sizes) && is_plain(ctx, ty),
        Is::Dimensions(ref sizes) => has_sizes(ctx, ty, sizes),
        Is::ElementCount(count) => ty.element_count(ctx) == Some(count),
        Is::With(ref listed) => Item::Type(ty).has(ctx, listed),
        Is::Scalable => is_scalable(ctx, ty),
        Is::Dialect(form, ref tests) => {
            parameters_pass(env, env.form(form).type_parameters(ctx, ty), tests)
        }
        Is::Named(ref name) => match ty.kind(ctx) {
            TypeKind::Dialect(item) => is_named(item, name),
            TypeKind::Opaque(item) => is_opaque_named(ctx, item, name),
            _ => name == "builtin",
        },
        Is::AnyOf(ref tests) => tests.iter().any(|test| test.accepts(env, ty)),
        Is::AllOf(ref tests) => tests.iter().all(|test| test.accepts(env, ty)),
        Is::Not(ref test) => !test.accepts(env, ty) || test.is_uncertain(env),
        Is::Hook(hook) => type_hook(env, hook).is_none_or(|accepts| accepts(ctx, ty)),
    }
}

impl Accepts<Attribute> for AttributeTest {
    fn accepts(&self, env: &Env<'_>, value: Attribute) -> bool {
        let ctx = env.ctx;
        match *self {
            Self::Any => true,
            Self::Kind(kind) => is_of_kind(ctx, kind, value),

            Self::Typed(ref test) => value.ty(ctx).is_some_and(|ty| test.accepts(env, ty)),
            Self::Type(ref test) => value.as_type(ctx).is_some_and(|ty| test.accepts(env, ty)),
            Self::Range(least, most) => value.as_number(ctx).is_some_and(|value| {
                least.is_none_or(|l| value >= l.into()) && most.is_none_or(|m| value <= m.into())
            }),
            Self::Length(least, most) => {
                member_count(ctx, value).is_some_and(|count| is_within(count, least, most))
            }
            Self::Members(ref test) => member_count(ctx, value).is_some_and(|count| {
                (0..count).all(|at| member(ctx, value, at).is_some_and(|m| test.accepts(env, m)))
            }),
            Self::Enum(cases) => is_case(ctx, env.cases(cases), value),
            Self::Dialect(form, ref tests) => {
                parameters_pass(env, env.form(form).attribute_parameters(ctx, value), tests)
            }
            Self::Named(ref name) => match value.kind(ctx) {
                AttributeKind::Dialect(item) => is_named(item, name),
                AttributeKind::Opaque { opaque, .. } => is_opaque_named(ctx, opaque, name),
                _ => name == "builtin",
            },
            Self::With(ref listed) => Item::Attribute(value).has(ctx, listed),
            Self::Is(ref literal) => literal.build(env) == value,
            Self::AnyOf(ref tests) => tests.iter().any(|test| test.accepts(env, value)),
            Self::AllOf(ref tests) => tests.iter().all(|test| test.accepts(env, value)),
            Self::Not(ref test) => !test.accepts(env, value) || test.is_uncertain(env),
            Self::Hook(hook) => attribute_hook(env, hook).is_none_or(|accepts| accepts(ctx, value)),
        }
    }

    fn is_uncertain(&self, env: &Env<'_>) -> bool {
        match self {
            Self::Hook(hook) => attribute_hook(env, *hook).is_none(),
            Self::Typed(test) | Self::Type(test) => test.is_uncertain(env),
            Self::Members(test) | Self::Not(test) => test.is_uncertain(env),
            Self::Dialect(_, tests) | Self::AnyOf(tests) | Self::AllOf(tests) => {
                tests.iter().any(|test| test.is_uncertain(env))
            }
            Self::Any
            | Self::Kind(_)
            | Self::Range(..)
            | Self::Length(..)
            | Self::Enum(_)
            | Self::Named(_)
            | Self::With(_)
            | Self::Is(_) => false,
        }
    }
}

/// The list attribute of these members, if the test asks for an array or a dense array.
pub(crate) fn collect(
    ctx: &Context,
    test: &AttributeTest,
    members: &[Attribute],
) -> Option<Attribute> {
    match test {
        AttributeTest::Kind(Kind::Array) => Some(Attribute::array(ctx, members)),
        AttributeTest::Kind(Kind::DenseArray(element)) => {
            let array = crate::DenseArray::new(ctx, scalar_type(ctx, *element), members)?;
            Some(Attribute::dense_array(ctx, array))
        }
        AttributeTest::AllOf(tests) => tests.iter().find_map(|test| collect(ctx, test, members)),
        _ => None,
    }
}

fn is_of_kind(ctx: &Context, kind: Kind, value: Attribute) -> bool {
    use AttributeKind as Is;
    match (kind, value.kind(ctx)) {
        (Kind::DenseArray(element), Is::DenseArray(array)) => {
            array.element_type() == scalar_type(ctx, element)
        }
        (Kind::Bool, _) => value.as_bool(ctx).is_some(),
        (Kind::FlatSymbol, Is::SymbolRef { nested, .. }) => nested.is_empty(),
        (Kind::Unit, Is::Unit)
        | (Kind::Integer, Is::Integer { .. })
        | (Kind::Float, Is::Float(_))
        | (Kind::String, Is::String { .. } | Is::Body(_))
        | (Kind::Symbol, Is::SymbolRef { .. })
        | (Kind::Array, Is::Array(_))
        | (Kind::Dictionary, Is::Dictionary(_))
        | (Kind::DenseElements | Kind::Elements, Is::DenseElements(_))
        | (Kind::Elements, Is::SparseElements { .. } | Is::DenseResource { .. })
        | (Kind::AffineMap, Is::AffineMap(_))
        | (Kind::IntegerSet, Is::AffineSet(_))
        | (Kind::Strided, Is::StridedLayout(_))
        | (Kind::Location, Is::Location(_)) => true,
        _ => false,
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
    env: &Env<'_>,
    found: Option<&[Option<Attribute>]>,
    tests: &[AttributeTest],
) -> bool {
    found.is_some_and(|found| {
        tests
            .iter()
            .zip(found)
            .all(|(test, parameter)| match *parameter {
                Some(value) => test.accepts(env, value),
                None => matches!(test, AttributeTest::Any),
            })
    })
}

fn is_named(item: &Parametric, name: &str) -> bool {
    let (dialect, mnemonic) = (&*item.definition.dialect, &*item.definition.mnemonic);
    name == dialect || name.split_once('.') == Some((dialect, mnemonic))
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
