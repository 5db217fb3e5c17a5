//! Keeps a rule from moving an op that has effects.
//!
//! A rule acts where its root stands. If the ops that it matched further up have effects, that is
//! right only when nothing in between could tell the difference.

use crate::limits::MAX_EFFECT_DISTANCE;
use crate::{Ir, OpId};

/// Why the rule would change the order of effects, if it might. `created` is `None` for a hook.
pub(super) fn check(
    ir: &Ir,
    root: OpId,
    matched: &[OpId],
    created: Option<&[OpId]>,
) -> Result<(), String> {
    let with_effects: Vec<_> = matched
        .iter()
        .copied()
        .filter(|&op| !ir.is_pure(op))
        .collect();
    let acts = || {
        created.is_none_or(|created| created.iter().any(|&op| !ir.is_pure(op))) || !ir.is_pure(root)
    };
    if with_effects.is_empty() || with_effects.len() == 1 && !acts() {
        return Ok(());
    }
    let is_own =
        |op: OpId| matched.contains(&op) || created.is_some_and(|created| created.contains(&op));
    for op in with_effects {
        let (name, writes) = (ir.name(op), ir.may_write(op));
        if writes
            && created
                .is_some_and(|created| created.iter().any(|&new| ir.op_name(new) == ir.op_name(op)))
        {
            return Err(format!("it would repeat the effects of '{name}'"));
        }
        let is_harmless = |other: OpId| {
            is_own(other)
                || if writes {
                    ir.is_pure(other)
                } else {
                    !ir.may_write(other)
                }
        };
        let mut after = std::iter::successors(ir.next_op(op), |&other| ir.next_op(other))
            .take(MAX_EFFECT_DISTANCE);
        if after.find(|&other| other == root || !is_harmless(other)) != Some(root) {
            return Err(format!(
                "it might move '{name}' past another op with effects"
            ));
        }
    }
    Ok(())
}
