//! Simplifies `scf.for` and `scf.while`.

use std::collections::HashMap;

use ods_ir::hooks::Canonicalize;
use ods_ir::meaning::Destination;
use ods_ir::rewrite::Rewriter;
use ods_ir::{Attribute, Ir, Value};

use super::{feeds_itself, keep_results, retain_results, run_once, yielded};
use crate::arith::{AddIOp, OverflowFlags};
use crate::scf::{ForOp, WhileOp};

impl Canonicalize for ForOp {
    fn canonicalize(self, rewriter: &mut Rewriter<'_>) -> bool {
        if feeds_itself(rewriter, self.id()) {
            return false;
        }
        let (inits, distance) = (self.init_args(rewriter).to_vec(), self.distance(rewriter));
        if distance.is_some_and(|distance| distance <= 0)
            || rewriter.chosen_destination(self.id()) == Some(Destination::Results)
        {
            rewriter.replace_op(self.id(), &inits);
            return true;
        }
        let step = self
            .number(rewriter, self.step(rewriter))
            .filter(|&step| step > 0);
        if distance
            .zip(step)
            .is_some_and(|(distance, step)| distance <= step)
        {
            let (region, arguments) = (
                self.region(rewriter),
                [&[self.lower_bound(rewriter)], &inits[..]].concat(),
            );
            run_once(rewriter, self.id(), region, &arguments, 0);
            return true;
        }
        self.drop_carried_values(rewriter, distance.and(step).is_some())
    }
}

impl ForOp {
    /// A constant, read as the loop reads its bounds.
    fn number(self, ir: &Ir, value: Value) -> Option<i128> {
        let number = ir.constant(value)?.as_integer(ir)?;
        if self.unsigned_cmp(ir) {
            number.to_u64().map(Into::into)
        } else {
            number.to_i64().map(Into::into)
        }
    }

    /// How far the upper bound is above the lower, if that is known.
    fn distance(self, ir: &Ir) -> Option<i128> {
        let (lower, upper) = (self.lower_bound(ir), self.upper_bound(ir));
        let exact = if self.unsigned_cmp(ir) {
            OverflowFlags::NUW
        } else {
            OverflowFlags::NSW
        };
        match ir.defined_by::<AddIOp>(upper) {
            Some(sum)
                if sum.lhs(ir) == lower && sum.overflow_flags(ir).value(ir).contains(exact) =>
            {
                self.number(ir, sum.rhs(ir))
            }
            _ => Some(self.number(ir, upper)? - self.number(ir, lower)?),
        }
    }

    /// Takes out the values that never change, and those that nothing reads.
    fn drop_carried_values(self, rewriter: &mut Rewriter<'_>, always_runs: bool) -> bool {
        let (region, mut is_kept, mut changed) = (self.region(rewriter), Vec::new(), false);
        let (inits, carried) = (
            self.init_args(rewriter).to_vec(),
            self.region_iter_args(rewriter).to_vec(),
        );
        for (index, result) in self.results(rewriter).to_vec().into_iter().enumerate() {
            let (init, argument, next) = (
                inits[index],
                carried[index],
                yielded(rewriter, region)[index],
            );
            if next == argument || next == init {
                rewriter.replace_all_uses(argument, init);
                rewriter.replace_all_uses(result, init);
            } else if always_runs
                && rewriter.is_used(result)
                && !rewriter.is_defined_in(next, region)
            {
                rewriter.replace_all_uses(result, next);
                changed = true;
            }
            is_kept.push(rewriter.is_used(result) || rewriter.is_used(argument));
        }
        if !is_kept.contains(&false) {
            return changed;
        }
        let bounds = rewriter.operands(self.id()).len() - inits.len();
        let operands = rewriter
            .operands(self.id())
            .iter()
            .enumerate()
            .filter(|(index, _)| *index < bounds || is_kept[index - bounds]);
        let (operands, body) = (
            Vec::from_iter(operands.map(|(_, &operand)| operand)),
            rewriter.entry_block(region),
        );
        retain_results(rewriter, self.id(), &operands, &is_kept);
        body.into_iter().for_each(|body| {
            rewriter.retain_arguments(body, |index, _| index == 0 || is_kept[index - 1])
        });
        true
    }
}

impl Canonicalize for WhileOp {
    fn canonicalize(self, rewriter: &mut Rewriter<'_>) -> bool {
        if feeds_itself(rewriter, self.id()) {
            return false;
        }
        let (before, inits) = (self.before(rewriter), self.inits(rewriter).to_vec());
        let condition = yielded(rewriter, before)
            .first()
            .and_then(|&condition| rewriter.constant(condition));
        // A loop whose condition is false is its first region.
        if condition == Some(Attribute::FALSE) {
            run_once(rewriter, self.id(), before, &inits, 1);
            return true;
        }
        self.replace_invariants(rewriter);
        self.drop_unused_values(rewriter).is_some()
    }
}

impl WhileOp {
    /// Leaves the values that never change without a use.
    fn replace_invariants(self, rewriter: &mut Rewriter<'_>) {
        let (before, after) = (self.before(rewriter), self.after(rewriter));
        let (entering, passed) = (
            self.before_arguments(rewriter).to_vec(),
            self.after_arguments(rewriter).to_vec(),
        );
        let handed = |ir: &Ir| {
            yielded(ir, before)
                .iter()
                .skip(1)
                .copied()
                .collect::<Vec<_>>()
        };
        let sources: HashMap<_, _> = passed.iter().copied().zip(handed(rewriter)).collect();
        for (index, argument) in entering.into_iter().enumerate() {
            let (init, next) = (self.inits(rewriter)[index], yielded(rewriter, after)[index]);
            if [init, argument].contains(sources.get(&next).unwrap_or(&next)) {
                rewriter.replace_all_uses(argument, init);
            }
        }
        for (index, value) in handed(rewriter).into_iter().enumerate() {
            if !rewriter.is_defined_in(value, before) {
                let result = self.results(rewriter)[index];
                rewriter.replace_all_uses(result, value);
                rewriter.replace_all_uses(passed[index], value);
            }
        }
    }

    /// Takes out the values that nothing reads, if there are any.
    fn drop_unused_values(self, rewriter: &mut Rewriter<'_>) -> Option<()> {
        let ir: &Ir = rewriter;
        let (before, after) = (
            ir.entry_block(self.before(ir))?,
            ir.entry_block(self.after(ir))?,
        );
        let (condition, end) = (ir.last_op(before)?, ir.last_op(after)?);
        let enters = Vec::from_iter(
            ir.arguments(before)
                .iter()
                .map(|&argument| ir.is_used(argument)),
        );
        let passed = std::iter::zip(self.results(ir), ir.arguments(after));
        let passes = Vec::from_iter(
            passed.map(|(&result, &argument)| ir.is_used(result) || ir.is_used(argument)),
        );
        (enters.contains(&false) || passes.contains(&false)).then_some(())?;

        let inits = self
            .inits(ir)
            .iter()
            .zip(&enters)
            .filter(|(_, enters)| **enters);
        let inits = Vec::from_iter(inits.map(|(&init, _)| init));
        rewriter.retain_operands(condition, |index, _| index == 0 || passes[index - 1]);
        rewriter.retain_operands(end, |index, _| enters[index]);
        rewriter.retain_arguments(before, |index, _| enters[index]);
        rewriter.retain_arguments(after, |index, _| passes[index]);
        keep_results(rewriter, self.id(), &inits, &passes);
        Some(())
    }
}
