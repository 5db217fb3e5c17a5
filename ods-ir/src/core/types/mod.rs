//! Types: their data model and what can be asked of them.
//!
//! Invariant: types are interned, so two handles of one context are equal exactly when the types are.

mod construct;
mod validity;

use std::num::NonZeroU32;
use std::sync::OnceLock;

pub(crate) use validity::{bounds_fault, memref_fault, vector_fault};

use super::attributes::{Attribute, FloatKind, Opaque, Parametric};
use super::context::Context;
use crate::support::intern::Extent;

/// The size of one dimension of a shape, or [`DYNAMIC`].
pub type Dimension = i64;

/// A dimension, stride or offset that is only known at run time; it is written `?`.
pub const DYNAMIC: Dimension = i64::MIN;

/// A handle to a type in a [`Context`].
///
/// Constructors do not check what the parser checks, such as which types may be elements.
/// [`Ir::verify`](crate::Ir::verify) refuses an op that holds such a type.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Type(NonZeroU32);

crate::support::stamp::debug_without_stamp!(Type);

pub(crate) struct TypeRecord {
    kind: TypeKind,
    pub(crate) extent: Extent,
    /// The printed form, kept for short types whose text is the same in every file.
    pub(crate) text: OnceLock<Box<[u8]>>,
}

pub use ods_program::Signedness;

/// What a [`Type`] is made of.
#[derive(Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TypeKind {
    /// `i32`, `si8`, `ui1`
    #[non_exhaustive]
    Integer {
        /// The number of bits.
        width: u32,
        /// How the top bit reads.
        signedness: Signedness,
    },
    /// `index`
    Index,
    /// `f32`, `bf16`, `f8E5M2`
    Float(FloatKind),
    /// `none`
    None,
    /// `complex<f32>`
    Complex(Type),
    /// `tuple<i32, f32>`
    Tuple(Box<[Type]>),
    /// `(i32) -> f32`
    #[non_exhaustive]
    Function {
        /// The types of the arguments.
        inputs: Box<[Type]>,
        /// The types of the results.
        results: Box<[Type]>,
    },
    /// `tensor<2x?xf32>`
    #[non_exhaustive]
    Tensor {
        /// The size of each dimension.
        shape: Box<[Dimension]>,
        /// The type of the elements.
        element: Type,
        /// What follows the element type.
        encoding: Option<Attribute>,
    },
    /// `tensor<*xf32>`
    #[non_exhaustive]
    UnrankedTensor {
        /// The type of the elements.
        element: Type,
    },
    /// `vector<2x[4]xf32>`
    #[non_exhaustive]
    Vector {
        /// The size of each dimension.
        shape: Box<[Dimension]>,
        /// For each dimension, whether it is multiplied by a factor known at run time.
        scalable: Box<[bool]>,
        /// The type of the elements.
        element: Type,
    },
    /// `memref<2x?xf32, strided<[?, 1]>, 3>`
    #[non_exhaustive]
    MemRef {
        /// The size of each dimension.
        shape: Box<[Dimension]>,
        /// The type of the elements.
        element: Type,
        /// An affine map, a strided layout or an attribute of a dialect; absent for the identity map.
        layout: Option<Attribute>,
        /// Absent for the default space, 0.
        memory_space: Option<Attribute>,
    },
    /// `memref<*xf32>`
    #[non_exhaustive]
    UnrankedMemRef {
        /// The type of the elements.
        element: Type,
        /// Absent for the default space, 0.
        memory_space: Option<Attribute>,
    },
    /// A type of an unregistered dialect.
    Opaque(Opaque),
    /// A type of a registered dialect.
    Dialect(Box<Parametric>),
}

impl Type {
    /// A number that no other in its context has, and that is not 0.
    #[inline]
    pub(crate) fn bits(self) -> u32 {
        self.0.get()
    }

    #[inline]
    pub(crate) fn record(self, ctx: &Context) -> &TypeRecord {
        ctx.types.get(self.0)
    }

    #[inline]
    pub(crate) fn extent(self, ctx: &Context) -> Extent {
        self.record(ctx).extent
    }

    /// What the type is made of.
    #[inline]
    pub fn kind(self, ctx: &Context) -> &TypeKind {
        &self.record(ctx).kind
    }

