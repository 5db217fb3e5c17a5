//! Says which types have a text that reads back. The parser and the verifier share these rules.
//!
//! Invariant: each check looks at one type and not at its parts, and interns nothing.

use ods_program::ParametricTrait;

use super::{DYNAMIC, Dimension, Type, TypeKind};
use crate::core::attributes::{Attribute, AttributeKind};
use crate::core::context::Context;

impl Type {
    /// Whether it is a number, a type that is kept as text and so may be anything, or a dialect's
    /// type that has the trait which the container `needs`.
    fn is_element(self, ctx: &Context, needs: Option<ParametricTrait>) -> bool {
        match self.kind(ctx) {
            TypeKind::Integer { .. }
            | TypeKind::Index
            | TypeKind::Float(_)
            | TypeKind::Opaque(_) => true,
            TypeKind::Dialect(item) => {
                needs.is_none_or(|needed| item.definition.traits.contains(&needed))
                    || item.body(ctx).is_some()
            }
            _ => false,
        }
    }

    fn is_complex_or_vector(self, ctx: &Context) -> bool {
        matches!(
            self.kind(ctx),
            TypeKind::Complex(_) | TypeKind::Vector { .. }
        )
    }

    pub(crate) fn is_vector_element(self, ctx: &Context) -> bool {
        self.is_element(ctx, Some(ParametricTrait::VectorElement))
    }

    pub(crate) fn is_tensor_element(self, ctx: &Context) -> bool {
        self.is_element(ctx, None) || self.is_complex_or_vector(ctx)
    }

    pub(crate) fn is_memref_element(self, ctx: &Context) -> bool {
        self.is_element(ctx, Some(ParametricTrait::MemRefElement))
            || self.is_complex_or_vector(ctx)
            || self.is_memref(ctx)
    }

    pub(crate) fn is_complex_part(self, ctx: &Context) -> bool {
        matches!(
            self.kind(ctx),
            TypeKind::Integer { .. } | TypeKind::Float(_)
        )
    }
}

impl Attribute {
    /// Whether it belongs to a dialect, and so may be a memref's layout or its memory space.
    pub(crate) fn is_foreign(self, ctx: &Context) -> bool {
        matches!(
            self.kind(ctx),
            AttributeKind::Opaque { .. } | AttributeKind::Dialect(_)
        )
    }

    /// Whether it belongs to a dialect that does not call it a memory space.
    pub(crate) fn may_be_layout(self, ctx: &Context) -> bool {
        self.is_foreign(ctx) && !self.is_memory_space(ctx)
    }

    /// If it has the trait `SizeBounds`, its bounds, with [`DYNAMIC`] for each size that has none.
    pub(crate) fn size_bounds(self, ctx: &Context) -> Option<Vec<Dimension>> {
        let AttributeKind::Dialect(item) = self.kind(ctx) else {
            return None;
        };
        item.definition
            .traits
            .contains(&ParametricTrait::SizeBounds)
            .then_some(())?;
        let list = (*item.parameters.first()?)?;
        match list.as_array(ctx) {
            Some(bounds) => bounds.iter().map(|bound| bound.as_i64(ctx)).collect(),
            None => list.as_i64_array(ctx).map(Vec::from),
        }
    }

    /// Whether it is a built-in kind of memory space, or has the trait `MemorySpace`.
    pub(crate) fn is_memory_space(self, ctx: &Context) -> bool {
        match self.kind(ctx) {
            AttributeKind::Integer { .. }
            | AttributeKind::String { .. }
            | AttributeKind::Dictionary(_) => true,
            AttributeKind::Dialect(item) => item
                .definition
                .traits
                .contains(&ParametricTrait::MemorySpace),
            _ => false,
        }
    }
}

impl TypeKind {
    /// Why the parser would refuse the type's text, in MLIR's words.
    pub(crate) fn fault(&self, ctx: &Context) -> Option<String> {
        let is_invalid = |&size: &Dimension| size < 0 && size != DYNAMIC;
        let message = match self {
            Self::Complex(part) if !part.is_complex_part(ctx) => "invalid element type for complex",
            Self::Tensor { shape, .. } if shape.iter().any(is_invalid) => {
                "invalid tensor dimension size"
            }
            Self::Tensor { element, .. } | Self::UnrankedTensor { element }
                if !element.is_tensor_element(ctx) =>
            {
                "invalid tensor element type"
            }
            Self::Tensor {
                shape,
                encoding: Some(encoding),
                ..
            } => return bounds_fault(ctx, shape, *encoding),
            Self::Vector { shape, element, .. } => return vector_fault(ctx, shape, *element),
            Self::MemRef { shape, .. } if shape.iter().any(is_invalid) => "invalid memref size",
            Self::MemRef { element, .. } | Self::UnrankedMemRef { element, .. }
                if !element.is_memref_element(ctx) =>
            {
                "invalid memref element type"
            }
            Self::MemRef {
                shape,
                layout,
                memory_space,
                ..
            } => return memref_fault(ctx, shape.len(), *layout, *memory_space),
            Self::UnrankedMemRef { memory_space, .. } => {
                return memref_fault(ctx, 0, None, *memory_space);
            }
            Self::Dialect(parametric) => return parametric.fault(ctx),
            _ => return None,
        };
        Some(message.to_owned())
    }
}

pub(crate) fn bounds_fault(
    ctx: &Context,
    shape: &[Dimension],
    encoding: Attribute,
) -> Option<String> {
    let (bounds, rank) = (encoding.size_bounds(ctx)?, shape.len());
    if bounds.len() != rank {
        return Some(format!(
            "a tensor of rank {rank} needs as many bounds, but has {}",
            bounds.len()
        ));
    }
    let at = (0..rank).find(|&at| shape[at] != DYNAMIC && bounds[at] != DYNAMIC)?;
    Some(format!(
        "dimension {at} has a static size, and so cannot have a bound"
    ))
}

pub(crate) fn vector_fault(ctx: &Context, shape: &[Dimension], element: Type) -> Option<String> {
    if !element.is_vector_element(ctx) {
        return Some("failed to verify 'elementType': VectorElementTypeInterface instance".into());
    }
    shape.iter().any(|&size| size <= 0).then(|| {
        let sizes = crate::text::parse::listed(shape);
        format!("vector types must have positive constant sizes but got {sizes}")
    })
}

pub(crate) fn memref_fault(
    ctx: &Context,
    rank: usize,
    layout: Option<Attribute>,
    space: Option<Attribute>,
) -> Option<String> {
    let is_space = |space: Attribute| space.is_foreign(ctx) || space.is_memory_space(ctx);
    let of_layout = layout.and_then(|layout| match layout.kind(ctx) {
        AttributeKind::AffineMap(map) => (map.dimensions as usize != rank).then(|| {
            let dimensions = map.dimensions;
            format!("memref layout mismatch between rank and affine map: {rank} != {dimensions}")
        }),
        AttributeKind::StridedLayout(layout) => (layout.strides.len() != rank)
            .then(|| "expected the number of strides to match the rank".to_owned()),
        _ => (!layout.may_be_layout(ctx)).then(|| "unsupported memref layout".to_owned()),
    });
    of_layout.or_else(|| {
        (!space.is_none_or(is_space)).then(|| "unsupported memory space Attribute".to_owned())
    })
}
