//! Attributes: their data model and what can be asked of them.
//!
//! Invariant: attributes are interned, so two handles of one context are equal exactly when the
//! attributes are. Only a distinct attribute is equal to nothing but itself.

mod affine;
mod body;
mod bytes;
mod construct;
mod dense;
mod dialect;
mod float;
mod float_format;
mod integer;
mod location;
mod native;
mod resource;
mod validity;

use std::num::NonZeroU32;

pub(crate) use affine::AffineRecord;
pub use affine::{
    AffineConstraint, AffineExpr, AffineExprKind, AffineMap, AffineOperator, AffineSet,
};
pub(crate) use body::{Binding, Body, Bound, StoredBody};
pub(crate) use bytes::Bytes;
pub use dense::{DenseArray, DenseElements};
pub(crate) use dense::{DenseData, ElementLayout, Scalar, pack_bits};
pub use dialect::{Opaque, Parametric};
pub use float::Float;
pub use float_format::FloatKind;
pub(crate) use float_format::Magnitude;
pub use integer::Integer;
pub use location::LocationKind;
pub use native::Element;
pub use resource::Resource;
pub(crate) use resource::ResourceRecord;

use super::context::{Context, Identifier};
use super::types::{Signedness, Type};
use crate::support::intern::Extent;

/// A handle to a constant value in a [`Context`].
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Attribute(NonZeroU32);

crate::support::stamp::debug_without_stamp!(Attribute);

pub(crate) struct AttributeRecord {
    pub(crate) kind: AttributeKind,
    pub(crate) extent: Extent,
}

/// An entry of a dictionary.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct NamedAttribute {
    /// The key.
    pub name: Identifier,
    /// The value.
    pub value: Attribute,
}

/// Where the elements of a memref lie: `strided<[4, 1], offset: ?>`.
#[derive(Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct StridedLayout {
    /// The position of the first element, or [`DYNAMIC`](crate::DYNAMIC).
    pub offset: i64,
    /// The step for each dimension, or [`DYNAMIC`](crate::DYNAMIC).
    pub strides: Box<[i64]>,
}

/// What an [`Attribute`] is made of.
#[derive(Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum AttributeKind {
    /// `unit`
    Unit,
    /// `7 : i32`; `true` and `false` are integers of type `i1`.
    #[non_exhaustive]
    Integer {
        /// An integer type or `index`.
        ty: Type,
        /// As wide as the type; 64 bits for `index`.
        value: Integer,
    },
    /// `1.5 : f32`
    Float(Float),
    /// `"text"`
    #[non_exhaustive]
    String {
        /// Any bytes, not only UTF-8.
        bytes: Box<[u8]>,
        /// The type that follows the string, if any.
        ty: Option<Type>,
    },
    /// A type used as an attribute.
    Type(Type),
    /// `[1, "two"]`
    Array(Box<[Attribute]>),
    /// `{a = 1, b}`, sorted by name.
    Dictionary(Box<[NamedAttribute]>),
    /// `@root::@nested`
    #[non_exhaustive]
    SymbolRef {
        /// The first name, as a string attribute.
        root: Attribute,
        /// The names after it, as string attributes.
        nested: Box<[Attribute]>,
    },
    /// `array<i32: 1, 2>`
    DenseArray(Box<DenseArray>),
    /// `dense<[1, 2]> : tensor<2xi32>`
    DenseElements(Box<DenseElements>),
    /// `sparse<[[0, 1]], [7]> : tensor<2x2xi32>`
    #[non_exhaustive]
    SparseElements {
        /// The type of the whole, with a static shape.
        ty: Type,
        /// Dense `i64` elements: the coordinates of each value.
        indices: Attribute,
        /// Dense elements of rank 1.
        values: Attribute,
    },
    /// `dense_resource<weights> : tensor<2xi32>`
    #[non_exhaustive]
    DenseResource {
        /// A shaped type.
        ty: Type,
        /// The bytes, which the text keeps at the end of the file.
        resource: Resource,
    },
    /// `affine_map<(d0) -> (d0 + 1)>`
    AffineMap(Box<AffineMap>),
    /// `affine_set<(d0) : (d0 >= 0)>`
    AffineSet(Box<AffineSet>),
    /// `strided<[4, 1]>`
    StridedLayout(Box<StridedLayout>),
    /// `distinct[0]<payload>`: equal to no other attribute.
    Distinct(Attribute),
    /// `loc("model.py":1:2)`
    Location(LocationKind),
    /// An attribute of an unregistered dialect.
    #[non_exhaustive]
    Opaque {
        /// The dialect and the text.
        opaque: Box<Opaque>,
        /// The type that follows the text, if any.
        ty: Option<Type>,
    },
    /// An attribute of a registered dialect.
    Dialect(Box<Parametric>),
    /// The parameter of an `opaque` item, where a string would not say all of it.
    #[doc(hidden)]
    Body(Box<StoredBody>),
}