    /// The element type of a tensor, vector, memref or complex type.
    pub fn element_type(self, ctx: &Context) -> Option<Type> {
        match *self.kind(ctx) {
            TypeKind::Complex(element)
            | TypeKind::Tensor { element, .. }
            | TypeKind::UnrankedTensor { element }
            | TypeKind::Vector { element, .. }
            | TypeKind::MemRef { element, .. }
            | TypeKind::UnrankedMemRef { element, .. } => Some(element),
            _ => None,
        }
    }

    /// The dimensions of a ranked tensor, a vector or a ranked memref.
    pub fn shape(self, ctx: &Context) -> Option<&[Dimension]> {
        match self.kind(ctx) {
            TypeKind::Tensor { shape, .. }
            | TypeKind::Vector { shape, .. }
            | TypeKind::MemRef { shape, .. } => Some(shape),
            _ => None,
        }
    }

    /// The number of elements of a static shape, or `u64::MAX` if there are more.
    pub fn element_count(self, ctx: &Context) -> Option<u64> {
        self.shape(ctx)?.iter().try_fold(1u64, |count, &size| {
            Some(count.saturating_mul(u64::try_from(size).ok()?))
        })
    }

    /// Whether this is a tensor, vector or memref, ranked or not.
    pub fn is_shaped(self, ctx: &Context) -> bool {
        self.is_tensor(ctx) || self.is_vector(ctx) || self.is_memref(ctx)
    }

    /// Whether this is a tensor, ranked or not.
    pub fn is_tensor(self, ctx: &Context) -> bool {
        matches!(
            self.kind(ctx),
            TypeKind::Tensor { .. } | TypeKind::UnrankedTensor { .. }
        )
    }

    /// Whether this is a vector.
    pub fn is_vector(self, ctx: &Context) -> bool {
        matches!(self.kind(ctx), TypeKind::Vector { .. })
    }

    /// Whether this is a memref, ranked or not.
    pub fn is_memref(self, ctx: &Context) -> bool {
        matches!(
            self.kind(ctx),
            TypeKind::MemRef { .. } | TypeKind::UnrankedMemRef { .. }
        )
    }

    /// The inputs and results of a function type.
    pub fn as_function(self, ctx: &Context) -> Option<(&[Type], &[Type])> {
        match self.kind(ctx) {
            TypeKind::Function { inputs, results } => Some((inputs, results)),
            _ => None,
        }
    }

    /// The members of a tuple type.
    pub fn as_tuple(self, ctx: &Context) -> Option<&[Type]> {
        match self.kind(ctx) {
            TypeKind::Tuple(members) => Some(members),
            _ => None,
        }
    }

    /// The width and signedness of an integer type; `index` is not one.
    pub fn as_integer(self, ctx: &Context) -> Option<(u32, Signedness)> {
        match *self.kind(ctx) {
            TypeKind::Integer { width, signedness } => Some((width, signedness)),
            _ => None,
        }
    }

    /// The format of a float type.
    pub fn as_float(self, ctx: &Context) -> Option<FloatKind> {
        match *self.kind(ctx) {
            TypeKind::Float(kind) => Some(kind),
            _ => None,
        }
    }

    /// The width of an integer or float type; `index` has none.
    pub fn bit_width(self, ctx: &Context) -> Option<u32> {
        match *self.kind(ctx) {
            TypeKind::Integer { width, .. } => Some(width),
            TypeKind::Float(kind) => Some(kind.width()),
            _ => None,
        }
    }

    /// The width and signedness of an integer constant of this type: `index` holds 64 signed bits.
    pub(crate) fn integer_storage(self, ctx: &Context) -> Option<(u32, Signedness)> {
        if self == Self::INDEX {
            return Some((64, Signedness::Signed));
        }
        self.as_integer(ctx)
    }

    /// The name of the dialect that the type belongs to, registered or not.
    pub fn dialect(self, ctx: &Context) -> &str {
        match self.kind(ctx) {
            TypeKind::Opaque(opaque) => opaque.dialect(ctx),
            TypeKind::Dialect(parametric) => &parametric.definition.dialect,
            _ => "builtin",
        }
    }
}
