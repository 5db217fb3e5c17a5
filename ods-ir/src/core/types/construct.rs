//! Makes types.
//!
//! Invariant: each kind has one constructor that interns it, in its canonical form.

use std::hash::Hash;
use std::sync::OnceLock;

use smallvec::{SmallVec, smallvec};

use super::{Dimension, Signedness, Type, TypeKind, TypeRecord};
use crate::core::attributes::{Attribute, AttributeKind, Body, FloatKind, Opaque, Parametric};
use crate::core::context::{Context, Identifier};
use crate::core::definition::Form;
use crate::limits::MAX_INTEGER_WIDTH;
use crate::support::intern::{Extent, preset};

/// A tuple with more members than this prints as an alias.
const MAX_INLINE_TUPLE: usize = 16;
const PRESET_WIDTHS: [u32; 5] = [1, 8, 16, 32, 64];
const FIRST_FLOAT: u32 = 7;

impl Type {
    /// `i1`
    pub const I1: Self = Self(preset(0));
    /// `i8`
    pub const I8: Self = Self(preset(1));
    /// `i16`
    pub const I16: Self = Self(preset(2));
    /// `i32`
    pub const I32: Self = Self(preset(3));
    /// `i64`
    pub const I64: Self = Self(preset(4));
    /// `index`
    pub const INDEX: Self = Self(preset(5));
    /// `none`
    pub const NONE: Self = Self(preset(6));
    /// `f16`
    pub const F16: Self = Self::of_float(FloatKind::F16);
    /// `bf16`
    pub const BF16: Self = Self::of_float(FloatKind::BF16);
    /// `f32`
    pub const F32: Self = Self::of_float(FloatKind::F32);
    /// `f64`
    pub const F64: Self = Self::of_float(FloatKind::F64);

    /// Interns the constants above, in their order, and every float type.
    pub(crate) fn intern_presets(ctx: &Context) {
        let signedness = Signedness::Signless;
        let integers = PRESET_WIDTHS.map(|width| TypeKind::Integer { width, signedness });
        let floats = FloatKind::ALL.map(TypeKind::Float);
        for kind in integers
            .into_iter()
            .chain([TypeKind::Index, TypeKind::None])
            .chain(floats)
        {
            ctx.types.push(TypeRecord::new(ctx, kind));
        }
    }

    pub(crate) const fn of_float(kind: FloatKind) -> Self {
        Self(preset(FIRST_FLOAT + kind as u32))
    }

    fn intern<K: Hash>(
        ctx: &Context,
        key: K,
        matches: impl Fn(&TypeKind) -> bool,
        make: impl FnOnce() -> TypeKind,
    ) -> Self {
        Self(ctx.types.intern(
            key,
            |record, _| matches(&record.kind),
            |_| TypeRecord::new(ctx, make()),
        ))
    }

    /// Interns a kind that owns no memory.
    fn intern_plain(ctx: &Context, key: impl Hash, kind: impl Fn() -> TypeKind) -> Self {
        Self::intern(ctx, key, |other| *other == kind(), &kind)
    }

    /// An integer type.
    ///
    /// # Panics
    /// If `width` is above [`MAX_INTEGER_WIDTH`].
    pub fn integer(ctx: &Context, width: u32, signedness: Signedness) -> Self {
        assert!(
            width <= MAX_INTEGER_WIDTH,
            "integer bitwidth is limited to {MAX_INTEGER_WIDTH} bits"
        );
        match PRESET_WIDTHS.iter().position(|&preset| preset == width) {
            Some(index) if signedness == Signedness::Signless => Self(preset(index as u32)),
            _ => Self::intern_plain(ctx, (b'i', width, signedness), || TypeKind::Integer {
                width,
                signedness,
            }),
        }
    }

    /// A float type.
    pub fn float(_ctx: &Context, kind: FloatKind) -> Self {
        Self::of_float(kind)
    }

    /// `complex<element>`
    pub fn complex(ctx: &Context, element: Type) -> Self {
        Self::intern_plain(ctx, (b'c', element), || TypeKind::Complex(element))
    }

    /// `tuple<members>`
    pub fn tuple(ctx: &Context, members: &[Type]) -> Self {
        Self::intern(
            ctx,
            (b'u', members),
            |kind| matches!(kind, TypeKind::Tuple(other) if **other == *members),
            || TypeKind::Tuple(members.into()),
        )
    }

