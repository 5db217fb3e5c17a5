//! Makes attributes.
//!
//! Invariant: each kind has one constructor that interns it, in its canonical form.

use std::hash::Hash;

use smallvec::SmallVec;

use super::{
    AffineConstraint, AffineExpr, AffineMap, AffineSet, Attribute, AttributeKind, AttributeRecord,
    Body, DenseArray, DenseElements, Float, Integer, LocationKind, NamedAttribute, Opaque,
    Parametric, Resource, StridedLayout,
};
use crate::core::context::{Context, Identifier};
use crate::core::definition::Form;
use crate::core::types::{Signedness, Type};
use crate::support::bytes::same;
use crate::support::intern::{Extent, Marks, preset};

impl Attribute {
    /// `unit`
    pub const UNIT: Self = Self(preset(0));
    /// `false`
    pub const FALSE: Self = Self(preset(1));
    /// `true`
    pub const TRUE: Self = Self(preset(2));
    /// `{}`
    pub const EMPTY_DICTIONARY: Self = Self(preset(3));

    /// Interns the constants above, in their order.
    pub(crate) fn intern_presets(ctx: &Context) {
        let bit = |value| AttributeKind::Integer {
            ty: Type::I1,
            value: Integer::from_u64(1, value),
        };
        for kind in [
            AttributeKind::Unit,
            bit(0),
            bit(1),
            AttributeKind::Dictionary(Box::default()),
        ] {
            ctx.attributes.push(AttributeRecord::new(ctx, kind));
        }
    }

    #[inline]
    pub(super) fn intern<K: Hash>(
        ctx: &Context,
        key: K,
        matches: impl Fn(&AttributeKind) -> bool,
        make: impl FnOnce() -> AttributeKind,
    ) -> Self {
        let make = |_| AttributeRecord::new(ctx, make());
        Self(
            ctx.attributes
                .intern(key, |record, _| matches(&record.kind), make),
        )
    }

    /// Interns a kind that is cheap to make, or that the caller had to build anyway.
    pub(super) fn intern_owned(ctx: &Context, kind: AttributeKind) -> Self {
        Self(ctx.attributes.intern(
            kind,
            |record, kind| record.kind == *kind,
            |kind| AttributeRecord::new(ctx, kind),
        ))
    }

    /// `true` or `false`
    pub const fn bool(value: bool) -> Self {
        if value { Self::TRUE } else { Self::FALSE }
    }

    /// An integer of type `ty`; `value` wraps around if it does not fit.
    ///
    /// # Panics
    /// If `ty` is neither an integer type nor `index`.
    pub fn integer(ctx: &Context, ty: Type, value: i64) -> Self {
        let (width, _) = integer_storage(ctx, ty);
        Self::exact_integer(ctx, ty, Integer::from_i64(width, value))
    }

    /// An integer of type `ty`; `value` is truncated to it, or extended as its signedness says.
    ///
    /// # Panics
    /// If `ty` is neither an integer type nor `index`.
    pub fn of_integer(ctx: &Context, ty: Type, value: Integer) -> Self {
        let value = match integer_storage(ctx, ty) {
            (width, _) if width == value.width() => value,
            (width, Signedness::Unsigned) => value.zero_extend(width),
            (width, _) => value.sign_extend(width),
        };
        Self::exact_integer(ctx, ty, value)
    }

    /// `value` is as wide as `ty`.
    pub(crate) fn exact_integer(ctx: &Context, ty: Type, value: Integer) -> Self {
        if ty == Type::I1 {
            return Self::bool(!value.is_zero());
        }
        Self::intern_owned(ctx, AttributeKind::Integer { ty, value })
    }

    /// The float of type `ty` that is nearest to `value`.
    ///
    /// # Panics
    /// If `ty` is not a float type.
    pub fn float(ctx: &Context, ty: Type, value: f64) -> Self {
        let kind = ty
            .as_float(ctx)
            .expect("a float attribute needs a float type");
        Self::of_float(ctx, Float::from_f64(kind, value))
    }

    /// A float of any format, bit for bit.
    pub fn of_float(ctx: &Context, value: Float) -> Self {
        Self::intern_owned(ctx, AttributeKind::Float(value))
    }