/// Defines accessors that each give the content of one kind.
macro_rules! accessors {
    ($($(#[$doc:meta])* fn $name:ident -> $result:ty { $pattern:pat => $value:expr })*) => {$(
        $(#[$doc])*
        #[inline]
        pub fn $name(self, ctx: &Context) -> Option<$result> {
            match self.kind(ctx) {
                $pattern => Some($value),
                _ => None,
            }
        }
    )*};
}

impl Attribute {
    /// A number that no other in its context has, and that is not 0.
    #[inline]
    pub(crate) fn bits(self) -> u32 {
        self.0.get()
    }

    /// A dense number from 0, for side tables.
    #[inline]
    pub(crate) fn index(self) -> usize {
        crate::support::stamp::Stamp::split(self.0).1
    }

    #[inline]
    pub(crate) fn record(self, ctx: &Context) -> &AttributeRecord {
        ctx.attributes.get(self.0)
    }

    #[inline]
    pub(crate) fn extent(self, ctx: &Context) -> Extent {
        self.record(ctx).extent
    }

    /// What the attribute is made of.
    #[inline]
    pub fn kind(self, ctx: &Context) -> &AttributeKind {
        &self.record(ctx).kind
    }

    accessors! {
        /// The value of an integer attribute of any width.
        fn as_integer -> &Integer { AttributeKind::Integer { value, .. } => value }
        /// The value of a float attribute of any format.
        fn as_float -> Float { AttributeKind::Float(value) => *value }
        /// The type that a type attribute holds.
        fn as_type -> Type { AttributeKind::Type(ty) => *ty }
        /// The elements of an array.
        fn as_array -> &[Attribute] { AttributeKind::Array(elements) => elements }
        /// The entries of a dictionary, sorted by name.
        fn as_dictionary -> &[NamedAttribute] { AttributeKind::Dictionary(entries) => entries }
        /// The root and nested names of a symbol reference, as string attributes.
        fn as_symbol_ref -> (Attribute, &[Attribute]) { AttributeKind::SymbolRef { root, nested } => (*root, nested) }
        /// The content of an `array<...>`.
        fn as_dense_array -> &DenseArray { AttributeKind::DenseArray(array) => array }
        /// The content of a `dense<...>`.
        fn as_dense_elements -> &DenseElements { AttributeKind::DenseElements(elements) => elements }
        /// The content of an `affine_map<...>`.
        fn as_affine_map -> &AffineMap { AttributeKind::AffineMap(map) => map }
        /// The content of an `affine_set<...>`.
        fn as_affine_set -> &AffineSet { AttributeKind::AffineSet(set) => set }
        /// The content of a `loc(...)`.
        fn as_location -> &LocationKind { AttributeKind::Location(location) => location }
    }

    /// The bytes of a string.
    #[inline]
    pub fn as_bytes(self, ctx: &Context) -> Option<&[u8]> {
        match self.kind(ctx) {
            AttributeKind::String { bytes, .. } => Some(bytes),
            AttributeKind::Body(body) => Some(body.get().text),
            _ => None,
        }
    }

    /// The value of `true` or `false`.
    pub fn as_bool(self, _ctx: &Context) -> Option<bool> {
        match self {
            Self::TRUE => Some(true),
            Self::FALSE => Some(false),
            _ => None,
        }
    }

    /// The number that an integer is written as, if that fits: `255 : ui8` is 255, `-1 : i8` is
    /// -1, and `true` is 1.
    pub fn as_i64(self, ctx: &Context) -> Option<i64> {
        self.as_number(ctx)?.try_into().ok()
    }

    /// [`Attribute::as_i64`], with room for every `ui64`.
    pub(crate) fn as_number(self, ctx: &Context) -> Option<i128> {
        let AttributeKind::Integer { ty, value } = self.kind(ctx) else {
            return None;
        };
        match ty.as_integer(ctx) {
            Some((_, Signedness::Unsigned) | (1, Signedness::Signless)) => {
                value.to_u64().map(i128::from)
            }
            _ => value.to_i64().map(i128::from),
        }
    }

    /// The bits of an integer, zero-extended, if that fits: `-1 : i8` is 255.
    pub fn as_u64(self, ctx: &Context) -> Option<u64> {
        self.as_integer(ctx)?.to_u64()
    }

    /// The value of a float, rounded if its format is wider.
    pub fn as_f64(self, ctx: &Context) -> Option<f64> {
        self.as_float(ctx).map(Float::to_f64)
    }

    /// The text of a string, if it is UTF-8.
    pub fn as_str(self, ctx: &Context) -> Option<&str> {
        std::str::from_utf8(self.as_bytes(ctx)?).ok()
    }

    /// The name in a symbol reference that has no nested names, if it is UTF-8.
    pub fn as_flat_symbol(self, ctx: &Context) -> Option<&str> {
        match self.as_symbol_ref(ctx)? {
            (root, []) => root.as_str(ctx),
            _ => None,
        }
    }

    /// The elements of an `array<i32: ...>`.
    pub fn as_i32_array(self, ctx: &Context) -> Option<&[i32]> {
        self.as_dense_array(ctx)?.as_i32s()
    }

    /// The elements of an `array<i64: ...>`.
    pub fn as_i64_array(self, ctx: &Context) -> Option<&[i64]> {
        self.as_dense_array(ctx)?.as_i64s()
    }

    /// The value for `key`, if this is a dictionary that has it.
    pub fn get(self, ctx: &Context, key: &str) -> Option<Attribute> {
        let entries = self.as_dictionary(ctx)?;
        let found = entries.binary_search_by(|entry| entry.name.as_bytes(ctx).cmp(key.as_bytes()));
        found.ok().map(|index| entries[index].value)
    }

    /// The type of the value, for the kinds that have one. A plain string has `none`.
    pub fn ty(self, ctx: &Context) -> Option<Type> {
        match self.kind(ctx) {
            AttributeKind::Integer { ty, .. }
            | AttributeKind::SparseElements { ty, .. }
            | AttributeKind::DenseResource { ty, .. } => Some(*ty),
            AttributeKind::Float(value) => Some(Type::of_float(value.kind())),
            AttributeKind::String { ty, .. } | AttributeKind::Opaque { ty, .. } => {
                Some(ty.unwrap_or(Type::NONE))
            }
            AttributeKind::DenseElements(elements) => Some(elements.ty()),
            AttributeKind::Dialect(parametric) => parametric.self_type(ctx),
            _ => None,
        }
    }

    /// The name of the dialect that the attribute belongs to, registered or not.
    pub fn dialect(self, ctx: &Context) -> &str {
        match self.kind(ctx) {
            AttributeKind::Opaque { opaque, .. } => opaque.dialect(ctx),
            AttributeKind::Dialect(parametric) => &parametric.definition.dialect,
            _ => "builtin",
        }
    }
}
