//! Which values may be the dimensions and the symbols of an affine map.
//!
//! Invariant: one question looks at a bounded number of values, so verifying stays linear. What
//! lies further back is taken to be valid.

use ods_ir::{DYNAMIC, Ir, OpId, RegionId, Traits, Type, Value};

use super::{AffineScope, ApplyOp, DelinearizeIndexOp, ForOp, LinearizeIndexOp, ParallelOp};
use crate::memref::{AllocOp, SubViewOp, ViewOp};
use crate::support::{constant, shape};

const MOST_VALUES: usize = 64;

/// What a value serves as.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    Dimension,
    Symbol,
}

/// The region around `op` at whose top level every value is a symbol.
fn scope(ir: &Ir, mut op: OpId) -> Option<RegionId> {
    loop {
        let region = ir.parent_region(op)?;
        op = ir.region_parent_op(region)?;
        if ir.has_traits(op, Traits::ISOLATED_FROM_ABOVE) || ir.has_trait::<AffineScope>(op) {
            return Some(region);
        }
    }
}

/// Whether `user` may take the value in this role.
pub(super) fn may_serve(ir: &Ir, user: OpId, value: Value, role: Role) -> bool {
    let Some(scope) = scope(ir, user) else {
        return true;
    };
    let is_fixed = |value| {
        let region = ir
            .defining_block(value)
            .and_then(|block| ir.block_parent_region(block));
        region == Some(scope) || !ir.is_defined_in(value, scope)
    };
    let mut pending = vec![(value, role)];
    for _ in 0..MOST_VALUES {
        let Some((value, role)) = pending.pop() else {
            break;
        };
        if ir.type_of(value) != Type::INDEX {
            return false;
        } else if is_fixed(value) {
            continue;
        }
        let Some(op) = ir.defining_op(value) else {
            match role == Role::Dimension && is_counter(ir, value) {
                true => continue,
                false => return false,
            }
        };
        let (operands, mut role) = (ir.operands(op), role);
        if let ("memref.dim" | "tensor.dim", &[source, _]) = (ir.name(op), operands) {
            if is_fixed(source) {
                continue;
            }
            let Some(size) = size_source(ir, source, operands[1]) else {
                return false;
            };
            pending.extend(size.map(|size| (size, Role::Symbol)));
            continue;
        } else if !ir.is_pure(op) {
            return false;
        } else if !(ir.is::<ApplyOp>(op)
            || ir.is::<DelinearizeIndexOp>(op)
            || ir.is::<LinearizeIndexOp>(op))
        {
            role = Role::Symbol;
        }
        pending.extend(
            operands
                .iter()
                .take(MOST_VALUES)
                .map(|&operand| (operand, role)),
        );
    }
    true
}

fn is_counter(ir: &Ir, argument: Value) -> bool {
    let owner = ir
        .defining_block(argument)
        .and_then(|block| ir.block_parent_op(block));
    owner.is_some_and(|op| {
        ir.is::<ParallelOp>(op) || ir.is::<ForOp>(op) && ir.value_index(argument) == 0
    })
}

/// Where one size of a buffer comes from, if that is known: from an operand, or else from its type.
fn size_source(ir: &Ir, buffer: Value, index: Value) -> Option<Option<Value>> {
    let at = usize::try_from(constant(ir, index)?).ok()?;
    let (sizes, maker) = (shape(ir, buffer), ir.defining_op(buffer)?);
    if *sizes.get(at)? != DYNAMIC {
        return Some(None);
    }
    let values = (ir.cast::<AllocOp>(maker).map(|op| op.dynamic_sizes(ir)))
        .or_else(|| Some(ir.cast::<ViewOp>(maker)?.sizes(ir)))
        .or_else(|| Some(ir.cast::<SubViewOp>(maker)?.sizes(ir)))?;
    let earlier = sizes[..at].iter().filter(|&&size| size == DYNAMIC).count();
    values.get(earlier).copied().map(Some)
}