    /// A string of any bytes.
    pub fn string(ctx: &Context, bytes: impl AsRef<[u8]>) -> Self {
        Self::typed_string(ctx, bytes.as_ref(), Type::NONE)
    }

    /// `"bytes" : ty`
    pub fn typed_string(ctx: &Context, bytes: &[u8], ty: Type) -> Self {
        let ty = (ty != Type::NONE).then_some(ty);
        Self::intern(
            ctx,
            (bytes, ty),
            |kind| matches!(kind, AttributeKind::String { bytes: b, ty: t } if same(b, bytes) && *t == ty),
            || AttributeKind::String {
                bytes: bytes.into(),
                ty,
            },
        )
    }

    /// A type as an attribute.
    pub fn of_type(ctx: &Context, ty: Type) -> Self {
        Self::intern(
            ctx,
            ty,
            |kind| matches!(kind, AttributeKind::Type(other) if *other == ty),
            || AttributeKind::Type(ty),
        )
    }

    /// `[elements]`
    pub fn array(ctx: &Context, elements: &[Attribute]) -> Self {
        Self::intern(
            ctx,
            (b'a', elements),
            |kind| matches!(kind, AttributeKind::Array(other) if **other == *elements),
            || AttributeKind::Array(elements.into()),
        )
    }

    /// A dictionary, sorted by name. Of entries with the same name, the last one counts.
    pub fn dictionary(
        ctx: &Context,
        entries: impl IntoIterator<Item = (Identifier, Attribute)>,
    ) -> Self {
        let mut entries: SmallVec<[NamedAttribute; 16]> = entries
            .into_iter()
            .map(|(name, value)| NamedAttribute { name, value })
            .collect();
        Self::dictionary_from(ctx, &mut entries)
    }

    /// As [`Self::dictionary`], using `entries` as room to sort in.
    pub(crate) fn dictionary_from(ctx: &Context, entries: &mut [NamedAttribute]) -> Self {
        let name = |entry: &NamedAttribute| entry.name.as_bytes(ctx);
        if entries.iter().map(name).is_sorted_by(|a, b| a < b) {
            return Self::sorted_dictionary(ctx, entries);
        }
        entries.sort_by_key(name);
        let mut kept = 0;
        for index in 0..entries.len() {
            if entries
                .get(index + 1)
                .is_none_or(|next| next.name != entries[index].name)
            {
                entries[kept] = entries[index];
                kept += 1;
            }
        }
        Self::sorted_dictionary(ctx, &entries[..kept])
    }

    /// The names of `entries` are strictly increasing.
    pub(crate) fn sorted_dictionary(ctx: &Context, entries: &[NamedAttribute]) -> Self {
        if entries.is_empty() {
            return Self::EMPTY_DICTIONARY;
        }
        Self::intern(
            ctx,
            entries,
            |kind| matches!(kind, AttributeKind::Dictionary(other) if **other == *entries),
            || AttributeKind::Dictionary(entries.into()),
        )
    }

    /// `@root`, or `@root::@nested`.
    pub fn symbol_ref(ctx: &Context, root: &str, nested: &[&str]) -> Self {
        let nested: SmallVec<[Attribute; 4]> =
            nested.iter().map(|name| Self::string(ctx, name)).collect();
        Self::symbol_path(ctx, Self::string(ctx, root), &nested)
    }

    /// A symbol reference whose names are string attributes.
    pub(crate) fn symbol_path(ctx: &Context, root: Attribute, nested: &[Attribute]) -> Self {
        Self::intern_owned(
            ctx,
            AttributeKind::SymbolRef {
                root,
                nested: nested.into(),
            },
        )
    }

    /// `array<...>`
    pub fn dense_array(ctx: &Context, array: DenseArray) -> Self {
        match (array.as_i32s(), array.as_i64s()) {
            (Some(values), _) => Self::i32_array(ctx, values),
            (_, Some(values)) => Self::i64_array(ctx, values),
            _ => Self::intern_owned(ctx, AttributeKind::DenseArray(Box::new(array))),
        }
    }

    /// `array<i32: values>`
    pub fn i32_array(ctx: &Context, values: &[i32]) -> Self {
        Self::intern(
            ctx,
            (b'i', values),
            |kind| matches!(kind, AttributeKind::DenseArray(array) if array.as_i32s() == Some(values)),
            || AttributeKind::DenseArray(Box::new(DenseArray::of_i32s(values))),
        )
    }