    /// `(inputs) -> (results)`
    pub fn function(ctx: &Context, inputs: &[Type], results: &[Type]) -> Self {
        Self::intern(
            ctx,
            (b'f', inputs, results),
            |kind| matches!(kind, TypeKind::Function { inputs: i, results: r } if **i == *inputs && **r == *results),
            || TypeKind::Function {
                inputs: inputs.into(),
                results: results.into(),
            },
        )
    }

    /// A ranked tensor with no encoding.
    pub fn tensor(ctx: &Context, shape: &[Dimension], element: Type) -> Self {
        Self::encoded_tensor(ctx, shape, element, None)
    }

    /// A ranked tensor that may have an encoding.
    pub fn encoded_tensor(
        ctx: &Context,
        shape: &[Dimension],
        element: Type,
        encoding: Option<Attribute>,
    ) -> Self {
        let key = (b't', shape, element, encoding);
        Self::intern(
            ctx,
            key,
            |kind| match kind {
                TypeKind::Tensor {
                    shape,
                    element,
                    encoding,
                } => key == (b't', shape, *element, *encoding),
                _ => false,
            },
            || TypeKind::Tensor {
                shape: shape.into(),
                element,
                encoding,
            },
        )
    }

    /// `tensor<*xelement>`
    pub fn unranked_tensor(ctx: &Context, element: Type) -> Self {
        Self::intern_plain(ctx, (b'T', element), || TypeKind::UnrankedTensor {
            element,
        })
    }

    /// A vector with no scalable dimension.
    pub fn vector(ctx: &Context, shape: &[Dimension], element: Type) -> Self {
        let scalable: SmallVec<[bool; 16]> = smallvec![false; shape.len()];
        Self::scalable_vector(ctx, shape, &scalable, element)
    }

    /// A vector whose dimensions are scalable where `scalable` says so.
    ///
    /// # Panics
    /// If `shape` and `scalable` differ in length.
    pub fn scalable_vector(
        ctx: &Context,
        shape: &[Dimension],
        scalable: &[bool],
        element: Type,
    ) -> Self {
        assert_eq!(
            shape.len(),
            scalable.len(),
            "each dimension needs one `scalable` flag"
        );
        let key = (b'v', shape, scalable, element);
        Self::intern(
            ctx,
            key,
            |kind| match kind {
                TypeKind::Vector {
                    shape,
                    scalable,
                    element,
                } => key == (b'v', shape, scalable, *element),
                _ => false,
            },
            || TypeKind::Vector {
                shape: shape.into(),
                scalable: scalable.into(),
                element,
            },
        )
    }

    /// A ranked memref. An identity layout and memory space 0 are the same as none.
    ///
    /// The text cannot say which of the two a lone attribute of a dialect is, so it is the space.
    pub fn memref(
        ctx: &Context,
        shape: &[Dimension],
        element: Type,
        layout: Option<Attribute>,
        memory_space: Option<Attribute>,
    ) -> Self {
        let layout = layout.filter(|layout| {
            !layout
                .as_affine_map(ctx)
                .is_some_and(|map| map.dimensions as usize == shape.len() && map.is_identity(ctx))
        });
        let (layout, memory_space) = match (layout, unless_default_space(ctx, memory_space)) {
            (Some(lone), None) if lone.is_foreign(ctx) => (None, Some(lone)),
            both => both,
        };
        let key = (b'm', shape, element, layout, memory_space);
        Self::intern(
            ctx,
            key,
            |kind| match kind {
                TypeKind::MemRef {
                    shape,
                    element,
                    layout,
                    memory_space,
                } => key == (b'm', shape, *element, *layout, *memory_space),
                _ => false,
            },
            || TypeKind::MemRef {
                shape: shape.into(),
                element,
                layout,
                memory_space,
            },
        )
    }

    /// `memref<*xelement>`. Memory space 0 is the same as none.
    pub fn unranked_memref(ctx: &Context, element: Type, memory_space: Option<Attribute>) -> Self {
        let memory_space = unless_default_space(ctx, memory_space);
        Self::intern_plain(ctx, (b'M', element, memory_space), || {
            TypeKind::UnrankedMemRef {
                element,
                memory_space,
            }
        })
    }

