//! Simplifies `scf.if`.

use ods_ir::hooks::Canonicalize;
use ods_ir::rewrite::Rewriter;
use ods_ir::{Attribute, Builder, Ir, RegionId, Value};

use super::{drop_unused_results, feeds_itself, last_op, rebuild, run_chosen, yielded};
use crate::arith::{SelectOp, XOrIOp};
use crate::scf::{IfOp, YieldOp};

/// The most results that joining two ops may give. Each join rebuilds them all.
const MAX_JOINED_RESULTS: usize = 64;

/// The condition whose opposite `condition` is.
fn negated(ir: &Ir, condition: Value) -> Option<Value> {
    let not = ir.defined_by::<XOrIOp>(condition)?;
    Some(not.lhs(ir)).filter(|&inner| {
        ir.constant(not.rhs(ir)) == Some(Attribute::TRUE)
            && ir.defined_by::<XOrIOp>(inner).is_none()
    })
}

impl Canonicalize for IfOp {
    fn canonicalize(self, rewriter: &mut Rewriter<'_>) -> bool {
        !feeds_itself(rewriter, self.id())
            && (run_chosen(rewriter, self.id())
                || self.select_outside_values(rewriter)
                || drop_unused_results(rewriter, self.id())
                || self.drop_empty_else(rewriter)
                || self.drop_negation(rewriter)
                || self.join_previous(rewriter))
    }
}

impl IfOp {
    fn sides(self, ir: &Ir) -> [RegionId; 2] {
        [self.then_region(ir), self.else_region(ir)]
    }

    /// A result that is one of two values from outside is an `arith.select`.
    fn select_outside_values(self, rewriter: &mut Rewriter<'_>) -> bool {
        let (condition, [then, otherwise], mut changed) =
            (self.condition(rewriter), self.sides(rewriter), false);
        for (index, result) in self.results(rewriter).to_vec().into_iter().enumerate() {
            let (yes, no) = (
                yielded(rewriter, then)[index],
                yielded(rewriter, otherwise)[index],
            );
            let is_outside =
                !rewriter.is_defined_in(yes, then) && !rewriter.is_defined_in(no, otherwise);
            // A dialect's own type may stand for something that cannot be picked, such as an order.
            if is_outside
                && rewriter.is_used(result)
                && (yes == no || rewriter.type_of(result).dialect(rewriter) == "builtin")
            {
                let picked = if yes == no {
                    yes
                } else {
                    SelectOp::new(rewriter, condition, yes, no).result(rewriter)
                };
                rewriter.replace_all_uses(result, picked);
                changed = true;
            }
        }
        changed
    }

    fn drop_empty_else(self, rewriter: &mut Rewriter<'_>) -> bool {
        let is_empty = |&block: &_| {
            self.results(rewriter).is_empty() && rewriter.first_op(block) == rewriter.last_op(block)
        };
        let empty = rewriter
            .entry_block(self.else_region(rewriter))
            .filter(is_empty);
        empty.map(|block| rewriter.erase_block(block)).is_some()
    }

    fn drop_negation(self, rewriter: &mut Rewriter<'_>) -> bool {
        let [then, otherwise] = self.sides(rewriter);
        let (Some(inner), Some(yes), Some(no)) = (
            negated(rewriter, self.condition(rewriter)),
            rewriter.entry_block(then),
            rewriter.entry_block(otherwise),
        ) else {
            return false;
        };
        rewriter.append_block(then, no);
        rewriter.append_block(otherwise, yes);
        self.set_condition(rewriter, inner);
        true
    }

    /// The `scf.if` just before this one, and whether its condition is the opposite, if they can be one.
    fn partner(self, ir: &Ir) -> Option<(Self, bool)> {
        let first: Self = ir.cast(ir.previous_op(self.id())?)?;
        let region = ir.parent_region(self.id())?;
        let (a, b) = (first.condition(ir), self.condition(ir));
        let is_opposite = negated(ir, a) == Some(b) || negated(ir, b) == Some(a);
        let mut users = self.results(ir).iter().flat_map(|&result| ir.users(result));
        let can_join = (a == b || is_opposite)
            && ir.discardable_attributes(first.id()) == ir.discardable_attributes(self.id())
            && first.results(ir).len() + self.results(ir).len() <= MAX_JOINED_RESULTS
            && !feeds_itself(ir, first.id())
            && !users.any(|user| ir.ancestor_in(user, region) == Some(first.id()));
        can_join.then_some((first, is_opposite))
    }

    fn join_previous(self, rewriter: &mut Rewriter<'_>) -> bool {
        let Some((first, is_opposite)) = self.partner(rewriter) else {
            return false;
        };
        let (earlier, mut later) = (first.results(rewriter).to_vec(), self.sides(rewriter));
        later.rotate_left(is_opposite.into());
        for (into, from) in first.sides(rewriter).into_iter().zip(later) {
            let Some(from_block) = rewriter.entry_block(from) else {
                continue;
            };
            if rewriter.entry_block(into).is_none() {
                let (block, location) = (rewriter.create_block(), rewriter.location(self.id()));
                rewriter.append_block(into, block);
                YieldOp::new(
                    &mut Builder::at_end(rewriter, block).with_location(location),
                    &[],
                );
            }
            let (Some(end), Some(old_end)) = (last_op(rewriter, into), last_op(rewriter, from))
            else {
                continue;
            };
            let known = rewriter.operands(end).to_vec();
            for (&result, &value) in earlier.iter().zip(&known) {
                rewriter.replace_uses_if(result, value, |ir, used| {
                    ir.ancestor_in(used.op, from).is_some()
                });
            }
            let values = [&known, rewriter.operands(old_end)].concat();
            rewriter.set_operands(end, &values);
            rewriter.erase_op(old_end);
            rewriter.inline_block_before(from_block, end, &[]);
        }
        let (condition, results) = (
            first.condition(rewriter),
            [&earlier, self.results(rewriter)].concat(),
        );
        let types = rewriter.types_of(&results);
        let joined = rebuild(
            &mut Builder::before(rewriter, first.id()),
            first.id(),
            &[condition],
            &types,
        );
        let new = rewriter.results(joined).to_vec();
        rewriter.replace_op(first.id(), &new[..earlier.len()]);
        rewriter.replace_op(self.id(), &new[earlier.len()..]);
        true
    }
}
