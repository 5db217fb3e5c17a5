//! When two types may describe one value.
//!
//! Invariant: every relation is symmetric.

use ods_ir::{Context, DYNAMIC, Dialect, Dimension, FloatKind, Signedness, Type};

use super::{ResourceType, TfType, VariantType};

/// What a ref type refers to, such as `f32` for `!tf_type.f32ref`. Other types give `None`.
pub fn referent(ctx: &Context, ty: Type) -> Option<Type> {
    if ty.dialect(ctx) != TfType::NAME {
        return None;
    }
    let unsigned = |width| Type::integer(ctx, width, Signedness::Unsigned);
    macro_rules! referents {
        ($($reference:ident => $referent:expr,)*) => {$(
            if super::$reference::cast(ctx, ty).is_some() {
                return Some($referent);
            }
        )*};
    }
    referents! {
        HalfRefType => Type::F16,
        Bfloat16RefType => Type::BF16,
        F32RefType => Type::F32,
        F64RefType => Type::F64,
        BoolRefType => Type::I1,
        Int4RefType => Type::integer(ctx, 4, Signedness::Signed),
        Int8RefType => Type::I8,
        Int16RefType => Type::I16,
        Int32RefType => Type::I32,
        Int64RefType => Type::I64,
        Uint4RefType => unsigned(4),
        Uint8RefType => unsigned(8),
        Uint16RefType => unsigned(16),
        Uint32RefType => unsigned(32),
        Uint64RefType => unsigned(64),
        Complex64RefType => Type::complex(ctx, Type::F32),
        Complex128RefType => Type::complex(ctx, Type::F64),
        Float8E4m3FnRefType => Type::float(ctx, FloatKind::F8E4M3FN),
        Float8E5m2RefType => Type::float(ctx, FloatKind::F8E5M2),
        Float8E4m3FnuzRefType => Type::float(ctx, FloatKind::F8E4M3FNUZ),
        Float8E4m3B11FnuzRefType => Type::float(ctx, FloatKind::F8E4M3B11FNUZ),
        Float8E5m2FnuzRefType => Type::float(ctx, FloatKind::F8E5M2FNUZ),
        StringRefType => super::StringType::new(ctx).into(),
        Qint8RefType => super::Qint8Type::new(ctx).into(),
        Qint16RefType => super::Qint16Type::new(ctx).into(),
        Qint32RefType => super::Qint32Type::new(ctx).into(),
        Quint8RefType => super::Quint8Type::new(ctx).into(),
        Quint16RefType => super::Quint16Type::new(ctx).into(),
        ResourceRefType => bare_resource(ctx),
        VariantRefType => bare_variant(ctx),
    }
    None
}

/// Replaces a ref type, alone or as a tensor's element, by what it refers to.
pub fn drop_ref(ctx: &Context, ty: Type) -> Type {
    map_element(ctx, ty, |element| referent(ctx, element))
}

/// Makes a resource or a variant, alone or as a tensor's element, forget its subtypes.
pub fn drop_subtypes(ctx: &Context, ty: Type) -> Type {
    map_element(ctx, ty, |element| {
        let resource = ResourceType::cast(ctx, element).map(|_| bare_resource(ctx));
        resource.or_else(|| VariantType::cast(ctx, element).map(|_| bare_variant(ctx)))
    })
}

/// Whether the types, without refs, are equal or are tensors whose shapes broadcast and whose
/// elements agree. Resources and variants agree if the subtypes that both have are compatible.
pub fn broadcast_compatible(ctx: &Context, a: Type, b: Type) -> bool {
    let mut pairs = Vec::new();
    let mut next = Some((a, b));
    while let Some((a, b)) = next {
        let (a, b) = (drop_ref(ctx, a), drop_ref(ctx, b));
        if a != b {
            let Some((a, b)) = broadcast_elements(ctx, a, b) else {
                return false;
            };
            match (subtypes(ctx, a), subtypes(ctx, b)) {
                _ if a == b => {}
                (Some(a), Some(b)) => pairs.extend(a.into_iter().zip(b)),
                _ => return false,
            }
        }
        next = pairs.pop();
    }
    true
}

/// Whether both are tensors whose shapes broadcast, and whose elements are equal but for refs and
/// subtypes.
pub fn broadcast_compatible_without_subtypes(ctx: &Context, a: Type, b: Type) -> bool {
    let erase = |element| drop_subtypes(ctx, drop_ref(ctx, element));
    broadcast_elements(ctx, a, b).is_some_and(|(a, b)| a == b || erase(a) == erase(b))
}

/// Whether the types are equal, or have equal elements and shapes that agree wherever both are
/// known. The kind of container does not count.
pub fn shape_compatible(ctx: &Context, a: Type, b: Type) -> bool {
    if !a.is_shaped(ctx) || !b.is_shaped(ctx) {
        return a == b;
    }
    let shapes_agree = a.shape(ctx).zip(b.shape(ctx)).is_none_or(|(a, b)| {
        a.len() == b.len() && a.iter().zip(b).all(|(&a, &b)| may_be_equal(a, b))
    });
    shapes_agree && a.element_type(ctx) == b.element_type(ctx)
}

fn may_be_equal(a: Dimension, b: Dimension) -> bool {
    a == b || a == DYNAMIC || b == DYNAMIC
}

/// The elements of two tensors whose shapes broadcast.
fn broadcast_elements(ctx: &Context, a: Type, b: Type) -> Option<(Type, Type)> {
    let broadcasts = a.shape(ctx).zip(b.shape(ctx)).is_none_or(|(a, b)| {
        let mut aligned = a.iter().rev().zip(b.iter().rev());
        aligned.all(|(&a, &b)| may_be_equal(a, b) || a == 1 || b == 1)
    });
    let elements = a.element_type(ctx).zip(b.element_type(ctx));
    elements.filter(|_| a.is_tensor(ctx) && b.is_tensor(ctx) && broadcasts)
}

fn map_element(ctx: &Context, ty: Type, replace: impl Fn(Type) -> Option<Type>) -> Type {
    let element = ty.element_type(ctx).unwrap_or(ty);
    replace(element).map_or(ty, |element| ty.with_element_type(ctx, element))
}

fn subtypes(ctx: &Context, ty: Type) -> Option<Vec<Type>> {
    let of_resource = ResourceType::cast(ctx, ty).map(|resource| resource.subtypes(ctx));
    of_resource.or_else(|| VariantType::cast(ctx, ty).map(|variant| variant.subtypes(ctx)))
}

fn bare_resource(ctx: &Context) -> Type {
    ResourceType::new(ctx, &[])
        .expect("subtypes are optional")
        .into()
}

fn bare_variant(ctx: &Context) -> Type {
    VariantType::new(ctx, &[])
        .expect("subtypes are optional")
        .into()
}
