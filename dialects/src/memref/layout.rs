//! Where a memref's elements are: its memory space, its offset and its strides.

use ods_ir::hooks::TypeConstraint;
use ods_ir::{
    AffineExprKind, AffineMap, AffineOperator, Attribute, AttributeKind, Context, DYNAMIC, Type,
    TypeKind,
};

use super::{Strided, Unlaid};
use crate::support::{plus, postfix, times};

/// The layout of a ranked memref, unless it is the default one.
pub(crate) fn layout(ctx: &Context, ty: Type) -> Option<Attribute> {
    match ty.kind(ctx) {
        TypeKind::MemRef { layout, .. } => *layout,
        _ => None,
    }
}

/// Whether the layout is the default one, or is `strided<[1]>`, which says the same.
pub(crate) fn has_identity_layout(ctx: &Context, ty: Type) -> bool {
    layout(ctx, ty).is_none_or(|layout| layout == Attribute::strided_layout(ctx, &[1], 0))
}

/// The memory space, unless it is the default one.
pub(crate) fn space(ctx: &Context, ty: Type) -> Option<Attribute> {
    match ty.kind(ctx) {
        TypeKind::MemRef { memory_space, .. } | TypeKind::UnrankedMemRef { memory_space, .. } => {
            *memory_space
        }
        _ => None,
    }
}

/// A layout in which an element is at the offset plus each index times its step. Any of the
/// numbers may be [`DYNAMIC`].
#[derive(Clone, PartialEq)]
pub(crate) struct Strides {
    pub offset: i64,
    pub steps: Vec<i64>,
}

impl Strides {
    /// Those of a ranked memref, if its layout is of this kind.
    pub fn of(ctx: &Context, ty: Type) -> Option<Self> {
        let shape = ty.shape(ctx).filter(|_| ty.is_memref(ctx))?;
        match layout(ctx, ty).map(|layout| layout.kind(ctx)) {
            None => Some(Self::row_major(shape)),
            Some(AttributeKind::StridedLayout(layout)) => Some(Self {
                offset: layout.offset,
                steps: layout.strides.to_vec(),
            }),
            Some(AttributeKind::AffineMap(map)) => Self::of_map(ctx, map),
            Some(_) => None,
        }
        .filter(|strides| strides.steps.len() == shape.len())
    }

    fn row_major(shape: &[i64]) -> Self {
        let (mut steps, mut step) = (vec![0; shape.len()], 1);
        for (own, &size) in steps.iter_mut().zip(shape).rev() {
            *own = step;
            // As in MLIR, nothing is known of the strides outside an empty dimension.
            step = if size == 0 {
                DYNAMIC
            } else {
                times(step, size)
            };
        }
        Self { offset: 0, steps }
    }

    fn of_map(ctx: &Context, map: &AffineMap) -> Option<Self> {
        let &[result] = &map.results[..] else {
            return None;
        };
        // A part is a list of terms, each a factor and maybe the dimension that it multiplies.
        let mut parts: Vec<Vec<(Option<u32>, i64)>> = Vec::new();
        for kind in postfix(ctx, result) {
            let part = match kind {
                AffineExprKind::Constant(value) => vec![(None, value)],
                AffineExprKind::Dimension(position) => vec![(Some(position), 1)],
                AffineExprKind::Symbol(_) => vec![(None, DYNAMIC)],
                AffineExprKind::Binary(operator, ..) => {
                    let (right, mut left) = (parts.pop()?, parts.pop()?);
                    match operator {
                        AffineOperator::Add => left.extend(right),
                        AffineOperator::Mul => {
                            let factor = right.iter().map(|term| term.1).fold(0, plus);
                            left.iter_mut()
                                .for_each(|term| term.1 = times(term.1, factor));
                        }
                        _ => return None,
                    }
                    left
                }
                _ => return None,
            };
            parts.push(part);
        }
        let mut strides = Self {
            offset: 0,
            steps: vec![0; map.dimensions as usize],
        };
        for (dimension, factor) in parts.pop()? {
            let sum = match dimension {
                Some(position) => strides.steps.get_mut(position as usize)?,
                None => &mut strides.offset,
            };
            *sum = plus(*sum, factor);
        }
        Some(strides)
    }

    /// The layout as an attribute: `strided<[4, 1], offset: 2>`.
    pub fn attribute(&self, ctx: &Context) -> Attribute {
        Attribute::strided_layout(ctx, &self.steps, self.offset)
    }
}

impl TypeConstraint for Strided {
    fn accepts(ctx: &Context, ty: Type) -> bool {
        Strides::of(ctx, ty).is_some()
    }
}

impl TypeConstraint for Unlaid {
    fn accepts(ctx: &Context, ty: Type) -> bool {
        has_identity_layout(ctx, ty)
    }
}