    /// `array<i64: values>`
    pub fn i64_array(ctx: &Context, values: &[i64]) -> Self {
        Self::intern(
            ctx,
            (b'l', values),
            |kind| matches!(kind, AttributeKind::DenseArray(array) if array.as_i64s() == Some(values)),
            || AttributeKind::DenseArray(Box::new(DenseArray::of_i64s(values))),
        )
    }

    /// `array<i1: values>`
    pub fn bool_array(ctx: &Context, values: &[bool]) -> Self {
        let bytes = values.iter().map(|&value| u8::from(value)).collect();
        Self::dense_array(ctx, DenseArray::from_bytes(ctx, Type::I1, bytes))
    }

    /// `dense<...>`
    pub fn dense(ctx: &Context, elements: DenseElements) -> Self {
        Self(ctx.attributes.intern(
            elements,
            |record, elements| matches!(&record.kind, AttributeKind::DenseElements(other) if **other == *elements),
            |elements| AttributeRecord::new(ctx, AttributeKind::DenseElements(Box::new(elements))),
        ))
    }

    pub(crate) fn sparse(ctx: &Context, ty: Type, indices: Attribute, values: Attribute) -> Self {
        Self::intern_owned(
            ctx,
            AttributeKind::SparseElements {
                ty,
                indices,
                values,
            },
        )
    }

    /// `dense_resource<resource> : ty`
    pub fn dense_resource(ctx: &Context, ty: Type, resource: Resource) -> Self {
        Self::intern_owned(ctx, AttributeKind::DenseResource { ty, resource })
    }

    /// `affine_map<map>`
    pub fn affine_map(ctx: &Context, map: AffineMap) -> Self {
        Self::intern_owned(ctx, AttributeKind::AffineMap(Box::new(map)))
    }

    /// `affine_set<set>`. A set with no constraints gets `0 == 0`, as in MLIR.
    pub fn affine_set(ctx: &Context, mut set: AffineSet) -> Self {
        if set.constraints.is_empty() {
            let zero = AffineExpr::constant(ctx, 0);
            set.constraints.push(AffineConstraint::Zero(zero));
        }
        Self::intern_owned(ctx, AttributeKind::AffineSet(Box::new(set)))
    }

    /// `strided<[strides], offset: offset>`
    pub fn strided_layout(ctx: &Context, strides: &[i64], offset: i64) -> Self {
        let layout = StridedLayout {
            offset,
            strides: strides.into(),
        };
        Self::intern_owned(ctx, AttributeKind::StridedLayout(Box::new(layout)))
    }

    /// A new attribute that holds `payload` and is equal to no other.
    pub fn distinct(ctx: &Context, payload: Attribute) -> Self {
        ctx.has_distinct
            .store(true, std::sync::atomic::Ordering::Relaxed);
        Self(
            ctx.attributes
                .push(AttributeRecord::new(ctx, AttributeKind::Distinct(payload))),
        )
    }

    pub(crate) fn opaque(ctx: &Context, dialect: Identifier, body: Body<'_>, ty: Type) -> Self {
        let ty = (ty != Type::NONE).then_some(ty);
        let key = (dialect, body, ty);
        Self::intern(
            ctx,
            key,
            |kind| matches!(kind, AttributeKind::Opaque { opaque, ty } if key == (opaque.dialect, opaque.body.get(), *ty)),
            || AttributeKind::Opaque {
                opaque: Box::new(Opaque {
                    dialect,
                    body: body.stored(),
                }),
                ty,
            },
        )
    }
}

fn integer_storage(ctx: &Context, ty: Type) -> (u32, Signedness) {
    ty.integer_storage(ctx)
        .expect("an integer attribute needs an integer type or `index`")
}

impl Context {
    pub(crate) fn dialect_attribute(
        &self,
        definition: &Form,
        parameters: &[Option<Attribute>],
    ) -> Attribute {
        Attribute::intern(
            self,
            (definition.address(), parameters),
            |kind| matches!(kind, AttributeKind::Dialect(other) if other.is(definition, parameters)),
            || AttributeKind::Dialect(Parametric::new(definition, parameters)),
        )
    }
}

