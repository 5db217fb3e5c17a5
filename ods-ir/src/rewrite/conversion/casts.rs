//! Removes the casts that a conversion no longer needs, and says why one is left.
//!
//! Invariant: a cast that was there before, and has no type that converts, is not touched.

use super::TypeConverter;
use crate::builtin::UnrealizedConversionCastOp as Cast;
use crate::{Diagnostic, Ir, OpId, Order, Type, Value};

/// Erases the unused casts among the ops that were created after the first `old_ops`.
pub(super) fn erase_unused_since(ir: &mut Ir, old_ops: usize) {
    for index in (old_ops..ir.op_count()).rev() {
        let op = ir.op_at(index);
        if !ir.is_erased(op) && ir.is::<Cast>(op) && ir.is_dead(op) {
            ir.erase_op(op);
        }
    }
}

/// The values that a cast gives back unchanged, alone or by undoing the cast before it.
fn undone(ir: &Ir, cast: OpId) -> Option<Vec<Value>> {
    let (inputs, wanted) = (ir.operands(cast), ir.types_of(ir.results(cast)));
    let earlier = inputs
        .first()
        .and_then(|&input| ir.defining_op(input))
        .filter(|&op| ir.is::<Cast>(op) && ir.results(op) == inputs);
    let mut candidates = [inputs]
        .into_iter()
        .chain(earlier.map(|earlier| ir.operands(earlier)));
    let fits = |values: &&[Value]| {
        ir.types_of(values) == wanted
            && values
                .iter()
                .all(|&value| ir.defining_op(value) != Some(cast))
    };
    candidates.find(fits).map(<[Value]>::to_vec)
}

/// Removes what it can, and gives the first cast that an op other than a cast still uses.
pub(super) fn reconcile(
    ir: &mut Ir,
    root: OpId,
    old_ops: usize,
    types: &TypeConverter<'_>,
) -> Option<OpId> {
    if types.is_identity() {
        return None;
    }
    let is_involved = |op: &OpId| {
        op.index() >= old_ops
            || ir
                .operands(*op)
                .iter()
                .chain(ir.results(*op))
                .any(|&value| types.changes(ir, ir.type_of(value)))
    };
    let casts: Vec<_> = ir
        .walk(root, Order::Pre)
        .filter(|&op| ir.is::<Cast>(op))
        .filter(is_involved)
        .collect();
    let involved: hashbrown::HashSet<_> = casts.iter().copied().collect();
    let mut pending: Vec<_> = casts.iter().copied().rev().collect();
    while let Some(cast) = pending.pop() {
        if ir.is_erased(cast) || !involved.contains(&cast) {
            continue;
        }
        let definers: Vec<_> = ir
            .operands(cast)
            .iter()
            .filter_map(|&input| ir.defining_op(input))
            .collect();
        if let Some(values) = undone(ir, cast) {
            pending.extend(ir.results(cast).iter().flat_map(|&result| ir.users(result)));
            ir.replace_op(cast, &values);
        } else if ir.is_dead(cast) {
            ir.erase_op(cast);
        } else {
            continue;
        }
        pending.extend(definers);
    }
    casts.into_iter().find(|&cast| !ir.is_erased(cast))
}

fn listed(ir: &Ir, types: &[Type]) -> String {
    match types {
        [] => "nothing".to_owned(),
        _ => Vec::from_iter(types.iter().map(|ty| format!("'{}'", ty.display(ir)))).join(", "),
    }
}

/// The error for a cast that is left, at the op that was not converted.
pub(super) fn explain(ir: &Ir, cast: OpId, types: &TypeConverter<'_>) -> Diagnostic {
    let is_old = |value: &Value| types.changes(ir, ir.type_of(*value));
    let used = ir
        .results(cast)
        .iter()
        .copied()
        .filter(is_old)
        .find_map(|value| Some((value, ir.uses(value).next()?)));
    let (op, value, what) = match (used, ir.operands(cast).iter().copied().find(is_old)) {
        (Some((value, used)), _) => (used.op, value, format!("needs operand #{} as", used.index)),
        (None, Some(value)) => match ir.defining_op(value) {
            Some(op) => (
                op,
                value,
                format!("gives result #{} as", ir.value_index(value)),
            ),
            None => {
                let holder = ir
                    .defining_block(value)
                    .and_then(|block| ir.block_parent_op(block));
                (
                    holder.unwrap_or(cast),
                    value,
                    format!("has block argument #{} as", ir.value_index(value)),
                )
            }
        },
        (None, None) => {
            let [from, to] = [ir.operands(cast), ir.results(cast)]
                .map(|values| listed(ir, &ir.types_of(values)));
            return ir.error_at(
                cast,
                format_args!("a pattern gave {from} where {to} is needed"),
            );
        }
    };
    let (ty, name) = (ir.type_of(value), ir.name(op));
    let message = format!(
        "still {what} '{}', which converts to {}; a rule for '{name}' is missing",
        ty.display(ir),
        listed(ir, &types.convert_or_keep(ir, ty))
    );
    ir.op_error(op, message)
        .with_note(ir.value_location(value), "the value is defined here")
}