    pub(crate) fn opaque(ctx: &Context, dialect: Identifier, body: Body<'_>) -> Self {
        Self::intern(
            ctx,
            (b'o', dialect, body),
            |kind| matches!(kind, TypeKind::Opaque(other) if other.dialect == dialect && other.body.get() == body),
            || {
                TypeKind::Opaque(Opaque {
                    dialect,
                    body: body.stored(),
                })
            },
        )
    }

    /// The same tensor, vector or memref around another element; for any other type, `element` itself.
    pub fn with_element_type(self, ctx: &Context, element: Type) -> Self {
        match self.kind(ctx) {
            TypeKind::Tensor {
                shape, encoding, ..
            } => Self::encoded_tensor(ctx, shape, element, *encoding),
            TypeKind::UnrankedTensor { .. } => Self::unranked_tensor(ctx, element),
            TypeKind::Vector {
                shape, scalable, ..
            } => Self::scalable_vector(ctx, shape, scalable, element),
            TypeKind::MemRef {
                shape,
                layout,
                memory_space,
                ..
            } => Self::memref(ctx, shape, element, *layout, *memory_space),
            TypeKind::UnrankedMemRef { memory_space, .. } => {
                Self::unranked_memref(ctx, element, *memory_space)
            }
            _ => element,
        }
    }

    /// The prefix of the alias that a file prints this type as, if it takes one.
    pub(crate) fn alias_prefix(self, ctx: &Context) -> Option<&'static str> {
        self.kind(ctx).alias_prefix()
    }
}

fn unless_default_space(ctx: &Context, space: Option<Attribute>) -> Option<Attribute> {
    space.filter(
        |space| !matches!(space.kind(ctx), AttributeKind::Integer { value, .. } if value.is_zero()),
    )
}

impl Context {
    pub(crate) fn dialect_type(&self, definition: &Form, parameters: &[Option<Attribute>]) -> Type {
        Type::intern(
            self,
            (definition.address(), parameters),
            |kind| matches!(kind, TypeKind::Dialect(other) if other.is(definition, parameters)),
            || TypeKind::Dialect(Parametric::new(definition, parameters)),
        )
    }
}

impl TypeKind {
    fn alias_prefix(&self) -> Option<&'static str> {
        matches!(self, Self::Tuple(members) if members.len() > MAX_INLINE_TUPLE).then_some("tuple")
    }
}

impl TypeRecord {
    fn new(ctx: &Context, kind: TypeKind) -> Self {
        let of_type = |ty: &Type| ty.extent(ctx);
        let shaped = |rank: usize, element: &Type, attributes: &[Option<Attribute>]| {
            let attributes = attributes
                .iter()
                .flatten()
                .map(|attribute| attribute.extent(ctx));
            Extent::leaf(8 + 4 * rank).around(attributes.chain([of_type(element)]))
        };
        let mut extent = match &kind {
            TypeKind::Integer { .. } | TypeKind::Index | TypeKind::Float(_) | TypeKind::None => {
                Extent::leaf(4)
            }
            TypeKind::Tuple(members) => Extent::leaf(7).around(members.iter().map(of_type)),
            TypeKind::Function { inputs, results } => {
                Extent::leaf(8).around(inputs.iter().chain(results).map(of_type))
            }
            TypeKind::Complex(element) | TypeKind::UnrankedTensor { element } => {
                shaped(0, element, &[])
            }
            TypeKind::Tensor {
                shape,
                element,
                encoding,
            } => shaped(shape.len(), element, &[*encoding]),
            TypeKind::Vector { shape, element, .. } => shaped(shape.len(), element, &[]),
            TypeKind::MemRef {
                shape,
                element,
                layout,
                memory_space,
            } => shaped(shape.len(), element, &[*layout, *memory_space]),
            TypeKind::UnrankedMemRef {
                element,
                memory_space,
            } => shaped(0, element, &[*memory_space]),
            TypeKind::Opaque(opaque) => opaque.extent(ctx),
            TypeKind::Dialect(parametric) => parametric.extent(ctx),
        };
        if kind.alias_prefix().is_some() {
            extent = ctx.contextual(extent);
        }
        if kind.fault(ctx).is_some() {
            extent = ctx.suspect(extent);
        }
        ctx.note_extent(extent);
        Self {
            kind,
            extent,
            text: OnceLock::new(),
        }
    }
}