impl AttributeKind {
    /// The prefix of the alias that a file prints this attribute as, if it takes one.
    pub(crate) fn alias_prefix(&self) -> Option<&'static str> {
        match self {
            Self::AffineMap(_) => Some("map"),
            Self::AffineSet(_) => Some("set"),
            Self::Location(_) => Some("loc"),
            Self::Distinct(payload) if *payload != Attribute::UNIT => Some("distinct"),
            _ => None,
        }
    }
}

impl AttributeRecord {
    fn new(ctx: &Context, kind: AttributeKind) -> Self {
        let of = |attribute: &Attribute| attribute.extent(ctx);
        // The type that follows a value stands beside it, and not one level down.
        let typed = |size: usize, ty: Option<Type>| {
            Extent::leaf(size).beside(ty.map_or(Extent::leaf(0), |ty| ty.extent(ctx)))
        };
        let mut extent = match &kind {
            AttributeKind::Unit => Extent::leaf(4),
            AttributeKind::Integer { value, .. } => {
                Extent::leaf(8 + value.significant_bits() as usize / 3)
            }
            AttributeKind::Float(_) => Extent::leaf(18),
            AttributeKind::String { bytes, ty } => typed(2 + bytes.len(), *ty),
            AttributeKind::Type(ty) => ty.extent(ctx),
            AttributeKind::Array(elements) => Extent::leaf(2).around(elements.iter().map(of)),
            AttributeKind::Dictionary(entries) => {
                let names = entries
                    .iter()
                    .map(|entry| entry.name.as_bytes(ctx).len() + 3)
                    .sum::<usize>();
                Extent::leaf(2 + names).around(entries.iter().map(|entry| of(&entry.value)))
            }
            AttributeKind::SymbolRef { root, nested } => Extent {
                depth: 0,
                ..of(root).around(nested.iter().map(of)).marked(Marks::SYMBOL)
            },
            AttributeKind::DenseArray(array) => Extent::leaf(12 + 4 * array.size_in_bytes()),
            AttributeKind::DenseElements(elements) => {
                typed(10 + elements.printed_size(ctx), Some(elements.ty()))
            }
            AttributeKind::SparseElements {
                ty,
                indices,
                values,
            } => typed(10, Some(*ty)).around([of(indices), of(values)]),
            AttributeKind::DenseResource { ty, resource } => {
                ctx.contextual(typed(20 + resource.name(ctx).len(), Some(*ty)))
            }
            AttributeKind::AffineMap(map) => ctx.contextual(map.extent(ctx)),
            AttributeKind::AffineSet(set) => ctx.contextual(set.extent(ctx)),
            AttributeKind::StridedLayout(layout) => Extent::leaf(20 + 4 * layout.strides.len()),
            AttributeKind::Distinct(payload) => {
                ctx.contextual(Extent::leaf(14).around([of(payload)]))
            }
            AttributeKind::Location(location) => match location {
                LocationKind::Unknown => Extent::leaf(7),
                LocationKind::File { file, .. } => Extent::leaf(8 + of(file).size as usize),
                LocationKind::Name { name, child } => of(name).around(child.iter().map(of)),
                LocationKind::CallSite { callee, caller } => {
                    Extent::leaf(10).around([of(callee), of(caller)])
                }
                LocationKind::Fused {
                    metadata,
                    locations,
                } => Extent::leaf(7).around(metadata.iter().chain(locations).map(of)),
            },
            AttributeKind::Opaque { opaque, ty } => typed(0, *ty).beside(opaque.extent(ctx)),
            AttributeKind::Body(body) => Extent::leaf(body.get().text.len()),
            AttributeKind::Dialect(parametric) => parametric.extent(ctx),
        };
        if let AttributeKind::Location(LocationKind::File { line: 1.., .. }) = kind {
            ctx.has_positions
                .store(true, std::sync::atomic::Ordering::Relaxed);
        }
        if kind.is_suspect(ctx) {
            extent = ctx.suspect(extent);
        }
        // A location that is only an op's own prints only with debug info, so it asks for no aliases
        // until something holds it as a value.
        if let AttributeKind::Location(_) = kind {
            extent.contextual = true;
        } else {
            ctx.note_extent(extent);
        }
        Self { kind, extent }
    }
}
