//! Tells whether types are compatible, which a spec writes `a ~ b`: they may be the same at run time.

use ods_program::{Equation, ParametricTrait};

use super::numbers::max_shape;
use super::terms::{EvaluateEquation, EvaluateTerm, Fields, Stuck, Types};
use crate::support::stack::with_stack;
use crate::{Context, Type, TypeKind};

/// Whether the equation holds if compatible types count as the same.
pub(crate) fn holds_compatibly(equation: &Equation, of: &impl Fields) -> bool {
    let ctx = of.env().ctx;
    let verdict = || match equation {
        Equation::AllSame(_) if equation.holds(of) => Ok(true),
        Equation::AllSame(terms) => {
            let mut types = Types::new();
            for term in terms {
                types.extend(term.types(of, 0)?);
            }
            Ok(are_compatible(ctx, &types))
        }
        Equation::Equal(left, right) => {
            let left = left.types(of, 0)?;
            Ok(in_pairs(ctx, &left, &right.types(of, left.len())?))
        }
    };
    verdict().unwrap_or_else(|stuck: Stuck| stuck == Stuck::Unranked)
}

fn in_pairs(ctx: &Context, left: &[Type], right: &[Type]) -> bool {
    left.len() == right.len()
        && left
            .iter()
            .zip(right)
            .all(|(&a, &b)| are_compatible(ctx, &[a, b]))
}

fn are_compatible(ctx: &Context, types: &[Type]) -> bool {
    types.iter().all(|&ty| ty == types[0])
        || types.iter().all(|&ty| are_alike(ctx, types[0], ty))
            && max_shape(ctx, types) != Err(Stuck::Mismatch)
}

/// Whether two types are compatible in all but their own shapes.
fn are_alike(ctx: &Context, left: Type, right: Type) -> bool {
    let of_one_container =
        left.is_tensor(ctx) && right.is_tensor(ctx) || left.is_memref(ctx) && right.is_memref(ctx);
    left == right
        || with_stack(|| match (left.kind(ctx), right.kind(ctx)) {
            (TypeKind::Tuple(left), TypeKind::Tuple(right)) => in_pairs(ctx, left, right),
            // Only a type's own dialect could say which of its types go together.
            (TypeKind::Opaque(_), TypeKind::Opaque(_)) => left.dialect(ctx) == right.dialect(ctx),
            (TypeKind::Dialect(left), TypeKind::Dialect(right)) => {
                left.definition
                    .traits
                    .contains(&ParametricTrait::AlwaysCompatible)
                    && (left.dialect(), left.mnemonic()) == (right.dialect(), right.mnemonic())
            }
            _ => {
                of_one_container
                    && in_pairs(
                        ctx,
                        left.element_type(ctx).as_slice(),
                        right.element_type(ctx).as_slice(),
                    )
            }
        })
}
